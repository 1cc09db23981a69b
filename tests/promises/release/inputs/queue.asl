// NDF-BEGIN: QUEUE-001
// The queue MUST NOT hold more than DEPTH items.
// NDF-END: QUEUE-001
config DEPTH: integer{1..4} = 4;
type Item of bits(8);
var count: integer{0..4};
var slots: array [[4]] of Item;

func Reset() begin count = 0; end;
readonly func IsFull() => boolean begin return count >= DEPTH; end;
readonly func HasNoRoom() => boolean begin return DEPTH - count < 1; end;

func Push(item: Item) => boolean
begin
    if IsFull() then return FALSE; end;
    slots[[count]] = item;
    count = (count + 1) as integer{0..4};
    return TRUE;
end;

func Pop() => Item
begin
    count = (count - 1) as integer{0..4};
    return slots[[count]];
end;
