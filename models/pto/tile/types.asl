// Tiles, and the file of 64 Shared Tile registers that the four PEs of a core use together.

constant PTO_XLEN = 64;
constant SHARED_TILE_COUNT = 64;
constant PACKED_ELEMENT_LIMIT = 524288;     // 256 KiB of four-bit elements

// Words of payload in one tile. The default holds the largest capacity, 256 KiB.
config PTO_MODEL_TILE_ELEMENTS: integer {1..32768} = 32768;

type Word of bits(PTO_XLEN);
type SharedTileID of bits(6);
type SharedTileIndex of integer {0..SHARED_TILE_COUNT - 1};
type PayloadIndex of integer {0..PTO_MODEL_TILE_ELEMENTS - 1};
type PackedTileElementIndex of integer {0..PACKED_ELEMENT_LIMIT - 1};
type PackedTileDefinedElements of bits(PACKED_ELEMENT_LIMIT);

type TileStorageKind of enumeration { TileStorage_Numeric, TileStorage_Predicate };

type TileLocation of enumeration {
    TileLocation_Vector, TileLocation_Matrix, TileLocation_Memory, TileLocation_Any
};

type TileLayout of enumeration {
    TileLayout_RowMajor, TileLayout_ColumnMajor,
    TileLayout_ZN, TileLayout_NZ,
    TileLayout_CUBE_M16, TileLayout_CUBE_M32, TileLayout_CUBE_N8,
    TileLayout_ImplementationDefined
};

// Widest first.
type TileDataType of enumeration {
    TileDataType_FP64, TileDataType_S64, TileDataType_U64,
    TileDataType_FP32, TileDataType_TF32, TileDataType_HF32, TileDataType_S32, TileDataType_U32,
    TileDataType_FP16, TileDataType_BF16, TileDataType_S16, TileDataType_U16,
    TileDataType_HiF8, TileDataType_E4M3, TileDataType_E5M2, TileDataType_E3M2,
    TileDataType_E2M3, TileDataType_E8M0, TileDataType_S8, TileDataType_U8,
    TileDataType_E2M1X2, TileDataType_E1M2X2, TileDataType_HiF4X2,
    TileDataType_S4X2, TileDataType_U4X2
};

type TileInfo of record {
    // The descriptor.
    allocated: boolean,
    capacity_bytes: integer {0..262144},
    data_type: TileDataType,
    rows: integer {0..65535},
    valid_rows: integer {0..65535},
    columns: integer {0..65535},
    valid_columns: integer {0..65535},
    layout: TileLayout,
    storage_kind: TileStorageKind,
    location: TileLocation,

    // Geometry that only the CUBE layouts use.
    cube_storage_bytes: integer {0..262144},
    cube_cell_count: integer {0..16384},
    cube_k_repeat: integer {0..65535},
    cube_n_repeat: integer {0..8192},

    // The contents. A packed tile keeps its definedness in the longer of the two maps.
    payload: array [[PTO_MODEL_TILE_ELEMENTS]] of Word,
    defined_elements: bits(PTO_MODEL_TILE_ELEMENTS),
    packed_defined_elements: PackedTileDefinedElements,
    defined_valid_elements: integer {0..524288},
    contents_defined: boolean
};

type SharedTileInfo of record {
    descriptor_valid: boolean,
    tile: TileInfo,
    allocation_mask: bits(4),       // the PEs that produce the tile
    initialized_mask: bits(4),      // those of them that have written
    whole_parent_ready: boolean,
    published: boolean
};

var _SharedTiles: array [[SHARED_TILE_COUNT]] of SharedTileInfo;
