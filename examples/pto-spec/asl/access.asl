// The stores and the atomic updates. Each word is stated down to one access, and each kind of access
// is stated once, for any address.

pure func AccessSize(code: bits(2)) => integer {1,2,4,8}
begin
    return if code == '00' then 1 else if code == '01' then 2 else if code == '10' then 4 else 8;
end;

func RetireUnlessFaulted() => PTOInstructionExecutionStatus
begin
    if _LastFault != Fault_None then return PTOInstruction_Rejected; end;
    return Retire(32);
end;

// An offset counts in units of the access, or in bytes if bit 14 is set.
pure func StoreOffset(word: bits(64), offset: Word) => Word
begin
    return if word[14] == '1' then offset else LSL(offset, UInt(word[13:12]));
end;

readonly func BorrowedIndex(code: bits(5), modifier: bits(2)) => Word
begin
    let kind = DecodeScalarAddressRightModifier(modifier);
    return ApplyScalarRightModifier(SourceValue(code), kind, FALSE);
end;

func StatedIndexedStore(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{15}(instruction[31:27, 19:15, 24:20]) then
        return Reject(Fault_IllegalInstruction);
    end;
    let index = BorrowedIndex(instruction[24:20], instruction[26:25]);
    let offset = StoreOffset(instruction, index);
    let address = SourceValue(instruction[19:15]) + offset;
    Store(address, AccessSize(instruction[13:12]), SourceValue(instruction[31:27]));
    return RetireUnlessFaulted();
end;

func StatedDisplacedStore(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{10}(instruction[19:15, 24:20]) then
        return Reject(Fault_IllegalInstruction);
    end;
    let offset = StoreOffset(instruction, SignExtend{64}(instruction[11:7, 31:25]));
    let address = SourceValue(instruction[24:20]) + offset;
    Store(address, AccessSize(instruction[13:12]), SourceValue(instruction[19:15]));
    return RetireUnlessFaulted();
end;

func StatedRelativeStore(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[19:15]) then
        return Reject(Fault_IllegalInstruction);
    end;
    let address = (_PC[63:2] :: '00') + LSL(SignExtend{64}(instruction[11:7, 31:20]), 2);
    Store(address, AccessSize(instruction[13:12]), SourceValue(instruction[19:15]));
    return RetireUnlessFaulted();
end;

// Bit 4 is set in a form that stores at the base, and clear in one that stores at the sum.
func StatedUpdatingStore(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{15}(instruction[47:43, 35:31, 40:36]) then
        return Reject(Fault_IllegalInstruction);
    end;
    let base = SourceValue(instruction[35:31]);
    let sum = base + BorrowedIndex(instruction[40:36], instruction[42:41]);
    Store(if instruction[4] == '1' then base else sum, AccessSize(instruction[29:28]),
        SourceValue(instruction[47:43]));
    if _LastFault != Fault_None then return PTOInstruction_Rejected; end;
    Deliver(instruction[15:11], sum);
    return Retire(48);
end;

pure func AccessOrder(acquire_release: bits(2)) => MemoryOrder
begin
    let (acquires, releases) = (acquire_release[1] == '1', acquire_release[0] == '1');
    if acquires && releases then return MemoryOrder_AcquireRelease;
    elsif acquires then return MemoryOrder_Acquire;
    elsif releases then return MemoryOrder_Release;
    else return MemoryOrder_Relaxed;
    end;
end;

pure func UpdateOfCode(code: bits(3)) => AtomicOperation
begin
    case code of
        when '000' => return Atomic_ADD;
        when '001' => return Atomic_AND;
        when '010' => return Atomic_OR;
        when '011' => return Atomic_XOR;
        when '100' => return Atomic_SMAX;
        when '101' => return Atomic_SMIN;
        when '110' => return Atomic_UMAX;
        when '111' => return Atomic_UMIN;
    end;
end;

func StatedAtomicStore(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{10}(instruction[19:15, 24:20]) then
        return Reject(Fault_IllegalInstruction);
    end;
    - = AtomicReadModifyWrite(
        SourceValue(instruction[19:15]), if instruction[14] == '1' then 8 else 4,
        UpdateOfCode(instruction[30:28]), SourceValue(instruction[24:20]),
        AccessOrder('0' :: instruction[25]));
    return RetireUnlessFaulted();
end;

func StatedSwap(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourcesAreReady{10}(instruction[19:15, 24:20]) then
        return Reject(Fault_IllegalInstruction);
    end;
    let size = AccessSize(instruction[29:28]);
    let found = AtomicReadModifyWrite(
        SourceValue(instruction[19:15]), size, Atomic_SWAP, SourceValue(instruction[24:20]),
        AccessOrder(instruction[26:25]));
    if _LastFault == Fault_None then
        Deliver(instruction[11:7], NormalizeAtomicReturn(found, size));
    end;
    return RetireUnlessFaulted();
end;

// The accesses.

pure func LowBytes(value: Word, size: integer {1,2,4,8}) => Word
begin
    return value AND LSR(Ones{64}, 64 - 8 * size);
end;

// Whether the access takes a trap. Alignment is checked first.
func AccessTraps(address: Word, size: integer {1,2,4,8}) => boolean
begin
    let is_aligned = UInt(address) MOD size == 0;
    if is_aligned && MayAccess(UInt(address), size) then return FALSE; end;
    SetFault(if is_aligned then Fault_DataPage else Fault_DataAlignment, address);
    return TRUE;
end;

readonly func StatedReadOfBytes(address: Word, size: integer {1,2,4,8}) => Word
begin
    var value = Zeros{64};
    for i = 0 to size - 1 do value[8 * i +: 8] = ByteAt(UInt(address + i)); end;
    return value;
end;

// An aligned access lies within one line of 64 bytes, which is what a reservation holds.
func StatedWriteOfBytes(address: Word, translated: Word, size: integer {1,2,4,8}, value: Word)
begin
    for i = 0 to size - 1 do _Memory[[UInt(translated + i) as ModelAddress]] = value[8 * i +: 8]; end;
    if address[63:6] == _ReservationAddress[63:6] then _ReservationValid = FALSE; end;
end;

func StatedStore(address: Word, size: integer {1,2,4,8}, value: Word)
begin
    if AccessTraps(address, size) then return; end;
    StoreTranslated(address, address, size, value);
    RecordStoreEvent(address, size, value, MemoryOrder_Relaxed);
end;

func StatedAtomicUpdate(address: Word, size: integer {1,2,4,8}, op: AtomicOperation, operand: Word,
                        order: MemoryOrder) => Word
begin
    if AccessTraps(address, size) then return Zeros{64}; end;
    let found = LoadTranslatedUnsigned(address, size);
    let updated = AtomicValueSized(op, found, operand, size);
    StoreTranslated(address, address, size, updated);
    RecordAtomicEvent(address, size, found, updated, order, TRUE);
    return found;
end;

pure func AtomicResult{N}(op: AtomicOperation, found: bits(N), operand: bits(N)) => bits(N)
begin
    case op of
        when Atomic_SWAP => return operand;
        when Atomic_ADD => return found + operand;
        when Atomic_AND => return found AND operand;
        when Atomic_OR => return found OR operand;
        when Atomic_XOR => return found XOR operand;
        when Atomic_SMAX => return Max(SInt(found), SInt(operand))[N - 1:0];
        when Atomic_SMIN => return Min(SInt(found), SInt(operand))[N - 1:0];
        when Atomic_UMAX => return Max(UInt(found), UInt(operand))[N - 1:0];
        when Atomic_UMIN => return Min(UInt(found), UInt(operand))[N - 1:0];
    end;
end;

// The events.

readonly func IsLoggedWrite(slot: MemoryEventIndex, address: Word, size: integer {1,2,4,8}) => boolean
begin
    let event = _MemoryEvents[[slot]];
    let writes = event.kind IN {MemoryEvent_InitialWrite, MemoryEvent_Store} ||
        (event.kind == MemoryEvent_Atomic && event.write_performed);
    return slot < _MemoryEventCount && writes && event.address == address && event.size_bytes == size;
end;

// A write ranks just after every logged write to its location.
readonly func StatedRank(address: Word, size: integer {1,2,4,8}) => MemoryCoherenceRank
begin
    var rank: integer {1..16} = 1;
    for slot = 0 to 15 do
        let taken = _MemoryEvents[[slot]].coherence_rank;
        if IsLoggedWrite(slot, address, size) && taken >= rank then
            rank = (taken + 1) as integer {1..16};
        end;
    end;
    return rank as MemoryCoherenceRank;
end;

// A read is from the last logged write of that value to its location.
readonly func LoggedOrigin(address: Word, size: integer {1,2,4,8}, value: Word) => MemoryEventIndex
begin
    var origin: MemoryEventIndex = 0;
    for slot = 0 to 15 do
        if IsLoggedWrite(slot, address, size) && _MemoryEvents[[slot]].write_value == value then
            origin = slot;
        end;
    end;
    return origin;
end;

func LogWrite(kind: MemoryEventKind, address: Word, size: integer {1,2,4,8}, found: Word,
              written: Word, order: MemoryOrder)
begin
    if !_MemoryEventCaptureEnabled then return; end;
    _MemoryEvents[[_MemoryEventCount as MemoryEventIndex]] = MemoryEvent {
        kind = kind, agent = _CurrentMemoryAgent, order = order,
        address = address, size_bytes = size, coherence_rank = NextMemoryCoherenceRank(address, size),
        write_performed = TRUE, write_value = LowBytes(written, size),
        read_value = LowBytes(found, size),
        read_from = if kind == MemoryEvent_Atomic
            then LoggedOrigin(address, size, LowBytes(found, size)) else 0,
        fence_predecessor = '0000', fence_successor = '0000'};
    _MemoryEventCount = (_MemoryEventCount + 1) as integer {0..16};
end;

func StatedStoreEvent(address: Word, size: integer {1,2,4,8}, value: Word, order: MemoryOrder)
begin
    LogWrite(MemoryEvent_Store, address, size, Zeros{64}, value, order);
end;

func StatedAtomicEvent(address: Word, size: integer {1,2,4,8}, found: Word, written: Word,
                       order: MemoryOrder, is_performed: boolean)
begin
    LogWrite(MemoryEvent_Atomic, address, size, found, written, order);
end;
