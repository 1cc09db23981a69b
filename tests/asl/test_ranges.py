"""Engines make unknown values from a type's `ranges`, so every real value must lie in them.

RANGE_CASES and RANGE_SEED choose more random programs, or other ones.
"""

import os
from collections import Counter
from contextlib import suppress
from itertools import product

import pytest

from tests.asl.dependent_programs import DependentProgram
from verify.asl.build import INTEGER, NOWHERE, number
from verify.asl.evaluate import Evaluator
from verify.core import nodes
from verify.core.types import ArrayType, IntType, RecordType, TupleType
from verify.core.walk import walk
from verify.errors import InputError

CASES, SEED = int(os.environ.get("RANGE_CASES", "60")), int(os.environ.get("RANGE_SEED", "0"))


class GapError(Exception):
    """A value does not fit its `Unproved`, so no proof goes past this point."""


class Auditor(Evaluator):
    """Runs code, and compares each value with the type of the expression or place that has it."""

    def __init__(self, program, counts):
        super().__init__(program.function, NOWHERE)
        self._plain = lambda: Evaluator(program.function, NOWHERE)
        self._counts = counts

    def _holds(self, value, declared, frame):
        match declared:
            case IntType(ranges=ranges) if ranges is not None:
                try:
                    ends = [[self._plain()._value(end, frame) for end in pair] for pair in ranges]
                except InputError:
                    return True
                self._counts["dependent"] += declared.values is None
                return any(low <= value <= high for low, high in ends)
            case TupleType() if declared.items:  # A procedure gives no value.
                return all(map(self._holds, value, declared.items, [frame] * len(value)))
            case ArrayType():
                return all(self._holds(each, declared.element, frame) for each in value)
            case RecordType():
                return all(self._holds(value[n], t, frame) for n, t in declared.fields.items())
        return True

    def _value(self, expr, frame):
        value = super()._value(expr, frame)
        if isinstance(value, int) and value.bit_length() > 64:
            raise InputError("too large to go on quickly")
        holds = self._holds(value, expr.type, frame)
        if isinstance(expr, nodes.Unproved) and not holds:
            self._counts["misfits"] += 1
            raise GapError
        assert holds, f"{expr.span.text} is {value} in { {k.name: v for k, v in frame.items()} }"
        return value

    def _run(self, block, frame):
        for statement in block:
            super()._run((statement,), frame)
            if isinstance(statement, nodes.Declare):
                self._value(nodes.LocalRef(statement.local.type, NOWHERE, statement.local), frame)
            elif isinstance(statement, nodes.Assign):
                self._value(statement.target, frame)

    def _spend(self, steps):
        super()._spend(steps * 200)  # A loop's bounds may be huge.


def audit(program, inputs, counts):
    for arguments in inputs:
        call = nodes.Call(INTEGER, NOWHERE, "F", tuple(map(number, arguments)))
        with suppress(InputError, GapError):
            Auditor(program, counts).constant(call)


def test_every_value_lies_in_the_ranges_of_its_type(checked):
    counts = Counter()
    for seed in range(SEED, SEED + CASES):
        made = DependentProgram(seed)
        try:
            audit(checked(made.text), made.inputs(), counts)
        except AssertionError as error:
            pytest.fail(f"seed {seed}: {error}\n{made.text}", pytrace=False)
    assert counts["dependent"] > 20 * CASES


# For n = 3 the lower bound fails, so x may be 1, though ASL takes `x * 2` to be at least n.
LOOSE = """
func Take{N: integer{1..3}}(y: integer{N..20}) begin pass; end;
func F(n: integer{1..3}, m: integer{0..1})
begin
    var x: integer{n DIV 2..10} = 10;
    for i = 1 to m do x = 1; end;
    STATEMENT
end;
"""


@pytest.mark.parametrize(
    "statement",
    [
        "let y: integer{n..20} = x * 2;",
        "var y: integer{n..20} = 20; y = x * 2;",
        "let y = (x * 2) as integer{n..20};",
        "let y: (integer{n..20}, boolean) = (x * 2, TRUE);",
        "Take{n}(x * 2);",
    ],
)
def test_a_flow_that_rests_on_a_failing_bound_is_marked(checked, statement):
    counts = Counter()
    audit(checked(LOOSE.replace("STATEMENT", statement)), product((1, 2, 3), (0, 1)), counts)
    assert counts["misfits"] == 1


def test_a_flow_that_is_shown_to_fit_is_not_marked(checked):
    program = checked(LOOSE.replace("STATEMENT", "let y: integer{2..6} = n * 2; Take{n}(20);"))
    assert not any(isinstance(part, nodes.Unproved) for part in walk(program.function("F").body))
