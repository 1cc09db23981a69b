"""Gives a program's functions and globals their Python names, and compiles them on demand."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from types import FrameType
from typing import Any

from verify.concrete import binary64
from verify.concrete.code import Known, Namespace, Origin, Writer
from verify.concrete.expressions import Expressions
from verify.concrete.natives import BODILESS, NATIVES, Native
from verify.concrete.statements import Statements
from verify.core.nodes import Expr, Function, Global, Local, Stmt
from verify.core.program import Program

Compiled = Callable[..., Any]

EVERY_NATIVE = NATIVES | binary64.NATIVES


class Linker:
    def __init__(self, program: Program, natives: Mapping[str, Native], *, has_hooks: bool) -> None:
        self.program = program
        self.has_hooks = has_hooks
        self.observed: Mapping[Stmt, Sequence[Local]] = {}
        self.space = Namespace()
        self._natives = {name: natives.get(name, NATIVES[name]) for name in BODILESS} | dict(
            natives
        )
        self._native_keys = self._find_natives()
        self._function_names: dict[tuple[str, bool], str] = {}
        self._compiled: dict[tuple[str, bool], tuple[Function, Compiled]] = {}
        self._linked: list[tuple[str, bool]] = []
        self._globals: dict[Global, str] = {}
        self._initialisers: dict[Global, Compiled] = {}
        self._depth_counters: dict[str, str] = {}
        self._origins: dict[str, Origin] = {}

    def _find_natives(self) -> dict[str, Native]:
        overloads = self.program.function_names()
        return {
            key: native for name, native in self._natives.items() for key in overloads.get(name, ())
        }

    def native(self, key: str) -> Native | None:
        native = self._native_keys.get(key)
        if native is None:
            return None
        function = self.program.function(key)
        return native if function.is_library else binary64.binary64_native(self.program, function)

    def switch_to(self, program: Program) -> None:
        """Keeps the code of each function that is the very same object in `program`."""
        self.program = program
        self._native_keys = self._find_natives()
        while self._linked:
            self._defer(*self._linked.pop())

    def function_name(self, key: str, *, metered: bool) -> str:
        if (key, metered) not in self._function_names:
            self._function_names[key, metered] = self.space.fresh("f")
            self._defer(key, metered)
        return self._function_names[key, metered]

    def _defer(self, key: str, metered: bool) -> None:
        names, name = self.space.names, self._function_names[key, metered]

        def first_call(*arguments: Any) -> Any:
            # A caller looks its callee up before it evaluates the arguments, which may call it too.
            if names[name] is first_call:
                names[name] = self.link(key, metered)
            return names[name](*arguments)

        names[name] = first_call

    def link(self, key: str, metered: bool) -> Compiled:
        self._linked.append((key, metered))
        if native := self.native(key):
            return native.run
        function = self.program.function(key)
        known = self._compiled.get((key, metered))
        if known is None or known[0] is not function:
            known = self._compiled[key, metered] = function, self._compile(function, metered)
        return known[1]

    def _compile(self, function: Function, metered: bool) -> Compiled:
        out = Writer(function.span)
        arguments = [out.local(argument) for argument in function.arguments]
        self._compiler(out, function, metered).function(function)
        return self._define(*out.finish(function.key, arguments))

    def _compiler(self, out: Writer, function: Function | None, metered: bool) -> Statements:
        return Statements(Expressions(self, out, metered=metered))

    def compile_expression(self, expr: Expr, scope: Sequence[Local], *, metered: bool) -> Compiled:
        """A function of the values of `scope`."""
        out = Writer(expr.span)
        arguments = [out.local(local) for local in scope]
        out.line(f"return {self._compiler(out, None, metered).code(expr)}")
        return self._define(*out.finish(None, arguments))

    def _define(self, text: str, origin: Origin) -> Compiled:
        filename = f"<{self.space.fresh('asl ')}>"
        self._origins[filename] = origin
        defined: dict[str, Compiled] = {}
        exec(compile(text, filename, "exec"), self.space.names, defined)
        return defined["run"]

    def origin_of(self, frame: FrameType) -> Origin | None:
        if frame.f_globals is not self.space.names:
            return None
        return self._origins[frame.f_code.co_filename]

    def depth_counter(self, key: str) -> str:
        """The variable that counts the calls of a function that have not yet returned."""
        if key not in self._depth_counters:
            self._depth_counters[key] = self.space.fresh("depth")
            self.space.names[self._depth_counters[key]] = 0
        return self._depth_counters[key]

    def global_code(self, name: str) -> str:
        """The global's Python variable; or its value, if that is the same in every run."""
        declared = self.program.globals[name]
        if declared not in self._globals:
            out = Writer(declared.span)
            code = Expressions(self, out, metered=self.has_hooks).code(declared.initial)
            if isinstance(code, Known):
                value = code.value
                self._initialisers[declared] = lambda: value
            else:
                out.line(f"return {code}")
                self._initialisers[declared] = self._define(*out.finish(None, ()))
            is_constant = isinstance(code, Known) and not declared.mutable
            self._globals[declared] = code if is_constant else self.space.fresh("g")
        return self._globals[declared]

    def storage(self) -> dict[str, tuple[str, Compiled]]:
        """The variable and the initialiser of each global that is not a constant, in order."""
        return {
            name: (variable, self._initialisers[declared])
            for name, declared in self.program.globals.items()
            if not isinstance(variable := self.global_code(name), Known)
        }
