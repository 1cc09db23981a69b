// What the tables of scalar forms speak of. None of it calls the specification's own semantics.

readonly func Source(code: bits(5)) => Word begin return SourceValue(code); end;

// Whether a source is ready, and its value. Register 0 shows what is stored, which nothing changes.
readonly func Register(code: bits(5)) => (boolean, Word)
begin
    if IsZero(code) then return (TRUE, _PEGPRs[[_CurrentMemoryAgent]][[0]]); end;
    return (SourceIsReady(code), Source(code));
end;

// Whether a delivery to `target` shows at `code`, and if not, where that value was before.
pure func Origin(code: bits(5), target: bits(5)) => (boolean, bits(5))
begin
    if IsAbsolute(code) then return (code == target && !IsZero(code), code); end;
    let is_pushed = target == (if code[2] == '0' then '11111' else '11110');
    if !is_pushed then return (FALSE, code); end;
    return (IsZero(code[1:0]), code - 1);
end;

readonly func AfterDelivery(code: bits(5), target: bits(5), value: Word) => (boolean, Word)
begin
    let (is_new, earlier) = Origin(code, target);
    return if is_new then (TRUE, value) else Register(earlier);
end;

readonly func AfterBoth(code: bits(5), first: bits(5), x: Word, second: bits(5), y: Word)
    => (boolean, Word)
begin
    let (is_new, earlier) = Origin(code, second);
    return if is_new then (TRUE, y) else AfterDelivery(earlier, first, x);
end;

pure func FirstOf(fault: FaultCode, later: FaultCode) => FaultCode
begin
    return if fault == Fault_None then later else fault;
end;

pure func Illegal(is_illegal: boolean) => FaultCode
begin
    return if is_illegal then Fault_IllegalInstruction else Fault_None;
end;

// After a system block's last request, no scalar word is in its place.
readonly func Misplaced(is_in_place: boolean) => FaultCode
begin
    return if is_in_place && !_SystemBlockTerminalPending then Fault_None else Fault_BundleControl;
end;

readonly func Unready(a: bits(5), b: bits(5), c: bits(5)) => FaultCode
begin
    let are_ready = SourceIsReady(a) && SourceIsReady(b) && SourceIsReady(c);
    return FirstOf(Misplaced(TRUE), Illegal(!are_ready));
end;

readonly func IsRefused(status: PTOInstructionExecutionStatus, fault: FaultCode, address: Word)
    => boolean
begin
    return status == PTOInstruction_Rejected && _LastFault == fault && _FaultAddress == address;
end;

readonly func IsRetired(status: PTOInstructionExecutionStatus, pc: Word, length: integer) => boolean
begin
    return status == PTOInstruction_Executed && _LastFault == Fault_None &&
        _PC == pc + length DIVRM 8;
end;

// The arithmetic and logical forms number their modifiers in an order of their own.
pure func Shifted(value: Word, word: bits(64), is_logical: boolean) => Word
begin
    var modified = value;
    case word[26:25] of
        when '00' => modified = SignExtend{64}(value[31:0]);
        when '01' => modified = ZeroExtend{64}(value[31:0]);
        when '10' => modified = if is_logical then NOT value else Zeros{64} - value;
        when '11' => pass;
    end;
    return LSL(modified, UInt(word[31:27]));
end;

type LastModifier of enumeration {Modifier_None, Modifier_Not, Modifier_Negate};

pure func Modified(value: Word, modifier: bits(2), last: LastModifier) => Word
begin
    case modifier of
        when '00' => return value;
        when '01' => return SignExtend{64}(value[31:0]);
        when '10' => return ZeroExtend{64}(value[31:0]);
        when '11' =>
            if last == Modifier_None then return value; end;
            return if last == Modifier_Not then NOT value else Zeros{64} - value;
    end;
end;

// Division rounds towards zero, and by zero it gives zero.
pure func Quotient(a: integer, b: integer) => integer
begin
    if b == 0 then return 0; end;
    let size = Abs(a) DIVRM Abs(b);
    return if (a < 0) == (b < 0) then size else -size;
end;

pure func Remainder(a: integer, b: integer) => integer
begin
    if b == 0 then return a; end;
    let size = Abs(a) MOD Abs(b);
    return if a < 0 then -size else size;
end;

readonly func IsConditionSet(holds: boolean) => boolean
begin
    return _BundleConditionSet && _BARG.taken == holds && UInt(_CommitArgument) == (if holds then 1 else 0);
end;

readonly func IndexOffset(word: bits(64)) => Word
begin
    return LSL(Modified(Source(word[40:36]), word[42:41], Modifier_Negate), UInt(word[47:43]));
end;

pure func IsDataFault(fault: FaultCode) => boolean
begin
    return fault IN {Fault_DataAlignment, Fault_DataPage};
end;

readonly func AccessFault(address: Word, size: integer {1,2,4,8}) => FaultCode
begin
    if UInt(address) MOD size != 0 then return Fault_DataAlignment; end;
    return if MayAccess(UInt(address), size) then Fault_None else Fault_DataPage;
end;

readonly func Loaded(address: Word, size: integer {1,2,4,8}) => Word
begin
    var value = Zeros{64};
    for byte = 0 to size - 1 do value[8 * byte +: 8] = ByteAt(UInt((address + byte)[11:0])); end;
    return value;
end;

readonly func AfterStore(at: ModelAddress, address: Word, size: integer {1,2,4,8}, value: Word)
    => Byte
begin
    if !IsWithin(at, UInt(address), size) then return _Memory[[at]]; end;
    return value[8 * UInt((at[2:0] - address[2:0])) +: 8];
end;

// An aligned access lies within one line of 64 bytes.
readonly func StaysReserved(address: Word, size: integer) => boolean
begin
    return _ReservationValid && address[63:6] != _ReservationAddress[63:6];
end;

readonly func NextEvent() => MemoryEventIndex
begin
    return Min(_MemoryEventCount, PTO_MODEL_MEMORY_EVENTS - 1) as MemoryEventIndex;
end;

readonly func IsLogged(
    number: integer, kind: MemoryEventKind, address: Word, size: integer {1,2,4,8}, value: Word,
    order: MemoryOrder) => boolean
begin
    if number >= PTO_MODEL_MEMORY_EVENTS || _MemoryEventCount != number + 1 then return FALSE; end;
    let event = _MemoryEvents[[number as MemoryEventIndex]];
    return event.kind == kind && event.agent == _CurrentMemoryAgent && event.address == address &&
        event.size_bytes == size && event.write_performed && event.order == order &&
        event.write_value == ZeroExtend{64}(value[0 +: 8 * size]);
end;

pure func OrderOf(acquires: bit, releases: bit) => MemoryOrder
begin
    case acquires :: releases of
        when '00' => return MemoryOrder_Relaxed;
        when '01' => return MemoryOrder_Release;
        when '10' => return MemoryOrder_Acquire;
        when '11' => return MemoryOrder_AcquireRelease;
    end;
end;

readonly func IsInSystemBody() => boolean
begin
    return _BundleActive && _BundleBodyActive && _BARG.block_type == BundleKind_System;
end;

readonly func HasTarget() => boolean
begin
    return _BundleActive && _BARG.block_type IN {BundleKind_Standard, BundleKind_Floating};
end;

pure func Uncanonical(address: Word) => FaultCode
begin
    return if address == SignExtend{64}(address[47:0]) then Fault_None else Fault_DataPage;
end;

// The attempt that reads the time has taken a cycle already.
readonly func DirectRegister(id: integer) => Word
begin
    if id == 0 then return _SystemRegisters.thread_ptr; end;
    return if id == 1 then _SystemRegisters.global_ptr else _SystemRegisters.cycle + 1;
end;

pure func BitOf(is_set: boolean) => bit begin return if is_set then '1' else '0'; end;

readonly func BlockRegister(id: integer) => Word
begin
    if id == 0 then return _BPC; end;
    if id == 1 then return _BARG.bpcn; end;
    let own = _BundleControlAttributes;
    let transfer = BitOf(_BARG.taken) :: PTOv0BundleTransferCode(_BARG.transfer_type);
    return ZeroExtend{64}(
        BitOf(own.dimension_reduction) :: BitOf(own.far) :: BitOf(own.release) ::
        BitOf(own.acquire) :: BitOf(own.atomic) :: (if HasTarget() then transfer else '0000') ::
        PTOv0BundleKindCode(_BARG.block_type));
end;

readonly func MayAccessRegister(id: bits(12), reads: boolean, writes: boolean) => boolean
begin
    let access = SystemRegisterAccessOf(ZeroExtend{24}(id));
    return (UInt(id) < 0xf00 || _CurrentACR == 0) && access != SystemRegisterAccess_Unknown &&
        !(reads && access == SystemRegisterAccess_WriteOnly) &&
        !(writes && access == SystemRegisterAccess_ReadOnly);
end;
