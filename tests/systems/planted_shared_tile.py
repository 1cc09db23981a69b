"""Edits to the Shared Tile model: bugs that a contract must catch, and mends for its defects.

Each old text occurs exactly once in its file.
"""

REGISTERS = "models/pto/tile/shared-registers.asl"
DESCRIPTORS = "models/pto/tile/descriptors.asl"
PE_MASKS = "models/pto/tile/pe-masks.asl"
COMMIT = "AtomicUpdateSharedTileWithPublication"

# (name, file, old text, new text, the contract that must catch it, the function edited)
BUGS = [
    (
        "zero-mask-is-refused",
        REGISTERS,
        "    if pe_mask == '0000' then\n        return TRUE;",
        "    if pe_mask == '0000' then\n        return FALSE;",
        "shared-tile/zero-mask-is-a-nop",
        COMMIT,
    ),
    (
        "refusal-withdraws-publication",
        REGISTERS,
        "tile, pe_mask) then return FALSE; end;",
        "tile, pe_mask) then\n"
        "        _SharedTiles[[SharedTileArrayIndex(shared_tile_id)]].published = FALSE;\n"
        "        return FALSE;\n"
        "    end;",
        "shared-tile/refusal-changes-nothing",
        COMMIT,
    ),
    (
        "register-id-loses-its-top-bit",
        REGISTERS,
        "return UInt(shared_tile_id);",
        "return UInt(shared_tile_id[4:0]);",
        "shared-tile/other-registers-untouched",
        "SharedTileArrayIndex",
    ),
    (
        "gate-ignores-publication",
        REGISTERS,
        "let visible = entry.whole_parent_ready && entry.published;",
        "let visible = entry.whole_parent_ready;",
        "shared-tile/gate-needs-both-flags",
        "SharedTilePublished",
    ),
    (
        "matrix-gate-takes-either-flag",
        REGISTERS,
        "!entry.whole_parent_ready || !entry.published",
        "!entry.whole_parent_ready && !entry.published",
        "shared-tile/gate-needs-both-flags",
        "SharedTileCooperativeMatrixReady",
    ),
    (
        "fresh-update-publishes-early",
        REGISTERS,
        "published = whole\n",
        "published = publish\n",
        "shared-tile/published-implies-ready",
        COMMIT,
    ),
    (
        "undefined-tile-becomes-ready",
        REGISTERS,
        "(one_pe || all_pes) && tile.contents_defined;",
        "(one_pe || all_pes);",
        "shared-tile/ready-implies-complete",
        COMMIT,
    ),
    (
        "outsider-may-merge",
        REGISTERS,
        "(pe_mask AND NOT entry.allocation_mask) == '0000';",
        "(pe_mask AND entry.allocation_mask) != '0000';",
        "shared-tile/coverage-within-participation",
        "SharedTileUpdateCompatible",
    ),
    (
        "replace-clears-publication",
        REGISTERS,
        "(TRUE, TRUE);",
        "(TRUE, FALSE);",
        "shared-tile/publication-is-permanent",
        COMMIT,
    ),
    (
        "any-participants-publish",
        REGISTERS,
        "publish && (one_pe || all_pes) && ",
        "publish && ",
        "shared-tile/participation-does-not-publish",
        COMMIT,
    ),
    (
        "read-ignores-readiness",
        REGISTERS,
        "let readable = entry.descriptor_valid && entry.whole_parent_ready;",
        "let readable = entry.descriptor_valid;",
        "shared-tile/unready-read-hides-payload",
        "ReadSharedTileWord",
    ),
    (
        "snapshot-depends-on-consumer",
        REGISTERS,
        "snapshot.location = TileLocation_Any;",
        "if pe_mask[0] == '1' then snapshot.location = TileLocation_Any; end;",
        "shared-tile/consumers-see-one-snapshot",
        "MaterializeSharedTile",
    ),
    (
        "pool-forgets-the-new-tile",
        REGISTERS,
        "SharedTileCapacityInUse() + tile.capacity_bytes <=",
        "SharedTileCapacityInUse() <=",
        "shared-tile/pool-never-overflows",
        "SharedTileUpdateCompatible",
    ),
    (
        "cube-layout-is-stored",
        REGISTERS,
        "if TileLayoutIsCube(tile.layout) || !TileGeometryIsSound(tile)",
        "if !TileGeometryIsSound(tile)",
        "shared-tile/stored-shapes-match-capacity",
        "SharedTileUpdateCompatible",
    ),
    (
        "valid-columns-are-unchecked",
        DESCRIPTORS,
        "tile.valid_rows > tile.rows || tile.valid_columns > tile.columns",
        "tile.valid_rows > tile.rows",
        "shared-tile/stored-shapes-match-capacity",
        "TileGeometryIsSound",
    ),
    (
        "merge-ignores-the-mask",
        REGISTERS,
        "if pe_mask[writer] == '1' && TileLogicalElementDefined",
        "if TileLogicalElementDefined",
        "shared-tile/merge-keeps-other-quarters",
        COMMIT,
    ),
    (
        "mask-bits-are-reversed",
        PE_MASKS,
        "return 3 - pe;",
        "return pe;",
        "shared-tile/merge-keeps-other-quarters",
        "PTOPEMaskBitOfPEIdentity",
    ),
    (
        "merge-runs-one-element-over",
        REGISTERS,
        "tile.rows * tile.columns - 1 looplimit",
        "tile.rows * tile.columns looplimit",
        "shared-tile/update-is-safe",
        COMMIT,
    ),
]

# (the refuted contract, file, old text, new text that makes it true)
MENDS = [
    (
        "shared-tile/read-checks-published",
        REGISTERS,
        "let readable = entry.descriptor_valid && entry.whole_parent_ready;",
        "let readable = entry.descriptor_valid && entry.whole_parent_ready && entry.published;",
    ),
    (
        "shared-tile/allocation-mask-is-fixed",
        REGISTERS,
        "updated.(allocation_mask, initialized_mask) = (pe_mask, pe_mask);",
        "updated.initialized_mask = updated.allocation_mask;",
    ),
    (
        "shared-tile/only-defined-tiles-publish",
        REGISTERS,
        "updated.tile = TileMarkedDefined(tile);",
        "if !tile.contents_defined then return FALSE; end;\n"
        "        updated.tile = TileMarkedDefined(tile);",
    ),
    (
        "shared-tile/accepted-descriptor-is-legal",
        REGISTERS,
        "if TileLayoutIsCube(tile.layout) || !TileGeometryIsSound(tile)",
        "if !TileGenericIndexingPermitted(tile) || !TileGeometryIsSound(tile)",
    ),
    (
        "shared-tile/forecast-matches-update",
        REGISTERS,
        "else TRUE;",
        "else tile.contents_defined;",
    ),
]
