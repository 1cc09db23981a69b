"""The reachable states of a generated system."""

from contextlib import suppress
from itertools import product

from tests.fuzz.claims.runs import NoSuchRun, Run
from verify.core.types import BoolType

_MOST_STATES = 10
_MOST_STEPS = 5


def _arguments(rng, runner, name):
    """Some to try, and whether they are all that there are."""
    columns = [
        (False, True)
        if isinstance(local.type, BoolType)
        else [
            v
            for low, high in getattr(local.type, "values", None) or ()
            for v in range(low, high + 1)
        ]
        for local in runner.function(name).arguments
    ]
    if all(columns):
        return list(product(*columns)), True
    return [runner.some_arguments(rng, name) for _ in range(2)], False


def explore(rng, runner, actions):
    """A shortest run to each of some states, a run of each action, and whether that is all."""
    first = Run(rng.randrange(0, 64, 2))
    runner.go_to(first)
    runs, states, completions, is_all = [first], [runner.state()], {}, not runner.has_chosen
    for run in runs:
        for name in actions:
            tried, is_every = _arguments(rng, runner, name)
            is_all &= is_every
            for arguments in rng.sample(tried, len(tried)):
                longer = run._replace(steps=(*run.steps, (name, arguments)))
                with suppress(NoSuchRun):
                    runner.go_to(longer, actions)
                    completions.setdefault(name, longer)
                    if runner.state() not in states:
                        if len(runs) == _MOST_STATES or len(run.steps) == _MOST_STEPS:
                            is_all = False
                            continue
                        runs.append(longer)
                        states.append(runner.state())
                is_all &= not (runner.has_chosen or runner.was_stopped)
    return runs, completions, is_all
