"""From a proof that is stuck to one that rests on inferred invariants and summaries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from verify import tuning
from verify.core.nodes import Function
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Abstraction, CallFact, Inferred, LoopFact, Proof, Query
from verify.kernel.theory import Conjecture, Rejected
from verify.search.inference.clauses import Reach
from verify.search.inference.holes import Holes, step_depth
from verify.search.inference.samples import Samples
from verify.search.inference.sites import Site, state_site
from verify.search.inference.sorcar import Guesses, Guessing, Sorcar
from verify.search.inference.spacer import Spacer
from verify.search.outcomes import Open
from verify.search.strategy import Search
from verify.search.tasks import Effort, Task
from verify.smt.terms import size
from verify.symbolic.values import Unsupported

_ORDER = (Reach.FLAGS, Reach.ORDER, None, Reach.CONSTANTS)  # None is Spacer


def _recursive_callees(conjecture: Conjecture) -> list[Function]:
    system, claim = conjecture.replayer.system, conjecture.claim
    called = system.effects.of_nodes([*claim.functions, *claim.expressions]).calls
    functions = (system.program.function(key) for key in sorted(called) if not system.summaries)
    return [
        each
        for each in functions
        if not each.is_library and each.key in system.effects.of_function(each.key).calls
    ]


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
        self._abstraction = Abstraction()

    def run(self) -> Task[Proof | None]:
        with suppress(Unsupported):
            stuck = yield from self._search.step(self._effort, step_depth(self._conjecture))
            if isinstance(stuck, Open) and stuck.abstraction is not None:
                self._abstraction = stuck.abstraction
                return (yield from self._first_proof(self._attempts()))
        return None

    def _first_proof(self, attempts: list[Guessing]) -> Task[Proof | None]:
        """They take small steps in turn, so that all get about the same work."""
        # Each waits until those before it have had a start.
        spent = {each: n * n * tuning.HEAD_START for n, each in enumerate(attempts)}
        expected, stuck_at = dict.fromkeys(attempts, 0.0), dict.fromkeys(attempts, 0.0)
        while spent:
            if not (ready := [each for each in spent if stuck_at[each] < self._effort.level]):
                yield
                continue
            attempt = min(ready, key=lambda each: spent[each] + expected[each])
            before = self._budget.spent
            try:
                if (step := next(attempt)) is None:
                    stuck_at[attempt] = self._effort.level
                spent[attempt] += self._budget.spent - before
                expected[attempt] = step or 0.0
            except StopIteration as end:
                del spent[attempt]
                if end.value is not None and (proof := (yield from self._proved(end.value))):
                    return proof
            yield from self._effort.pause()
        return None

    def _states(self) -> Iterator[Site | None]:
        conjecture, known = self._conjecture, None
        if conjecture.claim.from_any:
            yield None
            return
        for arity in (1, 2):
            site = state_site(conjecture.replayer, conjecture.claim, arity)
            if site.forall != known:
                known = site.forall
                yield site

    def _attempts(self) -> list[Guessing]:
        conjecture, summarised = self._conjecture, _recursive_callees(self._conjecture)
        executor = self._conditions.system(self._abstraction, is_step=True).executor
        if conjecture.claim.from_any and executor.is_exact:
            return []

        @cache
        def prepared(state: Site | None) -> tuple[Holes, Samples, bool]:
            with self._budget.timing("encoding"):
                holes = Holes(self._conditions, self._abstraction, state, summarised)
            system, sites = conjecture.replayer.system, list(holes.by_site)
            is_large = max(size(each.formula) for each in holes.conditions) > tuning.MAX_HORN_SIZE
            return holes, Samples(system, conjecture.claim, sites, self._budget), is_large

        def attempt(state: Site | None, reach: Reach | None) -> Guessing:
            holes, samples, is_large = prepared(state)
            # In a small system, a wrong guess costs too little to be worth a round without numbers.
            if not holes.by_site or reach is (None if is_large else Reach.FLAGS):
                return None
            if reach is None:
                return (yield from Spacer(holes).run(self._budget))
            return (yield from Sorcar(holes, samples, self._effort, reach).run())

        return [attempt(state, reach) for state in self._states() for reach in _ORDER]

    def _proved(self, guesses: Guesses) -> Task[Proof | None]:
        inferred, proofs = _as_inferred(guesses), []
        try:
            claims = self._conditions.under(inferred)
        except Rejected:
            return None
        for conditions in claims:
            hidden = self._abstraction.hidden.union(conditions.conjecture.calls)
            search, k = Search(conditions, hidden=hidden), step_depth(conditions.conjecture)
            queries = []
            for depth in range(k):
                queries.append((yield from search.bounded(self._effort, Goal.DECISIVE, depth)))
            queries.append((yield from search.step(self._effort, k)))
            if len(checked := [each for each in queries if isinstance(each, Query)]) <= k:
                return None
            proofs.append(Proof(k, tuple(checked[:k]), checked[k]))
        return replace(proofs[0], inferred=inferred, support=tuple(proofs[1:]))
