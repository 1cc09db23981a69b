# Bundle dispatch as v0.58.3 has it, with every real callee.
encoding: pto
properties:
  - id: zero-mask-runs-no-handler
    says: On the generic path, a zero mask succeeds and changes nothing.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    from: any
    requires: >-
      IsAtDispatch() && !SelectsItsOwnHandler() && !BundleSharedBindingsUnconsumed() &&
      OperationIsKnown() && SelectedBundleTileMaskIsZero()
    ensures: result && unchanged()

  - id: at-most-one-handler
    says: At most one handler runs, once, and the generic one only if no other is selected.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    from: any
    ensures: >-
      calls(ExecuteBundleTMATMULOperation) + calls(ExecuteBundleCubeTransportOperation) +
      calls(ExecuteBundleGMOVOperation) + calls(ExecuteBundleMGATHERCASOperation) +
      calls(ExecuteBundleMGATHERMASKOperation) + calls(ExecuteBundleMGATHEROperation) +
      calls(ExecuteBundleMSCATTEROperation) + calls(ExecuteBundleMSCATTERMASKOperation) +
      calls(ExecuteBundleTPREFETCHOperation) + calls(ExecuteBundleSharedTLSUOperation) +
      calls(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) <= 1 &&
      (called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) ==>
       !old(SelectsItsOwnHandler()))

  - id: checks-precede-allocation
    says: On the generic path, the bindings and the masks are checked before anything is allocated.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    from: any
    requires: IsAtDispatch() && !SelectsItsOwnHandler()
    ensures: >-
      before(BundleOperationBindingsComplete, ResolveBundleTileDestinationsForOperation) &&
      before(SelectedBundleTileMasksLegal, ResolveBundleTileDestinationsForOperation) &&
      before(ResolveBundleTileDestinationsForOperation,
             ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules)

  - id: fault-priority
    says: >-
      If no handler is selected, a Shared binding that is not consumed gives a TileLegality fault.
      Only then does an unknown operation give an IllegalInstruction fault.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    from: any
    requires: >-
      IsAtDispatch() && !SelectsItsOwnHandler() && !NoPETakesPart() &&
      (BundleSharedBindingsUnconsumed() || !OperationIsKnown())
    ensures: >-
      !result && unchanged(_Tiles, _SharedTiles, _Memory) &&
      _LastFault == (if old(BundleSharedBindingsUnconsumed()) then Fault_TileLegality
                     else Fault_IllegalInstruction)

  - id: success-has-no-fault
    says: A dispatch that succeeds leaves no fault.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    from: any
    requires: IsAtDispatch()
    ensures: result ==> _LastFault == Fault_None

  - id: failed-handler-rolls-back
    says: When the generic handler has run and the dispatch fails, the destinations are freed.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    from: any
    ensures: >-
      (called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) && !result) ==>
      called(RollBackBundleTileDestinations)

  - id: far-equals-local
    says: A far bundle gives the same result and state as a local one.
    same:
      - ExecuteFarBundleTileOperationWithAcceptedApplicabilityRules
      - ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules
    from: any
