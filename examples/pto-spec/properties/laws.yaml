# Laws of the whole machine. Each is about every word, or about every state after reset.
encoding: machine
properties:
  # Faults.

  - id: scalar-fault-is-precise
    clause: PTO-ARCH-COMMIT-EVENT-CONFORMANCE-001
    says: A rejected scalar word changes no register and no memory, unless it commits an operation.
    call: ExecuteScalarInstruction
    from: any
    requires: "!_BundleOperation.valid"
    ensures: result == ScalarExecution_Rejected ==> unchanged(_PEGPRs, _Memory, _TQueue, _UQueue)

  - id: rejected-exactly-on-a-fault
    says: A scalar word is rejected if and only if it leaves a fault.
    call: ExecuteScalarInstruction
    from: any
    ensures: result == ScalarExecution_Rejected <=> _LastFault != Fault_None

  # Time and the PC.

  - id: every-attempt-takes-a-cycle
    says: Every word, accepted or not, advances the cycle counter by one.
    call: ExecutePTOInstruction
    from: any
    ensures: _SystemRegisters.cycle == old(_SystemRegisters.cycle) + 1

  - id: scalar-words-fall-through
    says: An accepted scalar word moves the PC on by its own length.
    call: ExecuteScalarInstruction
    from: any
    requires: "!_BundleOperation.valid"
    ensures: result == ScalarExecution_Executed ==> _PC == old(_PC) + length_bits DIV 8
    except: [J, JR, ACRE]

  # Registers.

  - id: r0-is-zero
    says: No PE's register 0 ever holds anything but zero.
    forall: {pe: MemoryAgentId}
    invariant: IsZero(_PEGPRs[[pe]][[0]])

  - id: no-word-changes-the-pe
    clause: PTO-ARCH-STATE-CLOSURE-001
    says: No word changes which PE is running, or whether memory events are recorded.
    call: ExecutePTOInstruction
    from: any
    ensures: unchanged(_CurrentMemoryAgent, _MemoryEventCaptureEnabled)

  # Privilege.

  - id: core-state-holds-the-ring
    says: The low four bits of CORE_STATE are always the current ring.
    invariant: UInt(_SystemRegisters.core_state[3:0]) == _CurrentACR

  - id: manager-registers-need-ring-0
    says: Outside ring 0, writing a system register from 0xf00 up is illegal and does not reach it.
    call: WriteSystemRegisterAddress
    from: any
    requires: _CurrentACR != 0 && UInt(address[11:0]) >= 0xf00
    ensures: >-
      _LastFault == Fault_IllegalInstruction && _CurrentACR == 1 &&
      unchanged(_ExtendedSystemRegisters[[0x0f01]], _ExtendedSystemRegisters[[0x1f01]])

  - id: ring-0-is-entered-only-by-a-trap
    says: A scalar word that is accepted outside ring 0 does not end in ring 0.
    call: ExecuteScalarInstruction
    from: any
    requires: _CurrentACR != 0 && !_BundleOperation.valid
    ensures: result == ScalarExecution_Executed ==> _CurrentACR != 0
    except: [ACRE]
    expect: refuted
    finding: >-
      CORE_STATE lies below 0xf00, so every ring may write it, and the write sets the current ring
      from its low four bits. Any program in a system block can make itself ring 0.

  # Reserved encodings.

  - id: word-with-no-form-is-illegal
    clause: PTO-ARCH-ENCODING-OWNERSHIP-001
    says: A word that no decoder knows is an illegal instruction, and changes no data.
    call: ExecutePTOInstruction
    from: any
    requires: HasNoForm(instruction, length_bits)
    ensures: >-
      result == PTOInstruction_Rejected && _LastFault == Fault_IllegalInstruction &&
      _FaultAddress == old(_PC) && unchanged(_PEGPRs, _Memory, _Tiles, _SharedTiles, _BARG)

  - id: reserved-roots-have-no-form
    clause: PTO-ARCH-ENCODING-OWNERSHIP-001
    says: No form is assigned in the vector, B.TEXT or conditional-branch roots.
    call: HasNoForm
    from: any
    requires: >-
      (length_bits == 64 && VectorExtensionRoot64Reserved(instruction[31:0])) ||
      (length_bits == 32 && (BTextExtensionRoot32Reserved(instruction[31:0]) ||
                             ConditionalBranchExtensionRoot32Reserved(instruction[31:0])))
    ensures: result

  # Traps.

  - id: trap-saves-its-context
    clause: PTO-REQ-STATE-001
    says: A fault enters ring 0 or 1, and saves there where it came from.
    call: SetFault
    from: any
    requires: code != Fault_None
    ensures: >-
      _CurrentACR == (if old(_CurrentACR) == 0 then 0 else 1) &&
      _TrapContexts[[_CurrentACR]].valid && _TrapContexts[[_CurrentACR]].tpc == old(_PC) &&
      _TrapContexts[[_CurrentACR]].source_acr == old(_CurrentACR) &&
      _ACRTrapArgument0[[_CurrentACR]] == address

  - id: recovery-undoes-a-trap
    clause: PTO-REQ-STATE-001
    says: >-
      From any reachable state, recovering from a trap restores everything but the trap's record
      and bit 4 of CORE_STATE.
    call: TrapAndRecover
    requires: code != Fault_None
    ensures: >-
      result ==> unchanged_except(
        _LastFault, _FaultAddress, _TrapContexts, _ExtendedSystemRegisters, _ACRTrapAsynchronous,
        _ACRTrapArgumentValid, _ACRTrapCause, _ACRTrapNumber, _ACRTrapArgument0,
        _SystemRegisters.core_state[4])

  - id: recovery-restores-core-state
    says: Recovering from a trap restores CORE_STATE.
    call: TrapAndRecover
    from: any
    requires: code != Fault_None && UInt(_SystemRegisters.core_state[3:0]) == _CurrentACR
    ensures: result ==> unchanged(_SystemRegisters.core_state)
    expect: refuted
    finding: >-
      The trap saves CORE_STATE with bit 4 replaced by whether a block's body is running, and the
      recovery copies that word back whole.

  - id: trap-can-be-recovered
    call: TrapAndRecover
    from: init
    requires: code != Fault_None
    reachable: result
