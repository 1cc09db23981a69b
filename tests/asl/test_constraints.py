"""The engines trust integer ranges, so every range that the checker infers or accepts must hold.

Random expressions are checked, and then worked out here on every value of their variables.
"""

import operator
import random
from itertools import product

from verify.asl import load_program
from verify.core import nodes
from verify.errors import InputError
from verify.source import Source

OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "DIV": lambda a, b: a // b if b > 0 and a % b == 0 else None,
    "DIVRM": lambda a, b: a // b if b > 0 else None,
    "MOD": lambda a, b: a % b if b > 0 else None,
    "^": lambda a, b: a**b if 0 <= b < 64 else None,
    "<<": lambda a, b: a << b if 0 <= b < 64 else None,
    ">>": lambda a, b: a >> b if b >= 0 else None,
}
TYPES = [
    "0..N",
    "-N..N",
    "N..3",
    "N",
    "-3..2",
    "1, 3",
    "-2..N, 4",
    "0..2",
    "N - 2..2 * N",
    "-40000..3",
]
PARAMETERS = {"1..4": range(1, 5), "-2..3": range(-2, 4)}


def value_of(expr, values, operations=OPERATIONS):
    """None where the expression fails."""
    match expr:
        case nodes.Literal():
            return expr.value
        case nodes.LocalRef():
            return values[expr.local.name]
        case nodes.Unproved():  # Nothing is claimed of it.
            return None
        case nodes.Unary():
            operand = value_of(expr.operand, values, operations)
            return None if operand is None else -operand
    operands = [value_of(part, values, operations) for part in (expr.left, expr.right)]
    return None if None in operands else operations[expr.op.value](*operands)


def holds(declared, value, values):
    """An engine may round a bound that does not divide, or ignore one that fails."""
    rounding = OPERATIONS | {"DIV": OPERATIONS["DIVRM"]}
    ends = [[value_of(end, values, rounding) for end in pair] for pair in declared.ranges or ()]
    listed = declared.values is None or any(low <= value <= high for low, high in declared.values)
    return listed and (
        declared.ranges is None or any(None in pair or pair[0] <= value <= pair[1] for pair in ends)
    )


def expression(rng, depth, leaves):
    if depth == 0:
        return rng.choice(leaves)
    left, right = (expression(rng, rng.randrange(depth), leaves) for _ in range(2))
    return f"{rng.choice(['', '', '', '-'])}({left} {rng.choice(list(OPERATIONS))} {right})"


def cases(count, statement):
    """Each accepted statement, with each value that it computes."""
    for seed in range(count):
        rng = random.Random(seed)
        bounds = rng.choice(list(PARAMETERS))
        arguments = f"x: integer{{{rng.choice(TYPES)}}}, y: integer{{{rng.choice(TYPES)}}}"
        body = statement(rng, expression(rng, rng.randint(1, 3), ["x", "y", "N", "2", "3"]))
        text = f"func F{{N: integer{{{bounds}}}}}(n: integer{{N}}, {arguments}) begin {body} end;"
        try:
            function = load_program([Source("x", text)]).function("F")
        except InputError:
            continue
        *_, x, y = function.arguments
        for n in PARAMETERS[bounds]:
            xs, ys = ([v for v in range(-5, 9) if holds(a.type, v, {"N": n})] for a in (x, y))
            for values in ({"N": n, "x": a, "y": b} for a, b in product(xs, ys)):
                if (value := value_of(function.body[0].value, values)) is not None:
                    yield text, function.body[0], values, value


def test_an_inferred_type_holds_every_value():
    texts = set()
    for text, statement, values, value in cases(500, lambda _, computed: f"- = {computed};"):
        assert holds(statement.value.type, value, values), (text, values)
        texts.add(text)
    assert len(texts) > 300


def test_an_accepted_assignment_always_fits():
    def declaration(rng, computed):
        low, high = (expression(rng, rng.randrange(3), ["N", "0", "2", "9"]) for _ in range(2))
        return f"let z: integer{{{rng.choice([low, '0', '-9'])}..{high}}} = {computed};"

    texts = set()
    for text, statement, values, value in cases(1500, declaration):
        assert holds(statement.local.type, value, values), (text, values)
        texts.add(text)
    assert len(texts) > 100
