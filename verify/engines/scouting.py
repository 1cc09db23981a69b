"""A first look for a trace through floating-point code, where one is expected.

There, showing that no short run exists can be far harder than finding a longer one. So each depth
is only sampled, and a miss counts for nothing.
"""

from __future__ import annotations

from contextlib import suppress

from verify.core.binary64 import uses_library
from verify.engines.outcomes import Witness
from verify.engines.search import Search
from verify.engines.tasks import Effort, Task, advance
from verify.engines.trace import Goal
from verify.smt.portfolio import OutOfTime, Portfolio, Sat, Unsat
from verify.smt.sampling import can_sample
from verify.smt.terms import Term, postorder
from verify.suite.system import Claim, System
from verify.symbolic.values import Unsupported

_DEEPEST = 4
_SAMPLING_EFFORT = 4


class _Glance(Effort):
    def solve(self, formula: Term) -> Task[Sat | Unsat]:
        if not can_sample(list(postorder([formula]))):
            return (yield from super().solve(formula))
        while (found := self.portfolio.sample(formula, _SAMPLING_EFFORT)) is None:
            yield
        return found


def scout(search: Search, portfolio: Portfolio, system: System, claim: Claim) -> Witness | None:
    if claim.from_any or not uses_library(system.program):
        return None
    with suppress(OutOfTime, Unsupported):
        for depth in range(_DEEPEST + 1):
            finished = advance(search.bounded(_Glance(portfolio), Goal.DECISIVE, depth))
            if finished and isinstance(finished.value, Witness):
                return finished.value
    return None
