"""A machine whose code leaves a mark for each call, each block entered and each test made.

Site `n` has the marks `2n` (false) and `2n + 1` (true). A call or a block has only the second.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from verify.concrete.code import Known, Writer
from verify.concrete.expressions import Expressions
from verify.concrete.linker import Compiled, Linker
from verify.concrete.machine import Machine, Snapshot
from verify.concrete.natives import Native
from verify.concrete.statements import Statements
from verify.core import nodes
from verify.core.nodes import BinaryOp, Block, Expr, Function, Stmt
from verify.core.program import Program
from verify.core.types import BoolType
from verify.core.values import Value
from verify.core.walk import statements

# The globals in the engine's own form. It is a fifth of the size of a Snapshot.
State: TypeAlias = tuple[Any, ...]
Wrapper: TypeAlias = Callable[[Compiled], Compiled]

_CONNECTIVES = (BinaryOp.AND_THEN, BinaryOp.OR_ELSE, BinaryOp.IMPLIES)


class Site(NamedTuple):
    function: str | None  # None in a contract
    node: Expr | Stmt | None  # a test, the first statement of a block, or None for the call


class _MarkedExpressions(Expressions):
    new_site: Callable[[Expr | Stmt | None], int]
    conditions: Container[Expr] = ()  # of `if` statements, which are marked as wholes too

    def variable(self, node: Expr) -> str:
        return super().code(node)

    def code(self, node: Expr) -> str:
        code = super().code(node)
        is_test = isinstance(node.type, BoolType) and not isinstance(code, Known)
        is_compound = isinstance(node, nodes.Unary | nodes.Let | nodes.Conditional) or (
            isinstance(node, nodes.Binary) and node.op in _CONNECTIVES
        )
        if not is_test or (is_compound and node not in self.conditions):
            return code
        false = 2 * self.new_site(node)
        return f"(mark({false + 1}) is None if {code} else mark({false}) is not None)"


class _MarkedStatements(Statements):
    expressions: _MarkedExpressions

    _body: Block | None = None

    def function(self, function: Function) -> None:
        tests = (each for each in statements(function.body) if isinstance(each, nodes.If))
        self.expressions.conditions, self._body = {each.condition for each in tests}, function.body
        self._mark(None)
        super().function(function)

    def _mark(self, node: Stmt | None) -> None:
        self.out.line(f"mark({2 * self.expressions.new_site(node) + 1})")

    def _finder(self, numbers: dict[object, int]) -> Callable[[object], int | None]:
        def find(value: object) -> int | None:
            """A subclass of `int` is compared with every case, so that it can note them."""
            if type(value) is int or not isinstance(value, int):
                return numbers.get(value)
            return max([n for case, n in numbers.items() if value == case], default=None)

        return find

    def block(self, block: Block) -> None:
        if block and block is not self._body:
            self._mark(block[0])
        super().block(block)


class _MarkingLinker(Linker):
    def __init__(self, program: Program, natives: Mapping[str, Native], *, has_hooks: bool) -> None:
        super().__init__(program, natives, has_hooks=has_hooks)
        self.sites: list[Site] = []
        self.marks: list[int] = []
        self.wrappers: dict[str, list[Wrapper]] = {}
        self.space.names["mark"] = self.marks.append

    def _compiler(self, out: Writer, function: Function | None, metered: bool) -> Statements:
        if not metered or (function and function.is_library):
            return super()._compiler(out, function, metered)

        def new_site(node: Expr | Stmt | None) -> int:
            self.sites.append(Site(function.key if function else None, node))
            return len(self.sites) - 1

        expressions = _MarkedExpressions(self, out, metered=metered)
        expressions.new_site = new_site
        return _MarkedStatements(expressions)

    def link(self, key: str, metered: bool) -> Compiled:
        compiled = super().link(key, metered)
        for wrapper in self.wrappers.get(key, ()) if metered else ():
            compiled = wrapper(compiled)
        return compiled


class CoveredMachine(Machine):
    """Only runs that are given fuel leave marks. ARBITRARY takes the value that ASLRef picks."""

    _linker_class = _MarkingLinker
    _linker: _MarkingLinker

    def __init__(self, program: Program, to_int: Callable[[Any], int] = int) -> None:
        """`to_int` lets a subclass of `int` through where the code asks for a plain number."""
        super().__init__(program)
        self.sites, self.marks = self._linker.sites, self._linker.marks
        self.variables = tuple(self._storage)
        self._slots = [variable for variable, _ in self._storage.values()]
        self._names["int"] = to_int

    def wrap(self, key: str, wrapper: Wrapper) -> None:
        """Before its first call. Its arguments and its result are in the engine's own form."""
        self._linker.wrappers.setdefault(key, []).append(wrapper)

    def link(self, key: str) -> None:
        """Gives it its sites, whether or not it ever runs."""
        self._linker.link(key, metered=True)

    def outward(self, own: Any) -> Value:
        return self._convert.outward(own)

    def calls_in(self, marks: Iterable[int]) -> list[str]:
        sites = (self.sites[mark >> 1] for mark in marks)
        return [key for key, node in sites if node is None and key is not None]

    def save(self) -> State:
        return tuple(map(self._names.__getitem__, self._slots))

    def load(self, state: State) -> None:
        self._names.update(zip(self._slots, state, strict=True))

    def as_snapshot(self, state: State) -> Snapshot:
        return Snapshot(dict(zip(self.variables, state, strict=True)))
