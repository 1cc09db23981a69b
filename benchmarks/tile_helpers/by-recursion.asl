// The helpers by recursion and tables, and one action for each way of publishing.

pure func TileColumnsArePowerOfTwo(columns: integer {0..65535}) => boolean
begin
    return columns IN {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
end;

pure func TileShapeMatchesCapacity(
    capacity_bytes: integer {0..262144}, rows: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType) => boolean
begin
    if rows == 0 || !TileColumnsArePowerOfTwo(columns) then return FALSE; end;
    let elements: integer = (8 * capacity_bytes) DIVRM TileElementBits(data_type);
    return elements * TileElementBits(data_type) == 8 * capacity_bytes &&
           elements MOD rows == 0 && elements DIVRM rows == columns;
end;

readonly func BytesHeldFrom(first: integer, count: integer) => integer recurselimit 8
begin
    if count > 1 then
        let half = count DIVRM 2;
        return BytesHeldFrom(first, half) + BytesHeldFrom(first + half, half);
    end;
    let held = _SharedTiles[[first as SharedTileIndex]];
    return held.tile.capacity_bytes * (if held.descriptor_valid then 1 else 0);
end;

readonly func SharedTileCapacityInUse() => integer
begin
    return BytesHeldFrom(0, SHARED_TILE_COUNT);
end;

pure func PEMaskPopulation(pe_mask: bits(4)) => integer {0..4}
begin
    case pe_mask of
        when '0000' => return 0;
        when '0001', '0010', '0100', '1000' => return 1;
        when '0111', '1011', '1101', '1110' => return 3;
        when '1111' => return 4;
        otherwise => return 2;
    end;
end;

func Step(register: SharedTileID, tile: TileInfo, pe_mask: bits(4))
begin
    if tile.allocated then - = AtomicUpdateSharedTile(register, tile, pe_mask); end;
end;

func StepQuietly(register: SharedTileID, tile: TileInfo, pe_mask: bits(4))
begin
    if tile.allocated then
        - = AtomicUpdateSharedTileWithPublication(register, tile, pe_mask, FALSE);
    end;
end;
