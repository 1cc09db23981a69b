"""Choosing a split: a callee whose few results steer the code, as a decoder's do."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify import tuning
from verify.core.types import BoolType, EnumType
from verify.kernel.cases import WORDS, roles_in, selector
from verify.kernel.certificate import EMPTY, Abstraction, Proof, Query, Split
from verify.kernel.conditions import Conditions
from verify.kernel.theorem import UNREACHED, Case
from verify.kernel.theory import Rejected
from verify.smt.integers import integer, is_among
from verify.smt.logic import and_, not_
from verify.smt.portfolio import Sat, Unsat
from verify.smt.terms import Op, Term, postorder
from verify.suite.decoders import Decoders


def _values(term: Term) -> list[int]:
    """Those that it is seen to choose among, or else all, if they are few."""
    found: set[int] = set()
    seen, pending = set(), [term]
    while pending:
        if (part := pending.pop()) not in seen:
            seen.add(part)
            if part.op is Op.ITE:
                pending += part.args[1:]
            elif part.high - part.low < tuning.MAX_LISTED_CASES:
                found.update(range(part.low, part.high + 1))
    return sorted(found)


def choose_split(conditions: Conditions, outer: Sequence[Case], *, by_words: bool) -> Split | None:
    """By the outermost decoder, and in a case by the one that steers most.

    With `by_words` it must read an argument.
    """
    conjecture, system = conditions.conjecture, conditions.conjecture.replayer.system
    subjects = system.subjects_of(conjecture.claim)
    types = [argument.type for each in subjects for argument in each.arguments]
    if by_words and not system.split and all(isinstance(x, BoolType | EnumType) for x in types):
        return None
    least = tuning.MIN_INNER_HANDLERS if outer else 0
    decoders = system.decoders.of(subjects)
    left = [k for k in decoders if decoders[k] >= least and all(k != x.function for x in outer)]
    left.sort(key=lambda key: -decoders[key] if outer else 0)
    for position, key in enumerate(left[: tuning.MAX_TRIED_DECODERS]):
        if position and decoders[key] < tuning.MIN_INNER_HANDLERS:
            continue
        with suppress(Rejected):
            term = selector(conjecture, key, conditions.portfolio)
            is_guarded = term.op is Op.ITE and integer(UNREACHED) in term.args
            own = [each for each in term.args[1:] if not each.is_const] if is_guarded else [term]
            reads_word = any(roles_in(each) & WORDS for each in own)
            is_wanted = not by_words or key in system.split or reads_word
            if is_wanted and own and 1 < len(values := _values(term)) <= tuning.MAX_FORMS:
                return Split(key, dict.fromkeys(_allowed(conditions, term) or values, EMPTY), EMPTY)
    return None


def _without_callees(conditions: Conditions) -> tuple[Query, Term] | None:
    """A query that shows little but the claim's `requires` and its case, with their term."""
    claim, effects = conditions.conjecture.claim, conditions.conjecture.replayer.system.effects
    if claim.requires is None or not claim.functions:
        return None
    hidden = {key for each in claim.functions for key in effects.direct(each.key).calls}
    query = Query(Abstraction(hidden=frozenset(hidden - effects.of_nodes([claim.requires]).calls)))
    return query, conditions.system(query.abstraction, is_step=True).probe(0).premise


def _symbols(term: Term) -> set[Term]:
    return {each for each in postorder([term]) if each.op is Op.SYMBOL}


def _allowed(conditions: Conditions, term: Term) -> list[int] | None:
    """The values that `requires` leaves, if they are few. The last case then has no input."""
    found: list[int] = []
    premise = _without_callees(conditions)
    if premise and not _symbols(premise[1]) & _symbols(term):
        return None
    while premise and len(found) <= tuning.MAX_ALLOWED_FORMS:
        is_new = not_(is_among(term, found))
        answer = conditions.portfolio.solve(and_(premise[1], is_new), tuning.FIRST_EFFORT)
        if not isinstance(answer, Sat):
            return sorted(found) if isinstance(answer, Unsat) else None
        found.append(answer.model.value(term))
    return None


def empty_case(conditions: Conditions) -> Proof | None:
    """The proof of a case that the claim's `requires` rules out."""
    if (premise := _without_callees(conditions)) is None:
        return None
    answer = conditions.portfolio.solve(premise[1], tuning.FIRST_EFFORT)
    return Proof(step=premise[0]) if isinstance(answer, Unsat) else None


def is_named(decoders: Decoders, case: Case) -> bool:
    """One that is not stands for the words that the decoder leaves to another."""
    return case.form in decoders.names(case.function)


def case_label(decoders: Decoders, cases: Sequence[Case]) -> str:
    """It leaves out an outer case that only passes the word on."""

    def tells(case: Case) -> bool:
        is_plain = case.form is not None and not decoders.names(case.function)
        return is_plain or is_named(decoders, case)

    shown = (*filter(tells, cases[:-1]), *cases[-1:])
    return ", ".join(decoders.name(each.function, each.form) for each in shown)


def form_labels(decoders: Decoders, cases: Sequence[Case], inner: Split | None) -> list[str]:
    """One for each form that a case stands for."""
    if inner is None:
        return [case_label(decoders, cases)]
    own = (Case(inner.function, "", (form,), False) for form in inner.cases if form != UNREACHED)
    return [case_label(decoders, (*cases, each)) for each in own]
