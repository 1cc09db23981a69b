"""The global scope. Each declaration is checked when something first asks for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from verify.asl import overrides, syntax
from verify.asl.check_functions import check_body, check_signature
from verify.asl.check_globals import GlobalChecker
from verify.asl.context import IMPURE, Entity, NamedType, Signature, Uses
from verify.asl.describe import overload_text
from verify.asl.evaluate import Evaluator
from verify.asl.limits import NESTING
from verify.asl.outline import Outline, Subprogram
from verify.asl.relations import all_clash
from verify.asl.syntax import Role
from verify.core.nodes import Expr, Function, Literal
from verify.errors import InputError, did_you_mean
from verify.source import Source, Span

_ACCESSOR_ROLES = {Role.GETTER, Role.SETTER}


class Declarations:
    """One layer of a program: the library, the user's files over it, or a test over those.

    A layer sees those below it and never the reverse, so what they have checked can be shared.
    """

    def __init__(
        self, parent: Declarations | None, found: Outline, config: Mapping[str, Source]
    ) -> None:
        self.parent = parent
        self.outline = found
        self.config = config
        self.nodes: dict[str, syntax.Node] = {}
        self.subprograms: dict[str, list[Subprogram]] = {}
        # The user's functions that were run to work out a constant, once for each call.
        self.evaluated: list[Subprogram] = []
        self.has_impure_initial_value = False
        self.places: dict[str, Span] = {}
        self._entities: dict[str, Entity] = {}
        self._overloads: dict[str, Sequence[Signature]] = {}
        self._functions: dict[Signature, Function] = {}
        self._uses: dict[str | Signature, Uses] = {}
        self._under_way: dict[object, str] = {}
        for node in found.others:
            self._enter(node)
        for subprogram in found.subprograms:
            self.subprograms.setdefault(subprogram.name, []).append(subprogram)
        self._replaced = {
            impdef
            for namesakes in self.subprograms.values()
            for impdef in overrides.overridden(namesakes)
        }
        self._require_configs()

    def _enter(self, node: syntax.Node) -> None:
        declared = overrides.declared_name(node)
        names = [declared] if declared else []
        if isinstance(node, syntax.TypeDeclaration) and isinstance(node.type, syntax.EnumType):
            names += node.type.labels
        for name in names:
            if (earlier := self.declared_at(name.text)) is not None:
                raise InputError(f"`{name.text}` is already declared, at {earlier}", name.span)
            self.places[name.text] = name.span
            self.nodes[name.text] = node

    def _require_configs(self) -> None:
        configs = [
            name
            for name, node in self.nodes.items()
            if isinstance(node, syntax.Storage) and node.keyword == "config"
        ]
        for name, source in self.config.items():
            if name not in configs:
                message = f"there is no `config` named `{name}`"
                raise InputError(message, source.whole(), did_you_mean(name, configs))

    def layers(self) -> list[Declarations]:
        """This one and those below it, the library first."""
        return [*self.parent.layers(), self] if self.parent else [self]

    @contextmanager
    def _working_on(self, task: object, name: str, span: Span) -> Iterator[None]:
        if task in self._under_way:
            names = list(self._under_way.values())[list(self._under_way).index(task) :]
            raise cycle([*names, name], span)
        NESTING.enforce(len(self._under_way), span)
        self._under_way[task] = name
        try:
            yield
        finally:
            del self._under_way[task]

    def declared_at(self, name: str) -> Span | None:
        return self.places.get(name) or (self.parent.declared_at(name) if self.parent else None)

    def entity(self, name: str) -> Entity | None:
        entity = self._entities.get(name)
        if entity is None:
            if name not in self.nodes:
                return self.parent.entity(name) if self.parent else None
            with self._working_on(name, name, self.places[name]):
                entity = self._entities[name] = self._check_entity(name, self.nodes[name])
        return entity

    def _check_entity(self, name: str, node: syntax.Node) -> Entity:
        checker = GlobalChecker(self)
        self._uses[name] = checker.uses
        if isinstance(node, syntax.Storage):
            storage = checker.storage(node, self.config.get(name))
            self.has_impure_initial_value |= bool(checker.effects & IMPURE)
            return storage
        assert isinstance(node, syntax.TypeDeclaration)
        if node.name.text == name:
            return checker.type_declaration(node)
        enumeration = self.entity(node.name.text)
        assert isinstance(enumeration, NamedType)
        return Literal(enumeration.type, self.places[name], name)

    def overloads(self, name: str) -> Sequence[Signature]:
        found = self._overloads.get(name)
        if found is None:
            found = self.parent.overloads(name) if self.parent else ()
            if name in self.subprograms:
                with self._working_on((name,), name, self.subprograms[name][0].name_span):
                    found = self._overloads[name] = self._with_own_overloads(name, found)
        return found

    def _with_own_overloads(self, name: str, inherited: Sequence[Signature]) -> list[Signature]:
        own = [each for each in self.subprograms[name] if each not in self._replaced]
        found = list(inherited)
        for signature in (signature for each in own for signature in self._signatures(each)):
            if inherited or len(own) > 1:
                arguments = signature.arguments[signature.header.role is Role.SETTER :]
                signature.key += f"({','.join(overload_text(each.type) for each in arguments)})"
            if signature.header.role in _ACCESSOR_ROLES:
                signature.key += f".{signature.header.role.value}"
            for earlier in found:
                _require_no_clash(earlier, signature)
            found.append(signature)
        return found

    def _signatures(self, subprogram: Subprogram) -> list[Signature]:
        return [
            check_signature(self, subprogram, header, is_library=self.parent is None)
            for header in subprogram.headers
        ]

    def keys(self, name: str) -> list[str]:
        """The keys of a name's overloads. Only an overloaded name has its signatures checked."""
        live = [
            each
            for layer in self.layers()
            for each in layer.subprograms.get(name, ())
            if each not in layer._replaced
        ]
        if len(live) == 1 and not live[0].is_accessor:
            return [name]
        return [signature.key for signature in self.overloads(name)]

    def signature(self, key: str) -> Signature:
        name = key.partition("(")[0].partition(".")[0]
        for signature in self.overloads(name):
            if signature.key == key:
                return signature
        raise InputError(
            f"unknown function `{key}`",
            hint=did_you_mean(key, self.keys(name) or self.subprogram_names()),
        )

    def owner(self, signature: Signature) -> Declarations:
        is_own = signature.subprogram in self.subprograms.get(signature.header.name.text, ())
        return self if is_own or self.parent is None else self.parent.owner(signature)

    def function(self, signature: Signature) -> Function:
        layer = self.owner(signature)
        if signature not in layer._functions:
            with layer._working_on(
                signature, signature.header.name.text, signature.header.name.span
            ):
                function, uses = layer._check_body(signature)
            layer._functions[signature] = function
            layer._uses[signature] = signature.uses | uses
        return layer._functions[signature]

    def _check_body(self, signature: Signature) -> tuple[Function, Uses]:
        subprogram = signature.subprogram
        return check_body(
            self, signature, subprogram.bodies()[subprogram.headers.index(signature.header)]
        )

    def check(self, subprogram: Subprogram) -> None:
        """Check one of this layer's functions without keeping the result, which may be large."""
        if subprogram in self._replaced:
            signatures = self._signatures(subprogram)
        else:
            signatures = [
                each for each in self.overloads(subprogram.name) if each.subprogram is subprogram
            ]
        for signature in signatures:
            if signature not in self._functions:
                self._check_body(signature)

    def uses(self, subject: str | Signature) -> Uses:
        """What a function, or one of this layer's types or globals, mentions."""
        if isinstance(subject, str):
            self.entity(subject)
            return self._uses[subject]
        self.function(subject)
        return self.owner(subject)._uses[subject]

    def evaluate(self, expr: Expr) -> Literal:
        def function(key: str) -> Function:
            signature = self.signature(key)
            if not signature.is_library:
                self.evaluated.append(signature.subprogram)
            return self.function(signature)

        return expr if isinstance(expr, Literal) else Evaluator(function, expr.span).constant(expr)

    def check_all_but_functions(self) -> None:
        for name in self.nodes:
            self.entity(name)
        for pragma in self.outline.others:
            for operand in pragma.operands if isinstance(pragma, syntax.Simple) else ():
                GlobalChecker(self).expression(operand)

    def value_names(self) -> Iterable[str]:
        types = set(self.type_names())
        return [name for layer in self.layers() for name in layer.nodes if name not in types]

    def type_names(self) -> Iterable[str]:
        others = (node for layer in self.layers() for node in layer.outline.others)
        return [node.name.text for node in others if isinstance(node, syntax.TypeDeclaration)]

    def subprogram_names(self) -> Iterable[str]:
        return {name: None for layer in self.layers() for name in layer.subprograms}


def cycle(names: Sequence[str], span: Span) -> InputError:
    return InputError(f"`{names[0]}` is defined in terms of itself: {' -> '.join(names)}", span)


def _require_no_clash(earlier: Signature, later: Signature) -> None:
    name = later.header.name
    place = "in the standard library" if earlier.is_library else f"at {earlier.header.name.span}"
    if {earlier.header.role, later.header.role} == _ACCESSOR_ROLES:
        return
    if all_clash(earlier.argument_types, later.argument_types):
        hint = "overloads must differ in more than widths, constraints and results"
        raise InputError(f"`{name.text}` is already declared, {place}", name.span, hint)
    if earlier.header.qualifier is not later.header.qualifier:
        message = f"`{name.text}` is already declared with another qualifier, {place}"
        raise InputError(
            message, name.span, "all overloads must be `pure`, `readonly` or neither alike"
        )
