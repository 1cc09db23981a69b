// The forms that set a block's target, or read its arguments or a system register.

readonly func IsInSystemBody() => boolean
begin
    return _BundleActive && _BundleBodyActive && _BARG.block_type == BundleKind_System;
end;

readonly func HasTarget() => boolean
begin
    return _BundleActive && _BARG.block_type IN {BundleKind_Standard, BundleKind_Floating};
end;

func StatedLongSetcTgt(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    let fault = Refusal(HasTarget(), TRUE, Zeros{10} :: instruction[19:15]);
    if fault != Fault_None then return Refuse(fault); end;
    _BARG.bpcn = SourceValue(instruction[19:15]);
    return Retire(32);
end;

func StatedShortSsrget(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    let id = UInt(instruction[10:6]);
    let fault = Refusal(IsInSystemBody(), id IN {0, 1, 16}, Zeros{15});
    if fault != Fault_None then return Refuse(fault); end;
    let own = _SystemRegisters;
    Deliver('11111', if id == 0 then own.thread_ptr else if id == 1 then own.global_ptr else own.cycle);
    return Retire(16);
end;

pure func BitOf(is_set: boolean) => bit
begin
    return if is_set then '1' else '0';
end;

readonly func ControlWord() => Word
begin
    let own = _BundleControlAttributes;
    let transfer = BitOf(_BARG.taken) :: PTOv0BundleTransferCode(_BARG.transfer_type);
    return ZeroExtend{64}(
        BitOf(own.dimension_reduction) :: BitOf(own.far) :: BitOf(own.release) ::
        BitOf(own.acquire) :: BitOf(own.atomic) :: (if HasTarget() then transfer else '0000') ::
        PTOv0BundleKindCode(_BARG.block_type));
end;

func StatedLsrget(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    let id = UInt(instruction[31:20]);
    let is_in_place = _BundleActive && _BundleBodyActive && (id IN {0, 2} || (id == 1 && HasTarget()));
    let fault = Refusal(is_in_place, TRUE, Zeros{15});
    if fault != Fault_None then return Refuse(fault); end;
    Deliver(instruction[11:7], if id == 0 then _BPC else if id == 1 then _BARG.bpcn else ControlWord());
    return Retire(32);
end;
