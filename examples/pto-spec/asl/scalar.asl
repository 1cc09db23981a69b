// The scalar clauses. Once a system block has made its last request, only a boundary may follow.

func StatedAddtpc(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    Deliver(instruction[11:7], _PC + SInt(instruction[31:12]) * 4096);
    return Retire(32);
end;

func StatedLui(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    Deliver(instruction[27:23], instruction[15:4, 47:28] :: Zeros{32});
    return Retire(48);
end;

// The two halves have properties of their own, which compare them with one 128-bit shift.
func StatedCcat(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    let (left, right) = (instruction[35:31], instruction[40:36]);
    if !SourcesAreReady{10}(left :: right) then return Reject(Fault_IllegalInstruction); end;
    let (upper, lower, places) = (SourceValue(left), SourceValue(right), UInt(instruction[47:41]));
    Deliver(instruction[27:23], InstructionContractLowResult_HL_CCAT(upper, lower, places));
    Deliver(instruction[15:11], InstructionContractHighResult_HL_CCAT(upper, lower, places));
    return Retire(48);
end;

readonly func SignedLowWord(code: bits(5)) => integer
begin
    return SInt(SourceValue(code)[31:0]);
end;

func StatedMaddw(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    let (left, right, addend) = (instruction[35:31], instruction[40:36], instruction[47:43]);
    if !SourcesAreReady{15}(addend :: left :: right) then
        return Reject(Fault_IllegalInstruction);
    end;
    let sum = (SignedLowWord(left) * SignedLowWord(right) + SignedLowWord(addend))[63:0];
    Deliver(instruction[27:23], SignExtend{64}(sum[31:0]));
    Deliver(instruction[15:11], SignExtend{64}(sum[63:32]));
    return Retire(48);
end;

pure func Modified(value: Word, modifier: bits(2)) => Word
begin
    case modifier of
        when '01' => return SignExtend{64}(value[31:0]);
        when '10' => return ZeroExtend{64}(value[31:0]);
        otherwise => return value;
    end;
end;

readonly func MaySetCondition() => boolean
begin
    if _SystemBlockTerminalPending then return FALSE; end;
    return _BundleActive && _BundleBodyActive &&
        _BARG.transfer_type == BundleTransfer_Conditional && !_BundleConditionSet;
end;

func StatedSetcTgt(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    let has_target = _BARG.block_type IN {BundleKind_Standard, BundleKind_Floating};
    if !_BundleActive || !has_target || _BundleCommitTargetSet then
        return Reject(Fault_BundleControl);
    end;
    if !SourceIsReady(instruction[10:6]) then return Reject(Fault_IllegalInstruction); end;
    _BARG.bpcn = SourceValue(instruction[10:6]);
    _BundleCommitTargetSet = TRUE;
    return Retire(16);
end;

func StatedPrf(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    let (left, right) = (instruction[19:15], instruction[24:20]);
    if !SourcesAreReady{10}(left :: right) then return Reject(Fault_IllegalInstruction); end;
    return Retire(32);
end;

func StatedEbreak(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !_BundleActive || !_BundleBodyActive || _BARG.block_type != BundleKind_System then
        return Reject(Fault_BundleControl);
    end;
    let status = Reject(Fault_SoftwareBreakpoint);
    _ACRTrapNumber[[_CurrentACR]] = 50[5:0];
    _ACRTrapCause[[_CurrentACR]] = Zeros{19} :: instruction[10:6];
    return status;
end;
