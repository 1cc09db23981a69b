// The vocabulary of the table's contracts. Nothing in the census itself calls these.

// Either way of recording, so that one property covers both.
func RecordEither(
    recovered: boolean, family: Name, function: Name, width: Width, seconds: Number, rearms: Counter
) => boolean
begin
    if recovered then
        return CensusRecordRecovered(family, function, width, seconds, rearms);
    end;
    return CensusRecord(family, function, width, seconds);
end;

// Row i as a reader sees it: all zero if it is not in use.
readonly func RowOf(census: Census, i: integer) => Row
begin
    var unused: Row;
    return if 0 <= i && i < census.row_count && i < CENSUS_ROWS then census.rows[[i]] else unused;
end;

type Mover of enumeration { CleanCount, RecoveryCount, Dropped, Refused };

pure func Counted(was: Counter, now: Counter, moves: boolean) => boolean
begin
    return now == (if moves then was + 1 else was);
end;

// Whether `mover` went up by one and no other counter moved, as far as row i shows.
// The counts that may move are those of the row at `place`.
readonly func OnlyMoved(
    mover: Mover, earlier: Census, later: Census, place: Place, i: integer
) => boolean
begin
    let (was, now) = (RowOf(earlier, i), RowOf(later, i));
    return (mover IN {Dropped, Refused} || place < later.row_count)
        && Counted(earlier.dropped, later.dropped, mover == Dropped)
        && Counted(earlier.refused, later.refused, mover == Refused)
        && Counted(was.ops, now.ops, mover == CleanCount && i == place)
        && Counted(was.recovered_ops, now.recovered_ops, mover == RecoveryCount && i == place);
end;

readonly func OneCounterMoved(earlier: Census, later: Census, key: Key, i: integer) => boolean
begin
    let place = PlaceOf(earlier, key);
    return OnlyMoved(CleanCount, earlier, later, place, i)
        || OnlyMoved(RecoveryCount, earlier, later, place, i)
        || OnlyMoved(Dropped, earlier, later, place, i)
        || OnlyMoved(Refused, earlier, later, place, i);
end;

// Neither NaN nor negative. Infinity passes.
pure func IsDuration(seconds: Number) => boolean
begin
    return !Binary64IsNaN(seconds) && !Binary64SignBit(seconds);
end;

// True too of a family with no clean row.
readonly func EveryCleanRowHasWidth(family: Name, width: Width) => boolean
begin
    let clean = Clean(family);
    var every = TRUE;
    for i = 0 to CENSUS_ROWS - 1 do
        every = every && (!clean[[i]] || _Census.rows[[i]].key.width == width);
    end;
    return every;
end;

readonly func FamilyDeterminant(family: Name) => Number
begin
    return Determinant(FamilySums(family));
end;

readonly func RearmsWouldWrap(key: Key, rearms: Counter) => boolean
begin
    return UInt(RowOf(_Census, PlaceOf(_Census, key)).rearms) + UInt(rearms) >= 2 ^ 64;
end;
