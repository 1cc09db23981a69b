encoding: pto
properties:
  - id: cube-cell-mapping
    clause: PTO-CUBE-CELL-STATE-001
    says: In every CUBE layout and width, an element has its assigned place in the 128-byte CELL.
    call: TileCubeCellElementIndex
    from: any
    ensures: >-
      SuitsCube(data_type) && result == PlaceInCell(layout, data_type, inner_row, inner_column) &&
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
