"""Maps and folds are proved for every shape, with no invariant."""

import pytest

from verify.smt.tactics import Tactic

GRID = """
type Size of integer {0..999};
type Grid of record {rows: Size, columns: Size, items: array [[1000000]] of bits(16)};
var x: Grid; var y: Grid; var flags: bits(2); var is_faulty: boolean;

pure func At(grid: Grid, r: integer, c: integer) => bits(16)
begin
    return grid.items[[(r * grid.columns + c) MOD 1000000]];
end;

func Double()
begin
    for row = 0 to x.rows - 1 do
        for column = 0 to x.columns - 1 do
            x.items[[row * x.columns + column]] = x.items[[row * x.columns + column]] + 3;
        end;
    end;
end;

func Transpose()
begin
    y.rows = x.columns; y.columns = x.rows;
    for row = x.rows - 1 downto 0 do
        var column: integer = 0;
        while column < x.columns do
            y.items[[column * y.columns + row]] = x.items[[row * x.columns + column]];
            column = column + 1;
        end;
    end;
end;

func Invert() => boolean
begin
    for row = 0 to x.rows - 1 do
        for column = 0 to x.columns - 1 do
            if IsZero(At(x, row, column)) then is_faulty = TRUE; return FALSE; end;
        end;
    end;
    for row = 0 to x.rows - 1 do
        for column = 0 to x.columns - 1 do
            assert !IsZero(At(x, row, column));
            y.items[[row * x.columns + column]] = NOT At(x, row, column);
            flags = flags OR At(x, row, column)[15:14];
        end;
    end;
    return TRUE;
end;

func Insert(top: Size, left: Size)
begin
    assert top + x.rows <= y.rows && left + x.columns <= y.columns;
    for row = 0 to x.rows - 1 do
        for column = 0 to x.columns - 1 do
            y.items[[y.columns * (row + top) + column + left]] = At(x, row, column);
        end;
    end;
end;

func Reverse(n: Size)
begin
    for i = 0 to n - 1 do y.items[[(n - 1) - i]] = x.items[[2 * i]]; end;
end;

func SumColumns()
begin
    for column = 0 to x.columns - 1 do
        var sum = Zeros{64};
        for row = 0 to x.rows - 1 do sum = sum + SignExtend{64}(At(x, row, column)); end;
        y.items[[column]] = sum[15:0];
    end;
end;

func FindLargest(row: Size) => integer
begin
    var best = At(x, row, 0); var place: integer = 0;
    for i = 1 to x.columns - 1 do
        if UInt(At(x, row, i)) > UInt(best) then best = At(x, row, i); place = i; end;
    end;
    return place;
end;

pure func ColumnSum(grid: Grid, c: integer) => bits(16)
begin
    var total = Zeros{16};
    for r = 1 to grid.rows do total = At(grid, r - 1, c) + total; end;
    return total;
end;

pure func FirstLargest(grid: Grid, r: integer) => integer
begin
    var found: integer = 0; var most = Zeros{16};
    for c = 0 to grid.columns - 1 do
        if UInt(most) < UInt(At(grid, r, c)) then found = c; most = At(grid, r, c); end;
    end;
    return found;
end;
"""
INSIDE = {"forall": {"r": "Size", "c": "Size"}, "requires": "r < x.rows && c < x.columns"}
CLAIMS = {
    "in place": {**INSIDE, "call": "Double", "ensures": "At(x, r, c) == old(At(x, r, c)) + 3"},
    "the rest": {
        "forall": {"k": "integer {0..999999}"},
        "call": "Double",
        "ensures": "k >= x.rows * x.columns ==> unchanged(x.items[[k]], x.rows, y)",
    },
    "transposed": {**INSIDE, "call": "Transpose", "ensures": "At(y, c, r) == At(x, r, c)"},
    "written at an offset": {
        **INSIDE,
        "call": "Insert",
        "requires": "top <= r && r < top + x.rows && left <= c && c < left + x.columns",
        "ensures": "At(y, r, c) == At(x, r - top, c - left)",
    },
    "read at an offset": {
        "forall": INSIDE["forall"],
        "call": "Double",
        "requires": "r < x.rows && c + y.columns < x.columns",
        "ensures": "At(x, r, c + y.columns) == old(At(x, r, c + y.columns)) + 3",
    },
    "every exit": {**INSIDE, "call": "Invert", "ensures": "IsZero(At(x, r, c)) ==> !result"},
    "checked first": {"safe": "Invert"},
    "no early write": {"call": "Invert", "ensures": "!result ==> unchanged(y, flags)"},
    "sticky": {
        **INSIDE,
        "call": "Invert",
        "ensures": "(result && At(x, r, c)[15] == '1') ==> flags[1] == '1'",
    },
    "reversed": {
        "forall": {"k": "Size"},
        "call": "Reverse",
        "ensures": "k < n ==> y.items[[k]] == x.items[[2 * ((n - 1) - k)]]",
    },
    "summed": {**INSIDE, "call": "SumColumns", "ensures": "y.items[[c]] == ColumnSum(x, c)"},
    "largest": {"call": "FindLargest", "ensures": "result == FirstLargest(x, row)"},
}
# Each has a claim, an edit, and the least rows that show it.
BUGS = {
    "one row is skipped": (
        "in place",
        "x.columns + column]] + 3;",
        "x.columns + column]] + (if row == 11 then 2 else 3);",
        12,
    ),
    "one row is misplaced": (
        "transposed",
        "column * y.columns + row]]",
        "column * y.columns + (if row == 10 then 9 else row)]]",
        11,
    ),
    "the last row is not checked": (
        "every exit",
        "if IsZero(At(x, row, column)) then",
        "if row == 20 then return TRUE; end; if IsZero(At(x, row, column)) then",
        21,
    ),
    "one row is summed twice": (
        "summed",
        "do sum = sum + SignExtend{64}(At(x, row, column)); end;",
        "do sum = sum + SignExtend{64}(At(x, if row == 13 then 12 else row, column)); end;",
        14,
    ),
}
WITHOUT = (Tactic.INFERENCE, Tactic.CONCRETE_RUNS)


@pytest.mark.parametrize("claim", CLAIMS)
def test_it_is_proved_for_every_shape(expect, claim):
    expect(GRID, without=WITHOUT, timeout=20, proved=CLAIMS[claim])


def test_it_rests_on_the_recurrences(expect):
    expect(GRID, without=(*WITHOUT, Tactic.RECURRENCES), timeout=1, unknown=CLAIMS["reversed"])


@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_is_shown_on_the_smallest_grid(expect, bug):
    claim, old, new, rows = BUGS[bug]
    assert old in GRID
    result = expect(GRID.replace(old, new), without=WITHOUT, timeout=20, refuted=CLAIMS[claim])
    start = {each.place: each.after for each in result["refuted"].counterexample.start}
    assert int(start["x.rows"]) == rows and int(start["x.columns"]) <= 2


def test_a_whole_array_may_be_passed_to_a_summary(expect):
    asl = """
    var a: array [[200]] of bits(8);
    func First(v: array [[200]] of bits(8)) => bits(8) begin return v[[0]]; end;
    func Clear(n: integer {0..199}) => bits(8)
    begin for i = 0 to n do a[[i]] = Zeros{8}; end; return First(a); end;
    """
    summary = {"abstract": {"First": {"ensures": "result == v[[0]]"}}}
    expect(asl, summary, WITHOUT, proved={"call": "Clear", "ensures": "IsZero(result)"})


MODES = """
type Size of integer {0..999};
var rows: Size; var columns: Size; var is_packed: boolean; var is_turned: boolean;
var items: array [[1000000]] of bits(32); var source: array [[1000000]] of bits(32);

pure func Scrambled(x: bits(32), key: bits(32)) => bits(32)
begin
    var y = x;
    for i = 0 to 7 do y = (y + ROL(key, i)) XOR ROR(y + key, i + 1); end;
    return y;
end;

readonly func Place(r: integer, c: integer) => integer
begin
    if is_turned then return c * rows + r; end;
    return r * columns + c;
end;

func Put(i: integer, x: bits(32))
begin
    if !is_packed then items[[i]] = x;
    elsif i MOD 2 == 0 then items[[i DIVRM 2]][15:0] = x[15:0];
    else items[[i DIVRM 2]][31:16] = x[15:0];
    end;
end;

readonly func Half(i: integer) => bits(16)
begin
    return items[[(i DIVRM 2) MOD 1000000]][(i MOD 2) * 16 +: 16];
end;

func Scramble(key: bits(32)) => boolean
begin
    if is_turned then return FALSE; end;
    for r = 0 to rows - 1 do
        for c = 0 to columns - 1 do Put(Place(r, c), Scrambled(source[[Place(r, c)]], key)); end;
    end;
    return TRUE;
end;

func Mark()
begin
    for i = 0 to rows - 1 do items[[i DIVRM 8]][i MOD 8] = source[[i]][31]; end;
end;

func Chain(x: bits(32)) => bits(32)
begin
    var y = x;
    for i = 0 to rows - 1 do y = Scrambled(y, source[[i]]); end;
    return y;
end;

func StatedChain(x: bits(32)) => bits(32)
begin
    var z = x;
    for i = 1 to rows do z = Scrambled(z, source[[i - 1]]); end;
    return z;
end;
"""
PLACE = {"forall": {"r": "Size", "c": "Size"}, "call": "Scramble"}
SCRAMBLED = "Scrambled(source[[r * columns + c]], key)"
MODE_CLAIMS = {
    "a mode that the code checks": {
        **PLACE,
        "requires": "r < rows && c < columns && (is_turned || !is_packed)",
        "ensures": f"result ==> items[[r * columns + c]] == {SCRAMBLED}",
    },
    "halves of a word": {
        **PLACE,
        "requires": "r < rows && c < columns && is_packed",
        "ensures": f"result ==> Half(r * columns + c) == {SCRAMBLED}[15:0]",
    },
    "bits of a byte": {
        "forall": {"k": "Size"},
        "call": "Mark",
        "ensures": "k < rows ==> items[[k DIVRM 8]][k MOD 8] == source[[k]][31]",
    },
    "a fold of a hard function": {"call": "Chain", "ensures": "result == StatedChain(x)"},
}


@pytest.mark.parametrize("claim", MODE_CLAIMS)
def test_modes_packing_and_hard_elements_need_no_help(expect, claim):
    expect(MODES, without=WITHOUT, timeout=20, proved=MODE_CLAIMS[claim])


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        ("a mode that the code checks", "if is_turned then return FALSE; end;", ""),
        ("halves of a word", "[31:16] = x[15:0]", "[30:15] = x[15:0]"),
        ("bits of a byte", "[i MOD 8] =", "[if i == 11 then 2 else i MOD 8] ="),
        ("a fold of a hard function", "Scrambled(y, source[[i]])", "Scrambled(source[[i]], y)"),
    ],
)
def test_a_bug_in_any_of_those_is_found(expect, claim, old, new):
    assert old in MODES
    expect(MODES.replace(old, new), without=WITHOUT, timeout=20, refuted=MODE_CLAIMS[claim])


def test_a_call_that_never_completes_is_vacuous_whichever_way_its_branch_goes(expect):
    asl = """
    var n: integer {0..999}; var mode: boolean; var w: array [[1000]] of bits(8);
    func Never()
    begin
        for i = 0 to n - 1 do if mode then w[[i]] = Ones{8}; else w[[i]] = Zeros{8}; end; end;
        assert n > 0 && w[[0]] == '00000001';
    end;
    """
    expect(asl, vacuous={"call": "Never", "ensures": "!mode"})
