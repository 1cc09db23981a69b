"""Symbolic values, and choosing between two of them.

A scalar is a term. A record or a tuple is a dict, by field name or by position. An array is
lazy, so its cost does not depend on its length; a wide bitvector may be an array of single bits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

from verify import tuning
from verify.errors import VerifyError
from verify.smt import bitvectors, integers
from verify.smt.integers import integer
from verify.smt.logic import any_of, eq, is_small_tree, ite
from verify.smt.terms import INT, Term

Sym: TypeAlias = "Term | Ragged | Array | dict[Any, Sym]"

_merges = 0


class Unsupported(VerifyError):
    """A construct that has no encoding. Whatever reaches it is not proved."""


@dataclass(frozen=True, eq=False)
class Ragged:
    """A bitvector whose width depends on data, padded with zeros to the most that it can be."""

    padded: Term
    width: Term


class Array:
    """Indices are integer terms whose intervals lie within the array."""

    def __init__(self, length: int) -> None:
        self.length = length
        self.merged_from: tuple[Term, Array, Array] | None = None
        self._elements: dict[Term, Sym] = {}
        self._merges: dict[tuple[Term, Array], Array] = {}

    def get(self, index: Term) -> Sym:
        element = self._elements.get(index)
        if element is None:
            element = self._elements[index] = self._read(index)
        return element

    def merged_with(self, condition: Term, other: Array) -> Array:
        """Always the same object, so that two runs that merge alike are seen to be equal."""
        if (condition, other) not in self._merges:
            self._merges[condition, other] = _merge_arrays(condition, self, other)
        return self._merges[condition, other]

    def _read(self, index: Term) -> Sym:
        raise NotImplementedError

    def put(self, index: Term, value: Sym) -> Array:
        if self._elements.get(index) is value:  # It has just been read from there.
            return self
        return Table(self, {index.data: value}) if index.is_const else Store(self, index, value)


class Row(Array):
    """A short array, held element by element."""

    def __init__(self, items: list[Sym]) -> None:
        super().__init__(len(items))
        self.items = items

    def _read(self, index: Term) -> Sym:
        if is_small_tree(index):
            return merge(index.args[0], self.get(index.args[1]), self.get(index.args[2]))
        element: Sym = self.items[int(index.high)]
        for position in range(index.high - 1, index.low - 1, -1):
            element = merge(eq(index, integer(position)), self.items[position], element)
        return element

    def put(self, index: Term, value: Sym) -> Array:
        items = list(self.items)
        before = self.get(index)
        for position in range(index.low, index.high + 1):
            items[position] = _overlay(eq(index, integer(position)), value, before, items[position])
        return Row(items)


class Uniform(Array):
    def __init__(self, length: int, element: Sym) -> None:
        super().__init__(length)
        self.element = element

    def _read(self, index: Term) -> Sym:
        return self.element


class Computed(Array):
    def __init__(self, length: int, compute: Callable[[Term], Sym]) -> None:
        super().__init__(length)
        self._compute = compute

    def _read(self, index: Term) -> Sym:
        return self._compute(index)


class Table(Array):
    """Writes at constant indices."""

    def __init__(self, base: Array, entries: Mapping[int, Sym]) -> None:
        super().__init__(base.length)
        self.base, self.entries = base, entries

    def _read(self, index: Term) -> Sym:
        if index.is_const and index.data in self.entries:
            return self.entries[index.data]
        element = self.base.get(index)
        if not index.is_const:
            for position in sorted(p for p in self.entries if index.low <= p <= index.high):
                at = integer(position)
                written = self.entries[position]
                element = _overlay(eq(index, at), written, self.base.get(at), element)
        return element

    def put(self, index: Term, value: Sym) -> Array:
        if index.is_const:
            return Table(self.base, {**self.entries, index.data: value})
        return super().put(index, value)


class Store(Array):
    """One write at an index that depends on data."""

    def __init__(self, base: Array, index: Term, value: Sym) -> None:
        super().__init__(base.length)
        self.base, self.index, self.value = base, index, value

    def _read(self, index: Term) -> Sym:
        if index is self.index:
            return self.value
        before = self.base.get(self.index)
        return _overlay(eq(index, self.index), self.value, before, self.base.get(index))

    def put(self, index: Term, value: Sym) -> Array:
        return Store(self.base, index, value) if index is self.index else super().put(index, value)


class Packed(Array):
    """The bits of one term."""

    def __init__(self, term: Term) -> None:
        super().__init__(term.width)
        self.term = term

    def _read(self, index: Term) -> Sym:
        term = self.term
        if index.is_const:
            return bitvectors.extract(term, index.data, 1)
        if (
            term.is_const
            and (edges := term.data ^ term.data << 1).bit_count() <= 2 * tuning.MAX_CONSTANT_RUNS
        ):
            ends = list(_set_bits(edges))
            runs = zip(ends[::2], ends[1::2], strict=True)
            is_set = any_of(integers.within(index, start, end - 1) for start, end in runs)
            return ite(is_set, bitvectors.bits(1, 1), bitvectors.bits(1, 0))
        shifted = bitvectors.shift_right(term, integers.to_bits(index, term.width))
        return bitvectors.extract(shifted, 0, 1)


def _set_bits(value: int) -> Iterator[int]:
    while value:
        lowest = value & -value
        yield lowest.bit_length() - 1
        value ^= lowest


def filled(length: int, element: Sym) -> Array:
    return (
        Row([element] * length) if length <= tuning.MAX_EAGER_LENGTH else Uniform(length, element)
    )


def as_term(value: Sym) -> Term:
    assert isinstance(value, Term)
    return value


def as_array(value: Sym) -> Array:
    if isinstance(value, Ragged):
        raise Unsupported("a wide bitvector whose width depends on data")
    assert not isinstance(value, dict)
    return Packed(value) if isinstance(value, Term) else value


def as_ragged(value: Sym) -> Ragged:
    if isinstance(value, Term):
        return Ragged(value, integer(value.width))
    if isinstance(value, Ragged):
        return value
    raise Unsupported("a wide bitvector whose width depends on data")


def padded_alike(a: Ragged, b: Ragged) -> tuple[Term, Term]:
    most = max(a.padded.width, b.padded.width)
    return bitvectors.resize(a.padded, most), bitvectors.resize(b.padded, most)


def _ancestors(array: Array) -> Iterator[Array]:
    yield array
    while isinstance(array, Table | Store):
        array = array.base
        yield array


def differences(a: Array, b: Array) -> list[Term] | None:
    """Indices outside which the two agree, if both come from one array by a few writes."""
    from_a = list(islice(_ancestors(a), tuning.MAX_ANCESTORS))
    from_b: list[Array] = []
    for ancestor in islice(_ancestors(b), tuning.MAX_ANCESTORS):
        if ancestor in from_a:
            return _written(from_a[: from_a.index(ancestor)], from_b)
        from_b.append(ancestor)
    return None


def _written(from_a: list[Array], from_b: list[Array]) -> list[Term]:
    indices: list[Term] = []
    if from_a and from_b and isinstance(from_a[-1], Table) and isinstance(from_b[-1], Table):
        left, right = from_a[-1].entries, from_b[-1].entries
        indices += [integer(p) for p in {**left, **right} if left.get(p) is not right.get(p)]
        from_a, from_b = from_a[:-1], from_b[:-1]
    for layer in (*from_a, *from_b):
        assert isinstance(layer, Table | Store)
        indices += [layer.index] if isinstance(layer, Store) else map(integer, layer.entries)
    return list(dict.fromkeys(indices))


def merge_count() -> int:
    """So far. Unlike the number of terms, its growth does not depend on earlier encodings."""
    return _merges


def merge(condition: Term, a: Sym, b: Sym) -> Sym:
    """`a` where the condition holds, and otherwise `b`."""
    if a is b:
        return a
    global _merges
    _merges += 1
    if condition.is_const:
        return a if condition.data else b
    if isinstance(a, Term) and isinstance(b, Term) and a.sort is b.sort:
        return integers.choose(condition, a, b) if a.sort is INT else ite(condition, a, b)
    if isinstance(a, dict):
        assert isinstance(b, dict)
        return {key: merge(condition, part, b[key]) for key, part in a.items()}
    if isinstance(a, Array) or isinstance(b, Array):
        return as_array(a).merged_with(condition, as_array(b))
    left, right = as_ragged(a), as_ragged(b)
    padded = ite(condition, *padded_alike(left, right))
    width = ite(condition, left.width, right.width)
    # Two widths can merge to a constant, and a value of constant width must have no padding.
    return bitvectors.resize(padded, width.data) if width.is_const else Ragged(padded, width)


def switch(condition: Term, a: Sym, b: Sym) -> Sym:
    """`merge`, but where the condition is known, nothing is left of the other side's indices."""
    if isinstance(a, Store) and isinstance(b, Store | Computed) and a.length == b.length:
        return Computed(a.length, lambda index: merge(condition, a.get(index), b.get(index)))
    return merge(condition, a, b)


def _merge_arrays(condition: Term, a: Array, b: Array) -> Array:
    if a.length != b.length:
        raise Unsupported("an array whose length depends on data")
    if isinstance(a, Row) and isinstance(b, Row):
        return Row([merge(condition, x, y) for x, y in zip(a.items, b.items, strict=True)])
    indices = differences(a, b)
    merged: Array
    if indices is None or sum(not index.is_const for index in indices) > tuning.MAX_MERGED_STORES:
        merged = Computed(a.length, lambda index: merge(condition, a.get(index), b.get(index)))
    elif not indices:
        return a
    else:
        merged = base = a if a in islice(_ancestors(b), tuning.MAX_ANCESTORS) else b
        for index in indices:
            merged = merged.put(index, merge(condition, a.get(index), b.get(index)))
        if merged is base:  # Each write was of what was there, and it must not be its own origin.
            return base
    merged.merged_from = condition, a, b
    return merged


def _overlay(hit: Term, written: Sym, before: Sym, otherwise: Sym) -> Sym:
    """`merge(hit, written, otherwise)`, given that `otherwise` equals `before` on a hit.

    Leaves that the write left alone then need no choice at all.
    """
    if hit.is_const:
        return written if hit.data else otherwise
    if written is before:
        return otherwise
    if isinstance(written, dict):
        assert isinstance(before, dict) and isinstance(otherwise, dict)
        return {k: _overlay(hit, part, before[k], otherwise[k]) for k, part in written.items()}
    if isinstance(written, Row) and isinstance(before, Row) and isinstance(otherwise, Row):
        columns = zip(written.items, before.items, otherwise.items, strict=True)
        return Row([_overlay(hit, *column) for column in columns])
    return merge(hit, written, otherwise)
