// Whole tiles: which operands an operation takes, and what it leaves at each place of its result.

// A larger tile packs several elements into each word of its payload.
readonly func IsUnpacked(t: TileIndex) => boolean
begin
    return _Tiles[[t]].rows * _Tiles[[t]].columns <= PTO_MODEL_TILE_ELEMENTS;
end;

// Every legal descriptor is checked against this register, of which the specification asserts so.
readonly func CapacityIsSound() => boolean
begin
    return UInt(_SystemRegisters.tile_capacity) <= PTO_TILE_CAPACITY_BYTES;
end;

readonly func IsPlaceOf(t: TileIndex, r: integer, c: integer) => boolean
begin
    return IsUnpacked(t) && r < _Tiles[[t]].rows && c < _Tiles[[t]].columns;
end;

readonly func IsValidPlace(t: TileIndex, r: integer, c: integer) => boolean
begin
    return r < _Tiles[[t]].valid_rows && c < _Tiles[[t]].valid_columns;
end;

readonly func Position(t: TileIndex, r: integer, c: integer) => integer
begin
    return (r * _Tiles[[t]].columns + c) MOD PTO_MODEL_TILE_ELEMENTS;
end;

readonly func At(t: TileIndex, r: integer, c: integer) => Word
begin
    return _Tiles[[t]].payload[[Position(t, r, c)]];
end;

readonly func TypeOf(t: TileIndex) => TileDataType
begin
    return _Tiles[[t]].data_type;
end;

// Element i of a predicate is bit i MOD 8 of byte i DIVRM 8.
readonly func PredicateAt(t: TileIndex, r: integer, c: integer) => boolean
begin
    let i = Position(t, r, c);
    return _Tiles[[t]].payload[[i DIVRM 8]][i MOD 8] == '1';
end;

// With no B.DATR the padding is Null, which is code 3.
readonly func PadCode() => bits(2)
begin
    return if _BundleDataAttributesPresent then _BundleDataAttributes.pad_value else '11';
end;

// Null padding is undefined. A property of its own says what Zero, Max and Min are in each type.
readonly func IsPadded(t: TileIndex, r: integer, c: integer) => boolean
begin
    let is_defined = _Tiles[[t]].defined_elements[Position(t, r, c)] == '1';
    if PadCode() == '11' then return !is_defined; end;
    return is_defined && At(t, r, c) == TilePadValueForDataType(CurrentBundlePadValue(), TypeOf(t));
end;

readonly func IsPublished(t: TileIndex, r: integer, c: integer, value: Word) => boolean
begin
    return At(t, r, c) == value && _Tiles[[t]].defined_elements[Position(t, r, c)] == '1';
end;

readonly func IsComplete(t: TileIndex) => boolean
begin
    let tile = _Tiles[[t]];
    return tile.contents_defined && tile.defined_valid_elements == tile.valid_rows * tile.valid_columns;
end;

readonly func AreUnpacked(operands: TileInstructionOperands) => boolean
begin
    return IsUnpacked(operands.source0) && IsUnpacked(operands.source1) &&
        IsUnpacked(operands.source2);
end;

readonly func IsNumeric(t: TileIndex) => boolean
begin
    return _Tiles[[t]].storage_kind == TileStorage_Numeric;
end;

readonly func IsRowMajor(t: TileIndex) => boolean
begin
    return TileDescriptorLegal(t) && _Tiles[[t]].layout == TileLayout_RowMajor && IsNumeric(t);
end;

readonly func IsSource(t: TileIndex) => boolean
begin
    return IsRowMajor(t) && _Tiles[[t]].contents_defined;
end;

readonly func HasValid(t: TileIndex, rows: integer, columns: integer) => boolean
begin
    return _Tiles[[t]].valid_rows == rows && _Tiles[[t]].valid_columns == columns;
end;

readonly func HaveOneShape(t: TileIndex, u: TileIndex) => boolean
begin
    let tile = _Tiles[[u]];
    return _Tiles[[t]].rows == tile.rows && _Tiles[[t]].columns == tile.columns &&
        HasValid(t, tile.valid_rows, tile.valid_columns);
end;

readonly func IsSourceFor(t: TileIndex, target: TileIndex) => boolean
begin
    return IsSource(t) && HaveOneShape(t, target) && TypeOf(t) == TypeOf(target);
end;

readonly func IsPredicateFor(t: TileIndex, other: TileIndex) => boolean
begin
    return TileDescriptorLegal(t) && _Tiles[[t]].storage_kind == TileStorage_Predicate &&
        _Tiles[[t]].layout == TileLayout_RowMajor && HaveOneShape(t, other);
end;

// One element for each row of the other tile, or one for each of its columns.
readonly func IsLineOf(t: TileIndex, other: TileIndex, is_by_rows: boolean) => boolean
begin
    let tile = _Tiles[[other]];
    if tile.valid_rows == 0 || tile.valid_columns == 0 then return FALSE; end;
    if is_by_rows then return _Tiles[[t]].columns == 1 && HasValid(t, tile.valid_rows, 1); end;
    return _Tiles[[t]].columns == tile.columns && HasValid(t, 1, tile.valid_columns);
end;

// An element of W bits in a packed tile.
readonly func PackedAt{W}(t: TileIndex, r: integer, c: integer) => bits(W)
begin
    let (i, lanes) = (r * _Tiles[[t]].columns + c, 64 DIVRM W);
    return _Tiles[[t]].payload[[(i DIVRM lanes) MOD PTO_MODEL_TILE_ELEMENTS]][(i MOD lanes) * W +: W];
end;

readonly func IsPacked(t: TileIndex, data_type: TileDataType) => boolean
begin
    return TypeOf(t) == data_type && _Tiles[[t]].layout == TileLayout_RowMajor && !IsUnpacked(t);
end;
