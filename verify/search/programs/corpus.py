"""The programs whose last steps covered something new, and which of them to vary next.

Work is shared between seven pools: the programs that get furthest into the claim, those that come
closest to the landmarks, those that lead in their form or whose form the claim asks for, those that
stop short of each frontier, those whose tests have not been flipped yet, the single words among
those, and all of them by effect.
"""

from __future__ import annotations

import heapq
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from math import inf, pow
from typing import Any, Generic, TypeVar

from verify import tuning
from verify.core.values import Value
from verify.search.programs.frontiers import Frontiers
from verify.search.programs.landmarks import closeness
from verify.search.programs.runner import (
    GOAL,
    GOAL_INPUTS,
    LANDMARKS,
    Context,
    Coverage,
    Form,
    Node,
    Runner,
)

T = TypeVar("T")
_UNSEPARATED = "unseparated"  # the key of a group


@dataclass(slots=True, eq=False)
class Entry:
    node: Node
    new: Coverage  # what it was the first to cover
    rank: float  # 1 if no other context had seen some of that, in code that has state; and so on
    goal_depth: int  # how many marks the claim's expressions left
    untaken: list[tuple[Context, int]]  # branches that it did not take, and that led somewhere new
    sizes: dict[Context, int]  # how many marks it left in each context in which some were new
    passed: int = 0  # checks, if no other step that commits its form had passed as many
    is_explored: bool = False  # it has been trimmed, and its tests have been flipped
    is_separated: bool = False  # and again with a register for each operand, or need not be

    @property
    def worth(self) -> float:
        return max(tuning.LEAST_WORTH, 1 / self.rank)

    @property
    def closeness(self) -> int:
        return max(map(closeness, self.new.get(LANDMARKS, ())), default=0)

    @property
    def is_first(self) -> bool:
        return self.rank == 1


@dataclass
class _Queue(Generic[T]):
    """Stride scheduling: the member that has had the least work for its worth comes next."""

    heap: list[tuple[float, int, T]] = field(default_factory=list)
    order: Iterator[int] = field(default_factory=count)
    now: float = 0.0

    def push(self, member: T, stride: float) -> None:
        heapq.heappush(self.heap, (self.now + stride, next(self.order), member))

    def pop(self) -> T:
        self.now, _, member = heapq.heappop(self.heap)
        return member


@dataclass(eq=False)
class _Group:
    frontier: int | None = None
    entries: _Queue[Entry] = field(default_factory=_Queue)
    idle: float = 0.0  # the work since its last find


@dataclass(eq=False)
class _Pool:
    share: float
    groups: dict[Hashable, _Group] = field(default_factory=dict)
    turns: _Queue[Hashable] = field(default_factory=_Queue)
    spent: float = 0.0

    def add(self, key: Hashable, entry: Entry, worth: float, frontier: int | None = None) -> None:
        if key not in self.groups:
            self.groups[key] = _Group(frontier)
            self.turns.push(key, 0)
        self.groups[key].entries.push(entry, tuning.TURN_WORK * (1 / worth - 1))


@dataclass(frozen=True)
class Effect:
    """Hundreds of forms that only write a register have one effect."""

    action: int
    changed: frozenset[str]
    is_last: bool
    status: Value | None


def _changed_leaves(old: Any, new: Any, path: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    """Of two of the engine's values. All the elements of an array have one path."""
    if isinstance(new, dict):
        for name in (name for name in new if old[name] is not new[name]):
            yield from _changed_leaves(old[name], new[name], (*path, name))
    elif isinstance(new, list | tuple):
        for pair in (pair for pair in zip(old, new, strict=False) if pair[0] is not pair[1]):
            yield from _changed_leaves(*pair, path)
    elif old != new:
        yield path


class Corpus:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._machine = runner, runner.machine
        self.frontiers = Frontiers(runner.system, runner.machine, runner.decoders)
        self.entries: list[Entry] = []
        self.seen: Coverage = defaultdict(set)
        self.anywhere: set[int] = set()
        self._contexts = Counter[int]()  # in how many each mark has been seen
        self._alike = Counter[Hashable]()  # by the functions that ran, and the forms
        self._openers: dict[int, Entry] = {}  # the first to pass each check
        self._waiting: dict[int, dict[Context, Entry]] = defaultdict(dict)  # the last to stop at it
        self.commit: Node | None = None  # the plainest step that commits
        self.finds = 0  # of entries that were new in every context
        # Programs to borrow from: by effect, and then by their last step's forms and leaves.
        self.donors: dict[Effect, dict[Hashable, list[Entry]]] = {}
        self._effects: set[tuple[Effect, tuple[Form, ...]]] = set()
        self.writers: dict[str, list[Effect]] = defaultdict(list)
        self._pools = tuple(map(_Pool, tuning.POOL_SHARES))
        self._by_goal, self._by_landmarks, self._by_form, *others = self._pools
        self._by_frontier, self._unexplored, self._single, self._by_effect = others
        self._favoured: set[Context] = set()
        # Of the steps that commit each: the first, and the one that has passed most checks.
        self.by_inner_form: dict[Form, tuple[Entry, Entry]] = {}
        self.by_word_form: dict[tuple[Form, ...], Node] = {}  # the first step of each
        self.openings: dict[Hashable, Node] = {}  # steps that name an inner form, and commit none
        self.touching: list[Entry] = []  # some landmark; for the fuzzer to take out
        self.deepest: list[Entry] = []  # into the claim; the last is the best
        self.closest: list[Entry] = []  # to the landmarks, likewise

    def add(self, node: Node, coverage: Coverage) -> Entry | None:
        seen = self.seen
        new = {key: marks - seen[key] for key, marks in coverage.items() if not marks <= seen[key]}
        effect = Effect(node.word.action, self._runner.changes_of(node), node.is_last, node.status)
        if not new:
            if (effect, node.forms) not in self._effects:  # It may only have written other data.
                self._add_donor(Entry(node, new, inf, 0, [], {}), effect)
            return None
        for context, marks in new.items():
            seen[context] |= marks
        own = [context for context in new if context not in (GOAL, GOAL_INPUTS, LANDMARKS)]
        self._contexts.update(mark for context in own for mark in new[context])
        fresh = {mark for context in own for mark in new[context]} - self.anywhere
        self.anywhere |= fresh
        self.frontiers.enter(set(self._machine.calls_in(fresh)))
        untaken = [
            (context, mark ^ 1)
            for context in own
            for mark in coverage[context]
            if mark ^ 1 not in seen[context] and self._is_wanted(mark ^ 1)
        ]
        sites, has_state = self._machine.sites, self.frontiers.has_state
        telling = (x for context in own for x in new[context] if has_state(sites[x >> 1].function))
        is_for_goal = len(own) < len(new)
        rank = 1 if is_for_goal else min(map(self._contexts.__getitem__, telling), default=inf)
        entry = Entry(
            node,
            new,
            rank,
            len(coverage.get(GOAL, ())),
            untaken,
            {x: len(coverage[x]) for x in own},
        )
        entry.is_separated = not (fresh or is_for_goal)
        self.entries.append(entry)
        self.finds += is_for_goal or bool(fresh)
        self._openers.update((mark, entry) for mark in fresh if self.frontiers.leads_on(mark))
        for context, mark in untaken:
            self._waiting[mark][context] = entry
        self._add_donor(entry, effect)
        for named in node.forms if not node.commits and not node.is_last else ():
            if named[0] not in self._runner.word_decoders:
                self.openings.setdefault((named, node.status), node)
        self.by_word_form.setdefault(tuple(self._runner.word_forms(node)), node)
        if node.commits:
            self._add_commit(entry, coverage)
            self.commit = min(self.commit or node, node, key=lambda each: each.word.bit_count)
        self._add_at_frontier(entry)
        self._by_effect.add(effect, entry, entry.worth)
        one_sided = (mark for mark in fresh if mark ^ 1 not in self.anywhere)
        if any(node.length > 1 or self.frontiers.inputs(mark >> 1) for mark in one_sided):
            self._by_form.add(_UNSEPARATED, entry, 1)
        for form in (each for each in own if each in self._favoured):
            self._by_form.add(entry.sizes[form], entry, 1)
        if LANDMARKS in coverage:
            self.touching.append(entry)
        if (
            fresh
            or node.length == 1
            or rank <= tuning.MAX_EXPLORED_RANK // (1 if node.commits else 2)
        ):
            keys = self._machine.calls_in(mark for context in own for mark in coverage[context])
            ran = frozenset(filter(self.frontiers.has_state, keys))
            # Each legal value of an operand is new, and one of them is enough to go on from.
            self._alike[ran, node.forms] += 1
            pool = self._single if node.length == 1 else self._unexplored
            # Words that trap all run the same code, so each form must have turns of its own.
            traps = node.length == 1 and len(effect.changed) > tuning.MAX_NARROW_EFFECT
            pool.add(node.forms if traps else ran, entry, 1 / self._alike[ran, node.forms])
        if GOAL in new or GOAL_INPUTS in new:
            self._by_goal.add(entry.goal_depth, entry, 1)
            insort(self.deepest, entry, key=lambda each: each.goal_depth)
        if LANDMARKS in new:
            self._by_landmarks.add(entry.closeness, entry, 1)
            insort(self.closest, entry, key=lambda each: each.closeness)
        return entry

    def _add_commit(self, entry: Entry, coverage: Coverage) -> None:
        node = entry.node
        inner = [form for form in node.committed if form[0] not in self._runner.word_decoders]
        if len(inner) == 1:
            passed = 1 + sum(map(self.frontiers.leads_on, coverage.get(inner[0], ())))
            first, best = self.by_inner_form.setdefault(inner[0], (entry, entry))
            if passed > best.passed:
                entry.passed, self.by_inner_form[inner[0]] = passed, (first, entry)
                self._by_form.add(None, entry, 1)

    @property
    def has_single_words(self) -> bool:
        """Whether some programs of one step wait to be explored."""
        return bool(self._single.groups)

    def favour(self, form: Form) -> None:
        """The claim asks for it, and a step of that form does not get as far as the claim yet."""
        if form not in self._favoured:
            self._favoured.add(form)
            for entry in (each for each in self.entries if form in each.sizes):
                self._by_form.add(entry.sizes[form], entry, 1)

    def setters(self, name: str) -> list[Node]:
        """The plainest step of each form that writes the variable and little else."""
        found: dict[Hashable, Node] = {}
        narrow = (
            x for x in self.writers.get(name, ()) if len(x.changed) <= tuning.MAX_NARROW_EFFECT
        )
        for entries in (each for effect in narrow for each in self.donors[effect].values()):
            found.setdefault(entries[0].node.forms, entries[0].node)
        return list(found.values())

    def _is_wanted(self, mark: int) -> bool:
        return self.frontiers.leads_on(mark) or self.frontiers.potential(mark) > 0

    def pairings(self, entry: Entry) -> Iterator[tuple[Node, Node]]:
        """A step that passed a check, and one of another form that stopped at it."""
        for context, mark in entry.untaken:
            if mark in self._openers and mark not in self.seen[context]:
                yield self._openers[mark].node, entry.node
        for mark in sorted(mark for marks in entry.new.values() for mark in marks):
            if self._openers.get(mark) is entry:
                for context, other in list(self._waiting[mark].items()):
                    if mark not in self.seen[context]:
                        yield entry.node, other.node

    def siblings(self, entry: Entry, form: Form) -> Iterator[Form]:
        """Other forms of its decoder that might get further in its place."""
        new, waiting = entry.new.get(form, set()), self._waiting
        telling = {x for x in new if self.frontiers.has_state(self._machine.sites[x >> 1].function)}
        marks = [*new, *(mark for context, mark in entry.untaken if context == form)]
        stopped = {x for mark in marks for x in waiting.get(mark, ()) if mark not in self.seen[x]}
        for other in list(self._runner.operands[form[0]]):
            if (entry.is_first or other in stopped) and not telling <= self.seen[other]:
                yield other

    def _add_donor(self, entry: Entry, effect: Effect) -> None:
        node = entry.node
        self._effects.add((effect, node.forms))
        if not node.is_last:
            for name in sorted(effect.changed) if effect not in self.donors else ():
                self.writers[name].append(effect)
            is_narrow = len(effect.changed) <= tuning.MAX_NARROW_EFFECT
            rows = self._runner.assigned(node) if is_narrow else ()
            changes = (x for name, old, new in rows for x in _changed_leaves(old, new, (name,)))
            leaves = frozenset(islice(changes, tuning.MAX_CHANGED_LEAVES))
            self.donors.setdefault(effect, {}).setdefault((node.forms, leaves), []).append(entry)

    def frontier_of(self, entry: Entry) -> int | None:
        """The branch, of those that it might still open, with the most behind it."""
        entry.untaken = [pair for pair in entry.untaken if pair[1] not in self.seen[pair[0]]]
        best = max((mark for _, mark in entry.untaken), key=self.frontiers.potential, default=None)
        return best if best is not None and self.frontiers.potential(best) else None

    def _add_at_frontier(self, entry: Entry) -> None:
        if (frontier := self.frontier_of(entry)) is not None:
            self._by_frontier.add(frontier, entry, entry.worth, frontier)

    def _weight(self, pool: _Pool, key: Hashable) -> float:
        group = pool.groups[key]
        weight = 1 / (1 + group.idle / tuning.FRONTIER_PATIENCE)
        if group.frontier is not None:
            return weight * pow(1 + self.frontiers.potential(group.frontier), tuning.FRONTIER_GREED)
        if isinstance(key, int):
            deeper = sum(isinstance(other, int) and other > key for other in pool.groups)
            return weight / (1 + deeper) ** 2
        return weight

    def next_turn(self) -> Turn | None:
        while pools := [pool for pool in self._pools if pool.groups]:
            pool = min(pools, key=lambda each: each.spent)
            for idle in self._pools:  # An empty pool saves up no claim on later work.
                idle.spent = max(idle.spent, pool.spent)
            group = pool.groups[key := pool.turns.pop()]
            while group.entries.heap:
                entry = group.entries.pop()
                if entry.is_explored and (pool in (self._unexplored, self._single) or key is None):
                    continue
                if entry.is_separated and key is _UNSEPARATED:
                    continue
                if group.frontier is None or self.frontier_of(entry) == group.frontier:
                    frontier = self.frontier_of(entry) if pool is self._by_form else group.frontier
                    return Turn(entry, pool is self._by_goal, frontier, pool, key, self.finds)
                self._add_at_frontier(entry)
            del pool.groups[key]
        return None

    def end_turn(self, turn: Turn, work: float) -> None:
        pool, group = turn.pool, turn.pool.groups[turn.key]
        group.idle = 0 if self.finds > turn.finds else group.idle + min(work, 2 * tuning.TURN_WORK)
        group.entries.push(turn.entry, work / turn.entry.worth)
        # A first look at a program may take long, and its like should not wait for that.
        is_first_look = pool in (self._unexplored, self._single)
        charged = min(work, tuning.TURN_WORK) if is_first_look else work
        pool.turns.push(turn.key, charged / self._weight(pool, turn.key))
        pool.spent += work / pool.share


@dataclass(frozen=True)
class Turn:
    entry: Entry
    is_for_goal: bool
    frontier: int | None
    pool: _Pool
    key: Hashable  # of its group
    finds: int  # of the corpus, before it

    @property
    def is_aimed(self) -> bool:
        return self.is_for_goal or self.frontier is not None
