"""How a formula was refuted, in a few words that lead straight there next time.

The first word is an encoding, as in `narrowing+sum-abstraction` or `direct`, or else a split.
The words for a split's cases follow it: `2,5:direct` for those two, and `*:narrowing` for all
others. Last comes the effort, as in `effort=8`, if it was more than the least.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from verify import tuning
from verify.smt.tactics import Encoding, Tactic


def name_of(encoding: Encoding) -> str:
    return "+".join(sorted(tactic.value for tactic in encoding)) or "direct"


class Hint(NamedTuple):
    steps: tuple[str, ...] = ()
    effort: float = tuning.MIN_HINT_EFFORT  # that the hardest query was given

    @staticmethod
    def read(method: Sequence[str]) -> Hint:
        """Any words will do. Those that mean nothing lead nowhere."""
        if method and (effort := re.fullmatch(r"effort=([0-9]{1,6})", method[-1])):
            return Hint(tuple(method[:-1]), int(effort[1]))
        return Hint(tuple(method))

    @staticmethod
    def of_split(split: Tactic, methods: Sequence[Sequence[str]]) -> Hint:
        """`methods` are those of its cases."""
        hints = [Hint.read(method) for method in methods]
        groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for number, hint in enumerate(hints):
            if hint.steps:
                groups[hint.steps].append(str(number))
        if groups:
            groups[max(groups, key=lambda steps: len(groups[steps]))] = ["*"]
        words = (f"{','.join(cases)}:{step}" for steps, cases in groups.items() for step in steps)
        return Hint((split.value, *words), max((hint.effort for hint in hints), default=0))

    @property
    def method(self) -> tuple[str, ...]:
        is_dear = self.effort > tuning.MIN_HINT_EFFORT
        return (*self.steps, f"effort={ceil(self.effort)}") if is_dear else self.steps

    def starts_with(self, word: str) -> bool:
        return self.steps[:1] == (word,)

    def for_case(self, number: int) -> Hint:
        words = [step.partition(":") for step in self.steps[1:]]
        own = tuple(step for cases, _, step in words if str(number) in cases.split(","))
        return Hint(own or tuple(step for cases, _, step in words if cases == "*"), self.effort)
