"""Restoring division as a quotient and a remainder: solvers cannot match two dividers.

Each pass doubles the remainder, adds the dividend's next bit, and takes the divisor away if it
fits. Only the terms are looked at, so what is found is an identity, whatever the loop was for.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from verify.smt import bitvectors, integers
from verify.smt.integers import integer
from verify.smt.logic import eq, ite, not_
from verify.smt.terms import FALSE, INT, Op, Term

_BITWISE = {Op.BV_AND: bitvectors.and_, Op.BV_OR: bitvectors.or_, Op.BV_XOR: bitvectors.xor}
_SUMS = {
    Op.ADD: integers.add,
    Op.SUB: integers.sub,
    Op.BV_ADD: bitvectors.add,
    Op.BV_SUB: bitvectors.sub,
}


class Digits:
    """Single bits of words, traced through slices, masks and choices as far as the `sources`."""

    def __init__(self, sources: Collection[Term]) -> None:
        self._sources, self._found = sources, dict[tuple[Term, int], Term]()

    def at(self, word: Term, place: int) -> Term:
        """Zero past the word's end."""
        if place >= word.width:
            return bitvectors.bits(1, 0)
        if (word, place) not in self._found:
            self._found[word, place] = self._traced(word, place)
        return self._found[word, place]

    def _traced(self, word: Term, place: int) -> Term:
        if word in self._sources or not (word.low ^ word.high) >> place & 1:
            return bitvectors.extract(word, place, 1)
        if word.op is Op.EXTRACT:
            return self.at(word.args[0], word.data[1] + place)
        if word.op is Op.CONCAT:
            upper, lower = word.args
            is_low = place < lower.width
            return self.at(lower, place) if is_low else self.at(upper, place - lower.width)
        if word.op is Op.ITE:
            return _chosen_bit(word.args[0], *(self.at(arm, place) for arm in word.args[1:]))
        has_no_carry = word.op is Op.BV_ADD and not word.args[0].high & word.args[1].high
        if word.op in _BITWISE or has_no_carry:
            return _BITWISE.get(word.op, bitvectors.or_)(*(self.at(x, place) for x in word.args))
        return bitvectors.extract(word, place, 1)

    def joined(self, word: Term) -> Term:
        """The same word, with each run of one source's bits as one slice."""
        return _join([self.at(word, place) for place in reversed(range(word.width))])


def _join(digits: Sequence[Term]) -> Term:
    runs: list[Term] = []
    for digit in digits:
        longer = bitvectors.concat(runs[-1], digit) if runs else None
        if longer is None or longer.op is Op.CONCAT:
            runs.append(digit)
        else:
            runs[-1] = longer
    return reduce(lambda lower, upper: bitvectors.concat(upper, lower), reversed(runs))


def _is_set(bit: Term) -> Term:
    return eq(bit, bitvectors.bits(1, 1))


def _chosen_bit(condition: Term, a: Term, b: Term) -> Term:
    is_copy = condition.op is Op.EQ and condition.args[1] is a and a.is_const and b.is_const
    return condition.args[0] if is_copy and a is not b else ite(condition, a, b)


def _number(value: Term) -> Term:
    return value if value.sort is INT else integers.unsigned(value)


class _Subtraction(NamedTuple):
    """Where the condition holds, a value is `whole - divisor`, and elsewhere it is `kept`."""

    condition: Term
    whole: Term
    divisor: Term
    kept: Term


def _subtractions(value: Term) -> Iterator[_Subtraction]:
    if value.op is Op.ITE:
        condition, first, second = value.args
    elif value.op in _SUMS and value.args[1].op is Op.ITE:
        condition, *arms = value.args[1].args
        first, second = (_SUMS[value.op](value.args[0], arm) for arm in arms)
    else:
        return
    for test, less, kept in (condition, first, second), (not_(condition), second, first):
        less = less.args[0] if less.op is Op.EXTRACT and less.data[1] == 0 else less
        if less.op in (Op.SUB, Op.BV_SUB):
            yield _Subtraction(test, less.args[0], less.args[1], kept)
        elif less.op in _SUMS and (added := less.args[1]).is_const:
            amount = (
                bitvectors.bits(less.width, -added.data) if less.width else integer(-added.data)
            )
            yield _Subtraction(test, less.args[0], amount, kept)


def _brought_down(value: Term, before: Term, size: int, inputs: Collection[Term]) -> Term | None:
    """The bit b, if `value` is `2 * before + b`. `before` is known to have under `size` bits."""
    if value.sort is INT:
        twice = integers.mul(before, integer(2)), integers.add(before, before)
        parts = [value.args, value.args[::-1]] if value.op is Op.ADD else []
        parts += [(value, integer(0)), (integer(0), value)]
        found = (bit for rest, bit in parts if rest in twice and bit.low >= 0 and bit.high <= 1)
        return next((integers.to_bits(bit, 1) for bit in found), None)
    digits = Digits({before, *inputs})
    for place in range(1, max(size, value.width)):
        digit = digits.at(value, place)
        if digit is not digits.at(before, place - 1) and (place < size or digit.high):
            return None
    return digits.at(value, 0)


def _tests_fit(step: _Subtraction, size: int) -> bool:
    """By a comparison, or by the sign of the difference. The whole has at most `size` bits."""
    whole, divisor, sign = step.whole, step.divisor, step.whole.width - 1
    if any(step.condition is integers.le(_number(divisor), _number(x)) for x in (whole, step.kept)):
        return True
    if size > sign or divisor.high >> sign:
        return False
    borrow = bitvectors.extract(bitvectors.sub(whole, divisor), sign, 1)
    return step.condition in (not_(_is_set(borrow)), eq(borrow, bitvectors.bits(1, 0)))


def _pass(
    before: Term, after: Term, divisor: Term, size: int, inputs: Collection[Term]
) -> tuple[Term, Term] | None:
    """The dividend's bit and whether the divisor fits, if this is the pass with that number."""
    for step in _subtractions(after):
        if _number(step.divisor) is divisor and _tests_fit(step, size):
            bit, same = (_brought_down(x, before, size, inputs) for x in (step.whole, step.kept))
            if bit is not None and bit is same:
                return bit, step.condition
    never_fits = integers.le(divisor, _number(after)) is FALSE
    bit = _brought_down(after, before, size, inputs) if never_fits else None
    return None if bit is None else (bit, FALSE)


def as_division(remainders: Sequence[Term], inputs: Collection[Term]) -> dict[Term, Term]:
    """What the last remainder and each pass's test are equal to, or nothing if it is no division.

    `remainders` are a variable's values before the loop and after each pass.
    """
    first, last = remainders[0], remainders[-1]
    step = next(_subtractions(last), None)
    is_alike = all(each.sort is last.sort for each in remainders)
    if step is None or not (is_alike and first.is_const and first.data == 0):
        return {}
    if (divisor := _number(step.divisor)).low < 0:
        return {}
    passes = []
    for size, (before, after) in enumerate(pairwise(remainders), 1):
        if (found := _pass(before, after, divisor, size, inputs)) is None:
            return {}
        passes.append(found)
    width, by_zero = len(passes), eq(divisor, integer(0))
    dividend = integers.unsigned(_join([bit for bit, _ in passes]))
    quotient = integers.to_bits(integers.div(dividend, divisor), width)
    quotient = ite(by_zero, bitvectors.bits(width, -1), quotient)
    rest = ite(by_zero, dividend, integers.mod(dividend, divisor))
    equals = {last: rest if last.sort is INT else integers.to_bits(rest, last.width)}
    for place, (_, fits) in enumerate(reversed(passes)):
        bit = _is_set(bitvectors.extract(quotient, place, 1))
        if fits.op is Op.NOT:
            equals[fits.args[0]] = not_(bit)
        elif not fits.is_const:
            equals[fits] = bit
    return equals | {quotient: quotient}
