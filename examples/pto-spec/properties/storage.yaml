encoding: pto
properties:
  - id: a-packed-element-is-$done-in-its-lane
    clause: PTO-REQ-TILE-001
    says: The elements of a packed word lie side by side, the first of them lowest.
    omits: The layouts other than row-major.
    same: [$function, $stated]
    from: any
    each:
      - [done, function, stated]
      - [read, PackedTileElementFromWord, StatedLane]
      - [written, PackedTileWordWithElement, StatedWithLane]

  - id: an-element-is-read-where-it-is-kept
    clause: PTO-REQ-TILE-001
    says: Element i is word i of a small tile, and one lane of a word in a packed one.
    call: TileReadLogicalElement
    from: any
    requires: HasRoomFor(tile, element)
    ensures: result == KeptAt(tile, element).item0

  - id: an-element-is-written-where-it-is-kept
    clause: PTO-REQ-TILE-001
    says: A write sets the element and whether it is defined.
    call: TileInfoWithLogicalElementAndDefined
    from: any
    requires: HasRoomFor(tile, element)
    ensures: >-
      KeptAt(result, element) ==
        (if IsKeptPacked(tile) then LowBits(tile.data_type, value) else value, defined)

  - id: every-element-can-be-written
    clause: PTO-REQ-TILE-001
    says: No write of an element for which the payload has room fails.
    safe: TileInfoWithLogicalElementAndDefined
    from: any
    requires: HasRoomFor(tile, element)

  - id: rows-are-kept-in-order
    clause: PTO-REQ-TILE-001
    says: In a row-major tile, packed or not, the elements are numbered row by row.
    call: TileLogicalLinearIndex
    from: any
    requires: tile.layout == TileLayout_RowMajor
    ensures: row < tile.rows && column < tile.columns && result == row * tile.columns + column

  - id: a-descriptor-is-legal-if-it-adds-up
    clause: PTO-REQ-TILE-001
    says: A row-major descriptor is legal just if its capacity, its shape and its valid part agree.
    call: TileDescriptorLegal
    from: any
    requires: _Tiles[[index]].layout == TileLayout_RowMajor
    ensures: result == IsWellFormed(_Tiles[[index]])

  - id: a-size-code-doubles
    clause: PTO-B-IOT-STREAM-001
    says: Size code 1 is 128 bytes, and each further code is twice as many.
    call: TileSizeCodeBytes
    from: any
    ensures: result == 64 << size_code

  - id: $kind-size-codes-end-at-$last
    clause: PTO-$clause-001
    says: The size codes of a register run from 1 to the last for its kind.
    call: $function
    from: any
    ensures: result == (size_code IN {1..$last})
    each:
      - [kind, clause, function, last]
      - [local, B-IOT-STREAM, LocalTileSizeCodeIsLegal, 10]
      - [shared, B-IOS-SHARED-STATE, TileSizeCodeIsLegal, 12]

  - id: each-pe-takes-its-own-bytes
    clause: PTO-REQ-TILE-001
    says: A register takes its capacity once for each PE in its mask.
    call: TileCoreAllocationBytes
    from: any
    requires: per_pe_bytes IN {0..262144}
    ensures: result == BitCount(pe_mask) * per_pe_bytes

  - id: a-new-tile-is-as-it-was-asked-for
    clause: PTO-REQ-TILE-001
    says: A tile that is configured has that descriptor, and no defined element.
    call: ConfigureTileForMask
    from: any
    forall: &elements {i: ModelTileElementIndex, j: PackedTileElementIndex}
    ensures: >-
      IsFresh(index, capacity_bytes, allocation_mask, i) && IsPlain(index, j) &&
      IsLocalCapacity(capacity_bytes) && !IsZero(allocation_mask) &&
      _Tiles[[index]].rows == DerivedTileRows(capacity_bytes, columns, data_type) &&
      Descriptor(index) ==
        (TileStorage_Numeric, data_type, layout, location, columns, valid_rows, valid_columns)

  - id: a-new-predicate-is-as-it-was-asked-for
    clause: PTO-TCMP-CONTRACT-001
    says: A predicate that is configured has that shape, which fits, and no defined element.
    call: ConfigurePredicateTileForMask
    from: any
    forall: *elements
    ensures: >-
      IsFresh(index, capacity_bytes, allocation_mask, i) && IsPlain(index, j) &&
      IsLocalCapacity(capacity_bytes) && !IsZero(allocation_mask) && _Tiles[[index]].rows == rows &&
      valid_rows <= rows && valid_columns <= columns && rows > 0 && columns > 0 &&
      rows * columns <= 8 * capacity_bytes &&
      Descriptor(index) == (TileStorage_Predicate, TileDataType_U8, TileLayout_RowMajor,
        TileLocation_Any, columns, valid_rows, valid_columns)

  - id: a-freed-tile-is-empty
    clause: PTO-REQ-TILE-001
    says: A tile that is released has no capacity, no shape and no defined element.
    call: ReleaseTile
    from: any
    forall: *elements
    ensures: >-
      IsFresh(index, 0, '0000', i) && IsPlain(index, j) && _Tiles[[index]].rows == 0 &&
      Descriptor(index) ==
        (TileStorage_Numeric, TileDataType_U8, TileLayout_RowMajor, TileLocation_Any, 0, 0, 0)
