// The helpers on bitvectors, and an action that packs its small arguments into one word.

pure func TileColumnsArePowerOfTwo(columns: integer {0..65535}) => boolean
begin
    return BitCount(columns[15:0]) == 1;
end;

pure func SharedTileCapacityIsLegal(capacity_bytes: integer {0..262144}) => boolean
begin
    return IsZero(capacity_bytes[6:0]) && !IsZero(capacity_bytes[18:7]);
end;

pure func TileShapeMatchesCapacity(
    capacity_bytes: integer {0..262144}, rows: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType) => boolean
begin
    if rows == 0 || !TileColumnsArePowerOfTwo(columns) then return FALSE; end;
    let amount = LowestSetBit(columns[15:0]) + LowestSetBit(TileElementBits(data_type)[7:0]);
    return LSL(rows[47:0], amount) == (Zeros{26} :: capacity_bytes[18:0] :: '000');
end;

readonly func SharedTileCapacityInUse() => integer
begin
    var bytes = Zeros{32};
    var slot: integer = 0;
    while slot < SHARED_TILE_COUNT looplimit 64 do
        let held = _SharedTiles[[slot as SharedTileIndex]];
        let mask = if held.descriptor_valid then Ones{32} else Zeros{32};
        bytes = bytes + (held.tile.capacity_bytes[31:0] AND mask);
        slot = slot + 1;
    end;
    return UInt(bytes);
end;

pure func PEMaskPopulation(pe_mask: bits(4)) => integer {0..4}
begin
    return BitCount(pe_mask);
end;

func Step(word: bits(11), tile: TileInfo)
begin
    var offered = tile;
    offered.allocated = TRUE;
    - = AtomicUpdateSharedTileWithPublication(word[5:0], offered, word[9:6], word[10] == '1');
end;
