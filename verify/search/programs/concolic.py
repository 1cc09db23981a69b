"""Integers that remember how they came from a program's arguments, as it runs concretely.

The concrete engine computes with them as with any `int`, and each comparison is noted. Where an
operation has no rule here the result is a plain number, which can only cost the search a step.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from verify import tuning

Operation: TypeAlias = Callable[[int, int], int]
Relation: TypeAlias = Callable[[int, int], bool]


class Input(NamedTuple):
    """One argument of one step."""

    step: int
    position: int


class Comparison(NamedTuple):
    at: int  # the number of marks before it
    relation: Relation  # one that held
    left: int
    right: int


@dataclass
class Tape:
    """What one step did with the inputs."""

    marks: list[int]
    comparisons: list[Comparison] = field(default_factory=list)
    slices: list[tuple[Input, int]] = field(default_factory=list)  # with the bits that were taken


class Shadowed(int):
    tape: Tape
    operation: Operation | None = None  # None for an input
    operands: tuple[int, int]
    depth = 0
    ones: int  # the bits that can be set
    origin: tuple[Input, int] | None = None  # it is some bits of this input, shifted down so far

    @staticmethod
    def of_input(key: Input, value: int, ones: int, tape: Tape) -> Shadowed:
        made = Shadowed(value)
        made.tape, made.ones, made.origin = tape, ones, (key, 0)
        return made

    __hash__ = int.__hash__


def keeping_shadow(value: Any) -> int:
    return value if type(value) is Shadowed else int(value)


def ones_of(value: int) -> int:
    return value.ones if type(value) is Shadowed else value


def _possible_ones(operation: Operation, left: int, right: int) -> int:
    a, b = ones_of(left), ones_of(right)
    if operation in (operator.and_, operator.lshift, operator.rshift):
        return operation(a, b)
    if operation in (operator.or_, operator.xor):
        return a | b
    if operation is operator.sub or a < 0 or b < 0:
        return -1
    most = operation(a, b) if operation in (operator.add, operator.mul) else a
    return (1 << most.bit_length()) - 1


def _computed(operation: Operation, left: int, right: int, own: Shadowed) -> int:
    value, other = operation(int(left), int(right)), right if own is left else left
    depth = 1 + max(own.depth, getattr(other, "depth", 0))
    if operation in (operator.lshift, operator.rshift):
        if own is right:
            return value
        right = other = int(right)
    ones = _possible_ones(operation, left, right)
    if not ones or depth > tuning.MAX_SHADOW_DEPTH or ones.bit_length() > tuning.MAX_SHADOW_WIDTH:
        return value
    made = Shadowed(value)
    made.tape, made.operation, made.operands = own.tape, operation, (left, right)
    made.depth, made.ones = depth, ones
    if own.origin and type(other) is int:
        key, shift = own.origin
        if operation is operator.rshift:
            made.origin = key, shift + other
        elif operation is operator.and_ and other > 0 and not other & other + 1:
            made.origin = own.origin
            own.tape.slices.append((key, ones << shift))
    return made


def _install_operation(name: str, operation: Operation) -> None:
    def forward(own: Shadowed, other: object) -> Any:
        return _computed(operation, own, other, own) if isinstance(other, int) else NotImplemented

    def reflected(own: Shadowed, other: object) -> Any:
        return _computed(operation, other, own, own) if isinstance(other, int) else NotImplemented

    setattr(Shadowed, f"__{name}__", forward)
    setattr(Shadowed, f"__r{name}__", reflected)


def _install_relation(relation: Relation) -> None:
    def compare(own: Shadowed, other: object) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        holds, tape = relation(int(own), int(other)), own.tape
        if len(tape.comparisons) < tuning.MAX_TAPED_COMPARISONS:
            held = relation if holds else NEGATIONS[relation]
            tape.comparisons.append(Comparison(len(tape.marks), held, own, other))
        return holds

    setattr(Shadowed, f"__{relation.__name__}__", compare)


NEGATIONS: dict[Relation, Relation] = {
    operator.eq: operator.ne,
    operator.lt: operator.ge,
    operator.gt: operator.le,
}
NEGATIONS |= {negation: relation for relation, negation in NEGATIONS.items()}

for _relation in NEGATIONS:
    _install_relation(_relation)
for _name in ("and", "or", "xor", "add", "sub", "mul", "floordiv", "mod", "lshift", "rshift"):
    _install_operation(_name, getattr(operator, f"__{_name}__"))


def support(value: int, wanted: int = -1) -> dict[Input, int]:
    """The bits of each input on which the wanted bits of the value depend."""
    found: dict[Input, int] = {}
    pending, done = [(value, wanted)], dict[int, int]()
    while pending:
        node, wanted = pending.pop()
        if type(node) is not Shadowed or not (
            wanted := wanted & node.ones & ~done.get(id(node), 0)
        ):
            continue
        done[id(node)] = done.get(id(node), 0) | wanted
        if node.operation is None:
            assert node.origin is not None
            found[node.origin[0]] = done[id(node)]
            continue
        left, right = node.operands
        if node.operation is operator.lshift:
            wanted >>= right
        elif node.operation is operator.rshift:
            wanted <<= right
        elif node.operation not in (operator.and_, operator.or_, operator.xor):
            wanted = -1
        pending += (left, wanted), (right, wanted)
    return found


def value_under(value: int, changed: dict[Input, int], known: dict[int, int]) -> int:
    """What it would be if those inputs had these values. Raises ZeroDivisionError."""
    if type(value) is not Shadowed:
        return value
    if value.operation is None:
        assert value.origin is not None
        return changed.get(value.origin[0], int(value))
    if id(value) not in known:
        known[id(value)] = value.operation(
            *(value_under(x, changed, known) for x in value.operands)
        )
    return known[id(value)]
