// The helpers with divisions and searching loops, and an action that makes its own test.

pure func TileColumnsArePowerOfTwo(columns: integer {0..65535}) => boolean
begin
    for exponent = 0 to 15 do
        if columns == 2 ^ exponent then return TRUE; end;
    end;
    return FALSE;
end;

pure func TileShapeMatchesCapacity(
    capacity_bytes: integer {0..262144}, rows: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType) => boolean
begin
    return rows > 0 && DerivedTileRows(capacity_bytes, columns, data_type) == rows;
end;

readonly func BytesHeldBy(held: SharedTileInfo) => integer
begin
    return if held.descriptor_valid then held.tile.capacity_bytes else 0;
end;

readonly func SharedTileCapacityInUse() => integer
begin
    var free: integer = SHARED_POOL_BYTES;
    for slot = SHARED_TILE_COUNT - 1 downto 0 do free = free - BytesHeldBy(_SharedTiles[[slot]]); end;
    return SHARED_POOL_BYTES - free;
end;

pure func PEMaskPopulation(pe_mask: bits(4)) => integer {0..4}
begin
    var count: integer {0..4} = 0;
    for pe = 0 to 3 do
        if pe_mask[pe] == '1' then count = (count + 1) as integer {0..4}; end;
    end;
    return count;
end;

func Step(register: SharedTileID, tile: TileInfo, pe_mask: bits(4), publish: boolean)
begin
    if tile.allocated then
        - = AtomicUpdateSharedTileWithPublication(register, tile, pe_mask, publish);
    end;
end;
