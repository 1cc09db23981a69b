# What a dispatch must do, beside what it must not. These are about the local dispatcher, since the
# wrapper around it aborts after every FALSE and so would hide a missing abort. They name no helper of
# our own dispatcher, so that they mean the same when the real unit is patched over it.
encoding: bundle-dispatch
properties:
  - id: due-handler-runs
    says: >-
      A bundle that passes every check, and need not wait, gets to its handler unless an allocation
      faults. Only the CUBE transport, GMOV and generic paths try to reuse a destination.
    call: ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && GetsPastTheChecks()
    ensures: >-
      (called(ReuseBundleLocalGenerationDestination) <=>
      old(HandlerDue()) IN {Handler_CubeTransport, Handler_GMOV, Handler_Generic}) &&
      (called(ExecuteBundleTMATMULOperation) || called(ExecuteBundleCubeTransportOperation) ||
      called(ExecuteBundleGMOVOperation) || called(ExecuteBundleMGATHERCASOperation) ||
      called(ExecuteBundleMGATHERMASKOperation) || called(ExecuteBundleMGATHEROperation) ||
      called(ExecuteBundleMSCATTEROperation) || called(ExecuteBundleMSCATTERMASKOperation) ||
      called(ExecuteBundleTPREFETCHOperation) || called(ExecuteBundleSharedTLSUOperation) ||
      called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules) ||
      (called(ReuseBundleLocalGenerationDestination) && _LastFault != Fault_None))

  - id: waiting-runs-no-handler
    says: A bundle that stage 2 holds back answers FALSE, runs no handler and keeps no temporary.
    call: ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules
    requires: >-
      CallerGuarantees() && IsAdmitted() && HandlerDue() != Handler_Matrix &&
      (_Waits.stage2 || _Raises.stage2 != Fault_None)
    ensures: >-
      !result && IsZero(_BundleResources.temporaries) &&
      !(called(ExecuteBundleTMATMULOperation) || called(ExecuteBundleCubeTransportOperation) ||
      called(ExecuteBundleGMOVOperation) || called(ExecuteBundleMGATHERCASOperation) ||
      called(ExecuteBundleMGATHERMASKOperation) || called(ExecuteBundleMGATHEROperation) ||
      called(ExecuteBundleMSCATTEROperation) || called(ExecuteBundleMSCATTERMASKOperation) ||
      called(ExecuteBundleTPREFETCHOperation) || called(ExecuteBundleSharedTLSUOperation) ||
      called(BundleOperationBindingsComplete) ||
      called(ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules))

  - id: outcome-follows-the-handler
    says: >-
      Past the checks, a bundle keeps no temporary. Unless it is a matrix one, which may wait, it
      is done exactly when nothing has faulted.
    call: ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && GetsPastTheChecks()
    ensures: >-
      IsZero(_BundleResources.temporaries) &&
      (old(HandlerDue()) == Handler_Matrix || (result <=> _LastFault == Fault_None))

  - id: success-settles
    says: >-
      Past the checks, a bundle commits and retires its dependencies exactly when it is done, on a
      PE that is active. Only the generic path finalises the attempt.
    call: ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules
    requires: CallerGuarantees() && GetsPastTheChecks()
    ensures: >-
      (called(CommitBundleLocalGeneration) <=>
      (result && !old(HandlerDue() == Handler_Matrix && BundleTMATMULCurrentPEInactive()))) &&
      calls(RetireBundleConsumerDependencies) == calls(CommitBundleLocalGeneration) &&
      (called(FinalizeBundleTileAttempt) <=> (result && old(HandlerDue()) == Handler_Generic))

  - id: failed-run-aborts-locally
    says: >-
      A handler or a resolution that fails leaves no Local generation open, and nor does a stray
      Shared binding.
    call: ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules
    requires: CallerGuarantees()
    ensures: >-
      (!result &&
      (called(ExecuteBundleTMATMULOperation) || called(ExecuteBundleCubeTransportOperation) ||
      called(ExecuteBundleGMOVOperation) || called(ExecuteBundleMGATHERCASOperation) ||
      called(ExecuteBundleMGATHERMASKOperation) || called(ExecuteBundleMGATHEROperation) ||
      called(ExecuteBundleMSCATTEROperation) || called(ExecuteBundleMSCATTERMASKOperation) ||
      called(ExecuteBundleTPREFETCHOperation) || called(ExecuteBundleSharedTLSUOperation) ||
      called(ResolveBundleTileDestinationsForOperation) ||
      old(PassesEveryHandler() && BundleSharedBindingsUnconsumed()))) ==>
      (IsZero(_BundleResources.local_generations) && IsZero(_BundleResources.temporaries))
