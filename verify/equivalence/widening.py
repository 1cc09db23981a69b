"""One type for each record and enumeration that has grown, so that both revisions share a state.

A joint record has the new revision's fields. Old code gives the added ones their base values where
it builds a record, and otherwise only copies them along, so it does to the rest what it did before.

A joint enumeration lists the labels of both, then those of the new alone, then those of the old.
A type with only the first of those therefore numbers them as the joint one does.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from verify.asl.base_values import base_value
from verify.concrete import DynamicError, Machine, TooLarge
from verify.core import nodes
from verify.core.fingerprint import digest
from verify.core.program import Program
from verify.core.types import ArrayType, EnumType, IntType, RecordType, TupleType, Type
from verify.equivalence.renaming import Renamer
from verify.errors import InputError

Labels = tuple[str, ...]


class Growth(NamedTuple):
    """How one type differs between the revisions."""

    text: str
    narrows: bool  # some values of the joint type are no input to both
    loses: bool = False  # and the old revision has some of those
    swaps: bool = False  # and so has the new revision


def _ends(type_: IntType) -> list[tuple[int, int]] | None:
    ends = [(getattr(a, "value", None), getattr(b, "value", None)) for a, b in type_.ranges or ()]
    known = [(a, b) for a, b in ends if isinstance(a, int) and isinstance(b, int)]
    return known if known and len(known) == len(ends) else None


def _contains(outer: IntType, inner: IntType) -> bool:
    wide, narrow = _ends(outer), _ends(inner)
    if outer.ranges is None or not (wide and narrow):
        return outer.ranges is None
    return all(any(low <= a and b <= high for low, high in wide) for a, b in narrow)


def _inner_types(type_: Type) -> tuple[Type, ...]:
    if isinstance(type_, RecordType):
        return tuple(type_.fields.values())
    if isinstance(type_, ArrayType):
        return (type_.element,)
    return type_.items if isinstance(type_, TupleType) else ()


class Widening:
    def __init__(self, old: Program, new: Program) -> None:
        self._new_program = new
        self._enumerations: dict[Labels, Labels] = {}  # the new labels, by the old
        # By the identity of the old fields, which all the names of one record share.
        self._records: dict[int, RecordType] = {}
        self._growths: dict[Labels | int, Growth] = {}
        self._outgrown: set[str] = set()  # the digests of the old records that gain fields
        for before, after in (
            (old.named_types(), new.named_types()),
            (
                {n: g.type for n, g in old.globals.items()},
                {n: g.type for n, g in new.globals.items()},
            ),
        ):
            for name in (name for name in before if name in after):
                self._pairs(before[name], after[name], name)
        shared = {a: tuple(x for x in a if x in b) for a, b in self._enumerations.items()}
        newer = {
            b: (*shared[a], *(x for x in b if x not in a)) for a, b in self._enumerations.items()
        }
        joint = {
            a: (*newer[b], *(x for x in a if x not in b)) for a, b in self._enumerations.items()
        }
        older = {a: a if a == shared[a] else joint[a] for a in shared}
        self.new = _Code({b: joint[a] for a, b in self._enumerations.items()}, {}, None)
        self.new.own = _Values(newer, {}, self.new, None)
        self.old = _Code(joint, self._records, self.new)
        self.old.own = _Values(older, self._records, self.old, self.new.own)
        # For an old type: the values that both have, with any value of each added field.
        self.shared = _Values(shared, self._records, self.old, self.new.own)

    @property
    def growths(self) -> list[Growth]:
        return list(self._growths.values())

    @property
    def narrows(self) -> bool:
        return any(each.narrows for each in self.growths)

    @property
    def has_lookalike(self) -> bool:
        """A new record is as an old one was that has grown, so equal digests may hide an edit."""
        types = self._new_program.named_types().values()
        return not self._outgrown.isdisjoint(map(digest, types))

    def growths_in(self, type_: Type) -> Iterator[Growth]:
        """Of a type of the old revision, at any depth."""
        key = type_.labels if isinstance(type_, EnumType) else id(getattr(type_, "fields", None))
        if key in self._growths:
            yield self._growths[key]
        for inner in _inner_types(type_):
            yield from self.growths_in(inner)

    def _pairs(self, old: Type, new: Type, name: str) -> bool:
        """Whether the joint form of `new` can stand for `old`."""
        if isinstance(old, EnumType) and isinstance(new, EnumType):
            return self._pairs_labels(old.labels, new.labels, old.name or name)
        if isinstance(old, RecordType) and isinstance(new, RecordType):
            return self._pairs_fields(old, new, old.name or name)
        if isinstance(old, ArrayType) and isinstance(new, ArrayType):
            is_as_long = digest(old.length) == digest(new.length)
            return is_as_long and self._pairs(old.element, new.element, name)
        if isinstance(old, TupleType) and isinstance(new, TupleType):
            items = zip(old.items, new.items, strict=False)
            return len(old.items) == len(new.items) and all(self._pairs(*x, name) for x in items)
        if isinstance(old, IntType) and isinstance(new, IntType) and _contains(new, old):
            return True
        return digest(old) == digest(new)

    def _pairs_labels(self, old: Labels, new: Labels, name: str) -> bool:
        is_taken = old in self._enumerations or new in self._enumerations.values()
        if is_taken or set(old).isdisjoint(new):
            return self._enumerations.get(old) == new
        self._enumerations[old] = new
        gained, lost = [x for x in new if x not in old], [x for x in old if x not in new]
        if old != new:
            text = _account(name, gains=gained, loses=lost)
            narrows, swaps = bool(gained or lost), bool(gained and lost)
            self._growths[old] = Growth(text, narrows, bool(lost), swaps)
        return True

    def _pairs_fields(self, old: RecordType, new: RecordType, name: str) -> bool:
        if (paired := self._records.get(id(old.fields))) is not None:
            return paired.fields is new.fields
        added = [field for field in new.fields if field not in old.fields]
        if not (
            old.fields.keys() <= new.fields.keys()
            and all(self._pairs(each, new.fields[f], name) for f, each in old.fields.items())
            and all(self._has_base_value(new.fields[field]) for field in added)
        ):
            return False
        self._records[id(old.fields)] = new
        if added:
            self._outgrown.add(digest(old))
        wider = [f for f, each in old.fields.items() if _is_wider(new.fields[f], each)]
        if wider or list(old.fields) != list(new.fields):
            text = _account(name, gains=added, widens=wider)
            self._growths[id(old.fields)] = Growth(text, bool(wider))
        return True

    def _has_base_value(self, type_: Type) -> bool:
        """Giving it one must not make old code fail."""
        program = self._new_program
        try:
            Machine(program).evaluate(base_value(type_, program.sources[0].whole()), {})
        except (InputError, DynamicError, TooLarge):
            return False
        return True


def _is_wider(new: Type, old: Type) -> bool:
    """A record inside has its own account."""
    if isinstance(old, IntType):
        return digest(old) != digest(new)
    inner = map(_is_wider, _inner_types(new), _inner_types(old))
    return not isinstance(old, RecordType) and any(inner)


def _account(name: str, **changes: list[str]) -> str:
    told = [f"{verb} {', '.join(names)}" for verb, names in changes.items() if names]
    return f"{name} {' and '.join(told) or 'is in another order'}"


class _Retyper(Renamer):
    def __init__(self, labels: Mapping[Labels, Labels], records: Mapping[int, RecordType]) -> None:
        super().__init__({})
        self._labels, self._records = labels, records

    def _rebuilt(self, value: Any) -> Any:
        if isinstance(value, EnumType):
            labels = self._labels.get(value.labels, value.labels)
            return value if labels == value.labels else replace(value, labels=labels)
        if isinstance(value, RecordType) and id(value.fields) in self._records:
            fields = self._fields(value, self._records[id(value.fields)])
            is_same = digest(fields) == digest(value.fields)
            return value if is_same else replace(value, fields=fields)
        return super()._rebuilt(value)

    def _fields(self, old: RecordType, new: RecordType) -> dict[str, Type]:
        raise NotImplementedError


class _Code(_Retyper):
    """Puts one revision's declarations over the joint types."""

    own: _Values  # the values that this revision's types have, or more

    def __init__(
        self, labels: Mapping[Labels, Labels], records: Mapping[int, RecordType], new: _Code | None
    ) -> None:
        super().__init__(labels, records)
        self._new = new or self

    def _fields(self, old: RecordType, new: RecordType) -> dict[str, Type]:
        return self._new.renamed(new.fields)

    def _rebuilt(self, value: Any) -> Any:
        rebuilt = super()._rebuilt(value)
        if isinstance(value, nodes.Arbitrary | nodes.Unproved) and rebuilt is not value:
            # What these mean depends on just which values the type has.
            return replace(rebuilt, type=self.own.renamed(value.type))
        if isinstance(value, nodes.MakeRecord) and isinstance(value.type, RecordType):
            new = self._records.get(id(value.type.fields))
            if new is not None and len(new.fields) > len(value.fields):
                return replace(rebuilt, fields=self._filled(rebuilt, new))
        return rebuilt

    def _filled(
        self, node: nodes.MakeRecord, new: RecordType
    ) -> tuple[tuple[str, nodes.Expr], ...]:
        """In the order of the declaration if the old fields are, as a base value has them."""
        given = dict(node.fields)
        fields = {
            name: given.get(name) or self._new.renamed(base_value(type_, node.span))
            for name, type_ in new.fields.items()
        }
        is_in_order = list(given) == [name for name in fields if name in given]
        return tuple((fields if is_in_order else given | fields).items())


class _Values(_Retyper):
    """Gives, for a type of one revision, a part of the joint type."""

    def __init__(
        self,
        labels: Mapping[Labels, Labels],
        records: Mapping[int, RecordType],
        code: _Code,
        new: _Values | None,
    ) -> None:
        super().__init__(labels, records)
        self._code, self._new = code, new or self

    def _fields(self, old: RecordType, new: RecordType) -> dict[str, Type]:
        return self._new.renamed(new.fields) | self.renamed(old.fields)

    def _rebuilt(self, value: Any) -> Any:
        is_bound = isinstance(value, nodes.Expr)
        return self._code.renamed(value) if is_bound else super()._rebuilt(value)
