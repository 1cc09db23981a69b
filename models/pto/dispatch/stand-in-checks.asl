// Stand-ins for decoding and the checks with no side effects. Each answers from a global that
// nothing writes, so every combination of answers arises in some state.

type DecoderAnswers of record {
    encoding: bits(12),
    number: integer {0..PTO_TILE_OPERATION_COUNT},
    operands: TileInstructionOperands,
    has_destination0: boolean, has_source0: boolean, has_source1: boolean,
    rearranges_cells: boolean,
    matrix_pe_inactive: boolean
};

// TRUE makes the check fail, so that the initial state passes them all.
type CheckFailures of record {
    bindings: boolean, register_values: boolean,
    binary: boolean, unary: boolean, tfma: boolean, cell_rearrangement: boolean,
    quantization: boolean, generation: boolean, histogram: boolean, reduction: boolean,
    sorting: boolean, expansion: boolean, tcvt: boolean, tcmp: boolean, tsel: boolean,
    tile_scalar_binary: boolean, tcmps: boolean, tsels: boolean, texpands: boolean
};

var _Decoder: DecoderAnswers;
var _Fails: CheckFailures;

readonly func BundleOperationDecodeCode(descriptor: BundleOperationDescriptor) => bits(12)
begin return _Decoder.encoding; end;

readonly func DecodeTileOperation(family: TileDecodeFamily, code: bits(12))
    => integer {0..PTO_TILE_OPERATION_COUNT}
begin return _Decoder.number; end;

readonly func BundleTileInstructionOperands(operation: TileOperationIndex)
    => TileInstructionOperands
begin return _Decoder.operands; end;

readonly func TileOperandPresent(operation: TileOperationIndex, field: TileOperandField) => boolean
begin
    case field of
        when TileOperand_destination0 => return _Decoder.has_destination0;
        when TileOperand_source0 => return _Decoder.has_source0;
        when TileOperand_source1 => return _Decoder.has_source1;
    end;
end;

readonly func TileOperationUsesCellRearrangementSchema(operation: TileOperationIndex) => boolean
begin return _Decoder.rearranges_cells; end;

readonly func BundleTMATMULCurrentPEInactive() => boolean
begin return _Decoder.matrix_pe_inactive; end;

readonly func BundleOperationBindingsComplete(operation: TileOperationIndex) => boolean
begin return !_Fails.bindings; end;

readonly func BundleOperationGPRBindingValuesLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.register_values; end;

readonly func SelectedBundleClosedBinarySchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.binary; end;

readonly func SelectedBundleClosedUnarySchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.unary; end;

readonly func SelectedBundleClosedTFMASchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.tfma; end;

readonly func SelectedBundleCellRearrangementSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.cell_rearrangement; end;

readonly func SelectedBundleClosedQuantizationSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.quantization; end;

readonly func SelectedBundleClosedGenerationSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.generation; end;

readonly func SelectedBundleClosedHistogramSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.histogram; end;

readonly func SelectedBundleClosedReductionSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.reduction; end;

readonly func SelectedBundleClosedSortingSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.sorting; end;

readonly func SelectedBundleClosedExpansionSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.expansion; end;

readonly func SelectedBundleClosedTCVTSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.tcvt; end;

readonly func SelectedBundleClosedTCMPSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.tcmp; end;

readonly func SelectedBundleClosedTSELSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.tsel; end;

readonly func SelectedBundleClosedTileScalarBinarySchemaLegal(operation: TileOperationIndex)
    => boolean
begin return !_Fails.tile_scalar_binary; end;

readonly func SelectedBundleClosedTCMPSSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.tcmps; end;

readonly func SelectedBundleClosedTSELSSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.tsels; end;

readonly func SelectedBundleClosedTEXPANDSSchemaLegal(operation: TileOperationIndex) => boolean
begin return !_Fails.texpands; end;
