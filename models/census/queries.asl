// Reading the census. Where `ok` is false, the rest of an answer is zero.

type RowAnswer of record { ok: boolean, row: Row };
type Totals of record { ok: boolean, ops: Counter, seconds: Number, shapes: integer };
type Recovery of record { ok: boolean, ops: Counter, seconds: Number, rearms: Counter };
type RowSet of array[[CENSUS_ROWS]] of boolean;

// A null family selects every row.
readonly func Selected(family: Name) => RowSet
begin
    let wanted = Cut(family);
    var selected: RowSet;
    for i = 0 to CENSUS_ROWS - 1 do
        selected[[i]] =
            i < _Census.row_count && (family.null || _Census.rows[[i]].key.family == wanted);
    end;
    return selected;
end;

// The selected rows that have a clean count.
readonly func Clean(family: Name) => RowSet
begin
    var clean = Selected(family);
    for i = 0 to CENSUS_ROWS - 1 do
        clean[[i]] = clean[[i]] && !IsZero(_Census.rows[[i]].ops);
    end;
    return clean;
end;

// The number of different widths among those.
readonly func Shapes(family: Name) => integer
begin
    let clean = Clean(family);
    var shapes: integer = 0;
    for i = 0 to CENSUS_ROWS - 1 do
        let width = _Census.rows[[i]].key.width;
        var is_new = clean[[i]];
        for earlier = 0 to i - 1 do
            is_new = is_new && !(clean[[earlier]] && _Census.rows[[earlier]].key.width == width);
        end;
        if is_new then
            shapes = shapes + 1;
        end;
    end;
    return shapes;
end;

readonly func FamilySums(family: Name) => Sums
begin
    let clean = Clean(family);
    var sums: Sums;
    for i = 0 to CENSUS_ROWS - 1 do
        if clean[[i]] then
            let row = _Census.rows[[i]];
            let count = FromInteger(UInt(row.ops));
            sums = AddRow(sums, count, FromInteger(UInt(row.key.width)), row.seconds);
        end;
    end;
    return sums;
end;

readonly func CensusRowAt(index: bits(32)) => RowAnswer
begin
    var answer: RowAnswer;
    if UInt(index) < _Census.row_count then
        answer = RowAnswer { ok = TRUE, row = _Census.rows[[UInt(index)]] };
    end;
    return answer;
end;

readonly func CensusTotals(family: Name) => Totals
begin
    let selected = Selected(family);
    var totals: Totals;
    for i = 0 to CENSUS_ROWS - 1 do
        if selected[[i]] then
            totals.ok = TRUE;
            totals.ops = totals.ops + _Census.rows[[i]].ops;
            totals.seconds = Plus(totals.seconds, _Census.rows[[i]].seconds);
        end;
    end;
    totals.shapes = Shapes(family);
    return totals;
end;

readonly func CensusRecovery(family: Name) => Recovery
begin
    let selected = Selected(family);
    var recovery: Recovery;
    for i = 0 to CENSUS_ROWS - 1 do
        if selected[[i]] then
            recovery.ok = TRUE;
            recovery.ops = recovery.ops + _Census.rows[[i]].recovered_ops;
            recovery.seconds = Plus(recovery.seconds, _Census.rows[[i]].recovered_seconds);
            recovery.rearms = recovery.rearms + _Census.rows[[i]].rearms;
        end;
    end;
    return recovery;
end;

readonly func CensusFit(family: Name) => Fit
begin
    return Solve(FamilySums(family), Shapes(family));
end;
