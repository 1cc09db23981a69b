// The operations of BSTART.VEC and BSTART.SFU, by their Mode and Function.
//
// Mode 0 works on tiles, and Mode 1 puts a scalar in place of the last tile. Mode 2 reduces or
// expands, along rows in its Functions below 16 and along columns in the others.
//
// The functions of one element are the specification's own here, which lets them stay opaque inside
// the loops. properties/elements.yaml states each of them.

pure func BinaryOf(function: integer) => TileBinaryOperation
begin
    case function of
        when 0 => return TileBinary_ADD;
        when 1 => return TileBinary_SUB;
        when 2 => return TileBinary_MUL;
        when 3 => return TileBinary_DIV;
        when 4 => return TileBinary_REM;
        when 6 => return TileBinary_AND;
        when 7 => return TileBinary_OR;
        when 8 => return TileBinary_XOR;
        when 9 => return TileBinary_SHL;
        when 10 => return TileBinary_SHR;
        when 11 => return TileBinary_MAX;
        when 12 => return TileBinary_MIN;
    end;
end;

pure func UnaryOf(function: integer) => TileUnaryOperation
begin
    case function of
        when 15 => return TileUnary_ABS;
        when 16 => return TileUnary_NOT;
        when 17 => return TileUnary_NEG;
        when 18 => return TileUnary_EXP;
        when 19 => return TileUnary_LOG;
        when 20 => return TileUnary_RECIP;
        when 21 => return TileUnary_SQRT;
        when 22 => return TileUnary_RSQRT;
        when 23 => return TileUnary_RELU;
    end;
end;

pure func ReductionOf(function: integer) => TileReductionOperation
begin
    case function MOD 16 of
        when 0 => return TileReduction_SUM;
        when 1 => return TileReduction_MAX;
        when 2 => return TileReduction_MIN;
        when 3 => return TileReduction_PRODUCT;
        when 12 => return TileReduction_ARGMAX;
        when 13 => return TileReduction_ARGMIN;
    end;
end;

pure func IsReduction(mode: integer, function: integer) => boolean
begin
    return mode == 2 && (function MOD 16) IN {0..3, 12, 13};
end;

pure func Compares(mode: integer, function: integer) => boolean
begin
    return mode < 2 && function == 13;
end;

pure func Divides(mode: integer, function: integer) => boolean
begin
    return if mode == 2 then function MOD 16 == 8 else function IN {3, 4};
end;

// A result, with the status flags that it raises.
type Outcome of (Word, bits(5));

func Special(op: TileUnaryOperation, data_type: TileDataType, x: Word) => Outcome
begin
    let (is_fixed, value, flags) = TileSFUUnarySpecialValue(op, data_type, x);
    return if is_fixed then (value, flags) else TileProfileUnary(op, data_type, x);
end;

func ExponentialOfDifference(data_type: TileDataType, a: Word, b: Word) => Outcome
begin
    let (difference, flags) = TileProfileBinaryWithFlags(TileBinary_SUB, data_type, a, b);
    let (value, more) = Special(TileUnary_EXP, data_type, difference);
    return (value, flags OR more);
end;

pure func AsFP32(data_type: TileDataType, x: Word) => Word
begin
    if data_type == TileDataType_FP16 then return ExactWidenFP16ToFP32(x); end;
    return Zeros{32} :: x[15:0] :: Zeros{16};
end;

// From left to right, or from the top down. The first of equal winners stays.
func Reduced(op: TileReductionOperation, t: TileIndex, is_row: boolean, line: integer) => Outcome
begin
    let has_identity = op IN {TileReduction_SUM, TileReduction_PRODUCT};
    let length = if is_row then _Tiles[[t]].valid_columns else _Tiles[[t]].valid_rows;
    let first = if is_row then At(t, line, 0) else At(t, 0, line);
    var so_far = TileProfileReductionInitial(op, TypeOf(t), first);
    var winner: integer {0..65535} = 0;
    for i = (if has_identity then 0 else 1) to length - 1 do
        let x = if is_row then At(t, line, i) else At(t, i, line);
        let (next, wins, -) = TileReductionStepWithFlags(op, TypeOf(t), so_far, x);
        so_far = next;
        if wins then winner = i as integer {0..65535}; end;
    end;
    let is_index = op IN {TileReduction_ARGMAX, TileReduction_ARGMIN};
    return (if is_index then winner[63:0] else so_far, Zeros{5});
end;

func Expanded(function: integer, o: TileInstructionOperands, r: integer, c: integer) => Outcome
begin
    let (step, data_type) = (function MOD 16, TypeOf(o.destination0));
    let line = if step == 4 then o.source0 else o.source1;
    let (a, b) = (At(o.source0, r, c), if function < 16 then At(line, r, 0) else At(line, 0, c));
    case step of
        when 4 => return (b, Zeros{5});
        when 5..8 => return TileProfileBinaryWithFlags(BinaryOf(step - 5), data_type, a, b);
        when 9, 10 => return TileProfileBinaryWithFlags(BinaryOf(step + 2), data_type, a, b);
        when 11 => return TileExpandValueWithTypesAndFlags(
            TileExpand_EXPDIF, TypeOf(o.source0), data_type, a, b);
    end;
end;

// What the operation makes of the valid place (r, c).
func StatedElement(mode: integer, function: integer, o: TileInstructionOperands, r: integer,
    c: integer) => Outcome
begin
    if IsReduction(mode, function) then
        let is_row = function < 16;
        return Reduced(ReductionOf(function), o.source0, is_row, if is_row then r else c);
    elsif mode == 2 then
        return Expanded(function, o, r, c);
    end;
    let data_type = TypeOf(if function < 26 then o.source0 else o.destination0);
    let (a, scalar) = (At(o.source0, r, c), TileRawElementValue(o.scalar0, data_type));
    let b = if mode == 0 then At(o.source1, r, c) else scalar;
    case function of
        when 0..12 => return TileProfileBinaryWithFlags(BinaryOf(function), data_type, a, b);
        when 15..17, 23 =>
            let (value, is_invalid) = TileFixedUnaryValue(UnaryOf(function), data_type, a);
            return (value, InvalidIf(is_invalid));
        when 18..22 => return Special(UnaryOf(function), data_type, a);
        when 26 =>
            let other = if mode == 0 then At(o.source2, r, c) else scalar;
            return (if PredicateAt(o.source0, r, c) then At(o.source1, r, c) else other, Zeros{5});
        when 27 => return (scalar, Zeros{5});
        when 28 => return TileFixedFusedMultiplyAddValue(data_type, a, b, At(o.source2, r, c));
    end;
end;

func Compared(mode: integer, o: TileInstructionOperands, r: integer, c: integer) => (boolean, bits(5))
begin
    let data_type = TypeOf(o.source0);
    let b = if mode == 0 then At(o.source1, r, c) else TileRawElementValue(o.scalar0, data_type);
    return TileCompareElement(o.comparison, data_type, At(o.source0, r, c), b);
end;

// The type of the data that the operation works on.
readonly func OperatedType(mode: integer, function: integer, o: TileInstructionOperands)
    => TileDataType
begin
    return TypeOf(if mode < 2 && function >= 26 then o.destination0 else o.source0);
end;

readonly func TakesLines(function: integer, o: TileInstructionOperands) => boolean
begin
    let (target, source, is_row) = (o.destination0, o.source0, function < 16);
    let (given, made) = (TypeOf(source), TypeOf(target));
    if !(IsRowMajor(target) && IsSource(source)) then return FALSE; end;
    case function MOD 16 of
        when 0..3 => return target != source && made == given && IsLineOf(target, source, is_row);
        when 12, 13 => return target != source && IsLineOf(target, source, is_row) &&
            made IN {TileDataType_S32, TileDataType_U32};
        when 4 => return made == given && IsLineOf(source, target, is_row);
        when 5..11 =>
            let may_widen = function MOD 16 == 11 && made == TileDataType_FP32;
            return (made == given || may_widen) && HaveOneShape(source, target) &&
                IsSource(o.source1) && TypeOf(o.source1) == given &&
                IsLineOf(o.source1, target, is_row);
    end;
end;

// Whether the operands' descriptors suit the operation, whatever types it supports.
readonly func Takes(mode: integer, function: integer, o: TileInstructionOperands) => boolean
begin
    let target = o.destination0;
    if mode == 2 then return TakesLines(function, o); end;
    if Compares(mode, function) then
        return IsPredicateFor(target, o.source0) && IsSource(o.source0) &&
            (mode == 1 || IsSourceFor(o.source1, o.source0));
    end;
    if !IsRowMajor(target) then return FALSE; end;
    case function of
        when 0..12 => return IsSourceFor(o.source0, target) &&
            (mode == 1 || IsSourceFor(o.source1, target));
        when 15..23 => return IsSourceFor(o.source0, target);
        when 26 => return IsPredicateFor(o.source0, target) &&
            _Tiles[[o.source0]].contents_defined && IsSourceFor(o.source1, target) &&
            (mode == 1 || IsSourceFor(o.source2, target));
        when 27 => return TRUE;
        when 28 => return IsSourceFor(o.source0, target) && IsSourceFor(o.source1, target) &&
            IsSourceFor(o.source2, target);
    end;
end;

// These operations do not check that their tiles hold numbers, so that is taken as given.
readonly func AreNumeric(mode: integer, function: integer, o: TileInstructionOperands) => boolean
begin
    let is_checked = mode != 0 || function IN {13, 26};
    return is_checked || (IsNumeric(o.destination0) && IsNumeric(o.source0) &&
        (function != 28 || (IsNumeric(o.source1) && IsNumeric(o.source2))));
end;

// Whether the descriptors alone decide. TF32 and HF32 data is checked too, and so are divisors.
readonly func ChecksNoData(mode: integer, function: integer, o: TileInstructionOperands) => boolean
begin
    let data_type = OperatedType(mode, function, o);
    return IsZero(SpareBits(data_type)) && !(Divides(mode, function) && IsScalarInteger(data_type));
end;

pure func Bound(target: TileIndex, first: TileIndex, second: TileIndex, third: TileIndex, scalar: Word)
    => TileInstructionOperands
begin
    var o = DefaultTileInstructionOperands();
    (o.destination0, o.source0, o.source1, o.source2, o.scalar0) = (target, first, second, third, scalar);
    return o;
end;

// What only moves or masks bits checks no encoding, and nor does the arithmetic of two tiles.
pure func ChecksEncodings(mode: integer, function: integer, data_type: TileDataType) => boolean
begin
    case mode of
        when 0 => return function == 13 || (function > 10 && function != 26 && IsFloat(data_type));
        when 1 => return !(function IN {6..8, 26, 27});
        when 2 => return function MOD 16 != 4;
    end;
end;

// Where the descriptors suit.
readonly func HasFitData(mode: integer, function: integer, o: TileInstructionOperands) => boolean
begin
    let (data_type, sources) = (OperatedType(mode, function, o), SourcesOf(mode, function));
    let are_encodings = !ChecksEncodings(mode, function, data_type) ||
        (TileSourceEncodingsValid(o.source0) && (mode != 1 || IsEncoding(data_type, o.scalar0)) &&
         (sources < 2 || TileSourceEncodingsValid(o.source1)) &&
         (sources < 3 || TileSourceEncodingsValid(o.source2)));
    if !are_encodings || !Divides(mode, function) || IsFloat(data_type) then return are_encodings; end;
    case mode of
        when 0 => return TilePayloadNonzero(o.source1);
        when 1 => return IsDivisor(data_type, o.scalar0);
        when 2 => return TileBroadcastPayloadNonzero(
            if function < 16 then TileAxis_Row else TileAxis_Column, o.source0, o.source1);
    end;
end;

pure func CodeOf(mode: integer, function: integer) => bits(12)
begin
    return (32 * mode + function)[11:0];
end;
