// The arithmetic and logical forms. All of them number their operations alike.

pure func Operated{N}(operation: bits(3), a: bits(N), b: bits(N), places: integer {0..63}) => bits(N)
begin
    case operation of
        when '000' => return a + b;
        when '001' => return a - b;
        when '010' => return a AND b;
        when '011' => return a OR b;
        when '100' => return a XOR b;
        when '101' => return LSR(a, places);
        when '110' => return ASR(a, places);
        when '111' => return LSL(a, places);
    end;
end;

// A W form works on the low halves, and sign-extends its result.
pure func Computed(operation: bits(3), is_w: bit, a: Word, b: Word) => Word
begin
    if is_w == '0' then return Operated{64}(operation, a, b, UInt(b[5:0])); end;
    return SignExtend{64}(Operated{32}(operation, a[31:0], b[31:0], UInt(b[4:0])));
end;

// The immediate of a sum or a difference is unsigned, and that of a logical operation is signed.
pure func Extended{N}(operation: bits(3), immediate: bits(N)) => Word
begin
    return if operation IN {'00x'} then ZeroExtend{64}(immediate) else SignExtend{64}(immediate);
end;

pure func Transformed(word: bits(64), value: Word) => Word
begin
    var modified = value;
    case word[26:25] of
        when '00' => modified = SignExtend{64}(value[31:0]);
        when '01' => modified = ZeroExtend{64}(value[31:0]);
        when '10' => modified = if word[14:12] IN {'00x'} then Zeros{64} - value else NOT value;
        when '11' => pass;
    end;
    return LSL(modified, UInt(word[31:27]));
end;

func StatedOnRegisters(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{10}(instruction[19:15, 24:20]) then
        return Reject(Fault_IllegalInstruction);
    end;
    let (operation, right) = (instruction[14:12], SourceValue(instruction[24:20]));
    let b = if operation IN {'101', '11x'} then right else Transformed(instruction, right);
    let a = SourceValue(instruction[19:15]);
    Deliver(instruction[11:7], Computed(operation, instruction[5], a, b));
    return Retire(32);
end;

func StatedOnImmediate(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[19:15]) then return Reject(Fault_IllegalInstruction); end;
    let (operation, a) = (instruction[14:12], SourceValue(instruction[19:15]));
    let b = Extended{12}(operation, instruction[31:20]);
    Deliver(instruction[11:7], Computed(operation, instruction[5], a, b));
    return Retire(32);
end;

func StatedOnLongImmediate(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[35:31]) then return Reject(Fault_IllegalInstruction); end;
    let (operation, a) = (instruction[30:28], SourceValue(instruction[35:31]));
    let b = Extended{24}(operation, instruction[15:4, 47:36]);
    Deliver(instruction[27:23], Computed(operation, instruction[21], a, b));
    return Retire(48);
end;

func StatedCcatw(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{10}(instruction[35:31, 40:36]) then
        return Reject(Fault_IllegalInstruction);
    end;
    let pair = SourceValue(instruction[35:31])[31:0] :: SourceValue(instruction[40:36])[31:0];
    let shifted = LSR(pair, UInt(instruction[47:41]));
    Deliver(instruction[27:23], SignExtend{64}(shifted[31:0]));
    Deliver(instruction[15:11], SignExtend{64}(shifted[63:32]));
    return Retire(48);
end;

// Division rounds towards zero. By zero it gives the quotient 0, and leaves the dividend.
pure func Divided(a: integer, b: integer) => (integer, integer)
begin
    if b == 0 then return (0, a); end;
    let (quotient, remainder) = (Abs(a) DIVRM Abs(b), Abs(a) MOD Abs(b));
    return (if (a < 0) == (b < 0) then quotient else -quotient, if a < 0 then -remainder else remainder);
end;

pure func Narrowed(value: integer) => Word
begin
    return SignExtend{64}(value[31:0]);
end;

// The clauses take their arithmetic from that of DIV and REM, which has a table of its own.
pure func DividedAs(kind: bits(2), a: Word, b: Word) => (Word, Word)
begin
    case kind of
        when '00' => return (ScalarDivideSigned(a, b), ScalarRemainderSigned(a, b));
        when '01' => return (ScalarDivideUnsigned(a, b), ScalarRemainderUnsigned(a, b));
        when '10' => return (ScalarDivideSignedW(a, b), ScalarRemainderSignedW(a, b));
        when '11' => return (ScalarDivideUnsignedW(a, b), ScalarRemainderUnsignedW(a, b));
    end;
end;

pure func Whole(value: integer) => Word
begin
    return value[63:0];
end;

func StatedRemainder(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{10}(instruction[35:31, 40:36]) then
        return Reject(Fault_IllegalInstruction);
    end;
    let (quotient, remainder) =
        DividedAs(instruction[29:28], SourceValue(instruction[35:31]), SourceValue(instruction[40:36]));
    Deliver(instruction[27:23], remainder);
    Deliver(instruction[15:11], quotient);
    return Retire(48);
end;

pure func SizeOfSigned(x: Word) => Word
begin
    return if x[63] == '1' then Zeros{64} - x else x;
end;

pure func StatedWideProduct(a: Word, b: Word) => DoubleWord
begin
    let size = MultiplyWideUnsigned(SizeOfSigned(a), SizeOfSigned(b));
    return if a[63] == b[63] then size else Zeros{128} - size;
end;
