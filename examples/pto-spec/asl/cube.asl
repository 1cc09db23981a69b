// How CUBE tiles are stored.

pure func WidthOf(data_type: TileDataType) => integer {4,8,16,32,64}
begin
    case data_type of
        when TileDataType_FP64, TileDataType_S64, TileDataType_U64 => return 64;
        when TileDataType_FP32, TileDataType_TF32, TileDataType_HF32, TileDataType_S32,
            TileDataType_U32 => return 32;
        when TileDataType_FP16, TileDataType_BF16, TileDataType_S16, TileDataType_U16 => return 16;
        when TileDataType_E2M1X2, TileDataType_E1M2X2, TileDataType_HiF4X2, TileDataType_S4X2,
            TileDataType_U4X2 => return 4;
        otherwise => return 8;
    end;
end;

pure func SuitsCube(data_type: TileDataType) => boolean
begin
    return WidthOf(data_type) != 64 && data_type != TileDataType_HiF4X2;
end;

// A CELL holds 1024 bits. The layout fixes its rows or its columns, and the width the other.
pure func CellRows(layout: TileLayout, data_type: TileDataType) => integer
begin
    if layout == TileLayout_CUBE_N8 then return 128 DIV WidthOf(data_type); end;
    return if layout == TileLayout_CUBE_M16 then 16 else 32;
end;

pure func CellColumns(layout: TileLayout, data_type: TileDataType) => integer
begin
    return 1024 DIVRM (WidthOf(data_type) * CellRows(layout, data_type));
end;

// N8 runs down its columns. The others run along rows, and 4-bit M16 swaps two groups of four.
pure func PlaceInCell(layout: TileLayout, data_type: TileDataType, row: integer, column: integer)
    => integer
begin
    if layout == TileLayout_CUBE_N8 then return column * CellRows(layout, data_type) + row; end;
    let is_swapped = layout == TileLayout_CUBE_M16 && WidthOf(data_type) == 4;
    let place = if is_swapped then UInt(column[2, 3, 1:0]) else column;
    return row * CellColumns(layout, data_type) + place;
end;

// The least whole number of steps that covers `valid`.
pure func IsRoundedUp(stored: integer, valid: integer, step: integer) => boolean
begin
    return stored MOD step == 0 && valid <= stored && stored < valid + step;
end;

pure func IsCube(layout: TileLayout) => boolean
begin
    return layout IN {TileLayout_CUBE_M16, TileLayout_CUBE_M32, TileLayout_CUBE_N8};
end;

// How many CELLs cover the rows, and how many the columns.
pure func CellsFor(layout: TileLayout, data_type: TileDataType, rows: integer, columns: integer)
    => (integer, integer)
begin
    let (high, wide) = (CellRows(layout, data_type), CellColumns(layout, data_type));
    return (((rows + high) - 1) DIVRM high, ((columns + wide) - 1) DIVRM wide);
end;

// Only N8 may have more than one CELL in a column.
readonly func FitsCube(bytes: integer, rows: integer, columns: integer, data_type: TileDataType,
    layout: TileLayout) => boolean
begin
    if !(IsCube(layout) && SuitsCube(data_type) && IsLocalCapacity(bytes)) then return FALSE; end;
    let (down, across) = CellsFor(layout, data_type, rows, columns);
    return down > 0 && across > 0 && (down == 1 || layout == TileLayout_CUBE_N8) &&
        128 * down * across <= bytes;
end;

// The CELLs run down each column of CELLs, and then across.
readonly func PlaceInCube(tile: TileInfo, row: integer, column: integer) => integer
begin
    let (layout, data_type) = (tile.layout, tile.data_type);
    let (high, wide) = (CellRows(layout, data_type), CellColumns(layout, data_type));
    let down = CellsFor(layout, data_type, tile.valid_rows, 1).item0;
    let cell = (column DIVRM wide) * (if layout == TileLayout_CUBE_N8 then down else 1) + row DIVRM high;
    return cell * high * wide + PlaceInCell(layout, data_type, row MOD high, column MOD wide);
end;

// The sizes of a CUBE tile, each 0 where there is no such tile or the size is too large.

pure func StatedExtent(valid: integer {0..65535}, step: integer {1..65535}) => integer {0..65535}
begin
    return UpTo(65535, (if valid == 0 then 0 else ((valid - 1) DIVRM step + 1) * step))
        as integer {0..65535};
end;

pure func HasCells(layout: TileLayout, data_type: TileDataType) => boolean
begin
    return IsCube(layout) && SuitsCube(data_type);
end;

pure func StatedStoredRows(layout: TileLayout, rows: integer {0..65535}, data_type: TileDataType)
    => integer {0..65535}
begin
    if !HasCells(layout, data_type) then return 0; end;
    let high = CellRows(layout, data_type);
    let most = if layout == TileLayout_CUBE_N8 then 65535 else high;
    return UpTo(most, CellsFor(layout, data_type, rows, 0).item0 * high) as integer {0..65535};
end;

pure func StatedStoredColumns(layout: TileLayout, columns: integer {0..65535}, data_type: TileDataType)
    => integer {0..65535}
begin
    if !HasCells(layout, data_type) then return 0; end;
    let across = CellsFor(layout, data_type, 0, columns).item1;
    return UpTo(65535, across * CellColumns(layout, data_type)) as integer {0..65535};
end;

// K runs down the rows of N8, and along the columns of the others.
pure func StatedKRepeat(layout: TileLayout, rows: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType) => integer {0..65535}
begin
    if !HasCells(layout, data_type) then return 0; end;
    let cells = if layout == TileLayout_CUBE_N8
        then TileCubeStorageRows(layout, rows, data_type) DIVRM CellRows(layout, data_type)
        else TileCubeStorageColumns(layout, columns, data_type) DIVRM CellColumns(layout, data_type);
    return cells as integer {0..65535};
end;

pure func StatedNRepeat(layout: TileLayout, columns: integer {0..65535}, data_type: TileDataType)
    => integer {0..8192}
begin
    if !HasCells(layout, data_type) then return 0; end;
    let cells = if layout == TileLayout_CUBE_N8 then UpTo(8191, WholeSteps(columns, 8)) else Min(columns, 1);
    return cells as integer {0..8192};
end;

pure func StatedCells(layout: TileLayout, rows: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType) => integer {0..16384}
begin
    let cells: integer =
        TileCubeKRepeat(layout, rows, columns, data_type) * TileCubeNRepeat(layout, columns, data_type);
    return UpTo(16384, cells) as integer {0..16384};
end;

// The cast fails for a number between the two limits, which is a finding.
readonly func StatedCubeElements(layout: TileLayout, rows: integer {0..65535},
    columns: integer {0..65535}, data_type: TileDataType) => integer {0..16384}
begin
    let elements: integer =
        TileCubeCellCount(layout, rows, columns, data_type) * (1024 DIV WidthOf(data_type));
    return UpTo(PTO_MODEL_TILE_ELEMENTS, elements) as integer {0..16384};
end;

pure func StatedCubeBytes(layout: TileLayout, rows: integer {0..65535}, columns: integer {0..65535},
    data_type: TileDataType) => integer {0..262144}
begin
    return UpTo(262144, 128 * TileCubeCellCount(layout, rows, columns, data_type)) as integer {0..262144};
end;

// All the sizes in its descriptor follow from its valid shape, which fits.
readonly func HasCubeShape(tile: TileInfo) => boolean
begin
    let (layout, data_type) = (tile.layout, tile.data_type);
    let (rows, columns) = (tile.valid_rows, tile.valid_columns);
    return TileCubeDescriptorShapeLegal(tile.capacity_bytes, rows, columns, data_type, layout) &&
        tile.rows == TileCubeStorageRows(layout, rows, data_type) &&
        tile.columns == TileCubeStorageColumns(layout, columns, data_type) &&
        tile.cube_k_repeat == TileCubeKRepeat(layout, rows, columns, data_type) &&
        tile.cube_n_repeat == TileCubeNRepeat(layout, columns, data_type) &&
        tile.cube_cell_count == TileCubeCellCount(layout, rows, columns, data_type) &&
        tile.cube_storage_bytes == TileCubeRequiredBytes(layout, rows, columns, data_type);
end;

readonly func StatedCubeDescriptor(tile: TileInfo) => boolean
begin
    return tile.allocated && tile.storage_kind == TileStorage_Numeric &&
        tile.location == TileLocation_Matrix && HasCubeShape(tile);
end;
