// The vocabulary of the contracts that say what the commit does. The model calls nothing here.

// Lists the fields for itself, so that one dropped from the model's comparison is noticed.
readonly func DescriptorsDiffer(a: TileInfo, b: TileInfo) => boolean
begin
    return a.capacity_bytes != b.capacity_bytes || a.data_type != b.data_type ||
           a.layout != b.layout || a.location != b.location ||
           a.rows != b.rows || a.columns != b.columns ||
           a.valid_rows != b.valid_rows || a.valid_columns != b.valid_columns ||
           a.cube_k_repeat != b.cube_k_repeat || a.cube_n_repeat != b.cube_n_repeat ||
           a.cube_cell_count != b.cube_cell_count || a.cube_storage_bytes != b.cube_storage_bytes;
end;

readonly func UpdateIsAcceptable(held: SharedTileInfo, tile: TileInfo, pe_mask: bits(4)) => boolean
begin
    if TileLayoutIsCube(tile.layout) || !TileGeometryIsSound(tile) then
        return FALSE;
    elsif held.descriptor_valid then
        return (pe_mask OR held.allocation_mask) == held.allocation_mask &&
               held.tile.allocated && !DescriptorsDiffer(held.tile, tile);
    end;
    return SharedTileCapacityInUse() + tile.capacity_bytes <= SharedTileCapacityLimitBytes();
end;

readonly func RecordStandsAt(
    register: SharedTileID, producers: bits(4), written: bits(4), is_public: boolean) => boolean
begin
    let held = _SharedTiles[[UInt(register)]];
    return held.descriptor_valid && held.allocation_mask == producers &&
           held.initialized_mask == written &&
           held.whole_parent_ready == is_public && held.published == is_public;
end;

readonly func MergedFlagsFollow(
    was: SharedTileInfo, now: SharedTileInfo, pe_mask: bits(4), publish: boolean) => boolean
begin
    let complete = now.initialized_mask == now.allocation_mask;
    let publishes = complete && publish && pe_mask == '1111';
    return now.descriptor_valid && now.allocation_mask == was.allocation_mask &&
           now.initialized_mask == (was.initialized_mask OR pe_mask) &&
           now.tile.contents_defined == complete &&
           now.whole_parent_ready == (was.whole_parent_ready || publishes) &&
           now.published == (was.published || publishes);
end;
