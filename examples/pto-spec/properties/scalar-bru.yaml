encoding: pto
properties:
  - id: $name-sets-once
    clause: PTO-$name-CONDITIONAL-SETTER-001
    covers: full
    says: >-
      $name runs only in the body of a Conditional block whose shared marker is clear. It then sets
      the commit argument, TAKEN and the marker together, and a rejection only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {l: Word, r: Word, fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[19:15]) &&
      r == Modified(Source(instruction[24:20]), instruction[26:25], $last) &&
      fault == FirstOf(Misplaced(MaySetCondition()),
        Unready(instruction[19:15], instruction[24:20], '00000'))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          IsConditionSet($holds) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _CommitArgument, _BARG.taken, _BundleConditionSet)
    each:
      - [name, mask, match, last, holds]
      - [SETC-EQ, 0xf8007fff, 0x65, Modifier_None, l == r]
      - [SETC-NE, 0xf8007fff, 0x1065, Modifier_None, l != r]
      - [SETC-LT, 0xf8007fff, 0x4065, Modifier_None, SInt(l) < SInt(r)]
      - [SETC-GE, 0xf8007fff, 0x5065, Modifier_None, SInt(l) >= SInt(r)]
      - [SETC-LTU, 0xf8007fff, 0x6065, Modifier_None, UInt(l) < UInt(r)]
      - [SETC-GEU, 0xf8007fff, 0x7065, Modifier_None, UInt(l) >= UInt(r)]
      - [SETC-AND, 0xf8007fff, 0x2065, Modifier_Not, "!IsZero(l AND r)"]
      - [SETC-OR, 0xf8007fff, 0x3065, Modifier_Not, "!IsZero(l OR r)"]

  - id: $name-sets-once
    clause: PTO-$name-CONDITIONAL-SETTER-001
    covers: full
    says: >-
      $name runs only in the body of a Conditional block whose shared marker is clear. It then sets
      the commit argument, TAKEN and the marker together, and a rejection only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {l: Word, k: Word, fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[19:15]) &&
      k == LSL($extend{64}(instruction[31:20]), UInt(instruction[11:7])) &&
      fault == FirstOf(Misplaced(MaySetCondition()),
        Unready(instruction[19:15], '00000', '00000'))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          IsConditionSet($holds) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _CommitArgument, _BARG.taken, _BundleConditionSet)
    each:
      - [name, mask, match, extend, holds]
      - [SETC-EQI, 0x707f, 0x75, SignExtend, l == k]
      - [SETC-NEI, 0x707f, 0x1075, SignExtend, l != k]
      - [SETC-LTI, 0x707f, 0x4075, SignExtend, SInt(l) < SInt(k)]
      - [SETC-GEI, 0x707f, 0x5075, SignExtend, SInt(l) >= SInt(k)]
      - [SETC-LTUI, 0x707f, 0x6075, ZeroExtend, UInt(l) < UInt(k)]
      - [SETC-GEUI, 0x707f, 0x7075, ZeroExtend, UInt(l) >= UInt(k)]
      - [SETC-ANDI, 0x707f, 0x2075, SignExtend, "!IsZero(l AND k)"]
      - [SETC-ORI, 0x707f, 0x3075, SignExtend, "!IsZero(l OR k)"]

  - id: $name-sets-once
    clause: PTO-$name-CONDITIONAL-SETTER-001
    covers: full
    says: >-
      $name runs only in the body of a Conditional block whose shared marker is clear. It then sets
      the commit argument, TAKEN and the marker together, and a rejection only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {l: Word, k: Word, fault: FaultCode}
    requires: >-
      length_bits == 48 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[35:31]) &&
      k == LSL($extend{64}(instruction[15:4, 47:36]), UInt(instruction[27:23])) &&
      fault == FirstOf(Misplaced(MaySetCondition()),
        Unready(instruction[35:31], '00000', '00000'))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          IsConditionSet($holds) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _CommitArgument, _BARG.taken, _BundleConditionSet)
    each:
      - [name, mask, match, extend, holds]
      - [HL-SETC-EQI, 0x707f000f, 0x75000e, SignExtend, l == k]
      - [HL-SETC-NEI, 0x707f000f, 0x1075000e, SignExtend, l != k]
      - [HL-SETC-LTI, 0x707f000f, 0x4075000e, SignExtend, SInt(l) < SInt(k)]
      - [HL-SETC-GEI, 0x707f000f, 0x5075000e, SignExtend, SInt(l) >= SInt(k)]
      - [HL-SETC-LTUI, 0x707f000f, 0x6075000e, ZeroExtend, UInt(l) < UInt(k)]
      - [HL-SETC-GEUI, 0x707f000f, 0x7075000e, ZeroExtend, UInt(l) >= UInt(k)]
      - [HL-SETC-ANDI, 0x707f000f, 0x2075000e, SignExtend, "!IsZero(l AND k)"]
      - [HL-SETC-ORI, 0x707f000f, 0x3075000e, SignExtend, "!IsZero(l OR k)"]

  - id: $name-sets-once
    clause: PTO-$name-CONDITIONAL-SETTER-001
    covers: full
    says: >-
      $name runs only in the body of a Conditional block whose shared marker is clear. It then sets
      the commit argument, TAKEN and the marker together, and a rejection only takes the trap.
    call: ExecutePTOInstruction
    from: any
    forall: {l: Word, r: Word, fault: FaultCode}
    requires: >-
      length_bits == 16 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[10:6]) && r == Source(instruction[15:11]) &&
      fault == FirstOf(Misplaced(MaySetCondition()),
        Unready(instruction[10:6], instruction[15:11], '00000'))
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          IsConditionSet($holds) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _CommitArgument, _BARG.taken, _BundleConditionSet)
    each:
      - [name, mask, match, holds]
      - [C-SETC-EQ, 0x3f, 0x26, l == r]
      - [C-SETC-NE, 0x3f, 0x36, l != r]

  - id: $name-adds-pages
    clause: PTO-$name-PAGE-001
    covers: full
    says: >-
      $name delivers TPC plus 4096 times its signed immediate, retires and changes nothing else.
      RegDst 10 is another instruction.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), fault: FaultCode}
    requires: >-
      length_bits == 48 && (instruction AND $mask[63:0]) == $match[63:0] &&
      instruction[27:23] != '01010' && fault == Unready('00000', '00000', '00000')
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          Register(n) == old(AfterDelivery(n, instruction[27:23], _PC + SInt(instruction[15:4, 47:28]) * 4096)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, mask, match]
      - [HL-ADDTPC, 0x7f000f, 0x7000e]

  - id: $name-sets-the-return-address
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      $name puts TPC plus twice its signed immediate in ra and in the retained return address, retires
      and changes nothing else.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), target: Word, fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      target == _PC + 2 * SInt(instruction[31:12]) &&
      fault == Unready('00000', '00000', '00000')
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          Register(n) == old(AfterDelivery(n, '01010', target)) && _ReturnAddress == target &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid, _ReturnAddress)
    each:
      - [name, mask, match]
      - [SETRET, 0xfff, 0x507]
