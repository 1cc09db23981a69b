// What every tile operation rests on: descriptors, allocation, and where an element is kept.

pure func StatedLane(word: Word, lane: PackedTileLaneIndex, data_type: TileDataType) => Word
begin
    assert lane * WidthOf(data_type) < 64;
    return LowBits(data_type, LSR(word, lane * WidthOf(data_type)));
end;

pure func StatedWithLane(word: Word, lane: PackedTileLaneIndex, data_type: TileDataType, value: Word)
    => Word
begin
    let old_bits = StatedLane(word, lane, data_type);
    return word XOR LSL(old_bits XOR LowBits(data_type, value), lane * WidthOf(data_type));
end;

// The 4-bit types are packed in a tile of any size.
readonly func IsKeptPacked(tile: TileInfo) => boolean
begin
    return WidthOf(tile.data_type) == 4 || tile.rows * tile.columns > PTO_MODEL_TILE_ELEMENTS;
end;

readonly func KeptAt(tile: TileInfo, i: integer) => (Word, boolean)
begin
    if !IsKeptPacked(tile) then return (tile.payload[[i]], tile.defined_elements[i] == '1'); end;
    let lanes = 64 DIVRM WidthOf(tile.data_type);
    let word = tile.payload[[i DIVRM lanes]];
    let element = StatedLane(word, (i MOD lanes) as PackedTileLaneIndex, tile.data_type);
    return (element, tile.packed_defined_elements[i] == '1');
end;

readonly func HasRoomFor(tile: TileInfo, i: integer) => boolean
begin
    let lanes = if IsKeptPacked(tile) then 64 DIVRM WidthOf(tile.data_type) else 1;
    return tile.layout == TileLayout_RowMajor && i < PTO_MODEL_TILE_ELEMENTS * lanes;
end;

readonly func IsLocalCapacity(bytes: integer) => boolean
begin
    return bytes MOD 128 == 0 && 128 <= bytes && bytes <= Min(65536, UInt(_SystemRegisters.tile_capacity));
end;

// Numbers fill the capacity exactly, in rows of a power of two. Predicates need only fit.
readonly func IsWellFormed(tile: TileInfo) => boolean
begin
    let (area, room) = (tile.rows * tile.columns, 8 * tile.capacity_bytes);
    let is_power = BitCount(tile.columns[15:0]) == 1;
    let fits = if tile.storage_kind == TileStorage_Predicate then area * WidthOf(tile.data_type) <= room
        else is_power && area * WidthOf(tile.data_type) == room;
    return tile.allocated && IsLocalCapacity(tile.capacity_bytes) && area > 0 && fits &&
        tile.valid_rows <= tile.rows && tile.valid_columns <= tile.columns;
end;

// It has the capacity and the mask, and none of its contents is defined.
readonly func IsFresh(t: TileIndex, bytes: integer, mask: bits(4), i: ModelTileElementIndex) => boolean
begin
    let tile = _Tiles[[t]];
    return tile.allocated == (bytes > 0) && tile.capacity_bytes == bytes &&
        _TileAllocationMasks[[t]] == mask && !tile.contents_defined &&
        tile.defined_valid_elements == 0 && tile.defined_elements[i] == '0' &&
        !_TileFeatureMapDescriptors[[t]].valid;
end;

readonly func IsPlain(t: TileIndex, i: PackedTileElementIndex) => boolean
begin
    let tile = _Tiles[[t]];
    return tile.packed_defined_elements[i] == '0' && tile.cube_k_repeat == 0 &&
        tile.cube_n_repeat == 0 && tile.cube_cell_count == 0 && tile.cube_storage_bytes == 0;
end;

readonly func Descriptor(t: TileIndex)
    => (TileStorageKind, TileDataType, TileLayout, TileLocation, integer, integer, integer)
begin
    let tile = _Tiles[[t]];
    return (tile.storage_kind, tile.data_type, tile.layout, tile.location, tile.columns,
        tile.valid_rows, tile.valid_columns);
end;

// Both in units of the least FP16, and the FP32 then shifted by its own 23 bits of fraction.
pure func IsSameNumber(narrow: bits(16), wide: bits(32)) => boolean
begin
    let (e, wide_e) = (UInt(narrow[14:10]), UInt(wide[30:23]));
    if narrow[15] != wide[31] then return FALSE; end;
    if IsZero(narrow[14:0]) then return IsZero(wide[30:0]); end;
    if e == 31 then return wide[30:0] == Ones{8} :: Zeros{23}; end;
    let size = LSL(ZeroExtend{64}((if e == 0 then '0' else '1') :: narrow[9:0]), Max(e, 1) + 22);
    return wide_e IN {103..142} && size == LSL(ZeroExtend{64}('1' :: wide[22:0]), wide_e - 103);
end;
