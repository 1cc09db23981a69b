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

  - id: vec-word-selects-operation
    clause: PTO-TSHR-CONTRACT-001
    says: Outside a block, an S32 BSTART with Mode 0 selects TSHR by Function 10, and TMAX by 11.
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && instruction[19:0] == 0x19181[19:0] && instruction[26:21] == '000101' &&
      instruction[31:27] == '10001' && _PC[0] == '0' && !_BundleActive
    ensures: >-
      result == PTOInstruction_Executed &&
        TileOperationOfIndex(DecodeTileOperation(
          BundleTileDecodeFamily(_BundleOperation.operation_class),
          BundleOperationDecodeCode(_BundleOperation)) as integer {0..PTO_TILE_OPERATION_COUNT - 1})
        == (if instruction[20] == '0' then TileOperation_TSHR else TileOperation_TMAX)

  - id: tshr-shifts-an-element
    clause: PTO-TSHR-CONTRACT-001
    says: >-
      For the eight integer types, an element is shifted by the low bits of its count, as its
      signedness says, with zeros above its width. The loop over a whole tile is not stated.
    call: TileProfileBinary
    from: any
    requires: op == TileBinary_SHR && IsScalarInteger(data_type)
    ensures: result == StatedShift(data_type, left, right)

  - id: tshr-takes-integers-only
    clause: PTO-TSHR-CONTRACT-001
    says: Mode 0 Function 10 on any other type is rejected, and leaves every tile as it was.
    call: ExecuteTileInstruction
    from: any
    requires: >-
      family == TileDecode_TEPL && code == 10[11:0] &&
      !IsScalarInteger(_Tiles[[operands.source0]].data_type)
    ensures: result.item0 == TileExecution_Rejected && unchanged(_Tiles)

  - id: tshr-on-one-element
    clause: PTO-TSHR-CONTRACT-001
    says: Mode 0 Function 10 writes the shifted element to an S32 tile of one, with any aliasing.
    call: ExecuteTileInstruction
    from: any
    requires: >-
      family == TileDecode_TEPL && code == 10[11:0] && AreOneElement(operands, TileDataType_S32)
    ensures: >-
      result.item0 == TileExecution_Executed ==> FirstElement(operands.destination0) ==
        old(StatedShift(TileDataType_S32,
          FirstElement(operands.source0), FirstElement(operands.source1)))

  - id: tshr-can-run
    call: ExecuteTileInstruction
    from: any
    requires: >-
      family == TileDecode_TEPL && code == 10[11:0] && AreOneElement(operands, TileDataType_S32)
    reachable: >-
      result.item0 == TileExecution_Executed && !unchanged(FirstElement(operands.destination0))

  - id: tmax-orders-integers
    clause: PTO-TMAX-CONTRACT-001
    says: The maximum of two integer elements follows their signedness.
    call: TileProfileBinary
    from: any
    requires: op == TileBinary_MAX && IsScalarInteger(data_type)
    ensures: >-
      IntegerOf(data_type, result) == Max(IntegerOf(data_type, left), IntegerOf(data_type, right))

  - id: tmax-orders-floats
    clause: PTO-TMAX-CONTRACT-001
    says: >-
      In five IEEE formats, a number beats a NaN, two NaNs give the canonical one, +0 beats -0 and a
      signalling NaN gives NV. TF32, HF32, E4M3, padding and the binding schema are not stated.
    call: TileProfileBinaryWithFlags
    from: any
    requires: >-
      op == TileBinary_MAX && data_type IN {TileDataType_FP64, TileDataType_FP32,
        TileDataType_FP16, TileDataType_BF16, TileDataType_E5M2}
    ensures: IsFloatMaximum(data_type, result, left, right)

  - id: tmax-rejects-before-effects
    clause: PTO-TMAX-CONTRACT-001
    says: A TMAX that is rejected leaves every tile and the numeric flags as they were.
    call: ExecuteTileInstruction
    from: any
    requires: family == TileDecode_TEPL && code == 11[11:0]
    ensures: >-
      result.item0 == TileExecution_Rejected ==>
        unchanged(_Tiles, _SystemRegisters.core_state[36:32])

  - id: tmax-reports-signalling-nan
    clause: PTO-TMAX-CONTRACT-001
    says: A TMAX of FP32 tiles that meets a signalling NaN leaves NV set.
    call: ExecuteTileInstruction
    from: any
    requires: >-
      family == TileDecode_TEPL && code == 11[11:0] && AreOneElement(operands, TileDataType_FP32) &&
      Signals{32}(FirstElement(operands.source0)[31:0], 23)
    ensures: result.item0 == TileExecution_Executed ==> _SystemRegisters.core_state[32] == '1'
    expect: refuted
    finding: >-
      ExecuteTileBinary drops the flags of every element, so no tile-tile operation that it runs
      reaches the sticky status. The tile-scalar forms record theirs.
