"""Check calls: pick the overload, and put the parameters into its types."""

from __future__ import annotations

from collections.abc import Sequence

from verify.asl import syntax
from verify.asl.build import NOTHING, literal_int
from verify.asl.check_types import TypeChecker
from verify.asl.constraints import declared_integers
from verify.asl.context import IMPURE, READS_GLOBAL, VARIES, Signature, require, stored, unknown
from verify.asl.describe import show, spelled
from verify.asl.flows import converted
from verify.asl.limits import VECTOR_WIDTH
from verify.asl.ranges import with_evaluated_bounds
from verify.asl.relations import all_clash, instantiated
from verify.asl.syntax import Qualifier, Role
from verify.core.nodes import Call, Expr, LocalRef
from verify.core.types import BitsType, IntType, Type
from verify.errors import InputError

_EFFECTS = {
    Qualifier.PURE: 0,
    Qualifier.READONLY: READS_GLOBAL | VARIES,
    Qualifier.NONE: IMPURE | VARIES,
    Qualifier.NORETURN: IMPURE | VARIES,
}
_WRONG_ROLE = {
    Role.FUNCTION: "`{}` returns no value",
    Role.PROCEDURE: "`{}` returns a value, which must be used or assigned to `-`",
    Role.GETTER: "`{}` is not an accessor, so it cannot be assigned to",
    Role.SETTER: "`{}` is not an accessor, so it cannot be assigned to",
}


class CallChecker(TypeChecker):
    def call(
        self, node: syntax.Call, role: Role, new_value: Expr | None = None
    ) -> tuple[Call, Signature]:
        """A setter takes `new_value` before its other arguments."""
        arguments = [self.expression(argument) for argument in node.arguments]
        if new_value is not None:
            arguments.insert(0, new_value)
        callee = self._overload(node, role, arguments)
        self.effects |= self.call_effects(callee, node)
        self.uses[callee] = None
        parameters = self._parameters(node, callee, arguments)
        wanted, result = _instance(callee, parameters)
        arguments = list(map(stored, arguments, wanted))
        if parameters and isinstance(result, BitsType):
            VECTOR_WIDTH.enforce(literal_int(result.width) or 0, node.span)
        return Call(result or NOTHING, node.span, callee.key, (*parameters, *arguments)), callee

    def call_effects(self, callee: Signature, node: syntax.Call) -> int:
        return _EFFECTS[callee.header.qualifier]

    def _overload(self, node: syntax.Call, role: Role, arguments: Sequence[Expr]) -> Signature:
        name = node.name.text
        overloads = self.scope.overloads(name)
        if not overloads:
            raise unknown("function", node.name, self.scope.subprogram_names())
        found = [argument.type for argument in arguments]
        roles = (Role.FUNCTION, Role.GETTER) if role is Role.FUNCTION else (role,)
        usable = [callee for callee in overloads if callee.header.role in roles]
        for callee in usable:
            if all_clash(found, callee.argument_types):
                return callee
        if not usable or any(all_clash(found, callee.argument_types) for callee in overloads):
            raise InputError(_WRONG_ROLE[role].format(name), node.span)
        hint = "it takes " + " or ".join(_listed(callee.argument_types) for callee in usable[:8])
        hint = _width_hint(node, usable) or hint
        if len(usable) == 1 and len(found) != len(usable[0].arguments):
            message = (
                f"`{name}` takes {_count(len(usable[0].arguments), 'argument')}, not {len(found)}"
            )
            raise InputError(message, node.span, hint)
        if len(usable) == 1:
            for argument, declared in zip(arguments, usable[0].argument_types, strict=True):
                if not all_clash([argument.type], [declared]):
                    message = f"expected {show(declared)}, found {show(argument.type)}"
                    raise InputError(message, argument.span)
        raise InputError(f"no `{name}` takes {_listed(found)}", node.span, hint)

    def _parameters(
        self, node: syntax.Call, callee: Signature, arguments: list[Expr]
    ) -> list[Expr]:
        if not node.parameters and not callee.parameters:
            return []
        before = self.effects
        given = [self.static_integer(parameter, "a parameter") for parameter in node.parameters]
        self.effects = before  # so a `pure` function may pass a `config` as a parameter
        found = [parameter.type for parameter in given]
        if len(given) < len(callee.parameters) and _may_omit_last_parameter(callee):
            assert isinstance(arguments[0].type, BitsType)
            width = arguments[0].type.width
            given.append(width)
            found.append(declared_integers([(width, width)]))
        if len(given) != len(callee.parameters):
            names = ", ".join(parameter.name for parameter in callee.parameters)
            count = _count(len(callee.parameters), "parameter")
            message = f"`{node.name.text}` takes {count}, not {len(node.parameters)}"
            hint = f"write `{node.name.text}{{{names}}}(...)`" if names else None
            raise InputError(message, node.span, hint)
        checked = []
        for parameter, value, held in zip(callee.parameters, given, found, strict=True):
            assert isinstance(parameter.type, IntType)
            if parameter.type.parameter is None:
                require(held, parameter.type, value.span)
                value = converted(value, parameter.type, held)
            checked.append(value)
        return checked


def _width_hint(node: syntax.Call, overloads: Sequence[Signature]) -> str | None:
    """Older ASL passed a width as the last argument, as in `Zeros(8)`."""
    count = len(node.arguments) - 1
    if node.parameters or not any(x.parameters and len(x.arguments) == count for x in overloads):
        return None
    *others, width = (" ".join(each.span.text.split()) for each in node.arguments)
    rest = f"({', '.join(others)})" if others else ""
    if node.name.text == "Replicate":  # That argument was the number of copies.
        return f"write `Replicate{{N}}{rest}`, where N is the width of the result"
    return f"a width goes in braces: write `{node.name.text}{{{width}}}{rest}`"


def _may_omit_last_parameter(callee: Signature) -> bool:
    """The library's functions take it from the width of their first argument."""
    first = callee.arguments[0].type if callee.is_library and callee.arguments else None
    return (
        isinstance(first, BitsType)
        and isinstance(first.width, LocalRef)
        and first.width.local is callee.parameters[-1]
    )


def _instance(callee: Signature, parameters: list[Expr]) -> tuple[list[Type], Type | None]:
    constants = tuple([literal_int(parameter) for parameter in parameters])
    instance = callee.instances.get(constants)
    if instance is None:
        instance = callee.argument_types, callee.result
        if parameters:
            values = dict(zip(callee.parameters, parameters, strict=True))
            result = callee.result and instantiated(callee.result, values)
            if callee.is_library and isinstance(result, IntType):
                result = with_evaluated_bounds(result)  # They hold no more than 2^N, for a width N.
            instance = [instantiated(declared, values) for declared in instance[0]], result
        if None not in constants:
            callee.instances[constants] = instance
    return instance


def _listed(found: Sequence[Type]) -> str:
    return f"({', '.join(map(spelled, found))})"


def _count(amount: int, noun: str) -> str:
    return f"{amount} {noun}{'' if amount == 1 else 's'}"
