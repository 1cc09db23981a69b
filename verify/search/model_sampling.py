"""Sampling: a quick look for a trace through floating-point code.

There, showing that no short run exists can be far harder than finding a longer one. So each depth
is only sampled, and a miss counts for nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from verify import tuning
from verify.search.outcomes import Outcome, Witness
from verify.search.tasks import Effort, Task, advance
from verify.smt.budget import OutOfTime
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.sampling import can_sample
from verify.smt.terms import Term, subterms
from verify.symbolic.values import Unsupported


class _SamplingOnly(Effort):
    def solve(self, formula: Term, *, by_paths: bool = False) -> Task[Sat | Unsat]:
        if not can_sample(subterms(formula)):
            return (yield from super().solve(formula))
        while (found := self.portfolio.sample(formula, tuning.SAMPLING_EFFORT)) is None:
            yield
        return found


def sampled_run(
    bounded: Callable[[Effort, int], Task[Outcome]], portfolio: Portfolio
) -> Witness | None:
    """`bounded` looks for a run of the depth that it is given."""
    with suppress(OutOfTime, Unsupported):
        for depth in filter(portfolio.budget.allows, range(tuning.MAX_SAMPLED_DEPTH + 1)):
            finished = advance(bounded(_SamplingOnly(portfolio), depth))
            if finished and isinstance(finished.value, Witness):
                return finished.value
    return None
