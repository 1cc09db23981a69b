# The vocabulary (CallerGuarantees, HandlerDue and so on) is in models/pto/dispatch/contracts.asl.
encoding: bundle-dispatch
properties:
  # Bundles with nothing to do.

  - id: zero-participation-is-a-nop
    says: >-
      A bundle with the zero marker and no binding succeeds, runs nothing that has an effect, and
      changes nothing.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && IsZeroParticipation()
    ensures: >-
      result && unchanged() && !called(SetFault) && !called(BundleProducerEffectEligible) &&
      !called(PrepareSelectedBundleStage2) && !called(SelectedBundleTileDataAttributesLegal) &&
      !called(ReuseBundleLocalGenerationDestination) &&
      !called(ResolveBundleTileDestinationsForOperation) &&
      !called(ExecuteBundleTMATMULOperation) && !called(ExecuteBundleCubeTransportOperation) &&
      !called(ExecuteBundleGMOVOperation) && !called(ExecuteBundleMGATHERCASOperation) &&
      !called(ExecuteBundleMGATHERMASKOperation) && !called(ExecuteBundleMGATHEROperation) &&
      !called(ExecuteBundleMSCATTEROperation) && !called(ExecuteBundleMSCATTERMASKOperation) &&
      !called(ExecuteBundleTPREFETCHOperation) && !called(ExecuteBundleSharedTLSUOperation) &&
      !called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) &&
      !called(CommitBundleLocalGeneration) && !called(RetireBundleConsumerDependencies) &&
      !called(FinalizeBundleTileAttempt) && !called(RollBackBundleTileDestinations) &&
      !called(DiscardBundleSubviewMaterializations) &&
      !called(AbortBundleLocalGenerationsForBundle) &&
      !called(AbortBundleSharedGenerationsForBundle)

  - id: zero-mask-runs-no-handler
    says: On the generic path, a zero mask succeeds with no handler, no destination and no commit.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && TakesGenericPath() && SelectedBundleTileMaskIsZero()
    ensures: >-
      result &&
      unchanged(_LastFault, _BundleResources.destinations, _BundleResources.recorded_writers) &&
      !called(ReuseBundleLocalGenerationDestination) &&
      !called(ResolveBundleTileDestinationsForOperation) &&
      !called(ExecuteBundleTMATMULOperation) && !called(ExecuteBundleCubeTransportOperation) &&
      !called(ExecuteBundleGMOVOperation) && !called(ExecuteBundleMGATHERCASOperation) &&
      !called(ExecuteBundleMGATHERMASKOperation) && !called(ExecuteBundleMGATHEROperation) &&
      !called(ExecuteBundleMSCATTEROperation) && !called(ExecuteBundleMSCATTERMASKOperation) &&
      !called(ExecuteBundleTPREFETCHOperation) && !called(ExecuteBundleSharedTLSUOperation) &&
      !called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) &&
      !called(CommitBundleLocalGeneration)

  # The readiness gate.

  - id: matrix-waits-for-publication
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: The matrix handler runs only if every Shared source is ready and published.
    forall: {slot: "integer {0..3}"}
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && IsSharedSource(slot)
    ensures: >-
      called(ExecuteBundleTMATMULOperation) ==>
      old(BoundRecord(slot).whole_parent_ready && BoundRecord(slot).published)

  - id: waiting-is-not-a-fault
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: A bundle that waits at the readiness gate sets no fault and keeps its bindings.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && WaitsAtReadinessGate()
    ensures: >-
      !result && _LastFault == Fault_None &&
      unchanged(_BundleOperation, _BundleTileBindings, _BundleSharedBindings)

  # What runs, and in what order.

  - id: at-most-one-handler
    says: At most one handler runs, once, and it is the first one selected.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    ensures: >-
      calls(ExecuteBundleTMATMULOperation) + calls(ExecuteBundleCubeTransportOperation) +
      calls(ExecuteBundleGMOVOperation) + calls(ExecuteBundleMGATHERCASOperation) +
      calls(ExecuteBundleMGATHERMASKOperation) + calls(ExecuteBundleMGATHEROperation) +
      calls(ExecuteBundleMSCATTEROperation) + calls(ExecuteBundleMSCATTERMASKOperation) +
      calls(ExecuteBundleTPREFETCHOperation) + calls(ExecuteBundleSharedTLSUOperation) +
      calls(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) <= 1 &&
      (called(ExecuteBundleTMATMULOperation) ==> old(HandlerDue()) == Handler_Matrix) &&
      (called(ExecuteBundleCubeTransportOperation) ==>
      old(HandlerDue()) == Handler_CubeTransport) &&
      (called(ExecuteBundleGMOVOperation) ==> old(HandlerDue()) == Handler_GMOV) &&
      (called(ExecuteBundleMGATHERCASOperation) ==> old(HandlerDue()) == Handler_MGATHERCAS) &&
      (called(ExecuteBundleMGATHERMASKOperation) ==> old(HandlerDue()) == Handler_MGATHERMASK) &&
      (called(ExecuteBundleMGATHEROperation) ==> old(HandlerDue()) == Handler_MGATHER) &&
      (called(ExecuteBundleMSCATTEROperation) ==> old(HandlerDue()) == Handler_MSCATTER) &&
      (called(ExecuteBundleMSCATTERMASKOperation) ==> old(HandlerDue()) == Handler_MSCATTERMASK) &&
      (called(ExecuteBundleTPREFETCHOperation) ==> old(HandlerDue()) == Handler_TPREFETCH) &&
      (called(ExecuteBundleSharedTLSUOperation) ==> old(HandlerDue()) == Handler_SharedTLSU) &&
      (called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) ==>
      old(HandlerDue()) == Handler_Generic)

  - id: eligibility-precedes-effects
    says: >-
      Stage 2, every allocation and every handler run only after the eligibility check, and only if
      it passed.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    ensures: >-
      before(BundleProducerEffectEligible, PrepareSelectedBundleStage2) &&
      before(BundleProducerEffectEligible, ReuseBundleLocalGenerationDestination) &&
      before(BundleProducerEffectEligible, ResolveBundleTileDestinationsForOperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleTMATMULOperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleCubeTransportOperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleGMOVOperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleMGATHERCASOperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleMGATHERMASKOperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleMGATHEROperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleMSCATTEROperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleMSCATTERMASKOperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleTPREFETCHOperation) &&
      before(BundleProducerEffectEligible, ExecuteBundleSharedTLSUOperation) &&
      before(BundleProducerEffectEligible,
      ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) &&
      (_Raises.eligibility == Fault_None || (!called(PrepareSelectedBundleStage2) &&
      !called(ReuseBundleLocalGenerationDestination) &&
      !called(ResolveBundleTileDestinationsForOperation) &&
      !called(ExecuteBundleTMATMULOperation) && !called(ExecuteBundleCubeTransportOperation) &&
      !called(ExecuteBundleGMOVOperation) && !called(ExecuteBundleMGATHERCASOperation) &&
      !called(ExecuteBundleMGATHERMASKOperation) && !called(ExecuteBundleMGATHEROperation) &&
      !called(ExecuteBundleMSCATTEROperation) && !called(ExecuteBundleMSCATTERMASKOperation) &&
      !called(ExecuteBundleTPREFETCHOperation) && !called(ExecuteBundleSharedTLSUOperation) &&
      !called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules)))

  - id: checks-precede-allocation
    says: All seven generic checks are made, and pass, before destinations are resolved.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    ensures: >-
      (called(ResolveBundleTileDestinationsForOperation) ==>
      old(GenericCheckFault()) == Fault_None) &&
      before(BundleOperationBindingsComplete, ResolveBundleTileDestinationsForOperation) &&
      before(BundleOperationGPRBindingValuesLegal, ResolveBundleTileDestinationsForOperation) &&
      before(SelectedBundleTileDataAttributesLegal, ResolveBundleTileDestinationsForOperation) &&
      before(TileOperationUsesCellRearrangementSchema, ResolveBundleTileDestinationsForOperation) &&
      before(SelectedBundleClosedSchemasLegal, ResolveBundleTileDestinationsForOperation) &&
      before(SelectedBundleTileMasksLegal, ResolveBundleTileDestinationsForOperation)

  - id: fault-priority
    says: >-
      The first check to fail decides the fault. A bad cell-rearrangement schema is a BundleControl
      fault when the operation uses that schema, and a TileLegality fault otherwise.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && FirstCheckFault() != Fault_None
    ensures: "!result && _LastFault == old(FirstCheckFault())"

  - id: stray-shared-binding-faults
    says: >-
      If stage 2 succeeds and no handler is selected, a valid Shared binding that is not consumed
      gives a TileLegality fault.
    forall: {slot: "integer {0..3}"}
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: >-
      CallerGuarantees() && PassesEveryHandler() && _BundleSharedBindings[[slot]].valid &&
      !_BundleSharedBindings[[slot]].consumed
    ensures: >-
      !result && _LastFault == Fault_TileLegality &&
      !called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules)

  # What is left behind.

  - id: commit-excludes-abort
    says: No dispatch both commits and aborts, and an inactive matrix PE commits nothing.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    ensures: >-
      called(CommitBundleLocalGeneration) ==> (!called(AbortBundleLocalGenerationsForBundle) &&
      !called(AbortBundleSharedGenerationsForBundle) &&
      !old(HandlerDue() == Handler_Matrix && BundleTMATMULCurrentPEInactive()))

  - id: success-has-no-fault
    says: A dispatch that succeeds leaves no fault.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    ensures: result ==> _LastFault == Fault_None

  - id: failure-aborts-generations
    says: A dispatch that answers FALSE leaves no Local and no Shared generation open.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    ensures: >-
      result || (_BundleResources.local_generations == Zeros{TILE_BINDING_SLOTS} &&
      _BundleResources.shared_generations == Zeros{SHARED_BINDING_SLOTS})

  - id: failed-handler-rolls-back
    says: >-
      When the generic handler fails, so does the dispatch. It frees the destinations and commits
      nothing.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    ensures: >-
      (called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) &&
      (_LastFault != Fault_None || !result)) ==> (!result &&
      called(RollBackBundleTileDestinations) &&
      _BundleResources.destinations == Zeros{TILE_BINDING_SLOTS} &&
      !called(CommitBundleLocalGeneration))

  # The dispatcher as a whole.

  - id: far-equals-local
    says: A far bundle gives the same result and state as a local one.
    same:
      - ExecuteFarBundleTileOperationWithAcceptedApplicabilityRules
      - ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules

  - id: dispatch-is-safe
    says: No dispatch ends in a dynamic error.
    safe: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()

  # No handler is shadowed by an earlier one.

  - id: every-handler-can-run-matrix
    says: Some bundle completes through the matrix handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleTMATMULOperation)

  - id: every-handler-can-run-cube-transport
    says: Some bundle completes through the CUBE transport handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleCubeTransportOperation)

  - id: every-handler-can-run-gmov
    says: Some bundle completes through the GMOV handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleGMOVOperation)

  - id: every-handler-can-run-mgather-cas
    says: Some bundle completes through the MGATHER_CAS handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleMGATHERCASOperation)

  - id: every-handler-can-run-mgather-mask
    says: Some bundle completes through the MGATHER_MASK handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleMGATHERMASKOperation)

  - id: every-handler-can-run-mgather
    says: Some bundle completes through the MGATHER handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleMGATHEROperation)

  - id: every-handler-can-run-mscatter
    says: Some bundle completes through the MSCATTER handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleMSCATTEROperation)

  - id: every-handler-can-run-mscatter-mask
    says: Some bundle completes through the MSCATTER_MASK handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleMSCATTERMASKOperation)

  - id: every-handler-can-run-tprefetch
    says: Some bundle completes through the TPREFETCH handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleTPREFETCHOperation)

  - id: every-handler-can-run-shared-tlsu
    says: Some bundle completes through the Shared TLSU handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteBundleSharedTLSUOperation)

  - id: every-handler-can-run-generic
    says: Some bundle completes through the generic handler.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    reachable: result && called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules)

  # Known defects.

  - id: waiting-keeps-generations
    clause: PTO-B-SHARED-WHOLE-PARENT-READY-001
    says: Waiting at the readiness gate has no effect.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && WaitsAtReadinessGate()
    ensures: unchanged()
    expect: refuted
    finding: >-
      The outer wrapper takes every FALSE for a failure. It aborts the open Local and Shared
      generations of a bundle that is only waiting, and that will be tried again.

  - id: zero-mask-frees-temporaries
    says: The zero-mask exit of the generic path leaves no subview temporary behind.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: >-
      CallerGuarantees() && TakesGenericPath() && SelectedBundleTileMaskIsZero() &&
      _BundleResources.temporaries == Zeros{TILE_BINDING_SLOTS}
    ensures: _BundleResources.temporaries == Zeros{TILE_BINDING_SLOTS}
    expect: refuted
    finding: Stage 2 has already run and may have allocated temporaries. That exit discards none.

  - id: fault-frees-temporaries
    says: A dispatch that faults leaves no subview temporary behind.
    call: ExecuteBundleTileOperationWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && _BundleResources.temporaries == Zeros{TILE_BINDING_SLOTS}
    ensures: _LastFault != Fault_None ==> _BundleResources.temporaries == Zeros{TILE_BINDING_SLOTS}
    expect: refuted
    finding: >-
      The seven generic checks come after stage 2, and none of their exits discards what it
      allocated.
