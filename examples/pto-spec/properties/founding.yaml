# The contracts that the bundled suite proves of models, on the real machine.
encoding: machine
properties:
  - id: zero-mask-word-is-a-nop
    clause: PTO-ARCH-GM-ACCESS-001
    says: >-
      Any word with a zero PE mask that is accepted only takes a cycle, moves on, and leaves a note
      for the commit.
    call: ExecutePTOInstruction
    from: any
    requires: HasZeroPEMask(instruction, length_bits)
    ensures: >-
      result == PTOInstruction_Executed ==>
      (_PC == old(_PC) + 4 && _LastFault == Fault_None &&
       unchanged_except(_PC, _SystemRegisters.cycle, _LastFault, _FaultAddress,
                        _BundleZeroParticipationSeen))

  - id: zero-mask-word-is-accepted
    call: ExecutePTOInstruction
    from: any
    requires: HasZeroPEMask(instruction, length_bits)
    reachable: result == PTOInstruction_Executed

  - id: zero-mask-commit-is-a-nop
    clause: PTO-ARCH-GM-ACCESS-001
    says: A bundle in which no PE takes part succeeds and changes nothing, whatever its operation.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    from: any
    requires: NoPETakesPart()
    ensures: result && unchanged()

  - id: published-is-allocated-and-initialised
    clause: PTO-B-IOS-SHARED-STATE-001
    says: A Shared register that is published, or merely valid, is allocated and initialised.
    forall: {s: bits(8)}
    invariant: >-
      (SharedTileRecord(s).published || SharedTileRecord(s).descriptor_valid) ==>
      IsAllocatedAndInitialised(SharedTileRecord(s))

  - id: matrix-reads-only-what-is-published
    clause: PTO-B-IOS-SHARED-STATE-001
    says: A matrix operation reads no Shared word when none of its sources is published.
    call: ExecuteBundleTMATMULOperation
    from: any
    requires: BindsOnlyUnpublished()
    ensures: "!called(ReadSharedTileWord)"

  - id: nothing-reads-what-is-not-published
    says: No bundle reads a Shared word when none of its sources is published.
    call: ExecuteBundleSharedTLSUOperation
    from: any
    requires: IsAtDispatch() && BindsOnlyUnpublished()
    ensures: "!called(ReadSharedTileWord)"
    expect: refuted
    finding: >-
      A Shared TSTORE and a TMOV from Shared to Local never ask whether the register is published.
      They read what has been inserted so far, or else the undefined word.
