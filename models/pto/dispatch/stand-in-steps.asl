// Stand-ins for the steps and handlers that can fault. Each takes its outcome from globals that
// nothing writes, so every combination of outcomes arises in some state.

// The fault that each step raises, or Fault_None.
type StepFaults of record {
    eligibility: FaultCode, stage2: FaultCode, data_attributes: FaultCode, reuse: FaultCode,
    resolve: FaultCode, matrix: FaultCode, cube_transport: FaultCode, gmov: FaultCode,
    mgather_cas: FaultCode, mgather_mask: FaultCode, mgather: FaultCode, mscatter: FaultCode,
    mscatter_mask: FaultCode, tprefetch: FaultCode, shared_tlsu: FaultCode, generic: FaultCode
};

// The steps that can also give up with no fault.
type StepWaits of record { stage2: boolean, matrix: boolean };

// What the bundle holds once a step has run.
type StepLeavings of record {
    stage2_temporaries: bits(TILE_BINDING_SLOTS),
    reuse: BundleResources, resolve: BundleResources, handler: BundleResources
};

var _Raises: StepFaults;
var _Waits: StepWaits;
var _Leaves: StepLeavings;

func StandInStep(fault: FaultCode) => boolean
begin
    if fault != Fault_None then SetFault(fault, ReadTPC()); end;
    return fault == Fault_None;
end;

func StandInAllocation(fault: FaultCode, held: BundleResources) => boolean
begin
    _BundleResources = held;
    return StandInStep(fault);
end;

func BundleProducerEffectEligible(operation: TileOperationIndex) => boolean
begin return StandInStep(_Raises.eligibility); end;

func SelectedBundleTileDataAttributesLegal(operation: TileOperationIndex) => boolean
begin return StandInStep(_Raises.data_attributes); end;

func PrepareSelectedBundleStage2() => boolean
begin
    _BundleResources.temporaries = _Leaves.stage2_temporaries;
    return StandInStep(_Raises.stage2) && !_Waits.stage2;
end;

func ReuseBundleLocalGenerationDestination() => boolean
begin return StandInAllocation(_Raises.reuse, _Leaves.reuse); end;

func ResolveBundleTileDestinationsForOperation(operation: TileOperationIndex) => boolean
begin return StandInAllocation(_Raises.resolve, _Leaves.resolve); end;

func ExecuteBundleTMATMULOperation() => boolean
begin return StandInAllocation(_Raises.matrix, _Leaves.handler) && !_Waits.matrix; end;

func ExecuteBundleCubeTransportOperation() => boolean
begin return StandInAllocation(_Raises.cube_transport, _Leaves.handler); end;

func ExecuteBundleGMOVOperation() => boolean
begin return StandInAllocation(_Raises.gmov, _Leaves.handler); end;

func ExecuteBundleMGATHERCASOperation() => boolean
begin return StandInAllocation(_Raises.mgather_cas, _Leaves.handler); end;

func ExecuteBundleMGATHERMASKOperation() => boolean
begin return StandInAllocation(_Raises.mgather_mask, _Leaves.handler); end;

func ExecuteBundleMGATHEROperation() => boolean
begin return StandInAllocation(_Raises.mgather, _Leaves.handler); end;

func ExecuteBundleMSCATTEROperation() => boolean
begin return StandInAllocation(_Raises.mscatter, _Leaves.handler); end;

func ExecuteBundleMSCATTERMASKOperation() => boolean
begin return StandInAllocation(_Raises.mscatter_mask, _Leaves.handler); end;

func ExecuteBundleTPREFETCHOperation() => boolean
begin return StandInAllocation(_Raises.tprefetch, _Leaves.handler); end;

func ExecuteBundleSharedTLSUOperation() => boolean
begin return StandInAllocation(_Raises.shared_tlsu, _Leaves.handler); end;

func ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules(
    rules: NumericApplicabilityRuleSet, family: TileDecodeFamily, code: bits(12),
    operands: TileInstructionOperands) => (TileExecutionStatus, Word)
begin
    let executed = StandInAllocation(_Raises.generic, _Leaves.handler);
    return (if executed then TileExecution_Executed else TileExecution_Rejected, Zeros{PTO_XLEN});
end;
