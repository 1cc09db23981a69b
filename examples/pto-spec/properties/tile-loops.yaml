# What holds of the loops that several operations share. Each row names one of those operations.
encoding: pto
properties:
  - id: $name-changes-only-its-destination
    clause: PTO-$NAME-CONTRACT-001
    says: Nothing changes but the contents of the destination, and the status flags.
    call: $loop
    from: any
    ensures: >-
      unchanged_except(_SystemRegisters.core_state[36:32], _Tiles[[destination]].payload,
        _Tiles[[destination]].contents_defined, _Tiles[[destination]].defined_valid_elements,
        _Tiles[[destination]].defined_elements, _Tiles[[destination]].packed_defined_elements)
    each:
      - [name, NAME, loop]
      - [tadd, TADD, ExecuteTileBinary]
      - [tabs, TABS, ExecuteTileUnary]
      - [tcmp, TCMP, ExecuteTileCompare]
      - [tsel, TSEL, ExecuteTileSelect]
      - [tfma, TFMA, TFMA]
      - [tadds, TADDS, ExecuteTileScalar]
      - [tcmps, TCMPS, ExecuteTileCompareScalar]
      - [tsels, TSELS, ExecuteTileSelectScalar]
      - [texpands, TEXPANDS, ExecuteTileFillScalar]
      - [trowsum, TROWSUM, ExecuteTileReduction]
      - [trowexpand, TROWEXPAND, ExecuteTileExpand]

  - id: $name-never-fails
    clause: PTO-$NAME-CONTRACT-001
    says: Whatever its operands are, it runs or faults, with no dynamic error.
    safe: ExecuteTileInstructionWithoutTime
    from: any
    requires: >-
      family == TileDecode_TEPL && code == CodeOf($mode, $function) && CapacityIsSound() &&
      AreNumeric($mode, $function, operands) && IsUnpacked(operands.destination0) &&
      AreUnpacked(operands)
    each:
      - [name, NAME, mode, function]
      - [tnot, TNOT, 0, 16]
      - [texpands, TEXPANDS, 1, 27]

  - id: $name-reports-invalid-elements
    clause: PTO-$NAME-CONTRACT-001
    says: If any one element is invalid, as a signalling NaN is, NV is set afterwards.
    call: ExecuteTileInstructionWithoutTime
    from: any
    forall: &place {r: "integer {0..65535}", c: "integer {0..65535}"}
    requires: >-
      family == TileDecode_TEPL && code == CodeOf($mode, $function) && AreUnpacked(operands) &&
      IsUnpacked(operands.destination0) && IsValidPlace(operands.destination0, r, c)
    ensures: >-
      (result.item0 == TileExecution_Executed &&
        old(StatedElement($mode, $function, operands, r, c)).item1[0] == '1') ==>
      _SystemRegisters.core_state[32] == '1'
    each:
      - [name, NAME, mode, function]
      - [texp, TEXP, 0, 18]
      - [trelu, TRELU, 0, 23]
      - [tfma, TFMA, 0, 28]
      - [tmaxs, TMAXS, 1, 11]
      - [trowexpandmax, TROWEXPANDMAX, 2, 9]

  - id: $name-checks-every-$what
    clause: PTO-$NAME-CONTRACT-001
    says: It runs only if no valid element of that source is $flaw.
    call: ExecuteTileInstructionWithoutTime
    from: any
    forall: *place
    requires: >-
      family == TileDecode_TEPL && code == CodeOf($mode, $function) && AreUnpacked(operands) &&
      IsUnpacked(operands.destination0) && IsValidPlace(operands.$source, r, c)
    ensures: >-
      result.item0 == TileExecution_Executed ==>
        old($test(TypeOf(operands.$source), At(operands.$source, r, c)))
    each:
      - [name, NAME, mode, function, what, source, test, flaw]
      - [tmax, TMAX, 0, 11, encoding, source1, IsEncoding, an illegal encoding]
      - [tabs, TABS, 0, 15, encoding, source0, IsEncoding, an illegal encoding]
      - [tadds, TADDS, 1, 0, encoding, source0, IsEncoding, an illegal encoding]
      - [trowsum, TROWSUM, 2, 0, encoding, source0, IsEncoding, an illegal encoding]
      - [tdiv, TDIV, 0, 3, divisor, source1, IsDivisor, an integer zero]

  - id: $name-refuses-just-unfit-operands
    clause: PTO-$NAME-CONTRACT-001
    says: Its check passes just if the descriptors suit, and the encodings and divisors are legal.
    call: TileOperandsLegal_$loop
    from: any
    requires: >-
      $fixed && CapacityIsSound() && AreNumeric($mode, $function, Bound(destination, $sources))
    ensures: >-
      result == (Takes($mode, $function, Bound(destination, $sources)) &&
        $types(OperatedType($mode, $function, Bound(destination, $sources))) &&
        HasFitData($mode, $function, Bound(destination, $sources)))
    each:
      - [name, NAME, mode, function, types, loop, fixed, sources]
      - [tadd, TADD, 0, 0, IsArithmetic, ExecuteTileBinary, op == TileBinary_ADD,
         &two "source_left, source_right, 0, Zeros{64}"]
      - [tdiv, TDIV, 0, 3, IsArithmetic, ExecuteTileBinary, op == TileBinary_DIV, *two]
      - [trem, TREM, 0, 4, IsArithmetic, ExecuteTileBinary, op == TileBinary_REM, *two]
      - [tmax, TMAX, 0, 11, IsArithmetic, ExecuteTileBinary, op == TileBinary_MAX, *two]
      - [tmin, TMIN, 0, 12, IsArithmetic, ExecuteTileBinary, op == TileBinary_MIN, *two]
      - [tcmp, TCMP, 0, 13, IsArithmetic, ExecuteTileCompare, "TRUE", *two]
      - [tabs, TABS, 0, 15, IsArithmetic, ExecuteTileUnary, op == TileUnary_ABS,
         &one "source, 0, 0, Zeros{64}"]
      - [tsel, TSEL, 0, 26, IsArithmetic, ExecuteTileSelect, "TRUE",
         "mask, source_true, source_false, Zeros{64}"]
      - [tfma, TFMA, 0, 28, IsArithmetic, TFMA, "TRUE", "source_left, source_right, addend, Zeros{64}"]
      - [tdivs, TDIVS, 1, 3, IsArithmetic, ExecuteTileScalar, op == TileBinary_DIV,
         &scalar "source, 0, 0, scalar"]
      - [trems, TREMS, 1, 4, IsArithmetic, ExecuteTileScalar, op == TileBinary_REM, *scalar]
      - [tands, TANDS, 1, 6, IsScalarInteger, ExecuteTileScalar, op == TileBinary_AND, *scalar]
      - [tcmps, TCMPS, 1, 13, IsArithmetic, ExecuteTileCompareScalar, "TRUE", *scalar]
      - [tsels, TSELS, 1, 26, IsArithmetic, ExecuteTileSelectScalar, "TRUE",
         "mask, source_true, 0, scalar_false"]
      - [texpands, TEXPANDS, 1, 27, IsArithmetic, ExecuteTileFillScalar, "TRUE", "0, 0, 0, scalar"]
      - [trowsum, TROWSUM, 2, 0, IsArithmetic, ExecuteTileReduction,
         operation == TileReduction_SUM && axis == TileAxis_Row, *one]
      - [tcolargmax, TCOLARGMAX, 2, 28, IsCommon, ExecuteTileReduction,
         operation == TileReduction_ARGMAX && axis == TileAxis_Column, *one]
      - [trowexpand, TROWEXPAND, 2, 4, IsArithmetic, ExecuteTileExpand,
         operation == TileExpand_COPY && axis == TileAxis_Row && source == broadcast_source, *one]
      - [trowexpandexpdif, TROWEXPANDEXPDIF, 2, 11, IsCommonFloat, ExecuteTileExpand,
         operation == TileExpand_EXPDIF && axis == TileAxis_Row,
         &line "source, broadcast_source, 0, Zeros{64}"]
      - [tcolexpanddiv, TCOLEXPANDDIV, 2, 24, IsArithmetic, ExecuteTileExpand,
         operation == TileExpand_DIV && axis == TileAxis_Column, *line]

  - id: $name-fills-a-whole-$type-tile
    clause: PTO-$NAME-CONTRACT-001
    says: It also runs where every place is valid, and raises just the flags of its elements.
    safe: RunOnFullTiles
    from: init
    requires: mode == $mode && function == $function && data_type == TileDataType_$TYPE
    each:
      - [name, NAME, mode, function, type, TYPE]
      - [tsub, TSUB, 0, 1, s64, S64]
      - [tcmp, TCMP, 0, 13, fp64, FP64]
      - [texp, TEXP, 0, 18, fp64, FP64]
      - [trelu, TRELU, 0, 23, fp64, FP64]
      - [tsel, TSEL, 0, 26, s64, S64]
      - [tfma, TFMA, 0, 28, fp64, FP64]
      - [tmaxs, TMAXS, 1, 11, fp64, FP64]
      - [tcmps, TCMPS, 1, 13, fp64, FP64]
      - [tsels, TSELS, 1, 26, s64, S64]
      - [texpands, TEXPANDS, 1, 27, s64, S64]
      - [trowmax, TROWMAX, 2, 1, fp64, FP64]
      - [tcolsum, TCOLSUM, 2, 16, s64, S64]
      - [trowexpandmax, TROWEXPANDMAX, 2, 9, fp64, FP64]
      - [tcolexpandadd, TCOLEXPANDADD, 2, 21, s64, S64]

  - id: predicates-are-padded
    clause: PTO-TCMP-CONTRACT-001
    says: In a small predicate, padding is set just for Max, and is defined unless it is Null.
    safe: PadPredicate
    from: init

  - id: $name-asserts-its-check
    says: Called with operands that its check refuses, the loop fails.
    call: $loop
    from: any
    ensures: old($check)
    each:
      - [name, loop, check]
      - [tadd, ExecuteTileBinary, "_Tiles[[source_left]].allocated && _Tiles[[source_right]].allocated &&
          TileShapesMatch(_Tiles[[source_left]], _Tiles[[source_right]]) &&
          TileShapesMatch(_Tiles[[destination]], _Tiles[[source_left]])"]
      - [tabs, ExecuteTileUnary,
         "_Tiles[[source]].allocated && TileShapesMatch(_Tiles[[destination]], _Tiles[[source]])"]
      - [tcmp, ExecuteTileCompare,
         "TileOperandsLegal_ExecuteTileCompare(destination, source_left, source_right, comparison)"]
      - [tsel, ExecuteTileSelect,
         "TileOperandsLegal_ExecuteTileSelect(destination, mask, source_true, source_false)"]
      - [tfma, TFMA, "TileOperandsLegal_TFMA(destination, source_left, source_right, addend)"]
      - [tadds, ExecuteTileScalar, "TileOperandsLegal_ExecuteTileScalar(op, destination, source, scalar)"]
      - [tcmps, ExecuteTileCompareScalar,
         "TileOperandsLegal_ExecuteTileCompareScalar(destination, source, scalar, comparison)"]
      - [tsels, ExecuteTileSelectScalar,
         "TileOperandsLegal_ExecuteTileSelectScalar(destination, mask, source_true, scalar_false)"]
      - [texpands, ExecuteTileFillScalar, "TileOperandsLegal_ExecuteTileFillScalar(destination, scalar)"]
      - [trowsum, ExecuteTileReduction,
         "TileOperandsLegal_ExecuteTileReduction(operation, axis, destination, source)"]
      - [trowexpand, ExecuteTileExpand,
         "TileOperandsLegal_ExecuteTileExpand(op, axis, destination, source, broadcast_source)"]

  - id: tadd-adds-packed-$type
    clause: PTO-TADD-CONTRACT-001
    says: In a packed tile of any shape, each valid element of the result is the sum.
    call: ExecuteTileInstructionWithoutTime
    from: any
    forall: *place
    requires: >-
      family == TileDecode_TEPL && code == CodeOf(0, 0) &&
      IsPacked(operands.source0, TileDataType_$TYPE) && IsPacked(operands.source1, TileDataType_$TYPE) &&
      IsPacked(operands.destination0, TileDataType_$TYPE) && IsValidPlace(operands.destination0, r, c)
    ensures: >-
      result.item0 == TileExecution_Executed ==> PackedAt{$width}(operands.destination0, r, c) ==
        old(PackedAt{$width}(operands.source0, r, c) + PackedAt{$width}(operands.source1, r, c))
    each:
      - [type, TYPE, width]
      - [u8, U8, 8]
