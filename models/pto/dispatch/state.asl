// The state of a completed bundle, as far as dispatch reads or changes it.

constant PTO_TILE_OPERATION_COUNT = 109;
constant TILE_BINDING_SLOTS = 16;
constant SHARED_BINDING_SLOTS = 4;

type TileOperationIndex of integer {0..PTO_TILE_OPERATION_COUNT - 1};
type TileIndex of integer {0..63};

// The faults that dispatch raises itself, then some that only its callees do.
type FaultCode of enumeration {
    Fault_None, Fault_IllegalInstruction, Fault_TileLegality, Fault_BundleControl,
    Fault_TileAllocation, Fault_DataAlignment, Fault_DataPage
};

type BundleOperationClass of enumeration {
    BundleOperation_Control, BundleOperation_TileElement, BundleOperation_TileMemory,
    BundleOperation_TileMatrix, BundleOperation_FixedPoint
};

type TileDecodeFamily of enumeration { TileDecode_TEPL, TileDecode_TLSU, TileDecode_CUBE };

type TileExecutionStatus of enumeration { TileExecution_Executed, TileExecution_Rejected };

type NumericApplicabilityRuleSet of enumeration {
    NumericApplicabilityRules_None, NumericApplicabilityRules_A2A3MxRejection
};

type TileOperandField of enumeration {
    TileOperand_destination0, TileOperand_source0, TileOperand_source1
};

// In order of precedence.
type BundleHandler of enumeration {
    Handler_Matrix, Handler_CubeTransport, Handler_GMOV,
    Handler_MGATHERCAS, Handler_MGATHERMASK, Handler_MGATHER,
    Handler_MSCATTER, Handler_MSCATTERMASK, Handler_TPREFETCH,
    Handler_SharedTLSU, Handler_Generic
};

type TileInstructionOperands of record {
    destination0: TileIndex, source0: TileIndex, source1: TileIndex
};

type BundleOperationDescriptor of record {
    operation_class: BundleOperationClass,
    valid: boolean,
    selector: bits(10),
    selector_valid: boolean
};

type BundleTileBinding of record { valid: boolean, pe_mask: bits(4) };

type BundleSharedBinding of record {
    valid: boolean,
    shared_tile_id: SharedTileID,
    pe_mask: bits(4),
    size_code: integer {0..12},     // 0 for a source
    assemble: boolean,
    consumed: boolean
};

type BundleControlAttributes of record { far: boolean };
type BundleDataAttributes of record { data_layout: bits(5) };
type BundleFixedPointAttributes of record { valid: boolean };

// What the bundle holds, with one bit for each binding slot.
type BundleResources of record {
    local_generations: bits(TILE_BINDING_SLOTS),        // open
    shared_generations: bits(SHARED_BINDING_SLOTS),     // open
    recorded_writers: bits(TILE_BINDING_SLOTS),
    consumer_dependencies: bits(TILE_BINDING_SLOTS),
    temporaries: bits(TILE_BINDING_SLOTS),              // materialised subviews
    destinations: bits(TILE_BINDING_SLOTS)              // allocated by this bundle
};

var _LastFault: FaultCode;
var _TPC: Word;
var _Tiles: array [[64]] of TileInfo;

var _BundleOperation: BundleOperationDescriptor;
var _BundleTileBindings: array [[TILE_BINDING_SLOTS]] of BundleTileBinding;
var _BundleSharedBindings: array [[SHARED_BINDING_SLOTS]] of BundleSharedBinding;
var _BundleZeroParticipationSeen: boolean;
var _BundleControlAttributes: BundleControlAttributes;
var _BundleDataAttributes: BundleDataAttributes;
var _BundleFixedPointAttributes: BundleFixedPointAttributes;
var _BundleResources: BundleResources;
var _BundleFinalStatus: TileExecutionStatus;
