encoding: pto
properties:
  - id: fault-takes-its-trap
    clause: PTO-REQ-STATE-001
    says: A fault saves the context, records its number and address, and enters its ring's handler.
    omits: That no other state is visible. These properties are about traps alone.
    same: [SetFault, StatedTrap]
    from: any
    requires: code != Fault_None

  - id: trap-saves-all-of-its-context
    clause: PTO-REQ-STATE-001
    says: >-
      A trap saves every part of the program's control state, its queues and its open block, and
      changes none of them.
    forall: {other: SystemRegisterFileIndex}
    call: SaveTrapContext
    from: any
    ensures: >-
      _TrapContexts[[target]] == LiveContext(source) &&
      SavedContext(target) == ContextToSave(source) &&
      Banked(target, 0xf40)[4] == '1' && IsZero(Banked(target, 0xf40)[63:15]) &&
      IsZero(Banked(target, 0xf4d)) && IsZero(Banked(target, 0xf4e)) &&
      unchanged_except(_TrapContexts[[target]], _ExtendedSystemRegisters) &&
      ((other - 4096 * target) IN {0xf00, 0xf40..0xf4e} ||
       unchanged(_ExtendedSystemRegisters[[other]]))

  - id: recovery-restores-all-of-the-context
    clause: PTO-REQ-STATE-001
    says: >-
      Whatever the handler has done since, recovery brings back every part of a sound context, and
      uses it up. With any other context it changes nothing.
    forall: {other: SystemRegisterFileIndex}
    call: RecoverTrapContext
    from: any
    ensures: >-
      result == old(StatedRecoverable(target)) &&
      (if result then
         LiveContext(_CurrentACR) == old(SavedContext(target)) && !_TrapContexts[[target]].valid &&
         Banked(target, 0xf40) == (old(Banked(target, 0xf40)) AND NOT 0x10[63:0]) &&
         (other == BankedAt(target, 0xf40) || unchanged(_ExtendedSystemRegisters[[other]])) &&
         unchanged(_PEGPRs, _Memory, _Tiles, _SharedTiles, _LastFault)
       else unchanged())

  - id: $what-never-fails
    clause: PTO-REQ-STATE-001
    says: It ends without a dynamic error in any state.
    safe: $function
    from: any
    each:
      - [what, function]
      - [saving-a-context, SaveTrapContext]
      - [recovering-a-context, RecoverTrapContext]

  - id: acre-ends-a-system-block
    clause: PTO-ACRE-IMPLICIT-STOP-001
    says: >-
      ACRE runs only in the body of a system block, and only with request 0 or 1. It makes that
      request, and does not move the PC on from where the request leaves it.
    omits: A block that is of the system kind and yet holds a tile or fixed-point operation.
    same: [ExecutePTOInstruction, StatedAcre]
    from: any
    requires: >-
      length_bits == 32 && (instruction AND 0xff0fffff[63:0]) == 0x100302b[63:0] &&
      _BundleOperation.operation_class == BundleOperation_Control

  - id: acre-$what
    clause: PTO-ACRE-IMPLICIT-STOP-001
    says: $says
    call: ArchitectureEnterRequest
    from: any
    requires: >-
      IsInSystemBody() && _BundleOperation.operation_class == BundleOperation_Control &&
      _LastFault == Fault_None
    ensures: $ensures
    each:
      - [what, says, ensures]
      - - validates-commits-and-recovers
        - The request is checked, then the context, and then the block is committed. Recovery is last.
        - >-
          _LastFault == old(FaultOfReturn(request_type)) &&
          called(CompleteBundleAt) ==
            old(UInt(request_type) <= 1 && StatedRecoverable(_CurrentACR)) &&
          called(RecoverTrapContext) == (_LastFault == Fault_None) &&
          before(CompleteBundleAt, RecoverTrapContext)
      - - restores-the-context
        - Either request, if it succeeds, restores all of the context, uses it up and is recorded.
        - >-
          _LastFault == Fault_None ==> (
            LiveContext(_CurrentACR) == old(SavedContext(_CurrentACR)) &&
            !_TrapContexts[[old(_CurrentACR)]].valid &&
            _ArchitectureRequestEpoch == old(_ArchitectureRequestEpoch) + 1 &&
            _ControlRequestOperand == old(_ControlRequestOperand[63:4]) :: request_type)
      - - recovers-nothing-on-a-fault
        - A request that fails restores no queue and is not recorded. The context's record is kept.
        - >-
          _LastFault != Fault_None ==> (
            unchanged(_TQueue, _UQueue, _ReturnAddress, _PredicateRegisters,
                      _ArchitectureRequestEpoch, _ControlRequestOperand) &&
            (old(UInt(request_type) <= 1 && _TrapContexts[[_CurrentACR]].valid) ==>
               _TrapContexts[[old(_CurrentACR)]] == old(_TrapContexts[[_CurrentACR]])))

  - id: acre-never-fails
    clause: PTO-ACRE-IMPLICIT-STOP-001
    says: Committing a system block never spoils the context that was found sound.
    safe: ArchitectureEnterRequest
    from: any
    requires: IsInSystemBody() && _BundleOperation.operation_class == BundleOperation_Control

  - id: failed-acre-keeps-the-context
    clause: PTO-ACRE-IMPLICIT-STOP-001
    says: An ACRE whose commit fails has not used up the context, so the address to return to is kept.
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && instruction == 0x100302b[63:0] && _CurrentACR == 1 &&
      IsInSystemBody() && !_SystemBlockTerminalPending && !_BundleOperation.valid &&
      StatedRecoverable(1)
    ensures: result == PTOInstruction_Rejected ==> unchanged(Banked(1, 0xf43))
    expect: refuted
    finding: >-
      The commit's own trap saves a new context. ACRE puts back the record of the old one, but not
      its copy in the system registers, which is where recovery takes the PC from.
