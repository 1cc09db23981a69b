"""Random well-typed ASL expressions. Most runs complete, and any dynamic error can occur."""

from typing import NamedTuple

from tests.fuzz.asl_types import (
    BOOLEAN,
    BYTE,
    COLOUR,
    INTEGER,
    REAL,
    SIGNED,
    SMALL,
    SPARSE,
    Array,
    Bits,
    Ranged,
    Record,
    bits,
    literal,
    random_value,
)


class Variable(NamedTuple):
    name: str
    type: object
    mutable: bool


class Signature(NamedTuple):
    name: str
    arguments: tuple
    result: object


def _holds(whole, wanted):
    if isinstance(whole, Record) and any(_holds(part, wanted) for _, part in whole.fields):
        return True
    return whole == wanted or (isinstance(whole, Array) and _holds(whole.element, wanted))


class Expressions:
    def __init__(self, rng):
        self.rng = rng
        self.variables = []
        self.functions = []
        self.may_call = True

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *choices):
        return self.rng.choice(choices)

    def without_calls(self, wanted, depth, write=None):
        """For places where ASL allows no side effect."""
        before, self.may_call = self.may_call, False
        text = (write or self.of)(wanted, depth)
        self.may_call = before
        return text

    def position(self, count, depth):
        return self.without_calls(count, depth, self.index)

    def place(self, type_, depth, mutable=False):
        """A variable of the type, or a part of one; None if there is none."""
        fitting = [v for v in self.variables if _holds(v.type, type_) and v.mutable >= mutable]
        if not fitting:
            return None
        text, whole, _ = self.rng.choice(fitting)
        while whole != type_:
            if isinstance(whole, Array):
                text, whole = f"{text}[[{self.index(whole.length, depth - 1)}]]", whole.element
            else:
                name, whole = self.pick(*(f for f in whole.fields if _holds(f[1], type_)))
                text = f"{text}.{name}"
        return text

    def index(self, length, depth):
        if depth < 0 or self.chance(0.3):
            return str(self.rng.randrange(min(length, 6)))
        if self.chance(0.08):
            return self.unconstrained(depth)
        if length >= 4 and self.chance(0.6):
            return self.of(SMALL, depth)
        return f"{self.unconstrained(depth)} MOD {length}"

    def unconstrained(self, depth):
        """The checker knows nothing of its value, and so cannot refuse what is done with it."""
        return f"({self.of(INTEGER, depth)} as integer)"

    def call(self, function, depth):
        arguments = [self.of(type_, depth - 1) for type_ in function.arguments]
        return f"{function.name}({', '.join(arguments)})"

    def of(self, type_, depth):
        if (depth <= 0 or self.chance(0.2)) and self.chance(0.85):
            found = self.place(type_, depth)
            if found is not None:
                return found
        callable_ = [f for f in self.functions if f.result == type_ and self.may_call]
        if depth > 0 and callable_ and self.chance(0.3):
            return self.call(self.rng.choice(callable_), depth)
        if depth > 0 and self.chance(0.12):
            then, otherwise = self.of(type_, depth - 1), self.of(type_, depth - 1)
            return f"(if {self.of(BOOLEAN, depth - 1)} then {then} else {otherwise})"
        if isinstance(type_, Record):
            fields = (f"{name} = {self.of(part, depth - 1)}" for name, part in type_.fields)
            return f"{type_.text} {{{', '.join(fields)}}}"
        if isinstance(type_, Array):
            return self.place(type_, depth) or f"Blank{type_.text}"
        if depth <= 0 or type_ is COLOUR:
            return literal(type_, random_value(self.rng, type_))
        if isinstance(type_, Bits):
            return self._bits(type_, depth - 1)
        if isinstance(type_, Ranged):
            return self._ranged(type_, depth - 1)
        build = {BOOLEAN: self._boolean, INTEGER: self._integer, REAL: self._real}[type_]
        return build(depth - 1)

    def _boolean(self, depth):
        match self.rng.randrange(8):
            case 0:
                return f"(!{self.of(BOOLEAN, depth)})"
            case 1 | 2:
                type_, op = BOOLEAN, self.pick("&&", "||", "==>", "<=>")
            case 3:
                type_, op = self.pick(COLOUR, BYTE, bits(2), bits(65)), self.pick("==", "!=")
            case 4:
                if self.chance(0.5):
                    return f"({self.of(BYTE, depth)} IN {{'1xxx xx0x', '0000 0000'}})"
                return f"({self.of(INTEGER, depth)} IN {{0, 2..4, <= -2}})"
            case _:
                type_ = REAL if self.chance(0.05) else self.pick(INTEGER, INTEGER, SMALL)
                op = self.pick("==", "!=", "<", "<=", ">", ">=")
        return f"({self.of(type_, depth)} {op} {self.of(type_, depth)})"

    def _integer(self, depth):
        match self.rng.randrange(11):
            case 0 | 1 | 2:
                return (
                    f"({self.unconstrained(depth)} {self.pick('+', '-')} {self.of(INTEGER, depth)})"
                )
            case 3:
                return f"({self.unconstrained(depth)} * {self.of(SIGNED, depth)})"
            case 4:
                op = self.pick("DIVRM", "MOD", "DIVRM", "MOD", "DIV")
                divisor = self.unconstrained(depth) if self.chance(0.2) else self.of(SPARSE, depth)
                return f"({self.unconstrained(depth)} {op} {divisor})"
            case 5:
                return (
                    f"({self.unconstrained(depth)} {self.pick('<<', '>>')} {self.of(SMALL, depth)})"
                )
            case 6:
                function = self.pick("UInt", "SInt", "UInt", "SInt", "BitCount", "HighestSetBit")
                wide = function.endswith("Int") and self.chance(0.2)
                return f"{function}({self.of(bits(65) if wide else BYTE, depth)})"
            case 7:
                return (
                    f"{self.pick('Min', 'Max')}({self.of(INTEGER, depth)}, {self.of(INTEGER, 0)})"
                )
            case 8:
                if self.chance(0.2):
                    return f"{self.pick('RoundDown', 'RoundUp')}({self.of(REAL, depth)})"
                return f"{self.pick('Abs', '-')}({self.of(INTEGER, depth)})".join("()")
        return self.of(self.pick(SMALL, SIGNED, SPARSE), depth + 1)

    def _ranged(self, type_, depth):
        if self.chance(0.08):
            return f"({self.unconstrained(depth)} as {type_.text})"
        if type_ is SPARSE:
            return f"((1 << {self.of(SMALL, depth)}) as {type_.text})"
        if self.chance(0.5):
            low, count = type_.values[0], len(type_.values)
            return f"(({self.unconstrained(depth)} MOD {count} + ({low})) as {type_.text})"
        if type_ is SMALL:
            return f"UInt({self.of(bits(2), depth)})"
        # These rest on the constraints that the checker infers.
        return f"({self.of(SMALL, depth)} - {self.of(SMALL, depth)})"

    def _real(self, depth):
        if self.chance(0.4):
            return f"Real({self.of(INTEGER, depth)})"
        return f"({self.of(REAL, depth)} {self.pick('+', '-', '*', '/')} {self.of(REAL, 0)})"

    def _bits(self, type_, depth):
        width = type_.width
        match self.rng.randrange(9):
            case 0 | 1 | 2:
                op = self.pick("+", "-", "AND", "OR", "XOR")
                return f"({self.of(type_, depth)} {op} {self.of(type_, depth)})"
            case 3:
                return f"({self.of(type_, depth)} + {self.of(INTEGER, depth)})"
            case 4:
                return f"(NOT {self.of(type_, depth)})"
            case 5:
                shift = self.pick("LSL", "LSR", "ASR", "ROR")
                return f"{shift}({self.of(type_, depth)}, {self.of(SPARSE, depth)})"
            case 6 if width > 8:
                return f"{self.pick('Zero', 'Sign')}Extend{{{width}}}({self.of(BYTE, depth)})"
            case 6 if width == 8:
                return f"({self.of(bits(2), depth)} :: ({self.of(BYTE, depth)})[0, 7:3])"
            case 7 if width <= 8:
                whole = bits(65) if width == 8 else BYTE
                low = self.position(whole.width - width + 1, depth)
                return f"({self.of(whole, depth)})[{low} +: {width}]"
        return f"{self.unconstrained(depth)}[{self.without_calls(SMALL, 0)} +: {width}]"
