"""Random well-typed ASL programs. The same seed always gives the same program."""

import random
from contextlib import contextmanager
from functools import reduce
from itertools import count
from operator import getitem

from tests.fuzz import asl_types
from tests.fuzz.asl_types import BOOLEAN, BYTE, COLOUR, INTEGER, SMALL, Array, Record, bits
from tests.fuzz.expressions import Expressions, Signature, Variable


def _indented(lines):
    return [f"    {line}" for line in lines]


class Writer(Expressions):
    def __init__(self, rng, types=asl_types.EVERY_TYPE):
        super().__init__(rng)
        self.types = types
        self._names = count()
        self._result = None

    def fresh(self, prefix):
        return f"{prefix}{next(self._names)}"

    @contextmanager
    def scope(self, *variables):
        outer = list(self.variables)
        self.variables += variables
        yield
        self.variables = outer

    def block(self, depth, *variables, may_leave=False):
        with self.scope(*variables):
            lines = [line for _ in range(self.rng.randint(1, 2)) for line in self.statement(depth)]
            if may_leave and self.chance(0.3):
                lines.append(self._leave())
        return _indented(lines)

    def _leave(self):
        match self.rng.randrange(8):
            case 0 | 1:
                return f"throw Fault {{code = {self.of(INTEGER, 1)}}};"
            case 2:
                return "throw Stop {-};" if self.chance(0.7) else "unreachable;"
        return self._return()

    def _return(self):
        return "return;" if self._result is None else f"return {self.of(self._result, 2)};"

    def statement(self, depth):
        simple = [self._assign] * 6 + [self._declare, self._declare, self._other]
        nested = [self._if] * 3 + [self._for, self._for, self._while, self._case, self._try]
        return self.rng.choice(simple + nested if depth > 0 else simple)(depth - 1)

    def _declare(self, depth):
        variable = Variable(self.fresh("v"), self.rng.choice(self.types), self.chance(0.8))
        value = f" = {self.of(variable.type, 2)}"
        if variable.mutable and self.chance(0.15):
            value = ""
        self.variables.append(variable)
        keyword = "var" if variable.mutable else "let"
        return [f"{keyword} {variable.name}: {variable.type.text}{value};"]

    def _assign(self, depth):
        mutable = [variable.type for variable in self.variables if variable.mutable]
        type_ = self.rng.choice(mutable)
        while isinstance(type_, Array | Record) and self.chance(0.85):
            type_ = type_.element if isinstance(type_, Array) else self.rng.choice(type_.fields)[1]
        place = self.place(type_, 2, mutable=True)
        if type_ == BYTE and self.chance(0.3):
            ranges = self.pick(f"{self.position(7, 1)} +: 2", f"({self.position(8, 1)}) MOD 7, 7")
            return [f"{place}[{ranges}] = {self.of(bits(2), 2)};"]
        if type_ in (INTEGER, BYTE) and self.chance(0.4):
            return [f"{place} = {place} + {self.of(INTEGER, 0)};"]
        return [f"{place} = {self.of(type_, 2)};"]

    def _other(self, depth):
        if self.functions and self.chance(0.5):
            function = self.rng.choice(self.functions)
            return [f"{'- = ' if function.result else ''}{self.call(function, 2)};"]
        match self.rng.randrange(3):
            case 0:
                return [f"assert {self.without_calls(BOOLEAN, 1)} || {self.of(BOOLEAN, -1)};"]
            case 1:
                name, values = self.fresh("v"), [self.of(t, 1) for t in (BYTE, bits(2))]
                self.variables.append(Variable(f"({name} as bits(8))", BYTE, False))
                return [f"var {name}: Flags = {values[0]};", f"{name}.mixed = '1' :: {values[1]};"]
        values = f"({self.of(BYTE, 1)}, {self.of(BOOLEAN, 1)})"
        first, second = self.fresh("v"), self.fresh("v")
        self.variables += [Variable(first, BYTE, False), Variable(second, BOOLEAN, False)]
        return [f"let ({first}, {second}) = {values};"]

    def _if(self, depth):
        lines = [f"if {self.of(BOOLEAN, 2)} then", *self.block(depth, may_leave=True)]
        if self.chance(0.2):
            lines += [f"elsif {self.of(BOOLEAN, 1)} then", *self.block(depth, may_leave=True)]
        return [*lines, *(["else", *self.block(depth)] if self.chance(0.4) else []), "end;"]

    def _case(self, depth):
        type_, patterns = self.pick((COLOUR, ("Red", "Green, Blue")), (INTEGER, ("0..3", ">= 5")))
        lines = [f"case {self.of(type_, 1)} of"]
        for pattern in patterns:
            guard = f" where {self.without_calls(BOOLEAN, 0)}" if self.chance(0.2) else ""
            lines += [f"when {pattern}{guard} =>", *self.block(depth, may_leave=True)]
        return [*lines, *(["otherwise =>", *self.block(depth)] if self.chance(0.7) else []), "end;"]

    def _limit(self, probability):
        return f" looplimit {self.rng.randint(1, 3)}" if self.chance(probability) else ""

    def _for(self, depth):
        index = Variable(self.fresh("i"), SMALL, False)
        low, high = self.pick("0", "0", "1"), self.without_calls(SMALL, 1)
        bounds = f"{low} to {high}" if self.chance(0.7) else f"{high} downto {low}"
        body = self.block(depth, index._replace(name=f"({index.name} as {SMALL.text})"))
        return [f"for {index.name} = {bounds}{self._limit(0.2)} do", *body, "end;"]

    def _while(self, depth):
        counter = self.fresh("n")
        lines = [f"var {counter}: integer = {self.of(SMALL, 1)};"]
        body = self.block(depth, Variable(counter, INTEGER, False))
        body.append(f"    {counter} = {counter} + (-1);")
        extra, limit = self.of(BOOLEAN, 1) if self.chance(0.4) else None, self._limit(0.5)
        if self.chance(0.6):
            test = f"{counter} > 0{f' && {extra}' if extra else ''}"
            return [*lines, f"while {test}{limit} do", *body, "end;"]
        test = f"{f'{extra} || ' if extra else ''}{counter} <= 0"
        return [*lines, "repeat", *body, f"until {test}{limit};"]

    def _try(self, depth):
        caught = self.fresh("e")
        lines = ["try", *_indented(self._if(max(depth, 0))), *self.block(depth), "catch"]
        code = Variable(f"{caught}.code", INTEGER, False)
        lines += [f"when {caught}: Fault =>", *self.block(depth, code, may_leave=True)]
        if self.chance(0.6):
            lines += [self.pick("when Stop =>", "otherwise =>"), *self.block(depth)]
        return [*lines, "end;"]

    def function(self, name, argument_types, result, depth, statements):
        """Later functions may call it."""
        arguments = [Variable(self.fresh("a"), type_, False) for type_ in argument_types]
        signature = Signature(name, tuple(argument_types), result)
        self._result, limit = result, ""
        with self.scope(*arguments):
            body = [line for _ in range(statements) for line in self.statement(depth)]
            if self.chance(0.08):
                again = f"{'return ' if result else ''}{self.call(signature, 2)};"
                body += [f"if {self.of(BOOLEAN, 1)} then {again} end;"]
                limit = f" recurselimit {self.rng.randint(1, 3)}"
            body.append(self._return())
        self.functions.append(signature)
        listed = ", ".join(f"{each.name}: {each.type.text}" for each in arguments)
        header = f"func {name}({listed}){f' => {result.text}' if result else ''}{limit}"
        return [header, "begin", *_indented(body), "end;"]

    def some_types(self, least, most):
        return [self.rng.choice(self.types) for _ in range(self.rng.randint(least, most))]


def with_declarations(lines):
    """The text, after as much of the common declarations as it needs."""
    text = "\n".join(lines) + "\n"
    for array in ("Row", "Table", "Pairs"):
        if f"Blank{array}" in text:
            text = f"func Make{array}() => {array} begin var x: {array}; return x; end;\n{text}"
            text = f"let Blank{array}: {array} = Make{array}();\n{text}"
    for name, declaration in asl_types.DECLARATIONS.items():
        if name in text or name == "Colour":
            text = f"{declaration}\n{text}"
    return text


class Generated:
    """A program whose last function is `Entry`."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        writer = Writer(self.rng)
        self.globals = [Variable(writer.fresh("g"), t, True) for t in writer.some_types(1, 3)]
        writer.variables += self.globals
        self.lines = [f"var {each.name}: {each.type.text};" for each in self.globals]
        for _ in range(self.rng.randint(0, 2)):
            result = self.rng.choice((None, BOOLEAN, INTEGER, BYTE, *writer.some_types(1, 1)))
            self.lines += writer.function(writer.fresh("F"), writer.some_types(0, 2), result, 1, 1)
        self.argument_types, (self.result,) = writer.some_types(1, 3), writer.some_types(1, 1)
        self.lines += writer.function("Entry", self.argument_types, self.result, 2, 2)
        self.text = with_declarations(self.lines)

    def inputs(self):
        """Random arguments, and a random state."""
        arguments = [asl_types.random_value(self.rng, type_) for type_ in self.argument_types]
        return arguments, {v.name: asl_types.random_value(self.rng, v.type) for v in self.globals}

    def with_main(self, runs):
        """The program, with a `main` that prints what some calls of `Entry` come to."""
        names = [f"x{number}" for number in range(len(self.argument_types))]
        places = [*zip(names, self.argument_types, strict=True), *(v[:2] for v in self.globals)]
        body = [f"var {name}: {type_.text};" for name, type_ in places[: len(names)]]
        shown = [("result", self.result), *places[len(names) :]]
        printed = ', " ", '.join(text for each in shown for text, _, _ in asl_types.leaves(*each))
        for _ in range(runs):
            arguments, state = self.inputs()
            for place, value in zip(places, [*arguments, *state.values()], strict=True):
                for text, type_, keys in asl_types.leaves(*place):
                    body.append(
                        f"{text} = {asl_types.literal(type_, reduce(getitem, keys, value))};"
                    )
            body += [
                f"try let result = Entry({', '.join(names)}); println {printed};",
                'catch when e: Fault => println e.code; when Stop => println "stopped"; end;',
            ]
        main = ["func main() => integer", "begin", *_indented([*body, "return 0;"]), "end;"]
        return with_declarations([*self.lines, *main])
