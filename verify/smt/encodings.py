"""The forms in which a formula can go to a solver, and the order in which to try them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor
from typing import NamedTuple

from verify.smt.abstraction import (
    Hidden,
    abstract,
    is_hard,
    is_nonlinear,
    is_wide_conversion,
    long_sums,
)
from verify.smt.narrowing import Narrowing
from verify.smt.printer import Script, to_script
from verify.smt.relaxation import Relaxation
from verify.smt.small import is_small
from verify.smt.solvers import Reply
from verify.smt.terms import BOOL, INT, REAL, Constant, Op, Term, is_bounded, postorder
from verify.smt.words import is_opaque, searched_sorts, with_opaque_words


class Encoding(NamedTuple):
    narrow: bool  # integers as bitvectors
    hidden: Hidden = Hidden.NOTHING
    relaxed: bool = False  # everything as reals

    @property
    def is_exact(self) -> bool:
        return not (self.hidden or self.relaxed)


@dataclass
class Query:
    """One encoding of a formula, with the way back from its models."""

    script: Script
    symbols: dict[Term, Term]  # the formula's, and what each is before narrowing
    narrowing: Narrowing | None

    def answers(self, reply: Reply) -> dict[Term, Constant]:
        answers = dict(zip(self.symbols, reply.values, strict=True))
        if self.narrowing is not None:
            for term, abstracted in self.symbols.items():
                if term.sort is INT:
                    answers[term] = self.narrowing.decode(abstracted, int(answers[term]))
        return {term: floor(v) if term.sort is INT else v for term, v in answers.items()}


def encode(formula: Term, encoding: Encoding) -> Query:
    renamed: dict[Term, Term] = {}
    symbols = [term for term in postorder([formula]) if term.op is Op.SYMBOL]
    if encoding.relaxed:
        relaxation = Relaxation(formula)
        formula, renamed = relaxation.formula, relaxation.translations
    elif encoding.hidden:
        formula = abstract(formula, renamed, encoding.hidden)
    if Hidden.WORDS in encoding.hidden:
        opaque: dict[Term, Term] = {}
        formula = with_opaque_words(formula, opaque)
        renamed = {s: opaque[renamed[s]] for s in symbols if renamed.get(s) in opaque}
        symbols = [s for s, new in renamed.items() if not is_opaque(new.sort)]
    present = set(postorder([formula]))
    kept = {s: renamed.get(s, s) for s in symbols if renamed.get(s, s) in present}
    if not encoding.narrow:
        return Query(to_script(formula, list(kept.values())), kept, None)
    narrowing = Narrowing(formula)
    wanted = [narrowing.translation(term) for term in kept.values()]
    return Query(to_script(narrowing.formula, wanted), kept, narrowing)


def encodings_for(terms: Sequence[Term]) -> list[Encoding]:
    """The cheapest first. At least one is exact."""
    order = _on_bits(terms)
    if order[0].relaxed or not searched_sorts(terms):
        return order
    return [order[0]._replace(hidden=order[0].hidden | Hidden.WORDS), *order]


def _on_bits(terms: Sequence[Term]) -> list[Encoding]:
    whole, narrow = Encoding(narrow=False), Encoding(narrow=True)
    if any(term.sort is REAL and is_nonlinear(term) for term in terms):
        mixed = (t.sort not in (BOOL, REAL) or (t.op is Op.SYMBOL and t.args) for t in terms)
        return [Encoding(narrow=False, relaxed=True), whole] if any(mixed) else [whole]
    arithmetic = Hidden.ARITHMETIC if any(map(is_hard, terms)) else Hidden.NOTHING
    integers = [term for term in terms if term.sort is INT]
    if not integers:
        return list(dict.fromkeys([Encoding(False, arithmetic), whole]))
    sums = Hidden.SUMS if long_sums(terms) else Hidden.NOTHING
    if not (sums or arithmetic) and is_small(terms):
        return [narrow]
    conversions = Hidden.CONVERSIONS if any(map(is_wide_conversion, terms)) else Hidden.NOTHING
    is_unbounded = any(term.op is Op.SYMBOL and not is_bounded(term) for term in integers)
    if is_unbounded or any(term.sort is REAL for term in terms):
        order = [Encoding(False, sums | arithmetic | conversions)]
        order += [Encoding(True, sums | arithmetic), Encoding(False, arithmetic), whole, narrow]
    else:
        order = [Encoding(True, sums | arithmetic), Encoding(True, sums)]
        order += [Encoding(False, arithmetic | conversions), whole, narrow]
    return list(dict.fromkeys(order))
