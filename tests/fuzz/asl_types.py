"""The types that generated programs use, with random values of them and their ASL text."""

from dataclasses import dataclass
from fractions import Fraction

from verify.core.values import SparseArray


@dataclass(frozen=True)
class Simple:
    text: str


@dataclass(frozen=True)
class Ranged:
    text: str
    values: tuple


@dataclass(frozen=True)
class Bits:
    text: str
    width: int


@dataclass(frozen=True)
class Record:
    text: str
    fields: tuple


@dataclass(frozen=True)
class Array:
    text: str
    length: int
    element: object


def bits(width):
    return Bits(f"bits({width})", width)


BOOLEAN, INTEGER, REAL, COLOUR = map(Simple, ("boolean", "integer", "real", "Colour"))
LABELS = ("Red", "Green", "Blue")
SMALL = Ranged("integer{0..3}", (0, 1, 2, 3))
SIGNED = Ranged("integer{-4..3}", tuple(range(-4, 4)))
SPARSE = Ranged("integer{1, 2, 4, 8}", (1, 2, 4, 8))
BYTE = bits(8)
PAIR = Record("Pair", (("flag", BOOLEAN), ("count", SMALL), ("word", BYTE)))
ROW = Array("Row", 4, BYTE)
# Longer than the symbolic engine holds element by element.
TABLE = Array("Table", 33, INTEGER)
PAIRS = Array("Pairs", 33, PAIR)
BOX = Record("Box", (("inner", PAIR), ("items", ROW), ("total", INTEGER)))

SCALARS = (BOOLEAN, INTEGER, INTEGER, SMALL, SIGNED, SPARSE, COLOUR, BYTE, BYTE, bits(2), bits(65))
EVERY_TYPE = (*SCALARS, *SCALARS, REAL, PAIR, PAIR, ROW, ROW, BOX, TABLE, TABLE, PAIRS)

DECLARATIONS = {
    "Colour": "type Colour of enumeration {Red, Green, Blue};",
    "Box": "type Box of record {inner: Pair, items: Row, total: integer};",
    "Pairs": "type Pairs of array [[33]] of Pair;",
    "Pair": "type Pair of record {flag: boolean, count: integer{0..3}, word: bits(8)};",
    "Row": "type Row of array [[4]] of bits(8);",
    "Table": "type Table of array [[33]] of integer;",
    "Flags": "type Flags of bits(8) {[3:0] low, [7, 5:4] mixed};",
    "Fault": "type Fault of exception {code: integer};",
    "Stop": "type Stop of exception {-};",
}


def random_value(rng, type_):
    match type_:
        case Ranged():
            return rng.choice(type_.values)
        case Bits(width=width):
            return rng.choice((0, (1 << width) - 1, rng.getrandbits(width), rng.getrandbits(width)))
        case Record():
            return {name: random_value(rng, part) for name, part in type_.fields}
        case Array(length=length, element=element):
            places = rng.sample(range(min(length, 6)), 3)
            items = {at: random_value(rng, element) for at in places}
            return SparseArray(length, random_value(rng, element), items)
        case Simple("boolean"):
            return rng.random() < 0.5
        case Simple("Colour"):
            return rng.choice(LABELS)
        case Simple("real"):
            return Fraction(rng.randint(-8, 8), rng.choice((1, 2, 4)))
    return rng.randint(-3, 9) if rng.random() < 0.9 else rng.randint(-(2**70), 2**70)


def literal(type_, value):
    """Of a scalar."""
    if isinstance(type_, Bits):
        return f"'{value:0{type_.width}b}'"
    if type_ is BOOLEAN:
        return str(value).upper()
    text = str(float(value) if type_ is REAL else value)
    return f"({text})" if text.startswith("-") else text


def leaves(place, type_):
    """Each scalar inside the place, with its type and the keys that lead to it."""
    if isinstance(type_, Record):
        parts = [(f"{place}.{name}", part, name) for name, part in type_.fields]
    elif isinstance(type_, Array):
        indices = [*range(min(type_.length - 1, 6)), type_.length - 1]
        parts = [(f"{place}[[{at}]]", type_.element, at) for at in indices]
    else:
        return [(place, type_, ())]
    return [
        (text, leaf, (key, *keys))
        for inner, part, key in parts
        for text, leaf, keys in leaves(inner, part)
    ]
