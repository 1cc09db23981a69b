encoding: pto
properties:
  - id: cube-cell-mapping
    clause: PTO-CUBE-CELL-STATE-001
    says: In every CUBE layout and width, an element has its assigned place in the 128-byte CELL.
    call: TileCubeCellElementIndex
    from: any
    ensures: >-
      HasCells(layout, data_type) && inner_row < CellRows(layout, data_type) &&
      inner_column < CellColumns(layout, data_type) &&
      result == PlaceInCell(layout, data_type, inner_row, inner_column) &&
      result * WidthOf(data_type) < 1024

  - id: cube-rejects-before-effects
    clause: PTO-CUBE-CELL-STATE-001
    says: Configuring a CUBE tile fails for an unsupported type, and a failure changes nothing.
    call: ConfigureCubeTileForMask
    from: any
    ensures: if result then SuitsCube(data_type) else unchanged()

  - id: cube-storage-is-whole-cells
    clause: PTO-CUBE-CELL-STATE-001
    says: A CUBE tile stores its valid shape rounded up to whole CELLs, which fit its capacity.
    call: ConfigureCubeTileForMask
    from: any
    ensures: >-
      result ==> (
        IsRoundedUp(_Tiles[[index]].rows, valid_rows, CellRows(layout, data_type)) &&
        IsRoundedUp(_Tiles[[index]].columns, valid_columns, CellColumns(layout, data_type)) &&
        _Tiles[[index]].cube_storage_bytes == 128 * _Tiles[[index]].cube_cell_count &&
        _Tiles[[index]].cube_storage_bytes <= capacity_bytes)

  - id: a-cell-has-its-$side
    clause: PTO-CUBE-CELL-STATE-001
    says: A CELL has the shape that its layout and width assign, and any other layout has none.
    call: TileCubeCell$Side
    from: any
    ensures: >-
      result == if IsCube(layout) && SuitsCube(data_type) then Cell$Side(layout, data_type) else 0
    each:
      - [side, Side]
      - [rows, Rows]
      - [columns, Columns]

  - id: every-place-in-a-cell-is-mapped
    clause: PTO-CUBE-CELL-STATE-001
    says: The mapping fails for no row and column of a CELL.
    safe: TileCubeCellElementIndex
    from: any
    requires: >-
      IsCube(layout) && SuitsCube(data_type) && inner_row < CellRows(layout, data_type) &&
      inner_column < CellColumns(layout, data_type)

  - id: cube-tiles-need-a-shape-and-room
    clause: PTO-CUBE-CELL-STATE-001
    says: A CUBE tile is configured just if it is a matrix operand with a legal shape, and has room.
    call: ConfigureCubeTileForMask
    from: any
    ensures: >-
      result == old(location == TileLocation_Matrix && HasRoom(index, capacity_bytes, allocation_mask) &&
        TileCubeDescriptorShapeLegal(capacity_bytes, valid_rows, valid_columns, data_type, layout))

  - id: cube-shapes-are-those-that-fit
    clause: PTO-CUBE-CELL-STATE-001
    says: A shape of up to 256 by 64 is accepted just if its type suits and its CELLs fit the capacity.
    omits: Which larger shapes are accepted, where the check can fail.
    call: TileCubeDescriptorShapeLegal
    from: any
    requires: CapacityIsSound() && valid_rows <= 256 && valid_columns <= 64
    ensures: result == FitsCube(capacity_bytes, valid_rows, valid_columns, data_type, layout)

  - id: cube-cells-are-in-order
    clause: PTO-CUBE-CELL-STATE-001
    says: An element lies at its place in its CELL, and the CELLs run down and then across.
    call: TileCubePayloadIndex
    from: any
    requires: tile.valid_rows <= 256 && column < 64
    ensures: row < tile.rows && column < tile.columns && result == PlaceInCube(tile, row, column)

  - id: every-place-of-a-cube-tile-is-mapped
    clause: PTO-CUBE-CELL-STATE-001
    says: The mapping fails for no place of a legal CUBE tile of up to 256 by 64.
    safe: TileCubePayloadIndex
    from: any
    requires: >-
      CapacityIsSound() && tile.valid_rows <= 256 && tile.valid_columns <= 64 && HasCubeShape(tile) &&
      row < tile.rows && column < tile.columns

  - id: configuring-a-small-cube-tile-never-fails
    clause: PTO-CUBE-CELL-STATE-001
    says: A shape of up to 256 by 64 is configured or refused, with no dynamic error.
    safe: ConfigureCubeTileForMask
    from: any
    requires: CapacityIsSound() && valid_rows <= 256 && valid_columns <= 64

  - id: a-new-cube-tile-is-as-it-was-asked-for
    clause: PTO-CUBE-CELL-STATE-001
    says: A CUBE tile that is configured is a matrix operand with that shape, and no defined element.
    call: ConfigureCubeTileForMask
    from: any
    forall: {i: ModelTileElementIndex}
    ensures: >-
      result ==> (IsFresh(index, capacity_bytes, allocation_mask, i) && !IsZero(allocation_mask) &&
        Descriptor(index) == (TileStorage_Numeric, data_type, layout, TileLocation_Matrix,
          _Tiles[[index]].columns, valid_rows, valid_columns) &&
        TileCubeDescriptorLegal(_Tiles[[index]]))

  - id: cube-shape-check-always-answers
    clause: PTO-CUBE-CELL-STATE-001
    says: Every CUBE shape is accepted or rejected, with no dynamic error.
    safe: TileCubeDescriptorShapeLegal
    from: any
    requires: UInt(_SystemRegisters.tile_capacity) <= PTO_TILE_CAPACITY_BYTES
    expect: refuted
    finding: >-
      TileCubeStorageElements lets through up to 32,768 elements, and then casts their number to a
      type that ends at 16,384.

  - id: cube-can-be-configured
    call: ConfigureCubeTileForMask
    from: any
    reachable: result
