"""Whole programs: constants, variables, functions that share callees, and a state machine.

A seed has only some of the features, so that those it has meet each other often.
"""

import random
import re

from tests.fuzz.asl_types import BOOLEAN, BYTE, INTEGER, ROW, SMALL, TABLE, Array, Record
from tests.fuzz.claims.names import engine_name
from tests.fuzz.claims.ranges import Inferred, ranged
from tests.fuzz.claims.runs import checked
from tests.fuzz.claims.statements import PARAMETER, BodyWriter, Callee, indented
from tests.fuzz.programs import with_declarations
from verify.errors import InputError

_MOST_REPAIRS = 20
_DECLARATION = re.compile(r"( *(?:var|let|constant) \w+).*;")


class ProgramWriter(BodyWriter):
    def __init__(self, rng, features):
        super().__init__(rng, (INTEGER, INTEGER, INTEGER, SMALL, BOOLEAN), features)
        # Apart from the rest, so that a new string in the engine changes nothing but names.
        self._naming, self._taken = random.Random(rng.random()), set()
        self.types += (BYTE,) * self.has("operators")
        self.lines, self.actions, self.init, self._recursive = [], {}, None, None
        for _ in range(self.pick(1, 2) * (self.has("ranges") or self.has("constants"))):
            if self.chance(0.4):
                self._pure_function()
        self._variables()
        for _ in range(self.pick(2, 3, 4) * self.has("constants")):
            self._constant()
        if self.has("ranges") and self.chance(0.3):
            name, type_ = self._name("g", 0.5), self.dependent()
            self.lines.append(f"var {name}: {type_.text} = {self.of(type_, 1)};")
            self.declare(name, type_, True)
        if self.has("recursion"):
            self._cycle()
        if self.has("getters"):
            self._getters()
        is_focused = any(map(self.has, ("layers", "derived ranges", "getters")))
        for _ in range(0 if is_focused else self.pick(1, 2, 2, 3) - self.has("recursion")):
            self._function(self.pick(1, 2, 2, 3) + self.has("ranges"))
        if self.has("layers"):
            self._layers()
        if self.has("derived ranges"):
            for _ in range(3):
                self._derived_ranges()
        if self.has("machine"):
            self._stages() if self.chance(0.7) else self._free_actions()
        elif len(self.functions) < 2:
            self._function(self.pick(1, 2, 2, 3))
        self.text = with_declarations(self.lines)

    def _name(self, prefix, probability):
        name = self.fresh(prefix)
        if self.has("names") and self._naming.random() < probability:
            wanted = engine_name(self._naming)
            name = name if wanted in self._taken else wanted
        self._taken.add(name)
        return name

    def _variables(self):
        types = [INTEGER, *self.some_types(0, 1)]
        if self.has("aggregates"):
            fields = ((self._name("f", 0.7), INTEGER), (self._name("f", 0.7), SMALL))
            listed = ", ".join(f"{name}: {type_.text}" for name, type_ in fields)
            self.lines.append(f"type Cell of record {{{listed}}};")
            cell, short = Record("Cell", fields), Array("array [[4]] of integer", 4, INTEGER)
            types.append(self.pick(cell, short, short, TABLE, ROW))
        for type_ in types:
            name, initial = self._name("g", 0.8), ""
            if self._is_scalar(type_) and self.chance(0.7):
                initial = f" = {self._initial(type_)}"
            self.lines.append(f"var {name}: {type_.text}{initial};")
            self.declare(name, type_, True)

    def _initial(self, type_):
        if self.has("arbitrary") and self.chance(0.3):
            return f"ARBITRARY: {type_.text}"
        return str(self.rng.randint(0, 3)) if type_ in (INTEGER, SMALL) else self.of(type_, -1)

    def _constant(self):
        name, earlier = self._name("k", 0.3), [v.name for v in self.variables if v.type is INTEGER]
        match self.rng.randrange(8):
            case 0:
                type_, keyword = ranged(0, 7), self.pick("config", "let", "constant")
                line = f"{keyword} {name}: {type_.text} = {self.rng.randint(1, 5)};"
            case 1:
                value = self.formula([v.name for v in self.constrained()], 1)
                type_, line = Inferred(value), f"let {name} = {value};"
            case 2:
                type_, value = SMALL, self.pick(self._initial(SMALL), self.of(SMALL, 1))
                line = f"let {name}: {type_.text} = {value};"
            case 3:
                reader, type_ = self.fresh("Read"), INTEGER
                self._add(
                    f"readonly func {reader}() => integer", [f"return {self.recent(earlier)};"]
                )
                line = f"let {name}: integer = {reader}();"
            case _:
                type_ = INTEGER
                line = f"let {name}: integer = {self.recent(earlier)} + {self.rng.randint(0, 2)};"
        self.lines.append(line)
        self.declare(name, type_, False)

    def _add(self, header, body):
        self.lines += [header, "begin", *indented(body), "end;"]

    def _pure_function(self):
        name, top = self._name("P", 0.1), self.pick(3, 5, 7)
        result = ranged(0, top)
        value = f"(a1 {self.pick('+', '-', '*')} {self.rng.randint(1, 3)})"
        if self.pure and self.chance(0.5):
            value = f"{self.recent(self.pure)}({value})"
        body = [f"return ({value} MOD {top + 1}) as {result.text};"]
        if self.has("failures"):
            body.insert(0, f"assert a1 != {self.rng.randint(0, 4)};")
        self._add(f"pure func {name}(a1: integer) => {result.text}", body)
        self.pure.append(name)

    def _body(self, count):
        name = self.fresh("v")
        lines = [f"var {name}: integer = {self.of(INTEGER, 0)};"]
        self.declare(name, INTEGER, True)
        return lines + [line for _ in range(count) for line in self.statement(1)]

    def _function(self, length):
        name, types = self._name("F", 0.1), self.some_types(1, 2)
        result, parameter, braces = (
            self.pick(*[INTEGER] * 5, None, *self.some_types(1, 1)),
            None,
            "",
        )
        with self.scope():
            if self.has("ranges") and self.chance(0.7):
                low = self.rng.randint(0, 3)
                parameter = ranged(low, low + self.pick(0, 1, 2, 4))
                braces = f"{{{PARAMETER}: {parameter.text}}}"
                self.declare(PARAMETER, parameter, False)
                if self.chance(0.5):
                    result = self.in_signature([PARAMETER])
                else:
                    types = [*types[:1], self.in_signature([PARAMETER])]
            elif self.has("ranges") and self.chance(0.3):
                result = self.in_signature()
            self.begin_function(result)
            names = [self.fresh("a") for _ in types]
            for argument, type_ in zip(names, types, strict=True):
                self.declare(argument, type_, False)
            body = [*self._body(length), self._return()]
        listed = ", ".join(f"{n}: {t.text}" for n, t in zip(names, types, strict=True))
        self._add(f"func {name}{braces}({listed}){f' => {result.text}' if result else ''}", body)
        self.functions.append(Callee(name, tuple(types), result, parameter))

    def _small_function(self, body_of, *more):
        """From an integer, and from arguments of the types `more`, to an integer."""
        name, types = self._name("F", 0.1), (INTEGER, *more)
        self.begin_function(INTEGER)
        with self.scope():
            for type_ in types:
                self.declare(self.fresh("a"), type_, False)
            body = body_of()
        listed = ", ".join(f"a{number}: {type_.text}" for number, type_ in enumerate(types, 1))
        self._add(f"func {name}({listed}) => integer", body)
        self.functions.append(Callee(name, types, INTEGER))

    def _getters(self):
        """What reads one global alone depends on nothing but what that one does."""
        names = dict.fromkeys(v.name for v in self.variables if v.type is INTEGER)
        for name in list(names)[-3:]:
            self._small_function(lambda name=name: [f"return {name};"])

    def _layers(self):
        """A helper that does one thing, under callers that add little, so that claims reach it."""
        kinds = [self.loop] * 2 * self.has("loops") + [self._throw] * 2 * self.has("exceptions")
        work = self.pick(*kinds, self.statement)
        if self.has("ranges"):
            self._function(0)
        else:
            self._small_function(lambda: [*self._body(0), *work(0), self._return()])
        for _ in range(self.pick(1, 2)):
            use = self._catch if self.has("exceptions") and self.chance(0.7) else self._call
            self._small_function(lambda use=use: [*self._body(0), *use(0), self._return()])

    def _derived_ranges(self):
        low = self.rng.randint(0, 3)
        self._small_function(self._worked_out_again, ranged(low, low + self.pick(1, 2, 2, 3)))

    def _worked_out_again(self):
        """Variables whose ranges each follow from the last, and a loop that assigns them again."""
        declarations, assignments = self.derived_ranges(self.pick(2, 2, 3))
        loop = ["for i1 = 1 to a1 do", *indented(assignments), "end;"]
        return [*declarations, *loop, f"return {self.constrained()[-1].name};"]

    def _cycle(self):
        """Functions that call each other in a ring, the first with a smaller argument."""
        top, names = self.rng.randint(2, 5), [self.fresh("R") for _ in range(self.pick(1, 2, 2, 3))]
        types = [ranged(0, top), *[ranged(0, top - 1)] * (len(names) - 1)]
        types = types if self.chance(0.6) else [INTEGER] * len(names)
        is_limited = self.chance(0.5)
        for at, (name, type_) in enumerate(zip(names, types, strict=True)):
            after = (at + 1) % len(names)
            self.begin_function(INTEGER)
            with self.scope():
                self.declare(self.fresh("a"), type_, False)
                body = self._body(self.pick(0, 0, 1))
                call = f"{names[after]}(({'a1' if at else 'a1 - 1'}) as {types[after].text})"
                body += [] if at else [f"if a1 <= 0 then {self._return()} end;"]
                body.append(f"return {call} + {self.pick('1', 'v1')};")
            has_limit = is_limited and self.chance(0.4 if at else 0.9)
            limit = f" recurselimit {top + self.pick(-1, 0, 0, 1)}" if has_limit else ""
            self._add(f"func {name}(a1: {type_.text}) => integer{limit}", body)
        callees = [Callee(name, (t,), INTEGER) for name, t in zip(names, types, strict=True)]
        self.functions += callees[::-1]
        self._recursive = callees[0]

    def _action(self, body_of, requires=None):
        name, types = self.fresh("Step"), self.some_types(0, 1)
        self.begin_function(None)
        with self.scope():
            for type_ in types:
                self.declare(self.fresh("a"), type_, False)
            body = body_of()
        self._add(f"func {name}({''.join(f'a1: {type_.text}' for type_ in types)})", body)
        self.actions[name] = requires

    def _free_actions(self):
        for _ in range(self.pick(1, 2)):
            requires = self.without_calls(BOOLEAN, 0) if self.chance(0.2) else None
            self._action(lambda: self._body(self.pick(1, 2)), requires)
        if self.chance(0.3):
            self.init = "Start"
            self.begin_function(None)
            with self.scope():
                self._add("func Start()", self._body(1))

    def _stages(self):
        """A counter that only goes up, so that what a late stage does takes some steps to see."""
        stage, last = self._name("g", 0.3), self.pick(2, 3, 3, 4)
        self.lines.append(
            f"var {stage}: {self.pick(INTEGER, ranged(0, last), ranged(0, last)).text} = 0;"
        )

        def work(number):
            with self.scope():
                lines = self.pick(self._call, self.statement, lambda _: [], lambda _: [])(1)
                if (deep := self._recursive) is not None and self.chance(0.4):
                    lines = [f"{self._target()} = {deep.name}({self.large(*deep.arguments)});"]
            return [*lines, f"{stage} = {number + 1};"]

        def chain():
            lines = []
            for number in range(last):
                test = f"{'elsif' if number else 'if'} {stage} == {number} then"
                is_rest = number == last - 1 and self.chance(0.75)
                lines += ["else" if is_rest else test, *indented(work(number))]
            return [*lines, "end;"]

        if self.chance(0.7):
            self._action(chain)
        else:
            for number in range(last):
                self._action(lambda number=number: work(number), f"{stage} == {number}")


def _mended(line):
    """What can stand in place of a line that the checker refuses; None if nothing can."""
    margin = line[: len(line) - len(line.lstrip())]
    if (declared := _DECLARATION.fullmatch(line)) is not None:
        return f"{declared[1]}: integer{{0..7}} = 1;"
    if not (margin and line.endswith(";")) or line.lstrip().startswith("until"):
        return None
    return f"{margin}{'unreachable' if line.lstrip().startswith('return') else 'pass'};"


def repaired(text):
    """The text without the statements that do not type-check, or None."""
    lines = text.splitlines()
    for _ in range(_MOST_REPAIRS):
        text = "\n".join(lines) + "\n"
        try:
            checked(text)
            return text
        except InputError as error:
            at = error.span.position.line - 1
            if error.span.source.text != text or (line := _mended(lines[at])) in (None, lines[at]):
                return None
            lines[at] = line
    return None
