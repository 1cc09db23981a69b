"""Integers as bitvectors, each at the width that its interval shows cannot wrap.

An integer with no such width stays an SMT integer, and is converted where the two meet.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from verify import tuning
from verify.smt import bitvectors, integers, logic
from verify.smt.rewrite import rebuild, transform
from verify.smt.terms import INT, Bound, Op, Term, bits_sort, subterms, symbol

_MODULAR = {Op.ADD: bitvectors.add, Op.SUB: bitvectors.sub, Op.MUL: bitvectors.mul}
_CONNECTIVES = {Op.AND, Op.OR, Op.NOT}


class _Format(NamedTuple):
    width: int
    signed: bool


@lru_cache(maxsize=4096)
def _format(low: Bound, high: Bound) -> _Format | None:
    if not isinstance(low, int) or not isinstance(high, int):
        return None
    signed = low < 0
    magnitude = max(max(high, 0).bit_length(), (~low).bit_length() if signed else 1)
    return _Format(magnitude + signed, signed) if magnitude < tuning.MAX_NARROWED_WIDTH else None


def _common_format(terms: Sequence[Term]) -> _Format | None:
    return _format(min(term.low for term in terms), max(term.high for term in terms))


class Narrowing:
    """Translates terms under one root. A translated integer has its own interval's format."""

    def __init__(self, root: Term) -> None:
        self._results: dict[Term, Term] = {}
        self._ranges: list[Term] = []
        # All uses of a function must agree on its signature.
        self._uses: dict[str, list[Term]] = {}
        self._signatures: dict[str, list[_Format | None]] = {}
        for term in subterms(root):
            if term.op is Op.SYMBOL:
                self._uses.setdefault(term.data, []).append(term)
        translated = transform(root, self._translate, self._results)
        self.formula = logic.and_(logic.all_of(self._ranges), translated)

    def translation(self, term: Term) -> Term:
        return self._results[term]

    def decode(self, term: Term, value: int) -> int:
        """The integer `term`, given the value of its translation."""
        width = self._results[term].width
        return value - (1 << width) if width and term.low < 0 and value >> (width - 1) else value

    def _as_bits(self, term: Term, width: int) -> Term:
        """`term` modulo 2^width."""
        translated = self._results[term]
        if translated.sort is INT:
            return integers.to_bits(translated, width)
        if translated.width == width:
            return translated
        resize = bitvectors.resize_signed if term.low < 0 else bitvectors.resize
        return resize(translated, width)

    def _as_integer(self, term: Term) -> Term:
        translated = self._results[term]
        if translated.sort is INT:
            return translated
        return integers.signed(translated) if term.low < 0 else integers.unsigned(translated)

    def _in_format(self, term: Term, form: _Format | None) -> Term:
        if term.sort is not INT:
            return self._results[term]
        return self._as_integer(term) if form is None else self._as_bits(term, form.width)

    def _translate(self, term: Term, args: tuple[Term, ...]) -> Term:
        if term.op in _CONNECTIVES:
            return rebuild(term, args)
        if term.op is Op.SYMBOL:
            return self._symbol(term)
        form = _format(term.low, term.high) if term.sort is INT else None
        if form is not None and (narrowed := self._integer(term, args, form.width)) is not None:
            return narrowed
        if term.op is Op.TO_BITS:
            return self._as_bits(term.args[0], term.width)
        if term.op in (Op.EQ, Op.LE) and term.args[0].sort is INT:
            common = _common_format(term.args)
            if common is not None:
                a, b = (self._as_bits(arg, common.width) for arg in term.args)
                less = bitvectors.sle if common.signed else bitvectors.ule
                return logic.eq(a, b) if term.op is Op.EQ else less(a, b)
        whole = rebuild(term, tuple(self._in_format(arg, None) for arg in term.args))
        return whole if form is None else integers.to_bits(whole, form.width)

    def _integer(self, term: Term, args: tuple[Term, ...], width: int) -> Term | None:
        if term.is_const:
            return bitvectors.bits(width, term.data)
        if term.op is Op.UNSIGNED:
            return bitvectors.resize(args[0], width)
        if term.op in _MODULAR:
            # The result fits, so arithmetic modulo 2^width finds it whatever the operands' widths.
            return _MODULAR[term.op](*(self._as_bits(arg, width) for arg in term.args))
        if term.op in (Op.ITE, Op.NARROW):
            return logic.ite(args[0], *(self._as_bits(arg, width) for arg in term.args[1:]))
        if term.op in (Op.DIV, Op.MOD) and (common := _common_format(term.args)) is not None:
            return self._division(term, common, width)
        return None

    def _division(self, term: Term, common: _Format, width: int) -> Term:
        a, b = (self._as_bits(arg, common.width) for arg in term.args)
        if not common.signed:
            operator = bitvectors.udiv if term.op is Op.DIV else bitvectors.urem
            return bitvectors.resize(operator(a, b), width)
        # Rounding down commutes with inversion, which makes a negative dividend positive.
        sign = bitvectors.resize_signed(bitvectors.extract(a, common.width - 1, 1), common.width)
        result = bitvectors.xor(bitvectors.udiv(bitvectors.xor(a, sign), b), sign)
        if term.op is Op.MOD:
            result = bitvectors.sub(a, bitvectors.mul(result, b))
        return bitvectors.resize_signed(result, width)

    def _signature(self, name: str) -> list[_Format | None]:
        if name not in self._signatures:
            columns = zip(*((*use.args, use) for use in self._uses[name]), strict=True)
            self._signatures[name] = [
                _common_format(column) if column[0].sort is INT else None for column in columns
            ]
        return self._signatures[name]

    def _symbol(self, term: Term) -> Term:
        *argument_formats, result = self._signature(term.data)
        args = tuple(map(self._in_format, term.args, argument_formats))
        own = _format(term.low, term.high) if term.sort is INT else None
        if result is None:
            whole = rebuild(term, args)
            return whole if own is None else integers.to_bits(whole, own.width)
        assert own is not None
        value = symbol(term.data, bits_sort(result.width), args)
        less = bitvectors.sle if result.signed else bitvectors.ule
        self._ranges.append(less(bitvectors.bits(result.width, term.low), value))
        self._ranges.append(less(value, bitvectors.bits(result.width, term.high)))
        return bitvectors.resize(value, own.width)
