encoding: pto
properties:
  - id: $name-delivers
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      $name reads its two registers, delivers its result, retires and changes nothing else.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), l: Word, r: Word, fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[19:15]) && r == Source(instruction[24:20]) &&
      fault == Unready(instruction[19:15], instruction[24:20], '00000')
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          Register(n) == old(AfterDelivery(n, instruction[11:7], $value)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, mask, match, value]
      - [SLL, 0xfe00707f, 0x7005, "LSL(l, UInt(r[5:0]))"]
      - [SRL, 0xfe00707f, 0x5005, "LSR(l, UInt(r[5:0]))"]
      - [SRA, 0xfe00707f, 0x6005, "ASR(l, UInt(r[5:0]))"]
      - [SLLW, 0xfe00707f, 0x7025, "SignExtend{64}(LSL(l[31:0], UInt(r[4:0])))"]
      - [SRLW, 0xfe00707f, 0x5025, "SignExtend{64}(LSR(l[31:0], UInt(r[4:0])))"]
      - [SRAW, 0xfe00707f, 0x6025, "SignExtend{64}(ASR(l[31:0], UInt(r[4:0])))"]
      - [SUB, 0x707f, 0x1005, "l - Shifted(r, instruction, FALSE)"]
      - [SUBW, 0x707f, 0x1025, "SignExtend{64}((l - Shifted(r, instruction, FALSE))[31:0])"]
      - [XOR, 0x707f, 0x4005, "l XOR Shifted(r, instruction, TRUE)"]
      - [XORW, 0x707f, 0x4025, "SignExtend{64}((l XOR Shifted(r, instruction, TRUE))[31:0])"]

  - id: $name-delivers
    clause: PTO-$name-ADR-CONTRACT-001
    covers: full
    says: >-
      $name reads its register and its immediate, delivers its result, retires and
      changes nothing else.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), l: Word, k: bits(12), fault: FaultCode}
    requires: >-
      length_bits == 32 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[19:15]) && k == instruction[31:20] &&
      fault == Unready(instruction[19:15], '00000', '00000')
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          Register(n) == old(AfterDelivery(n, instruction[11:7], $value)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, mask, match, value]
      - [SLLI, 0xfc00707f, 0x7015, "LSL(l, UInt(k[5:0]))"]
      - [SRLI, 0xfc00707f, 0x5015, "LSR(l, UInt(k[5:0]))"]
      - [SRAI, 0xfc00707f, 0x6015, "ASR(l, UInt(k[5:0]))"]
      - [SLLIW, 0xfe00707f, 0x7035, "SignExtend{64}(LSL(l[31:0], UInt(k[4:0])))"]
      - [SRLIW, 0xfe00707f, 0x5035, "SignExtend{64}(LSR(l[31:0], UInt(k[4:0])))"]
      - [SRAIW, 0xfe00707f, 0x6035, "SignExtend{64}(ASR(l[31:0], UInt(k[4:0])))"]
      - [SUBI, 0x707f, 0x1015, l - UInt(k)]
      - [SUBIW, 0x707f, 0x1035, "SignExtend{64}(l[31:0] - UInt(k))"]
      - [XORI, 0x707f, 0x4015, "l XOR SignExtend{64}(k)"]
      - [XORIW, 0x707f, 0x4035, "SignExtend{64}((l XOR SignExtend{64}(k))[31:0])"]

  - id: $name-delivers
    clause: PTO-$name-CONTRACT-001
    covers: full
    says: >-
      $name joins its 24-bit immediate, delivers its result, retires and changes nothing else.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), l: Word, k: bits(24), fault: FaultCode}
    requires: >-
      length_bits == 48 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[35:31]) && k == instruction[15:4, 47:36] &&
      fault == Unready(instruction[35:31], '00000', '00000')
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          Register(n) == old(AfterDelivery(n, instruction[27:23], $value)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, mask, match, value]
      - [HL-ADDI, 0x707f000f, 0x15000e, l + UInt(k)]
      - [HL-ADDIW, 0x707f000f, 0x35000e, "SignExtend{64}((l + UInt(k))[31:0])"]
      - [HL-SUBI, 0x707f000f, 0x1015000e, l - UInt(k)]
      - [HL-SUBIW, 0x707f000f, 0x1035000e, "SignExtend{64}((l - UInt(k))[31:0])"]
      - [HL-ANDI, 0x707f000f, 0x2015000e, "l AND SignExtend{64}(k)"]
      - [HL-ANDIW, 0x707f000f, 0x2035000e, "SignExtend{64}((l AND SignExtend{64}(k))[31:0])"]
      - [HL-ORI, 0x707f000f, 0x3015000e, "l OR SignExtend{64}(k)"]
      - [HL-ORIW, 0x707f000f, 0x3035000e, "SignExtend{64}((l OR SignExtend{64}(k))[31:0])"]
      - [HL-XORI, 0x707f000f, 0x4015000e, "l XOR SignExtend{64}(k)"]
      - [HL-XORIW, 0x707f000f, 0x4035000e, "SignExtend{64}((l XOR SignExtend{64}(k))[31:0])"]

  - id: $name-delivers-in-order
    clause: PTO-$name-$kind-001
    covers: full
    says: >-
      $name reads both registers, delivers one result and then the other, retires and changes
      nothing else.
    call: ExecutePTOInstruction
    from: any
    forall: {n: bits(5), l: Word, r: Word, k: "integer {0..127}", fault: FaultCode}
    requires: >-
      length_bits == 48 && (instruction AND $mask[63:0]) == $match[63:0] &&
      l == Source(instruction[35:31]) && r == Source(instruction[40:36]) &&
      k == UInt(instruction[47:41]) && fault == Unready(instruction[35:31], instruction[40:36], '00000')
    ensures: >-
      if fault != Fault_None then
        IsRefused(result, fault, old(_PC)) &&
          unchanged_except(_PC, _CurrentACR, _SystemRegisters.core_state[3:0], _SystemRegisters.cycle,
            _LastFault, _FaultAddress, _TrapContexts, _ACRTrapAsynchronous, _ACRTrapArgumentValid,
            _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0, _ExtendedSystemRegisters)
      else
        IsRetired(result, old(_PC), length_bits) &&
          Register(n) ==
            old(AfterBoth(n, instruction[27:23], $first, instruction[15:11], $second)) &&
          unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
            _PEGPRs[[_CurrentMemoryAgent]], _TQueue, _TQueueValid,
            _UQueue, _UQueueValid)
    each:
      - [name, kind, mask, match, first, second]
      - [HL-CCATW, CONTRACT, 0x707f07ff, 0x205d000e, "SignExtend{64}(LSR(l[31:0] :: r[31:0], k)[31:0])", "SignExtend{64}(LSR(l[31:0] :: r[31:0], k)[63:32])"]
      - [HL-REM, RESULT-ORDER, 0xfe00707f07ff, 0x4057000e, "Remainder(SInt(l), SInt(r))[63:0]", "Quotient(SInt(l), SInt(r))[63:0]"]
      - [HL-REMU, RESULT-ORDER, 0xfe00707f07ff, 0x5057000e, "Remainder(UInt(l), UInt(r))[63:0]", "Quotient(UInt(l), UInt(r))[63:0]"]
      - [HL-REMW, RESULT-ORDER, 0xfe00707f07ff, 0x6057000e, "SignExtend{64}(Remainder(SInt(l[31:0]), SInt(r[31:0]))[31:0])", "SignExtend{64}(Quotient(SInt(l[31:0]), SInt(r[31:0]))[31:0])"]
      - [HL-REMUW, RESULT-ORDER, 0xfe00707f07ff, 0x7057000e, "SignExtend{64}(Remainder(UInt(l[31:0]), UInt(r[31:0]))[31:0])", "SignExtend{64}(Quotient(UInt(l[31:0]), UInt(r[31:0]))[31:0])"]
