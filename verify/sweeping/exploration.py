"""Seeded concrete runs that vary whichever inputs have led somewhere new.

Behind a decoder a solver is slow to get anywhere, while a changed bit or two often picks another
instruction. A run that enters a function is also tried from the states that make that one fail.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from verify import tuning
from verify.core.types import BitsType
from verify.core.values import Value
from verify.counterexample.trace import Trace
from verify.search.values import Values, constants_in, fitting_values
from verify.source import Span
from verify.sweeping.evidence import Evidence


class _Kept(NamedTuple):
    input: Trace
    promising: list[str]  # the functions that it entered which some state makes fail


class Explorer:
    def __init__(self, evidence: Evidence, failing: Mapping[str, Sequence[Trace]]) -> None:
        self._evidence = evidence
        self._states = {
            key: starts
            for key, inputs in failing.items()
            if (starts := [known.start for known in inputs if known.start])
        }
        self._random = Random(0)
        self._values = Values(self._random, constants_in([evidence.function]))
        self._branches: set[tuple[Span, bool]] = set()
        self._kept: list[_Kept] = []

    def run(self, trial: Trace) -> None:
        replay = self._evidence.run(trial, tuning.TRIAL_FUEL)
        for run in replay.runs:
            if not (self._kept and self._branches.issuperset(run.path.branches)):
                self._branches.update(run.path.branches)
                entered = dict.fromkeys(run.path.calls)
                self._kept.append(_Kept(trial, [key for key in entered if key in self._states]))

    def vary(self) -> None:
        """One more run."""
        random, function = self._random, self._evidence.function
        start: Mapping[str, Value] = {}
        wanted = {}
        if self._kept and random.random() < 0.9:
            earlier, promising = random.choice(self._kept)
            start = earlier.start or {}
            wanted = dict(zip(function.arguments, earlier.arguments, strict=True))
            if promising and random.random() < 0.4:
                start = {**start, **random.choice(self._states[random.choice(promising)])}
            elif wanted:
                local = random.choice(function.arguments)
                value = wanted.pop(local)
                if isinstance(local.type, BitsType) and random.random() < 0.8:
                    wanted[local] = self._flipped(value)
        replayer, fixed = self._evidence.replayer, self._evidence.claim.fixed
        arguments = fitting_values(
            replayer, function.arguments, self._values.any, {**wanted, **fixed}
        )
        if arguments is not None:
            self.run(Trace(dict(start), arguments=arguments))

    def _flipped(self, value: Value) -> int:
        assert isinstance(value, int)
        reach = value.bit_length() + 4
        for _ in range(self._random.randint(1, 3)):
            value ^= 1 << self._random.randrange(reach)
        return value
