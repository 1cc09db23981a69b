encoding: pto
properties:
  - id: shared-update-is-atomic
    clause: PTO-B-IOS-SHARED-STATE-001
    says: >-
      An update of a Shared register that is refused, or has no PE, changes nothing, and no update
      touches another register. The merging of payload quarters is not stated.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    forall: {other: bits(8)}
    ensures: >-
      (!result || IsZero(pe_mask) || other != shared_id) ==> unchanged(_SharedTiles[[UInt(other)]])

  - id: shared-update-keeps-its-books
    clause: PTO-B-IOS-SHARED-STATE-001
    says: >-
      The first update allocates the register for its PEs. Each marks its PEs as initialised, and the
      one that completes them defines the tile, and publishes it if it is asked to.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    ensures: >-
      result == old(SharedTileUpdateCompatible(shared_id, tile, pe_mask)) &&
      (IsZero(pe_mask) || (tile.allocated && (result ==>
        IsUpdated(SharedTileRecord(shared_id), old(SharedTileRecord(shared_id)), tile, pe_mask, publish))))

  - id: shared-publication-is-separate
    clause: PTO-B-IOS-SHARED-STATE-001
    says: An update that is not asked to publish does not publish.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: "!publish && !SharedTileRecord(shared_id).published"
    ensures: "!SharedTileRecord(shared_id).published"

  - id: uninitialised-read-is-undefined
    clause: PTO-B-IOS-SHARED-STATE-001
    says: A register that no PE has written reads as the undefined word, and stays as it is.
    call: ReadSharedTileWord
    from: any
    requires: >-
      !SharedTileRecord(shared_id).descriptor_valid ||
      IsZero(SharedTileRecord(shared_id).initialized_mask)
    ensures: result == UndefinedSharedTileWord(shared_id, element) && unchanged()

  - id: shared-refuses-cube
    clause: PTO-CUBE-CELL-STATE-001
    says: CUBE layouts are Local, so no Shared register accepts one.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: >-
      !IsZero(pe_mask) &&
      tile.layout IN {TileLayout_CUBE_M16, TileLayout_CUBE_M32, TileLayout_CUBE_N8}
    ensures: "!result"

  - id: published-tile-is-legal
    clause: PTO-B-IOS-SHARED-STATE-001
    says: A ZN tile of 4 rows that a free Shared register publishes has a legal descriptor.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: >-
      tile.layout == TileLayout_ZN && tile.rows == 4 &&
      !SharedTileRecord(shared_id).descriptor_valid
    ensures: SharedTilePublished(shared_id) ==> SharedTileDescriptorLegal(shared_id)
    expect: refuted
    finding: >-
      SharedTileUpdateCompatible does not ask whether the shape suits the layout. A ZN tile needs a
      multiple of 16 rows, so every reader then rejects what has been published.
