# What the tile clauses say, and the specification does not do.
encoding: pto
properties:
  - id: tmax-reports-signalling-nan
    clause: PTO-TMAX-CONTRACT-001
    says: A TMAX that meets a signalling NaN leaves NV set.
    call: ExecuteTileInstructionWithoutTime
    from: any
    requires: >-
      family == TileDecode_TEPL && code == CodeOf(0, 11) && IsValidPlace(operands.source0, 0, 0) &&
      IsUnpacked(operands.source0) && Signals(TypeOf(operands.source0), At(operands.source0, 0, 0))
    ensures: result.item0 == TileExecution_Executed ==> _SystemRegisters.core_state[32] == '1'
    expect: refuted
    finding: >-
      ExecuteTileBinary drops the flags of every element, so no tile-tile operation that it runs
      reaches the sticky status. The tile-scalar forms record theirs.

  - id: tadd-pads-any-type
    clause: PTO-TADD-CONTRACT-001
    says: An FP32 TADD takes Zero padding from a B.DATR whose DataType is DTYPE_NONE.
    safe: RunBundle
    from: init
    requires: >-
      mode == 0 && function == 0 && data_type == TileDataType_FP32 && has_attributes &&
      attributes == '000 00 00 11111'
    expect: refuted
    finding: >-
      The commit refuses any DataType field but zero as not applicable, DTYPE_NONE included, and zero
      makes the destination FP64. So only an FP64 bundle can ask for padding.

  - id: tadds-takes-nine-types
    clause: PTO-TADDS-CONTRACT-001
    says: TADDS runs only on the types that satisfy TileA9DataTypeSupported.
    call: RunBundle
    from: init
    requires: mode == 1 && function == 0 && data_type == TileDataType_S64 && !has_attributes
    ensures: TileA9DataTypeSupported(data_type)
    expect: refuted
    finding: >-
      The operations with a scalar accept all sixteen arithmetic types, and their shifts all eight
      integer types, where their clauses name sets of nine, seven or six.

  - id: texp-takes-three-types
    clause: PTO-TEXP-CONTRACT-001
    says: TEXP runs only on FP16, FP32 and BF16.
    call: RunBundle
    from: init
    requires: mode == 0 && function == 18 && data_type == TileDataType_FP64 && !has_attributes
    ensures: IsCommonFloat(data_type)
    expect: refuted
    finding: TEXP accepts all eight floating types.

  - id: trowargmax-finds-the-maximum
    clause: PTO-TROWARGMAX-CONTRACT-001
    says: In the first row of an S32 tile, no element is above the one that TROWARGMAX names.
    call: RunBundle
    from: init
    forall: {c: "integer {0..2}"}
    requires: >-
      mode == 2 && function == 12 && data_type == TileDataType_S32 && !has_attributes &&
      IsZero(first[[0]][63:32] OR first[[1]][63:32] OR first[[2]][63:32])
    ensures: SInt(At(5, 0, c)[31:0]) <= SInt(At(5, 0, UInt(At(48, 0, 0)))[31:0])
    expect: refuted
    finding: >-
      The index moves only if the new maximum, which is sign-extended, equals the element's whole
      word. A negative element that TXOR or TEXPANDS has left with zeros above it never wins.

  - id: widening-keeps-a-subnormal
    clause: PTO-TROWEXPANDEXPDIF-CONTRACT-001
    says: A subnormal FP16 keeps its value when it is widened to FP32.
    call: ExactWidenFP16ToFP32
    from: init
    requires: IsZero(value[14:10])
    ensures: IsSameNumber(value[15:0], result[31:0])
    expect: refuted
    finding: >-
      The bits after the leading one are put one place too low in the fraction, so 3 times the least
      subnormal becomes 2.5 times.
