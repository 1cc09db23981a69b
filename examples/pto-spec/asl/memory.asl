// What the clauses about MSET, MCOPY and HL.QPUSH speak of.

readonly func OperandsAreAbsolute(word: bits(64)) => boolean
begin
    return IsAbsolute(word[19:15]) && IsAbsolute(word[24:20]) && IsAbsolute(word[31:27]);
end;

readonly func TargetOf(word: bits(64)) => integer
begin
    return UInt(AbsoluteValue(word[19:15]));
end;

readonly func OriginOf(word: bits(64)) => integer
begin
    return UInt(AbsoluteValue(word[24:20]));
end;

readonly func LengthOf(word: bits(64)) => integer
begin
    return UInt(AbsoluteValue(word[31:27]));
end;

pure func IsWithin(address: integer, start: integer, length: integer) => boolean
begin
    return start <= address && address < start + length;
end;

// Rings 2 and up may use only the first 3072 bytes in the reference profile.
readonly func MayAccess(start: integer, length: integer) => boolean
begin
    return length == 0 || start + length <= (if _CurrentACR < 2 then 4096 else 3072);
end;

readonly func RangesAreUnfit(word: bits(64)) => boolean
begin
    let (target, origin, length) = (TargetOf(word), OriginOf(word), LengthOf(word));
    let wraps = target + length > 2 ^ 64 || origin + length > 2 ^ 64;
    return length > 0 && (wraps || (target < origin + length && origin < target + length));
end;

readonly func ByteAt(address: integer) => Byte
begin
    return _Memory[[address as ModelAddress]];
end;

// Any other copy that does not wrap faults before it moves a byte.
readonly func CopyIsInMemory() => boolean
begin
    let copy = _MemoryCopyTemplate;
    return IsZero(copy.destination[63:12]) && IsZero(copy.source[63:12]) &&
        IsZero(copy.progress[63:12]);
end;

// The largest of 8, 4, 2 and 1 that does not overshoot.
readonly func NextStep() => integer {1,2,4,8}
begin
    let left = UInt(_MemoryCopyTemplate.length - _MemoryCopyTemplate.progress);
    return if left >= 8 then 8 else if left >= 4 then 4 else if left >= 2 then 2 else 1;
end;

readonly func NextTarget() => integer
begin
    return UInt(_MemoryCopyTemplate.destination + _MemoryCopyTemplate.progress);
end;

readonly func NextOrigin() => integer
begin
    return UInt(_MemoryCopyTemplate.source + _MemoryCopyTemplate.progress);
end;

// Where the queue at this address is kept, or -1.
readonly func QueueSlot(address: Word) => integer
begin
    for slot = 0 to PTO_MODEL_GQM_QUEUE_SLOTS - 1 do
        if _GQMQueueValid[[slot]] && _GQMQueueAddress[[slot]] == address then return slot; end;
    end;
    return -1;
end;

readonly func QueueIsSound(slot: GQMQueueSlot) => boolean
begin
    let capacity = _GQMQueueCapacity[[slot]];
    return _GQMQueueCount[[slot]] <= capacity && _GQMQueueHead[[slot]] < Max(capacity, 1);
end;

readonly func QueueHasRoom(slot: GQMQueueSlot) => boolean
begin
    return !_GQMQueueCorrupt[[slot]] && !_GQMQueueSuspended[[slot]] &&
        _GQMQueueCount[[slot]] < _GQMQueueCapacity[[slot]];
end;

// The entry so many places behind the head.
readonly func QueueEntry(slot: GQMQueueSlot, place: integer) => GQMQueueEntry
begin
    let (at, capacity) = (_GQMQueueHead[[slot]] + place, _GQMQueueCapacity[[slot]]);
    let index = if at < capacity then at else at - capacity;
    return _GQMQueueEntries[[slot]][[index as GQMQueueEntryIndex]];
end;

pure func IsPushWord(word: bits(64)) => boolean
begin
    return (word AND 0xf000707fffff[63:0]) == 0x107d000e[63:0];
end;

// An HL.QPUSH that nothing rejects, whose queue is in this slot.
readonly func PushesTo(word: bits(64), slot: integer) => boolean
begin
    return !_SystemBlockTerminalPending && SourceIsReady(word[35:31]) &&
        SourceIsReady(word[40:36]) && QueueSlot(SourceValue(word[35:31])) == slot;
end;

// Whether the value's top bits are this status, where the destination is a register.
readonly func Reported(word: bits(64), status: bits(2)) => boolean
begin
    let code = word[27:23];
    return (IsAbsolute(code) && !IsZero(code)) ==> AbsoluteValue(code)[63:62] == status;
end;
