# What the commit accepts, and what each of its three arms stores. Without these, a commit that
# refused everything or stored nothing would meet most of the other contracts.
encoding: shared-tile
properties:
  - id: unallocated-tile-is-an-error
    says: No update by some PE completes with a tile that is not allocated.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    ensures: tile.allocated || pe_mask == '0000'

  - id: acceptance-is-exact
    says: >-
      An update is accepted exactly when its tile is sound and has no CUBE layout, and either fits
      in the pool or comes from the record's own producers with the stored descriptor.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: pe_mask != '0000'
    ensures: result <=> old(UpdateIsAcceptable(SharedTileRecord(shared_tile_id), tile, pe_mask))

  - id: first-update-fixes-the-record
    says: >-
      A first update stores its tile, and makes its PEs the producers. It publishes exactly when
      asked to, with a defined tile, by one PE or by all four.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: pe_mask != '0000' && !SharedTileRecord(shared_tile_id).descriptor_valid
    ensures: >-
      result ==> (StoredTile(shared_tile_id) == tile && RecordStandsAt(shared_tile_id, pe_mask,
      pe_mask, publish && tile.contents_defined && BitCount(pe_mask) IN {1, 4}))

  - id: lone-publisher-replaces-the-tile
    says: One PE that publishes over a valid record supplies the whole tile, as its only producer.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: publish && BitCount(pe_mask) == 1 && SharedTileRecord(shared_tile_id).descriptor_valid
    ensures: >-
      result ==> (StoredTile(shared_tile_id) == TileMarkedDefined(tile) &&
      RecordStandsAt(shared_tile_id, pe_mask, pe_mask, TRUE))

  - id: merge-extends-coverage
    says: >-
      A merge adds its PEs to those that have written. The tile is defined once all producers have,
      and is then published if all four PEs ask for that.
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: UpdateIsMerge(shared_tile_id, pe_mask, publish)
    ensures: >-
      result ==> MergedFlagsFollow(
      old(SharedTileRecord(shared_tile_id)), SharedTileRecord(shared_tile_id), pe_mask, publish)

  - id: merge-defines-what-it-is-given
    says: >-
      After a merge, an element of a selected quarter is defined exactly when it was before or is
      in the new tile.
    forall: {e: PackedTileElementIndex}
    call: AtomicUpdateSharedTileWithPublication
    from: any
    requires: >-
      UpdateIsMerge(shared_tile_id, pe_mask, publish) &&
      TileHasElement(tile, e) && InSelectedQuarter(tile, e, pe_mask)
    ensures: >-
      result ==> (TileLogicalElementDefined(StoredTile(shared_tile_id), e) <=>
      (TileLogicalElementDefined(tile, e) ||
      old(TileLogicalElementDefined(StoredTile(shared_tile_id), e))))
    loops:
      - function: AtomicUpdateSharedTileWithPublication
        index: element
        invariant: >-
          (TileHasElement(tile, e) && InSelectedQuarter(tile, e, pe_mask)) ==>
          (TileLogicalElementDefined(updated.tile, e) <=>
          ((e < element && TileLogicalElementDefined(tile, e)) ||
          TileLogicalElementDefined(StoredTile(shared_tile_id), e)))

  - id: empty-update-is-compatible
    says: An update by no PE is compatible with any record, as the commit takes it to be.
    call: SharedTileUpdateCompatible
    from: any
    requires: pe_mask == '0000'
    ensures: result
