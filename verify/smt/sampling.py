"""Looking for a model by trying likely values, with a fixed seed: for floats and real products.

Overflow and cancellation are easy to hit and slow to bit-blast. The formula is compiled to Python
for speed, and a hit is only a suggestion: the caller checks it as it would a solver's model.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from verify import tuning
from verify.smt import floats
from verify.smt.terms import BOOL, INT, REAL, Constant, Op, Sort, Term, is_bounded, is_nonlinear

_LIKELY_REALS = (0, 1, 1, 2, 2, 3, -1, 0.5)
_LOYALTIES = (1.0, 0.6, 0.2)  # how often a sample repeats its favourite value of a sort

# 0.5, 1, 3, the least and the greatest, -0, infinity and NaN.
_EDGE_FLOATS = (
    0x3FE0 << 48,
    0x3FF0 << 48,
    0x4008 << 48,
    1,
    (0x7FF0 << 48) - 1,
    1 << 63,
    0x7FF0 << 48,
    floats.NAN,
)

# {0}, {1} and {2} are the operands. `mask` is the result's, `width` and `sign` the last operand's.
_PYTHON = {
    Op.NOT: "not {0}",
    Op.AND: "{0} and {1}",
    Op.OR: "{0} or {1}",
    Op.ITE: "{1} if {0} else {2}",
    Op.NARROW: "{1} if {0} else {2}",
    Op.EQ: "{0} == {1}",
    Op.ADD: "{0} + {1}",
    Op.SUB: "{0} - {1}",
    Op.MUL: "{0} * {1}",
    Op.DIV: "{0} // {1}",
    Op.MOD: "{0} % {1}",
    Op.LE: "{0} <= {1}",
    Op.TO_BITS: "{0} & {mask}",
    Op.UNSIGNED: "{0}",
    Op.BV_NOT: "{0} ^ {mask}",
    Op.BV_AND: "{0} & {1}",
    Op.BV_OR: "{0} | {1}",
    Op.BV_XOR: "{0} ^ {1}",
    Op.BV_ADD: "({0} + {1}) & {mask}",
    Op.BV_SUB: "({0} - {1}) & {mask}",
    Op.BV_MUL: "({0} * {1}) & {mask}",
    Op.BV_UDIV: "{0} // {1} if {1} else {mask}",
    Op.BV_UREM: "{0} % {1} if {1} else {0}",
    Op.BV_SHL: "({0} << min({1}, {width})) & {mask}",
    Op.BV_LSHR: "{0} >> min({1}, {width})",
    Op.BV_ULE: "{0} <= {1}",
    Op.BV_SLE: "{0} ^ {sign} <= {1} ^ {sign}",
    Op.CONCAT: "{0} << {width} | {1}",
    Op.EXTRACT: "{0} >> {start} & {mask}",
    Op.SIGN_EXTEND: "(({0} ^ {sign}) - {sign}) & {mask}",
    **{op: f"compute[{op.name!r}]({{0}}, {{1}})" for op in floats.ON_PATTERNS},
    Op.TO_FLOAT: "nearest({0})",
    Op.REAL_ADD: "{0} + {1}",
    Op.REAL_SUB: "{0} - {1}",
    Op.REAL_MUL: "{0} * {1}",
    Op.REAL_DIV: "{0} / {1}",
    Op.REAL_LE: "{0} <= {1}",
    Op.TO_REAL: "Fraction({0})",
    Op.FLOOR: "{0} // 1",
}


def can_sample(terms: Sequence[Term]) -> bool:
    return any(t.op in floats.ARITHMETIC or (t.sort is REAL and is_nonlinear(t)) for t in terms)


def compile_formula(terms: Sequence[Term]) -> Callable[[Callable[..., Constant]], Any]:
    """The last of `terms`, as a function of `choose(position, *arguments)` for each symbol."""
    names = {term: f"t{position}" for position, term in enumerate(terms)}
    lines = ["def formula(choose):"]
    for position, term in enumerate(terms):
        operands = [names[arg] for arg in term.args]
        if term.is_const and term.sort is REAL:
            text = f"Fraction({term.data.numerator:#x}, {term.data.denominator:#x})"
        elif term.is_const:
            text = hex(term.data) if term.sort is not BOOL else str(term.data)
        elif term.op is Op.SYMBOL:
            text = f"choose({', '.join([str(position), *operands])})"
        else:
            width = term.args[-1].width
            text = _PYTHON[term.op].format(
                *operands,
                mask=hex((1 << term.width) - 1),
                width=width,
                sign=hex(1 << width >> 1),
                start=term.data[1] if term.op is Op.EXTRACT else 0,
            )
        lines.append(f" {names[term]} = {text}")
    lines.append(f" return {names[terms[-1]]}")
    scope: dict[str, Any] = {
        "compute": {op.name: compute for op, compute in floats.ON_PATTERNS.items()},
        "nearest": floats.nearest_pattern,
        "Fraction": Fraction,
    }
    exec("\n".join(lines), scope)
    return scope["formula"]  # type: ignore[no-any-return]


def _is_small(term: Term) -> bool:
    return is_bounded(term) and term.high - term.low < tuning.MAX_SAMPLED_RANGE


class Sampler:
    def __init__(self, terms: Sequence[Term]) -> None:
        """`terms` is the formula in postorder."""
        self._terms = terms
        self._formula = compile_formula(terms)
        self._cost = sum(
            tuning.DRAWING_PRICE if t.op is Op.SYMBOL or t.sort is REAL else 1 for t in terms
        )
        self._random = random.Random(0)
        self._answers: dict[Term, Constant] = {}
        self._tables: dict[tuple[Any, ...], Constant] = {}
        self._favourites: dict[Sort, tuple[int, float]] = {}

    def search(self, effort: float) -> dict[Term, Constant] | None:
        """A value for each symbol. Another call goes on with new samples."""
        for _ in range(int(effort * tuning.SAMPLED_TERMS_A_SECOND / self._cost)):
            self._answers, self._tables, self._favourites = {}, {}, {}
            if self._formula(self._choose):
                return self._answers
        return None

    def _choose(self, position: int, *arguments: Constant) -> Constant:
        term = self._terms[position]
        key = (term.data, *arguments)
        if key not in self._tables:
            self._tables[key] = self._draw(term)
        self._answers[term] = self._tables[key]
        return self._tables[key]

    def _draw(self, term: Term) -> Constant:
        """Values of one sort are often equal or adjacent, which independent draws never are."""
        if term.sort is BOOL:
            return self._random.random() < 0.5
        if term.sort is REAL:
            return Fraction(self._random.choice(_LIKELY_REALS))
        if term.sort not in self._favourites:
            self._favourites[term.sort] = self._fresh(term), self._random.choice(_LOYALTIES)
        value, loyalty = self._favourites[term.sort]
        if self._random.random() > loyalty:
            is_adjacent = not _is_small(term) and self._random.random() < 0.5
            value = value + 1 if is_adjacent else self._fresh(term)
        return int(min(max(value, term.low), term.high))

    def _fresh(self, term: Term) -> int:
        if _is_small(term):
            return self._random.randint(term.low, term.high)
        sort, chance = term.sort, self._random.random()
        if chance < 0.25:
            return self._random.randrange(4)
        if sort.width == 64 and chance < 0.75:
            return self._random.choice(_EDGE_FLOATS)
        width = sort.width or 64
        value = self._random.getrandbits(
            self._random.choice((width, self._random.randint(1, width)))
        )
        return -value if sort is INT and chance > 0.8 else value
