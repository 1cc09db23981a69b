"""Houdini: the largest set of candidate invariants that together keep each other true."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterable, Sequence
from typing import Any

from verify import tuning
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Proof, Query
from verify.kernel.theorem import Name
from verify.search.outcomes import Open, Witness
from verify.search.strategy import Search
from verify.search.tasks import Effort

_Used = Collection[Name] | None
_Attempt = Coroutine[Any, None, _Used]


async def houdini(
    candidates: Sequence[Name],
    attempt: Callable[[Name, frozenset[Name]], _Attempt],
    gather: Callable[[Iterable[_Attempt]], Awaitable[list[_Used]]],
) -> frozenset[Name]:
    """`attempt` tries one candidate under a set of them, and gives those that its proof used."""
    alive, unproved = frozenset(candidates), list(candidates)
    used: dict[Name, _Used] = {}
    while unproved:
        found = await gather([attempt(name, alive) for name in unproved])
        used.update(zip(unproved, found, strict=True))
        alive -= {name for name in unproved if used[name] is None}
        unproved = [n for n in candidates if n in alive and not alive.issuperset(used[n] or ())]
    return alive


def _short_run(search: Search) -> Witness | None:
    """A run from the start is often far easier to find than a state that breaks the induction."""
    for depth in range(1, tuning.GLANCE_DEPTH + 1):
        effort = Effort(search.portfolio)
        end = effort.finish(search.bounded(effort, Goal.DECISIVE, depth), tuning.GLANCE_EFFORT)
        if not isinstance(end, Query):
            return end if isinstance(end, Witness) else None
    return None


def one_step_proof(search: Search) -> Proof | Witness | Open:
    """With a fixed effort, so that the set does not depend on the machine."""
    gives_up = Open("it is not shown to be inductive")
    effort = Effort(search.portfolio)
    base = effort.finish(search.bounded(effort, Goal.DECISIVE, 0), tuning.LEMMA_EFFORT)
    if not isinstance(base, Query):
        return base or gives_up
    effort = Effort(search.portfolio)
    induction = search.induction(effort, Goal.DECISIVE, 1)
    step = effort.finish(induction, tuning.FIRST_EFFORT) or search.sample()
    step = step or _short_run(search) or effort.finish(induction, tuning.LEMMA_EFFORT)
    return Proof(1, (base,), step) if isinstance(step, Query) else step or gives_up
