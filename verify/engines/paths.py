"""Solving a large query one path at a time.

A branch that writes much state leaves hundreds of choices on one condition. Given the truth of a
few such conditions, most of the query folds away. The solver lists the combinations that can occur.
"""

from __future__ import annotations

from collections import defaultdict

from verify.engines.tasks import Effort, Task
from verify.smt.logic import all_of, and_, boolean, eq, ite, not_
from verify.smt.model import Model
from verify.smt.portfolio import Sat, Undecided, Unsat
from verify.smt.printer import Script
from verify.smt.rewrite import rebuild
from verify.smt.terms import BOOL, FALSE, TRUE, Op, Term, postorder

_LARGE_QUERY = 1000
_MANY_CHOICES = 100
_MOST_PATHS = 48
_WORTHWHILE_SHARE = 0.5  # of the query that may be left on the first path
_SMALL_CONJUNCT = 200
_DEEPEST_MATCH = 4
_CONNECTIVES = (Op.AND, Op.OR, Op.NOT)


def _size(term: Term) -> int:
    return sum(1 for _ in postorder([term]))


def _context(formula: Term) -> Term:
    """Small conjuncts from the left, which is where a premise stands."""
    found, pending = TRUE, [formula]
    while pending:
        term = pending.pop()
        if _size(term) <= _SMALL_CONJUNCT:
            found = and_(found, term)
        elif term.op is Op.AND:
            pending += reversed(term.args)
        else:
            break
    return found


def _guards(terms: list[Term]) -> set[Term]:
    """The conditions behind many choices, but for those with a part that is behind many more."""
    choices: dict[Term, int] = defaultdict(int)  # each a set, with a bit for every choice
    for number, term in enumerate(t for t in terms if t.op is Op.ITE and t.sort is not BOOL):
        choices[term.args[0]] |= 1 << number
    for term in reversed(terms):
        if term.op in _CONNECTIVES and term in choices:
            for part in term.args:
                choices[part] |= choices[term]
    weights = {term: behind.bit_count() for term, behind in choices.items()}
    many = max(_MANY_CHOICES, max(weights.values(), default=0) // 4)

    def is_whole(term: Term) -> bool:
        parts = term.args if term.op in _CONNECTIVES else ()
        return all(weights[part] < weights[term] + _MANY_CHOICES // 2 for part in parts)

    return {t for t, weight in weights.items() if weight >= many and is_whole(t)}


def _equal(a: Term, b: Term, depth: int = _DEEPEST_MATCH) -> Term:
    """Choices on one condition are compared arm by arm, so each stored value is compared once."""
    if depth and a is not b and a.op is b.op is Op.ITE and a.args[0] is b.args[0]:
        arms = (_equal(a.args[arm], b.args[arm], depth - 1) for arm in (1, 2))
        return ite(a.args[0], *arms)
    return eq(a, b)


class _Path:
    """`formula`, with each of the guards that it then depends on as the model has it."""

    def __init__(self, formula: Term, guards: set[Term], model: Model) -> None:
        self._guards, self._model = guards, model
        self._folded: dict[Term, Term] = {}
        self._taken: list[Term] = []
        self.rest = self._fold(formula)
        self.condition = all_of(self._taken)

    def _fold(self, term: Term) -> Term:
        if term not in self._folded:
            self._folded[term] = self._fold_anew(term)
        return self._folded[term]

    def _fold_anew(self, term: Term) -> Term:
        if term in self._guards:
            holds = bool(self._model.value(term))
            self._taken.append(term if holds else not_(term))
            return boolean(holds)
        if term.op in (Op.ITE, Op.AND, Op.OR) and (first := self._fold(term.args[0])).is_const:
            if term.op is Op.ITE:
                return self._fold(term.args[1 if first.data else 2])
            return self._fold(term.args[1]) if first.data == (term.op is Op.AND) else first
        args = tuple([self._fold(arg) for arg in term.args])
        return _equal(args[0], args[1]) if term.op is Op.EQ else rebuild(term, args)


def solve_by_paths(effort: Effort, formula: Term) -> Task[Sat | Unsat]:
    """As `effort.solve`, which it falls back on when the paths are many or no smaller."""
    terms = list(postorder([formula]))
    guards = _guards(terms) if len(terms) >= _LARGE_QUERY else set()
    scripts: list[Script] = []
    context = _context(formula) if guards else TRUE
    uncovered = TRUE
    for _ in range(_MOST_PATHS if guards else 0):
        found = effort.portfolio.pose(and_(context, uncovered))(effort.level)
        if isinstance(found, Unsat):
            return Unsat((*scripts, *found.scripts))
        if isinstance(found, Undecided):
            break
        path = _Path(formula, guards, found.model)
        case = FALSE if path.rest is FALSE else and_(path.condition, path.rest)
        if uncovered is TRUE and _size(case) > _WORTHWHILE_SHARE * len(terms):
            break
        answer = yield from effort.solve(case)
        if isinstance(answer, Sat):
            return answer
        scripts += answer.scripts
        uncovered = and_(uncovered, not_(path.condition))
    return (yield from effort.solve(formula))
