# What each function of one element computes. tiles.yaml shows that the loops apply them.
encoding: pto
properties:
  - id: $name-wraps-integers
    clause: PTO-$NAME-CONTRACT-001
    says: On integers it computes modulo the width of the element, and raises no flag.
    call: TileProfileBinaryWithFlags
    from: any
    requires: op == TileBinary_$op && IsScalarInteger(data_type)
    ensures: >-
      result == (Widened(data_type, left $sign right), '00000')
    each:
      - [name, NAME, op, sign]
      - [tadd, TADD, ADD, +]
      - [tsub, TSUB, SUB, "-"]

  - id: $name-works-on-bits
    clause: PTO-$NAME-CONTRACT-001
    says: It gives the low bits of its operation, with zeros above them, and raises no flag.
    call: TileProfileBinaryWithFlags
    from: any
    requires: op == TileBinary_$op && IsScalarInteger(data_type)
    ensures: result == (LowBits(data_type, StatedBitwise(op, data_type, left, right)), '00000')
    each:
      - [name, NAME, op]
      - [tand, TAND, AND]
      - [tor, TOR, OR]
      - [txor, TXOR, XOR]
      - [tshl, TSHL, SHL]
      - [tshr, TSHR, SHR]

  - properties:
      - id: tmul-multiplies-$type
        clause: PTO-TMUL-CONTRACT-001
        says: An integer product wraps at the width of the element.
        call: TileProfileBinaryWithFlags
        from: any
        requires: op == TileBinary_MUL && data_type == TileDataType_$TYPE
        ensures: >-
          result == (Widened(data_type, ($read(left[$top:0]) * $read(right[$top:0]))[63:0]), '00000')

      - id: tfma-multiplies-$type
        clause: PTO-TFMA-CONTRACT-001
        says: On integers it multiplies and adds modulo the width of the element.
        call: TileFixedFusedMultiplyAddValue
        from: any
        requires: data_type == TileDataType_$TYPE
        ensures: >-
          result == (LowBits(data_type, addend + (UInt(left[$top:0]) * UInt(right[$top:0]))[63:0]), '00000')

      - id: tdiv-divides-$type
        clause: PTO-TDIV-CONTRACT-001
        says: An integer quotient is that of the scalar DIV, which is rounded towards zero.
        call: TileProfileBinaryWithFlags
        from: any
        requires: op == TileBinary_DIV && data_type == TileDataType_$TYPE
        ensures: result == (DividedElements(data_type, left, right).item0, '00000')

      - id: trem-divides-$type
        clause: PTO-TREM-CONTRACT-001
        says: An integer remainder is that of the scalar REM, moved so as to have the divisor's sign.
        call: TileProfileBinaryWithFlags
        from: any
        requires: op == TileBinary_REM && data_type == TileDataType_$TYPE
        ensures: result == (FloorRemainder(data_type, left, right), '00000')
    each:
      - [type, TYPE, read, top]
      - [s8, S8, SInt, 7]
      - [s16, S16, SInt, 15]
      - [s32, S32, SInt, 31]
      - [s64, S64, SInt, 63]
      - [u8, U8, UInt, 7]
      - [u16, U16, UInt, 15]
      - [u32, U32, UInt, 31]
      - [u64, U64, UInt, 63]

  - id: $name-leaves-floats-to-the-profile
    clause: PTO-$NAME-CONTRACT-001
    says: On floats it is the numeric profile's operation, rounded to the nearest.
    call: TileProfileBinaryWithFlags
    from: any
    requires: op == TileBinary_$op && IsFloat(data_type)
    ensures: >-
      result == ScalarFPBinaryProfile(FloatingBinary_$op, NumericRound_RNE,
        TileDataTypeToEncoding(data_type), left, right)
    each:
      - [name, NAME, op]
      - [tadd, TADD, ADD]
      - [tsub, TSUB, SUB]
      - [tmul, TMUL, MUL]
      - [tdiv, TDIV, DIV]

  - id: trem-leaves-floats-to-the-profile
    clause: PTO-TREM-CONTRACT-001
    says: On floats it is the numeric profile's modulo.
    omits: That the profile's modulo of floats rounds its quotient down.
    call: TileProfileBinaryWithFlags
    from: any
    requires: op == TileBinary_REM && IsFloat(data_type)
    ensures: >-
      result == (TileProfileFloatingModulo(data_type, left, right),
        TileProfileFloatingModuloFlags(data_type, left, right))

  - properties:
      - id: $name-orders-integers
        clause: PTO-$NAME-CONTRACT-001
        says: The order of integers follows their signedness.
        call: TileProfileBinaryWithFlags
        from: any
        requires: op == TileBinary_$op && IsScalarInteger(data_type)
        ensures: >-
          result == (Widened(data_type, StatedExtreme($is_maximum, data_type, left, right)), '00000')

      - id: $name-orders-floats
        clause: PTO-$NAME-CONTRACT-001
        says: >-
          A number beats a NaN, two NaNs give the canonical one, -0 is below +0, and a signalling
          NaN is invalid.
        call: TileProfileBinaryWithFlags
        from: any
        requires: op == TileBinary_$op && IsFloat(data_type)
        ensures: >-
          LowBits(data_type, result.item0) == StatedExtreme($is_maximum, data_type, left, right) &&
          result.item1 == InvalidIf(Signals(data_type, left) || Signals(data_type, right))
    each:
      - [name, NAME, op, is_maximum]
      - [tmax, TMAX, MAX, "TRUE"]
      - [tmin, TMIN, MIN, "FALSE"]

  - id: two-elements-always-combine
    clause: PTO-TADD-CONTRACT-001
    says: No two elements that pass the checks make an operation fail.
    safe: TileProfileBinaryWithFlags
    from: any
    requires: >-
      IsEncoding(data_type, left) && IsEncoding(data_type, right) &&
      if IsScalarInteger(data_type)
      then op IN {TileBinary_DIV, TileBinary_REM} ==> !IsZero(LowBits(data_type, right))
      else IsFloat(data_type) && op IN {TileBinary_ADD, TileBinary_SUB, TileBinary_MUL,
        TileBinary_DIV, TileBinary_REM, TileBinary_MAX, TileBinary_MIN}

  - id: $name-element
    clause: PTO-$NAME-CONTRACT-001
    says: $says
    call: TileFixedUnaryValue
    from: any
    requires: operation == TileUnary_$op
    ensures: result == StatedUnary(operation, data_type, value)
    each:
      - [name, NAME, op, says]
      - [tabs, TABS, ABS, It negates a negative integer at its width and clears the sign of a float.]
      - [tnot, TNOT, NOT, It complements the bits of the element and no others.]
      - [tneg, TNEG, NEG, It negates an integer at its width and toggles the sign of a float.]
      - [trelu, TRELU, RELU, It turns what is negative into +0 and any NaN into the canonical one.]

  - properties:
      - id: $name-has-its-special-values
        clause: PTO-$NAME-CONTRACT-001
        says: Zeros, infinities, NaNs and numbers outside its domain have fixed results and flags.
        call: TileSFUUnarySpecialValue
        from: any
        requires: operation == TileUnary_$op
        ensures: result == StatedSpecial(operation, data_type, value)

      - id: $name-leaves-the-rest-to-the-profile
        clause: PTO-$NAME-CONTRACT-001
        says: Any other result is that of the numeric profile's function.
        call: TileProfileUnary
        from: any
        requires: op == TileUnary_$op
        ensures: result.item0 == Tile$function(value)
    each:
      - [name, NAME, op, function]
      - [texp, TEXP, EXP, Exponential]
      - [tlog, TLOG, LOG, Logarithm]
      - [trecip, TRECIP, RECIP, Reciprocal]
      - [tsqrt, TSQRT, SQRT, SquareRoot]
      - [trsqrt, TRSQRT, RSQRT, ReciprocalSquareRoot]

  - id: one-element-always-has-$what
    clause: PTO-$NAME-CONTRACT-001
    says: No element that passes the checks makes an operation on one tile fail.
    safe: $function
    from: any
    requires: IsEncoding(data_type, value) && ($guard)
    each:
      - [what, NAME, function, guard]
      - [a-result, TABS, TileFixedUnaryValue, "if operation == TileUnary_NOT then IsScalarInteger(data_type)
          else IsArithmetic(data_type) && operation IN {TileUnary_ABS, TileUnary_NEG, TileUnary_RELU}"]
      - [a-class, TEXP, TileSFUUnarySpecialValue, "IsFloat(data_type) &&
          !(operation IN {TileUnary_ABS, TileUnary_NOT, TileUnary_NEG, TileUnary_RELU})"]

  - id: tfma-fuses-floats
    clause: PTO-TFMA-CONTRACT-001
    says: An invalid case gives the canonical NaN, and any other is the numeric profile's.
    call: TileFixedFusedMultiplyAddValue
    from: any
    requires: IsFloat(data_type) && !IsNaN(data_type, left) && !IsNaN(data_type, right)
    ensures: >-
      result == if IsInvalidFusion(data_type, left, right, addend)
        then (QuietNaN(data_type), InvalidIf(TRUE))
        else ScalarFPFusedProfile(FloatingFused_MADD, NumericRound_RNE,
          TileDataTypeToEncoding(data_type), addend, left, right)

  - id: tfma-reports-signalling-factors
    clause: PTO-TFMA-CONTRACT-001
    says: A signalling NaN is invalid as a factor too.
    omits: The result where a factor is a quiet NaN.
    call: TileFixedFusedMultiplyAddValue
    from: any
    requires: Signals(data_type, left) || Signals(data_type, right)
    ensures: result == (QuietNaN(data_type), InvalidIf(TRUE))

  - id: tcmp-element
    clause: PTO-TCMP-CONTRACT-001
    says: >-
      Integers are ordered by their signedness. Of floats, the two zeros are equal, a NaN is unequal
      to everything, and a signalling one is invalid.
    omits: Floats with bits set above their width, which the reference profile's TADD can leave.
    call: TileCompareElement
    from: any
    requires: >-
      IsEncoding(data_type, left) && IsEncoding(data_type, right) && (IsScalarInteger(data_type) ||
        (left == LowBits(data_type, left) && right == LowBits(data_type, right)))
    ensures: >-
      result == (StatedComparison(comparison, data_type, left, right),
        InvalidIf(Signals(data_type, left) || Signals(data_type, right)))

  - properties:
      - id: $name-steps-by-$step
        clause: PTO-$NAME-CONTRACT-001
        says: Each step of the fold is the operation of two tiles, on the result so far and an element.
        call: TileReductionStepWithFlags
        from: any
        requires: operation == TileReduction_$op && IsArithmetic(data_type)
        ensures: >-
          (result.item0, result.item2) ==
            TileProfileBinaryWithFlags(TileBinary_$STEP, data_type, accumulator, value)

      - id: $name-starts-from-$start
        clause: PTO-$NAME-CONTRACT-001
        says: The fold starts from the identity of its operation, or else from the first element.
        call: TileProfileReductionInitial
        from: any
        requires: operation == TileReduction_$op && IsArithmetic(data_type)
        ensures: result == $value
    each:
      - [name, NAME, op, step, STEP, start, value]
      - [trowsum, TROWSUM, SUM, tadd, ADD, zero, "Zeros{64}"]
      - [trowprod, TROWPROD, PRODUCT, tmul, MUL, one, OneOf(data_type)]
      - [trowmax, TROWMAX, MAX, tmax, MAX, the-first, first]
      - [trowmin, TROWMIN, MIN, tmin, MIN, the-first, first]
      - [trowargmax, TROWARGMAX, ARGMAX, tmax, MAX, the-first, first]
      - [trowargmin, TROWARGMIN, ARGMIN, tmin, MIN, the-first, first]

  - id: $name-moves-to-a-better-element
    clause: PTO-$NAME-CONTRACT-001
    says: Among elements as a load leaves them, the index moves just to one that is strictly better.
    omits: Two NaNs, and elements with other bits above their width, which are a finding.
    call: TileReductionStepWithFlags
    from: any
    requires: >-
      operation == TileReduction_$op && IsCommon(data_type) &&
      accumulator == Widened(data_type, accumulator) && value == Widened(data_type, value) &&
      !(IsNaN(data_type, accumulator) && IsNaN(data_type, value))
    ensures: result.item1 == Displaces($is_maximum, data_type, accumulator, value)
    each:
      - [name, NAME, op, is_maximum]
      - [trowargmax, TROWARGMAX, ARGMAX, "TRUE"]
      - [trowargmin, TROWARGMIN, ARGMIN, "FALSE"]

  - id: trowexpandexpdif-element
    clause: PTO-TROWEXPANDEXPDIF-CONTRACT-001
    says: Within one type, it is TSUB and then TEXP, with the flags of both.
    call: TileExpandValueWithTypesAndFlags
    from: any
    requires: >-
      operation == TileExpand_EXPDIF && IsCommonFloat(source_type) && destination_type == source_type
    ensures: result == ExponentialOfDifference(source_type, left, broadcast)

  - id: trowexpandexpdif-widens-first
    clause: PTO-TROWEXPANDEXPDIF-CONTRACT-001
    says: For a wider result, the numeric profile gets both sources as FP32.
    call: TileExpandValueWithTypesAndFlags
    from: any
    requires: >-
      operation == TileExpand_EXPDIF && destination_type == TileDataType_FP32 &&
      source_type IN {TileDataType_FP16, TileDataType_BF16}
    ensures: >-
      result == TileProfileMixedExpdifFP32(source_type, AsFP32(source_type, left),
        AsFP32(source_type, broadcast))

  - id: widening-keeps-the-number
    clause: PTO-TROWEXPANDEXPDIF-CONTRACT-001
    says: An FP16 keeps its value as an FP32, and a NaN becomes the canonical one.
    omits: The subnormals that are not powers of two, which are a finding.
    call: ExactWidenFP16ToFP32
    from: any
    requires: "!IsZero(value[14:10]) || BitCount(value[9:0]) <= 1"
    ensures: >-
      if IsNaN(TileDataType_FP16, value) then result == QuietNaN(TileDataType_FP32)
      else IsZero(result[63:32]) && IsSameNumber(value[15:0], result[31:0])

  - id: a-scalar-is-cut-to-the-element
    clause: PTO-TEXPANDS-CONTRACT-001
    says: Of a scalar, an operation takes as many low bits as an element has.
    call: TileRawElementValue
    from: any
    ensures: result == LowBits(data_type, value)

  - id: padding-is-zero-or-an-extreme
    clause: PTO-TADD-CONTRACT-001
    says: PadValue 0 is zero, and 1 and 2 are the largest and the smallest finite number of the type.
    call: CurrentBundlePadValue
    from: any
    forall: {data_type: TileDataType}
    requires: IsArithmetic(data_type)
    ensures: TilePadValueForDataType(result, data_type) == StatedPadding(PadCode(), data_type)

  - id: an-encoding-has-no-spare-bit
    clause: PTO-TMAX-CONTRACT-001
    says: A source element is legal unless it sets one of the low bits that TF32 and HF32 lack.
    call: TileNumericEncodingValid
    from: any
    requires: IsArithmetic(data_type)
    ensures: result == IsEncoding(data_type, value)
