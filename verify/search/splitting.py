"""Choosing a split: a callee whose few results steer the code, as a decoder's do."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify import tuning
from verify.kernel.cases import WORDS, roles_in, selector
from verify.kernel.certificate import EMPTY, Abstraction, Proof, Query, Split
from verify.kernel.conditions import Conditions
from verify.kernel.theorem import Case
from verify.kernel.theory import Rejected
from verify.smt.portfolio import Unsat
from verify.smt.terms import Op, Term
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
    return sorted(found - {-1})


def choose_split(conditions: Conditions, outer: Sequence[Case], *, by_words: bool) -> Split | None:
    """By the outermost decoder, and in a case by the one that steers most.

    With `by_words` it must read an argument.
    """
    conjecture, system = conditions.conjecture, conditions.conjecture.replayer.system
    least = tuning.MIN_INNER_HANDLERS if outer else 0
    decoders = system.decoders.of(system.subjects_of(conjecture.claim))
    left = [k for k in decoders if decoders[k] >= least and all(k != x.function for x in outer)]
    left.sort(key=lambda key: -decoders[key] if outer else 0)
    for key in left[: tuning.MAX_TRIED_DECODERS]:
        with suppress(Rejected):
            term = selector(conjecture, key, conditions.portfolio)
            is_wanted = not by_words or key in system.split or roles_in(term) & WORDS
            if is_wanted and 1 < len(values := _values(term)) <= tuning.MAX_FORMS:
                return Split(key, dict.fromkeys(values, EMPTY), EMPTY)
    return None


def empty_case(conditions: Conditions) -> Proof | None:
    """The proof of a case that the claim's `requires` rules out, for which no callee matters."""
    claim, system = conditions.conjecture.claim, conditions.conjecture.replayer.system
    if claim.requires is None or not claim.functions:
        return None
    effects = system.effects
    hidden = {key for each in claim.functions for key in effects.direct(each.key).calls}
    query = Query(Abstraction(hidden=frozenset(hidden - effects.of_nodes([claim.requires]).calls)))
    premise = conditions.system(query.abstraction, is_step=True).probe(0).premise
    answer = conditions.portfolio.solve(premise, tuning.FIRST_EFFORT)
    return Proof(step=query) if isinstance(answer, Unsat) else None


def is_named(decoders: Decoders, case: Case) -> bool:
    """One that is not stands for the words that the decoder leaves to another."""
    return not case.is_rest and case.values[0] in decoders.names(case.function)


def case_label(decoders: Decoders, cases: Sequence[Case]) -> str:
    shown = [
        each
        for each in cases[:-1]
        if is_named(decoders, each) or not (each.is_rest or decoders.names(each.function))
    ]
    return ", ".join(
        decoders.name(each.function, None if each.is_rest else each.values[0])
        for each in (*shown, *cases[-1:])
    )
