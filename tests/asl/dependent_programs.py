"""Random programs whose types have bounds that depend on variables, and that may fail.

A program grows by one statement at a time, and keeps those that the checker accepts. Most declared
types are made from what ASL infers for the value, so that they rest on its reasoning.
"""

import random
from contextlib import suppress
from itertools import product

from verify.asl import load_program
from verify.asl.constraints import possible_values, ranges_of
from verify.core import nodes
from verify.core.walk import walk
from verify.errors import InputError
from verify.source import Source

OPERATORS = ["+", "-", "*", "*", "*", "DIV", "DIVRM", "MOD", "^", "<<", ">>"]
DOMAINS = [(1, 3), (2, 3), (0, 4), (-2, 2), (-3, -1), (1, 2), (2, 5)]
NUMBERS = ["0", "1", "2", "2", "2", "3", "(-1)", "(-2)", "6"]


def text_of(bound):
    match bound:
        case nodes.Literal():
            return f"({bound.value})"
        case nodes.LocalRef() if not bound.local.name.startswith("$"):
            return bound.local.name
        case nodes.Unary():
            return f"(-{text_of(bound.operand)})"
        case nodes.Binary():
            return f"({text_of(bound.left)} {bound.op.value} {text_of(bound.right)})"
    return f"({bound.span.text})"


class DependentProgram:
    """`F(n, m, p)`, with the functions that it calls."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.domains = {name: self.rng.choice(DOMAINS) for name in "nmp"}
        self.callees, self.statements, self.open_loops = [], ["pass;"], 0
        self.fixed, self.mutable, self.readable = ["n", "m"], [], ["n", "m", "p"]
        sources = [self._dependent] * 4 + [self._call] * 2 + [self._loop]
        uses = [self._inferred, self._declared, self._assignment] * 2
        uses += [self._aggregate, self._cast, *sources[3:]]
        for position in range(6):
            with suppress(InputError):
                self.rng.choice(uses if self.readable[3:] else sources)(f"v{position}")
        self.text = self._text()

    def inputs(self):
        return product(*(range(low, high + 1) for low, high in self.domains.values()))

    def _text(self, statement="", callee=""):
        arguments = ", ".join(f"{n}: integer{{{a}..{b}}}" for n, (a, b) in self.domains.items())
        body = "\n".join([*self.statements, statement, *["end;"] * self.open_loops])
        return "\n".join([*self.callees, callee, f"func F({arguments})\nbegin\n{body}\nend;\n"])

    def _checked(self, statement, callee=""):
        program = load_program([Source("random.asl", self._text(statement, callee))])
        function = program.function("F")
        program.check_all()
        return function

    def _add(self, statement, name=None, callee=""):
        self._checked(statement, callee)
        self.statements.append(statement)
        self.callees += [callee] if callee else []
        if name:
            self.readable += [name, name]
            (self.mutable if statement.startswith("var") else self.fixed).append(name)

    def _expression(self, names, depth):
        rng = self.rng
        if depth <= 0:
            return rng.choice(names[-6:] if rng.random() < 0.6 else NUMBERS)
        left, right = self._expression(names, depth - 1), self._expression(names, depth - 2)
        form = rng.random()
        if form < 0.07:
            return f"(-{left})"
        if form < 0.2:
            return f"(if {rng.choice(names)} > 1 then {left} else {right})"
        return f"({left} {rng.choice(OPERATORS)} {right})"

    def _bound(self, names):
        if self.rng.random() < 0.6:
            top = self.rng.choice([*names, self._expression(names, 1)])
            return f"({top} DIV {self.rng.choice(['2', '2', '3', names[-1]])})"
        return self._expression(names, self.rng.randrange(3))

    def _type(self, names):
        one, other = self._bound(names), self._bound(names)
        forms = [f"{one}..9", f"-9..{one}", f"{one}..{other}", f"{one}..{one}", f"{one}..9, -2"]
        return f"integer{{{self.rng.choice(forms)}}}"

    def _value(self):
        value = self._expression(self.readable, self.rng.choice([0, 1, 1, 1, 2, 3]))
        if self.rng.random() < 0.6:  # Build on the last declaration, so that faults add up.
            operands = [
                self.readable[-1],
                self.rng.choice(["2", "2", "(-2)", "6", "n", "m", value]),
            ]
            value = f"({f' {self.rng.choice(OPERATORS)} '.join(self.rng.sample(operands, 2))})"
        if self.rng.random() < 0.08:
            native = self.rng.choice(["UInt", "SInt", "Len", "BitCount", "CountLeadingZeroBits"])
            return f"{native}({value}[0 +: {self._bound(self.fixed)}])"
        return value

    def _type_for(self, value):
        """One that ASL says the value has."""
        statements = walk(self._checked(f"- = {value};").body)
        found = [each for each in statements if isinstance(each, nodes.Evaluate)][-1].value.type
        if (values := possible_values(found)) and self.rng.random() < 0.4:
            return f"integer{{{values[0][0]}..{values[-1][1]}}}"
        ends = [(text_of(low), text_of(high)) for low, high in ranges_of(found) or ()]
        listed = [a if a == b and self.rng.random() < 0.7 else f"{a}..{b}" for a, b in ends]
        return f"integer{{{', '.join(listed)}}}" if 0 < len(listed) < 20 else "integer"

    def _keyword(self):
        return self.rng.choice(["var", "let"])

    def _try_numbers(self, add):
        """The nearer that a value is to a bound, the likelier it is to show a fault."""
        for number in sorted(range(-2, 5), reverse=self.rng.random() < 0.5):
            with suppress(InputError):
                return add(number)
        return None

    def _dependent(self, name):
        declared = f"{self._keyword()} {name}: {self._type(self.fixed)}"
        self._try_numbers(lambda number: self._add(f"{declared} = {number};", name))

    def _inferred(self, name):
        self._add(f"{self._keyword()} {name} = {self._value()};", name)

    def _declared(self, name):
        value = self._value()
        self._add(f"{self._keyword()} {name}: {self._type_for(value)} = {value};", name)

    def _cast(self, name):
        value = self._value()
        target = self._type_for(value) if self.rng.random() < 0.6 else self._type(self.fixed)
        self._add(f"{self._keyword()} {name} = {value} as {target};", name)

    def _assignment(self, _):
        if self.mutable:
            target = self.rng.choice(self.mutable)
            self._try_numbers(lambda number: self._add(f"{target} = {number};"))
            self._add(f"{target} = {self._value()};")

    def _loop(self, name):
        if self.open_loops < 2:
            first, last = self._value(), self._value()
            head = f"for {name} = {first} {self.rng.choice(['to', 'downto'])} {last} do"
            self._checked(f"{head} pass; end;")
            self.statements += [head, "pass;"]
            self.open_loops += 1
            self.fixed.append(name)
            self.readable += [name, name]

    def _call(self, name):
        rng, callee = self.rng, f"G{name}"
        given = [rng.choice([*self.fixed, "1", "2", "3", "2 * n"]) for _ in range(2)]
        limit = rng.choice(["", f": {self._type_for(given[0])}"])
        bound = rng.choice(["(A DIV B) * B", "(A DIV 2) + B", "(A MOD 4) - B", "(A DIV B) * 2"])
        dependent = f"integer{{{rng.choice([f'{bound}..9', f'-9..{bound}', bound])}}}"
        head = f"pure func {callee}{{A{limit}, B: integer{{1..3}}}}"
        call = f"let {name} = {callee}{{{', '.join(given)}}}"
        if rng.random() < 0.5:
            text = f"{head}(x: {dependent}) => {dependent} begin return x; end;"
            self._try_numbers(lambda number: self._add(f"{call}({number});", name, text))
            if name not in self.fixed:
                self._add(f"{call}({rng.choice(self.readable)});", name, text)
        else:
            text = f"{head}() => {dependent} begin return VALUE; end;"
            self._try_numbers(
                lambda number: self._add(f"{call}();", name, text.replace("VALUE", str(number)))
            )

    def _aggregate(self, name):
        one, other = self._value(), self._value()
        declared, form = self._type_for(one), self.rng.randrange(4)
        if form == 0:
            self._add(f"let ({name}, -): ({declared}, integer) = ({one}, {other});", name)
        elif form == 1:
            self._add(f"var ({name}, -) = if p > 1 then ({one}, 0) else ({other}, 0);", name)
        elif form == 2:
            array = f"var a{name}: array [[2]] of {declared};"
            self._add(f"{array} a{name}[[1]] = {one}; var {name} = a{name}[[1]];", name)
        else:
            record = f"type R{name} of record {{f: {declared}}};"
            self._add(f"let {name} = R{name} {{f = {one}}}.f;", name, record)
