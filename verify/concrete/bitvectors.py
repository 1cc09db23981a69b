"""Reading and writing slices.

A bitvector is its unsigned value. Changing one bit of a Python integer copies all of it, so a
vector of more than NARROW bits turns into a Wide when a slice of it is written.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NoReturn

from verify.concrete import arrays
from verify.concrete.errors import Fault
from verify.core.nodes import ErrorKind

NARROW = 2048
# Fuel cannot stop a single operation, so none may make a number of more bits than this.
LARGEST = 1 << 26
_CHUNK = 512
_CHUNK_BYTES = _CHUNK // 8

# The lowest bit and the length of each range, with the most significant range first.
Ranges = Sequence[tuple[int, int]]


class Wide:
    """A long bitvector as an array of chunks. `int` gives its value."""

    __slots__ = ("_value", "chunks", "width")

    def __init__(self, chunks: arrays.Tree, width: int) -> None:
        self.chunks = chunks
        self.width = width
        self._value: int | None = None

    def __int__(self) -> int:
        if self._value is None:
            extent = arrays.extent_of(self.chunks)
            chunks = arrays.written(self.chunks, extent) if extent else enumerate(self.chunks)
            data = bytearray()
            for index, chunk in chunks:
                if chunk:
                    data += bytes(index * _CHUNK_BYTES - len(data))
                    data += chunk.to_bytes(_CHUNK_BYTES, "little")
            self._value = int.from_bytes(data, "little")
        return self._value

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Wide):
            end = -1 if arrays.extent_of(self.chunks) else None
            return self.chunks[:end] == other.chunks[:end]
        return int(self) == other


@lru_cache(maxsize=32)
def _zeros(width: int) -> Wide:
    return Wide(arrays.filled(0, -(-width // _CHUNK)), width)


# Hashing a long integer costs as much as shifting it, so these are found by identity.
_recently_split: dict[tuple[int, int], tuple[int, Wide]] = {}


def _split(value: int, width: int) -> Wide:
    if not value:
        return _zeros(width)
    key = id(value), width
    if key not in _recently_split:
        if len(_recently_split) >= 32:
            _recently_split.clear()
        data = value.to_bytes(-(-value.bit_length() // 8), "little")
        chunks = {
            index: chunk
            for index, start in enumerate(range(0, len(data), _CHUNK_BYTES))
            if (chunk := int.from_bytes(data[start : start + _CHUNK_BYTES], "little"))
        }
        wide = Wide(arrays.with_elements(_zeros(width).chunks, chunks), width)
        _recently_split[key] = value, wide
    return _recently_split[key][1]


def make_room(bits: int) -> None:
    if bits > LARGEST:
        raise OverflowError


def concatenated(upper: int, lower: int, lower_width: int) -> int:
    return upper << lower_width | lower


def ones(width: int) -> int:
    make_room(width)
    if width < 0:
        raise Fault(ErrorKind.SLICE, f"a bitvector cannot have {width} bits")
    return (1 << width) - 1


def read_bits(vector: int | Wide, low: int, length: int, width: int) -> int:
    if length > NARROW or (type(vector) is int and vector.bit_length() <= NARROW):
        return int(vector) >> low & (1 << length) - 1
    wide = vector if isinstance(vector, Wide) else _split(vector, width)
    index, offset = divmod(low, _CHUNK)
    bits: int = arrays.element(wide.chunks, index)
    for shift in range(_CHUNK, offset + length, _CHUNK):
        bits |= arrays.element(wide.chunks, index + shift // _CHUNK) << shift
    return bits >> offset & (1 << length) - 1


def write_bits(vector: int | Wide, low: int, length: int, width: int, bits: int) -> int | Wide:
    if width <= NARROW or length > NARROW:
        return int(vector) & ~((1 << length) - 1 << low) | int(bits) << low
    wide = vector if isinstance(vector, Wide) else _split(vector, width)
    index, offset = divmod(low, _CHUNK)
    while length > 0:
        taken = min(length, _CHUNK - offset)
        mask = (1 << taken) - 1
        old = arrays.element(wide.chunks, index)
        new = old & ~(mask << offset) | (bits & mask) << offset
        if new != old:
            wide = Wide(arrays.with_element(wide.chunks, index, new), width)
        index, offset, length, bits = index + 1, 0, length - taken, bits >> taken
    return wide


def read_ranges(vector: int | Wide, ranges: Ranges, width: int | None) -> int:
    """With no width, `vector` is an integer in two's complement."""
    result = 0
    for low, length in ranges:
        if width is None:
            bits = int(vector) >> low & ones(length)
        else:
            bits = read_bits(vector, low, length, width)
        result = result << length | bits
    return result


def write_ranges(vector: int | Wide, ranges: Ranges, width: int, bits: int | Wide) -> int | Wide:
    rest = int(bits)
    for low, length in reversed(ranges):
        vector = write_bits(vector, low, length, width, rest & (1 << length) - 1)
        rest >>= length
    return vector


def bad_slice(site: int, low: int, length: int, width: int | None) -> NoReturn:
    subject = "an integer" if width is None else f"bits({width})"
    raise Fault(ErrorKind.SLICE, f"[{low}+:{length}] of {subject}", site)


def checked_ranges(site: int, ranges: Ranges, width: int | None) -> Ranges:
    """As in ASLRef, even an empty range must start at a bit that exists."""
    for low, length in ranges:
        if low < 0 or length < 0 or (width is not None and low + (length or 1) > width):
            bad_slice(site, low, length, width)
    return ranges


def disjoint_ranges(site: int, ranges: Ranges) -> Ranges:
    for (low, length), (following, _) in pairwise(sorted(r for r in ranges if r[1])):
        if low + length > following:
            raise Fault(ErrorKind.SLICE, f"bit {following} is assigned twice", site)
    return ranges
