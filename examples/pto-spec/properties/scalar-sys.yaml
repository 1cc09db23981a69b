encoding: pto
properties:
  - id: $name-needs-ring-0
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      In a system block of ring 0, and with a legal operand, $name records itself and advances the TLB
      epoch. Otherwise it only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {operand: Word, fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      operand == Source($source) &&
      fault == FirstOf(Misplaced(IsInSystemBody()),
        FirstOf(Unready($source, '00000', '00000'), FirstOf(Illegal(_CurrentACR != 0), $check)))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(if IsDataFault(fault) then operand else _PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          _TLBEpoch == old(_TLBEpoch) + 1 && _LastMaintenanceOperation == $operation &&
          _LastMaintenanceOperand == operand &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _TLBEpoch, _LastMaintenanceOperation, _LastMaintenanceOperand)
    each:
      - [name, mask, match, source, check, operation]
      - [TLB-IA, 0xfff07fff, 0x702b, "instruction[19:15]", "Illegal(!IsZero(operand[63:16]))", Maintenance_TLB_IA]
      - [TLB-IV, 0xfff07fff, 0x10702b, "instruction[19:15]", Uncanonical(operand), Maintenance_TLB_IV]
      - [TLB-IAV, 0xfff07fff, 0x20702b, "instruction[19:15]", Uncanonical(operand), Maintenance_TLB_IAV]
      - [TLB-IALL, 0xffffffff, 0x30702b, "'00000'", Fault_None, Maintenance_TLB_IALL]

  - id: $name-snapshots
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      In a Standard or Floating block $name copies all of its source to BPCN. A wrong place is reported
      ahead of a source that is not ready, and a rejection only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      fault == FirstOf(Misplaced(HasTarget()),
        Unready(instruction[19:15], '00000', '00000'))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          _BARG.bpcn == old(Source(instruction[19:15])) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress, _BARG.bpcn)
    each:
      - [name, mask, match]
      - [SETC-TGT, 0xfff07fff, 0x403b]

  - id: $name-has-three-ids
    clause: PTO-$name-DIRECT-IDS-001
    covers: full
    says: >-
      $name pushes the thread pointer, the global pointer or the time on T. Any other ID only takes
      the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), id: "integer {0..31}", fault: FaultCode}
    requires: >-
      length_bits == 16 && (instruction AND $mask[63:0]) == $match[63:0] &&
      id == UInt(instruction[10:6]) &&
      fault == FirstOf(Misplaced(IsInSystemBody()),
        Illegal(!(id IN {0, 1, 16})))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          Register(n) == old(AfterDelivery(n, '11111', DirectRegister(id))) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, mask, match]
      - [C-SSRGET, 0xf83f, 0x802c]

  - id: $name-reads-barg
    clause: PTO-$name-BARG-001
    covers: full
    says: >-
      In a block's body $name delivers BPC, BPCN or the packed control word. Any other ID, and BPCN in
      a block that has none, only take the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), id: "integer {0..4095}", fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      id == UInt(instruction[31:20]) &&
      fault == Misplaced(_BundleActive && _BundleBodyActive && id <= 2 && (id != 1 || HasTarget()))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          Register(n) == old(AfterDelivery(n, instruction[11:7], BlockRegister(id))) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, mask, match]
      - [LSRGET, 0xff07f, 0x303b]

  - id: $name-keeps-to-its-domain
    clause: PTO-$name-ADR-CONTRACT-001
    omits: Which addresses exist, and which may only be read or written, is taken from the generated table, and a trap may write any context register.
    says: >-
      $name runs only in a system block, on a register that allows its access, and from 0xf00 up only
      in ring 0. A rejection only takes the trap.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0]
    ensures: >-
      if result == PTOInstruction_Executed
      then old(IsInSystemBody() && MayAccessRegister(instruction[31:20], $reads, $writes))
      else
        unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
          _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
          _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
    each:
      - [name, mask, match, reads, writes]
      - [SSRGET, 0xff07f, 0x3b, TRUE, FALSE]
      - [SSRSET, 0x7fff, 0x103b, FALSE, TRUE]
      - [SSRSWAP, 0x707f, 0x203b, TRUE, TRUE]
