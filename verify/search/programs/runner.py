"""Running programs a step at a time, and noting what each step covers.

Coverage is kept by *context*: the form that the innermost decoder has given. Checks that all
forms share are thus passed one by one for each form.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress, pairwise
from typing import Any, NamedTuple, TypeAlias

from verify import tuning
from verify.concrete import DynamicError, OutOfFuel, Snapshot
from verify.concrete.conversion import equal
from verify.concrete.coverage import CoveredMachine, State
from verify.concrete.linker import Compiled
from verify.core.forms import form_number, form_part
from verify.core.types import BoolType, EnumType, RecordType, TupleType
from verify.core.values import Value
from verify.counterexample.trace import Move
from verify.search.programs.concolic import Input, Shadowed, Tape, keeping_shadow
from verify.smt.budget import Budget
from verify.suite.system import Action, System

Form: TypeAlias = tuple[str, int]  # with its decoder's key
Context: TypeAlias = Form | str | None  # None outside any decoder
Field: TypeAlias = tuple[int, int]  # an argument's position, and some adjacent bits of it
Coverage: TypeAlias = dict[Context, set[int]]

_PLAIN = frozenset((int, bool, str))

GOAL = "goal"  # the context of a claim's own expressions
GOAL_INPUTS = "goal inputs"  # has a number for each of their tests that arguments can sway
LANDMARKS = "landmarks"  # has a number for each set of them that a step has met


class Word(NamedTuple):
    """One call. A program is a sequence of them."""

    action: int  # its position among the runner's
    arguments: tuple[Value, ...]

    @property
    def bit_count(self) -> int:
        return sum(each.bit_count() for each in self.arguments if isinstance(each, int))

    def with_argument(self, position: int, value: Value) -> Word:
        arguments = self.arguments
        return Word(self.action, (*arguments[:position], value, *arguments[position + 1 :]))

    def field(self, position: int, bits: int) -> int:
        whole = self.arguments[position]
        assert isinstance(whole, int)
        return (whole & bits) // (bits & -bits)

    def with_field(self, position: int, bits: int, value: int) -> Word:
        whole = self.arguments[position]
        assert isinstance(whole, int)
        return self.with_argument(position, whole & ~bits | value * (bits & -bits) & bits)


@dataclass(slots=True, eq=False)
class Node:
    """A program, as one step after a shorter program."""

    parent: Node | None
    word: Word
    state: State
    length: int = 0
    is_last: bool = False  # it failed or was not enabled, so nothing can follow it
    is_enabled: bool = True
    commits: bool = False  # it decoded what earlier steps had set up, whatever its own form
    committed: tuple[Form, ...] = ()  # what that was
    result: Value | None = None
    error: DynamicError | None = None
    changed: frozenset[str] | None = None  # the variables, once that is known
    forms: tuple[Form, ...] = ()
    shadow: State | None = None  # the state again, with its shadows
    breaks: tuple[Value, ...] | None = None  # the claim, for these values of its bound names
    reads: tuple[str, ...] | None = None  # the variables that it read, once that is known

    @property
    def status(self) -> str | bool | None:
        """Its result, if that can tell whether the step was accepted."""
        return self.result if isinstance(self.result, str | bool) else None

    @property
    def steps(self) -> list[Node]:
        found, node = [], self
        while node.parent is not None:
            found.append(node)
            node = node.parent
        return found[::-1]


@dataclass
class Shadow:
    """A step, run again with every argument of its program shadowed."""

    step: int  # its position in the program
    follows: tuple[Form, ...]  # those of the step before it
    tape: Tape
    switches: list[tuple[int, Context]]
    decoded: dict[str, tuple[Form, Sequence[Any]]]  # each inner decoder's last form and arguments

    def context_at(self, position: int) -> Context:
        return next(context for at, context in reversed(self.switches) if at <= position)


def has_word(operands: Sequence[Any]) -> bool:
    widths = (each.ones.bit_length() for each in operands if type(each) is Shadowed)
    return any(width >= tuning.MIN_WORD_BITS for width in widths)


class Runner:
    def __init__(
        self, system: System, start: Snapshot, extra: Sequence[Action], budget: Budget
    ) -> None:
        """Only the last step of a program may be an `extra` action."""
        self.system, self.actions, self._budget = system, (*system.actions, *extra), budget
        self.machine = machine = CoveredMachine(system.program, keeping_shadow)
        self.after_step: Callable[[Node, State, Sequence[Value]], object] = lambda *_: None
        self._slices: dict[Hashable, dict[Field, bool | None]] = {}  # and whether each is a field
        self.operands: dict[str, dict[Form, Sequence[Any]]] = {}  # that gave each form
        self._switches: list[tuple[int, Context]] = [(0, None)]
        self._decoded: dict[str, tuple[Form, Sequence[Any]]] = {}
        self.word_decoders: set[str] = set()
        self._follows_decoders = self._commits = False
        self._committed: list[Form] = []
        self._tape, self._unpaid = Tape(machine.marks), 0.0
        self._changes: dict[frozenset[str], frozenset[str]] = {}
        self.masks: Sequence[Mapping[int, int]] = ()  # by action, of the arguments to shadow
        machine.restore(start)
        self.root = Node(None, Word(0, ()), machine.save(), shadow=machine.save())
        self.decoders = frozenset(system.decoders.main(each.function for each in self.actions))
        self._watch_decoders()

    def _watch_decoders(self) -> None:
        system, functions = self.system, [action.function for action in self.actions]
        keys = self.decoders
        reached = system.effects.of_nodes(functions).calls | {each.key for each in functions}
        for key in sorted(keys):
            self.machine.wrap(key, partial(self._decoder, key))
        for key in sorted(reached):
            if keys & system.effects.direct(key).calls:
                self.machine.wrap(key, partial(self._scope, False))
            if self._is_formless(key) and keys & system.effects.of_function(key).calls:
                self.machine.wrap(key, partial(self._scope, True))

    def _is_formless(self, key: str) -> bool:
        """No argument can tell it the form, as when any of many forms commits what came before."""
        function = self.system.program.function
        forms = [
            part[1].name for each in self.decoders if (part := form_part(function(each).result))
        ]
        types = [each.type for each in function(key).arguments]
        return all(
            isinstance(x, BoolType) or (isinstance(x, EnumType) and x.name not in forms)
            for x in types
        )

    def _decoder(self, key: str, run: Compiled) -> Compiled:
        type_, marks = self.system.program.function(key).result, self.machine.marks
        known, has_fields = (
            self.operands.setdefault(key, {}),
            isinstance(type_, RecordType | TupleType),
        )
        reads, declared = self.system.effects.of_function(key).reads, self.system.program.globals
        is_pure = not any(declared[name].mutable for name in reads)

        @lru_cache(tuning.REMEMBERED_WORDS)
        def remembered(*arguments: Any) -> tuple[Any, list[int]]:
            start, result = len(marks), run(*arguments)
            own, marks[start:] = marks[start:], ()
            return result, own

        def decode(*arguments: Any) -> Any:
            if has_word(arguments):
                self.word_decoders.add(key)
                if not (self._follows_decoders or has_fields):
                    arguments = tuple(int(x) if type(x) is Shadowed else x for x in arguments)
            if is_pure and _PLAIN.issuperset(map(type, arguments)):
                result, own = remembered(*arguments)
                marks.extend(own)
            else:
                result = run(*arguments)
            self._switches.append((len(marks), context := (key, form_number(type_, result))))
            if key not in self.word_decoders:
                self._decoded[key] = context, arguments
                known.setdefault(context, arguments)
            return result

        return decode

    def _scope(self, is_formless: bool, run: Compiled) -> Compiled:
        """A context ends with the call that asked its decoder."""
        switches, marks = self._switches, self.machine.marks

        def scoped(*arguments: Any) -> Any:
            outer = switches[-1][1]
            start = len(switches)
            switches.append((len(marks), None if is_formless else outer))
            self._commits |= is_formless and outer is not None
            try:
                result = run(*arguments)
            finally:
                if is_formless and outer is not None:
                    self._committed += (x for _, x in switches[start:] if type(x) is tuple)
            switches.append((len(marks), outer))
            return result

        return scoped

    @contextmanager
    def in_context(self, context: Context) -> Iterator[None]:
        """Decoders that run meanwhile open none of their own."""
        kept, start = len(self._switches), len(self.machine.marks)
        try:
            yield
        finally:
            self._switches[kept:] = [(start, context)]

    @property
    def longest(self) -> int:
        """Of programs. A claim's own call is no step, as far as the user's depth goes."""
        depth = self._budget.depth
        return tuning.MAX_PROGRAM_LENGTH if depth is None else depth + 1

    def _run(self, node: Node, before: State, arguments: Sequence[Value]) -> None:
        machine, action, fuel = self.machine, self.actions[node.word.action], tuning.STEP_FUEL
        del machine.marks[:], self._switches[1:], self._committed[:]
        self._decoded.clear()
        del self._tape.comparisons[:], self._tape.slices[:]
        machine.load(before)
        used, node.is_enabled, self._commits = machine.fuel_used, False, False
        try:
            bindings = dict(zip(action.function.arguments, arguments, strict=True))
            if action.requires is None or machine.evaluate(action.requires, bindings, fuel=fuel):
                node.is_enabled = True
                node.result = machine.call(action.function.key, arguments, fuel)
        except DynamicError as error:
            node.error = error.with_traceback(None) if node.is_enabled else None
            error.__context__ = None
        except OutOfFuel:
            node.is_enabled = False
        is_extra = node.word.action >= len(self.system.actions)
        node.is_last = is_extra or not node.is_enabled or node.error is not None
        node.state, node.commits = machine.save(), self._commits
        node.committed = tuple(dict.fromkeys(self._committed))
        node.forms = tuple(
            dict.fromkeys(context for _, context in self._switches if type(context) is tuple)
        )
        self.after_step(node, before, arguments)
        work = tuning.PROGRAM_STEP_PRICE + (machine.fuel_used - used) * tuning.FUEL_PRICE
        work += len(machine.marks) * tuning.MARK_PRICE
        self.spend(work + len(self._tape.comparisons) * tuning.COMPARISON_PRICE)

    @property
    def spent(self) -> float:
        return self._budget.spent + self._unpaid

    def spend(self, work: float) -> None:
        """In batches, since looking at the clock can take as long as a step."""
        self._unpaid += work
        if self._unpaid > tuning.UNPAID_WORK:
            work, self._unpaid = self._unpaid, 0.0
            self._budget.spend(work)

    def assigned(self, node: Node) -> Iterator[tuple[str, Any, Any]]:
        """Each variable that it may have changed, with its old value and its new one."""
        assert node.parent is not None
        rows = zip(self.machine.variables, node.parent.state, node.state, strict=True)
        return compress(rows, map(operator.is_not, node.parent.state, node.state))

    def changes_of(self, node: Node) -> frozenset[str]:
        if node.changed is None:
            changed = frozenset(name for name, *values in self.assigned(node) if not equal(*values))
            node.changed = self._changes.setdefault(changed, changed)
        return node.changed

    def step(self, parent: Node, word: Word) -> tuple[Node, Coverage]:
        node = Node(parent, word, parent.state, parent.length + 1)
        self._run(node, parent.state, word.arguments)
        coverage = Coverage()
        for context, marks in self.stretches():
            coverage.setdefault(context, set()).update(marks)
        return node, coverage

    def moves_of(self, node: Node) -> tuple[Move, ...]:
        words = (step.word for step in node.steps)
        return tuple(Move(self.actions[x.action].function.key, x.arguments) for x in words)

    def stretches(self) -> Iterator[tuple[Context, list[int]]]:
        """The marks of the latest run, in order."""
        marks = self.machine.marks
        for (start, context), (end, _) in pairwise([*self._switches, (len(marks), None)]):
            if start < end:
                yield context, marks[start:end]

    def shadow(self, node: Node, *, follows_decoders: bool = False) -> Shadow:
        """It lasts until the next run. Matching a word with every form takes most of the time."""
        assert node.parent is not None
        for earlier in node.parent.steps:
            if earlier.shadow is None:
                self.shadow(earlier)
        assert node.parent.shadow is not None
        arguments: list[Any] = list(node.word.arguments)
        for position, ones in self.masks[node.word.action].items():
            key = Input(node.parent.length, position)
            arguments[position] = Shadowed.of_input(key, arguments[position], ones, self._tape)
        again = Node(node.parent, node.word, node.parent.shadow, node.length)
        self._follows_decoders = follows_decoders
        self._run(again, again.state, arguments)
        node.shadow = again.state
        own = (
            (key.position, bits) for key, bits in self._tape.slices if key.step == node.length - 1
        )
        slices = self._slices.setdefault(self._kind(node), {})
        slices.update({each: None for each in own if each not in slices})
        return Shadow(node.length - 1, node.parent.forms, self._tape, self._switches, self._decoded)

    def _kind(self, node: Node) -> Hashable:
        return node.word.action, *self.word_forms(node)

    def word_forms(self, node: Node) -> list[Form]:
        return [form for form in node.forms if form[0] in self.word_decoders]

    def _is_field(self, node: Node, position: int, bits: int) -> bool:
        assert node.parent is not None
        for flipped in (-1, -2)[: bits.bit_count()] if bits > 0 else ():
            value = node.word.field(position, bits) ^ flipped
            other = self.step(node.parent, node.word.with_field(position, bits, value))[0]
            if self._kind(other) == self._kind(node):
                return True
        return False

    def fields_of(self, node: Node) -> list[Field]:
        """The slices of its arguments that can change while its form stays the same."""
        if self._kind(node) not in self._slices:
            self.shadow(node)
        slices = self._slices[self._kind(node)]
        for each in [each for each, is_field in slices.items() if is_field is None]:
            slices[each] = self._is_field(node, *each)
        return [each for each, is_field in slices.items() if is_field]

    def reads_of(self, node: Node) -> tuple[str, ...]:
        """The variables that the functions which ran in it name."""
        if node.reads is None:
            assert node.parent is not None
            self.step(node.parent, node.word)
            keys, declared = (
                self.machine.calls_in(set(self.machine.marks)),
                self.system.program.globals,
            )
            names = {name for key in keys for name in self.system.effects.direct(key).reads}
            node.reads = tuple(sorted(name for name in names if declared[name].mutable))
        return node.reads
