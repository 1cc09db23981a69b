// The standard library.
//
// Bodies are encoded for the solver like any other, so they avoid loops where they can, and widths
// that depend on data: a shift is a slice of fixed length, at a moving place in a longer vector.

// Every engine has its own version of these seven.

pure func UInt{N}(x: bits(N)) => integer{0..2^N - 1}
begin unreachable; end;

pure func SInt{N}(x: bits(N))
    => integer{(if N > 0 then -(2^(N - 1)) else 0)..(if N > 0 then 2^(N - 1) - 1 else 0)}
begin unreachable; end;

pure func FloorLog2(x: integer) => integer
begin unreachable; end;

pure func Real(x: integer) => real
begin unreachable; end;

pure func RoundDown(x: real) => integer
begin unreachable; end;

pure func RoundUp(x: real) => integer
begin unreachable; end;

pure func RoundTowardsZero(x: real) => integer
begin unreachable; end;

// Integers

pure func Abs(x: integer) => integer
begin return if x >= 0 then x else -x; end;

pure func Min(x: integer, y: integer) => integer
begin return if x <= y then x else y; end;

pure func Max(x: integer, y: integer) => integer
begin return if x >= y then x else y; end;

pure func IsEven(x: integer) => boolean
begin return x MOD 2 == 0; end;

pure func IsOdd(x: integer) => boolean
begin return x MOD 2 != 0; end;

pure func CeilLog2(x: integer) => integer
begin return if x == 1 then 0 else FloorLog2(x - 1) + 1; end;

pure func FloorPow2(x: integer) => integer
begin return 1 << FloorLog2(x); end;

pure func CeilPow2(x: integer) => integer
begin return if x == 0 then 1 else 1 << CeilLog2(x); end;

pure func IsPow2(x: integer) => boolean
begin return x > 0 && FloorPow2(x) == x; end;

pure func IsAlignedSize(x: integer, unit: integer) => boolean
begin return x MOD unit == 0; end;

pure func AlignDownSize(x: integer, unit: integer) => integer
begin
    assert x >= 0;
    return x - x MOD unit;
end;

pure func AlignUpSize(x: integer, unit: integer) => integer
begin
    assert x >= 0;
    return x + -x MOD unit;
end;

pure func IsAlignedP2(x: integer, power: integer) => boolean
begin return IsAlignedSize(x, 1 << power); end;

pure func AlignDownP2(x: integer, power: integer) => integer
begin return AlignDownSize(x, 1 << power); end;

pure func AlignUpP2(x: integer, power: integer) => integer
begin return AlignUpSize(x, 1 << power); end;

// Reals

pure func Abs(x: real) => real
begin return if x < 0.0 then -x else x; end;

pure func Min(x: real, y: real) => real
begin return if x <= y then x else y; end;

pure func Max(x: real, y: real) => real
begin return if x >= y then x else y; end;

// The exponent of the largest power of two that is at most |x|.
pure func ILog2(x: real) => integer
begin
    assert x != 0.0;
    let size = Abs(x);
    return if size >= 1.0 then FloorLog2(RoundDown(size)) else -CeilLog2(RoundUp(1.0 / size));
end;

// The square root, cut to `precision` bits, and then one more bit that is set if it is inexact.
pure func SqrtRounded(x: real, precision: integer) => real
begin
    assert precision > 0 && x >= 0.0;
    if x == 0.0 then return x; end;
    var place = 2.0 ^ (ILog2(x) DIVRM 2);
    var found = place;
    for digit = 2 to precision do
        place = place * 0.5;
        let trial = found + place;
        if trial * trial <= x then found = trial; end;
    end;
    return if found * found == x then found else found + place * 0.5;
end;

// Making bitvectors

pure func Zeros{N}() => bits(N)
begin return 0[0 +: N]; end;

pure func Ones{N}() => bits(N)
begin return (-1)[0 +: N]; end;

pure func ReplicateBit{N}(zero: boolean) => bits(N)
begin return if zero then Zeros{N} else Ones{N}; end;

pure func Replicate{N, M}(x: bits(M)) => bits(N)
begin
    if M == 1 then return ReplicateBit{N}(IsZero(x)); end;
    var copies = Zeros{N};
    for copy = 1 to N DIV M do
        copies[N - copy * M +: M] = x;
    end;
    return copies;
end;

pure func ZeroExtend{N, M}(x: bits(M)) => bits(N)
begin
    assert M <= N;
    return 0[0 +: N - M] :: x;
end;

pure func SignExtend{N, M}(x: bits(M)) => bits(N)
begin
    assert M <= N;
    return (if x[M - 1] == '0' then 0[0 +: N - M] else (-1)[0 +: N - M]) :: x;
end;

pure func Extend{N, M}(x: bits(M), with_zeros: boolean) => bits(N)
begin return if with_zeros then ZeroExtend{N, M}(x) else SignExtend{N, M}(x); end;

// Looking at bitvectors

pure func Len{N}(x: bits(N)) => integer{N}
begin return N; end;

pure func IsZero{N}(x: bits(N)) => boolean
begin return x == 0[0 +: N]; end;

pure func IsOnes{N}(x: bits(N)) => boolean
begin return x == (-1)[0 +: N]; end;

pure func BitCount{N}(x: bits(N)) => integer{0..N}
begin
    var ones: integer = 0;
    for place = 1 to N do
        ones = ones + UInt(x[place - 1]);
    end;
    return ones as {0..N};
end;

pure func HighestSetBit{N}(x: bits(N)) => integer{-1..N - 1}
begin return (FloorLog2(UInt(x :: '1')) - 1) as {-1..N - 1}; end;

pure func HighestSetBitNZ{N}(x: bits(N)) => integer{0..N - 1}
begin return FloorLog2(UInt(x)) as {0..N - 1}; end;

pure func LowestSetBit{N}(x: bits(N)) => integer{0..N}
begin
    let stopped = '1' :: x;
    return FloorLog2(UInt(stopped AND NOT (stopped - 1))) as {0..N};
end;

pure func LowestSetBitNZ{N}(x: bits(N)) => integer{0..N - 1}
begin return HighestSetBitNZ(x AND NOT (x - 1)); end;

pure func CountLeadingZeroBits{N}(x: bits(N)) => integer{0..N}
begin return N - (HighestSetBit(x) + 1); end;

pure func CountLeadingSignBits{N}(x: bits(N)) => integer{0..N - 1}
begin
    assert N > 1;
    let rest = x[0 +: N - 1];
    return CountLeadingZeroBits(if x[N - 1] == '0' then rest else NOT rest);
end;

// Shifts and rotations. Each `_C` form also gives the last bit that was shifted out.

pure func LSL{N}(x: bits(N), amount: integer) => bits(N)
begin
    assert amount >= 0;
    return if amount >= N then Zeros{N} else (x :: Zeros{N})[N - amount +: N];
end;

pure func LSR{N}(x: bits(N), amount: integer) => bits(N)
begin
    assert amount >= 0;
    return if amount >= N then Zeros{N} else (Zeros{N} :: x)[amount +: N];
end;

pure func ASR{N}(x: bits(N), amount: integer) => bits(N)
begin
    assert amount >= 0;
    return SignExtend{2 * N}(x)[Min(amount, N) +: N];
end;

pure func ROR{N}(x: bits(N), amount: integer) => bits(N)
begin
    assert amount >= 0;
    return if N == 0 then x else (x :: x)[amount MOD N +: N];
end;

pure func ROL{N}(x: bits(N), amount: integer) => bits(N)
begin
    assert amount >= 0;
    return if N == 0 then x else (x :: x)[N - amount MOD N +: N];
end;

pure func LSL_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin
    assert amount > 0;
    return (LSL(x, amount), if amount > N then '0' else x[N - amount]);
end;

pure func LSR_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin
    assert amount > 0;
    return (LSR(x, amount), if amount > N then '0' else x[amount - 1]);
end;

pure func ASR_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin
    assert amount > 0;
    return (ASR(x, amount), x[Min(amount, N) - 1]);
end;

pure func ROR_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin
    assert amount > 0;
    let turned = ROR(x, amount);
    return (turned, if N == 0 then '0' else turned[N - 1]);
end;

pure func ROL_C{N}(x: bits(N), amount: integer) => (bits(N), bit)
begin
    assert amount > 0;
    let turned = ROL(x, amount);
    return (turned, if N == 0 then '0' else turned[0]);
end;

// Aligning bitvectors. Rounding up wraps.

pure func AlignDownP2{N}(x: bits(N), power: integer{0..N}) => bits(N)
begin return x AND LSL(Ones{N}, power); end;

pure func AlignUpP2{N}(x: bits(N), power: integer{0..N}) => bits(N)
begin
    let kept = LSL(Ones{N}, power);
    return (x + NOT kept) AND kept;
end;

pure func IsAlignedP2{N}(x: bits(N), power: integer{0..N}) => boolean
begin return AlignDownP2(x, power) == x; end;

// As in ASLRef, these two fail when they would have to clear every bit.
pure func AlignDown{N}(x: bits(N), power: integer{1..N}) => bits(N)
begin
    assert power < N;
    return AlignDownP2(x, power as {0..N});
end;

pure func AlignUp{N}(x: bits(N), power: integer{1..N}) => bits(N)
begin
    assert power < N || IsZero(x);
    return AlignUpP2(x, power as {0..N});
end;

pure func AlignDownSize{N}(x: bits(N), unit: integer{1..2^N}) => bits(N)
begin return x - UInt(x) MOD unit; end;

pure func AlignUpSize{N}(x: bits(N), unit: integer{1..2^N}) => bits(N)
begin return x + -UInt(x) MOD unit; end;

pure func IsAlignedSize{N}(x: bits(N), unit: integer{1..2^N}) => boolean
begin return UInt(x) MOD unit == 0; end;
