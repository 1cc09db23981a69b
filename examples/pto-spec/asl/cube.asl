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
