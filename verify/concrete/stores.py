"""Assignment to a part of a variable, which gives the variable a new value that shares the rest."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from verify.concrete import arrays, checks
from verify.concrete.code import Known
from verify.concrete.compiler import Compiler
from verify.concrete.runtime import NAMES
from verify.core import nodes


class _Step(NamedTuple):
    """From a value to one of its parts. In the texts, `@` is the whole and `?` is the new part."""

    read: str
    write: str
    # A field's name, which stays out of the texts so that it cannot be taken for `@` or `?`.
    field: str | None = None


def _subscript(key: str, field: str | None = None) -> _Step:
    return _Step(f"@[{key}]", f"@ = @.copy(); @[{key}] = ?", field)


def assignment(compiler: Compiler, node: nodes.Assign) -> str:
    """The Python statement."""
    value = compiler.code(node.value)
    path: list[nodes.Expr] = []
    root = node.target
    while isinstance(root, nodes.Field | nodes.Item | nodes.Index | nodes.Slice):
        path.append(root)
        root = root.subject
    variable = compiler.variable(root)
    if isinstance(root, nodes.GlobalRef):
        compiler.out.assigned_globals.add(variable)
    if not path:
        return f"{variable} = {value}"
    route = _Route(compiler)
    for selector in reversed(path):
        route.follow(selector)
    store = compiler.space.known(_store(tuple(route.steps), len(route.operands)))
    # The variable is read last, because the value or an index may change another part of it.
    return f"{variable} = {store}({', '.join([value, *route.operands, variable])})"


class _Route:
    """The steps from a variable to the target, and the checked indices that they need."""

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.steps: list[_Step] = []
        self.operands: list[str] = []

    def _operand(self, code: str) -> str:
        self.operands.append(code)
        return f"i{len(self.operands) - 1}"

    def follow(self, selector: nodes.Expr) -> None:
        match selector:
            case nodes.Field(name=name):
                self.steps.append(_subscript("#", name))
            case nodes.Item(position=at):
                self.steps.append(_Step(f"@[{at}]", f"@ = (*@[:{at}], ?, *@[{at + 1}:])"))
            case nodes.Index():
                self._index(selector)
            case nodes.Slice():
                self._slice(selector)

    def _index(self, node: nodes.Index) -> None:
        length = checks.array_length(self.compiler, node)
        index = self._operand(checks.checked_index(self.compiler, node, length))
        if not isinstance(length, Known):
            self.steps.append(_Step(f"element(@, {index})", f"@ = with_element(@, {index}, ?)"))
        elif shifts := arrays.shifts_for(length.value):
            keys = [f"{index} >> {shift} & {arrays.LAST}" for shift in shifts[1:]]
            keys = [f"{index} >> {shifts[0]}", *keys, f"{index} & {arrays.LAST}"]
            self.steps += map(_subscript, keys)
        else:
            self.steps.append(_subscript(index))

    def _slice(self, node: nodes.Slice) -> None:
        compiler = self.compiler
        ranges, width = checks.slice_ranges(compiler, node), compiler.width(node.subject.type)
        low, length = ranges[0]
        if len(ranges) > 1 or not isinstance(length, Known) or length.value <= 0:
            checked = checks.checked_ranges(compiler, node, ranges, width)
            site = compiler.site(node.span)
            disjoint = compiler.space.apply("disjoint_ranges({}, {})", site, checked)
            place = f"@, {self._operand(disjoint)}, {self._operand(width)}"
            self.steps.append(_Step(f"read_ranges({place})", f"@ = write_ranges({place}, ?)"))
            return
        low = self._operand(checks.checked_low(compiler, node, low, length, width))
        if compiler.may_be_wide(node.subject.type):
            place = f"@, {low}, {length}, {self._operand(width)}"
            self.steps.append(_Step(f"read_bits({place})", f"@ = write_bits({place}, ?)"))
        else:
            mask = hex((1 << length.value) - 1)
            write = f"@ = @ & ~({mask} << {low}) | ? << {low}"
            self.steps.append(_Step(f"@ >> {low} & {mask}", write))


@lru_cache(maxsize=4096)
def _store(steps: tuple[_Step, ...], operand_count: int) -> Callable[..., Any]:
    """A function from the new part, the operands and the old whole to the new whole."""

    def filled(text: str, level: int) -> str:
        text = text.replace("@", f"p{level}").replace("?", f"p{level + 1}")
        return text.replace("#", ascii(steps[level].field))

    last = len(steps) - 1
    arguments = [f"p{last + 1}", *(f"i{position}" for position in range(operand_count)), "p0"]
    lines = [f"p{level + 1} = {filled(steps[level].read, level)}" for level in range(last)]
    if steps[last].read.startswith("@["):
        # Resetting state mostly writes what is already there, and then it all stays shared.
        lines.append(f"if {filled(steps[last].read, last)} is p{last + 1}: return p0")
    lines += [filled(steps[level].write, level) for level in range(last, -1, -1)]
    names = dict(NAMES)
    exec("\n ".join([f"def store({', '.join(arguments)}):", *lines, "return p0"]), names)
    function: Callable[..., Any] = names["store"]
    return function
