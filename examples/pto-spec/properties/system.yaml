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

  - id: $form-maintains
    clause: PTO-$name-ADR-CONTRACT-001
    says: >-
      In the body of a system block it makes its request, with its source as the operand, and retires
      unless that faults. It changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedTlbWord]
    from: any
    requires: length_bits == 32 && (instruction AND ${mask}[63:0]) == ${match}[63:0]
    each:
      - [form, name, mask, match]
      - [tlb-ia, TLB-IA, 0xfff07fff, 0x702b]
      - [tlb-iv, TLB-IV, 0xfff07fff, 0x10702b]
      - [tlb-iav, TLB-IAV, 0xfff07fff, 0x20702b]
      - [tlb-iall, TLB-IALL, 0xffffffff, 0x30702b]

  - id: $form-needs-ring-0
    clause: PTO-TLB-$name-ADR-CONTRACT-001
    says: >-
      Outside ring 0, or else with an unfit operand, the request only takes a trap. Any other is
      recorded, and advances the TLB's epoch.
    same: [ExecuteMaintenance, StatedTlbMaintenance]
    from: any
    requires: _LastFault == Fault_None && operation == Maintenance_TLB_$name
    each:
      - [form, name]
      - [tlb-ia, IA]
      - [tlb-iv, IV]
      - [tlb-iav, IAV]
      - [tlb-iall, IALL]

  - id: $form-reaches-its-register
    clause: PTO-$name-ADR-CONTRACT-001
    says: >-
      In the body of a system block it $does, and retires. If the register or the ring does not allow
      that, it only takes the trap.
    covers: full
    same: [ExecutePTOInstruction, $stated]
    from: any
    requires: length_bits == 32 && (instruction AND ${mask}[63:0]) == ${match}[63:0]
    each:
      - [form, name, stated, mask, match, does]
      - [ssrget, SSRGET, StatedSsrget, 0xff07f, 0x3b, delivers the register]
      - [ssrset, SSRSET, StatedSsrset, 0x7fff, 0x103b, writes its source to the register]
      - [ssrswap, SSRSWAP, StatedSsrswap, 0x707f, 0x203b, does both a read and a write]

  # What the table above borrows.

  - id: system-register-$what
    clause: PTO-$name-ADR-CONTRACT-001
    says: $says
    same: [$real, $stated]
    from: any
    each:
      - [what, name, real, stated, says]
      - [classes, SSRSWAP, SystemRegisterAccessOf, StatedRegisterClass,
         "Each address may be read, written, both or neither, as the catalog lists it."]
      - [reads, SSRGET, ReadSystemRegisterAddress, StatedRegisterRead,
         "A read gives the register that it names, or only takes the trap."]
      - [writes, SSRSET, WriteSystemRegisterAddress, StatedRegisterWrite,
         "A write changes the register that it names, or only takes the trap."]
      - [swap-rights, SSRSWAP, SystemRegisterSwapPermitted, RegisterMayBeSwapped,
         A swap needs the rights both to read and to write.]
      - [swaps, SSRSWAP, SwapSystemRegisterAddress, StatedRegisterSwap,
         "A swap reads and then writes, or only takes the trap."]
      - [timer, SSRGET, RefreshTimerPending, StatedTimerRefresh,
         The timer's interrupt is pending just when a time is set and has come.]
      - [interrupt-end, SSRSET, ClearInterruptPending, StatedInterruptEnd,
         "Ending an interrupt clears its bit, and finds the top one again."]
