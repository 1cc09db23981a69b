"""Verdicts that earlier runs decided.

A verdict is filed twice. Under the text of its files it is found without loading any ASL. Under
the meaning of what it depends on, it outlives edits to anything else.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from verify.core.fingerprint import digest
from verify.engines.facts import Facts
from verify.proving.assumptions import with_uncovered_calls
from verify.proving.jobs import blank_result
from verify.proving.keys import UnitKeys, setting_key, text_key
from verify.proving.options import Options
from verify.proving.plan import Inputs, Unit
from verify.proving.relocation import Region, relocated
from verify.proving.store import Store
from verify.results import Basis, Result, Verdict
from verify.suite.declarations import Property, Suite

_MOST_SURVEYS = 50_000
_UNDECIDED = (Verdict.BOUNDED, Verdict.UNKNOWN, Verdict.ERROR)
# What a result only repeats from the suite, and so takes afresh from it.
_RESTATED = ("encoding", "position", "says", "finding", "clause", "clause_text")


@dataclass(frozen=True)
class _Traced:
    result: Result
    regions: tuple[Region, ...]


@dataclass(frozen=True)
class _Surveys:
    by_text: dict[str, list[str]]


class ProofCache:
    def __init__(
        self, folder: Path, options: Options, suite: Suite, inputs: Mapping[str, Inputs]
    ) -> None:
        self.store = Store(folder)
        self._timeout, self._setting = options.timeout, setting_key(options)
        self._texts = {
            name: text_key(suite, suite.encodings[name], inputs[name]) for name in inputs
        }
        self._keys: dict[Unit, UnitKeys] = {}

    def _key(self, *parts: str) -> str:
        return digest(self._setting, parts)

    def _text_key(self, stated: Property) -> str:
        return self._key(self._texts[stated.encoding], stated.id)

    def _of(self, unit: Unit) -> UnitKeys:
        if unit not in self._keys:
            stored = self.store.get(self._surveys_key(unit), _Surveys)
            is_usable = stored is not None and len(stored.by_text) < _MOST_SURVEYS
            self._keys[unit] = UnitKeys(unit, stored.by_text if stored and is_usable else {})
        return self._keys[unit]

    def _surveys_key(self, unit: Unit) -> str:
        config = (scalar.text for pair in unit.encoding.config for scalar in pair)
        return self._key("surveys", unit.encoding.name, *config)

    def keep_surveys(self) -> None:
        for unit, keys in self._keys.items():
            self.store.put(self._surveys_key(unit), _Surveys(keys.surveyed))

    def by_text(self, stated: Property) -> Result | None:
        found = self.store.get(self._text_key(stated), Result)
        return found and replace(found, cached=True)

    def by_meaning(self, unit: Unit, stated: Property) -> Result | None:
        found = self.store.get(self._key(self._of(unit).meaning(stated)), Result)
        if (found := found or self._traced(unit, stated)) is None:
            return None
        blank = blank_result(unit, stated, found.verdict, None)
        kept = tuple(each for each in found.assumptions if each.basis is not Basis.NOT_SHOWN_SAFE)
        fresh = replace(found, **{name: getattr(blank, name) for name in _RESTATED})
        result = with_uncovered_calls(unit, stated, replace(fresh, assumptions=kept))
        self.store.put(self._text_key(stated), result)
        return replace(result, cached=True)

    def _traced(self, unit: Unit, stated: Property) -> Result | None:
        if not self.store.get(self._key(self._of(unit).meaning(stated), "has a trace"), bool):
            return None
        key, regions = self._of(unit).wording(stated)
        found = self.store.get(self._key(key), _Traced)
        if found is None or found.result.counterexample is None:
            return None
        shown = relocated(found.result.counterexample, found.regions, regions)
        return None if shown is None else replace(found.result, counterexample=shown)

    def remember(self, unit: Unit, stated: Property, result: Result) -> None:
        if result.verdict in _UNDECIDED:
            return
        self.store.put(self._text_key(stated), result)
        if result.verdict is stated.kind.without_trace:
            self.store.put(self._key(self._of(unit).meaning(stated)), result)
        elif result.verdict is stated.kind.with_trace:
            key, regions = self._of(unit).wording(stated)
            self.store.put(self._key(self._of(unit).meaning(stated), "has a trace"), True)
            self.store.put(self._key(key), _Traced(result, tuple(regions)))

    def facts(self, unit: Unit, reachability: bool, establish: Callable[[], Facts]) -> Facts:
        key = self._key(self._of(unit).facts(reachability))
        if (known := self.store.get(key, Facts)) is not None:
            return replace(known, seconds={})
        started = time.monotonic()
        facts = establish()
        # Had a part run out of time, a later run might establish more.
        if time.monotonic() - started < self._timeout and not (facts.flaw or facts.fatal):
            self.store.put(key, facts)
        return facts
