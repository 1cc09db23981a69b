"""Splitting a large formula by its paths.

A branch that writes much state leaves hundreds of choices on one condition, its guard. Given the
truth of a few guards, most of the formula folds away.
"""

from __future__ import annotations

from verify import tuning
from verify.smt.logic import all_of, and_, boolean, eq, ite, not_
from verify.smt.model import Model
from verify.smt.rewrite import rebuild
from verify.smt.terms import BOOL, FALSE, TRUE, Op, Term, postorder


def _is_premise(term: Term) -> bool:
    """It is small, or is about a word or two, as what a decoder rejects is."""
    parts, pending, symbols = {term}, [term], 0
    while pending:
        symbols += (part := pending.pop()).op is Op.SYMBOL
        pending += (new := [each for each in dict.fromkeys(part.args) if each not in parts])
        parts.update(new)
        is_narrow = symbols <= tuning.MAX_PREMISE_SYMBOLS
        if len(parts) > (tuning.MAX_PREMISE_SIZE if is_narrow else tuning.MAX_SHARED_CONJUNCT_SIZE):
            return False
    return True


def _context(formula: Term) -> Term:
    """Small conjuncts from the left, which is where a premise stands."""
    found, pending, seen = TRUE, [formula], set()
    while pending:
        if (term := pending.pop()) in seen:
            continue
        seen.add(term)
        if _is_premise(term):
            found = and_(found, term)
        elif term.op is Op.AND:
            pending += reversed(term.args)
        else:
            break
    return found


def tests_of_premise(formula: Term) -> tuple[Term, list[Term]]:
    """A premise that is too involved to fold, and the conditions that it alone may settle."""
    context, inside = _context(formula), set[Term]()
    symbols = {term for term in postorder([context]) if term.op is Op.SYMBOL}
    is_involved = any(term.op is Op.OR for term in postorder([context]))
    tests: dict[Term, None] = {}
    for term in postorder([formula]) if is_involved else ():
        if term in symbols or (term.op is not Op.SYMBOL and inside.issuperset(term.args)):
            inside.add(term)
        elif term.op in (Op.ITE, Op.AND, Op.OR):
            tests.update((arg, None) for arg in term.args if arg in inside and arg.sort is BOOL)
    return context, list(tests)


def _equal(a: Term, b: Term, depth: int = tuning.MAX_MATCH_DEPTH) -> Term:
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


class PathSplit:
    """A case for each path that has been added, and a last one for what they leave uncovered."""

    def __init__(self, formula: Term) -> None:
        self.formula = formula
        self.paths: list[Term] = []
        self._context, self._elsewhere = _context(formula), TRUE

    @property
    def cases(self) -> tuple[Term, ...]:
        return (*self.paths, and_(self._context, self._elsewhere))

    def add_path(self, guards: set[Term], model: Model) -> None:
        """The one that `model` takes. Any Boolean terms and any model give a sound split."""
        path = _Path(self.formula, guards, model)
        self.paths.append(FALSE if path.rest is FALSE else and_(path.condition, path.rest))
        self._elsewhere = and_(self._elsewhere, not_(path.condition))
