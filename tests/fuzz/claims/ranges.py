"""Statements over integer types whose bounds are expressions, declared or inferred.

Some of what is written here does not type-check. `programs.repaired` takes those lines out, which
leaves just the assignments that the checker believes to fit.
"""

from dataclasses import dataclass

from tests.fuzz.asl_types import INTEGER, Ranged
from tests.fuzz.expressions import Variable
from tests.fuzz.programs import Writer

_OPERATORS = ("+", "-", "*", "*", "DIV", "DIV", "DIV", "DIVRM", "MOD", "<<", ">>", "^")


def ranged(low, high):
    return Ranged(f"integer{{{low}..{high}}}", tuple(range(low, high + 1)))


@dataclass(frozen=True)
class Dependent:
    low: str
    high: str

    @property
    def text(self):
        return f"integer{{{self.low}..{self.high}}}"


@dataclass(frozen=True)
class Inferred:
    initial: str


class RangeWriter(Writer):
    def __init__(self, rng, types):
        super().__init__(rng, types)
        self.pure = []  # the functions from one integer to another that a bound may call
        self.operators = rng.sample(_OPERATORS, rng.randint(2, 5))

    def declare(self, name, type_, mutable):
        """A constrained integer can also be read wherever an integer is wanted."""
        self.variables.append(Variable(name, type_, mutable))
        if isinstance(type_, Ranged | Dependent | Inferred):
            self.variables.append(Variable(name, INTEGER, False))

    def recent(self, items):
        """The later, the likelier, so that values flow from one statement into the next."""
        return items[max(0, len(items) - 1 - int(self.rng.expovariate(0.7)))]

    def constrained(self):
        return [v for v in self.variables if isinstance(v.type, Ranged | Dependent | Inferred)]

    def formula(self, names, depth):
        """Over constrained integers, so that the checker infers a range for it."""
        if not names:
            return str(self.rng.randint(0, 4))
        if depth <= 0:
            return self.recent(names)
        left = self.formula(names, depth - self.pick(1, 2))
        if self.pure and self.chance(0.25):
            return f"{self.rng.choice(self.pure)}({left})"
        if self.chance(0.08):
            return f"(-{left})"
        if self.chance(0.05):
            return f"(if {left} > 1 then {self.rng.choice(names)} else {self.rng.randint(0, 4)})"
        right = self.rng.choice(names) if self.chance(0.15) else self.pick(1, 2, 2, 2, 2, 3, 4)
        operator = self.rng.choice(self.operators)
        if operator in ("+", "-", "*") and self.chance(0.3):
            left, right = right, left
        return f"({left} {operator} {right})"

    def dependent(self, names=None):
        names = names or [v.name for v in self.constrained() if not v.mutable]
        bound = self.formula(names, self.pick(0, 1, 1, 1, 2))
        return self.pick(
            Dependent("0", bound),
            Dependent("0", bound),
            Dependent(bound, str(self.pick(8, 12, 16))),
            Dependent(bound, f"{bound} + {self.rng.randint(1, 4)}"),
        )

    def in_signature(self, names=None):
        """ASL allows no call in these bounds."""
        pure, self.pure = self.pure, []
        type_ = self.dependent(names)
        self.pure = pure
        return type_

    def of(self, type_, depth):
        if not isinstance(type_, Dependent):
            return super().of(type_, depth)
        value = self.pick(type_.low, type_.high, None, None)
        value = value or f"Max({type_.low}, Min({type_.high}, {self.of(INTEGER, depth - 1)}))"
        return f"(({value}) as {type_.text})"

    def _ranged(self, type_, depth):
        low, count = type_.values[0], len(type_.values)
        return f"(({self.unconstrained(depth)} MOD {count} + ({low})) as {type_.text})"

    def unchecked(self):
        """A value with no cast, which the checker may or may not let into a constrained place."""
        names = [v.name for v in self.constrained()]
        return self.formula(names if self.chance(0.4) else [], self.pick(0, 0, 1))

    def declare_range(self, depth):
        name, mutable = self.fresh("r"), self.chance(0.85)
        keyword = "var" if mutable else "let"
        if self.chance(0.25):
            type_ = self.dependent()
            line = f"{keyword} {name}: {type_.text} = {self.of(type_, 1)};"
        else:
            type_ = Inferred(self.formula([v.name for v in self.constrained()], self.pick(1, 1, 2)))
            line = f"{keyword} {name} = {type_.initial};"
        self.declare(name, type_, mutable)
        return [line, *(self.assign_range(depth) if mutable and self.chance(0.4) else [])]

    def derived_ranges(self, count):
        """Declarations, and assignments to the same variables."""
        # One number throughout, so that an operator often undoes another in the checker's eyes.
        number, last = self.pick(2, 2, 3), self.constrained()[-1].name
        bound = f"({last} {self.rng.choice(_OPERATORS)} {number})"
        type_ = self.pick(Dependent("0", bound), Dependent(bound, "12"), Dependent(bound, "12"))
        last = self.fresh("r")
        self.declare(last, type_, True)
        declarations = [f"var {last}: {type_.text} = {self.pick(type_.high, type_.high, 0)};"]
        # Those that the checker refuses are taken out, so the last is at the edge of the range.
        assignments = [f"{last} = {value};" for value in (3, 2, 1, 0)[:: self.pick(1, 1, -1)]]
        for _ in range(count - 1):
            value = f"{last} {self.rng.choice(_OPERATORS)} {number}"
            last = self.fresh("r")
            self.declare(last, Inferred(value), True)
            declarations.append(f"var {last} = {value};")
            assignments.append(f"{last} = {value};")
        return declarations, assignments

    def assign_range(self, depth):
        places = [v for v in self.constrained() if v.mutable and not isinstance(v.type, Ranged)]
        if not places:
            return self.declare_range(depth)
        name, type_, _ = self.recent(places)
        if self.chance(0.5):
            return [f"{name} = {self.unchecked()};"]
        return [f"{name} = {type_.initial if isinstance(type_, Inferred) else self.of(type_, 1)};"]
