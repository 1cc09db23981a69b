// The contracts of the functions that check and read a Shared register.

readonly func IsSharedCapacity(bytes: integer) => boolean
begin
    return bytes MOD 128 == 0 && 128 <= bytes && bytes <= UInt(_SystemRegisters.tile_capacity);
end;

readonly func IsFilled(share: SharedTileInfo) => boolean
begin
    return share.descriptor_valid && share.tile.contents_defined &&
        IsZero(share.initialized_mask XOR share.allocation_mask);
end;

readonly func HasSharedShape(tile: TileInfo) => boolean
begin
    let bytes = tile.capacity_bytes;
    return IsSharedCapacity(bytes) && tile.rows > 0 &&
        tile.rows == DerivedTileRows(bytes, tile.columns, tile.data_type) &&
        tile.valid_rows <= tile.rows && tile.valid_columns <= tile.columns &&
        tile.rows * tile.columns <= TileLogicalElementCapacity(bytes, tile.data_type);
end;

pure func IsAmong(some: bits(4), all: bits(4)) => boolean
begin
    return (some OR all) == all;
end;

readonly func IsSoundShare(share: SharedTileInfo) => boolean
begin
    return share.descriptor_valid && share.tile.allocated && !IsZero(share.allocation_mask) &&
        IsAmong(share.initialized_mask, share.allocation_mask) && HasSharedShape(share.tile) &&
        HasIndex(share.tile);
end;

readonly func DescribeOneTile(a: TileInfo, b: TileInfo) => boolean
begin
    return a.allocated && b.allocated && !IsCube(a.layout) && HaveOneExtent(a, b) &&
        a.capacity_bytes == b.capacity_bytes && a.data_type == b.data_type && a.layout == b.layout &&
        a.location == b.location && a.cube_k_repeat == b.cube_k_repeat &&
        a.cube_n_repeat == b.cube_n_repeat && a.cube_cell_count == b.cube_cell_count &&
        a.cube_storage_bytes == b.cube_storage_bytes;
end;

// The first write needs room. A later one must be of the same tile, by PEs that have a part in it.
readonly func MayShare(id: bits(8), tile: TileInfo, mask: bits(4)) => boolean
begin
    let share = _SharedTiles[[UInt(id)]];
    if IsZero(mask) then return TRUE; end;
    if IsCube(tile.layout) || !HasSharedShape(tile) then return FALSE; end;
    if share.descriptor_valid then
        return IsAmong(mask, share.allocation_mask) && DescribeOneTile(share.tile, tile);
    end;
    let wanted = CoreTileCapacityInUse() + TileCoreAllocationBytes(mask, tile.capacity_bytes);
    return wanted <= TileCapacityLimitBytes();
end;

// Each PE has a quarter of the bytes.
readonly func StatedQuarter(tile: TileInfo, i: PackedTileElementIndex) => integer {0..3}
begin
    let (at, size): (integer, integer) =
        (4 * ((i * WidthOf(tile.data_type)) DIVRM 8), tile.capacity_bytes);
    assert at < 4 * size;
    return if at < size then 0 else if at < 2 * size then 1 else if at < 3 * size then 2 else 3;
end;

// The first PE has the highest bit of a mask.
readonly func StatedSharedWord(id: bits(8), i: PackedTileElementIndex) => Word
begin
    let share = _SharedTiles[[UInt(id)]];
    let is_written = share.descriptor_valid &&
        share.initialized_mask[3 - SharedTileElementRegion(share.tile, i)] == '1';
    return if is_written then TileReadLogicalElement(share.tile, i) else UndefinedSharedTileWord(id, i);
end;

readonly func IsUpdated(now: SharedTileInfo, before: SharedTileInfo, tile: TileInfo, mask: bits(4),
    publishes: boolean) => boolean
begin
    let (all, written) = if before.descriptor_valid
        then (before.allocation_mask, before.initialized_mask OR mask) else (mask, mask);
    let is_whole = written == all;
    let count: integer =
        if is_whole then tile.valid_rows * tile.valid_columns else before.tile.defined_valid_elements;
    return now.descriptor_valid && now.allocation_mask == all && now.initialized_mask == written &&
        now.published == ((before.descriptor_valid && before.published) || (publishes && is_whole)) &&
        now.tile.contents_defined == is_whole && now.tile.defined_valid_elements == count &&
        DescribeOneTile(now.tile, tile);
end;
