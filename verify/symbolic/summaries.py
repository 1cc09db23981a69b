"""A call whose body is replaced by its summary."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.annotations import Summary
from verify.core.effects import Place
from verify.core.shapes import Shape
from verify.core.types import IntType, TupleType
from verify.smt.integers import integer
from verify.smt.logic import not_
from verify.smt.terms import INT, Term
from verify.symbolic.expressions import evaluate, loose_shape
from verify.symbolic.frame import Frame, Halt
from verify.symbolic.ghosts import increase
from verify.symbolic.keys import Key, Role
from verify.symbolic.log import Choice, is_stop
from verify.symbolic.unknowns import leaf, unknown
from verify.symbolic.values import Sym, as_term

_COUNT: Shape[Term] = Shape(IntType())


def stand_in(frame: Frame, summary: Summary, arguments: Sequence[Sym]) -> Sym:
    """`frame` is the callee's own.

    The choice that is logged holds the result, then each modified place, then how often each
    watched function that the body can reach was called.
    """
    executor, function = frame.executor, summary.function
    if summary.is_pure or executor.is_sharing(frame):
        name = Key.of(Role.SUMMARY, function.key)
        inputs = executor.equality.arguments([*arguments, *map(frame.read, summary.reads)])
        if not summary.is_pure:
            inputs += (increase(frame, f"$occurrences {function.key}", integer(1)),)
    else:
        name, inputs = executor.fresh_choice(function.name), ()
    result_shape = loose_shape(frame, function.result or TupleType(()))
    chosen = [(unknown(result_shape, name / Role.RESULT, inputs), result_shape)]
    for place in summary.modifies:
        part = loose_shape(frame, executor.program.globals[place.name].type)
        for field in place.fields:
            part = part.parts[field]
        chosen.append((unknown(part, name / Role.WRITES / str(place), inputs), part))
        _overwrite(frame, place, chosen[-1][0])
    hidden = sorted(summary.calls & executor.watch.keys)
    counts = {key: leaf(name / Role.CALLS / key, INT, inputs, 0) for key in hidden}
    if counts:
        executor.watch.note_hidden_calls(frame, counts, executor.fresh_choice("order"))
    chosen += [(count, _COUNT) for count in counts.values()]
    frame.entries.append(Choice(frame.path, function.key, tuple(chosen)))
    _assume_ensures(frame, summary, chosen[0][0])
    return chosen[0][0]


def replaced(whole: Sym, fields: Sequence[str], part: Sym) -> Sym:
    if not fields:
        return part
    assert isinstance(whole, dict)
    return {**whole, fields[0]: replaced(whole[fields[0]], fields[1:], part)}


def _overwrite(frame: Frame, place: Place, value: Sym) -> None:
    whole = replaced(frame.read(place.name), place.fields, value) if place.fields else value
    frame.write(place.name, whole)


def _assume_ensures(frame: Frame, summary: Summary, result: Sym) -> None:
    ensures = summary.ensures
    if ensures is None:
        return
    inner = frame.subframe(ensures.span)
    if summary.result is not None:
        inner.locals[summary.result] = result
    end = inner.attempt(lambda: evaluate(inner, ensures))
    log = inner.finished_log()
    reason = f"the summary of {summary.function.name} cannot always be evaluated"
    frame.rely_on(not_(log.stops(is_stop)), reason, ensures.span)
    if end is None:
        raise Halt
    frame.include(log)
    frame.assume(as_term(end.value))
