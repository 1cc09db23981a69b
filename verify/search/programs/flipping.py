"""New arguments under which a comparison goes the other way.

Most comparisons are of a field with a constant, and undoing the operations one by one settles
those. The solver takes the rest. Whatever need not change stays as it was.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from verify import tuning
from verify.search.programs.concolic import (
    NEGATIONS,
    Comparison,
    Input,
    Operation,
    Relation,
    Shadowed,
    ones_of,
    support,
    value_under,
)
from verify.smt import bitvectors as bv
from verify.smt import logic
from verify.smt.portfolio import Portfolio, Sat
from verify.smt.terms import Term, bits_sort, symbol

Changes = dict[Input, int]


def undo(node: int, wanted: int, changes: Changes, random: Random, mask: int = -1) -> None:
    """Change inputs so that the node has the wanted bits under the mask, as far as that is easy."""
    if type(node) is not Shadowed or not (int(node) ^ wanted) & (mask := mask & node.ones):
        return
    if (operation := node.operation) is None:
        assert node.origin is not None
        key = node.origin[0]
        changes[key] = changes.get(key, int(node)) & ~mask | wanted & mask
        return
    left, right = node.operands
    if operation is operator.lshift:
        undo(left, wanted >> right, changes, random, mask >> right)
    elif operation is operator.rshift:
        undo(left, wanted << right, changes, random, mask << right)
    elif operation in (operator.and_, operator.or_):
        for operand in (left, right):
            undo(operand, wanted, changes, random, mask)
    else:
        is_left = type(right) is not Shadowed or (type(left) is Shadowed and random.random() < 0.5)
        own, other = (left, int(right)) if is_left else (right, int(left))
        whole = int(node) & ~mask | wanted & mask
        if operation is not operator.xor and mask > 0:
            mask = (1 << mask.bit_length()) - 1
        if operation is operator.floordiv:
            mask = -1
        undo(own, _operand(operation, whole, other, is_left), changes, random, mask)


def _operand(operation: Operation, result: int, other: int, is_left: bool) -> int:
    if operation is operator.sub:
        return result + other if is_left else other - result
    if operation is operator.mul:
        return -(-result // (other or 1))
    if operation is operator.floordiv:
        return result * other if is_left else other // (result or 1)
    if operation is operator.mod:
        return result if is_left else other
    return result - other if operation is operator.add else result ^ other


def _flips(comparison: Comparison, changes: Changes) -> bool:
    known: dict[int, int] = {}
    with suppress(ZeroDivisionError):
        sides = (value_under(side, changes, known) for side in comparison[2:])
        return not comparison.relation(*sides)
    return False


def undone(comparison: Comparison, random: Random) -> Changes | None:
    sides = [comparison[2:], comparison[:1:-1]]
    random.shuffle(sides)
    for own, other in sides:
        lowest = ones_of(own) & -ones_of(own)
        for step in (0, lowest, -lowest) if type(own) is Shadowed else ():
            changes: Changes = {}
            undo(own, int(other) + step, changes, random)
            if changes and _flips(comparison, changes):
                return changes
    return None


def can_flip(comparison: Comparison) -> bool:
    """False where the bits that each side can have rule it out, as for most checks of an index."""
    _, relation, left, right = comparison
    a, b = ones_of(left), ones_of(right)
    if a < 0 or type(right) is Shadowed:
        return True
    if relation is operator.ne:
        return not b & ~a
    return relation is operator.eq or not (relation(0, b) and relation(a, b))


def _nodes(roots: Sequence[int]) -> Iterator[int]:
    pending, seen = list(roots), set[int]()
    while pending:
        if id(node := pending.pop()) not in seen:
            seen.add(id(node))
            yield node
            pending += node.operands if type(node) is Shadowed and node.operation else ()


_TERMS: dict[Operation, Callable[[Term, Term], Term]] = {
    operator.and_: bv.and_,
    operator.or_: bv.or_,
    operator.xor: bv.xor,
    operator.add: bv.add,
    operator.sub: bv.sub,
    operator.mul: bv.mul,
    operator.floordiv: bv.udiv,
    operator.mod: bv.urem,
    operator.lshift: bv.shift_left,
    operator.rshift: bv.shift_right,
}


class _Encoding:
    """Over one signed width. Only the free bits of the inputs are unknown."""

    def __init__(self, sides: Sequence[int], free: dict[Input, int]) -> None:
        self._width = 2 + max(max(ones_of(x), abs(int(x))).bit_length() for x in _nodes(sides))
        if any(ones_of(node) < 0 for node in _nodes(sides)):
            self._width = max(self._width, tuning.UNBOUNDED_SHADOW_WIDTH)
        self._free, self._terms = free, dict[int, Term]()
        self.inputs: dict[Input, Term] = {}

    def _constant(self, value: int) -> Term:
        return bv.bits(self._width, value & (1 << self._width) - 1)

    def _term(self, node: int) -> Term:
        if type(node) is not Shadowed:
            return self._constant(node)
        if node.operation is None:
            assert node.origin is not None
            key, free = node.origin[0], self._free.get(node.origin[0], 0)
            unknown = bv.and_(symbol(key, bits_sort(self._width)), self._constant(free))
            self.inputs[key] = bv.or_(unknown, self._constant(int(node) & ~free))
            return self.inputs[key]
        if id(node) not in self._terms:
            self._terms[id(node)] = _TERMS[node.operation](*map(self._term, node.operands))
        return self._terms[id(node)]

    def condition(self, relation: Relation, left: int, right: int) -> Term:
        if relation in (operator.ne, operator.lt, operator.gt):
            return logic.not_(self.condition(NEGATIONS[relation], left, right))
        a, b = self._term(left), self._term(right)
        if relation is operator.eq:
            return logic.eq(a, b)
        return bv.sle(a, b) if relation is operator.le else bv.sle(b, a)

    def signed(self, value: int) -> int:
        return value - (value >> self._width - 1 << self._width)


def bits_of(comparison: Comparison) -> dict[Input, int]:
    found = support(comparison.left)
    for key, bits in support(comparison.right).items():
        found[key] = found.get(key, 0) | bits
    return found


def solved(
    comparison: Comparison, earlier: Sequence[Comparison], portfolio: Portfolio
) -> Changes | None:
    """The earlier comparisons of the same bits keep their outcomes, if they can."""
    free, kept = bits_of(comparison), list[Comparison]()
    for each in reversed(earlier[-tuning.MAX_PATH_COMPARISONS :]):
        if can_flip(each) and any(free.get(key, 0) & bits for key, bits in bits_of(each).items()):
            kept.append(each)
    encoding = _Encoding([side for each in (comparison, *kept) for side in each[2:]], free)
    goal = logic.not_(encoding.condition(*comparison[1:]))
    path = logic.all_of(encoding.condition(*each[1:]) for each in kept)
    for formula in dict.fromkeys((logic.and_(goal, path), goal)):
        if isinstance(answer := portfolio.solve(formula, tuning.FLIP_EFFORT), Sat):
            values = {key: answer.model.value(term) for key, term in encoding.inputs.items()}
            return {key: encoding.signed(value) for key, value in values.items() if key in free}
    return None


def breadth(comparison: Comparison) -> int:
    """About how many bits of input it reads, as a logarithm."""
    return sum(mask.bit_count() for mask in bits_of(comparison).values()).bit_length()
