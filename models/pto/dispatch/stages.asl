// The stages of dispatch. Each answers FALSE when the bundle does not get past it.

func RejectBundle(fault: FaultCode) => boolean
begin
    SetFault(fault, ReadTPC());
    return FALSE;
end;

func AbandonPreparedBundle() => boolean
begin
    DiscardBundleSubviewMaterializations();
    return FALSE;
end;

func SettleBundle()
begin
    CommitBundleLocalGeneration();
    RetireBundleConsumerDependencies();
end;

// PTO_TILE_OPERATION_COUNT stands for an encoding with no operation.
readonly func DecodeBundleOperation() => integer {0..PTO_TILE_OPERATION_COUNT}
begin
    let family = BundleTileDecodeFamily(_BundleOperation.operation_class);
    return DecodeTileOperation(family, BundleOperationDecodeCode(_BundleOperation));
end;

// What must hold before anything is prepared, allocated or run.
func AdmitBundle() => boolean
begin
    if _BundleOperation.valid then
        let number = DecodeBundleOperation();
        if number == PTO_TILE_OPERATION_COUNT then
            return RejectBundle(Fault_IllegalInstruction);
        end;
        if !BundleProducerEffectEligible(number as TileOperationIndex) then return FALSE; end;
    end;
    return BundleSharedDestinationAssemblyPolicyLegal() || RejectBundle(Fault_TileLegality);
end;

// ---- Specialised handlers ----

func RunSpecialisedHandler(handler: BundleHandler) => boolean
begin
    case handler of
        when Handler_Matrix => return ExecuteBundleTMATMULOperation();
        when Handler_CubeTransport => return ExecuteBundleCubeTransportOperation();
        when Handler_GMOV => return ExecuteBundleGMOVOperation();
        when Handler_MGATHERCAS => return ExecuteBundleMGATHERCASOperation();
        when Handler_MGATHERMASK => return ExecuteBundleMGATHERMASKOperation();
        when Handler_MGATHER => return ExecuteBundleMGATHEROperation();
        when Handler_MSCATTER => return ExecuteBundleMSCATTEROperation();
        when Handler_MSCATTERMASK => return ExecuteBundleMSCATTERMASKOperation();
        when Handler_TPREFETCH => return ExecuteBundleTPREFETCHOperation();
        when Handler_SharedTLSU => return ExecuteBundleSharedTLSUOperation();
        when Handler_Generic => unreachable;
    end;
end;

func DispatchSpecialisedBundle(handler: BundleHandler) => boolean
begin
    if handler IN {Handler_CubeTransport, Handler_GMOV} then
        if !ReuseBundleLocalGenerationDestination() then return AbandonPreparedBundle(); end;
    end;
    let finished = RunSpecialisedHandler(handler);
    if !finished || _LastFault != Fault_None then
        AbortBundleLocalGenerationsForBundle();
    elsif !(handler == Handler_Matrix && BundleTMATMULCurrentPEInactive()) then
        SettleBundle();
    end;
    DiscardBundleSubviewMaterializations();
    return finished;
end;

// ---- The generic path ----

// The seven checks. The first to fail decides the fault.
func GenericChecksPass(operation: TileOperationIndex) => boolean
begin
    let matrix_class = _BundleOperation.operation_class == BundleOperation_TileMatrix;
    if _BundleFixedPointAttributes.valid && !matrix_class then
        return RejectBundle(Fault_BundleControl);
    elsif !BundleOperationBindingsComplete(operation) then
        return RejectBundle(Fault_BundleControl);
    elsif !BundleOperationGPRBindingValuesLegal(operation) then
        return RejectBundle(Fault_TileLegality);
    end;
    // This check raises its own fault.
    if !SelectedBundleTileDataAttributesLegal(operation) then return FALSE; end;
    // The closed schemas include this one. Asking first makes it a fault of bundle structure.
    let rearranges = TileOperationUsesCellRearrangementSchema(operation);
    if rearranges && !SelectedBundleCellRearrangementSchemaLegal(operation) then
        return RejectBundle(Fault_BundleControl);
    elsif !SelectedBundleClosedSchemasLegal(operation) then
        return RejectBundle(Fault_TileLegality);
    end;
    return SelectedBundleTileMasksLegal() || RejectBundle(Fault_TileLegality);
end;

func DispatchGenericBundle(rules: NumericApplicabilityRuleSet) => boolean
begin
    let family = BundleTileDecodeFamily(_BundleOperation.operation_class);
    let encoding = BundleOperationDecodeCode(_BundleOperation);
    let number = DecodeTileOperation(family, encoding);
    if number == PTO_TILE_OPERATION_COUNT then return RejectBundle(Fault_IllegalInstruction); end;
    let operation = number as TileOperationIndex;

    if SelectedBundleTileMaskIsZero() then return TRUE; end;
    if !GenericChecksPass(operation) then return FALSE; end;

    let reused = ReuseBundleLocalGenerationDestination();
    if !reused then return AbandonPreparedBundle(); end;
    if ResolveBundleTileDestinationsForOperation(operation) then
        let (status, -) = ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules(
            rules, family, encoding, BundleTileInstructionOperands(operation));
        if status == TileExecution_Executed && _LastFault == Fault_None then
            SettleBundle();
            DiscardBundleSubviewMaterializations();
            FinalizeBundleTileAttempt(status);
            return TRUE;    // the only exit of this path that commits
        end;
        RollBackBundleTileDestinations();
    end;
    AbortBundleLocalGenerationsForBundle();
    return AbandonPreparedBundle();
end;
