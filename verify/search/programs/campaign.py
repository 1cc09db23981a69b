"""One search for programs, from the stored ones to those that it leaves behind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from random import Random

from verify.core.nodes import Function, LocalRef
from verify.core.shapes import Shape, type_expressions
from verify.core.types import IntType
from verify.core.walk import walk
from verify.counterexample.replay import NO_CLAIM, Replayer
from verify.counterexample.trace import Move, Trace
from verify.search.programs.fuzzer import Fuzzer
from verify.search.programs.landmarks import Landmarks
from verify.search.programs.library import Library
from verify.search.programs.runner import Node, Runner, Word
from verify.search.programs.shrinking import ProgramShrinker
from verify.search.values import Values, constants_in, fitting_values
from verify.smt.portfolio import Portfolio
from verify.suite.system import Action
from verify.symbolic.values import Unsupported

_DRAWS = 100


def _argument_shapes(replayer: Replayer, function: Function) -> list[Shape[int]]:
    """An argument on which another's type depends keeps one value."""
    names, pick = function.arguments, Values(Random(0), constants_in([function])).any
    bounds = walk([part for each in names for part in type_expressions(each.type)])
    fixed = {node.local for node in bounds if isinstance(node, LocalRef)}
    draws = (fitting_values(replayer, names, pick, {}) for _ in range(_DRAWS))
    if (values := next((each for each in draws if each is not None), None)) is None:
        raise Unsupported(f"no arguments were found that fit the types of {function.name}")
    bindings = dict(zip(names, values, strict=True))
    return [
        Shape(IntType(), ranges=((value, value),))
        if local in fixed and type(value) is int
        else replayer.exact_shape(local.type, bindings)
        for local, value in bindings.items()
    ]


class Campaign:
    def __init__(
        self,
        replayer: Replayer,
        portfolio: Portfolio,
        extra: Sequence[Action] = (),
        leads: Sequence[Trace] = (),
    ) -> None:
        """Only the last step of a program may be an `extra` action. May raise Unsupported.

        The first states of the `leads` have the landmarks.
        """
        if (start := replayer.replay(NO_CLAIM, Trace(), pinned=False).start) is None:
            raise Unsupported("`init` does not complete unless its choices are made for it")
        self._budget = portfolio.budget
        self.runner = Runner(replayer.system, start, extra, portfolio.budget)
        self._shapes = [_argument_shapes(replayer, each.function) for each in self.runner.actions]
        landmarks = Landmarks(self.runner, replayer, leads)
        self.fuzzer = Fuzzer(self.runner, self._shapes, portfolio, landmarks)
        self._steps: dict[tuple[Node, str], Node | None] = {}  # Stored programs share many.
        self._unread = Library()

    def _step(self, parent: Node, move: Move, is_explored: bool) -> Node | None:
        """One function may be listed as several actions, each with its own `requires`."""
        for number, action in enumerate(self.runner.actions):
            if action.function.key == move.action:
                node = self.fuzzer.trials.extend(parent, Word(number, move.arguments), is_explored)
                if node is not None and node.is_enabled:
                    return node
        return None

    def _take_in(self, programs: Iterable[Trace | None], *, is_explored: bool) -> None:
        for trace in filter(None, programs):
            node: Node | None = self.runner.root
            for move in trace.moves:
                if node is not None:
                    if (key := (node, repr(move))) not in self._steps:
                        self._steps[key] = self._step(node, move, is_explored)
                    node = self._steps[key]

    def run(self, library: Library, hints: Sequence[Trace] = (), *, is_last_resort: bool) -> None:
        """Until it seems to have seen everything. Raises OutOfTime, and whatever `on_step` does."""
        self._unread = library
        with self._budget.timing("programs"):
            self._take_in(hints, is_explored=False)
            self._take_in(map(Trace.from_json, library.explored), is_explored=True)
            self._take_in(map(Trace.from_json, library.unexplored), is_explored=False)
            self._unread = Library()
            self._steps.clear()
            self.fuzzer.search(library.work, is_last_resort)

    def shrunk(self, found: Node, shows: Callable[[Node], bool]) -> Node:
        with self._budget.timing("counterexample"):
            return ProgramShrinker(self.runner, self._shapes, found, shows).shrunk()

    def library(self) -> Library:
        """A claim's own call is of no use to another claim."""
        runner, own = self.runner, Library(work=self.fuzzer.last_find)
        for entry in sorted(self.fuzzer.corpus.entries, key=lambda each: each.rank):
            if entry.node.word.action < len(runner.system.actions):
                listed = own.explored if entry.is_explored else own.unexplored
                listed.append(Trace(moves=runner.moves_of(entry.node)).to_json())
        return own.merged(self._unread)
