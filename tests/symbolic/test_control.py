"""Loops, exceptions and recursion against the concrete engine."""

import pytest

from tests.symbolic.agreement import Comparison, cutting_every_loop, program_of
from verify.core.nodes import ErrorKind
from verify.symbolic.execution import Settings

LIMIT = 4
LOOPS = {
    "for": "for i = 1 to n looplimit LIMIT do STEP end;",
    "downto": "for i = n downto 1 looplimit LIMIT do STEP end;",
    "while": "while passes < n looplimit LIMIT do STEP end;",
    "repeat": "repeat STEP until passes >= n looplimit LIMIT;",
}
STEP = "passes = passes + 1; last = last * 2 + passes;"


def looping(loop, step=STEP, limit=LIMIT):
    body = LOOPS[loop].replace("STEP", step).replace("LIMIT", str(limit))
    return program_of(f"""
    var last: integer = 0;
    func F(n: integer{{0..9}}) => integer
    begin var passes: integer = 0; {body} return passes; end;
    """)


@pytest.mark.parametrize("loop", LOOPS)
def test_one_below_at_and_one_above_the_limit(loop):
    comparison = Comparison(looping(loop), "F")
    below, at, above = (comparison.check(n) for n in (LIMIT - 1, LIMIT, LIMIT + 1))
    assert (below.result, at.result, above.error) == (LIMIT - 1, LIMIT, ErrorKind.LOOP_LIMIT)


@pytest.mark.parametrize("limit", [0, 1, LIMIT, "n - 1", "n"])
@pytest.mark.parametrize("leaving", ["", f"if passes > {LIMIT} then return -1; end;"])
@pytest.mark.parametrize("loop", LOOPS)
def test_unrolled_and_cut(loop, leaving, limit):
    program = looping(loop, STEP + leaving, limit)
    unrolled = Comparison(program, "F")
    cut = Comparison(program, "F", cutting_every_loop(program))
    assert unrolled.executor.is_exact and not cut.executor.is_exact
    for n in (0, 1, LIMIT - 1, LIMIT, LIMIT + 1):
        unrolled.check(n)
        assert cut.check_with_solver(n)


def test_a_loop_that_is_unrolled_in_part_has_a_gap_beyond_that():
    text = """
    func F(n: integer) => integer
    begin var i: integer = 0; while i < n do i = i + 1; end; return i; end;
    """
    comparison = Comparison(program_of(text), "F", Settings(passes=LIMIT))
    assert [comparison.check(n).result for n in (LIMIT - 1, LIMIT)] == [LIMIT - 1, LIMIT]
    assert f"more than {LIMIT} times" in comparison.check(LIMIT + 1).reason


def test_recursion_around_its_limit():
    program = program_of(f"""
    func F(n: integer) => integer recurselimit {LIMIT}
    begin return if n <= 1 then 1 else n * G(n - 1); end;
    func G(n: integer) => integer begin return F(n); end;
    """)
    below, at, above = map(Comparison(program, "F").check, (LIMIT - 1, LIMIT, LIMIT + 1))
    assert (below.result, at.result, above.error) == (6, 24, ErrorKind.RECURSION_LIMIT)


def test_exceptions_keep_the_writes_before_them():
    program = program_of("""
    type A of exception {code: integer}; type B of exception {-}; type C of exception {-};
    var trail: integer = 0;
    func Raise(n: integer) => integer
    begin
        trail = trail * 10 + 1;
        case n of when 1, 4 => throw A {code = n}; when 2 => throw B {-}; when 3 => throw C {-};
        otherwise => return n; end;
    end;
    func F(n: integer) => integer
    begin
        var local: integer = 0;
        try
            try local = 1; local = Raise(n) + Raise(n - 4);
            catch when e: A => local = local + e.code; if e.code == 4 then throw B {-}; end;
            end;
            trail = trail * 10 + 2;
        catch when B => trail = trail * 10 + 3;
        end;
        return local;
    end;
    """)
    endings = list(map(Comparison(program, "F").check, range(7)))
    assert [ending.result for ending in endings] == [-4, 2, 1, None, 5, 2, 1]
    assert endings[3].error is ErrorKind.UNCAUGHT
