"""Proving a fact of a claim's callees, from those that assign its variables upwards."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Set
from typing import Any

from verify import tuning
from verify.claims.facts import Fact
from verify.core.types import BitsType
from verify.suite.system import System

_Attempt = Coroutine[Any, None, bool | None]


def _is_heavy(system: System, key: str) -> bool:
    return system.weights.of_function(key) >= tuning.MIN_SUMMARISED_WEIGHT


def _shared_callees(fact: Fact, system: System, callees: Set[str]) -> list[str]:
    """The outermost heavy writers that take no word, and so are alike in every case."""
    effects, found = system.effects, []
    for key in sorted(callees):
        function, writes = system.program.function(key), effects.of_function(key).writes
        takes_word = any(isinstance(each.type, BitsType) for each in function.arguments)
        matters = any(place.name in fact.variables for place in writes)
        found += (
            [key]
            if matters and _is_heavy(system, key) and fact.fits(function) and not takes_word
            else []
        )
    depths = {key: sum(key in effects.of_function(x).calls for x in found) for key in found}
    return sorted(found, key=depths.__getitem__)[: tuning.MAX_SUMMARISED_CALLEES]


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
    if not fact.is_transitive:
        pending = set(_shared_callees(fact, system, callees))
    above = (
        key for key in callees if not pending.isdisjoint({key, *effects.of_function(key).calls})
    )
    if not any(_is_heavy(system, key) for key in above):
        return proved
    while pending and len(tried) + len(pending) <= tuning.MAX_LEMMAS:
        lowest = [k for k in sorted(pending) if pending.isdisjoint(effects.of_function(k).calls)]
        batch = (lowest or sorted(pending))[: tuning.MAX_UNDECIDED_LEMMAS + 1]
        answers = await gather([attempt(key, proved) for key in batch])
        proved |= {key for key, answer in zip(batch, answers, strict=True) if answer}
        if (unsure := unsure + answers.count(None)) > tuning.MAX_UNDECIDED_LEMMAS:
            break
        failed = set(batch) - proved if fact.is_claimed else set()
        tried.update(batch)
        pending |= {key for key in callees if effects.direct(key).calls & failed}
        pending -= tried
    return proved
