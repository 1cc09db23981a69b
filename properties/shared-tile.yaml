encoding: shared-tile
properties:
  # The commit is atomic.

  - id: zero-mask-is-a-nop
    says: An update by no PE succeeds and changes nothing.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: pe_mask == '0000'
    ensures: result && unchanged()

  - id: refusal-changes-nothing
    says: A refused update changes nothing.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    ensures: result || unchanged()

  - id: other-registers-untouched
    says: An update changes no register but the one that it names.
    forall: {s: SharedTileID}
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: s != shared_tile_id
    ensures: unchanged(_SharedTiles[[UInt(s)]])

  # Participation, coverage, readiness and publication.

  - id: gate-needs-both-flags
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: Neither consumer predicate holds unless the record is both ready and published.
    call: SharedTilePublished
    from: any
    ensures: >-
      (result || SharedTileCooperativeMatrixReady(shared_tile_id)) ==>
      (SharedTileRecord(shared_tile_id).whole_parent_ready &&
       SharedTileRecord(shared_tile_id).published)

  - id: published-implies-ready
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: A published record is always ready.
    forall: {s: SharedTileID}
    invariant: SharedTileRecord(s).published ==> SharedTileRecord(s).whole_parent_ready

  - id: ready-implies-complete
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: A ready record has a descriptor, every producer has written, and its tile is defined.
    forall: {s: SharedTileID}
    invariant: >-
      SharedTileRecord(s).whole_parent_ready ==>
      (SharedTileRecord(s).descriptor_valid &&
       SharedTileRecord(s).initialized_mask == SharedTileRecord(s).allocation_mask &&
       StoredTile(s).contents_defined)

  - id: coverage-within-participation
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: A valid record has a producer, and only its producers count as having written.
    forall: {s: SharedTileID}
    invariant: >-
      SharedTileRecord(s).descriptor_valid ==>
      (SharedTileRecord(s).allocation_mask != '0000' &&
       (SharedTileRecord(s).initialized_mask AND NOT SharedTileRecord(s).allocation_mask) == '0000')

  - id: publication-is-permanent
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: After any update, a record that was published still is, and still passes the gate.
    forall: {s: SharedTileID}
    call: AtomicUpdateSharedTileWithPublication
    requires: SharedTileRecord(s).published
    ensures: SharedTileRecord(s).published && SharedTilePublished(s)

  - id: participation-does-not-publish
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: A first update by two or three PEs leaves the record neither ready nor published.
    call: AtomicUpdateSharedTileWithPublication
    requires: BitCount(pe_mask) IN {2, 3} && !SharedTileRecord(shared_tile_id).descriptor_valid
    ensures: >-
      !SharedTileRecord(shared_tile_id).whole_parent_ready &&
      !SharedTileRecord(shared_tile_id).published

  - id: complete-but-unpublished
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: A fully initialised record can be unpublished.
    exists: {s: SharedTileID}
    reachable: SharedTileFullyInitialized(s) && !SharedTileRecord(s).published

  - id: ready-without-published
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: The two flags can differ. They never do, because this unit always sets them together.
    exists: {s: SharedTileID}
    reachable: SharedTileRecord(s).whole_parent_ready != SharedTileRecord(s).published
    expect: unreachable

  - id: partial-coverage
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: The two masks can differ. They never do, because the first writers fix both.
    exists: {s: SharedTileID}
    reachable: SharedTileRecord(s).initialized_mask != SharedTileRecord(s).allocation_mask
    expect: unreachable

  # What consumers see.

  - id: unready-read-hides-payload
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: Reading a record that is not ready gives the undefined word.
    call: ReadSharedTileWord
    from: any
    requires: "!SharedTileRecord(shared_tile_id).whole_parent_ready"
    ensures: result == PayloadFreeWord(shared_tile_id, element)

  - id: unpublished-read-hides-payload
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: In a reachable state, reading an unpublished record gives the undefined word.
    call: ReadSharedTileWord
    requires: "!SharedTileRecord(shared_tile_id).published"
    ensures: result == PayloadFreeWord(shared_tile_id, element)

  - id: consumers-see-one-snapshot
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: >-
      Materialising gives every consumer mask the whole stored tile, whatever the producers' mask,
      and changes nothing.
    forall: {other_mask: bits(4)}
    call: MaterializeSharedTile
    from: any
    ensures: >-
      result == MaterializeSharedTile(shared_tile_id, other_mask) &&
      result == TileRelocated(StoredTile(shared_tile_id), TileLocation_Any) &&
      unchanged()

  # Storage.

  - id: pool-never-overflows
    says: The valid records together never hold more than 256 KiB.
    invariant: SharedTileCapacityInUse() <= 262144

  - id: stored-shapes-match-capacity
    says: >-
      A stored tile's elements fill its capacity exactly, its valid rectangle lies within its
      shape, and its layout is not a CUBE one.
    forall: {s: SharedTileID}
    invariant: >-
      SharedTileRecord(s).descriptor_valid ==>
      (StoredTile(s).rows != 0 && TileColumnsArePowerOfTwo(StoredTile(s).columns) &&
       StoredTile(s).rows * StoredTile(s).columns * TileElementBits(StoredTile(s).data_type)
         == 8 * StoredTile(s).capacity_bytes &&
       StoredTile(s).valid_rows <= StoredTile(s).rows &&
       StoredTile(s).valid_columns <= StoredTile(s).columns &&
       !(StoredTile(s).layout IN {TileLayout_CUBE_M16, TileLayout_CUBE_M32, TileLayout_CUBE_N8}))

  - id: merge-keeps-other-quarters
    says: >-
      A merge keeps the value and the definedness of every element outside the quarters of the
      selected PEs, whether or not the tile is packed.
    forall: {e: PackedTileElementIndex}
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: >-
      UpdateIsMerge(shared_tile_id, pe_mask, publish) &&
      TileHasElement(tile, e) && !InSelectedQuarter(tile, e, pe_mask)
    ensures: result ==> SameElement(StoredTile(shared_tile_id), old(StoredTile(shared_tile_id)), e)
    loops:
      - function: AtomicUpdateSharedTileWithPublication
        index: element
        invariant: >-
          (TileHasElement(tile, e) && !InSelectedQuarter(tile, e, pe_mask)) ==>
          SameElement(updated.tile, StoredTile(shared_tile_id), e)

  - id: update-is-safe
    says: No update with an allocated tile ends in a dynamic error, in the merge loop or elsewhere.
    safe: AtomicUpdateSharedTileWithPublication
    from: any
    requires: tile.allocated

  # Known defects.

  - id: read-checks-published
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: In any state, reading an unpublished record gives the undefined word.
    call: ReadSharedTileWord
    from: any
    requires: "!SharedTileRecord(shared_tile_id).published"
    ensures: result == PayloadFreeWord(shared_tile_id, element)
    expect: refuted
    finding: >-
      The read tests readiness only. It keeps the clause just as long as nothing makes a record
      ready without publishing it.

  - id: allocation-mask-is-fixed
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: An update keeps the allocation mask of a valid record.
    call: AtomicUpdateSharedTileWithPublication
    requires: SharedTileRecord(shared_tile_id).descriptor_valid
    ensures: unchanged(SharedTileRecord(shared_tile_id).allocation_mask)
    expect: refuted
    finding: >-
      A publishing update by one PE overwrites the mask with its own. After 1111 and then 1000,
      every update from the other three PEs is refused.

  - id: only-defined-tiles-publish
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: An update by one PE publishes its tile only if that tile is defined.
    call: AtomicUpdateSharedTileWithPublication
    requires: publish && BitCount(pe_mask) == 1
    ensures: (result && SharedTileRecord(shared_tile_id).published) ==> tile.contents_defined
    expect: refuted
    finding: >-
      An empty register checks that the tile is defined. An occupied one marks whatever it is
      given as defined, and publishes it.

  - id: merge-publishes-only-written
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: When a merge publishes a record, every element of the valid rectangle is defined.
    forall: {r: "integer {0..65535}", c: "integer {0..65535}"}
    call: AtomicUpdateSharedTileWithPublication
    requires: >-
      UpdateIsMerge(shared_tile_id, pe_mask, publish) &&
      !SharedTileRecord(shared_tile_id).published &&
      TileGenericIndexingPermitted(tile) && r < tile.valid_rows && c < tile.valid_columns
    ensures: >-
      (result && SharedTileRecord(shared_tile_id).published) ==>
      DefinedAt(StoredTile(shared_tile_id), r, c)
    expect: refuted
    finding: >-
      A merge takes equal masks to mean that the tile is defined. Four PEs that have defined no
      element at all still publish it.

  - id: unpublished-write-is-invisible
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: An update that does not publish never changes what a consumer reads from the tile.
    forall: {e: PackedTileElementIndex}
    call: AtomicUpdateSharedTileWithPublication
    requires: pe_mask != '0000' && !publish && TileHasElement(tile, e)
    ensures: result ==> unchanged(ReadSharedTileWord(shared_tile_id, e))
    expect: refuted
    finding: >-
      A merge writes into the live payload and keeps both flags, so consumers of a published
      record see the new elements at once.

  - id: accepted-descriptor-is-legal
    says: Every stored record passes SharedTileDescriptorLegal.
    forall: {s: SharedTileID}
    invariant: SharedTileRecord(s).descriptor_valid ==> SharedTileDescriptorLegal(s)
    expect: refuted
    finding: >-
      The commit does not ask whether the layout can be indexed. It stores a ZN tile of 4 rows, or
      an implementation-defined layout, which no read schema then accepts.

  - id: forecast-matches-update
    says: When the forecast says fully initialised, the update succeeds and makes it so.
    call: AtomicUpdateSharedTileWithPublication
    requires: SharedTileProspectiveFullyInitialized(shared_tile_id, tile, pe_mask)
    ensures: result && SharedTileFullyInitialized(shared_tile_id)
    expect: refuted
    finding: For an empty register the forecast says yes without asking whether the tile is defined.

  - id: every-consumer-waits
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: Materialising for a read schema completes only on a published record.
    call: MaterializeSharedTileForReadSchema
    ensures: SharedTileRecord(shared_tile_id).published
    expect: refuted
    finding: >-
      By design it completes on an empty or unready register and gives undefined words. The wait
      that the clause demands is left to its callers.

  - id: read-is-safe
    says: Reading a word never ends in a dynamic error.
    safe: ReadSharedTileWord
    expect: refuted
    finding: >-
      On a ready record, an element beyond the storage fails a bounds check. Callers must stay
      within the tile, and nothing states that precondition.
