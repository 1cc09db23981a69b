"""Where bitfields lie in their vector."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.asl import syntax
from verify.asl.build import number
from verify.asl.context import no_field
from verify.core.nodes import BitRange
from verify.core.types import Bitfield, BitsType
from verify.errors import InputError
from verify.source import Span

# The lowest bit and the length of each range, the most significant range first.
Ranges = tuple[tuple[int, int], ...]


def bitfield(subject: BitsType, name: syntax.Name) -> Bitfield:
    for field in subject.bitfields:
        if field.name == name.text:
            return field
    raise no_field(subject, name, [field.name for field in subject.bitfields])


def bit_ranges(subject: BitsType, names: Sequence[syntax.Name]) -> tuple[BitRange, ...]:
    ranges = [part for name in names for part in bitfield(subject, name).ranges]
    return tuple(BitRange(number(low), number(length)) for low, length in ranges)


def require_disjoint(ranges: Sequence[tuple[int, int]], span: Span) -> None:
    end = None
    for low, length in sorted(ranges):
        if length < 1:
            raise InputError("a slice here has no bits", span, "the high bit comes first: `[7:0]`")
        if end is not None and low < end:
            raise InputError(f"these slices overlap at bit {low}", span)
        end = low + length


def require_aligned(nodes: Sequence[syntax.Bitfield], vector: BitsType, width: int) -> None:
    """A nested field that repeats the name of one in an enclosing scope must be the same bits."""

    def visit(
        level: Sequence[syntax.Bitfield], holder: BitsType, within: Ranges, outer: dict[str, Ranges]
    ) -> None:
        placed = {field.name: _absolute(field.ranges, within) for field in holder.bitfields}
        for node, field in zip(level, holder.bitfields, strict=True):
            if outer.get(field.name, placed[field.name]) != placed[field.name]:
                message = f"the bitfield `{field.name}` is at other bits in an enclosing scope"
                raise InputError(message, node.span)
            nested = node.type.bitfields if isinstance(node.type, syntax.BitsType) else node.nested
            if nested:
                visit(nested, field.type, placed[field.name], outer | placed)

    visit(nodes, vector, ((0, width),), {})


def _absolute(ranges: Ranges, within: Ranges) -> Ranges:
    merged: list[tuple[int, int]] = []
    for low, length in (piece for part in ranges for piece in _pieces(part, within)):
        adjacent = merged and merged[-1][0] == low + length
        merged.append((low, length + merged.pop()[1] if adjacent else length))
    return tuple(merged)


def _pieces(part: tuple[int, int], within: Ranges) -> Iterator[tuple[int, int]]:
    top = sum(length for _, length in within)
    for low, length in within:
        bottom = top - length
        start, end = max(part[0], bottom), min(part[0] + part[1], top)
        if start < end:
            yield low + start - bottom, end - start
        top = bottom
