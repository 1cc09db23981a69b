"""Looking for a difference near those that other functions have shown.

One edit often shows in many functions, from much the same well-formed state. A solver finds that
state for a small function, and a large one only has to be run from it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import Any

from verify import tuning
from verify.core.nodes import Local
from verify.core.shapes import Shape, fits
from verify.core.types import ArrayType
from verify.core.values import SparseArray, Value
from verify.counterexample.replay import Replay
from verify.counterexample.trace import Goal, Trace
from verify.kernel.conditions import Conditions
from verify.search.values import Values, constants_in, fitting_values

# The values of variables and of arguments, by name. ASL lets neither take the other's.
Precedent = dict[str, Value]


def precedent(parameters: Sequence[Local], trace: Trace) -> Precedent:
    names = (each.name for each in parameters)
    return {**(trace.start or {}), **dict(zip(names, trace.arguments, strict=True))}


def _features(replay: Replay) -> Iterator[Hashable]:
    for run in replay.runs:
        yield from run.path.branches
        # Getting further round a loop takes no new branch.
        yield run.error and run.error.span, len(run.path.calls).bit_length()


class Neighbourhood:
    """It keeps each input that takes a new branch, and varies those."""

    def __init__(self, conditions: Conditions, precedents: Sequence[Precedent]) -> None:
        replayer, claim = conditions.conjecture.replayer, conditions.conjecture.claim
        self._replayer, self._claim, self._budget = replayer, claim, conditions.portfolio.budget
        system, self._random = replayer.system, Random(0)
        reads = sorted(system.effects.of_nodes(claim.functions).reads)
        variables = (name for name in reads if system.program.globals[name].mutable)
        self._shapes = {name: replayer.shape(system.start_type(name), {}) for name in variables}
        self._values = Values(self._random, constants_in(claim.functions))
        fitting = (
            {n: x for n, x in each.items() if n not in self._shapes or fits(x, self._shapes[n])}
            for each in precedents
        )
        self._precedents = [each for each in fitting if self._is_relevant(each)]
        self._kept: list[Precedent] = []
        self._seen: set[Hashable] = set()

    def _is_relevant(self, given: Precedent) -> bool:
        return bool(given.keys() & self._shapes.keys()) or any(map(_is_record, given.values()))

    def find(self, seconds: float) -> Replay | None:
        ends, idle = self._budget.used + seconds, 0
        with self._budget.timing("concrete runs"):
            for given in self._inputs() if self._precedents else ():
                if idle > tuning.MAX_IDLE_VARIATIONS or self._budget.used > ends:
                    break
                known, replay = len(self._seen), self._run(given)
                is_found = replay is not None and replay.met & Goal.DECISIVE
                if replay and is_found and self._replayer.admits(self._claim, replay.trace):
                    return replay
                idle = idle + 1 if len(self._seen) == known else 0
        return None

    def _inputs(self) -> Iterator[Precedent]:
        for each in self._precedents[::-1]:
            yield {name: self._spread(value) for name, value in each.items()}
            yield from self._transplants(each)
        redrawn = 0
        while self._kept:
            for given in self._kept[redrawn : (redrawn := len(self._kept))] * tuning.REDRAWS:
                for local in self._claim.parameters:
                    yield {name: value for name, value in given.items() if name != local.name}
            self._values.begin_run()
            given = dict(self._random.choice(self._kept[-self._random.choice((1, 3, 0)) :]))
            for _ in range(self._random.choice((1, 1, 2, 4))):
                self._vary(given)
            yield given

    def _transplants(self, given: Precedent) -> Iterator[Precedent]:
        """A callee's record argument is often the element of an array that its caller picks."""
        records = [x for name, x in given.items() if name not in self._shapes and _is_record(x)]
        lacking = [x.name for x in self._claim.parameters if type(given.get(x.name)) is not int]
        for name, shape in self._shapes.items():
            is_array = isinstance(shape.type, ArrayType)
            own = [each for each in records if is_array and fits(each, shape.element)]
            if not 0 < len(own) < shape.size:
                continue
            array = given.get(name) or self._replayer.read(self._replayer.declared, name)
            assert isinstance(array, SparseArray)
            placed = dict(enumerate(own, shape.size - len(own)))
            filled = SparseArray(array.length, array.default, {**array.items, **placed})
            orders = [self._random.choices(list(placed), k=len(lacking)) for _ in own * 2]
            for indices in (placed, *orders):
                yield {**given, name: filled, **dict(zip(lacking, indices, strict=False))}

    def _spread(self, value: Value) -> Value:
        """Every element is then as well-formed as one, whichever the arguments pick."""
        if not isinstance(value, SparseArray):
            return value
        elements = [value.default, *value.items.values()]
        return SparseArray(value.length, max(elements, key=_weight))

    def _vary(self, given: Precedent) -> None:
        random, other = self._random, self._random.choice(self._precedents)
        arguments = [each.name for each in self._claim.parameters]
        if arguments and random.random() < 0.3:
            given.pop(random.choice(arguments), None)
            return
        names = [name for name in self._shapes if name in given or name in other]
        if not self._shapes:
            return
        name = random.choice(names if names and random.random() < 0.8 else list(self._shapes))
        donor = self._spread(other[name]) if name in other and random.random() < 0.5 else None
        if name not in given and donor is not None:
            given[name] = donor
            return
        value = given[name] if name in given else self._replayer.read(self._replayer.declared, name)
        given[name] = self._varied(value, self._shapes[name], donor)

    def _varied(self, value: Any, shape: Shape[int], donor: Any) -> Value:
        """With one leaf drawn afresh, or taken from the donor."""
        random = self._random
        if isinstance(value, SparseArray) and value.length:
            inner = None if donor is None else donor.default
            if random.random() < 0.7:
                default = self._varied(value.default, shape.element, inner)
                return SparseArray(value.length, default, value.items)
            at = random.randrange(min(value.length, tuning.MAX_GUESSED_ELEMENTS))
            items = {**value.items, at: self._varied(value[at], shape.element, inner)}
            return SparseArray(value.length, value.default, items)
        if isinstance(value, dict) and value:
            differing = [key for key in value if donor is not None and donor[key] != value[key]]
            key = random.choice(differing or list(value))
            inner = donor[key] if differing else None
            return {**value, key: self._varied(value[key], shape.parts[key], inner)}
        drawn: Value = self._values.any(shape) if donor is None else donor
        return drawn

    def _run(self, given: Precedent) -> Replay | None:
        replayer, claim, pick = self._replayer, self._claim, self._values.any
        wanted = {each: given[each.name] for each in claim.parameters if each.name in given}
        wanted.update(claim.fixed)
        if (arguments := fitting_values(replayer, claim.parameters, pick, wanted)) is None:
            return None
        start = {name: value for name, value in given.items() if name in self._shapes}
        trace = Trace(start, arguments=arguments)
        replay = replayer.replay(claim, trace, tuning.TRIAL_FUEL, choose=pick)
        if not self._seen.issuperset(features := set(_features(replay))):
            self._seen |= features
            names = (each.name for each in claim.parameters)
            self._kept.append(start | dict(zip(names, arguments, strict=True)))
        return replay


def _is_record(value: Value) -> bool:
    return isinstance(value, dict)


def _weight(value: Value) -> int:
    """How many of its leaves are not zero or false."""
    if isinstance(value, SparseArray):
        return _weight(value.default) + len(value.items)
    return sum(map(_weight, value.values())) if isinstance(value, dict) else bool(value)
