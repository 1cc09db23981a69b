"""What all the calls of one symbolic run share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import NamedTuple

from verify import tuning
from verify.core.annotations import CallLemma, LoopInvariant, Summary
from verify.core.effects import EffectAnalysis, Footprint
from verify.core.nodes import Arbitrary, Expr, Function, Local, Stmt, Try
from verify.core.program import Program
from verify.core.shapes import Shape
from verify.smt.integers import integer
from verify.smt.tactics import Tactic
from verify.smt.terms import Term
from verify.symbolic.equality import Equality
from verify.symbolic.ghosts import APART, Globals, Watch, increase
from verify.symbolic.keys import Fresh, Key, Role
from verify.symbolic.lockstep import Pairing
from verify.symbolic.log import Log
from verify.symbolic.recurrences import Recurrence
from verify.symbolic.unknowns import unknown
from verify.symbolic.values import Sym, merge_count

Reader = Callable[[str], Sym]


class Cutpoint(NamedTuple):
    """A place at which an invariant of a loop, or a lemma about a call, is checked or assumed."""

    function: Function
    loop: Stmt | None
    is_checked: bool
    # While the point lasts. The local is a `for` loop's index, or the call's result.
    evaluate: Callable[[Expr, Local | None], tuple[Log, Sym | None]]


Guess = Callable[[Cutpoint], Term]


@dataclass(frozen=True)
class Settings:
    passes: int | None = None  # how far to unroll a loop that depends on data; None cuts it
    summaries: Mapping[str, Summary] = field(default_factory=dict)
    invariants: Mapping[Stmt, Sequence[LoopInvariant]] = field(default_factory=dict)
    contracts: Sequence[Expr] = ()  # all that may ask about the calls made
    shares_outcomes: bool = False  # between two runs, for matching choices
    hidden: frozenset[str] = frozenset()  # callees, by key; never one that is called directly
    patience: int | None = None  # a hidden callee that takes no more steps is encoded after all
    safe: frozenset[str] = frozenset()  # hidden ones that cannot fail, from any state
    pairs_loops: bool = False  # between two runs
    recurrences: bool = False  # each cut loop is kept as one; not where loops are paired
    lemmas: Mapping[str, Sequence[CallLemma]] = field(default_factory=dict)  # of hidden callees
    guess: Guess | None = None  # one more invariant of every cut loop, and one more of those lemmas
    without: frozenset[Tactic] = frozenset()
    footprint: Footprint = field(default_factory=Footprint)  # it is added to


class TooHeavy(Exception):
    """A hidden callee that was being tried has used up its steps."""


class Execution:
    def __init__(
        self,
        program: Program,
        constants: Reader,
        settings: Settings,
        check_time: Callable[[], object],
        effects: EffectAnalysis,
    ) -> None:
        """`constants` gives the immutable globals."""
        self.program, self.settings, self._check_time = program, settings, check_time
        self.effects = effects
        self.equality = Equality(self.fresh)
        self.watch: Watch = Watch(settings.contracts)
        self.pairing = Pairing()
        self.bound_names: Mapping[Local, Sym] = {}  # which loop invariants may use
        self.known: Mapping[Term, Term] = {}  # the truth of conditions, under all that is asked
        self.unswitched: Mapping[Term, Term] = {}  # likewise, for the case that is encoded
        self.visited: set[Stmt] | None = None  # gets each statement that is run, if it is set
        self.literals: dict[Expr, Sym] = {}
        self.is_exact = True  # no loop has been cut or left unfinished
        self.recurrences: dict[Key, Recurrence] = {}
        self.has_cut_bare_loop = False  # one that has no invariant
        self.loop_tests: dict[Term, None] = {}  # of the `if` statements inside cut loops
        self.loop_calls: set[str] = set()  # the functions that are called inside cut loops
        self.calls_by_run: list[set[str]] = [set()]  # of each call or expression that is encoded
        self._outermost_cut: Key | None = None
        self.summaries_used: set[str] = set()
        self.hidden_used: set[str] = set()
        self.enclosing_passes = 1
        self.handlers: tuple[Try, ...] = ()  # whose bodies are running, in any pending call
        self._constants = constants
        self._names = count()
        self._choices = 0
        self._steps, self._limit = 0.0, inf

    @property
    def steps(self) -> float:
        return self._steps + merge_count() * tuning.MERGE_STEPS

    def check_time(self) -> None:
        """At each call, and each pass of a loop."""
        self._check_time()
        self.count_step()

    def count_step(self) -> None:
        self._steps += 1
        if self._limit != inf and self.steps > self._limit:
            raise TooHeavy

    @contextmanager
    def cutting(self, loop: Key) -> Iterator[Key]:
        """Gives the outermost loop that is being cut."""
        outer = self._outermost_cut
        self._outermost_cut = outer or loop
        try:
            yield self._outermost_cut
        finally:
            self._outermost_cut = outer

    def tested(self, condition: Term) -> Term:
        """What an `if` statement branches on."""
        if self._outermost_cut is not None and not condition.is_const:
            self.loop_tests[condition] = None
        return self.unswitched.get(condition, condition)

    def note_call(self, key: str) -> None:
        self.calls_by_run[-1].add(key)
        if self._outermost_cut is not None:
            self.loop_calls.add(key)

    def adopt(self, other: Execution) -> None:
        """What the other has assumed of callees, for a query that has terms of both."""
        self.summaries_used |= other.summaries_used
        self.hidden_used |= other.hidden_used

    def uses(self, tactic: Tactic) -> bool:
        return tactic not in self.settings.without

    def fresh(self, hint: str) -> Key:
        return Key.of(Fresh(next(self._names), hint))

    def fresh_choice(self, hint: str) -> Key:
        self._choices += 1
        return self.fresh(hint)

    def is_sharing(self, frame: Globals) -> bool:
        return self.settings.shares_outcomes and frame.read(APART) is integer(0)

    def choose(self, frame: Globals, node: Arbitrary, wanted: Shape[Term]) -> Sym:
        if not self.is_sharing(frame):
            return unknown(wanted, self.fresh_choice("arbitrary"))
        site = f"{node.span.source.path} {node.span.start}"
        occurrence = increase(frame, f"$choices {site}", integer(1))
        return unknown(wanted, Key.of(Role.ARBITRARY, site), (occurrence,))

    def read_global(self, frame: Globals, name: str) -> Sym:
        return frame.read(name) if self.program.globals[name].mutable else self._constants(name)
