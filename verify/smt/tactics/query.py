"""A formula as a solver's script, after the tactics of one encoding."""

from __future__ import annotations

from math import floor

from verify.smt.printer import to_script
from verify.smt.solvers import Reply
from verify.smt.tactics import Encoding, Tactic, is_exact
from verify.smt.tactics.abstraction import abstract
from verify.smt.tactics.bit_indexing import at_one_bit
from verify.smt.tactics.int_blasting import as_integers
from verify.smt.tactics.narrowing import Narrowing
from verify.smt.tactics.relaxation import Relaxation
from verify.smt.tactics.skeleton import skeleton
from verify.smt.tactics.words import with_opaque_words
from verify.smt.terms import INT, Constant, Op, Term, is_opaque, subterms


class Query:
    """The script has a model if the formula has one. `answers` is the way back."""

    def __init__(self, formula: Term, encoding: Encoding) -> None:
        self.formula = formula
        renamed: dict[Term, Term] = {}
        symbols = [term for term in subterms(formula) if term.op is Op.SYMBOL]
        if Tactic.CONTROL_SKELETON in encoding:
            formula, encoding = skeleton(formula), encoding - {Tactic.CONTROL_SKELETON}
            kept = set(subterms(formula))
            symbols = [each for each in symbols if each in kept]
        if Tactic.REAL_RELAXATION in encoding:
            relaxation = Relaxation(formula)
            formula, renamed = relaxation.formula, relaxation.translations
        elif Tactic.INT_BLASTING in encoding:
            numbers: dict[Term, Term] = {}
            formula = abstract(as_integers(formula, numbers), renamed, encoding)
            renamed = {s: renamed[numbers[s]] for s in symbols if numbers[s] in renamed}
            symbols = list(renamed)
        elif Tactic.BIT_INDEXING in encoding:
            formula = at_one_bit(formula, renamed)
        elif not is_exact(encoding):
            formula = abstract(formula, renamed, encoding)
        if Tactic.UNINTERPRETED_SORTS in encoding:
            opaque: dict[Term, Term] = {}
            formula = with_opaque_words(formula, opaque)
            renamed = {s: opaque[renamed[s]] for s in symbols if renamed.get(s) in opaque}
            symbols = [s for s, new in renamed.items() if not is_opaque(new.sort)]
        present = set(subterms(formula))
        # The formula's symbols, and what each is before narrowing.
        self._symbols = {s: renamed.get(s, s) for s in symbols if renamed.get(s, s) in present}
        wanted = list(self._symbols.values())
        self._narrowing = Narrowing(formula) if Tactic.NARROWING in encoding else None
        if self._narrowing is not None:
            formula = self._narrowing.formula
            wanted = [self._narrowing.translation(term) for term in wanted]
        self.script = to_script(formula, wanted)

    def answers(self, reply: Reply) -> dict[Term, Constant]:
        answers = dict(zip(self._symbols, reply.values, strict=True))
        if self._narrowing is not None:
            for term, abstracted in self._symbols.items():
                if term.sort is INT:
                    answers[term] = self._narrowing.decode(abstracted, int(answers[term]))
        return {term: floor(v) if term.sort is INT else v for term, v in answers.items()}
