encoding: pto
properties:
  - id: flags-are-sticky
    clause: PTO-NUMERIC-STATUS-STICKY-001
    says: Recording flags ORs them into bits 36 to 32 of CORE_STATE and leaves its other bits.
    call: RecordNumericStatusFlags
    from: any
    ensures: >-
      _SystemRegisters.core_state ==
        (old(_SystemRegisters.core_state) OR LSL(ZeroExtend{64}(flags), 32))

  - id: fadd-clears-no-flag
    clause: PTO-NUMERIC-STATUS-STICKY-001
    says: From its instruction word, FADD clears no flag. Other operations are not stated.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && (instruction AND 0xf800707f[63:0]) == 0x4b[63:0]
    ensures: >-
      IsZero(old(_SystemRegisters.core_state[36:32]) AND NOT _SystemRegisters.core_state[36:32])

  - id: fp19-layout
    clause: PTO-FP19-PARAMETER-CARRIER-001
    says: >-
      With the exponent field at 127, an FP19 value is its sign times one and ten fraction bits.
      Values at other exponents are not stated.
    call: FP19FiniteValue
    from: any
    requires: value[17:10] == 127[7:0]
    ensures: >-
      result * 1024.0 == Real((if value[18] == '1' then -1 else 1) * (1024 + UInt(value[9:0])))

  - id: fp19-scales-are-positive-normal
    clause: PTO-FP19-PARAMETER-CARRIER-001
    says: Every B.FPATR mode with a scale accepts only a positive normal one.
    call: BundleFPATRQuantParameterWordLegal
    from: any
    requires: "!(UInt(code) IN {12, 13})"
    ensures: result ==> IsPositiveNormalFP19(value[31:13])

  - id: fp19-activation-parameters
    clause: PTO-FP19-PARAMETER-CARRIER-001
    says: An activation parameter is legal just when it is positive zero or positive normal.
    call: BundleFPATRReluParameterWordLegal
    from: any
    ensures: >-
      result == (IsZero(value) || (IsZero(value[63:19]) && IsPositiveNormalFP19(value[18:0])))

  - id: finite-values-decompose
    clause: PTO-NUMERIC-FINITE-DECOMPOSITION-001
    covers: full
    says: >-
      The whole clause. In all 25 data types, every finite encoding decomposes to its exact value,
      and all others are unavailable.
    call: TileNumericFiniteDecomposition
    from: any
    ensures: DecomposesAs(result, StatedValue(data_type, value))

  - id: e8m0-takes-three-sources
    clause: PTO-TCVT-E8M0-PROFILE-001
    says: The operands of a TCVT to E8M0 are legal only if the source is FP16, BF16 or FP32.
    call: TileOperandsLegal_TCVT
    from: any
    requires: _Tiles[[destination]].data_type == TileDataType_E8M0
    ensures: >-
      result ==>
        _Tiles[[source]].data_type IN {TileDataType_FP16, TileDataType_BF16, TileDataType_FP32}

  - id: e8m0-rounds-the-exponent
    clause: PTO-TCVT-E8M0-PROFILE-001
    says: >-
      For every element of the three types, rounding mode and Sat, the code and the flags are those
      of the clause. Canonicalize is not stated.
    call: TileConvertValue
    from: any
    requires: >-
      destination_type == TileDataType_E8M0 &&
      source_type IN {TileDataType_FP16, TileDataType_BF16, TileDataType_FP32}
    ensures: ConvertsAs(result, StatedE8M0(AsBinary32(source_type, value), control))

  - id: $form-computes
    says: >-
      It takes two FP64 or FP32 sources, delivers the result, records the flags and retires. It
      changes nothing else.
    same: [ExecutePTOInstruction, StatedFloatBinary]
    from: any
    requires: length_bits == 32 && (instruction AND 0xf800707f[63:0]) == ${match}[63:0]
    each:
      - [form, match]
      - [fadd, 0x4b]
      - [fsub, 0x104b]
      - [fmax, 0x605b]
      - [fmin, 0x705b]
