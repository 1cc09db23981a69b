# Each operation on whole tiles. The `types` are those that the specification accepts, which for
# some operations are more than their clauses list: see tile-findings.yaml.
encoding: pto
properties:
  - properties:
      - id: $name-is-right-for-every-shape
        clause: PTO-$NAME-CONTRACT-001
        says: >-
          Each valid place of the result is defined, and has what the operation makes of the sources
          as they were. Each other place has the padding that the block asks for.
        omits: Packed tiles, which have over 32,768 elements, and which malformed bundles are refused.
        call: ExecuteTileInstructionWithoutTime
        from: any
        forall: {r: "integer {0..65535}", c: "integer {0..65535}"}
        requires: >-
          family == TileDecode_TEPL && code == CodeOf($mode, $function) &&
          IsPlaceOf(operands.destination0, r, c) && AreUnpacked(operands)
        ensures: >-
          result.item0 == TileExecution_Executed ==>
            if IsValidPlace(operands.destination0, r, c)
            then IsPublished(operands.destination0, r, c,
              old(StatedElement($mode, $function, operands, r, c).item0))
            else IsPadded(operands.destination0, r, c)

      - &checks
        id: $name-checks-before-effects
        clause: PTO-$NAME-CONTRACT-001
        says: >-
          It runs just if its operands suit it. Otherwise it faults,
          and changes no tile, no memory and no status flag.
        call: ExecuteTileInstructionWithoutTime
        from: any
        requires: >-
          family == TileDecode_TEPL && code == CodeOf($mode, $function) &&
          _LastFault == Fault_None && CapacityIsSound() && AreNumeric($mode, $function, operands)
        ensures: >-
          if result.item0 == TileExecution_Executed
          then old(Takes($mode, $function, operands)) &&
            old($types(OperatedType($mode, $function, operands))) &&
            _LastFault == Fault_None && (Compares($mode, $function) || IsComplete(operands.destination0))
          else _LastFault == Fault_TileLegality &&
            unchanged(_Tiles, _Memory, _SystemRegisters.core_state[36:32]) &&
            !old(Takes($mode, $function, operands) && ChecksNoData($mode, $function, operands) &&
              $types(OperatedType($mode, $function, operands)))

      - id: $name-runs-from-its-words
        clause: PTO-$NAME-CONTRACT-001
        says: >-
          From reset, a BSTART with its Mode and Function, three dimensions, its bindings and a BSTOP
          run it on the tiles and the register that the words name, whatever those hold.
        safe: RunBundle
        from: init
        requires: >-
          mode == $mode && function == $function && !has_attributes &&
          data_type == (if $types(TileDataType_FP32) then TileDataType_FP32 else TileDataType_S32)
    each:
      - [name, NAME, mode, function, types]
      - [tadd, TADD, 0, 0, IsArithmetic]
      - [tsub, TSUB, 0, 1, IsArithmetic]
      - [tmul, TMUL, 0, 2, IsArithmetic]
      - [tdiv, TDIV, 0, 3, IsArithmetic]
      - [trem, TREM, 0, 4, IsArithmetic]
      - [tand, TAND, 0, 6, IsScalarInteger]
      - [tor, TOR, 0, 7, IsScalarInteger]
      - [txor, TXOR, 0, 8, IsScalarInteger]
      - [tshl, TSHL, 0, 9, IsScalarInteger]
      - [tshr, TSHR, 0, 10, IsScalarInteger]
      - [tmax, TMAX, 0, 11, IsArithmetic]
      - [tmin, TMIN, 0, 12, IsArithmetic]
      - [tabs, TABS, 0, 15, IsArithmetic]
      - [tnot, TNOT, 0, 16, IsScalarInteger]
      - [tneg, TNEG, 0, 17, IsArithmetic]
      - [texp, TEXP, 0, 18, IsFloat]
      - [tlog, TLOG, 0, 19, IsFloat]
      - [trecip, TRECIP, 0, 20, IsFloat]
      - [tsqrt, TSQRT, 0, 21, IsFloat]
      - [trsqrt, TRSQRT, 0, 22, IsFloat]
      - [trelu, TRELU, 0, 23, IsArithmetic]
      - [tsel, TSEL, 0, 26, IsArithmetic]
      - [tfma, TFMA, 0, 28, IsArithmetic]
      - [tadds, TADDS, 1, 0, IsArithmetic]
      - [tsubs, TSUBS, 1, 1, IsArithmetic]
      - [tmuls, TMULS, 1, 2, IsArithmetic]
      - [tdivs, TDIVS, 1, 3, IsArithmetic]
      - [trems, TREMS, 1, 4, IsArithmetic]
      - [tands, TANDS, 1, 6, IsScalarInteger]
      - [tors, TORS, 1, 7, IsScalarInteger]
      - [txors, TXORS, 1, 8, IsScalarInteger]
      - [tshls, TSHLS, 1, 9, IsScalarInteger]
      - [tshrs, TSHRS, 1, 10, IsScalarInteger]
      - [tmaxs, TMAXS, 1, 11, IsArithmetic]
      - [tmins, TMINS, 1, 12, IsArithmetic]
      - [tsels, TSELS, 1, 26, IsArithmetic]
      - [texpands, TEXPANDS, 1, 27, IsArithmetic]
      - [trowsum, TROWSUM, 2, 0, IsArithmetic]
      - [trowmax, TROWMAX, 2, 1, IsArithmetic]
      - [trowmin, TROWMIN, 2, 2, IsArithmetic]
      - [trowprod, TROWPROD, 2, 3, IsArithmetic]
      - [trowexpand, TROWEXPAND, 2, 4, IsArithmetic]
      - [trowexpandadd, TROWEXPANDADD, 2, 5, IsArithmetic]
      - [trowexpandsub, TROWEXPANDSUB, 2, 6, IsArithmetic]
      - [trowexpandmul, TROWEXPANDMUL, 2, 7, IsArithmetic]
      - [trowexpanddiv, TROWEXPANDDIV, 2, 8, IsArithmetic]
      - [trowexpandmax, TROWEXPANDMAX, 2, 9, IsArithmetic]
      - [trowexpandmin, TROWEXPANDMIN, 2, 10, IsArithmetic]
      - [trowexpandexpdif, TROWEXPANDEXPDIF, 2, 11, IsCommonFloat]
      - [trowargmax, TROWARGMAX, 2, 12, IsCommon]
      - [trowargmin, TROWARGMIN, 2, 13, IsCommon]
      - [tcolsum, TCOLSUM, 2, 16, IsArithmetic]
      - [tcolmax, TCOLMAX, 2, 17, IsArithmetic]
      - [tcolmin, TCOLMIN, 2, 18, IsArithmetic]
      - [tcolprod, TCOLPROD, 2, 19, IsArithmetic]
      - [tcolexpand, TCOLEXPAND, 2, 20, IsArithmetic]
      - [tcolexpandadd, TCOLEXPANDADD, 2, 21, IsArithmetic]
      - [tcolexpandsub, TCOLEXPANDSUB, 2, 22, IsArithmetic]
      - [tcolexpandmul, TCOLEXPANDMUL, 2, 23, IsArithmetic]
      - [tcolexpanddiv, TCOLEXPANDDIV, 2, 24, IsArithmetic]
      - [tcolexpandmax, TCOLEXPANDMAX, 2, 25, IsArithmetic]
      - [tcolexpandmin, TCOLEXPANDMIN, 2, 26, IsArithmetic]
      - [tcolexpandexpdif, TCOLEXPANDEXPDIF, 2, 27, IsCommonFloat]
      - [tcolargmax, TCOLARGMAX, 2, 28, IsCommon]
      - [tcolargmin, TCOLARGMIN, 2, 29, IsCommon]

  - properties:
      - id: $name-is-right-for-every-shape
        clause: PTO-$NAME-CONTRACT-001
        says: >-
          Bit i MOD 8 of byte i DIVRM 8 of the result is the comparison at place i. Outside the valid
          region it is set just if the padding is Max.
        omits: Packed tiles, which have over 32,768 elements, and which malformed bundles are refused.
        call: ExecuteTileInstructionWithoutTime
        from: any
        forall: {r: "integer {0..65535}", c: "integer {0..65535}"}
        requires: >-
          family == TileDecode_TEPL && code == CodeOf($mode, 13) &&
          IsPlaceOf(operands.destination0, r, c) && AreUnpacked(operands)
        ensures: >-
          result.item0 == TileExecution_Executed ==> PredicateAt(operands.destination0, r, c) ==
            if IsValidPlace(operands.destination0, r, c) then old(Compared($mode, operands, r, c).item0)
            else PadCode() == '01'

      - *checks

      - id: $name-runs-from-its-words
        clause: PTO-$NAME-CONTRACT-001
        says: From reset, its words run it, with the comparison that the B.DATR names.
        safe: RunBundle
        from: init
        requires: >-
          mode == $mode && function == $function && data_type == TileDataType_S32 &&
          has_attributes && attributes == '100 00 00 00000'
    each:
      - [name, NAME, mode, function, types]
      - [tcmp, TCMP, 0, 13, IsArithmetic]
      - [tcmps, TCMPS, 1, 13, IsArithmetic]
