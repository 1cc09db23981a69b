// The words in which the laws of the whole machine are stated.

// B.IOT and B.IOS today, and any later form that has the field.
pure func HasZeroPEMask(instruction: bits(64), length_bits: integer {16,32,48,64}) => boolean
begin
    let decoded = DecodeCommandForm(instruction, length_bits);
    if decoded == PTO_COMMAND_FORM_COUNT then return FALSE; end;
    let form = decoded as integer {0..PTO_COMMAND_FORM_COUNT-1};
    if !CommandOperandPresent(form, CommandField_PEMode) then return FALSE; end;
    let mode = DecodeCommandOperandRaw(instruction, form, CommandField_PEMode)[2:0];
    return IsZero(PTOv0PEMaskOfPEMode(mode));
end;

pure func HasNoForm(instruction: bits(64), length_bits: integer {16,32,48,64}) => boolean
begin
    if DecodeCommandForm(instruction, length_bits) != PTO_COMMAND_FORM_COUNT then return FALSE; end;
    return length_bits == 64 ||
        DecodeScalarForm(instruction[47:0], length_bits as integer {16,32,48}) ==
            PTO_SCALAR_FORM_COUNT;
end;

readonly func IsAllocatedAndInitialised(shared: SharedTileInfo) => boolean
begin
    return shared.descriptor_valid && shared.tile.allocated && shared.tile.contents_defined &&
        !IsZero(shared.allocation_mask) && shared.initialized_mask == shared.allocation_mask;
end;

// A handler that does nothing but return.
func TrapAndRecover(code: FaultCode, address: Word) => boolean
begin
    SetFault(code, address);
    return RecoverTrapContext(CurrentACR());
end;

readonly func SelectsItsOwnHandler() => boolean
begin
    return BundleCubeTransportSelected() || BundleCubeMatrixSelected() || BundleGMOVSelected() ||
        BundleMGATHERCASSelected() || BundleMGATHERMASKSelected() || BundleMGATHERSelected() ||
        BundleMSCATTERSelected() || BundleMSCATTERMASKSelected() || BundleTPREFETCHSelected() ||
        BundleSharedTLSUSelected();
end;

readonly func NoPETakesPart() => boolean
begin
    return _BundleZeroParticipationSeen && BundleTileBindingCount() == 0 &&
        BundleSharedBindingCount() == 0;
end;

readonly func OperationIsKnown() => boolean
begin
    let family = BundleTileDecodeFamily(_BundleOperation.operation_class);
    let code = BundleOperationDecodeCode(_BundleOperation);
    return DecodeTileOperation(family, code) != PTO_TILE_OPERATION_COUNT;
end;

// What the commit has made sure of when it dispatches.
readonly func IsAtDispatch() => boolean
begin
    return _LastFault == Fault_None && _BundleOperation.valid && _BundleOperation.operation_class IN {
        BundleOperation_TileElement, BundleOperation_TileMemory, BundleOperation_TileMatrix};
end;

readonly func BindsOnlyUnpublished() => boolean
begin
    for slot = 0 to 3 do
        let binding = _BundleSharedBindings[[slot]];
        if SharedTileRecord(binding.shared_id).published then return FALSE; end;
    end;
    return TRUE;
end;
