// Where a logical element lives, and how it is read and written.

// A packed tile holds several elements in each word, the first in the lowest bits.
readonly func TileIsPacked(tile: TileInfo) => boolean
begin
    if TileLayoutIsCube(tile.layout) then return FALSE; end;
    return TileElementBits(tile.data_type) == 4 ||
           tile.rows * tile.columns > PTO_MODEL_TILE_ELEMENTS;
end;

readonly func TileElementBitOffset(tile: TileInfo, element: PackedTileElementIndex) => integer
begin
    return element * TileElementBits(tile.data_type);
end;

// Ones in the low bits of a word, as many as one element has.
pure func TileLaneMask(data_type: TileDataType) => Word
begin
    return LSR(Ones{PTO_XLEN}, PTO_XLEN - TileElementBits(data_type));
end;

pure func ZeroPackedTileDefinedElements() => PackedTileDefinedElements
begin
    return Zeros{PACKED_ELEMENT_LIMIT};
end;

readonly func TileLogicalElementDefined(
    tile: TileInfo, element: PackedTileElementIndex) => boolean
begin
    let flag = if TileIsPacked(tile) then tile.packed_defined_elements[element]
               else tile.defined_elements[element as PayloadIndex];
    return flag == '1';
end;

readonly func TileReadLogicalElement(tile: TileInfo, element: PackedTileElementIndex) => Word
begin
    if !TileIsPacked(tile) then return tile.payload[[element as PayloadIndex]]; end;
    let offset = TileElementBitOffset(tile, element);
    let word = tile.payload[[(offset DIVRM PTO_XLEN) as PayloadIndex]];
    return LSR(word, offset MOD PTO_XLEN) AND TileLaneMask(tile.data_type);
end;

readonly func TileInfoWithLogicalElement(
    tile: TileInfo, element: PackedTileElementIndex, value: Word) => TileInfo
begin
    var edited = tile;
    if TileIsPacked(tile) then
        let offset = TileElementBitOffset(tile, element);
        let slot = (offset DIVRM PTO_XLEN) as PayloadIndex;
        let lane = LSL(TileLaneMask(tile.data_type), offset MOD PTO_XLEN);
        let placed = LSL(value, offset MOD PTO_XLEN) AND lane;
        edited.payload[[slot]] = (tile.payload[[slot]] AND NOT lane) OR placed;
        edited.packed_defined_elements[element] = '1';
    else
        edited.payload[[element as PayloadIndex]] = value;
        edited.defined_elements[element as PayloadIndex] = '1';
    end;
    return edited;
end;

// The place of (row, column) in the order of the layout, with no check that it exists.
readonly func TileLayoutPosition(
    tile: TileInfo, row: integer {0..65535}, column: integer {0..65535}) => integer
begin
    let k = TileBlockColumns(tile.data_type);
    case tile.layout of
        when TileLayout_RowMajor =>
            return row * tile.columns + column;
        when TileLayout_ColumnMajor =>
            return column * tile.rows + row;
        when TileLayout_ZN =>
            let block: integer = (row DIVRM 16) * (tile.columns DIVRM k) + (column DIVRM k);
            return 16 * k * block + 16 * (column MOD k) + (row MOD 16);
        when TileLayout_NZ =>
            let block: integer = (column DIVRM k) * (tile.rows DIVRM 16) + (row DIVRM 16);
            return 16 * k * block + k * (row MOD 16) + (column MOD k);
        otherwise =>
            unreachable;    // no generic order is defined
    end;
end;

readonly func TileLogicalLinearIndex(
    tile: TileInfo, row: integer {0..65535}, column: integer {0..65535}) => PackedTileElementIndex
begin
    assert row < tile.rows && column < tile.columns;
    let position = TileLayoutPosition(tile, row, column);
    if TileIsPacked(tile) then
        assert position < TileLogicalElementCapacity(tile.capacity_bytes, tile.data_type);
    else
        assert TileGenericIndexingPermitted(tile) && position < PTO_MODEL_TILE_ELEMENTS;
    end;
    return position as PackedTileElementIndex;
end;
