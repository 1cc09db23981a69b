"""From a proof that is stuck to one that rests on inferred invariants and summaries."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from verify import tuning
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Abstraction, CallFact, Inferred, LoopFact, Proof, Query
from verify.kernel.theory import Rejected
from verify.results import Kind
from verify.search.inference.clauses import Reach
from verify.search.inference.holes import Holes, step_depth
from verify.search.inference.samples import Samples
from verify.search.inference.sites import state_site
from verify.search.inference.sorcar import Guesses, Sorcar
from verify.search.inference.spacer import Spacer
from verify.search.outcomes import Open
from verify.search.strategy import Search, recursive_callees
from verify.search.tasks import Effort, Racer, Task, advance
from verify.smt.terms import REAL, is_nonlinear, postorder
from verify.symbolic.values import Unsupported


class _Prepared(NamedTuple):
    holes: Holes
    samples: Samples
    texts: list[str]  # of the states' features
    is_large: bool
    is_new: bool  # it has something to guess that a smaller arity lacks


def _as_inferred(guesses: Guesses) -> Inferred:
    inferred = Inferred()
    for site, texts in guesses.items():
        whole = " && ".join(f"({text})" for text in texts) if texts[1:] else "".join(texts)
        if site.function is None:
            forall = (pair for pair in site.forall if re.search(rf"(?<![\w.]){pair[0]}\b", whole))
            inferred = replace(inferred, forall=tuple(forall), invariants=tuple(texts))
        elif site.loop is None:
            fact = CallFact(site.function.key, ensures=whole or "TRUE")
            inferred = replace(inferred, calls=(*inferred.calls, fact))
        elif texts:
            found = LoopFact(site.function.key, site.number, whole)
            inferred = replace(inferred, loops=(*inferred.loops, found))
    return inferred


class Inference:
    def __init__(self, search: Search, effort: Effort) -> None:
        self._search, self._conditions, self._effort = search, search.conditions, effort
        self._conjecture, self._budget = search.conditions.conjecture, effort.portfolio.budget
        self._summarised = recursive_callees(self._conjecture)
        self._abstraction: Abstraction | None = None  # once the proof is known to be stuck at it
        self._is_needless = self._conjecture.claim.kind is Kind.SAME
        self._prepared = cache(self._prepare)

    def attempts(self) -> list[Racer[Proof]]:
        """In a small system they race. In a large one, each wrong guess costs too much for that."""
        claim = self._conjecture.claim
        arities = ((1, 0, 2) if claim.bound else (0, 1, 2)) if claim.has_steps else (0,)
        first = [(arity, reach) for arity in arities for reach in (Reach.ORDER, None)]
        small = [*first, *((arity, Reach.CONSTANTS) for arity in arities)]
        large = [(arity, reach) for reach in Reach for arity in sorted(arities)]
        racers = [self._attempt([way], is_large=False) for way in small]
        return [racers[0], self._attempt(large, is_large=True), *racers[1:]]

    def _wait_until_stuck(self) -> Task[None]:
        """A query that is only hard gains nothing by a guess."""
        if self._summarised and not self._conjecture.claim.has_steps:
            self._abstraction = Abstraction()
        step = self._search.step(self._effort, step_depth(self._conjecture), is_quick=True)
        while not (self._abstraction or self._is_needless):
            if (end := advance(step)) is None:
                yield
                continue
            self._abstraction = end.value.abstraction if isinstance(end.value, Open) else None
            self._is_needless = self._abstraction is None

    def _cuts_loops(self, abstraction: Abstraction) -> bool:
        return not self._conditions.system(abstraction, is_step=True).executor.is_exact

    def _prepare(self, arity: int) -> _Prepared | None:
        conjecture, claim, abstraction = self._conjecture, self._conjecture.claim, self._abstraction
        if abstraction is None:
            return None
        state = state_site(conjecture.replayer, claim, arity) if claim.has_steps else None
        if not claim.has_steps and not (self._summarised or self._cuts_loops(abstraction)):
            return None
        # Recursion that the encoding has followed to its end needs no summary.
        summarised = (
            () if claim.has_steps and not self._cuts_loops(abstraction) else self._summarised
        )
        texts = [each.text for each in state.features] if state else []
        if state and arity and (smaller := self._prepared(arity - 1)) and texts == smaller.texts:
            return smaller._replace(is_new=False)
        with self._budget.timing("encoding"):
            holes = Holes(self._conditions, abstraction, state, summarised)
        terms = [list(postorder([each.formula])) for each in holes.conditions]
        is_large = max(map(len, terms)) > tuning.MAX_RACED_SIZE or any(
            term.sort is REAL and is_nonlinear(term) for own in terms for term in own
        )
        samples = Samples(conjecture.replayer.system, claim, list(holes.by_site), self._budget)
        return _Prepared(holes, samples, texts, is_large, bool(holes.by_site))

    def _attempt(self, ways: Sequence[tuple[int, Reach | None]], *, is_large: bool) -> Racer[Proof]:
        """Each way is an arity, and a language or else Spacer."""
        with suppress(Unsupported):
            yield from self._wait_until_stuck()
            for arity, reach in ways:
                if (own := self._prepared(arity)) and own.is_new and own.is_large == is_large:
                    if reach is None:
                        guesses = yield from Spacer(own.holes).run(self._budget)
                    else:
                        guesses = yield from Sorcar(
                            own.holes, own.samples, self._effort, reach
                        ).run()
                    if guesses is not None and (proof := (yield from self._proved(guesses))):
                        return proof
        return None

    def _proved(self, guesses: Guesses) -> Task[Proof | None]:
        inferred, proofs = _as_inferred(guesses), []
        try:
            claims = self._conditions.under(inferred)
        except Rejected:
            return None
        for conditions in claims:
            hidden = (self._abstraction or Abstraction()).hidden.union(conditions.conjecture.calls)
            search, k = (
                Search(conditions, first=Abstraction(hidden=hidden)),
                step_depth(conditions.conjecture),
            )
            queries = []
            for depth in range(k):
                queries.append((yield from search.bounded(self._effort, Goal.DECISIVE, depth)))
            queries.append((yield from search.step(self._effort, k)))
            if len(checked := [each for each in queries if isinstance(each, Query)]) <= k:
                return None
            proofs.append(Proof(k, tuple(checked[:k]), checked[k]))
        return replace(proofs[0], inferred=inferred, support=tuple(proofs[1:]))
