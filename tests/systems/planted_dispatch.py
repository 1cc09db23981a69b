"""Bugs to plant in the dispatch model.

A contract must catch each, and each changes the result or the state of the function edited for
some input. Each old text occurs exactly once in its file.
"""

EXECUTION = "models/pto/dispatch/tile-execution.asl"
STAGES = "models/pto/dispatch/stages.asl"
SELECTION = "models/pto/dispatch/selection.asl"
BINDINGS = "models/pto/dispatch/bindings.asl"
LOCAL = "ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules"

BINDINGS_CHECK = (
    "    elsif !BundleOperationBindingsComplete(operation) then\n"
    "        return RejectBundle(Fault_BundleControl);\n"
)
REGISTER_CHECK = (
    "    elsif !BundleOperationGPRBindingValuesLegal(operation) then\n"
    "        return RejectBundle(Fault_TileLegality);\n"
)
TRANSPORT = "    if BundleCubeTransportSelected() then return Handler_CubeTransport; end;\n"
GMOV = "    if BundleGMOVSelected() then return Handler_GMOV; end;\n"

# (name, file, old text, new text, the contract that must catch it, the function edited)
BUGS = [
    (
        "two-checks-swapped",
        STAGES,
        BINDINGS_CHECK + REGISTER_CHECK,
        REGISTER_CHECK + BINDINGS_CHECK,
        "bundle-dispatch/fault-priority",
        "GenericChecksPass",
    ),
    (
        "two-handlers-swapped",
        SELECTION,
        TRANSPORT + GMOV,
        GMOV + TRANSPORT,
        "bundle-dispatch/at-most-one-handler",
        "SelectedNonMatrixHandler",
    ),
    (
        "readiness-gate-dropped",
        EXECUTION,
        "return sources_ready && DispatchSpecialisedBundle",
        "return DispatchSpecialisedBundle",
        "bundle-dispatch/matrix-waits-for-publication",
        LOCAL,
    ),
    (
        "gate-misses-the-last-source",
        BINDINGS,
        "if slot < count && ",
        "if slot + 1 < count && ",
        "bundle-dispatch/matrix-waits-for-publication",
        "BundleMatrixSharedSourcesReady",
    ),
    (
        "waiting-faults",
        EXECUTION,
        "        return sources_ready && ",
        "        if !sources_ready then SetFault(Fault_TileLegality, ReadTPC()); end;\n"
        "        return sources_ready && ",
        "bundle-dispatch/waiting-is-not-a-fault",
        LOCAL,
    ),
    (
        "wrong-fault-for-a-stray-binding",
        EXECUTION,
        "SetFault(Fault_TileLegality, ReadTPC());",
        "SetFault(Fault_BundleControl, ReadTPC());",
        "bundle-dispatch/stray-shared-binding-faults",
        LOCAL,
    ),
    (
        "shared-abort-missing",
        EXECUTION,
        "    AbortBundleSharedGenerationsForBundle();\n",
        "",
        "bundle-dispatch/failure-aborts-generations",
        "ExecuteBundleTileOperationWithAcceptedApplicabilityRules",
    ),
    (
        "roll-back-missing",
        STAGES,
        "        RollBackBundleTileDestinations();\n",
        "",
        "bundle-dispatch/failed-handler-rolls-back",
        "DispatchGenericBundle",
    ),
    (
        "zero-mask-exit-dropped",
        STAGES,
        "    if SelectedBundleTileMaskIsZero() then return TRUE; end;\n",
        "",
        "bundle-dispatch/zero-mask-runs-no-handler",
        "DispatchGenericBundle",
    ),
    (
        "zero-participation-exit-dropped",
        EXECUTION,
        "    if BundleHasNoParticipants() then return TRUE; end;\n",
        "",
        "bundle-dispatch/zero-participation-is-a-nop",
        LOCAL,
    ),
    (
        "ineligible-operation-goes-on",
        STAGES,
        "(number as TileOperationIndex) then return FALSE; end;",
        "(number as TileOperationIndex) then return TRUE; end;",
        "bundle-dispatch/eligibility-precedes-effects",
        "AdmitBundle",
    ),
    (
        "one-schema-forgotten",
        EXECUTION,
        "        && SelectedBundleClosedSortingSchemaLegal(operation)\n",
        "",
        "bundle-dispatch/checks-precede-allocation",
        "SelectedBundleClosedSchemasLegal",
    ),
    (
        "inactive-pe-commits",
        STAGES,
        "elsif !(handler == Handler_Matrix && BundleTMATMULCurrentPEInactive()) then",
        "else",
        "bundle-dispatch/commit-excludes-abort",
        "DispatchSpecialisedBundle",
    ),
    (
        "failed-handler-reports-success",
        STAGES,
        "return finished;",
        "return TRUE;",
        "bundle-dispatch/success-has-no-fault",
        "DispatchSpecialisedBundle",
    ),
    (
        "far-bundle-frees-temporaries",
        EXECUTION,
        "    return ExecuteBundleTileOperationLocally",
        "    DiscardBundleSubviewMaterializations();\n    return ExecuteBundleTileOperationLocally",
        "bundle-dispatch/far-equals-local",
        "ExecuteFarBundleTileOperationWithAcceptedApplicabilityRules",
    ),
    (
        "undecodable-operation-is-used",
        STAGES,
        "        if number == PTO_TILE_OPERATION_COUNT then\n",
        "        if number > PTO_TILE_OPERATION_COUNT then\n",
        "bundle-dispatch/dispatch-is-safe",
        "AdmitBundle",
    ),
]
