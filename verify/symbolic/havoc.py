"""Calls whose bodies the engine leaves out: their results and writes become unknowns.

A *summary* says what else holds of those, and that the call does not fail. A *hidden* call assumes
only proved lemmas: it has every behaviour of the real body, failure included. So a proof carries
over, and a model has to be replayed on the real bodies.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass

from verify import tuning
from verify.core.annotations import Summary
from verify.core.effects import Effects, Place, outermost
from verify.core.nodes import ErrorKind, Expr, Function
from verify.core.shapes import Shape
from verify.core.types import ArrayType, IntType, TupleType
from verify.smt.integers import integer
from verify.smt.logic import and_, any_of, implies, not_, or_
from verify.smt.model import Model
from verify.smt.terms import BOOL, INT, TRUE, Op, Term, bits_sort, postorder
from verify.symbolic.annotations import aside, guessed, truth
from verify.symbolic.expressions import evaluate, loose_shape
from verify.symbolic.frame import Frame, Halt
from verify.symbolic.ghosts import increase
from verify.symbolic.keys import Key, Role
from verify.symbolic.log import Choice, Failure, Log, is_gap, is_stop
from verify.symbolic.unknowns import Unknown, constant_length, leaf, unknown
from verify.symbolic.values import Sym, Unsupported, as_term

_OUTCOME = bits_sort(32)
_COUNT: Shape[Term] = Shape(IntType())

_AnyValue = Callable[[Shape[Term], Key, tuple[Term, ...]], Sym]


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


def _havoc(
    frame: Frame,
    function: Function,
    places: Iterable[Place],
    callees: Set[str],
    name: Key,
    inputs: tuple[Term, ...],
    any_value: _AnyValue,
) -> list[tuple[Sym, Shape[Term]]]:
    """The result, each place, and how often each watched function among `callees` was called."""
    executor = frame.executor
    shape = loose_shape(frame, function.result or TupleType(()))
    chosen = [(any_value(shape, name / Role.RESULT, inputs), shape)]
    for place in places:
        shape = loose_shape(frame, place.type_in(executor.program))
        part = any_value(shape, name / Role.WRITES / str(place), inputs)
        chosen.append((part, shape))
        whole = place.replaced(frame.read(place.name), part) if place.fields else part
        frame.write(place.name, whole)
    watched = sorted(callees & executor.watch.keys)
    counts = {key: leaf(name / Role.CALLS / key, INT, inputs, 0) for key in watched}
    if counts:
        executor.watch.note_hidden_calls(frame, counts, executor.fresh_choice("order"))
    return chosen + [(count, _COUNT) for count in counts.values()]


def stand_in(frame: Frame, summary: Summary, arguments: Sequence[Sym]) -> Sym:
    """`frame` is the callee's own."""
    executor, function = frame.executor, summary.function
    if summary.is_pure or executor.is_sharing(frame):
        name = Key.of(Role.SUMMARY, function.key)
        inputs = executor.equality.arguments([*arguments, *map(frame.read, summary.reads)])
        if not summary.is_pure:
            inputs += (increase(frame, f"$occurrences {function.key}", integer(1)),)
    else:
        name, inputs = executor.fresh_choice(function.name), ()
    chosen = _havoc(frame, function, summary.modifies, summary.calls, name, inputs, unknown)
    frame.entries.append(Choice(frame.path, function.key, tuple(chosen)))
    _assume_ensures(frame, summary, chosen[0][0])
    return chosen[0][0]


def _assume_ensures(frame: Frame, summary: Summary, result: Sym) -> None:
    ensures = summary.ensures
    if ensures is None:
        return
    inner = frame.subframe(ensures.span)
    if summary.result is not None:
        inner.locals[summary.result] = result
    with frame.executor.aside():
        end = inner.attempt(lambda: evaluate(inner, ensures))
    log = inner.finished_log()
    reason = f"the summary of {summary.function.name} cannot always be evaluated"
    frame.rely_on(not_(log.stops(is_stop)), reason, ensures.span)
    if end is None:
        raise Halt
    frame.include(log)
    frame.assume(as_term(end.value))


def hide(
    frame: Frame, function: Function, arguments: Sequence[Sym], limited: Sequence[str]
) -> Sym | None:
    """None if its body must run, because unknowns would not admit all that it can do.

    `frame` is the callee's own, and `limited` are the pending calls that have a recursion limit.
    """
    executor, settings, key = frame.executor, frame.executor.settings, function.key
    # A lemma rests on induction over a run's calls, from a state with every global declared.
    lemmas = () if executor.is_aside else settings.lemmas.get(key, ())
    effects = executor.effects.of_function(key)
    # Pending calls bring a recursion limit nearer, so the call may fail where it else would not.
    is_deep = not effects.calls.isdisjoint(limited)
    if (
        effects.throws
        or effects.may_leave_range
        or (is_deep and key not in settings.lemmas)
        or not effects.calls.isdisjoint(settings.summaries)
        # Compared runs match their choices by counting them, and these would go uncounted.
        or (effects.chooses and settings.shares_outcomes)
    ):
        return None
    # Two runs are compared by the way in which their arrays were built, so those must be alike.
    any_value = unknown if settings.shares_outcomes else _lazy_unknown
    applies = {lemma: meets(frame, lemma.requires) for lemma in lemmas}
    start, mark, places = frame.point(), frame.mark(), outermost(effects.writes)
    try:
        name, inputs = _identity(frame, function, effects, arguments)
        chosen = _havoc(frame, function, places, effects.calls, name, inputs, any_value)
    except Unsupported:
        frame.rewind(start, mark)
        return None
    frame.entries.append(Choice(frame.path, HiddenCall(key, name), ()))
    if is_deep or key not in settings.safe:
        fails = leaf(executor.fresh("deep") if is_deep else name / Role.FAILS, BOOL, inputs)
        is_safe = any_of(applies[each] for each in lemmas if not (each.ensures or is_deep))
        fails = and_(frame.path, and_(fails, not_(is_safe)))
        frame.entries.append(HiddenFailure(fails, ErrorKind.ASSERTION, function.span, key))
    result = chosen[0][0]
    for lemma in lemmas:
        if lemma.ensures is not None:
            log, value = aside(frame, result, lemma.ensures, lemma.result)
            frame.assume(implies(applies[lemma], or_(log.stops(is_gap), truth(log, value))))
    if key in settings.lemmas and not executor.is_aside:
        frame.assume(guessed(frame, None, result, is_checked=False))
    return result


def meets(frame: Frame, requires: Expr | None) -> Term:
    if requires is None:
        return TRUE
    log, value = aside(frame, None, requires, None)
    return and_(log.passes(), truth(log, value))


def _identity(
    frame: Frame, function: Function, effects: Effects, arguments: Sequence[Sym]
) -> tuple[Key, tuple[Term, ...]]:
    """A name and inputs for the outcome. Calls that agree on both have the same one."""
    executor = frame.executor
    if effects.chooses:
        return executor.fresh_choice(function.name), ()
    variables = executor.program.globals
    state = [frame.read(name) for name in sorted(effects.reads) if variables[name].mutable]
    inputs = executor.equality.arguments([*arguments, *state])
    if len(inputs) > tuning.MAX_HIDDEN_INPUTS and not executor.is_sharing(frame):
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
