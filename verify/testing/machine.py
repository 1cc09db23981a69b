"""A machine for running many tests in a row, which does once what they all repeat."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, groupby
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

from verify import tuning
from verify.asl.context import Signature
from verify.asl.declarations import Declarations
from verify.asl.program import CheckedProgram, collector_paused
from verify.asl.repeats import Recurrence, Repeated, Repeats, is_plain_procedure
from verify.concrete import Machine
from verify.concrete.code import Origin, Writer
from verify.concrete.expressions import Expressions
from verify.concrete.linker import Compiled, Linker
from verify.concrete.natives import Native
from verify.concrete.statements import Statements
from verify.core.nodes import Block, Function
from verify.core.program import Program
from verify.errors import InputError
from verify.source import Source, Span
from verify.testing.loops import RememberingStatements

_PLACE = "place"  # In generated code: where the repeated statement that is running stands.


class _SuiteLinker(Linker):
    program: CheckedProgram

    def __init__(self, program: Program, natives: Mapping[str, Native], *, has_hooks: bool) -> None:
        super().__init__(program, natives, has_hooks=has_hooks)
        self._repeats: dict[Source, tuple[Declarations, Repeats]] = {}
        self._statements: WeakKeyDictionary[Repeated, Compiled] = WeakKeyDictionary()
        self._by_layer: dict[Declarations, list[tuple[str, bool]]] = {}  # what is linked
        self._written_at: dict[str, Span] = {}  # of each repeated statement, by its code's file

    def switch_to(self, program: Program) -> None:
        """What the last test and this one have in common stays linked."""
        assert isinstance(program, CheckedProgram)
        for layer in self._by_layer.keys() - program.layers():
            self._linked += self._by_layer.pop(layer)
        super().switch_to(program)

    def _compiler(self, out: Writer, function: Function | None, metered: bool) -> Statements:
        return RememberingStatements(Expressions(self, out, metered=metered), self.program)

    def link(self, key: str, metered: bool) -> Compiled:
        if self.native(key):
            return super().link(key, metered)
        layer, signature = self.program.declaration(key)
        self._by_layer.setdefault(layer, []).append((key, metered))
        span = signature.subprogram.span
        is_long = span.end - span.start >= tuning.MIN_REPETITIVE_LENGTH
        with collector_paused():
            if is_long and is_plain_procedure(signature) and not metered:
                if self._repeats.get(span.source, (None,))[0] is not layer:
                    self._repeats[span.source] = layer, Repeats(layer)
                with suppress(InputError):  # The usual check then says what is wrong.
                    body = list(self._repeats[span.source][1].body(signature))
                    return self._procedure(signature, body)
            return self._compile(self.program.function(key), metered)

    def _procedure(self, signature: Signature, body: Sequence[Block | Recurrence]) -> Compiled:
        out = Writer(signature.subprogram.span)
        arguments = [out.local(each) for each in (*signature.parameters, *signature.arguments)]
        compiler = self._compiler(out, None, metered=False)
        parts: Any
        for recurs, parts in groupby(body, lambda part: type(part) is Recurrence):
            if recurs:
                run = self.space.known([(self._statement(each), at) for each, at in parts])
                out.line(f"for repeated, {_PLACE} in {run}: repeated()")
            else:
                compiler.block(tuple(chain.from_iterable(parts)))
        return self._define(*out.finish(signature.key, arguments))

    def _statement(self, repeated: Repeated) -> Compiled:
        if (compiled := self._statements.get(repeated)) is None:
            out = Writer(repeated.span)
            self._compiler(out, None, metered=False).block(repeated.block)
            compiled = self._statements[repeated] = self._define(*out.finish(None, ()))
            # So a stack has it as a part of its caller, and not as a call.
            compiled.__code__ = compiled.__code__.replace(co_name="part")
            self._written_at[compiled.__code__.co_filename] = repeated.span
        return compiled

    def origin_of(self, frame: FrameType) -> Origin | None:
        """A repeated statement is told as standing where it was called for."""
        origin, written = super().origin_of(frame), self._written_at.get(frame.f_code.co_filename)
        if origin is None or written is None:
            return origin
        caller = frame
        while caller.f_back is not None and caller.f_code.co_filename == frame.f_code.co_filename:
            caller = caller.f_back
        outer, shift = super().origin_of(caller), caller.f_locals[_PLACE] - written.start
        assert outer is not None

        def moved(span: Span) -> Span:
            is_inside = span.source is written.source and written.start <= span.start < written.end
            return Span(span.source, span.start + shift, span.end + shift) if is_inside else span

        return Origin(outer.function, [*map(moved, origin.lines)], [*map(moved, origin.sites)])


class SuiteMachine(Machine):
    """It runs a CheckedProgram, with no hooks."""

    _linker_class = _SuiteLinker
