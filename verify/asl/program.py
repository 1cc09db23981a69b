"""Load sources into a checked program."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import MappingProxyType

from verify.asl.cache import check_unless_cached, digests_of
from verify.asl.context import NamedType, Signature, require
from verify.asl.contracts import ContractChecker
from verify.asl.declarations import Declarations
from verify.asl.initialisation import ordered_globals
from verify.asl.outline import Outline, Subprogram, is_named_once, outline
from verify.asl.overrides import patched
from verify.asl.parse_statements import Parser
from verify.core.nodes import Expr, Function, Global, Local
from verify.core.types import Type
from verify.source import Source

_NO_CONFIG: Mapping[str, Source] = MappingProxyType({})


@cache
def _library() -> Declarations:
    text = files(__package__).joinpath("library.asl").read_text(encoding="utf-8")
    return Declarations(None, outline(Source("<standard library>", text)), _NO_CONFIG)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Trees hold almost no cycles, and searching them for some takes longer than building them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def load_program(
    sources: Sequence[Source],
    *,
    patches: Sequence[Source] = (),
    config: Mapping[str, Source] = _NO_CONFIG,
) -> CheckedProgram:
    """Check the types and the globals now, and each function when it is asked for."""
    with collector_paused():
        found = patched(sources, patches)
        return CheckedProgram(
            [*sources, *patches], Declarations(_library(), found, config), {}, found.subprograms
        )


class CheckedProgram:
    """See `verify.core.program.Program`."""

    def __init__(
        self,
        sources: Sequence[Source],
        declarations: Declarations,
        inherited: Mapping[str, Global],
        new: Sequence[Subprogram],
    ) -> None:
        self.sources = sources
        self._declarations = declarations
        self.globals: Mapping[str, Global] = {**inherited, **ordered_globals(declarations, sources)}
        self._new = new
        self._functions: dict[str, Function] = {}
        self._digests: Mapping[Subprogram, bytes] = {}

    def function_names(self) -> Mapping[str, Sequence[str]]:
        return _FunctionNames(self._declarations)

    def declares(self, name: str) -> bool:
        return self._declarations.declared_at(name) is not None

    def named_types(self) -> Mapping[str, Type]:
        entities = {n: self._declarations.entity(n) for n in self._declarations.type_names()}
        return {name: each.type for name, each in entities.items() if isinstance(each, NamedType)}

    def function(self, key: str) -> Function:
        if key not in self._functions:
            with collector_paused():
                self._functions[key] = self._declarations.function(
                    self._declarations.signature(key)
                )
        return self._functions[key]

    def layers(self) -> Sequence[Declarations]:
        return self._declarations.layers()

    def declaration(self, key: str) -> tuple[Declarations, Signature]:
        """The function's layer and its signature. Its body is not read."""
        signature = self._declarations.signature(key)
        return self._declarations.owner(signature), signature

    def text_digest(self, key: str) -> str | None:
        found = self._digests.get(self._declarations.signature(key).subprogram)
        return None if found is None else f"{key} {found.decode()}"

    def unused_functions(self, least_length: int) -> Mapping[str, bytes]:
        own = self._declarations.outline.subprograms
        long = (each for each in own if each.span.end - each.span.start >= least_length)
        unused = [each for each in long if is_named_once(each.name, self.sources)]
        return digests_of(self._declarations, unused) if unused else {}

    def check_all(self, cache_folder: Path | None = None) -> None:
        """With a folder, skip each function that has passed before in the same surroundings."""
        with collector_paused():
            if cache_folder is not None:
                self._digests = check_unless_cached(self._declarations, cache_folder)
                return
            for layer in self._declarations.layers()[1:]:
                for subprogram in layer.outline.subprograms:
                    layer.check(subprogram)

    def check_new(self) -> None:
        with collector_paused():
            for subprogram in self._new:
                self._declarations.check(subprogram)

    def extended(self, sources: Sequence[Source]) -> CheckedProgram:
        found, below = patched(sources, ()), self._declarations
        every_source = [*self.sources, *sources]
        if not any(subprogram.is_implementation for subprogram in found.subprograms):
            return CheckedProgram(
                every_source,
                Declarations(below, found, _NO_CONFIG),
                self.globals,
                found.subprograms,
            )
        # An implementation changes what the functions below it call, so nothing can be shared.
        parts = [*(layer.outline for layer in below.layers()[1:]), found]
        whole = Outline(
            [each for part in parts for each in part.subprograms],
            [node for part in parts for node in part.others],
        )
        return CheckedProgram(
            every_source,
            Declarations(_library(), whole, below.layers()[1].config),
            {},
            found.subprograms,
        )

    def parse_type(self, source: Source) -> Type:
        parser = Parser(source)
        tree = parser.type()
        parser.expect_end()
        return ContractChecker(self._declarations, (), after_call=False).type(tree)

    def parse_contract(
        self,
        source: Source,
        scope: Sequence[Local],
        *,
        after_call: bool,
        expected: Type | None = None,
    ) -> Expr:
        parser = Parser(source)
        tree = parser.expression()
        parser.expect_end()
        expr = ContractChecker(self._declarations, scope, after_call=after_call).expression(tree)
        if expected is not None:
            require(expr.type, expected, tree.span)
        return expr


class _FunctionNames(Mapping[str, Sequence[str]]):
    """Works out a name's keys only when asked, since a test is loaded over thousands of names."""

    def __init__(self, declarations: Declarations) -> None:
        self._declarations = declarations

    def __getitem__(self, name: str) -> Sequence[str]:
        if keys := self._declarations.keys(name):
            return keys
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._declarations.subprogram_names())

    def __len__(self) -> int:
        return sum(1 for _ in self)
