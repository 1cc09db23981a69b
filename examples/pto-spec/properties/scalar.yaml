encoding: pto
properties:
  - id: source-map
    says: A source code names a register or a queue entry, and reading consumes nothing.
    same: [ReadScalarRegisterOperand, StatedSource]
    from: any

  - id: readiness-map
    says: A register is always ready to be read, and a queue entry when it is valid.
    same: [ScalarSourceSelectorLegal, StatedReadiness]
    from: any

  - id: destination-map
    says: A destination code writes a register, pushes on a queue or drops the value.
    same: [WriteScalarDestination, StatedDestination]
    from: any

  - id: addtpc-adds-pages
    clause: PTO-ADDTPC-PAGE-001
    covers: full
    says: >-
      The whole clause. ADDTPC delivers TPC plus 4096 times its signed immediate, retires like any
      other instruction and changes nothing else. RegDst 10 is another instruction.
    same: [ExecutePTOInstruction, StatedAddtpc]
    from: any
    requires: length_bits == 32 && instruction[6:0] == '0000111' && instruction[11:7] != '01010'

  - id: hl-lui-fills-upper-half
    clause: PTO-HL-LUI-UPPER-HALF-001
    covers: full
    says: The whole clause. HL.LUI delivers its immediate above 32 zeros and changes nothing else.
    same: [ExecutePTOInstruction, StatedLui]
    from: any
    requires: length_bits == 48 && instruction[22:16] == '0010111' && instruction[3:0] == '1110'

  - id: hl-ccat-delivers-both-halves
    clause: PTO-HL-CCAT-CONTRACT-001
    covers: full
    says: >-
      HL.CCAT reads both sources, delivers the low result and then the high result, advances six
      bytes and changes nothing else. With the next two, this is the whole clause.
    same: [ExecutePTOInstruction, StatedCcat]
    from: any
    requires: length_bits == 48 && (instruction AND 0x707f07ff[63:0]) == 0x105d000e[63:0]

  - id: hl-ccat-low-half
    clause: PTO-HL-CCAT-CONTRACT-001
    says: For all 128 shifts, the low result is the low half of the shifted pair.
    call: InstructionContractLowResult_HL_CCAT
    from: any
    ensures: "result == LSR(left :: right, shift_amount)[63:0]"

  - id: hl-ccat-high-half
    clause: PTO-HL-CCAT-CONTRACT-001
    says: For all 128 shifts, the high result is the high half of the shifted pair.
    call: InstructionContractHighResult_HL_CCAT
    from: any
    ensures: "result == LSR(left :: right, shift_amount)[127:64]"

  - id: hl-maddw-splits-the-sum
    clause: PTO-HL-MADDW-WORD-HALVES-001
    covers: full
    says: >-
      The whole clause. HL.MADDW multiplies and adds the signed low words modulo 2^64, delivers the
      low word and then the high word, each sign-extended, and changes nothing else.
    same: [ExecutePTOInstruction, StatedMaddw]
    from: any
    requires: length_bits == 48 && (instruction AND 0x0600707f07ff[63:0]) == 0x7047000e[63:0]

  - id: c-setc-tgt-snapshots
    clause: PTO-C-SETC-TGT-SNAPSHOT-001
    covers: full
    says: >-
      The whole clause. C.SETC.TGT copies all of its source to BPCN, once in a Standard or Floating
      block, and a wrong place or a second use is reported ahead of a source that is not ready.
    same: [ExecutePTOInstruction, StatedSetcTgt]
    from: any
    requires: length_bits == 16 && (instruction AND 0xf83f[63:0]) == 0x001c[63:0]

  - id: prf-has-no-effect
    clause: PTO-PRF-NONFAULTING-HINT-001
    says: >-
      With ready sources PRF only retires, whatever its address and RegDst. The address that it
      forms leaves no trace in the state, so that part is not stated.
    same: [ExecutePTOInstruction, StatedPrf]
    from: any
    requires: length_bits == 32 && (instruction AND 0x707f[63:0]) == 0x7009[63:0]

  - id: prf-does-not-translate
    clause: PTO-PRF-NONFAULTING-HINT-001
    says: PRF neither translates its address nor records a memory event.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && (instruction AND 0x707f[63:0]) == 0x7009[63:0]
    ensures: "!called(TranslateDataAddress) && !called(AddMemoryEvent)"

  - id: extremes-of-zeros
    says: For FMAX and FMIN, -0 is below +0, so the maximum is -0 only if both operands are.
    call: ScalarFPMinMax
    from: any
    requires: >-
      operation IN {FloatingBinary_MAX, FloatingBinary_MIN} && source_type IN {'0x'} &&
      IsZero((left OR right) AND NOT LSL(1[63:0], if source_type == '00' then 63 else 31))
    ensures: result == (if operation == FloatingBinary_MAX then left AND right else left OR right)

  - id: c-ebreak-traps-with-cause
    clause: PTO-C-EBREAK-CAUSE-001
    covers: full
    says: >-
      The whole clause. In the body of a system block C.EBREAK takes trap 50 with its immediate as
      the cause, and keeps the immediate nowhere else.
    same: [ExecutePTOInstruction, StatedEbreak]
    from: any
    requires: length_bits == 16 && (instruction AND 0xf83f[63:0]) == 0xc02c[63:0]
