"""Seeded values for concrete runs: edges, the source's constants, and values that came before."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random

from verify import tuning
from verify.concrete import DynamicError, OutOfFuel
from verify.core import nodes
from verify.core.nodes import Local
from verify.core.shapes import Shape, assemble, base_value, fits
from verify.core.types import ArrayType, BitsType, BoolType, EnumType, IntType, RealType
from verify.core.values import SparseArray, Value
from verify.core.walk import Node, walk
from verify.counterexample.replay import Replayer

Pick = Callable[[Shape[int]], Value]


def constants_in(roots: Iterable[Node]) -> list[int]:
    """The integers and the bitvectors, each once."""
    literals = (node.value for node in walk(roots) if isinstance(node, nodes.Literal))
    return list(dict.fromkeys(value for value in literals if type(value) is int))


def _has_sizes(shape: Shape[int]) -> bool:
    return all(size >= 0 for size in shape.sizes) and all(map(_has_sizes, shape.parts.values()))


def fitting_values(
    replayer: Replayer, names: Sequence[Local], pick: Pick, wanted: Mapping[Local, Value]
) -> tuple[Value, ...] | None:
    """Those wanted, where they fit. None if the earlier ones leave a later one without a type."""
    values: dict[Local, Value] = {}
    with suppress(DynamicError, OutOfFuel):
        for local in names:
            shape = replayer.exact_shape(local.type, values)
            if not _has_sizes(shape):
                return None
            is_given = local in wanted and fits(wanted[local], shape)
            values[local] = wanted[local] if is_given else pick(shape)
        return tuple(values.values())
    return None


class Values:
    def __init__(self, random: Random, constants: Sequence[int]) -> None:
        self._random, self._constants = random, constants or [0]
        self._recent: dict[object, list[Value]] = defaultdict(list)
        self._habit = 0.2  # the share of values that are drawn from the recent ones
        self.draws = 0
        self.calm = 0.0  # the share of an aggregate's parts that keep their base values

    def begin_run(self) -> None:
        self._recent.clear()
        self._habit = self._random.choice((0.1, 0.2, 0.5, 0.8))
        self.calm = self._random.choice((0.0, 0.0, 0.5, 0.9))

    def any(self, shape: Shape[int]) -> Value:
        """Equal values are common, which independent draws never are."""
        self.draws += 1
        random, recent = self._random, self._recent[type(shape.type), shape.sizes, shape.ranges]
        if recent and random.random() < self._habit and fits(value := random.choice(recent), shape):
            return value
        recent.append(value := self._fresh(shape))
        del recent[:-8]
        return value

    def _part(self, shape: Shape[int]) -> Value:
        return base_value(shape) if self._random.random() < self.calm else self.any(shape)

    def _fresh(self, shape: Shape[int]) -> Value:
        random = self._random
        match shape.type:
            case BoolType():
                return random.random() < 0.5
            case EnumType(labels=labels):
                return random.choice(labels)
            case BitsType() if 0 < shape.size <= tuning.MAX_GUESSED_WIDTH:
                return self._bits(shape.size)
            case IntType():
                return self._integer(shape)
            case RealType():
                return Fraction(self._integer(shape), random.choice((1, 1, 2, 8)))
            case ArrayType() if shape.size > 0:
                low = range(min(shape.size, tuning.MAX_GUESSED_ELEMENTS))
                places = [*low, *([random.randrange(shape.size)] if len(low) < shape.size else [])]
                places = places[: 2 if shape.element.parts and len(places) > 4 else None]
                items = {place: self._part(shape.element) for place in places}
                return SparseArray(shape.size, self._part(shape.element), items)
            case _ if shape.parts and not shape.sizes:
                return assemble(shape, {key: self._part(each) for key, each in shape.parts.items()})
        return base_value(shape)

    def _near_constant(self) -> int:
        return self._random.choice(self._constants) + self._random.choice((0, 0, 0, 1, -1))

    def _bits(self, width: int) -> int:
        random, top = self._random, 1 << width - 1
        match random.randrange(6):
            case 0:
                value = random.choice((0, 1, -1, top, top - 1))
            case 1:
                value = self._near_constant()
            case 2:
                value = random.choice((1, -1)) << random.randrange(width)
            case 3:
                value = random.getrandbits(random.randint(1, width))
            case _:
                value = random.getrandbits(width)
        return value & (2 * top - 1)

    def _integer(self, shape: Shape[int]) -> int:
        random = self._random
        low, high = random.choice(shape.ranges or (tuning.GUESSED_INTEGERS,))
        match random.randrange(6):
            case 0:
                value = random.choice((low, high))
            case 1:
                value = self._near_constant()
            case 2:
                value = random.randint(low, max(low, high))
            case _:
                value = max(low, 0) + random.randrange(9)
        return value if shape.ranges is None else max(low, min(value, high))
