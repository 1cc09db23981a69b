"""Digests of parts of a checked program, which an edit changes only if it can matter."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from verify import tuning
from verify.core.effects import EffectAnalysis, Footprint
from verify.core.fingerprint import Survey, digest, signature_digest, survey
from verify.core.program import Program
from verify.driver.cache import Cache
from verify.driver.options import Options


class Meanings:
    def __init__(self, program: Program, options: Options, *label: str) -> None:
        """`label` tells the program from others whose text is the same, as by their `config`."""
        self._program, self._key = program, ("surveys", *label)
        self._cache = options.cache and Cache(options.cache, options)
        self._functions: dict[str, tuple[str, list[str]]] = {}
        self._interfaces: dict[str, str] = {}
        self._has_news = False

    @cached_property
    def _surveyed(self) -> dict[str, tuple[str, list[str]]]:
        """By the digest of each function's text. Lowering all of them can outlast a proof."""
        stored = self._cache and self._cache.get(self._key, dict[str, tuple[str, list[str]]])
        return stored if stored and len(stored) < tuning.MAX_STORED_SURVEYS else {}

    def with_callees(self, functions: Iterable[str] = ()) -> str:
        """Of the globals with their initial values, these functions, and all that those call."""
        found: dict[str, str] = {}
        pending = [*functions, *self._state.callees]
        while pending:
            if (key := pending.pop()) not in found:
                found[key], callees = self._function(key)
                pending += callees
        return digest(self._state.digest, sorted(found.values()))

    @cached_property
    def _state(self) -> Survey:
        return survey(list(self._program.globals.values()))

    def within(self, footprint: Footprint, effects: EffectAnalysis) -> str:
        """Raises InputError if one of its functions is gone."""
        for key in footprint.interfaces - self._interfaces.keys():
            parts = (
                sorted(p) if isinstance(p, set) else p
                for p in vars(effects.of_function(key)).values()
            )
            self._interfaces[key] = digest(
                key, signature_digest(self._program.function(key)), *parts
            )
        bodies = [self._function(key)[0] for key in sorted(footprint.bodies)]
        return digest(bodies, [self._interfaces[key] for key in sorted(footprint.interfaces)])

    def _function(self, key: str) -> tuple[str, list[str]]:
        if key not in self._functions:
            text = self._program.text_digest(key)
            if text is None or (known := self._surveyed.get(text)) is None:
                found = survey(self._program.function(key))
                known = found.digest, sorted(found.callees)
                if text is not None:
                    self._surveyed[text], self._has_news = known, True
            self._functions[key] = known
        return self._functions[key]

    def keep(self) -> None:
        """At the end of a run."""
        if self._cache:
            if self._has_news:
                self._cache.put(self._key, self._surveyed)
            self._cache.trim()
