"""Telling new errors from those that an earlier sweep reported."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from verify.results import FailingCall, Result, Verdict


def _places(results: Sequence[Result]) -> Counter[str]:
    """How many have each key: a function may have one text in several places."""
    places = {(error.key, error.position) for result in results for error in result.errors}
    return Counter(key for key, _ in places)


class Baseline:
    def __init__(self, earlier: Sequence[Result]) -> None:
        self._places = _places(earlier)
        self._verdicts = {result.id: result.verdict for result in earlier}
        self._keys = {result.id: {error.key for error in result.errors} for result in earlier}
        self._from_init = {(r.id, e.key) for r in earlier for e in r.errors if e.from_init}

    def was_undecided(self, function: str) -> bool:
        return self._verdicts.get(function) is Verdict.UNKNOWN

    def has_failed(self, function: str) -> bool:
        return self._verdicts.get(function) in (Verdict.REFUTED, Verdict.UNKNOWN)

    def mark(self, results: Sequence[Result]) -> list[Result]:
        """A function all of whose errors are known is expected to be refuted."""
        places = _places(results)

        def is_known(function: str, error: FailingCall) -> bool:
            if places[error.key] > self._places[error.key]:
                return False
            if error.from_init:
                return (function, error.key) in self._from_init
            if error.from_entry:
                return error.key in self._keys.get(function, ())
            # Which of its callees' errors a function is shown to reach can change with any edit.
            return self.has_failed(function)

        def marked(result: Result) -> Result:
            errors = tuple(replace(e, is_known=is_known(result.id, e)) for e in result.errors)
            is_expected = bool(errors) and all(error.is_known for error in errors)
            expected = Verdict.REFUTED if is_expected else result.expected
            return replace(result, errors=errors, expected=expected)

        return [marked(result) for result in results]
