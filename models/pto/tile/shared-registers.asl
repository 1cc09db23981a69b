// The Shared register file: its gates, its reads and its one commit.

// NDF-BEGIN: PTO-B-SHARED-WHOLE-PARENT-READY-001
// ndf: kind=contract level=L1 layer=tile status=accepted
// A Shared register MUST keep four facts apart: which PEs produce it, how much of it they have
// covered, whether the whole parent is ready, and whether it is published. A consumer MUST NOT
// touch the payload until the last two both hold. The consumer's PE mask has no bearing on the
// producer's, nor the producer's on the consumer's.
// NDF-END: PTO-B-SHARED-WHOLE-PARENT-READY-001

pure func SharedTileArrayIndex(shared_tile_id: SharedTileID) => SharedTileIndex
begin
    return UInt(shared_tile_id);
end;

// A copy of the register, whether or not it is in use.
readonly func SharedTileRecord(shared_tile_id: SharedTileID) => SharedTileInfo
begin
    let slot = SharedTileArrayIndex(shared_tile_id);
    return _SharedTiles[[slot]];
end;

// ---- Gates ----

readonly func SharedTileFullyInitialized(shared_tile_id: SharedTileID) => boolean
begin
    let entry = SharedTileRecord(shared_tile_id);
    let covered = entry.initialized_mask == entry.allocation_mask;
    return entry.descriptor_valid && covered && entry.tile.contents_defined;
end;

// The gate of ordinary consumers.
readonly func SharedTilePublished(shared_tile_id: SharedTileID) => boolean
begin
    let entry = SharedTileRecord(shared_tile_id);
    let visible = entry.whole_parent_ready && entry.published;
    return visible && SharedTileFullyInitialized(shared_tile_id);
end;

// The gate of cooperative matrix consumers, which asks for a legal descriptor but not for coverage.
readonly func SharedTileCooperativeMatrixReady(shared_tile_id: SharedTileID) => boolean
begin
    let entry = SharedTileRecord(shared_tile_id);
    if !entry.whole_parent_ready || !entry.published then return FALSE; end;
    return entry.tile.contents_defined && SharedTileDescriptorLegal(shared_tile_id);
end;

// The masks are consistent, and the tile can be indexed.
readonly func SharedTileDescriptorLegal(shared_tile_id: SharedTileID) => boolean
begin
    let entry = SharedTileRecord(shared_tile_id);
    if !entry.descriptor_valid || !entry.tile.allocated then return FALSE; end;
    let producers = entry.allocation_mask;
    if producers == '0000' || (entry.initialized_mask OR producers) != producers then
        return FALSE;
    end;
    return TileGeometryIsSound(entry.tile) && TileGenericIndexingPermitted(entry.tile);
end;

// ---- Reads ----

// What a read gives when there is nothing to see. Software may not rely on the value.
readonly func UndefinedSharedTileWord(
    shared_tile_id: SharedTileID, element: PackedTileElementIndex) => Word
begin
    return element[PTO_XLEN - 1:0] XOR ZeroExtend{PTO_XLEN}(shared_tile_id);
end;

readonly func ReadSharedTileWord(
    shared_tile_id: SharedTileID, element: PackedTileElementIndex) => Word
begin
    let entry = SharedTileRecord(shared_tile_id);
    let readable = entry.descriptor_valid && entry.whole_parent_ready;
    if readable && TileLogicalElementDefined(entry.tile, element) then
        return TileReadLogicalElement(entry.tile, element);
    end;
    return UndefinedSharedTileWord(shared_tile_id, element);
end;

// The mask names the consumers. Each of them gets the whole tile.
readonly func MaterializeSharedTile(shared_tile_id: SharedTileID, pe_mask: bits(4)) => TileInfo
begin
    assert SharedTilePublished(shared_tile_id);
    var snapshot = SharedTileRecord(shared_tile_id).tile;
    snapshot.location = TileLocation_Any;
    return snapshot;
end;

readonly func SharedTileReadSchemaLegalAtCapacity(
    shared_tile_id: SharedTileID,
    valid_rows: integer {0..65535}, valid_columns: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType, layout: TileLayout, capacity_bytes: integer {0..262144}) => boolean
begin
    let entry = SharedTileRecord(shared_tile_id);
    if TileLayoutIsCube(layout) then
        return FALSE;
    elsif entry.descriptor_valid then
        let held = entry.tile;
        let same_format = held.capacity_bytes == capacity_bytes && held.columns == columns &&
                          held.data_type == data_type && held.layout == layout;
        let inside = valid_rows <= held.valid_rows && valid_columns <= held.valid_columns;
        return same_format && inside && SharedTileDescriptorLegal(shared_tile_id);
    end;
    if !SharedTileCapacityIsLegal(capacity_bytes) ||
       !TileDescriptorShapeLegal(capacity_bytes, columns, valid_rows, valid_columns, data_type) then
        return FALSE;
    end;
    let rows = DerivedTileRows(capacity_bytes, columns, data_type);
    return rows * columns <= TileLogicalElementCapacity(capacity_bytes, data_type);
end;

readonly func SharedTileReadSchemaLegal(
    shared_tile_id: SharedTileID,
    valid_rows: integer {0..65535}, valid_columns: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType, layout: TileLayout) => boolean
begin
    let bytes = SharedTileReadCapacity(
        shared_tile_id, valid_rows, valid_columns, columns, data_type);
    if bytes == 0 then return FALSE; end;
    return SharedTileReadSchemaLegalAtCapacity(
        shared_tile_id, valid_rows, valid_columns, columns, data_type, layout, bytes);
end;

// Fills the valid rectangle of `tile` with what the register gives, word by word.
readonly func MaterializeSharedTileReadValues(shared_tile_id: SharedTileID, tile: TileInfo)
    => TileInfo
begin
    var result = tile;
    for row = 0 to tile.valid_rows - 1 looplimit 65536 do
        for column = 0 to tile.valid_columns - 1 looplimit 65536 do
            let element = TileLogicalLinearIndex(
                result, row as integer {0..65535}, column as integer {0..65535});
            let word = ReadSharedTileWord(shared_tile_id, element);
            result = TileInfoWithLogicalElement(result, element, word);
        end;
    end;
    return result;  // `contents_defined` stays as the caller gave it
end;

// A private tile of the shape asked for. The register may be empty, and stays as it is.
readonly func MaterializeSharedTileForReadSchemaAtCapacity(
    shared_tile_id: SharedTileID,
    valid_rows: integer {0..65535}, valid_columns: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType, layout: TileLayout, capacity_bytes: integer {0..262144}) => TileInfo
begin
    assert SharedTileReadSchemaLegalAtCapacity(
        shared_tile_id, valid_rows, valid_columns, columns, data_type, layout, capacity_bytes);
    let held = SharedTileRecord(shared_tile_id).tile;
    let blank = TileInfo {
        allocated = TRUE, capacity_bytes = capacity_bytes, data_type = data_type,
        rows = DerivedTileRows(capacity_bytes, columns, data_type), valid_rows = valid_rows,
        columns = columns, valid_columns = valid_columns,
        layout = layout, storage_kind = held.storage_kind, location = TileLocation_Any,
        cube_storage_bytes = 0, cube_cell_count = 0, cube_k_repeat = 0, cube_n_repeat = 0,
        payload = held.payload,
        defined_elements = Zeros{PTO_MODEL_TILE_ELEMENTS},
        packed_defined_elements = ZeroPackedTileDefinedElements(),
        defined_valid_elements = 0, contents_defined = FALSE
    };
    return MaterializeSharedTileReadValues(shared_tile_id, blank);
end;

readonly func MaterializeSharedTileForReadSchema(
    shared_tile_id: SharedTileID,
    valid_rows: integer {0..65535}, valid_columns: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType, layout: TileLayout) => TileInfo
begin
    assert SharedTileReadSchemaLegal(
        shared_tile_id, valid_rows, valid_columns, columns, data_type, layout);
    let bytes = SharedTileReadCapacity(
        shared_tile_id, valid_rows, valid_columns, columns, data_type);
    return MaterializeSharedTileForReadSchemaAtCapacity(
        shared_tile_id, valid_rows, valid_columns, columns, data_type, layout, bytes);
end;

// ---- The commit ----

// `storage_kind` takes no part in the comparison.
readonly func SharedTileDescriptorsCompatible(left: TileInfo, right: TileInfo) => boolean
begin
    let same_format = left.data_type == right.data_type && left.layout == right.layout &&
                      left.location == right.location;
    let same_size = left.capacity_bytes == right.capacity_bytes &&
                    left.rows == right.rows && left.valid_rows == right.valid_rows &&
                    left.columns == right.columns && left.valid_columns == right.valid_columns;
    let same_cube = left.cube_storage_bytes == right.cube_storage_bytes &&
                    left.cube_cell_count == right.cube_cell_count &&
                    left.cube_k_repeat == right.cube_k_repeat &&
                    left.cube_n_repeat == right.cube_n_repeat;
    let usable = left.allocated && right.allocated && !TileLayoutIsCube(left.layout);
    return usable && same_format && same_size && same_cube;
end;

readonly func SharedTileUpdateCompatible(
    shared_tile_id: SharedTileID, tile: TileInfo, pe_mask: bits(4)) => boolean
begin
    if pe_mask == '0000' then return TRUE; end;
    if TileLayoutIsCube(tile.layout) || !TileGeometryIsSound(tile) then return FALSE; end;
    let entry = SharedTileRecord(shared_tile_id);
    if !entry.descriptor_valid then
        return SharedTileCapacityInUse() + tile.capacity_bytes <= SharedTileCapacityLimitBytes();
    end;
    let among_producers = (pe_mask AND NOT entry.allocation_mask) == '0000';
    return among_producers && SharedTileDescriptorsCompatible(entry.tile, tile);
end;

// The forecast: would this update leave the register fully initialised?
readonly func SharedTileProspectiveFullyInitialized(
    shared_tile_id: SharedTileID, tile: TileInfo, pe_mask: bits(4)) => boolean
begin
    let entry = SharedTileRecord(shared_tile_id);
    let completes = if entry.descriptor_valid
                    then (entry.initialized_mask OR pe_mask) == entry.allocation_mask
                    else TRUE;
    return pe_mask != '0000' && SharedTileUpdateCompatible(shared_tile_id, tile, pe_mask) &&
           completes;
end;

// Builds the new record aside and stores it in one assignment, so a refusal leaves no trace.
func AtomicUpdateSharedTileWithPublication(
    shared_tile_id: SharedTileID, tile: TileInfo, pe_mask: bits(4), publish: boolean) => boolean
begin
    if pe_mask == '0000' then
        return TRUE;
    end;
    assert tile.allocated;
    if !SharedTileUpdateCompatible(shared_tile_id, tile, pe_mask) then return FALSE; end;

    let one_pe = PEMaskPopulation(pe_mask) == 1;
    let all_pes = pe_mask == '1111';
    var updated = SharedTileRecord(shared_tile_id);
    if !updated.descriptor_valid then
        // Fresh: the first writers become the producers.
        let whole = publish && (one_pe || all_pes) && tile.contents_defined;
        updated = SharedTileInfo {
            descriptor_valid = TRUE, tile = tile,
            allocation_mask = pe_mask, initialized_mask = pe_mask,
            whole_parent_ready = whole, published = whole
        };
    elsif publish && one_pe then
        // Replace: a lone publisher supplies the whole tile.
        updated.tile = TileMarkedDefined(tile);
        updated.(allocation_mask, initialized_mask) = (pe_mask, pe_mask);
        updated.(whole_parent_ready, published) = (TRUE, TRUE);
    else
        // Merge: each selected PE supplies what it has defined in its own quarter.
        for element = 0 to tile.rows * tile.columns - 1 looplimit 524288 do
            let position = element as PackedTileElementIndex;
            let writer = PTOPEMaskBitOfPEIdentity(SharedTileElementRegion(tile, position));
            if pe_mask[writer] == '1' && TileLogicalElementDefined(tile, position) then
                let word = TileReadLogicalElement(tile, position);
                updated.tile = TileInfoWithLogicalElement(updated.tile, position, word);
            end;
        end;
        updated.initialized_mask = updated.initialized_mask OR pe_mask;
        if updated.initialized_mask != updated.allocation_mask then
            updated.tile.contents_defined = FALSE;
        else
            updated.tile = TileMarkedDefined(updated.tile);
            if publish && all_pes then
                updated.whole_parent_ready = TRUE;
                updated.published = TRUE;
            end;
        end;
    end;
    _SharedTiles[[SharedTileArrayIndex(shared_tile_id)]] = updated;
    return TRUE;
end;

func AtomicUpdateSharedTile(
    shared_tile_id: SharedTileID, tile: TileInfo, pe_mask: bits(4)) => boolean
begin
    return AtomicUpdateSharedTileWithPublication(shared_tile_id, tile, pe_mask, TRUE);
end;

// For callers that have already checked the update.
func InstallSharedTile(shared_tile_id: SharedTileID, tile: TileInfo, pe_mask: bits(4))
begin
    let accepted = AtomicUpdateSharedTile(shared_tile_id, tile, pe_mask);
    assert accepted;
end;
