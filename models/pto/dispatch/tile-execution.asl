// Runs the tile operation of a completed bundle. TRUE means done. FALSE with no fault means
// wait: the caller keeps the bundle and tries it again.

readonly func BundleTileTypesMatch(
    operation: integer {0..PTO_TILE_OPERATION_COUNT-1}, operands: TileInstructionOperands,
    expected: TileDataType) => boolean
begin
    return TileOperandAgrees(operation, TileOperand_destination0, operands.destination0, expected)
        && TileOperandAgrees(operation, TileOperand_source0, operands.source0, expected)
        && TileOperandAgrees(operation, TileOperand_source1, operands.source1, expected);
end;

// Each schema accepts every operation that it does not describe.
readonly func SelectedBundleClosedSchemasLegal(operation: integer {0..PTO_TILE_OPERATION_COUNT-1})
    => boolean
begin
    return SelectedBundleClosedBinarySchemaLegal(operation)
        && SelectedBundleClosedUnarySchemaLegal(operation)
        && SelectedBundleClosedTFMASchemaLegal(operation)
        && SelectedBundleCellRearrangementSchemaLegal(operation)
        && SelectedBundleClosedQuantizationSchemaLegal(operation)
        && SelectedBundleClosedGenerationSchemaLegal(operation)
        && SelectedBundleClosedHistogramSchemaLegal(operation)
        && SelectedBundleClosedReductionSchemaLegal(operation)
        && SelectedBundleClosedSortingSchemaLegal(operation)
        && SelectedBundleClosedExpansionSchemaLegal(operation)
        && SelectedBundleClosedTCVTSchemaLegal(operation)
        && SelectedBundleClosedTCMPSchemaLegal(operation)
        && SelectedBundleClosedTSELSchemaLegal(operation)
        && SelectedBundleClosedTileScalarBinarySchemaLegal(operation)
        && SelectedBundleClosedTCMPSSchemaLegal(operation)
        && SelectedBundleClosedTSELSSchemaLegal(operation)
        && SelectedBundleClosedTEXPANDSSchemaLegal(operation);
end;

func ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules(
    rules: NumericApplicabilityRuleSet)
    => boolean
begin
    if BundleHasNoParticipants() then return TRUE; end;
    if !AdmitBundle() then return FALSE; end;

    // The matrix handler runs stage 2 itself, once its Shared sources are there to be read.
    if BundleCubeMatrixSelected() then
        let sources_ready = BundleMatrixSharedSourcesReady(BundleSharedBindingCount());
        return sources_ready && DispatchSpecialisedBundle(Handler_Matrix);
    end;

    if !PrepareSelectedBundleStage2() then return AbandonPreparedBundle(); end;
    let handler = SelectedNonMatrixHandler();
    if handler != Handler_Generic then
        return DispatchSpecialisedBundle(handler);
    elsif BundleSharedBindingsUnconsumed() then
        // The generic path has no use for a Shared binding.
        SetFault(Fault_TileLegality, ReadTPC());
        AbortBundleLocalGenerationsForBundle();
        return AbandonPreparedBundle();
    end;
    return DispatchGenericBundle(rules);
end;

// Software cannot tell where an operation ran.
func ExecuteFarBundleTileOperationWithAcceptedApplicabilityRules(rules: NumericApplicabilityRuleSet)
    => boolean
begin
    return ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules(rules);
end;

func ExecuteBundleTileOperationWithAcceptedApplicabilityRules(rules: NumericApplicabilityRuleSet)
    => boolean
begin
    let done = if _BundleControlAttributes.far
               then ExecuteFarBundleTileOperationWithAcceptedApplicabilityRules(rules)
               else ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules(rules);
    if done then return TRUE; end;
    AbortBundleLocalGenerationsForBundle();
    AbortBundleSharedGenerationsForBundle();
    return FALSE;
end;

// The entry point for a profile that rejects no numeric format.
func ExecuteBundleTileOperation() => boolean
begin
    return ExecuteBundleTileOperationWithAcceptedApplicabilityRules(NumericApplicabilityRules_None);
end;
