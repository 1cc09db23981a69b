// The clauses about tiles: CUBE storage, and one element of TSHR and of TMAX.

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

pure func IsSignedScalar(data_type: TileDataType) => boolean
begin
    return data_type IN {TileDataType_S8, TileDataType_S16, TileDataType_S32, TileDataType_S64};
end;

pure func IsScalarInteger(data_type: TileDataType) => boolean
begin
    return IsSignedScalar(data_type) ||
        data_type IN {TileDataType_U8, TileDataType_U16, TileDataType_U32, TileDataType_U64};
end;

pure func ShiftedRight{W}(value: bits(W), count: bits(W), is_signed: boolean) => Word
begin
    let places = UInt(count) MOD W;
    return ZeroExtend{64}(if is_signed then ASR(value, places) else LSR(value, places));
end;

pure func StatedShift(data_type: TileDataType, value: Word, count: Word) => Word
begin
    let is_signed = IsSignedScalar(data_type);
    case WidthOf(data_type) of
        when 8 => return ShiftedRight{8}(value[7:0], count[7:0], is_signed);
        when 16 => return ShiftedRight{16}(value[15:0], count[15:0], is_signed);
        when 32 => return ShiftedRight{32}(value[31:0], count[31:0], is_signed);
        otherwise => return ShiftedRight{64}(value, count, is_signed);
    end;
end;

pure func IntegerOf(data_type: TileDataType, x: Word) => integer
begin
    let is_signed = IsSignedScalar(data_type);
    case WidthOf(data_type) of
        when 8 => return if is_signed then SInt(x[7:0]) else UInt(x[7:0]);
        when 16 => return if is_signed then SInt(x[15:0]) else UInt(x[15:0]);
        when 32 => return if is_signed then SInt(x[31:0]) else UInt(x[31:0]);
        otherwise => return if is_signed then SInt(x) else UInt(x);
    end;
end;

// In an IEEE format with F fraction bits.
pure func IsNaN{W}(x: bits(W), F: integer) => boolean
begin
    return UInt(x[W - 2:0]) > 2 ^ (W - 1) - 2 ^ F;
end;

pure func Signals{W}(x: bits(W), F: integer) => boolean
begin
    return IsNaN{W}(x, F) && x[F - 1] == '0';
end;

// Numbers in their order, with -0 just below +0.
pure func Rank{W}(x: bits(W)) => integer
begin
    return if x[W - 1] == '1' then -1 - UInt(x[W - 2:0]) else UInt(x[W - 2:0]);
end;

pure func IsMaximum{W}(given: bits(W), flags: bits(5), a: bits(W), b: bits(W), F: integer)
    => boolean
begin
    let quiet_nan = (2 ^ (W - 1) - 2 ^ (F - 1))[W - 1:0];
    let larger = if IsNaN{W}(a, F) then (if IsNaN{W}(b, F) then quiet_nan else b)
        else if IsNaN{W}(b, F) || Rank{W}(a) >= Rank{W}(b) then a else b;
    let is_invalid = Signals{W}(a, F) || Signals{W}(b, F);
    return given == larger && flags == (if is_invalid then '00001' else '00000');
end;

pure func IsFloatMaximum(data_type: TileDataType, given: (Word, bits(5)), a: Word, b: Word)
    => boolean
begin
    let (x, flags) = given;
    case data_type of
        when TileDataType_FP64 => return IsMaximum{64}(x, flags, a, b, 52);
        when TileDataType_FP32 => return IsMaximum{32}(x[31:0], flags, a[31:0], b[31:0], 23);
        when TileDataType_FP16 => return IsMaximum{16}(x[15:0], flags, a[15:0], b[15:0], 10);
        when TileDataType_BF16 => return IsMaximum{16}(x[15:0], flags, a[15:0], b[15:0], 7);
        when TileDataType_E5M2 => return IsMaximum{8}(x[7:0], flags, a[7:0], b[7:0], 2);
    end;
end;

// The smallest tile of 32-bit elements, of which one is valid.
readonly func IsOneElement(tile: TileInfo) => boolean
begin
    return tile.capacity_bytes == 128 && tile.rows == 32 && tile.columns == 1 &&
        tile.valid_rows == 1 && tile.valid_columns == 1 && tile.layout == TileLayout_RowMajor;
end;

readonly func AreOneElement(operands: TileInstructionOperands, data_type: TileDataType) => boolean
begin
    let (left, right) = (_Tiles[[operands.source0]], _Tiles[[operands.source1]]);
    let target = _Tiles[[operands.destination0]];
    return IsOneElement(left) && IsOneElement(right) && IsOneElement(target) &&
        left.data_type == data_type && right.data_type == data_type &&
        target.data_type == data_type;
end;

readonly func FirstElement(index: TileIndex) => Word
begin
    return _Tiles[[index]].payload[[0]];
end;
