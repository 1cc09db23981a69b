"""Check the declarations of types and of global storage."""

from __future__ import annotations

from dataclasses import replace

from verify.asl import syntax
from verify.asl.base_values import base_value
from verify.asl.check_assignments import AssignmentChecker
from verify.asl.check_types import require_no_collection
from verify.asl.context import IMMUTABLE, PURE, READS_GLOBAL, NamedType, require
from verify.asl.describe import show
from verify.asl.parse_statements import Parser
from verify.asl.polynomials import normal_form
from verify.asl.ranges import holding
from verify.asl.relations import is_singular, may_cast
from verify.core.nodes import Cast, Expr, Global, Literal
from verify.core.types import IntType, Type
from verify.errors import InputError
from verify.source import Source


class GlobalChecker(AssignmentChecker):
    """Checks one declaration."""

    def type_declaration(self, node: syntax.TypeDeclaration) -> NamedType:
        named = replace(self.type(node.type), name=node.name.text)
        return NamedType(named, READS_GLOBAL if self.effects & PURE.forbidden else 0)

    def storage(self, node: syntax.Storage, override: Source | None) -> Global | Literal:
        assert isinstance(node.target, syntax.Name)
        if node.value is None:
            assert node.type is not None
            declared = self.type(node.type)
            return Global(
                node.target.text,
                node.span,
                declared,
                base_value(declared, node.type.span),
                True,
                False,
            )
        value, effects = self.with_effects(node.value)
        declared, value = self.initialised(node, value)
        require_no_collection(declared, node.span)
        if node.keyword in ("constant", "config"):
            if self.effects & PURE.forbidden:
                raise InputError(f"a `{node.keyword}` {PURE.demand}", node.span)
            if not is_singular(declared):
                message = f"a `{node.keyword}` must be a single value, not {show(declared)}"
                raise InputError(message, node.span, "declare it with `let`")
        if node.keyword == "constant":
            known = self.scope.evaluate(value).value
            if isinstance(declared, IntType) and isinstance(known, int):
                declared = holding(declared, ((known, known),))
            return Literal(declared, node.span, known)
        if override is not None:
            value = self._override(override, declared)
        result = Global(
            node.target.text,
            node.span,
            declared,
            value,
            node.keyword == "var",
            node.keyword == "config",
        )
        if (
            node.keyword == "let"
            and isinstance(declared, IntType)
            and not effects & IMMUTABLE.forbidden
        ):
            result.definition = normal_form(value)
        return result

    def _override(self, source: Source, declared: Type) -> Expr:
        parser = Parser(source)
        tree = parser.expression()
        parser.expect_end()
        value = self.restricted(PURE, "a `config`", tree, self.expression)
        if not isinstance(declared, IntType) or not may_cast(value.type, declared):
            require(value.type, declared, tree.span)
        known = self.scope.evaluate(value).value
        try:
            self.scope.evaluate(Cast(declared, tree.span, Literal(value.type, tree.span, known)))
        except InputError:
            raise InputError(f"this value is outside {show(declared)}", tree.span) from None
        return Literal(declared, tree.span, known)
