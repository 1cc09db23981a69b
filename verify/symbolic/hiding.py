"""A call whose body the engine leaves out, so that only its type and its effects are known.

Unlike a summary this assumes nothing: the encoding has every behaviour of the real body, failure
included. So a proof carries over, and a model has to be replayed on the real bodies. If it does
not replay, `hidden_calls` says which of them to reveal.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace

from verify.core.effects import EffectAnalysis, Effects, outermost
from verify.core.nodes import ErrorKind, Function
from verify.core.shapes import Shape
from verify.core.types import ArrayType, TupleType
from verify.smt.integers import integer
from verify.smt.logic import and_
from verify.smt.model import Model
from verify.smt.terms import BOOL, INT, Op, Term, bits_sort, postorder
from verify.symbolic.expressions import loose_shape
from verify.symbolic.frame import Frame
from verify.symbolic.ghosts import increase
from verify.symbolic.keys import Key, Role
from verify.symbolic.log import Choice, Failure, Log
from verify.symbolic.summaries import replaced
from verify.symbolic.unknowns import Unknown, constant_length, leaf, unknown
from verify.symbolic.values import Sym, Unsupported

_MOST_INPUTS = 48
_OUTCOME = bits_sort(32)


@dataclass(frozen=True)
class Hiding:
    """Functions are named by their keys. One that the executor is asked to call is never hidden."""

    effects: EffectAnalysis
    hides: Callable[[str], bool]
    safe: Container[str] = frozenset()  # proved not to fail, from any state and arguments
    revealed: frozenset[str] = frozenset()

    def revealing(self, keys: Iterable[str]) -> Hiding:
        return replace(self, revealed=self.revealed.union(keys))

    def covers(self, function: Function, limited: Sequence[str]) -> bool:
        """`limited` are the pending calls with a recursion limit, of which a callee has less."""
        key = function.key
        if function.is_library or key in self.revealed or not self.hides(key):
            return False
        effects = self.effects.of_function(key)
        if effects.throws or effects.may_leave_range:
            return False
        return effects.calls.isdisjoint(limited)


@dataclass(frozen=True)
class HiddenCall:
    """The site of the choice, without values, that marks a hidden call in the log."""

    key: str
    name: Key  # with which the symbols of its outcome begin


@dataclass(slots=True, eq=False)
class HiddenFailure(Failure):
    """Any error inside a hidden callee, whose declaration is the span."""

    key: str


def hidden_calls(log: Log, model: Model, formula: Term | None = None) -> list[str]:
    """The hidden functions that the model's run calls before it stops, in order of last call.

    With a formula, only those on whose outcomes it depends.
    """
    terms = postorder([] if formula is None else [formula])
    # A call's name is one fresh part, or a role and the function.
    used = {term.data[:size] for term in terms if term.op is Op.SYMBOL for size in (1, 2)}
    keys: list[str] = []
    for entry in log.taken(model):
        if not isinstance(entry, Choice):
            break
        site = entry.site
        if isinstance(site, HiddenCall) and (formula is None or site.name in used):
            keys.append(site.key)
    return list(dict.fromkeys(reversed(keys)))[::-1]


def hide(frame: Frame, hiding: Hiding, function: Function, arguments: Sequence[Sym]) -> Sym | None:
    """`frame` is the callee's own. None if its outcome has no encoding, so its body must run."""
    executor, key = frame.executor, function.key
    effects = hiding.effects.of_function(key)
    # Two runs are compared by the way in which their arrays were built, so those must be alike.
    any_value = unknown if executor.settings.shares_outcomes else _lazy_unknown
    start, mark = frame.point(), frame.mark()
    try:
        name, inputs = _identity(frame, function, effects, arguments)
        result_shape = loose_shape(frame, function.result or TupleType(()))
        result = any_value(result_shape, name / Role.RESULT, inputs)
        for place in outermost(effects.writes):
            part = loose_shape(frame, executor.program.globals[place.name].type)
            for field in place.fields:
                part = part.parts[field]
            value = any_value(part, name / Role.WRITES / str(place), inputs)
            frame.write(place.name, replaced(frame.read(place.name), place.fields, value))
    except Unsupported:
        frame.rewind(start, mark)
        return None
    if watched := sorted(effects.calls & executor.watch.keys):
        counts = {inner: leaf(name / Role.CALLS / inner, INT, inputs, 0) for inner in watched}
        executor.watch.note_hidden_calls(frame, counts, executor.fresh_choice("order"))
    frame.entries.append(Choice(frame.path, HiddenCall(key, name), ()))
    if key not in hiding.safe:
        fails = and_(frame.path, leaf(name / Role.FAILS, BOOL, inputs))
        frame.entries.append(HiddenFailure(fails, ErrorKind.ASSERTION, function.span, key))
    return result


def _identity(
    frame: Frame, function: Function, effects: Effects, arguments: Sequence[Sym]
) -> tuple[Key, tuple[Term, ...]]:
    """A name and inputs for the outcome. Calls that agree on both have the same one."""
    executor = frame.executor
    is_shared = executor.is_sharing(frame)
    if effects.chooses and not is_shared:
        return executor.fresh_choice(function.name), ()
    variables = executor.program.globals
    state = [frame.read(name) for name in sorted(effects.reads) if variables[name].mutable]
    inputs = executor.equality.arguments([*arguments, *state])
    if effects.chooses:
        inputs += (increase(frame, f"$occurrences {function.key}", integer(1)),)
    if len(inputs) > _MOST_INPUTS and not is_shared:
        # The executor still remembers the call, for the very same arguments and state.
        return executor.fresh(function.name), ()
    name = Key.of(Role.HIDDEN, function.key)
    # One term stands for the inputs, so that each leaf of the outcome need not repeat them.
    return name, (leaf(name, _OUTCOME, inputs),) if len(inputs) > 1 else inputs


def _lazy_unknown(shape: Shape[Term], name: Key, args: tuple[Term, ...]) -> Sym:
    """Even a short array costs nothing until it is read."""
    if isinstance(shape.type, ArrayType) and constant_length(shape):
        return Unknown(constant_length(shape), shape.element, name, args)
    if not shape.parts or shape.sizes:
        return unknown(shape, name, args)
    return {key: _lazy_unknown(part, name / key, args) for key, part in shape.parts.items()}
