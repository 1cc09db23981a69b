"""The values of the features in concrete runs. Every true invariant admits these rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random

from verify import tuning
from verify.concrete import DynamicError, OutOfFuel, Snapshot
from verify.core.nodes import Expr, Local, MakeTuple, Stmt
from verify.core.shapes import fits
from verify.core.types import EnumType, TupleType
from verify.core.values import SparseArray, Value, frozen
from verify.counterexample.pinning import Diverged
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.trace import Goal, Trace
from verify.results import Kind
from verify.search.inference.atoms import Number, Row, as_number
from verify.search.inference.features import Feature
from verify.search.inference.sites import Site
from verify.search.sampling import Sampler
from verify.search.values import Values
from verify.smt.budget import Budget
from verify.suite.guesses import guess_source
from verify.suite.system import Claim, System

_Visit = tuple[Site, Mapping[Local, "Value"], Snapshot, Snapshot | None]  # and the old state


def _written_indices(value: Value) -> Iterator[int]:
    if isinstance(value, SparseArray):
        yield from (index for index, item in value.items.items() if item != value.default)
    elif isinstance(value, dict):
        yield from (index for part in value.values() for index in _written_indices(part))


def _as_tuple(site: Site) -> Expr:
    items = tuple(feature.expression for feature in site.features)
    return MakeTuple(TupleType(tuple(each.type for each in items)), guess_source("").whole(), items)


def _as_number(value: Value | None, feature: Feature) -> Number | None:
    if isinstance(type_ := feature.expression.type, EnumType) and isinstance(value, str):
        return type_.labels.index(value)
    return as_number(value) if isinstance(value, int | Fraction) else None


class Samples:
    """It watches the loops of a concrete engine of its own."""

    def __init__(self, system: System, claim: Claim, sites: Sequence[Site], budget: Budget) -> None:
        self._claim, self._sites, self._budget = claim, sites, budget
        self._by_loop = {site.loop: site for site in sites if site.loop is not None}
        self.loops: Mapping[Stmt, Sequence[Local]] = {
            loop: [each for each in site.names if each not in claim.bound]
            for loop, site in self._by_loop.items()
        }
        self._entries = dict[str, Snapshot | None].fromkeys(
            site.function.key for site in sites if site.function
        )
        self._visits: list[_Visit] = []  # of the run that is going on
        self._rows: dict[Site, dict[Row, None]] = {site: {} for site in sites}
        self._tuples = {site: _as_tuple(site) for site in sites}
        self._random = Random(0)
        self._is_watching = self._is_following = False
        self._replayer = Replayer(system, self)
        self._is_watching = True
        self._states: Counter[Hashable] = Counter()
        called = system.effects.of_nodes([*claim.functions, *claim.expressions]).calls
        called |= {each.key for each in claim.functions}
        is_run = not claim.has_steps or not called.isdisjoint(self._entries)
        walked = claim if is_run else replace(claim, kind=Kind.INVARIANT, functions=(), result=None)
        self._samplers = [self._sampler(walked, self._after_run)]
        for site in sites:
            if site.function is None:
                self._samplers[0].on_state = partial(self._at_state, site)
            elif site.loop is None:
                call = Claim(Kind.ENSURES, True, (site.function,), claim.bound)
                self._samplers.append(self._sampler(call, partial(self._after_call, site)))
        self._rounds = 0

    def _sampler(self, claim: Claim, on_run: Callable[[Replay], None]) -> Sampler:
        sampler = Sampler(self._replayer, claim, self._budget, seed=1)
        sampler.on_run = on_run
        return sampler

    def after(self, rounds: int) -> Mapping[Site, Collection[Row]]:
        """All so far. Each round makes twice as many runs as the last."""
        while self._rounds <= min(rounds, tuning.MAX_SAMPLING_ROUNDS):
            count = sum(map(len, self._rows.values()))
            for sampler in self._samplers:
                sampler.find(Goal(0), tuning.FIRST_ROWS_WORK * 2**self._rounds)
            is_dry = sum(map(len, self._rows.values())) - count < tuning.SPARE_ROWS
            self._rounds += tuning.MAX_SAMPLING_ROUNDS if is_dry else 1
        return self._rows

    def follow(self, trace: Trace) -> None:
        self._is_following = True
        self._samplers[0].follow(trace)
        self._is_following = False

    def at_call(self, key: str) -> None:
        if self._is_watching and key in self._entries:
            self._entries[key] = self._replayer.machine.snapshot()

    def at_head(self, loop: Stmt, values: Sequence[Value], is_entry: bool) -> None:
        site = self._by_loop[loop]
        if self._is_watching and site.function and len(self._visits) < tuning.MAX_WATCHED_PASSES:
            names = (*self.loops[loop], *filter(None, [site.extra]))
            state, before = self._replayer.machine.snapshot(), self._entries[site.function.key]
            self._visits.append((site, dict(zip(names, values, strict=True)), state, before))

    def _after_run(self, replay: Replay) -> None:
        """A long run gives only a few rows, so that many runs have a say."""
        visits, self._visits = self._visits, []
        bound = {
            each: replay.bindings[each] for each in self._claim.bound if each in replay.bindings
        }
        count = min(len(visits), tuning.MAX_ROWS_OF_A_RUN)
        for site, names, state, before in (*self._random.sample(visits, count), *visits[-1:]):
            self._note(site, {**names, **bound}, state, before)

    def _after_call(self, site: Site, replay: Replay) -> None:
        self._after_run(replay)
        if replay.runs and replay.runs[0].error is None:
            run = replay.runs[0]
            result = {site.extra: run.result} if site.extra and run.result is not None else {}
            self._note(site, {**replay.bindings, **result}, run.after, run.before)

    def _at_state(self, site: Site, state: Snapshot) -> None:
        """The bound names mostly pick elements that have been written."""
        replayer, random = self._replayer, self._random
        variables = (n for n, each in replayer.system.program.globals.items() if each.mutable)
        values = tuple(replayer.read(state, name) for name in variables)
        self._states[key := frozen(values)] += 1
        if self._states[key] > 1 + len(site.names):
            return
        written = [index for value in values for index in _written_indices(value)] or [0]
        picker = Values(random, written)
        for _ in range(1 + len(site.names)):
            names: dict[Local, Value] = {}
            for local in site.names:
                shape, index = replayer.shape(local.type, {}), random.choice(written)
                is_picked = random.random() < 0.7 and fits(index, shape)
                names[local] = index if is_picked else picker.any(shape)
            self._note(site, names, state, None)

    def _note(
        self, site: Site, names: Mapping[Local, Value], state: Snapshot, before: Snapshot | None
    ) -> None:
        rows, machine = self._rows[site], self._replayer.machine
        is_full = len(rows) >= tuning.MAX_SAMPLED_ROWS and not self._is_following
        if is_full or not all(each in names for each in site.names):
            return
        self._budget.spend(tuning.RUN_PRICE * (1 + len(site.features) / 20))
        machine.restore(state)
        self._is_watching = False

        def value_of(expression: Expr) -> Value | None:
            with suppress(DynamicError, OutOfFuel, Diverged):
                return machine.evaluate(expression, names, before=before, fuel=tuning.TRIAL_FUEL)
            return None

        # One evaluation is enough, unless a feature fails.
        whole, features = value_of(self._tuples[site]), site.features
        values = whole if isinstance(whole, tuple) else [value_of(x.expression) for x in features]
        row = map(_as_number, values, features)
        self._is_watching = True
        rows[tuple(row)] = None
