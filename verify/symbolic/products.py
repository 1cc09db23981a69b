"""Products in one form, however they are written: solvers cannot match two multipliers.

A shift-and-add loop, a multiplication of magnitudes and the low bits of `SInt(a) * SInt(b)` all
come to the same term.
"""

from __future__ import annotations

from functools import cache, reduce

from verify import tuning
from verify.smt import bitvectors, integers
from verify.smt.logic import eq, ite, not_
from verify.smt.terms import Op, Term

_MODULAR = {Op.ADD: bitvectors.add, Op.SUB: bitvectors.sub, Op.MUL: bitvectors.mul}


def _negated(a: Term) -> Term:
    return bitvectors.sub(bitvectors.bits(a.width, 0), a)


def _with_sign(is_negative: Term, a: Term) -> Term:
    """Two choices of sign make one."""
    if (chosen := _chosen_sign(a)) is not None:
        is_negative, a = not_(eq(is_negative, chosen[0])), chosen[1]
    return ite(is_negative, _negated(a), a)


def _chosen_sign(a: Term) -> tuple[Term, Term] | None:
    """A condition and a value, if `a` is that value negated under that condition."""
    if a.op is Op.ITE:
        condition, first, second = a.args
        if first is _negated(second):
            return condition, second
        if second is _negated(first):
            return not_(condition), first
    return None


def _product(a: Term, b: Term) -> Term:
    """With any choice of sign moved outside."""
    for factor, other in ((a, b), (b, a)):
        if (chosen := _chosen_sign(factor)) is not None:
            return _with_sign(chosen[0], _product(chosen[1], other))
    return bitvectors.mul(a, b)


def _widened_product(a: Term, b: Term) -> Term:
    """Its low bits are a product of their own, at the width that the factors really have."""
    whole = _product(a, b)
    used = max(a.high.bit_length(), b.high.bit_length())
    low = _product(bitvectors.resize(a, used), bitvectors.resize(b, used))
    return bitvectors.concat(bitvectors.extract(whole, used, whole.width - used), low)


def low_half(whole: Term) -> Term:
    """Of double-width sums, worked out without the upper half of any product in them."""
    width = whole.width // 2

    @cache
    def cut(term: Term) -> Term:
        if (chosen := _chosen_sign(term)) is not None:
            return _with_sign(chosen[0], cut(chosen[1]))
        if term.op is Op.BV_ADD:
            return bitvectors.add(*map(cut, term.args))
        return bitvectors.resize(term, width)

    return cut(whole)


def _as_bit(condition: Term) -> Term:
    if condition.op is Op.EQ and condition.args[1] is bitvectors.bits(1, 1):
        return condition.args[0]
    return ite(condition, bitvectors.bits(1, 1), bitvectors.bits(1, 0))


def as_product(before: Term, after: Term) -> Term:
    """`after`, as a product if it is `before` plus optional shifts of one value by 0, 1, 2..."""
    steps: list[tuple[Term, Term]] = []  # each condition, and what it adds
    total = after
    while total is not before:
        if total.op is not Op.ITE:
            return after
        condition, grown, total = total.args
        if total.high == 0:
            steps.append((condition, grown))
        elif grown.op is Op.BV_ADD and total in grown.args:
            steps.append((condition, grown.args[grown.args[0] is total]))
        else:
            return after
    if not tuning.MIN_MULTIPLIER_STEPS <= len(steps) <= after.width:
        return after
    factor = steps[-1][1]
    for places, (_, added) in enumerate(reversed(steps)):
        if added is not bitvectors.shift_left(factor, bitvectors.bits(after.width, places)):
            return after
    multiplier = reduce(bitvectors.concat, (_as_bit(condition) for condition, _ in steps))
    product = _widened_product(factor, bitvectors.resize(multiplier, after.width))
    return bitvectors.add(before, product)


def _signed_source(term: Term) -> Term | None:
    """`a`, if this is the biased value inside `SInt(a)`."""
    if term.op is Op.UNSIGNED and (flipped := term.args[0]).op is Op.BV_XOR:
        source, mask = flipped.args
        if mask is bitvectors.bits(mask.width, 1 << (mask.width - 1)):
            return source
    return None


def _is_signed_polynomial(value: Term) -> bool:
    pending, leaves = [value], list[Term]()
    while pending and len(pending) + len(leaves) <= tuning.MAX_POLYNOMIAL_TERMS:
        term = pending.pop()
        if term.op in _MODULAR:
            pending += term.args
        else:
            leaves.append(term)
    are_bits = not pending and all(leaf.is_const or leaf.op is Op.UNSIGNED for leaf in leaves)
    return are_bits and any(_signed_source(leaf) is not None for leaf in leaves)


def _modular(term: Term, width: int) -> Term:
    if term.op in _MODULAR:
        return _MODULAR[term.op](*(_modular(arg, width) for arg in term.args))
    if (source := _signed_source(term)) is None:
        return integers.to_bits(term, width)
    bias = bitvectors.bits(width, 1 << (source.width - 1))
    return bitvectors.add(bitvectors.resize_signed(source, width), bias)


def wrapped(value: Term, width: int) -> Term:
    """The low bits of an integer. Arithmetic on signed bitvectors never leaves bitvectors."""
    if width and _is_signed_polynomial(value):
        return _modular(value, width)
    return integers.to_bits(value, width)
