"""Connectives, choice and equality. Operands keep their order, which splitting relies on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce

from verify import tuning
from verify.smt.terms import BOOL, FALSE, INT, REAL, TRUE, Constant, Op, Term, const, make

_NOT, _AND, _OR, _ITE = Op.NOT, Op.AND, Op.OR, Op.ITE  # These are looked up millions of times.


def boolean(value: bool) -> Term:
    return TRUE if value else FALSE


def not_(a: Term) -> Term:
    if a.is_const:
        return FALSE if a.data else TRUE
    return a.args[0] if a.op is _NOT else make(_NOT, (a,), BOOL)


def _opposite(a: Term, b: Term) -> bool:
    return (a.op is _NOT and a.args[0] is b) or (b.op is _NOT and b.args[0] is a)


def _connect(op: Op, absorbing: Term, a: Term, b: Term) -> Term:
    if a is absorbing or b is absorbing or _opposite(a, b):
        return absorbing
    if a.op is op or b.op is op:
        for whole, part in ((a, b), (b, a)):
            if whole.op is op:
                if part in whole.args:
                    return whole
                if _opposite(whole.args[0], part) or _opposite(whole.args[1], part):
                    return absorbing
    return make(op, (a, b), BOOL)


def and_(a: Term, b: Term) -> Term:
    if a is TRUE or a is b:
        return b
    return a if b is TRUE else _connect(_AND, FALSE, a, b)


def or_(a: Term, b: Term) -> Term:
    if a.op is _AND and b.op is _AND and a.args[0] is b.args[0]:
        return and_(a.args[0], or_(a.args[1], b.args[1]))
    if a is FALSE or a is b:
        return b
    return a if b is FALSE else _connect(_OR, TRUE, a, b)


def implies(a: Term, b: Term) -> Term:
    return or_(not_(a), b)


def all_of(terms: Iterable[Term]) -> Term:
    return reduce(and_, terms, TRUE)


def any_of(terms: Iterable[Term]) -> Term:
    return reduce(or_, terms, FALSE)


def ite(condition: Term, a: Term, b: Term) -> Term:
    if a.sort is not b.sort:
        raise TypeError(f"a choice between {a.sort.text} and {b.sort.text}")
    if condition.is_const:
        return a if condition.data else b
    if condition.op is _NOT:
        condition, a, b = condition.args[0], b, a
    if a.op is _ITE and a.args[0] is condition:
        a = a.args[1]
    if b.op is _ITE and b.args[0] is condition:
        b = b.args[2]
    if a is b:
        return a
    if a.sort is BOOL:
        return _choose_truth(condition, a, b)
    if b.op is _ITE and b.args[1] is a:
        return ite(or_(condition, b.args[0]), a, b.args[2])
    if a.op is _ITE and a.args[2] is b:
        return ite(and_(condition, a.args[0]), a.args[1], b)
    args = (condition, a, b)
    if a.sort is INT:
        return make(_ITE, args, INT, None, min(a.low, b.low), max(a.high, b.high))
    if a.sort is REAL:
        return make(_ITE, args, REAL)
    return make(_ITE, args, a.sort, None, a.low & b.low, a.high | b.high)


def _choose_truth(condition: Term, a: Term, b: Term) -> Term:
    if a is TRUE or a is condition:
        return or_(condition, b)
    if a is FALSE:
        return and_(not_(condition), b)
    if b is TRUE:
        return implies(condition, a)
    if b is FALSE or b is condition:
        return and_(condition, a)
    return make(_ITE, (condition, a, b), BOOL)


def is_small_tree(term: Term) -> bool:
    return 1 < term.leaves <= tuning.MAX_TREE_LEAVES


def map_leaves(tree: Term, apply: Callable[[Term], Term]) -> Term:
    """`apply(tree)`, worked out for each constant that `tree` can be."""
    if tree.is_const:
        return apply(tree)
    condition, a, b = tree.args
    return ite(condition, map_leaves(a, apply), map_leaves(b, apply))


def eq(a: Term, b: Term) -> Term:
    if a.sort is not b.sort:
        raise TypeError(f"an equation between {a.sort.text} and {b.sort.text}")
    if a is b:
        return TRUE
    if a.is_const:
        if b.is_const:
            return boolean(a.data == b.data)
        a, b = b, a
    if a.sort is BOOL:
        if b.is_const:
            return a if b.data else not_(a)
        if _opposite(a, b):
            return FALSE
    elif _cannot_be_equal(a, b):
        return FALSE
    if b.is_const:
        return _equals_constant(a, b.data)
    if a.op is Op.UNSIGNED and b.op is Op.UNSIGNED and a.args[0].sort is b.args[0].sort:
        return eq(a.args[0], b.args[0])
    return make(Op.EQ, (a, b) if a.serial < b.serial else (b, a), BOOL)


def _cannot_be_equal(a: Term, b: Term) -> bool:
    if a.sort is INT or a.sort is REAL:
        return bool(a.high < b.low or b.high < a.low)
    return bool(a.low & ~b.high or b.low & ~a.high)


def _equals_constant(a: Term, value: Constant) -> Term:
    if is_small_tree(a):
        return map_leaves(a, lambda leaf: boolean(leaf.data == value))
    if a.op is Op.UNSIGNED:
        return eq(a.args[0], const(a.args[0].sort, value))
    if a.op is Op.CONCAT:
        high, low = a.args
        upper, lower = divmod(int(value), 1 << low.width)
        return and_(eq(high, const(high.sort, upper)), eq(low, const(low.sort, lower)))
    return make(Op.EQ, (a, const(a.sort, value)), BOOL)
