// Steps that several operations of the Shared register file have in common.

// Capacity, shape and valid rectangle agree with one another.
readonly func TileGeometryIsSound(tile: TileInfo) => boolean
begin
    let bytes = tile.capacity_bytes;
    if !SharedTileCapacityIsLegal(bytes) then return FALSE; end;
    if !TileShapeMatchesCapacity(bytes, tile.rows, tile.columns, tile.data_type) then
        return FALSE;
    end;
    if tile.valid_rows > tile.rows || tile.valid_columns > tile.columns then return FALSE; end;
    return tile.rows * tile.columns <= TileLogicalElementCapacity(bytes, tile.data_type);
end;

// Declares the whole valid rectangle defined. No element's own bit changes.
readonly func TileMarkedDefined(tile: TileInfo) => TileInfo
begin
    var marked = tile;
    marked.contents_defined = TRUE;
    marked.defined_valid_elements = (tile.valid_rows * tile.valid_columns) as integer {0..524288};
    return marked;
end;

// A read takes the register's capacity, or the least that holds the shape if it is empty.
readonly func SharedTileReadCapacity(
    shared_tile_id: SharedTileID, valid_rows: integer {0..65535},
    valid_columns: integer {0..65535}, columns: integer {0..65535}, data_type: TileDataType)
    => integer {0..262144}
begin
    let entry = SharedTileRecord(shared_tile_id);
    if entry.descriptor_valid then return entry.tile.capacity_bytes; end;
    return MinimumTileCapacityBytesForShape(columns, valid_rows, valid_columns, data_type);
end;
