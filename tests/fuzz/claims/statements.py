"""Function bodies that are small enough to prove things of, with the features that a seed has."""

from collections import Counter
from typing import NamedTuple

from tests.fuzz.asl_types import BOOLEAN, INTEGER, SMALL, Array, Ranged, Record
from tests.fuzz.claims.ranges import Dependent, Inferred, RangeWriter
from tests.fuzz.expressions import Variable

PARAMETER = "N"


class Callee(NamedTuple):
    name: str
    arguments: tuple
    result: object
    parameter: object = None  # the type of PARAMETER, on which the other types may depend


def indented(lines):
    return [f"    {line}" for line in lines]


class BodyWriter(RangeWriter):
    def __init__(self, rng, types, features):
        super().__init__(rng, types)
        self.has = features.__contains__
        self._counts, self._loop_depth = Counter(), 0

    def fresh(self, prefix):
        self._counts[prefix] += 1
        return f"{prefix}{self._counts[prefix]}"

    def begin_function(self, result):
        """Every function uses the same local names, as paired loops and moved blocks need."""
        self._result = result
        for prefix in "avrne":
            del self._counts[prefix]

    def of(self, type_, depth):
        if self.has("arbitrary") and self.may_call and self.chance(0.08):
            return f"(ARBITRARY: {type_.text})" if self._is_scalar(type_) else self.of(type_, depth)
        if self.has("operators") or type_ not in (INTEGER, BOOLEAN):
            return super().of(type_, depth)
        return self._linear(depth) if type_ is INTEGER else self._comparison(depth)

    @staticmethod
    def _is_scalar(type_):
        return not isinstance(type_, Array | Record)

    def _linear(self, depth):
        if depth <= 0:
            place = self.place(INTEGER, 0) if self.chance(0.75) else None
            return place or str(self.rng.randint(0, 4))
        callees = [f for f in self.functions if self.may_call and self.gives_integer(f)]
        if callees and self.chance(0.35):
            return self.call(self.recent(callees), depth)
        if self.chance(0.3):
            return self.of(INTEGER, 0)
        if self.chance(0.1):
            return f"(if {self.of(BOOLEAN, 0)} then {self.of(INTEGER, 0)} else {self._linear(0)})"
        return f"({self.of(INTEGER, depth - 1)} {self.pick('+', '+', '-')} {self._linear(0)})"

    @staticmethod
    def gives_integer(function):
        return function.result is INTEGER or isinstance(function.result, Ranged | Dependent)

    def _comparison(self, depth):
        if self.chance(0.3) and (place := self.place(BOOLEAN, 0)):
            return self.pick(place, f"(!{place})")
        operator = self.pick("==", "!=", "<", "<=", ">", ">=")
        return f"({self.of(INTEGER, depth - 1)} {operator} {self.of(INTEGER, 0)})"

    def _argument(self, type_, depth):
        """Often the caller's own, so that calls repeat, or a large one, so that limits are met."""
        own = [v.name for v in self.variables if v.type == type_ and v.name in ("a1", "a2")]
        if own and self.chance(0.4):
            return self.rng.choice(own)
        if (type_ is INTEGER or isinstance(type_, Ranged)) and self.chance(0.3):
            return self.large(type_)
        return self.of(type_, depth)

    def large(self, type_):
        top = self.rng.randint(3, 5) if type_ is INTEGER else type_.values[-1]
        if self.chance(0.25):
            return str(top)
        return f"({top} - (({self.without_calls(INTEGER, 0)} as integer) MOD 2)) as {type_.text}"

    def call(self, function, depth):
        if function.parameter is None:
            arguments = (self._argument(type_, depth - 1) for type_ in function.arguments)
            return f"{function.name}({', '.join(arguments)})"
        same = [v.name for v in self.variables if v.type == function.parameter and not v.mutable]
        value = str(self.rng.choice([*function.parameter.values, *same * 4]))
        types = [
            Dependent(*(end.replace(PARAMETER, value) for end in (each.low, each.high)))
            if isinstance(each, Dependent)
            else each
            for each in function.arguments
        ]
        return f"{function.name}{{{value}}}({', '.join(self.of(t, depth - 1) for t in types)})"

    def statement(self, depth):
        simple = [self._assign] * 3 + [self._update] * 2
        simple += [self._call] * 3 * bool(self.functions)
        simple += [self.declare_range, self.assign_range] * 3 * self.has("ranges")
        simple += [self._assert] * self.has("failures") + [self._throw] * self.has("exceptions")
        simple += [self._other, self._declare] * self.has("operators")
        nested = [self._if] * 2 + [self.loop] * 6 * self.has("loops")
        nested += [self._catch] * 3 * self.has("exceptions") + [self._case] * self.has("operators")
        return self.rng.choice(simple + nested if depth > 0 else simple)(depth - 1)

    def _target(self):
        return self.recent([v.name for v in self.variables if v.type is INTEGER and v.mutable])

    def _assign(self, depth):
        every = self.variables
        self.variables = [
            v._replace(mutable=False) if isinstance(v.type, Dependent | Inferred) else v
            for v in every
        ]
        lines = super()._assign(depth)
        self.variables = every
        return lines

    def _update(self, depth):
        """Few of these have a closed form, so a loop that is cut forgets the variable."""
        name, other = self._target(), self.of(INTEGER, 0)
        value = self.pick(f"{name} + {other}", f"{name} * 2 + {other}", f"{other} - {name}")
        return [f"{name} = {value};"]

    def _call(self, depth):
        function = self.recent(self.functions)
        call = self.call(function, 1)
        if self.gives_integer(function):
            name = self._target()
            return [f"{name} = {self.pick('', '', f'{name} + ', f'{name} - ')}{call};"]
        return [f"{'- = ' if function.result else ''}{call};"]

    def _assert(self, depth):
        return [f"assert {self.without_calls(INTEGER, 1)} != {self.rng.randint(0, 5)};"]

    def _throw(self, depth):
        thrown = self.pick("Stop {-}", f"Fault {{code = {self.of(INTEGER, 0)}}}")
        return [f"if {self.of(BOOLEAN, 0)} then throw {thrown}; end;"]

    def _leave(self):
        return super()._leave() if self.has("exceptions") else self._return()

    def _return(self):
        if isinstance(self._result, Dependent) and self.chance(0.5):
            return f"return {self.unchecked()};"
        if self._result is INTEGER and self.chance(0.7):
            return f"return {self.recent([v.name for v in self.variables if v.type is INTEGER])};"
        return "return;" if self._result is None else f"return {self.of(self._result, 1)};"

    def _if(self, depth):
        lines = [f"if {self.of(BOOLEAN, 1)} then", *self.block(depth, may_leave=True)]
        return [*lines, *(["else", *self.block(depth)] if self.chance(0.3) else []), "end;"]

    def _catch(self, depth):
        body = indented(self._call(0) if self.functions else self._throw(0))
        lines = ["try", *body, *(self.block(depth) if self.chance(0.3) else []), "catch"]
        caught = self.fresh("e")
        code = Variable(f"{caught}.code", INTEGER, False)
        lines += [f"when {caught}: Fault =>", *self.block(depth, code, may_leave=True)]
        if self.chance(0.7):
            lines += [self.pick("when Stop =>", "otherwise =>"), *self.block(0)]
        return [*lines, "end;"]

    def _trips(self):
        fixed = [v.name for v in self.variables if v.type is INTEGER and not v.mutable]
        if fixed and self.chance(0.7):
            return self.rng.choice(fixed)
        return self.pick(str(self.rng.randint(2, 6)), self.without_calls(INTEGER, 0))

    def loop(self, depth):
        self._loop_depth += 1
        index, trips = f"i{self._loop_depth}", self._trips()
        limit = f" looplimit {self.rng.randint(2, 6)}" if self.chance(0.12) else ""
        depth = max(depth, int(self._loop_depth == 1 and self.chance(0.2)))
        if self.chance(0.7):
            bounds = self.pick(f"1 to {trips}", f"1 to {trips}", f"{trips} downto 0")
            body = self.block(depth, Variable(index, INTEGER, False))
            lines = [f"for {index} = {bounds}{limit} do", *body, "end;"]
        else:
            count = self.fresh("n")
            body = self.block(depth, Variable(count, INTEGER, False))
            body.append(f"    {count} = {count} - 1;")
            lines = [f"var {count}: integer = {trips};"]
            lines += self.pick(
                [f"while {count} > 0{limit} do", *body, "end;"],
                ["repeat", *body, f"until {count} <= 0{limit};"],
            )
        self._loop_depth -= 1
        return lines

    def index(self, length, depth):
        if self.has("operators") or self.chance(0.4):
            return super().index(length, depth)
        names = [v.name for v in self.variables if v.type in (INTEGER, SMALL)]
        return f"({self.recent(names)} as integer) MOD {length}"
