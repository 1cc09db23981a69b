# The 64 Shared Tile registers at full size. A step is any commit of an allocated tile.
sources: [../models/pto/tile]
actions:
  - call: AtomicUpdateSharedTileWithPublication
    requires: tile.allocated
