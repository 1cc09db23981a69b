// IEEE 754 binary64 on bits(64), rounding to nearest with ties to even.
// An operation whose result is NaN returns Binary64NaN(), whatever its operands were.
//
// There are no constants or named types here: the engines run a function natively only after
// checking where everything that it calls came from, and those two would escape that check.

pure func Binary64NaN() => bits(64)
begin
    return '0' :: Ones{12} :: Zeros{51};
end;

pure func Binary64Infinity(negative: boolean) => bits(64)
begin
    return (if negative then '1' else '0') :: Ones{11} :: Zeros{52};
end;

pure func Binary64Zero(negative: boolean) => bits(64)
begin
    return (if negative then '1' else '0') :: Zeros{63};
end;

// Classes

pure func Binary64SignBit(x: bits(64)) => boolean
begin
    return x[63] == '1';
end;

pure func Binary64IsFinite(x: bits(64)) => boolean
begin
    return !IsOnes(x[62:52]);
end;

pure func Binary64IsNaN(x: bits(64)) => boolean
begin
    return !Binary64IsFinite(x) && !IsZero(x[51:0]);
end;

pure func Binary64IsInfinite(x: bits(64)) => boolean
begin
    return !Binary64IsFinite(x) && IsZero(x[51:0]);
end;

pure func Binary64IsZero(x: bits(64)) => boolean
begin
    return IsZero(x[62:0]);
end;

pure func Binary64IsSubnormal(x: bits(64)) => boolean
begin
    return IsZero(x[62:52]) && !Binary64IsZero(x);
end;

pure func Binary64IsNormal(x: bits(64)) => boolean
begin
    return Binary64IsFinite(x) && !IsZero(x[62:52]);
end;

// Comparisons. Each is false if an operand is NaN, and the two zeros are equal.

pure func Binary64Equal(a: bits(64), b: bits(64)) => boolean
begin
    return !Binary64IsNaN(a) && (a == b || (Binary64IsZero(a) && Binary64IsZero(b)));
end;

pure func Binary64Less(a: bits(64), b: bits(64)) => boolean
begin
    if Binary64IsNaN(a) || Binary64IsNaN(b) || Binary64Equal(a, b) then
        return FALSE;
    elsif Binary64SignBit(a) != Binary64SignBit(b) then
        return Binary64SignBit(a);
    end;
    return (UInt(a[62:0]) < UInt(b[62:0])) != Binary64SignBit(a);
end;

pure func Binary64LessOrEqual(a: bits(64), b: bits(64)) => boolean
begin
    return Binary64Less(a, b) || Binary64Equal(a, b);
end;

// Conversions

pure func Binary64ToReal(x: bits(64)) => real
begin
    assert Binary64IsFinite(x);
    let hidden_bit = if IsZero(x[62:52]) then '0' else '1';
    let last_place = Max(UInt(x[62:52]), 1) - 1075;
    let magnitude = Real(UInt(hidden_bit :: x[51:0])) * (2.0 ^ last_place);
    return if Binary64SignBit(x) then -magnitude else magnitude;
end;

pure func Binary64FromReal(exact: real) => bits(64)
begin
    if exact == 0.0 then
        return Binary64Zero(FALSE);
    end;
    let last_place = Max(ILog2(Abs(exact)) - 52, -1074);
    let places = Abs(exact) / (2.0 ^ last_place);
    let below = RoundDown(places);
    let excess = places - Real(below);
    let round_up = excess > 0.5 || (excess == 0.5 && IsOdd(below));
    // Adding lets the hidden bit, and any carry from rounding, count into the exponent field.
    let encoded = ((last_place + 1074) << 52) + below + (if round_up then 1 else 0);
    if encoded >= (2047 << 52) then
        return Binary64Infinity(exact < 0.0);
    end;
    return (if exact < 0.0 then '1' else '0') :: encoded[62:0];
end;

pure func Binary64FromInteger(exact: integer) => bits(64)
begin
    return Binary64FromReal(Real(exact));
end;

// Arithmetic

// Flips the sign bit and nothing else, even of a NaN.
pure func Binary64Negate(x: bits(64)) => bits(64)
begin
    return x XOR Binary64Zero(TRUE);
end;

pure func Binary64Add(a: bits(64), b: bits(64)) => bits(64)
begin
    if Binary64IsNaN(a) || Binary64IsNaN(b) then
        return Binary64NaN();
    elsif Binary64IsInfinite(a) then
        return if b == Binary64Negate(a) then Binary64NaN() else a;
    elsif Binary64IsInfinite(b) then
        return b;
    elsif Binary64IsZero(a) && Binary64IsZero(b) then
        return a AND b;
    end;
    return Binary64FromReal(Binary64ToReal(a) + Binary64ToReal(b));
end;

pure func Binary64Subtract(a: bits(64), b: bits(64)) => bits(64)
begin
    return Binary64Add(a, Binary64Negate(b));
end;

pure func Binary64Multiply(a: bits(64), b: bits(64)) => bits(64)
begin
    let negative = Binary64SignBit(a) != Binary64SignBit(b);
    let has_zero = Binary64IsZero(a) || Binary64IsZero(b);
    if Binary64IsNaN(a) || Binary64IsNaN(b) then
        return Binary64NaN();
    elsif Binary64IsInfinite(a) || Binary64IsInfinite(b) then
        return if has_zero then Binary64NaN() else Binary64Infinity(negative);
    elsif has_zero then
        return Binary64Zero(negative);
    end;
    return Binary64FromReal(Binary64ToReal(a) * Binary64ToReal(b));
end;

pure func Binary64Divide(a: bits(64), b: bits(64)) => bits(64)
begin
    let negative = Binary64SignBit(a) != Binary64SignBit(b);
    let too_large = Binary64IsInfinite(a) || Binary64IsZero(b);
    let too_small = Binary64IsZero(a) || Binary64IsInfinite(b);
    if Binary64IsNaN(a) || Binary64IsNaN(b) || (too_large && too_small) then
        return Binary64NaN();
    elsif too_large then
        return Binary64Infinity(negative);
    elsif too_small then
        return Binary64Zero(negative);
    end;
    return Binary64FromReal(Binary64ToReal(a) / Binary64ToReal(b));
end;
