// The contracts of the functions that size a tile, find a place in it, and check what it holds.

pure func WholeSteps(length: integer, step: integer) => integer
begin
    return -((-length) DIVRM step);
end;

// The size functions give 0 for what they cannot represent.
pure func UpTo(most: integer, value: integer) => integer
begin
    return if value > most then 0 else value;
end;

pure func StatedSize(code: integer {1..12})
    => integer {128,256,512,1024,2048,4096,8192,16384,32768,65536,131072,262144}
begin
    return (64 << code) as integer {128,256,512,1024,2048,4096,8192,16384,32768,65536,131072,262144};
end;

readonly func StatedCapacityLimit() => integer {0..262144}
begin
    return UInt(_SystemRegisters.tile_capacity) as integer {0..262144};
end;

readonly func StatedElementCount(bytes: integer {0..262144}, data_type: TileDataType)
    => integer {1..524288}
begin
    return ((8 * bytes) DIVRM WidthOf(data_type)) as integer {1..524288};
end;

pure func StatedRows(bytes: integer {0..262144}, columns: integer {0..65535}, data_type: TileDataType)
    => integer {0..65535}
begin
    if !IsNonzeroPowerOfTwo(columns) then return 0; end;
    let row_bits: integer = columns * TileElementBits(data_type);
    let rows: integer = if (bytes * 8) MOD row_bits == 0 then (bytes * 8) DIVRM row_bits else 0;
    return UpTo(65535, rows) as integer {0..65535};
end;

readonly func StatedShapeFits(bytes: integer {0..262144}, columns: integer {0..65535},
    valid_rows: integer {0..65535}, valid_columns: integer {0..65535}, data_type: TileDataType)
    => boolean
begin
    return Max(1, valid_rows) <= DerivedTileRows(bytes, columns, data_type) &&
        valid_columns <= columns && valid_rows * valid_columns <= TileLogicalElementCapacity(bytes, data_type);
end;

readonly func LocalBytesBut(excluded: integer) => integer
begin
    var bytes: integer = 0;
    for t = 0 to 63 do
        if t != excluded && _Tiles[[t]].allocated then
            bytes = bytes + TileCoreAllocationBytes(_TileAllocationMasks[[t]], _Tiles[[t]].capacity_bytes);
        end;
    end;
    return bytes;
end;

readonly func StatedLocalBytes() => integer
begin
    return LocalBytesBut(-1);
end;

readonly func StatedOtherLocalBytes(excluded: TileIndex) => integer
begin
    return LocalBytesBut(excluded);
end;

readonly func StatedSharedBytes() => integer
begin
    var bytes: integer = 0;
    for s = 0 to 255 do
        let share = _SharedTiles[[s]];
        if share.descriptor_valid then
            bytes = bytes + TileCoreAllocationBytes(share.allocation_mask, share.tile.capacity_bytes);
        end;
    end;
    return bytes;
end;

// Whether the register may be given that capacity in those PEs.
readonly func HasRoom(t: TileIndex, bytes: integer, mask: bits(4)) => boolean
begin
    let wanted = TileCapacityInUseExcept(t) + SharedTileCapacityInUse() +
        TileCoreAllocationBytes(mask, bytes);
    return CapacityIsSound() && IsLocalCapacity(bytes) && !IsZero(mask) &&
        wanted <= TileCapacityLimitBytes();
end;

readonly func HaveOneExtent(a: TileInfo, b: TileInfo) => boolean
begin
    return a.rows == b.rows && a.columns == b.columns && a.valid_rows == b.valid_rows &&
        a.valid_columns == b.valid_columns;
end;

readonly func AreLaidOutAlike(t: TileIndex, u: TileIndex) => boolean
begin
    return TileDescriptorLegal(t) && TileDescriptorLegal(u) && HaveOneShape(t, u) &&
        _Tiles[[t]].layout == _Tiles[[u]].layout;
end;

// A ZN or an NZ tile consists of whole fractals, which have 16 rows of 256 bits.
readonly func HasIndex(tile: TileInfo) => boolean
begin
    let is_whole = tile.rows MOD 16 == 0 && (tile.columns * WidthOf(tile.data_type)) MOD 256 == 0;
    return tile.layout IN {TileLayout_RowMajor, TileLayout_ColumnMajor} ||
        (tile.layout IN {TileLayout_ZN, TileLayout_NZ} && is_whole);
end;

// In ZN the fractals run along rows and their elements down columns. NZ is the other way round.
readonly func NumberOf(tile: TileInfo, r: integer, c: integer) => integer
begin
    assert r < tile.rows && c < tile.columns;
    let wide = 256 DIV WidthOf(tile.data_type);
    let (down, across) = (r DIVRM 16, c DIVRM wide);
    case tile.layout of
        when TileLayout_RowMajor => return r * tile.columns + c;
        when TileLayout_ColumnMajor => return c * tile.rows + r;
        when TileLayout_ZN =>
            return (down * (tile.columns DIVRM wide) + across) * (16 * wide) + (c MOD wide) * 16 + r MOD 16;
        when TileLayout_NZ =>
            return (across * (tile.rows DIVRM 16) + down) * (16 * wide) + (r MOD 16) * wide + c MOD wide;
    end;
end;

readonly func StatedIndex(tile: TileInfo, r: integer {0..65535}, c: integer {0..65535})
    => ModelTileElementIndex
begin
    assert TileGenericIndexingPermitted(tile);
    return NumberOf(tile, r, c) as ModelTileElementIndex;
end;

readonly func StatedPackedIndex(tile: TileInfo, r: integer {0..65535}, c: integer {0..65535})
    => PackedTileElementIndex
begin
    assert NumberOf(tile, r, c) < PackedTileLogicalCapacity(tile.capacity_bytes, tile.data_type);
    return NumberOf(tile, r, c) as PackedTileElementIndex;
end;

readonly func StatedStoredIndex(tile: TileInfo, r: integer {0..65535}, c: integer {0..65535})
    => ModelTileElementIndex
begin
    assert !IsCube(tile.layout) || HasCubeShape(tile);
    return if IsCube(tile.layout) then TileCubePayloadIndex(tile, r, c) else TileLinearIndex(tile, r, c);
end;

readonly func StatedPredicateIndex(tile: TileInfo, r: integer {0..65535}, c: integer {0..65535})
    => integer {0..16383}
begin
    assert tile.storage_kind != TileStorage_Numeric && r < tile.rows && c < tile.columns;
    return (r * tile.columns + c) as integer {0..16383};
end;

// A tile is complete once as many valid elements have been defined as it has.
func CountDefined(t: TileIndex, is_new: boolean)
begin
    let count: integer = _Tiles[[t]].defined_valid_elements + (if is_new then 1 else 0);
    _Tiles[[t]].defined_valid_elements = count as integer {0..524288};
    _Tiles[[t]].contents_defined = count == _Tiles[[t]].valid_rows * _Tiles[[t]].valid_columns;
end;

func StatedPredicateWrite(t: TileIndex, r: integer {0..65535}, c: integer {0..65535}, value: boolean)
begin
    assert IsValidPlace(t, r, c);
    let i = TilePredicateLogicalIndex(_Tiles[[t]], r, c);
    CountDefined(t, _Tiles[[t]].defined_elements[i] == '0');
    _Tiles[[t]].payload[[i DIVRM 8]][i MOD 8] = BitOf(value);
    _Tiles[[t]].defined_elements[i] = '1';
end;

func StatedElementWrite(t: TileIndex, r: integer {0..65535}, c: integer {0..65535}, value: Word)
begin
    let tile = _Tiles[[t]];
    let i = TileLogicalLinearIndex(tile, r, c);
    let is_new = !TileLogicalElementDefined(tile, i) && IsValidPlace(t, r, c);
    _Tiles[[t]] = TileInfoWithLogicalElementAndDefined(tile, i, value, TRUE);
    CountDefined(t, is_new);
end;

// In any layout, packed or not.
readonly func ElementOf(t: TileIndex, r: integer, c: integer) => Word
begin
    let i = TileLogicalLinearIndex(_Tiles[[t]], r as integer {0..65535}, c as integer {0..65535});
    return TileReadLogicalElement(_Tiles[[t]], i);
end;

readonly func HoldsEncodings(t: TileIndex) => boolean
begin
    if !(TileSourceContentsDefined(t) && TileGenericIndexingPermitted(_Tiles[[t]])) then return FALSE; end;
    for row = 0 to _Tiles[[t]].valid_rows - 1 do
        for column = 0 to _Tiles[[t]].valid_columns - 1 do
            if !TileNumericEncodingValid(TypeOf(t), ElementOf(t, row, column)) then return FALSE; end;
        end;
    end;
    return TRUE;
end;

// Whether `t` has no zero at the places of `over`. A line has only its first row or column read.
readonly func HasNoZero(t: TileIndex, over: TileIndex, has_rows: boolean, has_columns: boolean)
    => boolean
begin
    if !(TileSourceContentsDefined(over) && TileSourceContentsDefined(t)) then return FALSE; end;
    for row = 0 to _Tiles[[over]].valid_rows - 1 do
        for column = 0 to _Tiles[[over]].valid_columns - 1 do
            let x = ElementOf(t, if has_rows then row else 0, if has_columns then column else 0);
            if IsZero(x) then return FALSE; end;
        end;
    end;
    return TRUE;
end;

readonly func HoldsNoZero(t: TileIndex) => boolean
begin
    return HasNoZero(t, t, TRUE, TRUE);
end;

readonly func LineHoldsNoZero(axis: TileAxis, source: TileIndex, line: TileIndex) => boolean
begin
    return HasNoZero(line, source, axis == TileAxis_Row, axis != TileAxis_Row);
end;

// A matrix operand is converted just when the block asks to canonicalize, and keeps its layout.
readonly func MayConvert(t: TileIndex, u: TileIndex) => boolean
begin
    let (target, source) = (_Tiles[[t]], _Tiles[[u]]);
    if !(TileDescriptorLegal(t) && TileSourceContentsDefined(u) && TileSourceEncodingsValid(u)) then
        return FALSE;
    end;
    let is_matrix = source.location == TileLocation_Matrix;
    return (target.data_type != TileDataType_E8M0 || IsCommonFloat(source.data_type)) &&
        HaveOneShape(t, u) && is_matrix == CurrentBundleCanonicalize() &&
        (if is_matrix
         then CurrentBundleDataLayout() == TileDataLayout_NORM &&
            source.layout == TileLayout_RowMajor && target.layout == TileLayout_RowMajor
         else source.layout == CurrentBundleTileSourceLayout() &&
            target.layout == CurrentBundleTileLayout());
end;
