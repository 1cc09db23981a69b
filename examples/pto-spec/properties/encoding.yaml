encoding: pto
properties:
  - id: compare-branches-are-reserved
    clause: PTO-ARCH-CONDITIONAL-BRANCH-RESERVATION-001
    says: >-
      Every word of B.EQ, B.NE, B.LT, B.GE, B.LTU and B.GEU is an illegal instruction and has no
      other effect. What an assembler emits is outside the ASL.
    same: [ExecutePTOInstruction, StatedIllegal]
    from: any
    requires: length_bits == 32 && instruction[6:0] == '0100111' && UInt(instruction[14:12]) <= 5

  - id: zero-branches-are-reserved
    clause: PTO-ARCH-CONDITIONAL-BRANCH-RESERVATION-001
    says: Every word of B.Z and B.NZ is an illegal instruction and has no other effect.
    same: [ExecutePTOInstruction, StatedIllegal]
    from: any
    requires: >-
      length_bits == 32 && instruction[6:0] == '0110111' && instruction[14] == '0' &&
      instruction[13] != instruction[12]

  - id: xb-is-reserved
    clause: PTO-BLOCK-XB-RESERVED-001
    covers: full
    says: >-
      Every XB word is an illegal instruction and has no other effect, unless a system block has
      made its last request.
    same: [ExecutePTOInstruction, StatedIllegal]
    from: any
    requires: length_bits == 32 && instruction[14:0] == 0x6f81[14:0] && !_SystemBlockTerminalPending

  - id: xb-is-always-illegal
    clause: PTO-BLOCK-XB-RESERVED-001
    says: Every XB word raises Fault_IllegalInstruction, in any state.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && instruction[14:0] == 0x6f81[14:0]
    ensures: _LastFault == Fault_IllegalInstruction
    expect: refuted
    finding: >-
      XB is in the command decoder's table, so the check for a system block's last request comes
      first and raises Fault_BundleControl. Words that the table lacks are illegal even then.
