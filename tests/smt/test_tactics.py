"""Each tactic by itself, against every assignment of a few small variables."""

import random
from contextlib import suppress
from itertools import product

import pytest
import z3

from tests.engines.suites import ENGINES, decide_all, write_suite
from tests.smt.dividers import DIVIDERS, divider, near_misses
from tests.smt.test_random_terms import Known, Pool, is_finite
from tests.symbolic.agreement import Comparison, Ending, cutting_every_loop, program_of
from tests.symbolic.operands import rows_for
from verify import tuning
from verify.driver.options import Options
from verify.errors import InputError
from verify.smt import bitvectors, integers
from verify.smt.hints import Hint
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, ite, not_, or_
from verify.smt.model import Model
from verify.smt.problem import Problem
from verify.smt.solvers import Reply, Status
from verify.smt.tactics import Tactic
from verify.smt.tactics.query import Query
from verify.smt.tactics.splitting import ValueSplit
from verify.smt.terms import BOOL, INT, bits_sort, const, postorder, symbol
from verify.symbolic.execution import Settings
from verify.symbolic.executor import Executor
from verify.symbolic.premises import Premise

NONE = frozenset()


def covering(*tactics):
    return pytest.mark.parametrize("tactic", tactics, ids=lambda tactic: tactic.value)


@pytest.fixture
def small_thresholds(monkeypatch):
    """So that what is meant for long sums and wide words happens to ones that can be listed."""
    for name, value in {
        "MIN_ABSTRACTED_SUM": 1,
        "MAX_KEPT_SUMMANDS": 1,
        "MAX_CHEAP_CONVERSION_WIDTH": 1,
        "MIN_OPAQUE_WIDTH": 2,
        "MIN_INDEXED_WIDTH": 2,
        "MIN_OPAQUE_COMPARISONS": 1,
        "MIN_PATH_SPLIT_SIZE": 1,
        "MIN_GUARDED_CHOICES": 2,
        "MAX_SHARED_CONJUNCT_SIZE": 8,
        "MAX_CLAMPED_VALUES": 3,
        "MIN_MULTIPLIER_STEPS": 2,
        "MIN_DIVISOR_BITS": 2,
        "MIN_TRUNCATED_PRODUCT_WIDTH": 4,
    }.items():
        monkeypatch.setattr(tuning, name, value)


pytestmark = pytest.mark.usefixtures("small_thresholds")


class SmallPool(Pool):
    """Random terms over so few values that `models` holds every assignment."""

    def __init__(self, seed, steps=12):
        self.random = random.Random(seed)
        low = (0, -2, 1, -5)[seed % 4]
        self.n, self.m = symbol(f"n {low}", INT, (), low, low + 4), symbol("m", INT, (), 0, 2)
        self.v, self.flag = symbol("v", bits_sort(2)), symbol("flag", BOOL)
        ranges = range(low, low + 5), range(3), range(4), (False, True)
        variables = self.n, self.m, self.v, self.flag
        self.models = [Model(dict(zip(variables, row, strict=True))) for row in product(*ranges)]
        converted = integers.to_bits(self.n, 2)
        # Something for each encoding to work on, whatever is drawn.
        start = [*variables, converted, eq(self.v, converted), integers.unsigned(self.v)]
        start += [integers.add(self.n, self.m), integers.mul(self.n, self.m)]
        start += [integers.mul(self.m, integers.unsigned(self.v))]
        self.known = [Known(term, self.models[0].value(term)) for term in start]
        while len(self.known) < len(start) + steps:
            made = self._step()
            if is_finite(made.term) and not made.term.is_const:
                self.known.append(made)
        self.terms = list(dict.fromkeys(term for term, _ in self.known))

    def atom(self):
        term = self.random.choice(self.terms)
        return eq(term, const(term.sort, self.random.choice(self.models).value(term)))

    def formula(self, depth=3):
        made = self.atom()
        if depth:
            made = self.random.choice((and_, or_))(self.formula(depth - 1), self.formula(depth - 1))
        return not_(made) if self.random.random() < 0.3 else made

    def satisfying(self, *cases):
        return {model for model in self.models if any(map(model.value, cases))}


def observed(pool):
    """A formula with a flag for each value of each term, and the flags' row in each assignment.

    No encoding hides a flag, so models can be compared whatever has become of the variables.
    """
    pairs = dict.fromkeys((term, model.value(term)) for term in pool.terms for model in pool.models)
    atoms = {symbol(f"is {n}", BOOL): eq(t, const(t.sort, v)) for n, (t, v) in enumerate(pairs)}
    rows = [{flag for flag, atom in atoms.items() if model.value(atom)} for model in pool.models]
    return all_of(map(eq, atoms, atoms.values())), list(atoms), rows


def lost_and_gained(query, flags, rows):
    """How many of the rows the script rules out, and whether it allows any other."""
    wanted = query.script.wanted
    names = dict(zip(query.answers(Reply(Status.SAT, (0,) * len(wanted))), wanted, strict=True))
    texts = [
        f"(and {' '.join(names[f] if f in row else f'(not {names[f]})' for f in flags)})"
        for row in rows
    ]
    checks = "".join(f"(push)(assert {text})(check-sat)(pop)" for text in texts)
    others = f"(assert (not (or {' '.join(texts)})))(check-sat)"
    context = z3.Context()
    said = z3.Z3_eval_smtlib2_string(context.ref(), query.script.body + checks + others).split()
    assert len(said) == len(rows) + 1 and set(said) <= {"sat", "unsat"}
    return said[:-1].count("unsat"), said[-1] == "sat"


@covering(
    Tactic.NARROWING,
    Tactic.UNINTERPRETED_ARITHMETIC,
    Tactic.UNINTERPRETED_CONVERSIONS,
    Tactic.UNINTERPRETED_SORTS,
    Tactic.SUM_ABSTRACTION,
    Tactic.REAL_RELAXATION,
    Tactic.CONTROL_SKELETON,
)
def test_an_encoding_loses_no_model_and_only_an_equivalence_gains_none(tactic):
    gains = []
    for seed in range(16 if tactic.is_equivalence else 6):
        formula, flags, rows = observed(SmallPool(seed))
        query = Query(formula, frozenset({tactic}))
        assert query.script != Query(formula, NONE).script, seed
        offered = Problem(formula, frozenset({tactic})).encodings
        assert not any(tactic in encoding for encoding in offered), seed
        lost, gained = lost_and_gained(query, flags, rows)
        assert lost == 0, seed
        gains.append(gained)
    assert any(gains) != tactic.is_equivalence


@pytest.mark.parametrize("tactic", Tactic)
def test_a_model_speaks_only_of_the_formula(tactic):
    formula, _, _ = observed(SmallPool(0))
    query = Query(formula, frozenset({tactic}))
    answers = query.answers(Reply(Status.SAT, (0,) * len(query.script.wanted)))
    assert set(answers) <= set(postorder([formula]))


@covering(Tactic.INT_BLASTING, Tactic.BIT_INDEXING)
def test_an_encoding_of_words_loses_no_model(tactic):
    for seed in range(12):
        pool = SmallPool(seed)
        amounts = (integers.to_bits(each, 2) for each in (pool.n, pool.m))
        left, right = bitvectors.shift_left(pool.v, next(amounts)), next(amounts)
        mixed = bitvectors.xor(bitvectors.shift_right(bitvectors.invert(left), right), pool.v)
        wide = bitvectors.concat(bitvectors.extract(mixed, 1, 1), left)
        pool.terms += [eq(mixed, pool.v), eq(wide, bitvectors.resize_signed(mixed, 3))]
        pool.terms += [bitvectors.sle(left, pool.v), bitvectors.udiv(pool.v, right)]
        formula, flags, rows = observed(pool)
        query = Query(formula, frozenset({tactic}))
        assert query.script != Query(formula, NONE).script, seed
        assert lost_and_gained(query, flags, rows)[0] == 0, seed


@covering(Tactic.BOUND_SPLIT)
def test_each_model_lies_within_the_guessed_bounds_or_outside_them(tactic):
    free = symbol("free", INT)
    for seed in range(8):
        pool = SmallPool(seed)
        formula = eq(eq(integers.to_bits(free, 2), pool.v), pool.formula())
        assert Problem(formula, frozenset({tactic})).by_bounds is None
        inside, outside = Problem(formula, NONE).by_bounds.split.cases
        limit = next(t.high for t in postorder([inside]) if t.data == "free")
        for model, value in product(pool.models[::7], (0, 1, limit, limit + 1, -limit, -limit - 1)):
            own = {t: model.value(t) for t in (pool.n, pool.m, pool.v, pool.flag)}
            whole = Model({**own, free: value})
            case = inside if abs(value) <= limit else outside
            assert whole.value(case) == whole.value(formula), seed


@covering(Tactic.CONCRETE_RUNS, Tactic.EXHAUSTION, Tactic.INFERENCE)
def test_each_engine_decides_by_itself_what_the_solver_cannot(tactic, tmp_path):
    asl = """
    var ticks: bits(7); var x: bits(5); var y: bits(5);
    func Tick() begin ticks = ticks + 1; end;
    func Both(up: boolean) begin if up then x = x + 1; y = y + 1; end; end;
    """
    action, claim, verdict = "Both", "IsZero(x) ==> IsZero(y)", "proved"
    if tactic is Tactic.CONCRETE_RUNS:
        action, claim, verdict = "Tick", "!IsOnes(ticks)", "refuted"
    folder = write_suite(tmp_path, asl, {"it": {"invariant": claim}}, f"actions: [{action}]")
    for kept, wanted in (((tactic,), verdict), ((), "bounded")):
        options = Options(timeout=2, without=tuple(set(ENGINES) - set(kept)))
        assert decide_all(folder, options)["it"].verdict.value == wanted


@covering(Tactic.VALUE_SPLIT)
def test_the_case_of_each_value_has_the_models_with_that_value(tactic):
    for seed in range(16):
        pool = SmallPool(seed)
        formula = eq(eq(pool.n, integer(pool.n.low + 1)), pool.formula())
        assert Problem(formula, frozenset({tactic})).split_by_values() is None
        found = set()
        for case in Problem(formula, NONE).split_by_values().waiting:
            ((variable, value),) = case.fixed.items()
            assert variable not in set(postorder([case.formula])), seed
            found |= {m for m in pool.satisfying(case.formula) if m.value(variable) == value}
        assert found == pool.satisfying(formula), seed


@covering(Tactic.DISJUNCT_SPLIT)
@pytest.mark.parametrize("limit", [2, 3, 256])
def test_the_disjuncts_together_have_the_models_of_the_whole(tactic, limit, monkeypatch):
    monkeypatch.setattr(tuning, "MAX_QUERY_CASES", limit)
    fired = 0
    for seed in range(30):
        pool = SmallPool(seed)
        formula = pool.formula()
        assert Problem(formula, frozenset({tactic})).split_by_disjuncts() is None
        if (cases := Problem(formula, NONE).split_by_disjuncts()) is not None:
            fired += 1
            assert len(cases.split.cases) <= limit, seed
            assert pool.satisfying(*cases.split.cases) == pool.satisfying(formula), seed
    assert fired >= 15


def branching(pool):
    """A premise, and a claim about numbers that the same few conditions choose."""
    guards = [pool.flag, pool.formula(1), pool.formula(1)]
    numbers = [term for term in pool.terms if term.sort is INT]

    def chosen(guards):
        if not guards:
            return pool.random.choice(numbers)
        return ite(guards[0], chosen(guards[1:]), chosen(guards[1:]))

    claim = or_(eq(chosen(guards), chosen(guards)), integers.lt(chosen(guards), chosen(guards[1:])))
    return and_(not_(eq(pool.m, integer(1))), claim)


@covering(Tactic.PATH_SPLIT)
@pytest.mark.parametrize("leaves_choices", [False, True])
def test_paths_lose_no_model_on_the_way_and_gain_none_in_the_end(tactic, leaves_choices):
    fired = 0
    for seed in range(12):
        pool = SmallPool(seed)
        formula = branching(pool)
        assert Problem(formula, frozenset({tactic})).split_by_paths(Hint()) is None
        paths, models = Problem(formula, NONE).split_by_paths(Hint()), pool.satisfying(formula)
        for model in pool.models:
            if model.value(paths.split.cases[-1]):
                paths.split.add_path({pool.flag} if leaves_choices else paths.guards, model)
                assert pool.satisfying(*paths.split.cases) >= models, seed
        assert not pool.satisfying(paths.split.cases[-1]), seed
        assert pool.satisfying(*paths.split.cases) == models, seed
        fired += len(paths.split.paths) > 1
    assert fired >= 9


def facts_about(pool):
    """Of each form that says something about a single variable."""
    n, v, bits = pool.n, pool.v, bitvectors.bits
    limits = [integer(n.low + offset) for offset in (1, 2, 3)]
    facts = [pool.flag, eq(v, bits(2, 2)), eq(bitvectors.extract(v, 1, 1), bits(1, 1))]
    facts += [eq(bitvectors.and_(v, bits(2, 1)), bits(2, 0)), eq(pool.m, integer(1))]
    facts += [eq(v, bitvectors.or_(integers.to_bits(n, 2), bits(2, 2))), eq(n, limits[1])]
    facts += [integers.le(*pair) for limit in limits for pair in ((n, limit), (limit, n))]
    return [*facts, *map(not_, facts)]


@covering(Tactic.PREMISE_PROPAGATION)
def test_a_premise_keeps_its_models_and_every_value_in_them(tactic):
    fired = 0
    for seed in range(12):
        pool = SmallPool(seed)
        facts = facts_about(pool)
        pairs = [pool.random.sample([*facts, pool.formula(1)], 2) for _ in range(8)]
        for stated in [*facts, *(join(*pair) for pair in pairs for join in (and_, or_))]:
            off = Premise(stated, frozenset({tactic}))
            assert off.formula is stated and all(off.fold(term) is term for term in pool.terms)
            premise, models = Premise(stated, NONE), pool.satisfying(stated)
            assert pool.satisfying(premise.formula) == models, seed
            changed = [term for term in pool.terms if premise.fold(term) is not term]
            for term, model in product(changed, models):
                assert model.value(premise.fold(term)) == model.value(term), seed
            fired += bool(changed)
    assert fired >= 200


def encoded(comparison):
    return list(postorder([comparison.outcome.value, comparison.outcome.log.passes()]))


def with_and_without(tactic, text, settings=lambda program: Settings()):
    program = program_of(text)
    on = settings(program)
    off = Settings(invariants=on.invariants, without=frozenset({tactic}))
    return Comparison(program, "F", on), Comparison(program, "F", off)


def agree_on_every_input(tactic, text):
    on, off = with_and_without(tactic, text)
    assert encoded(on) != encoded(off)
    for row in rows_for(on):
        assert isinstance(on.check(*row), Ending) and isinstance(off.check(*row), Ending)


def on_words(body, width=6):
    return f"func F(a: bits(3), b: bits(3)) => bits({width}) begin {body} end;"


def shift_and_add(start="Zeros{6}", last=2, factor="ZeroExtend{6}(a)", test="b[i] == '1'"):
    step = f"if {test} then sum = sum + LSL({factor}, i); end;"
    return f"var sum: bits(6) = {start}; for i = 0 to {last} do {step} end;"


MAGNITUDES = """
let x = if a[2] == '1' then Zeros{3} - a else a;
let y = if b[2] == '1' then Zeros{3} - b else b;
"""
SIGNED_LOOP = MAGNITUDES + shift_and_add(factor="ZeroExtend{6}(x)", test="y[i] == '1'")
LOOPS = {
    "plain": shift_and_add(),
    "onto a sum": shift_and_add(start="a :: b"),
    "short": shift_and_add(last=1),
    "on clear bits": shift_and_add(test="b[i] == '0'"),
    "from the top": shift_and_add(test="b[2 - i] == '1'"),
    "sign extended": shift_and_add(factor="SignExtend{6}(a)"),
    "of magnitudes": SIGNED_LOOP,
}


@covering(Tactic.MULTIPLIER_RECOGNITION)
@pytest.mark.parametrize("loop", LOOPS)
def test_a_recognised_multiplier_computes_what_its_loop_does(tactic, loop):
    agree_on_every_input(tactic, on_words(f"{LOOPS[loop]} return sum;"))


@covering(Tactic.DIVIDER_RECOGNITION)
@pytest.mark.parametrize("style", DIVIDERS)
def test_a_recognised_divider_computes_what_its_loop_does(tactic, style):
    both = "func F(a: bits(3), b: bits(3)) => integer "
    both += "begin let (q, r) = D(a, b); return 8 * q + r; end;"
    agree_on_every_input(tactic, divider(style, 3).replace("func F", "func D") + both)


@pytest.mark.parametrize("style", DIVIDERS)
def test_a_loop_that_is_nearly_a_divider_keeps_its_meaning(style):
    checked = 0
    for text in near_misses(divider(style, 3)):
        with suppress(InputError):
            on = Comparison(program_of(text), "F", Settings())
            checked += all(isinstance(on.check(*row), Ending) for row in rows_for(on))
    assert checked >= 8


@pytest.mark.parametrize("signs", list(product((1, -1), repeat=2)))
@pytest.mark.parametrize("width", [0, 2, 3])
def test_what_is_said_of_a_multiple_of_a_quotient_loses_no_model(signs, width):
    pool = SmallPool(1)
    divisor = integers.unsigned(pool.v)
    factors = (integers.div(pool.n, divisor), divisor)
    x, y = (integers.mul(each, integer(sign)) for each, sign in zip(factors, signs, strict=True))
    on_bits = bitvectors.mul(*(integers.to_bits(each, width) for each in (x, y)))
    pool.terms = [*factors, pool.n, on_bits if width else integers.mul(x, y)]
    formula, flags, rows = observed(pool)
    query = Query(formula, frozenset({Tactic.UNINTERPRETED_ARITHMETIC}))
    assert "MOD" in query.script.body and lost_and_gained(query, flags, rows)[0] == 0


WRAPPED = {
    "product": on_words("return (SInt(a) * SInt(b))[5:0];"),
    "cut short": on_words("return (SInt(a) * SInt(b) - 5)[1:0];", 2),
    "widened": on_words("return (SInt(a) * UInt(b) - SInt(b) * 3)[8:0];", 9),
    "added to bits": on_words("return (a :: b) + SInt(a) * SInt(b);"),
    "low half of a sum": on_words("let sum = (a :: b) + (b :: a); return sum[2:0];", 3),
    "low half with a sign": on_words(
        f"{SIGNED_LOOP} if a[2] != b[2] then sum = Zeros{{6}} - sum; end; return sum[2:1];", 2
    ),
}


@covering(Tactic.MODULAR_ARITHMETIC)
@pytest.mark.parametrize("function", WRAPPED)
def test_low_bits_are_those_of_the_whole_number(tactic, function):
    agree_on_every_input(tactic, WRAPPED[function])


@covering(Tactic.STRENGTH_REDUCTION)
@pytest.mark.parametrize("dividend", ["a", "a + 1", "a + b DIVRM 2", "2 * a"])
@pytest.mark.parametrize("least", [0, 3])
def test_a_remainder_is_right_however_often_it_wraps(tactic, dividend, least):
    arguments = f"a: integer{{0..7}}, b: integer{{{least}..7}}"
    body = f"return ({dividend}) MOD b;"
    agree_on_every_input(tactic, f"func F({arguments}) => integer begin {body} end;")


COUNTERS = {
    "up": "var x: integer = 1; for i = 1 to n do x = x + 3; end; return x;",
    "down": "var x: integer = k; for i = n downto 1 do x = x - 2; end; return x;",
    "by an argument": "var x: integer = 0; for i = 0 to n do x = x + k; end; return x;",
    "wrapping": "var x = '01'; for i = 1 to n do x = x + '11'; end; return UInt(x);",
    "checked": """
        var x: integer{0..5} = 0;
        for i = 1 to n do x = (x + 2) as integer{0..5}; end;
        return x;""",
    "while": "var x: integer = k; while x < n looplimit 9 do x = x + 2; end; return x;",
    "beside one that is none": """
        var x: integer = 0; var y: integer = k;
        for i = 1 to n do x = x + 1; y = y + x; end;
        return 100 * x + y;""",
}


@covering(Tactic.LOOP_ACCELERATION)
@pytest.mark.parametrize("loop", COUNTERS)
def test_a_counter_in_closed_form_allows_every_real_run(tactic, loop):
    text = f"func F(n: integer{{0..3}}, k: integer{{-1..1}}) => integer begin {COUNTERS[loop]} end;"
    on, off = with_and_without(tactic, text, cutting_every_loop)
    assert encoded(on) != encoded(off)
    assert all(on.check_with_solver(*row) for row in rows_for(on))


CALLEES = """
var g: bits(2);
readonly func Read(a: bits(2)) => bits(2) begin return a + g; end;
readonly func Outer(a: bits(2)) => bits(2) begin return NOT Read(a); end;
func Write(a: bits(2)) begin g = a; end;
func Checked(a: bits(2)) => bits(2) begin assert a != '11'; return a; end;
"""
REPEATED = {
    "around a write": "let x = Read(a); let y = Read(a); Write(b); return x :: (y + Read(a));",
    "read by a callee": "let x = Outer(a); let y = Outer(a); g = b; return x :: (y + Outer(a));",
    "a write": "Write(a); let x = g; g = b; Write(a); return x :: Read(b);",
    "other arguments": "return Read(a) :: (Read(b) + Read(a));",
    "a check on two paths": """
        var x = b;
        if b[0] == '1' then x = Checked(a); end;
        if b[1] == '1' then x = x + Checked(a); end;
        return x :: g;""",
}


@covering(Tactic.CALL_MEMOIZATION)
@pytest.mark.parametrize("calls", REPEATED)
def test_a_remembered_call_does_what_a_new_one_would(tactic, calls, monkeypatch):
    # Equal terms are one object, so only the number of bodies run shows that it fired.
    runs, run = [], Executor._run
    monkeypatch.setattr(Executor, "_run", lambda self, *rest: runs.append(self) or run(self, *rest))
    text = f"{CALLEES} func F(a: bits(2), b: bits(2)) => bits(4) begin {REPEATED[calls]} end;"
    on, off = with_and_without(tactic, text)
    assert runs.count(on.executor) < runs.count(off.executor)
    for comparison, row, g in product((on, off), rows_for(on), range(4)):
        assert isinstance(comparison.check(*row, state={"g": g}), Ending)


def test_every_tactic_has_a_test_of_its_own():
    tests = [test for name, test in globals().items() if name.startswith("test_")]
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", ())]
    covered = {tactic for mark in marks if mark.args[0] == "tactic" for tactic in mark.args[1]}
    assert covered == set(Tactic)


ARITHMETIC = f"""
{on_words(shift_and_add() + " return sum;")}
func Next(at: integer{{0..6}}, size: integer{{1..7}}) => integer
begin return (at + 1) MOD size; end;
func Twice(a: bits(3)) => bits(6) begin return F(a, a) + F(a, a); end;
"""
CLAIMS = {
    "id: product, call: F, ensures: 'result == F(b, a)'": "proved",
    "id: signed, call: F, ensures: 'result != (SInt(a) + 1)[5:0]'": "refuted",
    "id: ring, call: Next, requires: size == 4, ensures: result < 4": "proved",
    "id: moves, call: Next, ensures: result != at": "refuted",
    "id: even, call: Twice, ensures: 'UInt(result) MOD 2 == 0'": "proved",
    "id: exclusive, invariant: BitCount(holders) <= 1": "refuted",
}


@pytest.mark.parametrize(
    "names",
    [[], *([tactic.value] for tactic in Tactic), [tactic.value for tactic in Tactic]],
    ids=lambda names: "all" if len(names) > 1 else "".join(names) or "none",
)
def test_switching_tactics_off_changes_no_verdict(workspace, names):
    workspace.write("arithmetic.asl", ARITHMETIC)
    workspace.edit("encodings/lock.yaml", "../lock.asl", "../lock.asl, ../arithmetic.asl")
    workspace.state(*CLAIMS)
    ran = workspace.prove("--no-cache", *(f"--without={name}" for name in names))
    assert (ran.code, list(ran.verdicts.values())) == (1, list(CLAIMS.values()))


def test_a_sum_of_words_has_its_value_as_a_sum_of_integers():
    for seed in range(24):
        pool, total = SmallPool(seed), bitvectors.bits(width := 3 + seed % 3, 0)
        words = [pool.v, integers.to_bits(pool.m, 2), bitvectors.invert(pool.v)]
        for word in pool.random.choices(words, k=4):
            mask = ite(pool.formula(0), bitvectors.bits(2, 3), bitvectors.bits(2, 0))
            grown = bitvectors.add(total, bitvectors.resize(bitvectors.and_(word, mask), width))
            total = ite(pool.formula(0), grown, total) if pool.random.random() < 0.5 else grown
        number = integers.unsigned(total)
        assert all(model.value(number) == model.value(total) for model in pool.models), seed


def test_the_cases_of_a_field_together_have_the_models_of_the_whole():
    for seed in range(12):
        pool = SmallPool(seed)
        field = bitvectors.extract(pool.v, 1, 1)
        formula = eq(eq(field, bitvectors.bits(1, 1)), pool.formula())
        assert pool.satisfying(*ValueSplit(formula, field).cases) == pool.satisfying(formula), seed
