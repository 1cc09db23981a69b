encoding: pto
properties:
  - id: setc-tgt-replaces-the-target
    clause: PTO-SETC-TGT-ADR-CONTRACT-001
    says: >-
      In a Standard or Floating block it copies all of its source to BPCN. A rejection only takes
      the trap.
    covers: full
    same: [ExecutePTOInstruction, StatedLongSetcTgt]
    from: any
    requires: length_bits == 32 && (instruction AND 0xfff07fff[63:0]) == 0x403b[63:0]

  - id: c-ssrget-reads-three-registers
    clause: PTO-C-SSRGET-DIRECT-IDS-001
    says: >-
      In the body of a system block it pushes register 0, 1 or 16 on T. Any other number only takes
      the trap.
    covers: full
    same: [ExecutePTOInstruction, StatedShortSsrget]
    from: any
    requires: length_bits == 16 && (instruction AND 0xf83f[63:0]) == 0x802c[63:0]

  - id: lsrget-reads-the-block
    clause: PTO-LSRGET-BARG-001
    says: >-
      In the body of a block it delivers BPC, BPCN or the control word. Any other number, and BPCN
      in a block that has none, only takes the trap.
    covers: full
    same: [ExecutePTOInstruction, StatedLsrget]
    from: any
    requires: length_bits == 32 && (instruction AND 0xff07f[63:0]) == 0x303b[63:0]
