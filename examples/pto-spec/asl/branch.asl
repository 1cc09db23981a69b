// The forms that set a block's condition or a return address. The setters number their tests alike.

pure func Tested(test: bits(3), a: Word, b: Word) => boolean
begin
    case test of
        when '000' => return a == b;
        when '001' => return a != b;
        when '010' => return !IsZero(a AND b);
        when '011' => return !IsZero(a OR b);
        when '100' => return SInt(a) < SInt(b);
        when '101' => return SInt(a) >= SInt(b);
        when '110' => return UInt(a) < UInt(b);
        when '111' => return UInt(a) >= UInt(b);
    end;
end;

// Every setter ends in this, so they all share the one marker.
func SetCondition(sources: bits(10), holds: boolean, length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if !MaySetCondition() then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{10}(sources) then return Reject(Fault_IllegalInstruction); end;
    (_BARG.taken, _BundleConditionSet) = (holds, TRUE);
    _CommitArgument = ZeroExtend{64}(if holds then '1' else '0');
    return Retire(length_bits);
end;

pure func TestedImmediate{N}(test: bits(3), immediate: bits(N), places: bits(5)) => Word
begin
    let value = if test IN {'11x'} then ZeroExtend{64}(immediate) else SignExtend{64}(immediate);
    return LSL(value, UInt(places));
end;

func StatedSetter(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    let (test, right) = (instruction[14:12], SourceValue(instruction[24:20]));
    let a = SourceValue(instruction[19:15]);
    let is_inverted = test IN {'01x'} && instruction[26:25] == '11';
    let b = if is_inverted then NOT right else Modified(right, instruction[26:25]);
    return SetCondition(instruction[19:15, 24:20], Tested(test, a, b), 32);
end;

func StatedShortSetter(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    let (a, b) = (SourceValue(instruction[10:6]), SourceValue(instruction[15:11]));
    return SetCondition(instruction[10:6, 15:11], Tested('00' :: instruction[4], a, b), 16);
end;

func StatedImmediateSetter(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    let (test, source) = (instruction[14:12], instruction[19:15]);
    let b = TestedImmediate{12}(test, instruction[31:20], instruction[11:7]);
    return SetCondition(Zeros{5} :: source, Tested(test, SourceValue(source), b), 32);
end;

func StatedLongSetter(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    let (test, source) = (instruction[30:28], instruction[35:31]);
    let b = TestedImmediate{24}(test, instruction[15:4, 47:36], instruction[27:23]);
    return SetCondition(Zeros{5} :: source, Tested(test, SourceValue(source), b), 48);
end;

func StatedLongAddtpc(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    Deliver(instruction[27:23], _PC + SInt(instruction[15:4, 47:28]) * 4096);
    return Retire(48);
end;

func StatedSetret(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    _ReturnAddress = _PC + SInt(instruction[31:12]) * 2;
    Deliver('01010', _ReturnAddress);
    return Retire(32);
end;

pure func Satisfies(condition: ScalarCondition, a: Word, b: Word) => boolean
begin
    case condition of
        when ScalarCondition_EQ => return Tested('000', a, b);
        when ScalarCondition_NE => return Tested('001', a, b);
        when ScalarCondition_LT => return Tested('100', a, b);
        when ScalarCondition_GE => return Tested('101', a, b);
        when ScalarCondition_LTU => return Tested('110', a, b);
        when ScalarCondition_GEU => return Tested('111', a, b);
        when ScalarCondition_Z => return Tested('000', a, Zeros{64});
        when ScalarCondition_NZ => return Tested('001', a, Zeros{64});
    end;
end;

func StatedJump(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    _PC = _PC + SInt(instruction[11:7, 31:15]) * 2;
    return PTOInstruction_Executed;
end;

func StatedIndirectJump(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[19:15]) then return Reject(Fault_IllegalInstruction); end;
    let target = SourceValue(instruction[19:15]) + SInt(instruction[11:7, 31:25]) * 2;
    if target[0] == '1' then return RejectAt(Fault_InstructionPC, target); end;
    _PC = target;
    return PTOInstruction_Executed;
end;
