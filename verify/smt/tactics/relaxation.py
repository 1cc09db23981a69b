"""A formula as pure real arithmetic, where solvers have a complete method for products.

Integers become reals, and whatever is neither becomes a free variable. The relaxed formula has
every model of the exact one, so `unsat` carries over and `sat` must be checked.
"""

from __future__ import annotations

from verify import tuning
from verify.smt import logic, reals
from verify.smt.rewrite import rebuild
from verify.smt.terms import BOOL, INT, REAL, Op, Term, is_bounded, postorder, subterms, symbol

_OVER_REALS = {Op.ADD: reals.add, Op.SUB: reals.sub, Op.MUL: reals.mul}


def _is_kept(term: Term) -> bool:
    if term.op in (Op.SYMBOL, Op.DIV, Op.MOD, Op.FLOOR):
        return False
    return all(arg.sort in (BOOL, INT, REAL) for arg in term.args)


def _gap(a: Term, b: Term) -> Term:
    """True of whole numbers: `a` is at most `b`, or at least one more."""
    return logic.or_(reals.le(a, b), reals.le(reals.add(b, reals.real(1)), a))


class Relaxation:
    def __init__(self, root: Term) -> None:
        self.translations: dict[Term, Term] = {}
        self._facts: dict[Term, list[Term]] = {}
        for term in subterms(root):
            if term.sort in (BOOL, INT, REAL):
                self.translations[term] = self._kept(term) if _is_kept(term) else self._free(term)
        relaxed = self.translations[root]
        facts = [fact for term in postorder([relaxed]) for fact in self._facts.get(term, ())]
        self.formula = logic.and_(logic.all_of(facts), relaxed)

    def _free(self, term: Term) -> Term:
        name = f"{term.data if term.op is Op.SYMBOL else term.op.name}.{len(self.translations)}"
        variable = symbol(name, BOOL if term.sort is BOOL else REAL)
        if term.sort is not INT:
            return variable
        facts = self._facts.setdefault(variable, [])
        if is_bounded(term) and term.high - term.low < tuning.MAX_LISTED_VALUES:
            values = range(term.low, term.high + 1)
            facts.append(logic.any_of(logic.eq(variable, reals.real(value)) for value in values))
        if isinstance(term.low, int):
            facts.append(reals.le(reals.real(term.low), variable))
        if isinstance(term.high, int):
            facts.append(reals.le(variable, reals.real(term.high)))
        return variable

    def _kept(self, term: Term) -> Term:
        args = tuple(self.translations[arg] for arg in term.args)
        if term.is_const and term.sort is INT:
            return reals.real(term.data)
        if term.op in _OVER_REALS:
            return _OVER_REALS[term.op](*args)
        if term.op is Op.TO_REAL:
            return args[0]
        if term.op is Op.NARROW:
            return logic.ite(*args)
        if term.op in (Op.LE, Op.EQ) and term.args[0].sort is INT:
            a, b = args
            atom = reals.le(a, b) if term.op is Op.LE else logic.eq(a, b)
            gaps = [_gap(a, b)] if term.op is Op.LE else [_gap(a, b), _gap(b, a)]
            self._facts.setdefault(atom, []).extend(gaps)
            return atom
        return rebuild(term, args)
