encoding: pto
properties:
  - id: $form-computes
    clause: $clause
    says: >-
      It delivers the result of its operation on two sources, of which the second is modified and
      shifted first unless it is an amount to shift by. It then retires, and changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedOnRegisters]
    from: any
    requires: length_bits == 32 && (instruction AND ${mask}[63:0]) == ${match}[63:0]
    each:
      - [form, clause, mask, match]
      - [sll, PTO-SLL-ADR-CONTRACT-001, 0xfe00707f, 0x7005]
      - [sllw, PTO-SLLW-ADR-CONTRACT-001, 0xfe00707f, 0x7025]
      - [sra, PTO-SRA-ADR-CONTRACT-001, 0xfe00707f, 0x6005]
      - [sraw, PTO-SRAW-ADR-CONTRACT-001, 0xfe00707f, 0x6025]
      - [srl, PTO-SRL-ADR-CONTRACT-001, 0xfe00707f, 0x5005]
      - [srlw, PTO-SRLW-ADR-CONTRACT-001, 0xfe00707f, 0x5025]
      - [sub, PTO-SUB-ADR-CONTRACT-001, 0x707f, 0x1005]
      - [subw, PTO-SUBW-ADR-CONTRACT-001, 0x707f, 0x1025]
      - [xor, PTO-XOR-ADR-CONTRACT-001, 0x707f, 0x4005]
      - [xorw, PTO-XORW-ADR-CONTRACT-001, 0x707f, 0x4025]

  - id: $form-computes
    clause: $clause
    says: >-
      It delivers the result of its operation on a source and its immediate. It then retires, and
      changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedOnImmediate]
    from: any
    requires: length_bits == 32 && (instruction AND ${mask}[63:0]) == ${match}[63:0]
    each:
      - [form, clause, mask, match]
      - [slli, PTO-SLLI-ADR-CONTRACT-001, 0xfc00707f, 0x7015]
      - [slliw, PTO-SLLIW-ADR-CONTRACT-001, 0xfe00707f, 0x7035]
      - [srai, PTO-SRAI-ADR-CONTRACT-001, 0xfc00707f, 0x6015]
      - [sraiw, PTO-SRAIW-ADR-CONTRACT-001, 0xfe00707f, 0x6035]
      - [srli, PTO-SRLI-ADR-CONTRACT-001, 0xfc00707f, 0x5015]
      - [srliw, PTO-SRLIW-ADR-CONTRACT-001, 0xfe00707f, 0x5035]
      - [subi, PTO-SUBI-ADR-CONTRACT-001, 0x707f, 0x1015]
      - [subiw, PTO-SUBIW-ADR-CONTRACT-001, 0x707f, 0x1035]
      - [xori, PTO-XORI-ADR-CONTRACT-001, 0x707f, 0x4015]
      - [xoriw, PTO-XORIW-ADR-CONTRACT-001, 0x707f, 0x4035]

  - id: $form-computes
    clause: $clause
    says: >-
      It delivers the result of its operation on a source and its immediate of 24 bits. It then
      retires, and changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedOnLongImmediate]
    from: any
    requires: length_bits == 48 && (instruction AND 0x707f000f[63:0]) == ${match}[63:0]
    each:
      - [form, clause, match]
      - [hl-addi, PTO-HL-ADDI-CONTRACT-001, 0x15000e]
      - [hl-addiw, PTO-HL-ADDIW-CONTRACT-001, 0x35000e]
      - [hl-andi, PTO-HL-ANDI-CONTRACT-001, 0x2015000e]
      - [hl-andiw, PTO-HL-ANDIW-CONTRACT-001, 0x2035000e]
      - [hl-ori, PTO-HL-ORI-CONTRACT-001, 0x3015000e]
      - [hl-oriw, PTO-HL-ORIW-CONTRACT-001, 0x3035000e]
      - [hl-subi, PTO-HL-SUBI-CONTRACT-001, 0x1015000e]
      - [hl-subiw, PTO-HL-SUBIW-CONTRACT-001, 0x1035000e]
      - [hl-xori, PTO-HL-XORI-CONTRACT-001, 0x4015000e]
      - [hl-xoriw, PTO-HL-XORIW-CONTRACT-001, 0x4035000e]

  - id: hl-ccatw-delivers-both-halves
    clause: PTO-HL-CCATW-CONTRACT-001
    says: >-
      It shifts the pair of low words right, and delivers the low half and then the high half, each
      sign-extended. It then retires, and changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedCcatw]
    from: any
    requires: length_bits == 48 && (instruction AND 0x707f07ff[63:0]) == 0x205d000e[63:0]

  - id: $form-divides
    clause: $clause
    says: >-
      It delivers the remainder and then the quotient of the division that the next table is about.
      It then retires, and changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedRemainder]
    from: any
    requires: length_bits == 48 && (instruction AND 0xfe00707f07ff[63:0]) == ${match}[63:0]
    each:
      - [form, clause, match]
      - [hl-rem, PTO-HL-REM-RESULT-ORDER-001, 0x4057000e]
      - [hl-remu, PTO-HL-REMU-RESULT-ORDER-001, 0x5057000e]
      - [hl-remuw, PTO-HL-REMUW-RESULT-ORDER-001, 0x7057000e]
      - [hl-remw, PTO-HL-REMW-RESULT-ORDER-001, 0x6057000e]

  - id: $form-$part-is-exact
    clause: PTO-$name-RESULT-ORDER-001
    says: The division rounds towards zero, for all operands. By zero it gives 0 and the dividend.
    call: Scalar$function
    from: any
    ensures: result == $word(Divided($read(dividend[$top:0]), $read(divisor[$top:0])).item$item)
    each:
      - [form, name, part, item, function, read, top, word]
      - [hl-rem, HL-REM, quotient, 0, DivideSigned, SInt, 63, Whole]
      - [hl-rem, HL-REM, remainder, 1, RemainderSigned, SInt, 63, Whole]
      - [hl-remu, HL-REMU, quotient, 0, DivideUnsigned, UInt, 63, Whole]
      - [hl-remu, HL-REMU, remainder, 1, RemainderUnsigned, UInt, 63, Whole]
      - [hl-remw, HL-REMW, quotient, 0, DivideSignedW, SInt, 31, Narrowed]
      - [hl-remw, HL-REMW, remainder, 1, RemainderSignedW, SInt, 31, Narrowed]
      - [hl-remuw, HL-REMUW, quotient, 0, DivideUnsignedW, UInt, 31, Narrowed]
      - [hl-remuw, HL-REMUW, remainder, 1, RemainderUnsignedW, UInt, 31, Narrowed]
