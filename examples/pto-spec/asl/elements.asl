// One element of a tile. It lies in the low bits of a word, which is called its carrier.

pure func IsSignedScalar(data_type: TileDataType) => boolean
begin
    return data_type IN {TileDataType_S8, TileDataType_S16, TileDataType_S32, TileDataType_S64};
end;

pure func IsScalarInteger(data_type: TileDataType) => boolean
begin
    return IsSignedScalar(data_type) ||
        data_type IN {TileDataType_U8, TileDataType_U16, TileDataType_U32, TileDataType_U64};
end;

pure func IsFloat(data_type: TileDataType) => boolean
begin
    return data_type IN {TileDataType_FP64, TileDataType_FP32, TileDataType_TF32, TileDataType_HF32,
        TileDataType_FP16, TileDataType_BF16, TileDataType_E4M3, TileDataType_E5M2};
end;

pure func IsArithmetic(data_type: TileDataType) => boolean
begin
    return IsScalarInteger(data_type) || IsFloat(data_type);
end;

pure func IsCommonFloat(data_type: TileDataType) => boolean
begin
    return data_type IN {TileDataType_FP32, TileDataType_FP16, TileDataType_BF16};
end;

pure func IsCommon(data_type: TileDataType) => boolean
begin
    return IsCommonFloat(data_type) || (IsScalarInteger(data_type) && WidthOf(data_type) != 64);
end;

// TF32 and HF32 are FP32 with some low bits, which must be zero, left unused.
pure func SpareBits(data_type: TileDataType) => Word
begin
    if data_type == TileDataType_TF32 then return 0x1fff[63:0]; end;
    return if data_type == TileDataType_HF32 then 0xfff[63:0] else Zeros{64};
end;

pure func IsEncoding(data_type: TileDataType, x: Word) => boolean
begin
    return IsZero(x AND SpareBits(data_type));
end;

pure func IsDivisor(data_type: TileDataType, x: Word) => boolean
begin
    return IsFloat(data_type) || !IsZero(LowBits(data_type, x));
end;

pure func SignBit(data_type: TileDataType) => Word
begin
    case WidthOf(data_type) of
        when 4 => return 0x8[63:0];
        when 8 => return 0x80[63:0];
        when 16 => return 0x8000[63:0];
        when 32 => return 0x80000000[63:0];
        when 64 => return 0x8000000000000000[63:0];
    end;
end;

pure func Magnitude(data_type: TileDataType, x: Word) => Word
begin
    return x AND (SignBit(data_type) - 1);
end;

pure func HasSign(data_type: TileDataType, x: Word) => boolean
begin
    return !IsZero(x AND SignBit(data_type));
end;

pure func LowBits(data_type: TileDataType, x: Word) => Word
begin
    case WidthOf(data_type) of
        when 4 => return ZeroExtend{64}(x[3:0]);
        when 8 => return ZeroExtend{64}(x[7:0]);
        when 16 => return ZeroExtend{64}(x[15:0]);
        when 32 => return ZeroExtend{64}(x[31:0]);
        when 64 => return x;
    end;
end;

// The carrier that a load gives an element.
pure func Widened(data_type: TileDataType, x: Word) => Word
begin
    case data_type of
        when TileDataType_S8 => return SignExtend{64}(x[7:0]);
        when TileDataType_S16 => return SignExtend{64}(x[15:0]);
        when TileDataType_S32 => return SignExtend{64}(x[31:0]);
        otherwise => return LowBits(data_type, x);
    end;
end;

pure func IntegerOf(data_type: TileDataType, x: Word) => integer
begin
    let whole = Widened(data_type, x);
    return if IsSignedScalar(data_type) then SInt(whole) else UInt(whole);
end;

// E4M3 has no infinity. This is then its largest number, above which lies its one NaN.
pure func Topmost(data_type: TileDataType) => Word
begin
    case data_type of
        when TileDataType_FP64 => return 0x7ff0000000000000[63:0];
        when TileDataType_FP16 => return 0x7c00[63:0];
        when TileDataType_BF16 => return 0x7f80[63:0];
        when TileDataType_E4M3 => return 0x7e[63:0];
        when TileDataType_E5M2 => return 0x7c[63:0];
        otherwise => return 0x7f800000[63:0];
    end;
end;

// The quiet bit lies just below the exponent.
pure func QuietNaN(data_type: TileDataType) => Word
begin
    return Topmost(data_type) OR LSR(Topmost(data_type), 1);
end;

pure func IsNaN(data_type: TileDataType, x: Word) => boolean
begin
    return IsFloat(data_type) && UInt(Magnitude(data_type, x)) > UInt(Topmost(data_type));
end;

pure func Signals(data_type: TileDataType, x: Word) => boolean
begin
    return IsNaN(data_type, x) && UInt(Magnitude(data_type, x)) < UInt(QuietNaN(data_type));
end;

pure func IsInfinite(data_type: TileDataType, x: Word) => boolean
begin
    return data_type != TileDataType_E4M3 && Magnitude(data_type, x) == Topmost(data_type);
end;

// In a float, the exponent's bias with no fraction.
pure func OneOf(data_type: TileDataType) => Word
begin
    if IsScalarInteger(data_type) then return 1[63:0]; end;
    if data_type == TileDataType_E4M3 then return 0x38[63:0]; end;
    return Topmost(data_type) AND LSR(Topmost(data_type), 1);
end;

// Numbers in their order, with -0 just below +0.
pure func Rank(data_type: TileDataType, x: Word) => integer
begin
    if IsScalarInteger(data_type) then return IntegerOf(data_type, x); end;
    let size = UInt(Magnitude(data_type, x));
    return if HasSign(data_type, x) then -1 - size else size;
end;

pure func InvalidIf(is_invalid: boolean) => bits(5)
begin
    return if is_invalid then '00001' else '00000';
end;

// Zero, Max and Min have the codes 0, 1 and 2. The extremes of a float are finite.
pure func StatedPadding(code: bits(2), data_type: TileDataType) => Word
begin
    let sign = SignBit(data_type);
    var (most, least) = (LowBits(data_type, Ones{64}), Zeros{64});
    if IsSignedScalar(data_type) then (most, least) = (sign - 1, sign); end;
    if IsFloat(data_type) then
        most = Topmost(data_type);
        if data_type != TileDataType_E4M3 then most = (most - 1) AND NOT SpareBits(data_type); end;
        least = most OR sign;
    end;
    return if code == '01' then most else if code == '10' then least else Zeros{64};
end;

// A shift takes the low bits of its count.
pure func StatedBitwise(op: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word) => Word
begin
    let (x, places) = (Widened(data_type, a), UInt(b[5:0] AND (WidthOf(data_type) - 1)[5:0]));
    case op of
        when TileBinary_AND => return a AND b;
        when TileBinary_OR => return a OR b;
        when TileBinary_XOR => return a XOR b;
        when TileBinary_SHL => return LSL(a, places);
        when TileBinary_SHR =>
            return if IsSignedScalar(data_type) then ASR(x, places) else LSR(x, places);
    end;
end;

pure func DividedElements(data_type: TileDataType, a: Word, b: Word) => (Word, Word)
begin
    let kind = if IsSignedScalar(data_type) then '00' else '01';
    return DividedAs(kind, Widened(data_type, a), Widened(data_type, b));
end;

pure func FloorRemainder(data_type: TileDataType, a: Word, b: Word) => Word
begin
    let (rest, divisor) = (DividedElements(data_type, a, b).item1, Widened(data_type, b));
    let is_opposed = IsSignedScalar(data_type) && !IsZero(rest) && rest[63] != divisor[63];
    return if is_opposed then rest + divisor else rest;
end;

// Of a maximum or a minimum: whether `b` displaces `a`. Any number displaces a NaN.
pure func Displaces(is_maximum: boolean, data_type: TileDataType, a: Word, b: Word) => boolean
begin
    if IsNaN(data_type, a) || IsNaN(data_type, b) then return !IsNaN(data_type, b); end;
    let (x, y) = (Rank(data_type, a), Rank(data_type, b));
    return if is_maximum then y > x else y < x;
end;

pure func StatedExtreme(is_maximum: boolean, data_type: TileDataType, a: Word, b: Word) => Word
begin
    if IsNaN(data_type, a) && IsNaN(data_type, b) then return QuietNaN(data_type); end;
    return LowBits(data_type, if Displaces(is_maximum, data_type, a, b) then b else a);
end;

// The two zeros are equal here, and a NaN is unequal to everything.
pure func StatedComparison(test: TileComparison, data_type: TileDataType, a: Word, b: Word)
    => boolean
begin
    if IsNaN(data_type, a) || IsNaN(data_type, b) then return test == TileComparison_NE; end;
    let are_zeros = IsFloat(data_type) && IsZero(Magnitude(data_type, a OR b));
    let (x, y) = (Rank(data_type, a), Rank(data_type, if are_zeros then a else b));
    case test of
        when TileComparison_EQ => return x == y;
        when TileComparison_NE => return x != y;
        when TileComparison_LT => return x < y;
        when TileComparison_LE => return x <= y;
        when TileComparison_GT => return x > y;
        when TileComparison_GE => return x >= y;
    end;
end;

// With whether it is invalid.
pure func StatedUnary(op: TileUnaryOperation, data_type: TileDataType, x: Word) => (Word, boolean)
begin
    let is_float = IsFloat(data_type);
    let is_negative = (is_float || IsSignedScalar(data_type)) && HasSign(data_type, x);
    let negated = if is_float then x XOR SignBit(data_type) else Zeros{64} - x;
    var value = NOT x;
    if op == TileUnary_NEG then value = negated; end;
    if op == TileUnary_ABS then value = if is_negative then negated else x; end;
    if op == TileUnary_RELU then
        if IsNaN(data_type, x) then return (QuietNaN(data_type), Signals(data_type, x)); end;
        value = if is_negative then Zeros{64} else x;
    end;
    return (LowBits(data_type, value), FALSE);
end;

// A division by zero gives an infinity, or else the NaN of a type that has none.
pure func Pole(data_type: TileDataType, sign: Word) => (boolean, Word, bits(5))
begin
    let has_none = data_type == TileDataType_E4M3;
    return (TRUE, if has_none then 0x7f[63:0] else Topmost(data_type) OR sign, '00010');
end;

// The inputs whose results are fixed. FALSE leaves the result to the numeric profile.
pure func StatedSpecial(op: TileUnaryOperation, data_type: TileDataType, carrier: Word)
    => (boolean, Word, bits(5))
begin
    let (x, zero, none) = (LowBits(data_type, carrier), Zeros{64}, Zeros{5});
    let (sign, is_zero) = (x AND SignBit(data_type), IsZero(Magnitude(data_type, x)));
    let takes_negative = op IN {TileUnary_EXP, TileUnary_RECIP};
    if IsNaN(data_type, x) then
        return (TRUE, QuietNaN(data_type), InvalidIf(Signals(data_type, x)));
    elsif is_zero then
        if op == TileUnary_EXP then return (TRUE, OneOf(data_type), none); end;
        if op == TileUnary_SQRT then return (TRUE, x, none); end;
        return Pole(data_type, if op == TileUnary_LOG then SignBit(data_type) else sign);
    elsif !IsZero(sign) && !takes_negative then
        return (TRUE, QuietNaN(data_type), InvalidIf(TRUE));
    elsif IsInfinite(data_type, x) then
        if op IN {TileUnary_RECIP, TileUnary_RSQRT} then return (TRUE, sign, none); end;
        return (TRUE, if IsZero(sign) then x else zero, none);
    end;
    return (op == TileUnary_LOG && x == OneOf(data_type), zero, none);
end;

// A signalling NaN, zero times infinity, or the difference of two infinities.
pure func IsInvalidFusion(data_type: TileDataType, a: Word, b: Word, addend: Word) => boolean
begin
    if Signals(data_type, a) || Signals(data_type, b) || Signals(data_type, addend) then
        return TRUE;
    end;
    let has_zero = IsZero(Magnitude(data_type, a)) || IsZero(Magnitude(data_type, b));
    let cancels = IsInfinite(data_type, addend) && HasSign(data_type, a XOR b XOR addend);
    return (IsInfinite(data_type, a) || IsInfinite(data_type, b)) && (has_zero || cancels);
end;
