// The number formats, stated from their tables and with no help from the specification's classes.

// The value is (-1)^negative * significand * 2^exponent.
type Decomposed of record {
    available: boolean,
    negative: boolean,
    significand: integer,
    exponent: integer
};

pure func Unavailable() => Decomposed
begin
    return Decomposed {available = FALSE, negative = FALSE, significand = 0, exponent = 0};
end;

pure func Finite(sign: bit, significand: integer, exponent: integer) => Decomposed
begin
    return Decomposed {
        available = TRUE, negative = sign == '1', significand = significand, exponent = exponent
    };
end;

// A sign, E exponent bits and F fraction bits, with subnormals and the usual bias.
pure func Binary{E, F}(sign: bit, exponent: bits(E), fraction: bits(F)) => Decomposed
begin
    let least = 2 - (2 ^ (E - 1) + F);
    if IsZero(exponent) then return Finite(sign, UInt(fraction), least); end;
    return Finite(sign, 2 ^ F + UInt(fraction), least + (UInt(exponent) - 1));
end;

// The same, where the top exponent is kept for infinities and NaNs.
pure func Ieee{E, F}(sign: bit, exponent: bits(E), fraction: bits(F)) => Decomposed
begin
    return if IsOnes(exponent) then Unavailable() else Binary{E, F}(sign, exponent, fraction);
end;

// A prefix gives the exponent's width; the exponent is a sign and a magnitude with a hidden 1.
pure func Tapered(x: bits(8)) => Decomposed
begin
    if x == '10000000' || x[6:0] == '1101111' then return Unavailable(); end;
    if IsZero(x) then return Finite('0', 0, 0); end;
    if IsZero(x[6:3]) then return Finite(x[7], 1, UInt(x[2:0]) - 23); end;
    if x[6:3] == '0001' then return Finite(x[7], 8 + UInt(x[2:0]), -3); end;
    if x[6:4] == '001' then return Finite(x[7], 8 + UInt(x[2:0]), -2 - 2 * UInt(x[3])); end;
    let eighths = if x[6] == '0' then x[2:0]
        else if x[5] == '0' then x[1:0] :: '0' else x[0] :: '00';
    let size = if x[6] == '0' then 2 + UInt(x[3])
        else if x[5] == '0' then 4 + UInt(x[3:2]) else 8 + UInt(x[3:1]);
    return Finite(x[7], 8 + UInt(eighths), (if x[4] == '1' then -size else size) - 3);
end;

pure func StatedValue(data_type: TileDataType, x: Word) => Decomposed
begin
    case data_type of
        when TileDataType_FP64 => return Ieee{11, 52}(x[63], x[62:52], x[51:0]);
        when TileDataType_FP32 => return Ieee{8, 23}(x[31], x[30:23], x[22:0]);
        when TileDataType_TF32 where IsZero(x[12:0]) =>
            return Ieee{8, 10}(x[31], x[30:23], x[22:13]);
        when TileDataType_HF32 where IsZero(x[11:0]) =>
            return Ieee{8, 11}(x[31], x[30:23], x[22:12]);
        when TileDataType_FP16 => return Ieee{5, 10}(x[15], x[14:10], x[9:0]);
        when TileDataType_BF16 => return Ieee{8, 7}(x[15], x[14:7], x[6:0]);
        when TileDataType_HiF8 => return Tapered(x[7:0]);
        when TileDataType_E5M2 => return Ieee{5, 2}(x[7], x[6:2], x[1:0]);
        when TileDataType_E4M3 where !IsOnes(x[6:0]) => return Binary{4, 3}(x[7], x[6:3], x[2:0]);
        when TileDataType_E3M2 where IsZero(x[7:6]) => return Binary{3, 2}(x[5], x[4:2], x[1:0]);
        when TileDataType_E2M3 where IsZero(x[7:6]) => return Binary{2, 3}(x[5], x[4:3], x[2:0]);
        when TileDataType_E2M1X2 => return Binary{2, 1}(x[3], x[2:1], x[0]);
        when TileDataType_E1M2X2, TileDataType_HiF4X2 => return Finite(x[3], UInt(x[2:0]), -2);
        when TileDataType_E8M0 where !IsOnes(x[7:0]) => return Finite('0', 1, UInt(x[7:0]) - 127);
        otherwise => return Unavailable();
    end;
end;

// The two may differ by up to two trailing zeros of the significand.
pure func DecomposesAs(given: (boolean, boolean, Word, integer), stated: Decomposed) => boolean
begin
    let (available, negative, significand, exponent) = given;
    if !available || !stated.available then return available == stated.available; end;
    var is_equal = IsZero(significand) && stated.significand == 0;
    for zeros = 0 to 2 do
        let is_shift = UInt(significand) << zeros == stated.significand;
        is_equal = is_equal || (is_shift && exponent - zeros == stated.exponent);
    end;
    return is_equal && negative == stated.negative;
end;

pure func IsPositiveNormalFP19(x: bits(19)) => boolean
begin
    return x[18] == '0' && !IsZero(x[17:10]) && !IsOnes(x[17:10]);
end;

// A source of a conversion to E8M0 as a binary32, which holds every FP16 and BF16 value.
pure func AsBinary32(data_type: TileDataType, x: Word) => bits(32)
begin
    if data_type == TileDataType_FP32 then return x[31:0]; end;
    if data_type == TileDataType_BF16 then return x[15:0] :: Zeros{16}; end;
    if IsOnes(x[14:10]) then return x[15] :: Ones{8} :: x[9:0] :: Zeros{13}; end;
    if !IsZero(x[14:10]) then
        return x[15] :: (UInt(x[14:10]) + 112)[7:0] :: x[9:0] :: Zeros{13};
    end;
    for top = 9 downto 0 do
        if x[top] == '1' then
            return x[15] :: (103 + top)[7:0] :: LSL(x[9:0], 10 - top) :: Zeros{13};
        end;
    end;
    return x[15] :: Zeros{31};
end;

// The logarithm of a number that is no power of two is irrational, so there are no ties.
pure func RoundsUp(floor: integer, fraction: bits(23), mode: NumericRoundingMode) => boolean
begin
    case mode of
        when NumericRound_RTM => return FALSE;
        when NumericRound_RTP => return TRUE;
        when NumericRound_RTZ => return floor < 0;
        when NumericRound_RTO => return floor MOD 2 == 0;
        // The last binary32 fraction below the square root of 2.
        otherwise => return UInt(fraction) > 0x3504f3;
    end;
end;

// The code, and the flags NX, UF, OF, DZ and NV from the top.
pure func StatedE8M0(x: bits(32), control: NumericExecutionControl) => (bits(8), bits(5))
begin
    let size = UInt(x[30:0]);
    if x[31] == '1' || size == 0 || size > 0x7f800000 then return (Ones{8}, '00001'); end;
    if size > 0x7f000000 then
        return (if control.saturating then 0xfe[7:0] else Ones{8}, '10100');
    end;
    if size < 0x00400000 then
        return (if control.saturating then Zeros{8} else Ones{8}, '11000');
    end;
    let fraction = if IsZero(x[30:23]) then x[21:0] :: '0' else x[22:0];
    if IsZero(fraction) then return (x[30:23], '00000'); end;
    let is_up = RoundsUp(UInt(x[30:23]) - 127, fraction, control.rounding_mode);
    return (if is_up then x[30:23] + 1 else x[30:23], '10000');
end;

pure func ConvertsAs(given: (Word, bits(5)), stated: (bits(8), bits(5))) => boolean
begin
    return given.item0 == ZeroExtend{64}(stated.item0) && given.item1 == stated.item1;
end;
