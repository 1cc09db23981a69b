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

// Whether `mover` went up by one and no other counter moved, as far as row i shows.
// The counts that may move are those of the row at `place`.
readonly func OnlyMoved(
    mover: Mover, earlier: Census, later: Census, place: Place, i: integer
) => boolean
begin
    let clean_step = if mover == CleanCount && i == place then 1 else 0;
    let recovery_step = if mover == RecoveryCount && i == place then 1 else 0;
    return (mover IN {Dropped, Refused} || place < later.row_count)
        && later.dropped == earlier.dropped + (if mover == Dropped then 1 else 0)
        && later.refused == earlier.refused + (if mover == Refused then 1 else 0)
        && RowOf(later, i).ops == RowOf(earlier, i).ops + clean_step
        && RowOf(later, i).recovered_ops == RowOf(earlier, i).recovered_ops + recovery_step;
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
