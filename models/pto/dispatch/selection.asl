// Which handler a bundle asks for. Several of these can hold at once.

pure func BundleTileDecodeFamily(operation_class: BundleOperationClass) => TileDecodeFamily
begin
    if operation_class == BundleOperation_TileElement then return TileDecode_TEPL; end;
    if operation_class == BundleOperation_TileMemory then return TileDecode_TLSU; end;
    if operation_class == BundleOperation_TileMatrix then return TileDecode_CUBE; end;
    unreachable;
end;

readonly func BundleOperationIs(operation_class: BundleOperationClass) => boolean
begin
    return _BundleOperation.valid && _BundleOperation.operation_class == operation_class;
end;

readonly func BundleMemoryFunctionIs(function: integer {0..31}) => boolean
begin
    return BundleOperationIs(BundleOperation_TileMemory) && _BundleOperation.selector_valid &&
           UInt(_BundleOperation.selector[4:0]) == function;
end;

// The low five bits of the selector name the function.
readonly func BundleCubeMatrixSelected() => boolean
begin
    return BundleOperationIs(BundleOperation_TileMatrix) && _BundleOperation.selector_valid &&
           UInt(_BundleOperation.selector[4:0]) IN {0..2, 4..6, 16..18, 20..22};
end;

// The layout code alone decides, whatever the operation.
readonly func BundleCubeTransportSelected() => boolean
begin
    return UInt(_BundleDataAttributes.data_layout) IN {21..26};
end;

// Any Memory function will do.
readonly func BundleSharedTLSUSelected() => boolean
begin
    return BundleOperationIs(BundleOperation_TileMemory) && BundleSharedBindingCount() != 0;
end;

readonly func BundleTPREFETCHSelected() => boolean begin return BundleMemoryFunctionIs(3); end;
readonly func BundleMGATHERSelected() => boolean begin return BundleMemoryFunctionIs(4); end;
readonly func BundleMSCATTERSelected() => boolean begin return BundleMemoryFunctionIs(5); end;
readonly func BundleMGATHERMASKSelected() => boolean begin return BundleMemoryFunctionIs(6); end;
readonly func BundleMSCATTERMASKSelected() => boolean begin return BundleMemoryFunctionIs(7); end;
readonly func BundleMGATHERCASSelected() => boolean begin return BundleMemoryFunctionIs(8); end;
readonly func BundleGMOVSelected() => boolean begin return BundleMemoryFunctionIs(13); end;

// The first handler that a bundle other than a matrix operation selects.
readonly func SelectedNonMatrixHandler() => BundleHandler
begin
    if BundleCubeTransportSelected() then return Handler_CubeTransport; end;
    if BundleGMOVSelected() then return Handler_GMOV; end;
    if BundleMGATHERCASSelected() then return Handler_MGATHERCAS; end;
    if BundleMGATHERMASKSelected() then return Handler_MGATHERMASK; end;
    if BundleMGATHERSelected() then return Handler_MGATHER; end;
    if BundleMSCATTERSelected() then return Handler_MSCATTER; end;
    if BundleMSCATTERMASKSelected() then return Handler_MSCATTERMASK; end;
    if BundleTPREFETCHSelected() then return Handler_TPREFETCH; end;
    if BundleSharedTLSUSelected() then return Handler_SharedTLSU; end;
    return Handler_Generic;
end;
