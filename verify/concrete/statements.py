"""Core statements as Python statements."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from verify.concrete import choices
from verify.concrete.choices import Arm, Switch
from verify.concrete.code import Known, value_of
from verify.concrete.expressions import Expressions
from verify.concrete.stores import assignment
from verify.core import nodes
from verify.core.nodes import Block, ErrorKind

# Python allows 100 levels of indentation, and 20 of loops and `try` among them.
_DEEPEST_INDENT = 40
_DEEPEST_LOOP = 14


class Statements:
    """Compiles the body of one function."""

    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.code = expressions.code
        self.known = expressions.space.known
        self.out = expressions.out
        self._loops = 0

    def function(self, function: nodes.Function) -> None:
        out, linker = self.out, self.expressions.linker
        self._use_fuel()
        if linker.has_hooks:
            key = self.known(function.key)
            if not function.is_library:
                out.line(f"enter({key})")
            arguments = "".join(f"{out.local(each)}, " for each in function.arguments)
            is_replaced = f"{key} in replaceable and replaces({key}, ({arguments}))"
            out.line(f"if {is_replaced}: return stand_in({key}, ({arguments}))")
        if function.recursion_limit is None:
            self.block(function.body)
            return
        depth = linker.depth_counter(function.key)
        out.assigned_globals.add(depth)
        out.line(f"{depth} += 1")
        with out.suite("try:"):
            failure = f"fail({out.site(function.span)}, {self.known(ErrorKind.RECURSION_LIMIT)})"
            out.line(f"if {depth} > {self.code(function.recursion_limit)}: {failure}")
            self.block(function.body)
        out.line(f"finally: {depth} -= 1")

    def _use_fuel(self) -> None:
        if self.expressions.metered:
            self.out.assigned_globals.add("fuel")
            self.out.line("if (fuel := fuel - 1) < 0: out_of_fuel()")

    def block(self, block: Block) -> None:
        out = self.out
        outer = out.span
        with self._room():
            position = 0
            while position < len(block):
                node = block[position]
                out.span = node.span
                if isinstance(node, nodes.If):
                    arms, otherwise, position = choices.chain_at(block, position)
                    self._chain(arms, otherwise)
                else:
                    _COMPILERS[type(node)](self, node)
                    position += 1
        out.span = outer

    @contextmanager
    def _room(self) -> Iterator[None]:
        """Moves what is written inside to an inner function, if it would nest too deeply."""
        out = self.out
        if out.indent < _DEEPEST_INDENT and self._loops < _DEEPEST_LOOP:
            yield
            return
        loops, self._loops = self._loops, 0
        with out.part() as name:
            yield
            out.line("return ...")
        self._loops = loops
        result = out.temporary()
        out.line(f"if ({result} := {name}()) is not ...: return {result}")

    @contextmanager
    def _nested(self, heading: str) -> Iterator[None]:
        self._loops += 1
        with self.out.suite(heading):
            yield
        self._loops -= 1

    def _chain(self, arms: Sequence[Arm], otherwise: Block) -> None:
        out = self.out
        stretches = list(choices.stretches(self.expressions, arms))
        if len(stretches) == 1 and not isinstance(stretches[0], Switch):
            self._ladder(stretches[0], None)
            if otherwise:
                with out.suite("else:"):
                    self.block(otherwise)
        elif all(choices.leaves(arm.body) for arm in arms):
            self._stretches(stretches, None)
            self.block(otherwise)
        else:
            undecided = out.temporary()
            out.line(f"{undecided} = True")
            self._stretches(stretches, undecided)
            with out.suite(f"if {undecided}:"):
                self.block(otherwise)

    def _stretches(self, stretches: Sequence[Sequence[Arm] | Switch], flag: str | None) -> None:
        """`flag` is a variable that stays true until an arm is taken."""
        for position, stretch in enumerate(stretches):
            if flag and position:
                with self.out.suite(f"if {flag}:"):
                    self._stretches([stretch], flag)
            elif isinstance(stretch, Switch):
                self._switch(stretch, flag)
            else:
                self._ladder(stretch, flag)

    def _ladder(self, arms: Sequence[Arm], flag: str | None) -> None:
        out = self.out
        for position, arm in enumerate(arms):
            out.span = arm.statement.span
            test = self.expressions.joined("and", [self.code(each) for each in arm.conditions])
            if self.expressions.linker.has_hooks:
                test = f"branch({self.known(arm.conditions[0].span)}, {test})"
            with out.suite(f"{'elif' if position else 'if'} {test}:"):
                if flag:
                    out.line(f"{flag} = False")
                if value_of(test) is not False:
                    self.block(arm.body)

    def _finder(self, numbers: dict[object, int]) -> Callable[[object], int | None]:
        return numbers.get

    def _switch(self, switch: Switch, flag: str | None) -> None:
        out, cases = self.out, list(switch.cases.values())
        chosen = out.temporary()

        def search(low: int, high: int) -> None:
            if high - low == 1:
                with self._room():
                    self._stretches(list(choices.stretches(self.expressions, cases[low])), flag)
                return
            middle = (low + high) // 2
            with out.suite(f"if {chosen} < {middle}:"):
                search(low, middle)
            with out.suite("else:"):
                search(middle, high)

        find = self.known(
            self._finder({value: number for number, value in enumerate(switch.cases)})
        )
        with out.suite(f"if ({chosen} := {find}({self.code(switch.subject)})) is not None:"):
            search(0, len(cases))

    def _declare(self, node: nodes.Declare) -> None:
        value = self.code(node.value)
        if isinstance(value, Known) and not node.local.mutable:
            self.expressions.constants[node.local] = value
        else:
            self.out.line(f"{self.out.local(node.local)} = {value}")

    def _assign(self, node: nodes.Assign) -> None:
        self.out.line(assignment(self.expressions, node))

    def _evaluate(self, node: nodes.Evaluate) -> None:
        self.out.line(self.code(node.value))

    def _return(self, node: nodes.Return) -> None:
        self.out.line("return" if node.value is None else f"return {self.code(node.value)}")

    def _assert(self, node: nodes.Assert) -> None:
        site = self.out.site(node.condition.span)
        self.out.line(f"if not {self.code(node.condition)}: bad_assert({site})")

    def _fail(self, node: nodes.Fail) -> None:
        self.out.line(f"fail({self.out.site(node.span)}, {self.known(node.kind)})")

    def for_loop(self, node: nodes.For) -> None:
        first, last = self.code(node.first), self.code(node.last)
        index, step = self.out.local(node.index), self.known(-1 if node.descending else 1)
        if isinstance(first, Known) and isinstance(last, Known):
            low, high = sorted([first.value, last.value])
            self.expressions.bounds[index] = low, high
        if node.limit is None:
            stop = self.expressions.space.apply("({} + {})", last, step)
            indices = f"range({first}, {stop}, {step})"
        else:
            site = self.out.site(node.span)
            indices = f"limited({site}, {first}, {last}, {step}, {self.code(node.limit)})"
        self._observe(node, first, is_entry=True)
        with self._nested(f"for {index} in {indices}:"):
            self._use_fuel()
            self.block(node.body)
            self._observe(node, f"{index} + {step}")

    def _observe(self, loop: nodes.Stmt, *index: str, is_entry: bool = False) -> None:
        if (shown := self.expressions.linker.observed.get(loop)) is not None:
            values = [self.code(nodes.LocalRef(each.type, loop.span, each)) for each in shown]
            self.out.line(
                f"observe({self.known(loop)}, [{', '.join([*values, *index])}], {is_entry})"
            )

    def _while(self, node: nodes.While) -> None:
        out = self.out
        limit, passes = out.temporary(), out.temporary()
        if node.limit is not None:
            out.line(f"{limit} = {self.code(node.limit)}; {passes} = 0")
        self._observe(node, is_entry=True)
        with self._nested(f"while {self.code(node.condition) if node.test_first else True}:"):
            self._use_fuel()
            if node.limit is not None:
                failure = f"over_limit({out.site(node.span)}, {limit})"
                out.line(f"if ({passes} := {passes} + 1) > {limit}: {failure}")
            self.block(node.body)
            self._observe(node)
            if not node.test_first:
                out.line(f"if not {self.code(node.condition)}: break")

    def _throw(self, node: nodes.Throw) -> None:
        self.out.line(f"raise Thrown({self.known(node.value.type.name)}, {self.code(node.value)})")

    def _try(self, node: nodes.Try) -> None:
        out = self.out
        caught = out.temporary()
        out.line(f"{caught} = None")
        with self._nested("try:"):
            self.block(node.body)
        with out.suite("except Thrown as thrown:"):
            if node.otherwise is None:
                names = self.known({catcher.exception.name for catcher in node.catchers})
                out.line(f"if thrown.name not in {names}: raise")
            out.line(f"{caught} = thrown.name, thrown.value")
        for catcher in node.catchers:
            with out.suite(f"if {caught} and {caught}[0] == {self.known(catcher.exception.name)}:"):
                if catcher.local is not None:
                    out.line(f"{out.local(catcher.local)} = {caught}[1]")
                out.line(f"{caught} = None")
                self.block(catcher.body)
        if node.otherwise:
            with out.suite(f"if {caught}:"):
                self.block(node.otherwise)

    def _print(self, node: nodes.Print) -> None:
        texts = [self.expressions.text(value) for value in node.values]
        if node.newline:
            texts.append(self.known("\n"))
        self.out.line(f"output(''.join([{', '.join(texts)}]))")


_COMPILERS: dict[type, Callable[[Statements, Any], None]] = {
    nodes.Declare: Statements._declare,
    nodes.Assign: Statements._assign,
    nodes.Evaluate: Statements._evaluate,
    nodes.Return: Statements._return,
    nodes.Assert: Statements._assert,
    nodes.Fail: Statements._fail,
    nodes.For: lambda compiler, node: compiler.for_loop(node),
    nodes.While: Statements._while,
    nodes.Throw: Statements._throw,
    nodes.Try: Statements._try,
    nodes.Print: Statements._print,
}
