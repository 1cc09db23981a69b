// PE masks, and the quarter of a tile that each PE writes.

pure func PEMaskPopulation(pe_mask: bits(4)) => integer {0..4}
begin
    return UInt(pe_mask[3]) + UInt(pe_mask[2]) + UInt(pe_mask[1]) + UInt(pe_mask[0]);
end;

// PE 0 is the leftmost bit of a mask.
pure func PTOPEMaskBitOfPEIdentity(pe: integer {0..3}) => integer {0..3}
begin
    return 3 - pe;
end;

// The PE in whose quarter of the capacity the element starts.
readonly func SharedTileElementRegion(
    tile: TileInfo, element: PackedTileElementIndex) => integer {0..3}
begin
    let first_byte = TileElementBitOffset(tile, element) DIVRM 8;
    assert first_byte < tile.capacity_bytes;
    return ((4 * first_byte) DIVRM tile.capacity_bytes) as integer {0..3};
end;
