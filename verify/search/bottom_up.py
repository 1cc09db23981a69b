"""Proving a fact of a claim's callees, from those that assign its variables upwards."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Set
from typing import Any

from verify import tuning
from verify.claims.facts import Fact
from verify.suite.system import System

_Attempt = Coroutine[Any, None, bool | None]


async def bottom_up(
    fact: Fact,
    system: System,
    callees: Set[str],
    attempt: Callable[[str, frozenset[str]], _Attempt],
    gather: Callable[[Iterable[_Attempt]], Awaitable[list[bool | None]]],
) -> frozenset[str]:
    """`attempt` says whether one keeps the fact, given that some others do, or None if unsure.

    A function that does not keep it may be called only in ways that do, so its callers come next.
    """
    effects, proved, unsure = system.effects, frozenset[str](), 0
    pending, tried = fact.writers(system, callees), set[str]()
    above = (
        key for key in callees if not pending.isdisjoint({key, *effects.of_function(key).calls})
    )
    if all(system.weights.of_function(key) < tuning.MIN_SUMMARISED_WEIGHT for key in above):
        return proved
    while pending and len(tried := tried | pending) <= tuning.MAX_LEMMAS:
        keys = sorted(pending)
        answers = await gather([attempt(key, proved) for key in keys])
        proved |= {key for key, answer in zip(keys, answers, strict=True) if answer}
        failed, unsure = pending - proved, unsure + answers.count(None)
        if not fact.is_claimed or unsure > tuning.MAX_UNDECIDED_LEMMAS:
            break
        pending = {key for key in callees - tried if effects.direct(key).calls & failed}
    return proved
