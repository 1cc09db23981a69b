// The vocabulary of the dispatch contracts. The model calls nothing in this file.

// No pending fault, a valid tile operation, and Shared bindings in the lowest slots.
readonly func CallerGuarantees() => boolean
begin
    var no_gap = TRUE;
    for slot = 1 to SHARED_BINDING_SLOTS - 1 do
        if _BundleSharedBindings[[slot]].valid && !_BundleSharedBindings[[slot - 1]].valid then
            no_gap = FALSE;
        end;
    end;
    return _LastFault == Fault_None && no_gap && _BundleOperation.valid &&
           _BundleOperation.operation_class IN {
               BundleOperation_TileElement, BundleOperation_TileMemory, BundleOperation_TileMatrix};
end;

// The usual summary of a step. It promises nothing if a fault was already pending.
readonly func FalseExactlyOnFault(pending: FaultCode, answer: boolean) => boolean
begin
    return pending == Fault_None ==> (answer <=> _LastFault == Fault_None);
end;

readonly func IsZeroParticipation() => boolean
begin
    return _BundleZeroParticipationSeen &&
           BundleTileBindingCount() + BundleSharedBindingCount() == 0;
end;

readonly func IsSharedSource(slot: integer {0..3}) => boolean
begin
    return _BundleSharedBindings[[slot]].valid && _BundleSharedBindings[[slot]].size_code == 0;
end;

readonly func BoundRecord(slot: integer {0..3}) => SharedTileInfo
begin
    return SharedTileRecord(_BundleSharedBindings[[slot]].shared_tile_id);
end;

// The order of precedence, stated from the bundle's fields and not from the model's predicates.
readonly func HandlerDue() => BundleHandler
begin
    let class = _BundleOperation.operation_class;
    let function = if _BundleOperation.selector_valid then UInt(_BundleOperation.selector[4:0])
                   else -1;
    let layout = UInt(_BundleDataAttributes.data_layout);
    if class == BundleOperation_TileMatrix &&
       function IN {0, 1, 2, 4, 5, 6, 16, 17, 18, 20, 21, 22} then
        return Handler_Matrix;
    elsif 21 <= layout && layout <= 26 then
        return Handler_CubeTransport;
    elsif class != BundleOperation_TileMemory then
        return Handler_Generic;
    end;
    case function of
        when 3 => return Handler_TPREFETCH;
        when 4 => return Handler_MGATHER;
        when 5 => return Handler_MSCATTER;
        when 6 => return Handler_MGATHERMASK;
        when 7 => return Handler_MSCATTERMASK;
        when 8 => return Handler_MGATHERCAS;
        when 13 => return Handler_GMOV;
        otherwise =>
            return if BundleSharedBindingCount() > 0 then Handler_SharedTLSU else Handler_Generic;
    end;
end;

// The fault of the first check that fails before stage 2, or Fault_None.
readonly func AdmissionFault() => FaultCode
begin
    if DecodeBundleOperation() == PTO_TILE_OPERATION_COUNT then return Fault_IllegalInstruction;
    elsif _Raises.eligibility != Fault_None then return _Raises.eligibility;
    elsif !BundleSharedDestinationAssemblyPolicyLegal() then return Fault_TileLegality;
    else return Fault_None;
    end;
end;

readonly func IsAdmitted() => boolean
begin
    return !IsZeroParticipation() && AdmissionFault() == Fault_None;
end;

readonly func WaitsAtReadinessGate() => boolean
begin
    var missing = FALSE;
    for slot = 0 to SHARED_BINDING_SLOTS - 1 do
        let register = _BundleSharedBindings[[slot]].shared_tile_id;
        if IsSharedSource(slot) && !SharedTilePublished(register) then missing = TRUE; end;
    end;
    return IsAdmitted() && HandlerDue() == Handler_Matrix && missing;
end;

// Stage 2 succeeds, and no specialised handler is selected.
readonly func PassesEveryHandler() => boolean
begin
    return IsAdmitted() && _Raises.stage2 == Fault_None && !_Waits.stage2 &&
           HandlerDue() == Handler_Generic;
end;

readonly func TakesGenericPath() => boolean
begin
    return PassesEveryHandler() && !BundleSharedBindingsUnconsumed();
end;

// Lists the 17 schemas for itself, so that one dropped from the model is noticed.
readonly func SomeSchemaFails(operation: TileOperationIndex) => boolean
begin
    return !SelectedBundleCellRearrangementSchemaLegal(operation) ||
           !SelectedBundleClosedBinarySchemaLegal(operation) ||
           !SelectedBundleClosedExpansionSchemaLegal(operation) ||
           !SelectedBundleClosedGenerationSchemaLegal(operation) ||
           !SelectedBundleClosedHistogramSchemaLegal(operation) ||
           !SelectedBundleClosedQuantizationSchemaLegal(operation) ||
           !SelectedBundleClosedReductionSchemaLegal(operation) ||
           !SelectedBundleClosedSortingSchemaLegal(operation) ||
           !SelectedBundleClosedTCMPSchemaLegal(operation) ||
           !SelectedBundleClosedTCMPSSchemaLegal(operation) ||
           !SelectedBundleClosedTCVTSchemaLegal(operation) ||
           !SelectedBundleClosedTEXPANDSSchemaLegal(operation) ||
           !SelectedBundleClosedTFMASchemaLegal(operation) ||
           !SelectedBundleClosedTSELSchemaLegal(operation) ||
           !SelectedBundleClosedTSELSSchemaLegal(operation) ||
           !SelectedBundleClosedTileScalarBinarySchemaLegal(operation) ||
           !SelectedBundleClosedUnarySchemaLegal(operation);
end;

// The fault of the first of the seven generic checks that fails, or Fault_None.
readonly func GenericCheckFault() => FaultCode
begin
    let operation = DecodeBundleOperation() as TileOperationIndex;
    if _BundleFixedPointAttributes.valid && !BundleOperationIs(BundleOperation_TileMatrix) then
        return Fault_BundleControl;
    end;
    if !BundleOperationBindingsComplete(operation) then return Fault_BundleControl; end;
    if !BundleOperationGPRBindingValuesLegal(operation) then return Fault_TileLegality; end;
    if _Raises.data_attributes != Fault_None then return _Raises.data_attributes; end;
    if TileOperationUsesCellRearrangementSchema(operation) &&
       !SelectedBundleCellRearrangementSchemaLegal(operation) then
        return Fault_BundleControl;
    end;
    if SomeSchemaFails(operation) then return Fault_TileLegality; end;
    return if SelectedBundleTileMasksLegal() then Fault_None else Fault_TileLegality;
end;

// The fault of the first check that fails anywhere before a handler, or Fault_None.
readonly func FirstCheckFault() => FaultCode
begin
    if IsZeroParticipation() then return Fault_None;
    elsif !IsAdmitted() then return AdmissionFault();
    elsif HandlerDue() == Handler_Matrix then return Fault_None;
    elsif !PassesEveryHandler() then return _Raises.stage2;
    elsif !TakesGenericPath() then return Fault_TileLegality;
    elsif SelectedBundleTileMaskIsZero() then return Fault_None;
    else return GenericCheckFault();
    end;
end;

// Nothing stops the bundle before its allocations and its handler, and it has work to do.
readonly func GetsPastTheChecks() => boolean
begin
    if !IsAdmitted() || FirstCheckFault() != Fault_None then return FALSE;
    elsif HandlerDue() == Handler_Matrix then return !WaitsAtReadinessGate();
    elsif _Waits.stage2 || _Raises.stage2 != Fault_None then return FALSE;
    else return HandlerDue() != Handler_Generic || !SelectedBundleTileMaskIsZero();
    end;
end;
