"""A suite in checked form: the transition system of an encoding, and the claims about it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from verify.core.annotations import LoopInvariant, Summary
from verify.core.effects import EffectAnalysis
from verify.core.nodes import CallCount, Expr, Function, Local, Stmt
from verify.core.program import Program
from verify.core.types import IntType, Type
from verify.core.walk import Node
from verify.core.weights import Weights
from verify.results import Kind
from verify.source import Span
from verify.suite.decoders import Decoders

T = TypeVar("T")
LoopInvariants = Mapping[Stmt, tuple[LoopInvariant, ...]]


@dataclass(frozen=True, eq=False)
class Action:
    function: Function
    requires: Expr | None


@dataclass(frozen=True, eq=False)
class System:
    program: Program
    init: Function | None = None
    actions: tuple[Action, ...] = ()
    summaries: Mapping[str, Summary] = field(default_factory=dict)
    loops: LoopInvariants = field(default_factory=dict)
    split: tuple[str, ...] = ()  # the functions by whose results claims are split, if it says
    requires: Expr | None = None  # of any first state; it is part of each such claim
    # For variables that hold only some values of their types in the states that claims start from.
    start_types: Mapping[str, Type] = field(default_factory=dict)
    known_effects: EffectAnalysis | None = None  # they take long to work out again

    def start_type(self, name: str) -> Type:
        return self.start_types.get(name) or self.program.globals[name].type

    @cached_property
    def decoders(self) -> Decoders:
        return Decoders(self.program, self.effects, self.split, self.summaries.keys())

    @cached_property
    def effects(self) -> EffectAnalysis:
        return self.known_effects or EffectAnalysis(self.program)

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.program)

    @cached_property
    def may_start_out_of_range(self) -> bool:
        start: list[Node] = [*self.program.globals.values(), *filter(None, [self.init])]
        return self.effects.of_nodes(start).may_leave_range

    @cached_property
    def stays_well_typed(self) -> bool:
        """By its form alone. Only then does "any state" take in every reachable one."""
        steps = self.effects.of_nodes(action.function for action in self.actions)
        return not (self.may_start_out_of_range or steps.may_leave_range)

    def summaries_for(self, claim: Claim) -> Mapping[str, Summary]:
        return self.summaries if claim.uses_summaries else {}

    def loops_for(self, claim: Claim) -> LoopInvariants:
        return {
            loop: (*self.loops.get(loop, ()), *claim.loops.get(loop, ()))
            for loop in (*self.loops, *claim.loops)
        }

    def contracts_for(self, claim: Claim) -> list[Expr]:
        """All the expressions that may ask about the calls made."""
        stated = (each for invariants in self.loops_for(claim).values() for each in invariants)
        counts = (CallCount(IntType(), claim.span, frozenset([key])) for key in claim.excepted)
        return [*claim.expressions, *(invariant.expression for invariant in stated), *counts]

    def entries_of(self, claim: Claim) -> list[Function]:
        """The functions that its runs call directly."""
        steps = [None if claim.from_any else self.init, *(x.function for x in self.steps_of(claim))]
        return [*claim.functions, *filter(None, steps)]

    def steps_of(self, claim: Claim) -> tuple[Action, ...]:
        return self.actions if claim.has_steps else ()

    @property
    def has_words(self) -> bool:
        """Whether some action decodes an instruction word."""
        return bool(self.decoders.of(each.function for each in self.actions))

    def subjects_of(self, claim: Claim) -> list[Function]:
        """Those whose calls it is about: its own, or else the steps."""
        return list(claim.functions or (action.function for action in self.steps_of(claim)))


@dataclass(frozen=True, eq=False)
class InnerCall:
    """What a step calls: a claim's subject, or the function of which that is a wrapper."""

    callee: Function
    positions: tuple[int, ...]  # of the subject's arguments among the callee's

    def own(self, arguments: Sequence[T]) -> tuple[T, ...]:
        return tuple(arguments[at] for at in self.positions)


@dataclass(frozen=True, eq=False)
class Claim:
    kind: Kind
    from_any: bool
    functions: tuple[Function, ...] = ()
    bound: tuple[Local, ...] = ()
    requires: Expr | None = None
    condition: Expr | None = None
    result: Local | None = None
    loops: LoopInvariants = field(default_factory=dict)
    widths: tuple[int, ...] = ()  # the only values of its function's first parameters
    uses_summaries: bool = True  # false for a claim that a summary is true of its body
    from_init: bool = False  # it is about the first state alone
    # By decoder. It is about no call of its subjects in which one gives such a form.
    excepted: Mapping[str, frozenset[int]] = field(default_factory=dict)
    inside: InnerCall | None = None  # it is about the calls that the last step makes of this
    inputs: tuple[Local, ...] = ()  # its functions' arguments, if it is about only some values

    @property
    def has_steps(self) -> bool:
        return not (self.from_any or self.from_init)

    @property
    def is_lemma(self) -> bool:
        """It is about every reachable state."""
        return self.kind.is_about_states and self.has_steps and not self.excepted

    @property
    def parameters(self) -> tuple[Local, ...]:
        return self.inputs or (self.functions[0].arguments if self.functions else ())

    @property
    def fixed(self) -> dict[Local, int]:
        return dict(zip(self.parameters, self.widths, strict=False))

    @property
    def expressions(self) -> list[Expr]:
        return [part for part in (self.requires, self.condition) if part is not None]

    @property
    def span(self) -> Span:
        return self.functions[0].span if self.functions else self.expressions[0].span
