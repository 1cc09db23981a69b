"""Digests of parts of a checked program, which an edit changes only if it can matter."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from verify import tuning
from verify.core.fingerprint import Survey, digest, survey
from verify.core.program import Program
from verify.driver.cache import Cache
from verify.driver.options import Options


class Meanings:
    def __init__(self, program: Program, options: Options, *label: str) -> None:
        """`label` tells the program from others whose text is the same, as by their `config`."""
        self._program, self._key = program, ("surveys", *label)
        self._cache = options.cache and Cache(options.cache, options)
        self._functions: dict[str, tuple[str, list[str]]] = {}
        self._has_news = False

    @cached_property
    def _surveyed(self) -> dict[str, tuple[str, list[str]]]:
        """By the digest of each function's text. Lowering all of them can outlast a proof."""
        stored = self._cache and self._cache.get(self._key, dict[str, tuple[str, list[str]]])
        return stored if stored and len(stored) < tuning.MAX_STORED_SURVEYS else {}

    @cached_property
    def _state(self) -> str:
        return self._whole([survey(list(self._program.globals.values()))], ())

    def of(self, parts: Iterable[Survey] = (), functions: Iterable[str] = ()) -> str:
        """Of these, all that they can call, and the globals with their initial values."""
        return digest(self._state, self._whole(list(parts), functions))

    def _whole(self, parts: list[Survey], functions: Iterable[str]) -> str:
        found: dict[str, str] = {}
        pending = [*functions, *(key for part in parts for key in part.callees)]
        while pending:
            if (key := pending.pop()) not in found:
                found[key], callees = self._function(key)
                pending += callees
        return digest(
            [part.digest for part in parts], "".join(map(found.__getitem__, sorted(found)))
        )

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
