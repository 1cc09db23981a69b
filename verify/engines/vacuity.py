"""Whether a claim about calls is about any call at all."""

from __future__ import annotations

from verify.engines.outcomes import Outcome
from verify.engines.search import Search
from verify.engines.trace import Goal

# Once a call can complete from a state that the invariants allow, a run to it is a nicety.
_EFFORT = 2
_DEPTH = 6


def seek_completion(search: Search) -> Outcome:
    return search.decide(Goal.COMPLETION, _EFFORT, _DEPTH)
