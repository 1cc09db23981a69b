"""Work out constants while checking, by running pure code."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from verify.asl import intsets
from verify.asl.build import COMPARISONS
from verify.asl.limits import CONSTANT_SIZE, CONSTANT_STEPS, NESTING
from verify.core import nodes
from verify.core.nodes import BinaryOp as Op
from verify.core.nodes import ErrorKind, Expr, Function, Local
from verify.core.shapes import size_of_value
from verify.core.types import ArrayType, BitsType, IntType, TupleType, Type
from verify.errors import InputError
from verify.source import Span

Frame = dict[Local, Any]


class Vector(NamedTuple):
    value: int
    width: int


def _vector(value: int, width: int) -> Vector:
    return Vector(value & ((1 << width) - 1), width)


def _signed(vector: Vector) -> int:
    return vector.value - ((vector.value << 1) & (1 << vector.width))


def _text(value: object) -> str:
    if isinstance(value, Vector):
        return "0x" + (f"{value.value:0{(value.width + 3) // 4}x}" if value.width else "")
    return str(value).upper() if isinstance(value, bool) else str(value)


def _size(value: object) -> int:
    if isinstance(value, Vector):
        return value.width
    if isinstance(value, int | Fraction):
        return value.numerator.bit_length() + value.denominator.bit_length() - 1
    return 8 * len(value) if isinstance(value, str) else 0


_NATIVE: dict[str, Callable[[Any], object]] = {
    "UInt": lambda vector: vector.value,
    "SInt": _signed,
    "FloorLog2": lambda value: value.bit_length() - 1 if value > 0 else None,
    "RoundDown": math.floor,
    "RoundUp": math.ceil,
    "RoundTowardsZero": math.trunc,
    "Real": Fraction,
}
_PLAIN: dict[Op, Callable[[Any, Any], Any]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.REAL_DIV: operator.truediv,
    Op.POW: operator.pow,
    Op.AND: operator.and_,
    Op.OR: operator.or_,
    Op.XOR: operator.xor,
}


class _ReturnedError(Exception):
    """Carries a function's result out of its body."""


class Evaluator:
    """Evaluates one expression. Arrays and tuples are tuples, and records are dicts."""

    def __init__(self, function: Callable[[str], Function], span: Span) -> None:
        self._function = function
        self._span = span
        self._steps = 0
        self._calls: list[Function] = []

    def constant(self, expr: Expr) -> nodes.Literal:
        value = self._value(expr, {})
        return nodes.Literal(
            expr.type, expr.span, value.value if isinstance(value, Vector) else value
        )

    def _require(self, holds: object, kind: ErrorKind, span: Span) -> None:
        if not holds:
            hint = f"it fails at {span}" if self._calls and not self._calls[-1].is_library else None
            raise InputError(f"cannot evaluate this constant: {kind.value}", self._span, hint)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        CONSTANT_STEPS.enforce(self._steps, self._span)

    def _afford(self, bits: int) -> None:
        CONSTANT_SIZE.enforce(bits, self._span)
        self._spend((bits >> 11) ** 2 // 2 + (bits >> 12))

    def _value(self, expr: Expr, frame: Frame) -> Any:
        self._spend(1)
        match expr:
            case nodes.Literal(type=BitsType(), value=int(value)):
                return Vector(value, self._value(size_of_value(expr.type), frame))
            case nodes.Literal():
                return expr.value
            case nodes.LocalRef() if expr.local in frame:
                return frame[expr.local]
            case nodes.Binary():
                return self._binary(expr, frame)
            case nodes.Unary():
                operand = self._value(expr.operand, frame)
                if isinstance(operand, Vector):
                    return _vector(~operand.value, operand.width)
                return not operand if isinstance(operand, bool) else -operand
            case nodes.Conditional():
                return self._value(
                    expr.then if self._value(expr.condition, frame) else expr.otherwise, frame
                )
            case nodes.Let():
                frame[expr.local] = self._value(expr.value, frame)
                return self._value(expr.body, frame)
            case nodes.Call():
                return self._call(
                    expr, [self._value(argument, frame) for argument in expr.arguments]
                )
            case nodes.Slice():
                subject, joined = self._value(expr.subject, frame), Vector(0, 0)
                bits = subject.value if isinstance(subject, Vector) else subject
                for low, length in self._ranges(expr, subject, frame):
                    joined = Vector(
                        joined.value << length | _vector(bits >> low, length).value,
                        joined.width + length,
                    )
                return joined
            case nodes.Index():
                array = self._value(expr.subject, frame)
                return array[self._position(expr, array, frame)]
            case nodes.Field():
                return self._value(expr.subject, frame)[expr.name]
            case nodes.Item():
                return self._value(expr.subject, frame)[expr.position]
            case nodes.MakeTuple():
                return tuple([self._value(item, frame) for item in expr.items])
            case nodes.MakeRecord():
                return {name: self._value(value, frame) for name, value in expr.fields}
            case nodes.MakeArray(type=ArrayType(length=length)):
                count = self._value(length, frame)
                self._require(count >= 0, ErrorKind.INDEX, expr.span)
                self._spend(count >> 8)
                return (self._value(expr.element, frame),) * count
            case nodes.Unproved():
                return self._value(expr.subject, frame)
            case nodes.Cast():
                subject = self._value(expr.subject, frame)
                self._require(self._fits(subject, expr.type, frame), ErrorKind.CAST, expr.span)
                return subject
        raise InputError("this must be a constant", expr.span)

    def _binary(self, expr: nodes.Binary, frame: Frame) -> Any:
        op, left = expr.op, self._value(expr.left, frame)
        if op in (Op.AND_THEN, Op.OR_ELSE, Op.IMPLIES):
            decided = left == (op is Op.OR_ELSE)
            return op is not Op.AND_THEN if decided else self._value(expr.right, frame)
        right = self._value(expr.right, frame)
        if op in COMPARISONS:
            return COMPARISONS[op](left, right)
        if isinstance(left, int) and isinstance(right, int) and op is not Op.JOIN:
            self._require(intsets.is_defined(op, left, right), ErrorKind.ARITHMETIC, expr.span)
            self._afford(intsets.result_bits(op, left, right))
            return intsets.ARITHMETIC[op](left, right)
        self._afford(_size(left) * abs(right) if op is Op.POW else _size(left) + _size(right))
        if op is Op.JOIN:
            return _text(left) + _text(right)
        if op is Op.CONCAT:
            return Vector(left.value << right.width | right.value, left.width + right.width)
        if isinstance(left, Vector):
            other = right.value if isinstance(right, Vector) else right
            return _vector(_PLAIN[op](left.value, other), left.width)
        undefined = (op is Op.REAL_DIV and right == 0) or (op is Op.POW and left == 0 and right < 0)
        self._require(not undefined, ErrorKind.ARITHMETIC, expr.span)
        return _PLAIN[op](left, right)

    def _ranges(self, expr: nodes.Slice, subject: object, frame: Frame) -> list[tuple[int, int]]:
        ranges = [
            (self._value(part.low, frame), self._value(part.length, frame)) for part in expr.ranges
        ]
        for low, length in ranges:
            inside = not isinstance(subject, Vector) or low + max(length, 1) <= subject.width
            self._require(low >= 0 and length >= 0 and inside, ErrorKind.SLICE, expr.span)
        self._afford(sum(length for _, length in ranges))
        return ranges

    def _position(self, expr: nodes.Index, array: tuple[object, ...], frame: Frame) -> int:
        position: int = self._value(expr.index, frame)
        self._require(0 <= position < len(array), ErrorKind.INDEX, expr.span)
        return position

    def _fits(self, value: Any, wanted: Type, frame: Frame) -> bool:
        if isinstance(wanted, IntType) and wanted.ranges is not None:
            ends = [[self._value(end, frame) for end in pair] for pair in wanted.ranges]
            return any(low <= value <= high for low, high in ends)
        if isinstance(wanted, BitsType):
            return bool(value.width == self._value(wanted.width, frame))
        items = wanted.items if isinstance(wanted, TupleType) else ()
        return all(self._fits(value[position], item, frame) for position, item in enumerate(items))

    def _call(self, expr: nodes.Call, arguments: list[object]) -> object:
        function = self._function(expr.callee)
        if function.is_library and function.name in _NATIVE:
            result = _NATIVE[function.name](arguments[-1])
            self._require(result is not None, ErrorKind.ASSERTION, expr.span)
            return result
        frame = dict(zip(function.arguments, arguments, strict=True))
        self._calls.append(function)
        NESTING.enforce(len(self._calls), self._span)
        if function.recursion_limit is not None:
            allowed = self._calls.count(function) <= self._value(function.recursion_limit, frame)
            self._require(allowed, ErrorKind.RECURSION_LIMIT, expr.span)
        try:
            self._run(function.body, frame)
        except _ReturnedError as returned:
            return returned.args[0]
        finally:
            self._calls.pop()
        return None

    def _run(self, block: nodes.Block, frame: Frame) -> None:
        self._spend(1)
        for statement in block:
            match statement:
                case nodes.Declare():
                    frame[statement.local] = self._value(statement.value, frame)
                case nodes.Assign():
                    self._store(statement.target, self._value(statement.value, frame), frame)
                case nodes.Evaluate():
                    self._value(statement.value, frame)
                case nodes.Return():
                    raise _ReturnedError(statement.value and self._value(statement.value, frame))
                case nodes.If():
                    self._run(
                        statement.then
                        if self._value(statement.condition, frame)
                        else statement.otherwise,
                        frame,
                    )
                case nodes.Assert():
                    self._require(
                        self._value(statement.condition, frame), ErrorKind.ASSERTION, statement.span
                    )
                case nodes.Fail():
                    self._require(False, statement.kind, statement.span)
                case nodes.For() | nodes.While():
                    self._loop(statement, frame)
                case nodes.Try():  # pure code cannot throw
                    self._run(statement.body, frame)

    def _loop(self, loop: nodes.For | nodes.While, frame: Frame) -> None:
        limit = math.inf if loop.limit is None else self._value(loop.limit, frame)
        passes = 0
        if isinstance(loop, nodes.For):
            step = -1 if loop.descending else 1
            for index in range(
                self._value(loop.first, frame), self._value(loop.last, frame) + step, step
            ):
                passes += 1
                self._require(passes <= limit, ErrorKind.LOOP_LIMIT, loop.span)
                frame[loop.index] = index
                self._run(loop.body, frame)
            return
        while not (passes or loop.test_first) or self._value(loop.condition, frame):
            passes += 1
            self._require(passes <= limit, ErrorKind.LOOP_LIMIT, loop.span)
            self._run(loop.body, frame)

    def _store(self, place: Expr, value: Any, frame: Frame) -> None:
        if isinstance(place, nodes.LocalRef):
            frame[place.local] = value
            return
        assert isinstance(place, nodes.Field | nodes.Index | nodes.Slice)
        whole = self._value(place.subject, frame)
        if isinstance(place, nodes.Field):
            whole = whole | {place.name: value}
        elif isinstance(place, nodes.Index):
            position = self._position(place, whole, frame)
            self._spend(len(whole) >> 8)
            whole = (*whole[:position], value, *whole[position + 1 :])
        else:
            bits, rest, written = whole.value, value.value, 0
            for low, length in reversed(self._ranges(place, whole, frame)):
                mask = ((1 << length) - 1) << low
                self._require(not mask & written, ErrorKind.SLICE, place.span)
                bits, rest, written = (
                    bits & ~mask | rest << low & mask,
                    rest >> length,
                    written | mask,
                )
            whole = Vector(bits, whole.width)
        self._store(place.subject, whole, frame)
