# Bundle dispatch over the Shared Tile registers. It has no actions: each contract is about one
# dispatch, from any state that meets the caller's guarantees.
sources: [../models/pto/tile, ../models/pto/dispatch]

abstract:
  # Decoding and checks: any function of the arguments and of the state that they read.
  BundleOperationDecodeCode: {}
  DecodeTileOperation: {}
  BundleTileInstructionOperands: {}
  TileOperationUsesCellRearrangementSchema: {}
  BundleTMATMULCurrentPEInactive: {}
  BundleOperationBindingsComplete: {}
  BundleOperationGPRBindingValuesLegal: {}
  SelectedBundleClosedBinarySchemaLegal: {}
  SelectedBundleClosedUnarySchemaLegal: {}
  SelectedBundleClosedTFMASchemaLegal: {}
  SelectedBundleCellRearrangementSchemaLegal: {}
  SelectedBundleClosedQuantizationSchemaLegal: {}
  SelectedBundleClosedGenerationSchemaLegal: {}
  SelectedBundleClosedHistogramSchemaLegal: {}
  SelectedBundleClosedReductionSchemaLegal: {}
  SelectedBundleClosedSortingSchemaLegal: {}
  SelectedBundleClosedExpansionSchemaLegal: {}
  SelectedBundleClosedTCVTSchemaLegal: {}
  SelectedBundleClosedTCMPSchemaLegal: {}
  SelectedBundleClosedTSELSchemaLegal: {}
  SelectedBundleClosedTileScalarBinarySchemaLegal: {}
  SelectedBundleClosedTCMPSSchemaLegal: {}
  SelectedBundleClosedTSELSSchemaLegal: {}
  SelectedBundleClosedTEXPANDSSchemaLegal: {}

  # Contracts speak of how these three end, so their summaries name the outcome. Any value of
  # _Raises and _Waits is possible.
  BundleProducerEffectEligible:
    modifies: [_LastFault]
    ensures: >-
      old(_LastFault) == Fault_None ==>
      (_LastFault == _Raises.eligibility && (result <=> _LastFault == Fault_None))
  SelectedBundleTileDataAttributesLegal:
    modifies: [_LastFault]
    ensures: >-
      old(_LastFault) == Fault_None ==>
      (_LastFault == _Raises.data_attributes && (result <=> _LastFault == Fault_None))
  PrepareSelectedBundleStage2:
    modifies: [_LastFault, _BundleResources.temporaries]
    ensures: >-
      old(_LastFault) == Fault_None ==>
      (_LastFault == _Raises.stage2 && (result <=> (_LastFault == Fault_None && !_Waits.stage2)))

  # The matrix handler runs stage 2 itself, so it too may answer FALSE with no fault.
  ExecuteBundleTMATMULOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: (old(_LastFault) == Fault_None && result) ==> _LastFault == Fault_None

  # The rest fail exactly when they fault.
  ReuseBundleLocalGenerationDestination:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ResolveBundleTileDestinationsForOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleCubeTransportOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleGMOVOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleMGATHERCASOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleMGATHERMASKOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleMGATHEROperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleMSCATTEROperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleMSCATTERMASKOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleTPREFETCHOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteBundleSharedTLSUOperation:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result)
  ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules:
    modifies: [_LastFault, _BundleResources]
    ensures: FalseExactlyOnFault(old(_LastFault), result.item0 == TileExecution_Executed)
