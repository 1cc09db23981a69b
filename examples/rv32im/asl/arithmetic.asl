// As a data path has it: one adder, one shifter, one multiplier and one divider.

// The top bit is the carry.
pure func Adder(a: Word, b: Word, subtracts: boolean) => bits(33)
begin
    let addend = if subtracts then NOT b else b;
    return ('0' :: a) + ('0' :: addend) + (if subtracts then 1 else 0);
end;

pure func IsLess(a: Word, b: Word, is_signed: boolean) => boolean
begin
    if is_signed && a[31] != b[31] then return a[31] == '1'; end;
    return Adder(a, b, TRUE)[32] == '0';
end;

pure func Shifter(value: Word, amount: bits(5), is_left: boolean, fill: bit) => Word
begin
    var shifted = value;
    for stage = 0 to 4 do
        if amount[stage] == '1' then
            let wide = Replicate{32}(fill) :: shifted;
            shifted = if is_left then LSL(shifted, 2 ^ stage) else wide[2 ^ stage +: 32];
        end;
    end;
    return shifted;
end;

pure func Multiplier(a: Word, a_is_signed: boolean, b: Word, b_is_signed: boolean) => bits(64)
begin
    let left = if a_is_signed then SInt(a) else UInt(a);
    let right = if b_is_signed then SInt(b) else UInt(b);
    return (left * right)[63:0];
end;

pure func NegatedIf(is_negative: boolean, value: Word) => Word
begin
    return if is_negative then Zeros{32} - value else value;
end;

// The quotient, and the remainder.
pure func Divider(a: Word, b: Word, is_signed: boolean) => (Word, Word)
begin
    if IsZero(b) then return (Ones{32}, a); end;
    let (a_is_negative, b_is_negative) = (is_signed && a[31] == '1', is_signed && b[31] == '1');
    let (dividend, divisor) = (UInt(NegatedIf(a_is_negative, a)), UInt(NegatedIf(b_is_negative, b)));
    return (NegatedIf(a_is_negative != b_is_negative, (dividend DIVRM divisor)[31:0]),
            NegatedIf(a_is_negative, (dividend MOD divisor)[31:0]));
end;

pure func Compute(operation: Operation, a: Word, b: Word) => Word
begin
    case operation of
        when Op_ADD, Op_ADDI, Op_SUB => return Adder(a, b, operation == Op_SUB)[31:0];
        when Op_SLT, Op_SLTI => return Zeros{31} :: (if IsLess(a, b, TRUE) then '1' else '0');
        when Op_SLTU, Op_SLTIU => return Zeros{31} :: (if IsLess(a, b, FALSE) then '1' else '0');
        when Op_XOR, Op_XORI => return a XOR b;
        when Op_OR, Op_ORI => return a OR b;
        when Op_AND, Op_ANDI => return a AND b;
        when Op_SLL, Op_SLLI => return Shifter(a, b[4:0], TRUE, '0');
        when Op_SRL, Op_SRLI => return Shifter(a, b[4:0], FALSE, '0');
        when Op_SRA, Op_SRAI => return Shifter(a, b[4:0], FALSE, a[31]);
        when Op_MUL => return Multiplier(a, TRUE, b, TRUE)[31:0];
        when Op_MULH => return Multiplier(a, TRUE, b, TRUE)[63:32];
        when Op_MULHSU => return Multiplier(a, TRUE, b, FALSE)[63:32];
        when Op_MULHU => return Multiplier(a, FALSE, b, FALSE)[63:32];
        when Op_DIV, Op_DIVU => return Divider(a, b, operation == Op_DIV).item0;
        when Op_REM, Op_REMU => return Divider(a, b, operation == Op_REM).item1;
    end;
end;
