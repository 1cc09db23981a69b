// The contracts of the functions that classify types, and that take an element out of its carrier.

pure func IsSignedInteger(data_type: TileDataType) => boolean
begin
    return IsSignedScalar(data_type) || data_type == TileDataType_S4X2;
end;

pure func IsInteger(data_type: TileDataType) => boolean
begin
    return IsScalarInteger(data_type) || data_type IN {TileDataType_S4X2, TileDataType_U4X2};
end;

pure func AccumulatorOf(data_type: TileDataType) => TileDataType
begin
    if !IsInteger(data_type) then return TileDataType_FP32; end;
    return if IsSignedInteger(data_type) then TileDataType_S32 else TileDataType_U32;
end;

pure func IsBitwise(op: TileBinaryOperation) => boolean
begin
    return op IN {TileBinary_AND, TileBinary_OR, TileBinary_XOR, TileBinary_SHL, TileBinary_SHR};
end;

// These need no rounding. The others are the special functions.
pure func IsExact(op: TileUnaryOperation) => boolean
begin
    return op IN {TileUnary_ABS, TileUnary_NOT, TileUnary_NEG, TileUnary_RELU};
end;

pure func UnaryTakes(op: TileUnaryOperation, data_type: TileDataType) => boolean
begin
    if IsFloat(data_type) then return op != TileUnary_NOT; end;
    return IsScalarInteger(data_type) && IsExact(op);
end;

pure func Relates(test: TileComparison, is_less: boolean, is_equal: boolean) => boolean
begin
    if is_equal then return test IN {TileComparison_EQ, TileComparison_LE, TileComparison_GE}; end;
    if is_less then return test IN {TileComparison_NE, TileComparison_LT, TileComparison_LE}; end;
    return test IN {TileComparison_NE, TileComparison_GT, TileComparison_GE};
end;

// A type that has no arithmetic gets the extremes of a whole word.
pure func AnyPadding(pad: TilePadValue, data_type: TileDataType) => Word
begin
    let code = if pad == TilePad_Max then '01' else if pad == TilePad_Min then '10' else '00';
    if IsArithmetic(data_type) then return StatedPadding(code, data_type); end;
    let is_unsigned = pad == TilePad_Max || data_type == TileDataType_U4X2;
    return StatedPadding(code, if is_unsigned then TileDataType_U64 else TileDataType_S64);
end;

pure func StatedOperand(x: Word, data_type: TileDataType) => Word
begin
    assert IsScalarInteger(data_type);
    return Widened(data_type, x);
end;

pure func StatedUnsignedOperand(x: Word, data_type: TileDataType) => Word
begin
    assert IsScalarInteger(data_type);
    return LowBits(data_type, x);
end;

pure func StatedRawElement(x: Word, data_type: TileDataType) => Word
begin
    return LowBits(data_type, x);
end;

pure func StatedShiftCount(x: Word, data_type: TileDataType) => integer {0..63}
begin
    assert IsScalarInteger(data_type);
    return UInt(x[5:0]) MOD WidthOf(data_type);
end;

pure func StatedIntegerResult(x: Word, data_type: TileDataType) => Word
begin
    if data_type == TileDataType_S4X2 then return SignExtend{64}(x[3:0]); end;
    return if IsInteger(data_type) then Widened(data_type, x) else x;
end;

pure func StatedIntegerExtreme(op: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word)
    => Word
begin
    assert op IN {TileBinary_MAX, TileBinary_MIN};
    return StatedOperand(StatedExtreme(op == TileBinary_MAX, data_type, a, b), data_type);
end;

pure func StatedCarrier(op: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word) => Word
begin
    assert op IN {TileBinary_AND, TileBinary_OR, TileBinary_XOR};
    return LowBits(data_type, StatedBitwise(op, data_type, a, b));
end;

// The rank, moved up so that none is negative.
pure func StatedOrderKey(data_type: TileDataType, x: Word) => Word
begin
    assert IsFloat(data_type);
    return SignBit(data_type) + Rank(data_type, x);
end;

pure func StatedInfinity(data_type: TileDataType, is_negative: boolean) => (boolean, Word)
begin
    assert IsFloat(data_type);
    if data_type == TileDataType_E4M3 then return (FALSE, Zeros{64}); end;
    return (TRUE, Topmost(data_type) OR (if is_negative then SignBit(data_type) else Zeros{64}));
end;

func StatedOnWord(op: TileUnaryOperation, x: Word) => Word
begin
    case op of
        when TileUnary_EXP => return TileExponential(x);
        when TileUnary_LOG => return TileLogarithm(x);
        when TileUnary_RECIP => return TileReciprocal(x);
        when TileUnary_SQRT => return TileSquareRoot(x);
        when TileUnary_RSQRT => return TileReciprocalSquareRoot(x);
        otherwise => return StatedUnary(op, TileDataType_S64, x).item0;
    end;
end;

// Every field is zero, apart from those that must be positive.
pure func UngivenOperands() => TileInstructionOperands
begin
    var o: TileInstructionOperands;
    (o.positive0, o.positive1, o.positive2, o.positive3, o.sort_width) = (1, 1, 1, 1, 32);
    (o.axis, o.comparison) = (TileAxis_Row, TileComparison_EQ);
    o.numeric_control = BundleRounding('000');
    return o;
end;
