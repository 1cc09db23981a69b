encoding: pto
properties:
  - id: $form-sets-the-condition
    clause: $clause
    says: >-
      It runs only in the body of a Conditional block whose marker is clear. It then sets the commit
      argument, TAKEN and the marker together. A rejection only takes the trap.
    covers: full
    same: [ExecutePTOInstruction, StatedSetter]
    from: any
    requires: length_bits == 32 && (instruction AND 0xf8007fff[63:0]) == ${match}[63:0]
    each:
      - [form, clause, match]
      - [setc-and, PTO-SETC-AND-CONDITIONAL-SETTER-001, 0x2065]
      - [setc-eq, PTO-SETC-EQ-CONDITIONAL-SETTER-001, 0x65]
      - [setc-ge, PTO-SETC-GE-CONDITIONAL-SETTER-001, 0x5065]
      - [setc-geu, PTO-SETC-GEU-CONDITIONAL-SETTER-001, 0x7065]
      - [setc-lt, PTO-SETC-LT-CONDITIONAL-SETTER-001, 0x4065]
      - [setc-ltu, PTO-SETC-LTU-CONDITIONAL-SETTER-001, 0x6065]
      - [setc-ne, PTO-SETC-NE-CONDITIONAL-SETTER-001, 0x1065]
      - [setc-or, PTO-SETC-OR-CONDITIONAL-SETTER-001, 0x3065]

  - id: $form-sets-the-condition
    clause: $clause
    says: >-
      It runs only in the body of a Conditional block whose marker is clear. It then sets the commit
      argument, TAKEN and the marker together. A rejection only takes the trap.
    covers: full
    same: [ExecutePTOInstruction, StatedShortSetter]
    from: any
    requires: length_bits == 16 && (instruction AND 0x3f[63:0]) == ${match}[63:0]
    each:
      - [form, clause, match]
      - [c-setc-eq, PTO-C-SETC-EQ-CONDITIONAL-SETTER-001, 0x26]
      - [c-setc-ne, PTO-C-SETC-NE-CONDITIONAL-SETTER-001, 0x36]

  - id: $form-sets-the-condition
    clause: $clause
    says: >-
      It runs only in the body of a Conditional block whose marker is clear. It then sets the commit
      argument, TAKEN and the marker together. A rejection only takes the trap.
    covers: full
    same: [ExecutePTOInstruction, StatedImmediateSetter]
    from: any
    requires: length_bits == 32 && (instruction AND 0x707f[63:0]) == ${match}[63:0]
    each:
      - [form, clause, match]
      - [setc-andi, PTO-SETC-ANDI-CONDITIONAL-SETTER-001, 0x2075]
      - [setc-eqi, PTO-SETC-EQI-CONDITIONAL-SETTER-001, 0x75]
      - [setc-gei, PTO-SETC-GEI-CONDITIONAL-SETTER-001, 0x5075]
      - [setc-geui, PTO-SETC-GEUI-CONDITIONAL-SETTER-001, 0x7075]
      - [setc-lti, PTO-SETC-LTI-CONDITIONAL-SETTER-001, 0x4075]
      - [setc-ltui, PTO-SETC-LTUI-CONDITIONAL-SETTER-001, 0x6075]
      - [setc-nei, PTO-SETC-NEI-CONDITIONAL-SETTER-001, 0x1075]
      - [setc-ori, PTO-SETC-ORI-CONDITIONAL-SETTER-001, 0x3075]

  - id: $form-sets-the-condition
    clause: $clause
    says: >-
      It runs only in the body of a Conditional block whose marker is clear. It then sets the commit
      argument, TAKEN and the marker together. A rejection only takes the trap.
    covers: full
    same: [ExecutePTOInstruction, StatedLongSetter]
    from: any
    requires: length_bits == 48 && (instruction AND 0x707f000f[63:0]) == ${match}[63:0]
    each:
      - [form, clause, match]
      - [hl-setc-andi, PTO-HL-SETC-ANDI-CONDITIONAL-SETTER-001, 0x2075000e]
      - [hl-setc-eqi, PTO-HL-SETC-EQI-CONDITIONAL-SETTER-001, 0x75000e]
      - [hl-setc-gei, PTO-HL-SETC-GEI-CONDITIONAL-SETTER-001, 0x5075000e]
      - [hl-setc-geui, PTO-HL-SETC-GEUI-CONDITIONAL-SETTER-001, 0x7075000e]
      - [hl-setc-lti, PTO-HL-SETC-LTI-CONDITIONAL-SETTER-001, 0x4075000e]
      - [hl-setc-ltui, PTO-HL-SETC-LTUI-CONDITIONAL-SETTER-001, 0x6075000e]
      - [hl-setc-nei, PTO-HL-SETC-NEI-CONDITIONAL-SETTER-001, 0x1075000e]
      - [hl-setc-ori, PTO-HL-SETC-ORI-CONDITIONAL-SETTER-001, 0x3075000e]

  - id: hl-addtpc-adds-pages
    clause: PTO-HL-ADDTPC-PAGE-001
    says: >-
      It delivers TPC plus 4096 times its signed immediate. It then retires, and changes nothing
      else. RegDst 10 is another instruction.
    covers: full
    same: [ExecutePTOInstruction, StatedLongAddtpc]
    from: any
    requires: >-
      length_bits == 48 && (instruction AND 0x7f000f[63:0]) == 0x7000e[63:0] && instruction[27:23]
      != '01010'

  - id: setret-adds-a-signed-offset
    clause: PTO-SETRET-ADR-CONTRACT-001
    says: >-
      It puts TPC plus twice its signed immediate in ra and in the retained return address. It then
      retires, and changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedSetret]
    from: any
    requires: length_bits == 32 && (instruction AND 0xfff[63:0]) == 0x507[63:0]
    expect: refuted
    finding: >-
      The clause says that the immediate is signed, and the decoder extends it with zeros, so no
      return address can lie before the instruction.

  - id: setret-adds-a-positive-offset
    clause: PTO-SETRET-ADR-CONTRACT-001
    says: The same holds of an immediate that is not negative.
    covers: full
    same: [ExecutePTOInstruction, StatedSetret]
    from: any
    requires: >-
      length_bits == 32 && (instruction AND 0xfff[63:0]) == 0x507[63:0] && instruction[31] == '0'

  - id: $form-jumps
    says: It goes to $base plus twice its signed immediate, and changes nothing else.
    same: [ExecutePTOInstruction, $stated]
    from: any
    requires: length_bits == 32 && (instruction AND 0x707f[63:0]) == ${match}[63:0]
    each:
      - [form, stated, match, base]
      - [j, StatedJump, 0x37, TPC]
      - [jr, StatedIndirectJump, 0x6027, "its source, unless that is odd,"]
