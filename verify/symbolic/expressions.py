"""Evaluating expressions, and storing into the places that they name."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import combinations
from typing import Any

from verify import tuning
from verify.core import nodes
from verify.core.nodes import BinaryOp, ErrorKind, Expr
from verify.core.shapes import Shape, loose_shape_of, shape_of, size_of_value
from verify.core.types import BitsType, Type
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, any_of, eq, not_, or_
from verify.smt.tactics import Tactic
from verify.smt.terms import FALSE, INT, TRUE, Term
from verify.source import Span
from verify.symbolic import bits, operators
from verify.symbolic.conversion import lift
from verify.symbolic.frame import Frame, Halt
from verify.symbolic.ghosts import is_ghost
from verify.symbolic.log import Choice, Gap, Log, Nested, is_gap
from verify.symbolic.products import low_half
from verify.symbolic.unknowns import constant_length, in_ranges, is_inhabited, leaf
from verify.symbolic.values import Array, Ragged, Sym, Unsupported, as_array, as_term, filled

_Range = tuple[Term, Term]  # the lowest bit, and the length
_SHORT_CIRCUITS = BinaryOp.AND_THEN, BinaryOp.OR_ELSE, BinaryOp.IMPLIES


def evaluate(frame: Frame, node: Expr) -> Sym:
    return _EVALUATORS[type(node)](frame, node)


def scalar(frame: Frame, node: Expr) -> Term:
    return as_term(_EVALUATORS[type(node)](frame, node))


def shape(frame: Frame, type_: Type) -> Shape[Term]:
    return shape_of(type_, lambda node: scalar(frame, node))


def loose_shape(frame: Frame, type_: Type) -> Shape[Term]:
    """The shape of a value that exists already. A bound that may fail to evaluate is left out."""

    def size(node: Expr) -> Term:
        value, log = _on_its_own(frame, node)
        if log.stops(is_gap) is not FALSE:
            raise Unsupported("a width or a length that cannot always be worked out")
        return value

    def bound(node: Expr) -> Term | None:
        value, log = _on_its_own(frame, node)
        return None if log.entries else value

    return loose_shape_of(type_, size, bound)


def _on_its_own(frame: Frame, node: Expr) -> tuple[Term, Log]:
    """An integer in a type, and the log that has to pass for it to have that value."""
    inner = frame.subframe(node.span)
    with frame.executor.aside():
        end = inner.attempt(lambda: evaluate(inner, node))
    if end is None:
        return integer(0), Log.of(inner.finished_log(), FALSE)
    return as_term(end.value), inner.finished_log()


def _literal(frame: Frame, node: nodes.Literal) -> Sym:
    if (value := frame.executor.literals.get(node)) is not None:
        return value
    if isinstance(node.type, BitsType):
        size = size_of_value(node.type)
        assert isinstance(node.value, int)
        width = _width(frame, scalar(frame, size), node.span)
        value = operators.low_bits(frame, integer(node.value), width)
        if not isinstance(size, nodes.Literal):
            return value
    else:
        value = lift(node.value, Shape(node.type))
    frame.executor.literals[node] = value
    return value


def _width(frame: Frame, width: Term, span: Span) -> Term:
    if not width.is_const:
        width = frame.at_most(width, tuning.MAX_UNKNOWN_WIDTH, "a width that depends on data", span)
    return integers.narrow(width, 0, max(0, width.high))


def _binary(frame: Frame, node: nodes.Binary) -> Sym:
    left = evaluate(frame, node.left)
    if node.op not in _SHORT_CIRCUITS:
        return operators.binary(frame, node, left, evaluate(frame, node.right))
    matters = not_(as_term(left)) if node.op is BinaryOp.OR_ELSE else as_term(left)
    otherwise = FALSE if node.op is BinaryOp.AND_THEN else TRUE
    return frame.fork(
        matters, lambda: evaluate(frame, node.right), lambda: otherwise, assigns_locals=False
    )


def _conditional(frame: Frame, node: nodes.Conditional) -> Sym:
    return frame.fork(
        scalar(frame, node.condition),
        lambda: evaluate(frame, node.then),
        lambda: evaluate(frame, node.otherwise),
        assigns_locals=False,
    )


def _let(frame: Frame, node: nodes.Let) -> Sym:
    value = evaluate(frame, node.value)
    frame.locals[node.local] = value
    return evaluate(frame, node.body)


def _call(frame: Frame, node: nodes.Call) -> Sym:
    arguments = [evaluate(frame, argument) for argument in node.arguments]
    return frame.executor.call_from(frame, node.callee, arguments, node.span)


def _raw_ranges(frame: Frame, node: nodes.Slice) -> list[_Range]:
    return [(scalar(frame, part.low), scalar(frame, part.length)) for part in node.ranges]


def _checked_range(frame: Frame, part: _Range, width: Term | None, span: Span) -> _Range:
    """An integer has no `width`. Even an empty range has to start at a bit that exists."""
    low, length = part
    is_fixed = low.is_const and length.is_const
    if is_fixed and width is not None and 0 <= low.data < low.data + length.data <= width.low:
        return part
    legal = and_(integers.le(integer(0), low), integers.le(integer(0), length))
    if width is not None:
        inside = and_(integers.lt(low, width), integers.le(integers.add(low, length), width))
        legal = and_(legal, inside)
    frame.require(legal, ErrorKind.SLICE, span)
    if width is not None:
        low, length = integers.narrow(low, 0, width.high), integers.narrow(length, 0, width.high)
    elif not low.is_const:
        low = frame.at_most(low, tuning.MAX_UNKNOWN_WIDTH, "a position in an integer", span)
    return integers.narrow(low, 0, low.high), _width(frame, length, span)


def _is_in_low_half(subject: Sym, end: int) -> bool:
    return (
        isinstance(subject, Term)
        and max(tuning.MIN_TRUNCATED_PRODUCT_WIDTH, 2 * end)
        <= subject.width
        <= tuning.MAX_FLAT_WIDTH
    )


def _read_ranges(frame: Frame, node: nodes.Slice, subject: Sym, raw: list[_Range]) -> Sym:
    width = bits.width_of(subject) if isinstance(node.subject.type, BitsType) else None
    parts: list[Sym] = []
    for low, length in (_checked_range(frame, part, width, node.span) for part in raw):
        source, end = subject, low.high + length.high
        if width is None:
            source = operators.low_bits(frame, as_term(subject), integer(end))
        elif _is_in_low_half(subject, end) and frame.executor.uses(Tactic.MODULAR_ARITHMETIC):
            source = low_half(as_term(subject))
        parts.append(bits.read(source, low, length))
    return reduce(bits.concat, parts)


def _slice(frame: Frame, node: nodes.Slice) -> Sym:
    subject = evaluate(frame, node.subject)
    return _read_ranges(frame, node, subject, _raw_ranges(frame, node))


def _checked_index(frame: Frame, array: Array, index: Term, span: Span) -> Term:
    if index.low >= 0 and index.high < array.length:
        return index
    inside = integers.within(index, 0, array.length - 1) if array.length else FALSE
    frame.require(inside, ErrorKind.INDEX, span)
    return integers.narrow(index, 0, array.length - 1)


def _index(frame: Frame, node: nodes.Index) -> Sym:
    array = as_array(evaluate(frame, node.subject))
    return array.get(_checked_index(frame, array, scalar(frame, node.index), node.span))


def _part(frame: Frame, node: nodes.Field | nodes.Item) -> Sym:
    whole = evaluate(frame, node.subject)
    assert isinstance(whole, dict)
    return whole[_key(node)]


def _key(node: nodes.Field | nodes.Item) -> str | int:
    return node.name if isinstance(node, nodes.Field) else node.position


def _make_array(frame: Frame, node: nodes.MakeArray) -> Sym:
    element = evaluate(frame, node.element)
    made = shape(frame, node.type)
    frame.require(integers.le(integer(0), made.size), ErrorKind.EMPTY_TYPE, node.span)
    return filled(constant_length(made), element)


def _cast(frame: Frame, node: nodes.Cast) -> Sym:
    value = evaluate(frame, node.subject)
    return _converted(frame, value, shape(frame, node.type), node.span)


def _converted(frame: Frame, value: Sym, target: Shape[Term], span: Span) -> Sym:
    if target.ranges is not None:
        frame.require(in_ranges(as_term(value), target.ranges), ErrorKind.CAST, span)
        least = min(low.low for low, _ in target.ranges)
        return integers.narrow(as_term(value), least, max(high.high for _, high in target.ranges))
    if isinstance(target.type, BitsType):
        frame.require(eq(bits.width_of(value), target.size), ErrorKind.CAST, span)
        is_settled = isinstance(value, Ragged) and target.size.is_const
        return bits.cut_to(bits.flatten(value), target.size) if is_settled else value
    if isinstance(value, dict) and 0 in value:
        return {
            key: _converted(frame, value[key], part, span) for key, part in target.parts.items()
        }
    return value


def _unproved(frame: Frame, node: nodes.Unproved) -> Sym:
    """A proof must show that it fits, and a search goes on with the real value either way."""
    value = evaluate(frame, node.subject)
    misfit = and_(frame.path, _misfits(frame, value, shape_of(node.type, lambda bound: bound)))
    if misfit is not FALSE:
        gap = Gap(misfit, "a value is not shown to lie in its declared range", node.span)
        frame.entries.append(Nested(TRUE, Log((gap,)), aside=True))
    return value


def _misfits(frame: Frame, value: Sym, target: Shape[Expr]) -> Term:
    """A long array is judged by one element, which the solver picks."""
    if target.ranges is not None:
        # Bounds that may fail here can be constants to a caller, which then relies on them.
        ends = [(_on_its_own(frame, low), _on_its_own(frame, high)) for low, high in target.ranges]
        fits = in_ranges(as_term(value), tuple((low, high) for (low, _), (high, _) in ends))
        return Log.of(*(log for pair in ends for _, log in pair)).reaches(is_gap, not_(fits))
    if isinstance(value, dict):
        return any_of(_misfits(frame, value[key], part) for key, part in target.parts.items())
    if isinstance(value, Array) and target.parts and value.length:
        index = leaf(frame.executor.fresh("at"), INT, (), 0, value.length - 1)
        return _misfits(frame, value.get(index), target.element)
    return FALSE


def _arbitrary(frame: Frame, node: nodes.Arbitrary) -> Sym:
    wanted = shape(frame, node.type)
    frame.require(is_inhabited(wanted), ErrorKind.EMPTY_TYPE, node.span)
    value = frame.executor.choose(frame, node, wanted)
    frame.entries.append(Choice(frame.path, node, ((value, wanted),)))
    return value


def _old(frame: Frame, subject: Expr) -> Sym:
    earlier = frame.subframe(subject.span)
    earlier.writes = {}
    end = earlier.attempt(lambda: evaluate(earlier, subject))
    frame.include(earlier.finished_log())
    if end is None:
        raise Halt
    return end.value


def _unchanged(frame: Frame, node: nodes.Unchanged) -> Sym:
    equal = frame.executor.equality.equal
    if node.subjects:
        return all_of(equal(evaluate(frame, e), _old(frame, e)) for e in node.subjects)
    writes = frame.writes
    try:
        for target, value in node.excepted:
            assign(frame, target, evaluate(frame, value))
        written = (name for name in frame.writes if not is_ghost(name))
        return all_of(equal(frame.read(name), frame.read_at_entry(name)) for name in written)
    finally:
        frame.writes = writes


_EVALUATORS: dict[type, Callable[[Frame, Any], Sym]] = {
    nodes.Literal: _literal,
    nodes.LocalRef: lambda frame, node: frame.locals[node.local],
    nodes.GlobalRef: lambda frame, node: frame.executor.read_global(frame, node.name),
    nodes.Unary: lambda frame, node: operators.unary(node, evaluate(frame, node.operand)),
    nodes.Binary: _binary,
    nodes.Conditional: _conditional,
    nodes.Let: _let,
    nodes.Call: _call,
    nodes.Slice: _slice,
    nodes.Index: _index,
    nodes.Field: _part,
    nodes.Item: _part,
    nodes.MakeTuple: lambda frame, node: {n: evaluate(frame, e) for n, e in enumerate(node.items)},
    nodes.MakeRecord: lambda frame, node: {name: evaluate(frame, e) for name, e in node.fields},
    nodes.MakeArray: _make_array,
    nodes.Cast: _cast,
    nodes.Unproved: _unproved,
    nodes.Arbitrary: _arbitrary,
    nodes.Old: lambda frame, node: _old(frame, node.subject),
    nodes.Unchanged: _unchanged,
    nodes.CallCount: lambda frame, node: frame.executor.watch.count(frame, node.callees),
    nodes.CalledBefore: lambda frame, node: frame.executor.watch.in_order(frame, node),
}


_PARTS = nodes.Field, nodes.Item, nodes.Index, nodes.Slice


def assign(frame: Frame, target: Expr, value: Sym) -> None:
    steps: list[tuple[Expr, Any]] = []
    while isinstance(target, _PARTS):
        steps.insert(0, (target, None))
        target = target.subject
    for position, (step, _) in enumerate(steps):
        if isinstance(step, nodes.Index):
            steps[position] = step, scalar(frame, step.index)
        elif isinstance(step, nodes.Slice):
            steps[position] = step, _raw_ranges(frame, step)
    if steps:
        value = _updated(frame, evaluate(frame, target), steps, value)
    if isinstance(target, nodes.LocalRef):
        frame.locals[target.local] = value
    else:
        assert isinstance(target, nodes.GlobalRef)
        frame.write(target.name, value)


def _updated(frame: Frame, whole: Sym, steps: list[tuple[Expr, Any]], value: Sym) -> Sym:
    (step, operand), rest = steps[0], steps[1:]
    if isinstance(step, nodes.Field | nodes.Item):
        assert isinstance(whole, dict)
        key = _key(step)
        return {**whole, key: _updated(frame, whole[key], rest, value) if rest else value}
    if isinstance(step, nodes.Index):
        array = as_array(whole)
        index = _checked_index(frame, array, operand, step.span)
        return array.put(index, _updated(frame, array.get(index), rest, value) if rest else value)
    assert isinstance(step, nodes.Slice)
    if rest:
        value = _updated(frame, _read_ranges(frame, step, whole, operand), rest, value)
    ranges = [_checked_range(frame, part, bits.width_of(whole), step.span) for part in operand]
    frame.require(
        all_of(_apart(*pair) for pair in combinations(ranges, 2)), ErrorKind.SLICE, step.span
    )
    taken = integer(0)
    for low, length in reversed(ranges):
        whole = bits.write(
            whole, low, value if len(ranges) == 1 else bits.read(value, taken, length)
        )
        taken = integers.add(taken, length)
    return whole


def _apart(a: _Range, b: _Range) -> Term:
    either_is_empty = or_(eq(a[1], integer(0)), eq(b[1], integer(0)))
    ordered = or_(integers.le(integers.add(*a), b[0]), integers.le(integers.add(*b), a[0]))
    return or_(either_is_empty, ordered)
