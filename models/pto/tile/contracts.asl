// The vocabulary of the Shared Tile contracts. The model calls nothing in this file.

// A word made of the two arguments alone, which can therefore reveal no payload.
pure func PayloadFreeWord(register: SharedTileID, element: PackedTileElementIndex) => Word
begin
    return ZeroExtend{PTO_XLEN}(register) XOR element[PTO_XLEN - 1:0];
end;

readonly func StoredTile(register: SharedTileID) => TileInfo
begin
    return _SharedTiles[[UInt(register)]].tile;
end;

readonly func TileRelocated(tile: TileInfo, location: TileLocation) => TileInfo
begin
    var moved = tile;
    moved.location = location;
    return moved;
end;

// At full size the payload has room for every element of an accepted tile, so the second
// condition matters only under a smaller PTO_MODEL_TILE_ELEMENTS.
readonly func TileHasElement(tile: TileInfo, element: PackedTileElementIndex) => boolean
begin
    return element < tile.rows * tile.columns &&
           element * TileElementBits(tile.data_type) < PTO_XLEN * PTO_MODEL_TILE_ELEMENTS;
end;

// Stated apart from the model's own arithmetic: the mask's leftmost bit owns the first quarter.
readonly func InSelectedQuarter(
    tile: TileInfo, element: PackedTileElementIndex, pe_mask: bits(4)) => boolean
begin
    let start: integer = element * TileElementBits(tile.data_type);
    let quarter: integer = 2 * tile.capacity_bytes;
    if start < quarter then return pe_mask[3] == '1';
    elsif start < 2 * quarter then return pe_mask[2] == '1';
    elsif start < 3 * quarter then return pe_mask[1] == '1';
    else return pe_mask[0] == '1';
    end;
end;

readonly func SameElement(
    left: TileInfo, right: TileInfo, element: PackedTileElementIndex) => boolean
begin
    return TileLogicalElementDefined(left, element) == TileLogicalElementDefined(right, element) &&
           TileReadLogicalElement(left, element) == TileReadLogicalElement(right, element);
end;

// Never fails for a tile that can be indexed: a position outside the tile is not defined.
readonly func DefinedAt(
    tile: TileInfo, row: integer {0..65535}, column: integer {0..65535}) => boolean
begin
    let position = TileLayoutPosition(tile, row, column);
    if position > 524287 then return FALSE; end;
    let element = position as PackedTileElementIndex;
    return TileHasElement(tile, element) && TileLogicalElementDefined(tile, element);
end;

// The arguments that take the commit's third arm, if it accepts them.
readonly func UpdateIsMerge(register: SharedTileID, pe_mask: bits(4), publish: boolean) => boolean
begin
    return pe_mask != '0000' && _SharedTiles[[UInt(register)]].descriptor_valid &&
           !(publish && BitCount(pe_mask) == 1);
end;

// How instructions call the commit: they publish a defined tile, from one PE, or from all four
// into an empty register.
readonly func InstructionMayCommit(
    register: SharedTileID, tile: TileInfo, pe_mask: bits(4), publish: boolean) => boolean
begin
    let empty = !_SharedTiles[[UInt(register)]].descriptor_valid;
    return publish && tile.allocated && tile.contents_defined &&
           (BitCount(pe_mask) == 1 || (pe_mask == '1111' && empty));
end;
