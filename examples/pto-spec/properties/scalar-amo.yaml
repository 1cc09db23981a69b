encoding: pto
properties:
  - id: $name-updates-atomically
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      $name checks its address, and then reads and writes $size bytes with one atomic event in the order
      that it names. A misaligned or forbidden address only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {a: ModelAddress, address: Word, x: "bits(8 * $size)", y: "bits(8 * $size)", fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      address == Source(instruction[19:15]) &&
      x == Loaded(address, $size)[0 +: 8 * $size] && y == Source(instruction[24:20])[0 +: 8 * $size] &&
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
          _Memory[[a]] == old(AfterStore(a, address, $size, ZeroExtend{64}($value))) &&
          _ReservationValid == old(StaysReserved(address, $size)) &&
          (if _MemoryEventCaptureEnabled
            then IsLogged(old(_MemoryEventCount), MemoryEvent_Atomic, address, $size,
              ZeroExtend{64}($value), OrderOf(instruction[26], instruction[25]))
            else unchanged(_MemoryEventCount, _MemoryEvents)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _Memory, _ReservationValid, _MemoryEventCount, _MemoryEvents[[NextEvent()]])
    each:
      - [name, mask, match, size, value]
      - [SD-XOR, 0xf4007fff, 0x3000500b, 8, x XOR y]
      - [SW-ADD, 0xf4007fff, 0x300b, 4, x + y]
      - [SW-AND, 0xf4007fff, 0x1000300b, 4, x AND y]
      - [SW-OR, 0xf4007fff, 0x2000300b, 4, x OR y]
      - [SW-XOR, 0xf4007fff, 0x3000300b, 4, x XOR y]
      - [SW-SMAX, 0xf4007fff, 0x4000300b, 4, if SInt(x) > SInt(y) then x else y]
      - [SW-SMIN, 0xf4007fff, 0x5000300b, 4, if SInt(x) < SInt(y) then x else y]
      - [SW-UMAX, 0xf4007fff, 0x6000300b, 4, if UInt(x) > UInt(y) then x else y]
      - [SW-UMIN, 0xf4007fff, 0x7000300b, 4, if UInt(x) < UInt(y) then x else y]

  - id: $name-swaps-atomically
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      $name checks its address, and then reads and writes $size bytes with one atomic event in the order
      that it names, and delivers the old value.
      A misaligned or forbidden address only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), a: ModelAddress, address: Word, x: "bits(8 * $size)", y: "bits(8 * $size)", fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      address == Source(instruction[19:15]) &&
      x == Loaded(address, $size)[0 +: 8 * $size] && y == Source(instruction[24:20])[0 +: 8 * $size] &&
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
          Register(n) == old(AfterDelivery(n, instruction[11:7], $extend{64}(x))) &&
          _Memory[[a]] == old(AfterStore(a, address, $size, ZeroExtend{64}(y))) &&
          _ReservationValid == old(StaysReserved(address, $size)) &&
          (if _MemoryEventCaptureEnabled
            then IsLogged(old(_MemoryEventCount), MemoryEvent_Atomic, address, $size,
              ZeroExtend{64}(y), OrderOf(instruction[26], instruction[25]))
            else unchanged(_MemoryEventCount, _MemoryEvents)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _Memory, _ReservationValid, _MemoryEventCount, _MemoryEvents[[NextEvent()]],
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, mask, match, size, extend]
      - [SWAPB, 0xf000707f, 0x600b, 1, ZeroExtend]
      - [SWAPH, 0xf000707f, 0x1000600b, 2, ZeroExtend]
      - [SWAPW, 0xf000707f, 0x2000600b, 4, SignExtend]
      - [SWAPD, 0xf000707f, 0x3000600b, 8, ZeroExtend]
