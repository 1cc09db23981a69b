"""Folding what a premise fixes into the inputs, so that the branches it rules out are never run.

With `word[6:0] == '0000111'` as the premise, a decoder sees those seven bits as constants.
"""

from __future__ import annotations

from collections.abc import Iterator

from verify import tuning
from verify.smt import bitvectors, integers
from verify.smt.logic import all_of, and_, boolean, not_
from verify.smt.rewrite import rebuild, transform
from verify.smt.tactics import Tactic
from verify.smt.terms import BOOL, FALSE, INT, TRUE, Op, Term, postorder
from verify.symbolic.keys import Role
from verify.symbolic.unknowns import Unknown
from verify.symbolic.values import Array, Computed, Row, Sym

_INPUTS = Role.STATE, Role.ARGUMENT, Role.BOUND


def conjuncts(formula: Term) -> Iterator[Term]:
    seen: set[tuple[Term, bool]] = set()
    pending = [(formula, True)]
    while pending:
        term, holds = entry = pending.pop()
        if entry in seen:
            continue
        seen.add(entry)
        if term.op is Op.NOT:
            pending.append((term.args[0], not holds))
        elif term.op is (Op.AND if holds else Op.OR):
            pending += [(part, holds) for part in reversed(term.args)]
        else:
            yield term if holds else not_(term)


def settled_by(premise: Term) -> dict[Term, Term]:
    """The truth of each of its conjuncts, and of their negations."""
    own = [each for each in conjuncts(premise) if not each.is_const]
    return dict.fromkeys(own, TRUE) | dict.fromkeys(map(not_, own), FALSE)


def is_about_inputs(term: Term) -> bool:
    """It means the same in every pass of a loop, and in every encoding of a call."""
    return all(each.data[0] in _INPUTS for each in postorder([term]) if each.op is Op.SYMBOL)


def _with_bits(symbol: Term, mask: int, value: int) -> Term:
    """`symbol`, with the bits under `mask` taken from `value`."""
    whole, start = bitvectors.bits(0, 0), 0
    for end in range(1, symbol.width + 1):
        is_fixed = mask >> start & 1
        if end == symbol.width or mask >> end & 1 != is_fixed:
            source = bitvectors.bits(symbol.width, value) if is_fixed else symbol
            whole = bitvectors.concat(bitvectors.extract(source, start, end - start), whole)
            start = end
    return whole


class _Facts:
    """What the conjuncts of one formula say about single symbols."""

    def __init__(self, formula: Term) -> None:
        self._equal: dict[Term, Term] = {}
        self._bits: dict[Term, tuple[int, int]] = {}  # a mask, and the bits under it
        self._ranges: dict[Term, tuple[int, int]] = {}
        self.used = [conjunct for conjunct in conjuncts(formula) if self._note(conjunct)]

    def _note(self, conjunct: Term) -> bool:
        holds = conjunct.op is not Op.NOT
        atom = conjunct if holds else conjunct.args[0]
        if atom.op is Op.SYMBOL:
            self._equal[atom] = boolean(holds)
            return True
        if atom.op is Op.LE:
            return self._note_order(atom.args[0], atom.args[1], holds)
        if atom.op is not Op.EQ or atom.args[0].sort is BOOL:
            return False
        a, b = atom.args
        if holds and a.width:
            noted = [self._note_bits(x, ~(y.low ^ y.high), y.low) for x, y in ((a, b), (b, a))]
            return any(noted)
        if a.op is not Op.SYMBOL or not b.is_const:
            return False
        self._equal.update({a: b} if holds else {atom: boolean(False)})
        return True

    def _note_bits(self, term: Term, mask: int, value: int) -> bool:
        mask &= (1 << term.width) - 1
        if not mask:
            return False
        if term.op is Op.EXTRACT:
            return self._note_bits(term.args[0], mask << term.data[1], value << term.data[1])
        if term.op is Op.BV_AND and term.args[1].is_const:
            return self._note_bits(term.args[0], mask & term.args[1].data, value)
        if term.op is not Op.SYMBOL:
            return False
        known, bits = self._bits.get(term, (0, 0))
        self._bits[term] = known | mask, bits | value & mask
        return True

    def _note_order(self, a: Term, b: Term, holds: bool) -> bool:
        symbol, limit = (b, a) if a.is_const else (a, b)
        if symbol.op is not Op.SYMBOL or symbol.sort is not INT or not limit.is_const:
            return False
        low, high = self._ranges.get(symbol, (symbol.low, symbol.high))
        if (symbol is a) == holds:
            high = min(high, limit.data if holds else limit.data - 1)
        else:
            low = max(low, limit.data if holds else limit.data + 1)
        self._ranges[symbol] = low, high
        return True

    def replacements(self) -> dict[Term, Term]:
        clamped = {
            symbol: integers.narrow(symbol, low, high)
            for symbol, (low, high) in self._ranges.items()
            if 0 <= high - low < tuning.MAX_CLAMPED_VALUES <= symbol.high - symbol.low
        }
        fixed = {symbol: _with_bits(symbol, *known) for symbol, known in self._bits.items()}
        return {**clamped, **fixed, **self._equal}


class Premise:
    """Wherever `formula` holds, a folded value equals the one that it was made from."""

    def __init__(self, stated: Term, without: frozenset[Tactic]) -> None:
        facts = _Facts(TRUE if Tactic.PREMISE_PROPAGATION in without else stated)
        self._folded = facts.replacements()
        self._names = {self._symbol_of(term).data for term in self._folded}
        self._follow_indices()
        # Folded as well, so that it shares its terms with the run that follows.
        self.formula = and_(all_of(facts.used), self._term(stated)) if self._names else stated

    @staticmethod
    def _symbol_of(term: Term) -> Term:
        return term if term.op is Op.SYMBOL else term.args[0]

    def _follow_indices(self) -> None:
        """What is known of `a[[i]]` is also known where the run reads it with `i` folded."""
        for term, value in list(self._folded.items()):
            if term.op is Op.SYMBOL and term.args:
                moved = rebuild(term, tuple(map(self._term, term.args)))
                self._folded[moved] = value

    def _term(self, term: Term) -> Term:
        return transform(term, rebuild, self._folded)

    def fold(self, value: Sym) -> Sym:
        if not self._names:
            return value
        if isinstance(value, Term):
            return self._term(value)
        if isinstance(value, dict):
            return {key: self.fold(part) for key, part in value.items()}
        if isinstance(value, Row):
            return Row([self.fold(item) for item in value.items])
        if isinstance(value, Unknown) and any(n.starts_with(value.name) for n in self._names):
            return Computed(value.length, lambda index: self.fold(value.get(index)))
        return value


class Resolver:
    """Takes one side of each choice that a path has settled. The value is the same on that path."""

    def __init__(self, path: Term) -> None:
        self._known = settled_by(path)

    def _truth(self, condition: Term) -> Term:
        if condition not in self._known:
            is_connective = condition.op in (Op.AND, Op.OR, Op.NOT)
            parts = tuple(map(self._truth, condition.args)) if is_connective else condition.args
            found = rebuild(condition, parts)
            self._known[condition] = found if found.is_const else condition
        return self._known[condition]

    def resolved(self, value: Sym) -> Sym:
        while isinstance(value, Term) and value.op is Op.ITE:
            if not (truth := self._truth(value.args[0])).is_const:
                break
            value = value.args[1 if truth.data else 2]
        if isinstance(value, Array) and value.merged_from is not None:
            condition, then, otherwise = value.merged_from
            if (truth := self._truth(condition)).is_const:
                return self.resolved(then if truth.data else otherwise)
        if isinstance(value, Row):
            return Row(list(map(self.resolved, value.items)))
        if isinstance(value, dict):
            return {key: self.resolved(part) for key, part in value.items()}
        return value
