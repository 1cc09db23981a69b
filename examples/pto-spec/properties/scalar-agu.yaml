encoding: pto
properties:
  - id: $name-stores
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      $name stores $size bytes, little end first, with one relaxed event, and ends a reservation that it
      overlaps. A misaligned or forbidden address only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {a: ModelAddress, address: Word, data: Word, fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      data == Source(instruction[31:27]) &&
      address == Source(instruction[19:15]) +
        LSL(Modified(Source(instruction[24:20]), instruction[26:25], Modifier_Negate), $scale) &&
      fault == FirstOf(Unready(instruction[19:15], instruction[24:20], instruction[31:27]),
        AccessFault(address, $size))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(if IsDataFault(fault) then address else _PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          _Memory[[a]] == old(AfterStore(a, address, $size, data)) &&
          _ReservationValid == old(StaysReserved(address, $size)) &&
          (if _MemoryEventCaptureEnabled
            then IsLogged(old(_MemoryEventCount), MemoryEvent_Store, address, $size,
              data, MemoryOrder_Relaxed)
            else unchanged(_MemoryEventCount, _MemoryEvents)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _Memory, _ReservationValid, _MemoryEventCount, _MemoryEvents[[NextEvent()]])
    each:
      - [name, mask, match, size, scale]
      - [SH, 0x7fff, 0x1049, 2, 1]
      - [SH-U, 0x7fff, 0x5049, 2, 0]
      - [SW, 0x7fff, 0x2049, 4, 2]
      - [SW-U, 0x7fff, 0x6049, 4, 0]
      - [SD-U, 0x7fff, 0x7049, 8, 0]

  - id: $name-stores
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      $name stores $size bytes, little end first, with one relaxed event, and ends a reservation that it
      overlaps. A misaligned or forbidden address only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {a: ModelAddress, address: Word, data: Word, fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      data == Source(instruction[19:15]) &&
      address == Source(instruction[24:20]) + $scale * SInt(instruction[11:7, 31:25]) &&
      fault == FirstOf(Unready(instruction[19:15], instruction[24:20], '00000'),
        AccessFault(address, $size))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(if IsDataFault(fault) then address else _PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          _Memory[[a]] == old(AfterStore(a, address, $size, data)) &&
          _ReservationValid == old(StaysReserved(address, $size)) &&
          (if _MemoryEventCaptureEnabled
            then IsLogged(old(_MemoryEventCount), MemoryEvent_Store, address, $size,
              data, MemoryOrder_Relaxed)
            else unchanged(_MemoryEventCount, _MemoryEvents)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _Memory, _ReservationValid, _MemoryEventCount, _MemoryEvents[[NextEvent()]])
    each:
      - [name, mask, match, size, scale]
      - [SHI, 0x707f, 0x1059, 2, 2]
      - [SHI-U, 0x707f, 0x5059, 2, 1]
      - [SWI, 0x707f, 0x2059, 4, 4]
      - [SWI-U, 0x707f, 0x6059, 4, 1]
      - [SDI, 0x707f, 0x3059, 8, 8]
      - [SDI-U, 0x707f, 0x7059, 8, 1]

  - id: $name-stores
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      $name stores $size bytes, little end first, with one relaxed event, and ends a reservation that it
      overlaps. A misaligned or forbidden address only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {a: ModelAddress, address: Word, data: Word, fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      data == Source(instruction[19:15]) &&
      address == (_PC[63:2] :: '00') + 4 * SInt(instruction[11:7, 31:20]) &&
      fault == FirstOf(Unready(instruction[19:15], '00000', '00000'),
        AccessFault(address, $size))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(if IsDataFault(fault) then address else _PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          _Memory[[a]] == old(AfterStore(a, address, $size, data)) &&
          _ReservationValid == old(StaysReserved(address, $size)) &&
          (if _MemoryEventCaptureEnabled
            then IsLogged(old(_MemoryEventCount), MemoryEvent_Store, address, $size,
              data, MemoryOrder_Relaxed)
            else unchanged(_MemoryEventCount, _MemoryEvents)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _Memory, _ReservationValid, _MemoryEventCount, _MemoryEvents[[NextEvent()]])
    each:
      - [name, mask, match, size]
      - [SH-PCR, 0x707f, 0x1069, 2]
      - [SW-PCR, 0x707f, 0x2069, 4]

  - id: $name-only-hints
    clause: PTO-$name-CACHE-MODEL-001
    covers: $covers
    omits: $omits
    says: >-
      $name takes models 0 to 2, translates nothing, and at most delivers its address.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), l: Word, offset: Word, fault: FaultCode}
    requires: >-
      length_bits == 48 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[35:31]) && offset == $offset &&
      fault == FirstOf(Unready(instruction[35:31], $index, '00000'),
        Illegal(UInt(instruction[15:11]) > 2))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          !called(TranslateDataAddress) &&
          Register(n) == old(AfterDelivery(n, $target, l + offset)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, mask, match, index, offset, target, covers, omits]
      - [HL-PRF, 0x7fff07ff, 0x7009000e, "instruction[40:36]", IndexOffset(instruction), "'00000'", ~, The address leaves no trace.]
      - [HL-PRF-A, 0x707f07ff, 0x7009001e, "instruction[40:36]", IndexOffset(instruction), "instruction[27:23]", full, ~]
      - [HL-PRFI-U, 0x7fff003f, 0x7029000e, "'00000'", "SignExtend{64}(instruction[10:6, 47:36])", "'00000'", ~, The address leaves no trace.]
      - [HL-PRFI-UA, 0x707f003f, 0x7029001e, "'00000'", "SignExtend{64}(instruction[10:6, 47:36])", "instruction[27:23]", full, ~]

  - id: $name-only-hints
    clause: PTO-$name-NONFAULTING-HINT-001
    omits: The address leaves no trace.
    says: >-
      With a ready source $name only retires, whatever its address and RegDst.
    call: ExecutePTOInstruction
    from: any
    forall: {fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      fault == Unready(instruction[19:15], '00000', '00000')
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          !called(TranslateDataAddress) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress)
    each:
      - [name, mask, match]
      - [PRFI-U, 0x707f, 0x7029]
