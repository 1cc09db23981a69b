// The descriptor census: a table of timings by (family, function, width), and how it is written.

config CENSUS_ROWS: integer{1..64} = 64;
constant KEY_BYTES = 23;
constant ARGUMENT_BYTES = 32;

// A C string: its first byte is the lowest, and it ends at a zero byte or with the vector.
type Text of bits(8 * ARGUMENT_BYTES);
type Name of record { null: boolean, text: Text };
// A name as the table keeps it: cut short, and all zero after its end.
type KeyName of bits(8 * KEY_BYTES);
type Width of bits(32);
type Counter of bits(64);
type Place of integer{0..64};

type Key of record { family: KeyName, function: KeyName, width: Width };
type Row of record {
    key: Key,
    ops: Counter,
    seconds: Number,
    recovered_ops: Counter,
    recovered_seconds: Number,
    rearms: Counter
};
type Census of record {
    rows: array[[CENSUS_ROWS]] of Row,
    row_count: Place,
    dropped: Counter,
    dropped_seconds: Number,
    refused: Counter
};

var _Census: Census;

// The string that `name` points to, with zeros after its end. Null is the empty string.
pure func Spelling(name: Name) => Text
begin
    var spelling: Text;
    var ended = name.null;
    for i = 0 to ARGUMENT_BYTES - 1 do
        let byte = name.text[8 * i +: 8];
        ended = ended || IsZero(byte);
        spelling[8 * i +: 8] = if ended then Zeros{8} else byte;
    end;
    return spelling;
end;

pure func Cut(name: Name) => KeyName
begin
    return Spelling(name)[0 +: 8 * KEY_BYTES];
end;

pure func KeyOf(family: Name, function: Name, width: Width) => Key
begin
    return Key { family = Cut(family), function = Cut(function), width = width };
end;

// The index of the row with this key, or else of the first free row, which may be past the table.
readonly func PlaceOf(census: Census, key: Key) => Place
begin
    for i = 0 to CENSUS_ROWS - 1 do
        let held = census.rows[[i]].key;
        if i < census.row_count && held.family == key.family && held.function == key.function
                && held.width == key.width then
            return i;
        end;
    end;
    return census.row_count;
end;

// Whether the descriptor has a row at `place`. If not, it is counted as refused or dropped.
func Admit(key: Key, seconds: Number, place: Place) => boolean
begin
    if IsZero(key.width) || !IsFinite(seconds) || !AtMost(FromInteger(0), seconds) then
        _Census.refused = _Census.refused + 1;
        return FALSE;
    elsif place == CENSUS_ROWS then
        _Census.dropped = _Census.dropped + 1;
        _Census.dropped_seconds = Plus(_Census.dropped_seconds, seconds);
        return FALSE;
    end;
    return TRUE;
end;

// The row at `place`. If that is the first free one, it is taken, and starts from zero.
func TakeRow(key: Key, place: Place) => Row
begin
    if place < _Census.row_count then
        return _Census.rows[[place]];
    end;
    _Census.row_count = (_Census.row_count + 1) as Place;
    var row: Row;
    row.key = key;
    return row;
end;

func CensusRecord(family: Name, function: Name, width: Width, seconds: Number) => boolean
begin
    let key = KeyOf(family, function, width);
    let place = PlaceOf(_Census, key);
    let admitted = Admit(key, seconds, place);
    if admitted then
        var row = TakeRow(key, place);
        row.ops = row.ops + 1;
        row.seconds = Plus(row.seconds, seconds);
        _Census.rows[[place]] = row;
    end;
    return admitted;
end;

func CensusRecordRecovered(
    family: Name, function: Name, width: Width, seconds: Number, rearms: Counter
) => boolean
begin
    if IsZero(rearms) then
        _Census.refused = _Census.refused + 1;
        return FALSE;
    end;
    let key = KeyOf(family, function, width);
    let place = PlaceOf(_Census, key);
    let admitted = Admit(key, seconds, place);
    if admitted then
        var row = TakeRow(key, place);
        row.recovered_ops = row.recovered_ops + 1;
        row.recovered_seconds = Plus(row.recovered_seconds, seconds);
        row.rearms = row.rearms + rearms;
        _Census.rows[[place]] = row;
    end;
    return admitted;
end;
