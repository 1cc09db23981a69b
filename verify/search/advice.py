"""What to tell a user whose claim does not follow by induction."""

from __future__ import annotations

from dataclasses import replace

from verify import tuning
from verify.counterexample.trace import Goal, Trace
from verify.kernel.theory import Conjecture
from verify.search.outcomes import Open

_MOST_NAMED = 3


def _listed(names: list[str]) -> str:
    *others, last = (f"`{name}`" for name in names[:_MOST_NAMED])
    return f"{', '.join(others)} and {last}" if others else last


def _matters(conjecture: Conjecture, trace: Trace, name: str) -> bool:
    """The induction does not break once the variable has its first value."""
    replayer = conjecture.replayer
    start = {
        **(trace.start or {}),
        name: replayer.read(replayer.initial or replayer.declared, name),
    }
    replay = replayer.replay(conjecture.claim, replace(trace, start=start), tuning.SHRINK_FUEL)
    return not replay.met & Goal.DECISIVE


def with_advice(conjecture: Conjecture, end: Open) -> Open:
    """It names the variables of the breaking state that neither the claim nor a lemma reads."""
    if (trace := end.breaks_induction) is None:
        return end
    system, claim = conjecture.replayer.system, conjecture.claim
    known = [claim, *conjecture.lemmas.values()][not claim.kind.is_about_states :]
    constrained = system.effects.of_nodes(e for each in known for e in each.expressions).reads
    written = system.effects.of_nodes(action.function for action in system.actions).writes
    moving = [name for name in trace.start or () if any(place.name == name for place in written)]
    loose = [name for name in moving if name not in constrained]
    blamed = [name for name in loose if _matters(conjecture, trace, name)] or loose
    hint = "add an invariant that rules out the state shown"
    if blamed:
        hint = f"nothing constrains {_listed(blamed)}, so {hint}"
    elif moving:
        hint = f"{hint}, by saying more of {_listed(moving)}"
    return replace(end, hint=hint)
