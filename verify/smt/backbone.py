"""The backbone of a formula: the tests that have one value in all of its models.

It is only ever a guess at what is worth folding, so nothing rests on it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from random import Random

from verify import tuning
from verify.smt.logic import all_of, and_, any_of, eq, not_
from verify.smt.model import Model
from verify.smt.refutation import Unsat
from verify.smt.terms import BOOL, INT, TRUE, Constant, Op, Term, postorder, subterms, symbol

# The values of the symbols in a model, which may be a false one. None if there is no answer.
Glance = Callable[[Term], Mapping[Term, Constant] | Unsat | None]


def _random_models(formula: Term) -> list[Model]:
    """For a formula about a few words, they settle most tests for far less than a query does."""
    random, symbols = Random(0), [x for x in subterms(formula) if x.op is Op.SYMBOL]
    words = [x for x in symbols if x.width and not x.args]
    draws = range(
        tuning.BACKBONE_DRAWS if words and len(symbols) <= tuning.MAX_DRAWN_SYMBOLS else 0
    )
    models = (Model({each: random.getrandbits(each.width) for each in words}) for _ in draws)
    return [model for model in models if model.value(formula)]


def _subject(test: Term) -> Term:
    """The one integer that it is about, as each arm of a `case` is. Otherwise the test itself."""
    symbols = [x for x in postorder([test]) if x.op is Op.SYMBOL]
    indices = set(postorder(arg for each in symbols for arg in each.args))
    first, *others = [x for x in symbols if x not in indices] or [test]
    return first if first.sort is INT and not others else test


def backbone(formula: Term, tests: Iterable[Term], glance: Glance) -> dict[Term, bool]:
    """Once an integer is seen to vary, no test of it alone is pursued. Each would take a query."""
    flags = {test: symbol(f"$test{number}", BOOL) for number, test in enumerate(tests)}
    subjects = {test: _subject(test) for test in flags}
    values: dict[Term, bool] = {}
    left, other = list(flags), TRUE
    for _ in range(tuning.MAX_BACKBONE_QUERIES if flags else 0):
        answer = glance(and_(formula, and_(all_of(eq(flags[x], x) for x in left), other)))
        if answer is None or isinstance(answer, Unsat):
            return {} if answer is None else {x: values[x] for x in left if values}
        found = [{x: bool(answer.get(flags[x])) for x in left}]
        if not values:
            values = found[0]
            found += ({x: bool(each.value(x)) for x in left} for each in _random_models(formula))
        varying = {subjects[x] for each in found for x in left if each[x] != values[x]}
        left = [x for x in left if subjects[x] not in varying]
        other = any_of(not_(flags[x]) if values[x] else flags[x] for x in left)
    return {}
