# The same registers, under only those commits that real instructions make.
sources: [../models/pto/tile]
actions:
  - call: AtomicUpdateSharedTileWithPublication
    requires: InstructionMayCommit(shared_tile_id, tile, pe_mask, publish)
