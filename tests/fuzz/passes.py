"""Nests of loops over arrays: the facts about their passes must admit each run that is made."""

import random
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.engines.suites import write_suite
from verify import tuning
from verify.asl import load_program
from verify.claims.instantiation import Instances
from verify.concrete import DynamicError, Machine
from verify.counterexample.trace import Goal
from verify.driver.options import Options
from verify.driver.plan import bind_plan, read_inputs
from verify.kernel.certificate import Abstraction, Query
from verify.kernel.conditions import Conditions
from verify.kernel.theorem import Name, Role
from verify.smt.budget import Budget, OutOfTime
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.selection import solver_named
from verify.smt.tactics import Tactic
from verify.source import Source
from verify.suite.loading import load_suite

LENGTH = 12
HEAD = f"""
type Cell of record {{value: bits(8), count: integer {{0..9}}, size: integer {{1, 2, 4}}}};
type Stop of exception {{at: integer}};
var a: array [[{LENGTH}]] of bits(8);
var cells: array [[{LENGTH}]] of Cell;
var marks: bits(600);
var flags: bits(3);
func Mix(x: bits(8), n: integer) => bits(8)
begin
    var y = x;
    for t = 1 to n MOD 3 do y = y + y + 1; end;
    return y;
end;
func Note(x: bits(8)) => boolean
begin
    if x[1:0] != '11' then return FALSE; end;
    flags[2] = '1';
    return TRUE;
end;
"""
_LIMITS = {"MAX_POSSIBLE_PASSES": 0, "MAX_CERTAIN_PASSES": 0, "MAX_FLAT_WIDTH": 64}


class _Nest:
    def __init__(self, rng):
        self._rng, self._loops = rng, 0

    def _number(self, indices):
        i, j = (self._rng.choice(indices) for _ in range(2))
        return self._rng.choice((i, i, f"{i} * m + {j}", f"{i} + 1", f"n - {i}", f"2 * {i}", "m"))

    def _place(self, indices):
        number = self._number(indices)
        return number if self._rng.random() < 0.2 else f"({number}) MOD {LENGTH}"

    def _value(self, indices):
        at, number = self._place(indices), self._number(indices)
        own = f"a[[{at}]]", f"a[[{at}]]", f"cells[[{at}]].value", "sum", f"({number})[7:0]"
        x, y = self._rng.sample(own, 2)
        return self._rng.choice((x, f"({x} + {y})", f"({x} XOR {y})", f"Mix({x}, {number})"))

    def _test(self, indices):
        value, number = self._value(indices), self._number(indices)
        fixed = self._rng.choice(("m == 2", "n > m", "flags[0] == '1'", "a[[m]][0] == '1'"))
        own = f"({value})[0] == '1'", f"{number} == 2", f"UInt({value}) > 200"
        return self._rng.choice((*own, fixed))

    def _statement(self, indices):
        at, value, test = self._place(indices), self._value(indices), self._test(indices)
        number = self._number(indices)
        word, lane = f"a[[(({number}) DIVRM 2) MOD {LENGTH}]]", f"({number}) MOD 2"
        if len(indices) < 3 and self._rng.random() < 0.25:
            return self.loop(indices)
        if self._rng.random() < 0.2:
            return f"if {test} then {self._statement(indices)} end;"
        return self._rng.choice(
            (
                *[f"a[[{at}]] = {value};", f"a[[{at}]] = a[[{at}]] + {value};"] * 2,
                *[f"sum = sum + {value};"] * 2,
                f"{word}[({lane}) * 4 +: 4] = ({value})[3:0];",
                f"if {lane} == 0 then {word}[3:0] = ({value})[3:0]; else {word}[7] = '1'; end;",
                f"cells[[{at}]].value = {value};",
                f"cells[[{at}]].count = (cells[[{at}]].count + 4) as integer {{0..9}};",
                f"cells[[{at}]].size = if {test} then 4 else 2;",
                f"marks[{at}] = ({value})[0];",
                f"flags = flags OR ({value})[2:0];",
                f"if {test} then return sum; end;",
                f"if Note({value}) then return sum; end;",
                f"if {test} then throw Stop {{at = 1}}; end;",
                f"if UInt({value}) == 5 then assert FALSE; end;",
                f"sum = sum + ((ARBITRARY: bits(8)) AND {value});",
            )
        )

    def loop(self, outer):
        self._loops += 1
        rng, index = self._rng, f"i{self._loops}"
        last = rng.choice(("n", "m", "n - 1", *outer[1:]))
        limit = rng.choice(("", "", " looplimit 2", " looplimit 9"))
        body = " ".join(self._statement([*outer, index]) for _ in range(rng.randint(1, 2)))
        return rng.choice(
            (
                *[f"for {index} = {rng.choice('001')} to {last}{limit} do {body} end;"] * 3,
                f"for {index} = {last} downto 0{limit} do {body} end;",
                f"var {index}: integer = 0;"
                f" while {index} < {last}{limit} do {body} {index} = {index} + 1; end;",
            )
        )


def _function(rng, name):
    nest = _Nest(rng)
    loops = " ".join(nest.loop(["n"]) for _ in range(rng.randint(1, 2)))
    return f"""
func {name}(n: integer {{0..3}}, m: integer {{0..3}}) => bits(8)
begin
    var sum = Zeros{{8}};
    try {loops} catch when Stop => sum = NOT sum; end;
    return sum;
end;
"""


def _claim(rng, text):
    """One that a run which is made breaks."""
    machine = Machine(load_program([Source("model.asl", text)]))
    n, m, r, c = rng.randrange(4), rng.randrange(4), rng.randrange(3), rng.randrange(3)
    k, items = (r * m + c) % LENGTH, [rng.choice((0, 1, 3, 5, 201, 254)) for _ in range(LENGTH)]
    start = machine.read("a")
    machine.write("a", type(start)(LENGTH, 0, dict(enumerate(items))))
    fixed = [f"n == {n} && m == {m} && r == {r} && c == {c} && IsZero(flags)"]
    for at, item in enumerate(items):
        cell = f"cells[[{at}]]"
        fixed += [f"UInt(a[[{at}]]) == {item} && marks[{at}] == '0' && IsZero({cell}.value)"]
        fixed += [f"{cell}.count == 0 && {cell}.size == 1"]
    index = "integer {0..2}"
    claim = {"forall": {"r": index, "c": index}, "requires": " && ".join(fixed)}
    before = machine.snapshot()
    try:
        result = machine.call("F", (n, m))
    except DynamicError:
        return {**claim, "safe": "F"}
    after, at, cell = machine.snapshot(), f"(r * m + c) MOD {LENGTH}", machine.read("cells")[k]
    ends = [
        f"UInt(result) == {result} && UInt(a[[{at}]]) == {machine.read('a')[k]}",
        f"UInt(a[[((r * m + c) DIVRM 2) MOD {LENGTH}]]) == {machine.read('a')[(r * m + c) // 2]}",
        f"UInt(flags) == {machine.read('flags')}",
        f"UInt(marks[{at}]) == {machine.read('marks') >> k & 1}",
        f"UInt(cells[[{at}]].value) == {cell['value']} && cells[[{at}]].size == {cell['size']}",
        f"cells[[{at}]].count == {cell['count']}",
    ]
    machine.restore(before)
    try:
        differs = machine.call("G", (n, m)) != result or machine.snapshot() != after
    except DynamicError:
        differs = True
    if differs and rng.random() < 0.4:
        return {**claim, "same": ["F", "G"]}
    return {**claim, "call": "F", "ensures": f"!({' && '.join(ends)})"}


def _answer(conditions, query):
    formula = conditions.formula(Goal.DECISIVE, 0, query, is_step=False)
    return conditions.portfolio.solve(formula, tuning.FIRST_EFFORT)


def try_passes(seed):
    rng, tally = random.Random(seed), Counter()
    first = _function(rng, "F")
    near = first.replace("func F", "func G")
    edited = near.replace(*rng.choice((("sum + ", "sum - "), ("= 0 to", "= 1 to"))), 1)
    text = HEAD + first + (edited if seed % 2 else _function(rng, "G"))
    claims = {f"c{number}": _claim(rng, text) for number in range(3)}
    with TemporaryDirectory() as folder, patch.multiple(tuning, **_LIMITS):
        suite = load_suite(write_suite(Path(folder), text, claims))
        plan = bind_plan(suite, suite.properties, read_inputs(suite, suite.properties))
        for name, instances in ((x, y) for x in claims for y in (Instances.NONE, Instances.ALL)):
            solver, without = solver_named(Options().solver_name), {Tactic.PREMISE_PROPAGATION}
            portfolio = Portfolio(solver, Budget(1), frozenset(without))
            theory = plan.units["small"].theory
            conditions = Conditions(theory.conjecture(Name(Role.PROPERTY, name), set()), portfolio)
            query = Query(
                Abstraction(recurrences=True, unswitch=rng.random() < 0.7), instances=instances
            )
            try:
                answer = _answer(conditions, query)
            except OutOfTime:
                tally["undecided"] += 1
                continue
            assert not isinstance(answer, Unsat), (text, claims[name], instances)
            tally["admitted" if isinstance(answer, Sat) else "undecided"] += 1
    return tally
