# Which defects of the commit can instructions reach? An action's `requires` limits only the
# steps that lead to a state, so each property repeats it for the call under test.
encoding: shared-tile-instructions
properties:
  - id: instruction-merges
    says: An instruction can merge. Only the merge loop asks which quarter an element is in.
    call: AtomicUpdateSharedTileWithPublication
    requires: InstructionMayCommit(shared_tile_id, tile, pe_mask, publish)
    reachable: called(SharedTileElementRegion)
    expect: unreachable

  - id: instruction-leaves-unpublished
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: An instruction's update can succeed and leave the record closed to consumers.
    call: AtomicUpdateSharedTileWithPublication
    requires: InstructionMayCommit(shared_tile_id, tile, pe_mask, publish)
    reachable: result && !SharedTilePublished(shared_tile_id)
    expect: unreachable

  - id: only-defined-tiles-publish
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: An instruction's update by one PE publishes its tile only if that tile is defined.
    call: AtomicUpdateSharedTileWithPublication
    requires: InstructionMayCommit(shared_tile_id, tile, pe_mask, publish) && BitCount(pe_mask) == 1
    ensures: (result && SharedTileRecord(shared_tile_id).published) ==> tile.contents_defined

  - id: forecast-matches-update
    says: When the forecast says fully initialised, an instruction's update makes it so.
    call: AtomicUpdateSharedTileWithPublication
    requires: >-
      InstructionMayCommit(shared_tile_id, tile, pe_mask, publish) &&
      SharedTileProspectiveFullyInitialized(shared_tile_id, tile, pe_mask)
    ensures: result && SharedTileFullyInitialized(shared_tile_id)

  - id: allocation-mask-is-fixed
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: An instruction's update keeps the allocation mask of a valid record.
    call: AtomicUpdateSharedTileWithPublication
    requires: >-
      InstructionMayCommit(shared_tile_id, tile, pe_mask, publish) &&
      SharedTileRecord(shared_tile_id).descriptor_valid
    ensures: unchanged(SharedTileRecord(shared_tile_id).allocation_mask)
    expect: refuted
    finding: >-
      Two ordinary instructions are enough. Four PEs fill an empty register, one of them writes it
      again, and the other three are locked out.

  - id: accepted-descriptor-is-legal
    says: After an instruction's update, every stored record passes SharedTileDescriptorLegal.
    forall: {s: SharedTileID}
    call: AtomicUpdateSharedTileWithPublication
    requires: InstructionMayCommit(shared_tile_id, tile, pe_mask, publish)
    ensures: SharedTileRecord(s).descriptor_valid ==> SharedTileDescriptorLegal(s)
    expect: refuted
    finding: >-
      The callers' condition says nothing of the layout, so one instruction can publish a tile
      that cannot be indexed, such as ZN with 4 rows.
