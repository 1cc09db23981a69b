"""The entry points and the instruction forms from which a function can be called."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property

from verify import tuning
from verify.concrete import DynamicError
from verify.core.nodes import Assert
from verify.equivalence.revisions import Revisions
from verify.results import Impact
from verify.suite.form_reach import FormReach
from verify.suite.system import System


class Impacts:
    """In the new revision. Unless they are given, the entry points are what nothing calls.

    A self-test is no caller, or it would be the entry point of all that it tries.
    """

    def __init__(self, revisions: Revisions, entries: Sequence[str] = ()) -> None:
        self._revisions, self._given = revisions, entries
        self._effects = revisions.effects[1]
        self._system = System(revisions.new, known_effects=self._effects)
        self._forms = cache(self._reach_by_form)

    @cached_property
    def _callers(self) -> dict[str, list[str]]:
        called = set[str]().union(*self._revisions.new_callees.values())
        callers: dict[str, list[str]] = {}
        for key, callees in self._revisions.new_callees.items():
            if key in called or key in self._given or not self._is_self_test(key):
                for callee in callees - {key}:
                    callers.setdefault(callee, []).append(key)
        return callers

    def _is_self_test(self, key: str) -> bool:
        function = self._system.program.function(key)
        asserts = any(isinstance(each, Assert) for each in function.body)
        return asserts and not function.arguments and function.result is None

    def _above(self, key: str) -> set[str]:
        found, pending = {key}, [key]
        while pending:
            pending += (fresh := set(self._callers.get(pending.pop(), ())) - found)
            found |= fresh
        return found

    def _entries(self, key: str) -> list[str]:
        above = self._above(key)
        entries = above.intersection(self._given) if self._given else above - self._callers.keys()
        entries -= set() if self._given else {key}
        return sorted(entries, key=lambda each: (-len(self._effects.of_function(each).calls), each))

    def _reach_by_form(self, decoder: str) -> dict[str, set[str]]:
        decoders, found = self._system.decoders, dict[str, set[str]]()
        callers = [k for k in self._callers.get(decoder, ()) if self._effects.of_function(k).writes]
        reach, names = FormReach(self._system, decoder), decoders.mnemonics(decoder)
        with suppress(DynamicError):  # A global's initial value fails.
            for form, name in names.items():
                found.setdefault(name, set()).update(reach.of(callers, form))
        return found

    def of(self, key: str) -> Impact:
        entries, program = self._entries(key), self._system.program
        searched = entries if self._given else entries[: tuning.MAX_DECODING_ENTRIES]
        decoders = (self._system.decoders.main([program.function(each)]) for each in searched)
        forms, counts = {}, {}
        for decoder in dict.fromkeys(each for own in decoders for each in own):
            reach = self._forms(decoder)
            if names := tuple(name for name, called in reach.items() if key in called):
                forms[decoder], counts[decoder] = names, len(reach)
        return Impact(entries=tuple(entries), forms=forms, form_counts=counts)
