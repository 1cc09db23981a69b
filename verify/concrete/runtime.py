"""What generated code calls. `site` says which span of the caller to blame for an error."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from verify.concrete import arrays, bitvectors
from verify.concrete.conversion import equal
from verify.concrete.errors import Fault, OutOfFuel, Thrown
from verify.core.nodes import ErrorKind


def _brief(number: object) -> str:
    if isinstance(number, int) and number.bit_length() > 256:
        return f"a number of {number.bit_length()} bits"
    return str(number)


def fail(site: int, kind: ErrorKind) -> NoReturn:
    raise Fault(kind, "", site)


def bad_assert(site: int) -> NoReturn:
    raise Fault(ErrorKind.ASSERTION, "", site)


def bad_index(site: int, index: int, length: int) -> NoReturn:
    raise Fault(ErrorKind.INDEX, f"element {_brief(index)} of an array of {length}", site)


def bad_cast(site: int, value: object) -> NoReturn:
    raise Fault(ErrorKind.CAST, f"it is {_brief(value)}" if isinstance(value, int) else "", site)


def bad_width(site: int, actual: int, wanted: int) -> NoReturn:
    raise Fault(ErrorKind.CAST, f"bits({actual}) is not bits({wanted})", site)


def over_limit(site: int, limit: int) -> NoReturn:
    raise Fault(ErrorKind.LOOP_LIMIT, f"the limit is {limit}", site)


def out_of_fuel() -> NoReturn:
    raise OutOfFuel("the run used up its fuel")


def _undefined(site: int, left: object, operator: str, right: object) -> NoReturn:
    raise Fault(ErrorKind.ARITHMETIC, f"{_brief(left)} {operator} {_brief(right)}", site)


def divide_exactly(site: int, left: int, right: int) -> int:
    if right <= 0 or left % right:
        _undefined(site, left, "DIV", right)
    return left // right


def divide_down(site: int, left: int, right: int) -> int:
    return left // right if right > 0 else _undefined(site, left, "DIVRM", right)


def modulo(site: int, left: int, right: int) -> int:
    return left % right if right > 0 else _undefined(site, left, "MOD", right)


def divide_reals(site: int, left: Fraction, right: Fraction) -> Fraction:
    return left / right if right else _undefined(site, left, "/", right)


def power(site: int, base: Any, exponent: int) -> Any:
    if exponent < 0 and (isinstance(base, int) or not base):
        _undefined(site, base, "^", exponent)
    if isinstance(base, int) and base == 2:
        return shift_left(site, 1, exponent)
    # Multiplying is so much slower than shifting that it is given a quarter of the room.
    size = max(abs(base.numerator), base.denominator).bit_length() - 1
    bitvectors.make_room(4 * size * abs(exponent))
    return base**exponent


def shift_left(site: int, value: int, amount: int) -> int:
    bitvectors.make_room(amount if value else 0)
    return value << amount if amount >= 0 else _undefined(site, value, "<<", amount)


def shift_right(site: int, value: int, amount: int) -> int:
    return value >> amount if amount >= 0 else _undefined(site, value, ">>", amount)


def limited(site: int, first: int, last: int, step: int, limit: int) -> Iterable[int]:
    """The indices of a `for` loop, which fails before the first pass that is over its limit."""
    if (last - first) * step < max(limit, 0):
        return range(first, last + step, step)
    return _then_fail(site, range(first, first + max(limit, 0) * step, step), limit)


def _then_fail(site: int, indices: range, limit: int) -> Iterator[int]:
    yield from indices
    over_limit(site, limit)


def first_member(site: int, ranges: Sequence[tuple[int, int]]) -> int:
    for low, high in ranges:
        if low <= high:
            return low
    fail(site, ErrorKind.EMPTY_TYPE)


def bits_text(value: int | bitvectors.Wide, width: int) -> str:
    return f"0x{int(value):0{(width + 3) // 4}x}" if width else "0x"


def called_before(calls: Sequence[str], earlier: frozenset[str], later: frozenset[str]) -> bool:
    for key in calls:
        if key in later:
            return False
        if key in earlier:
            break
    return True


def call_count(calls: Sequence[str], callees: frozenset[str]) -> int:
    return sum(calls.count(key) for key in callees)


_HELPERS: tuple[Any, ...] = (
    *(fail, bad_assert, bad_index, bad_cast, bad_width, over_limit, out_of_fuel, Thrown),
    *(divide_exactly, divide_down, modulo, divide_reals, power, shift_left, shift_right),
    *(limited, first_member, bits_text, called_before, call_count, equal, int, range, str),
    *(arrays.filled, arrays.element, arrays.with_element),
    *(bitvectors.ones, bitvectors.bad_slice, bitvectors.checked_ranges, bitvectors.disjoint_ranges),
    bitvectors.concatenated,
    *(bitvectors.read_bits, bitvectors.read_ranges, bitvectors.write_bits, bitvectors.write_ranges),
)

# Everything that generated code can name, apart from what a Linker adds.
NAMES: dict[str, Any] = {"__builtins__": {}} | {helper.__name__: helper for helper in _HELPERS}
