"""Check a function's signature, and its body against that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.asl import syntax
from verify.asl.check_expressions import ExpressionChecker
from verify.asl.check_statements import StatementChecker
from verify.asl.constraints import is_constrained
from verify.asl.context import IMPURE, READS_GLOBAL, Scope, Signature, Uses, unknown
from verify.asl.describe import show
from verify.asl.outline import Subprogram
from verify.asl.polynomials import simplified
from verify.asl.syntax import Qualifier
from verify.core.nodes import Function, Local
from verify.core.types import IntType
from verify.errors import InputError
from verify.source import Span

_FORBIDDEN = {Qualifier.PURE: READS_GLOBAL | IMPURE, Qualifier.READONLY: IMPURE}
_CONDUCT = {
    Qualifier.PURE: "a `pure` function may use only constants and other `pure` functions, and may "
    "not print, throw or use `ARBITRARY`",
    Qualifier.READONLY: "a `readonly` function may not assign a global, print or throw, and may "
    "call only `pure` and `readonly` functions",
}


def check_signature(
    scope: Scope, subprogram: Subprogram, header: syntax.Header, *, is_library: bool
) -> Signature:
    """The signature, with the function's name for its key."""
    checker = ExpressionChecker(scope)
    limit = None
    if header.recursion_limit is not None:
        limit = simplified(checker.static_integer(header.recursion_limit, "a recursion limit"))
    parameters = [_parameter(checker, name, declared) for name, declared in header.parameters]
    for (name, _), parameter in zip(header.parameters, parameters, strict=True):
        checker.declare(name, parameter)
    _require_parameters_in_order(scope, header)
    arguments = [Local(name.text, checker.type(declared)) for name, declared in header.arguments]
    result = checker.type(header.result) if header.result else None
    for (name, _), argument in zip(header.arguments, arguments, strict=True):
        # ASLRef notices a clash with a global only if it happens to have checked the global
        # first, which is certain only when the body mentions the name.
        is_idle = scope.declared_at(name.text) is not None and not subprogram.mentions(name.text)
        if is_idle and name.text not in checker.locals:
            checker.locals[name.text] = argument
        else:
            checker.declare(name, argument)
    if checker.effects & _FORBIDDEN.get(header.qualifier, 0):
        raise _misconduct(
            header, "a type in its signature depends on a `config` or a global `let`", header.span
        )
    return Signature(
        header.name.text,
        header,
        subprogram,
        tuple(parameters),
        tuple(arguments),
        result,
        limit,
        is_library,
        checker.uses,
    )


def _parameter(
    checker: ExpressionChecker, name: syntax.Name, declared: syntax.Node | None
) -> Local:
    if declared is None or (
        isinstance(declared, syntax.PlainType) and declared.keyword == "integer"
    ):
        any_width = IntType()
        any_width.parameter = Local(name.text, any_width)
        return any_width.parameter
    constrained = checker.type(declared)
    if not isinstance(constrained, IntType) or not is_constrained(constrained):
        message = f"a parameter must be a constrained integer, found {show(constrained)}"
        raise InputError(message, declared.span)
    return Local(name.text, constrained)


def _require_parameters_in_order(scope: Scope, header: syntax.Header) -> None:
    declared = [name.text for name, _ in header.parameters]
    trees = [*([header.result] if header.result else []), *(tree for _, tree in header.arguments)]
    used: dict[str, None] = {}
    for name in (name for tree in trees for name in _names_in_type(tree)):
        if name.text in declared:
            used[name.text] = None
        elif scope.declared_at(name.text) is None:
            error = unknown("name", name, [*declared, *scope.value_names()])
            # In older ASL, an argument could be a width too.
            if not error.hint or any(each.text == name.text for each, _ in header.arguments):
                error.hint = f"declare a parameter with `{header.name.text}{{{name.text}}}(...)`"
            raise error
    if list(used) != declared:
        wanted = f"`{{{', '.join(used)}}}`" if used else "none"
        hint = "list those that its types use, in order of first use, the result's first"
        raise InputError(
            f"the parameters of `{header.name.text}` must be {wanted}", header.name.span, hint
        )


def _names_in_type(tree: syntax.Node) -> Iterator[syntax.Name]:
    if isinstance(tree, syntax.BitsType):
        yield from _names_in_bound(tree.width)
    elif isinstance(tree, syntax.ConstrainedType):
        for constraint in tree.constraints:
            yield from _names_in_bound(constraint)
    elif isinstance(tree, syntax.Tuple):
        for item in tree.items:
            yield from _names_in_type(item)


def _names_in_bound(root: syntax.Node) -> Iterator[syntax.Name]:
    pending: list[syntax.Node | None] = [root]
    while pending:
        tree = pending.pop()
        if isinstance(tree, syntax.Name):
            yield tree
        elif isinstance(tree, syntax.Binary):
            pending += (tree.right, tree.left)
        elif isinstance(tree, syntax.Range):
            pending += (tree.high, tree.low)
        elif isinstance(tree, syntax.Conditional):
            pending += (tree.otherwise, tree.then, tree.condition)
        elif isinstance(tree, syntax.Unary):
            pending.append(tree.operand)
        elif isinstance(tree, syntax.Parenthesised):
            pending.append(tree.inner)
        elif tree is not None and not isinstance(tree, syntax.Constant | syntax.BitString):
            message = "a width or a bound in a signature may use only names, literals and operators"
            raise InputError(message, tree.span)


def _misconduct(header: syntax.Header, problem: str, span: Span) -> InputError:
    message = f"`{header.name.text}` is declared `{header.qualifier.value}`, but {problem}"
    return InputError(message, span, _CONDUCT.get(header.qualifier))


def check_body(
    scope: Scope, signature: Signature, body: Sequence[syntax.Node]
) -> tuple[Function, Uses]:
    header, span = signature.header, signature.subprogram.span
    arguments = (*signature.parameters, *signature.arguments)
    checker = StatementChecker(scope, signature.result)
    checker.locals = {argument.name: argument for argument in arguments}
    block = checker.block(body)
    forbidden = _FORBIDDEN.get(header.qualifier, 0)
    for effects, place in checker.first_with.items():
        if effects & forbidden:
            raise _misconduct(header, "this statement is not", place)
    if header.qualifier is Qualifier.NORETURN and (checker.is_reachable or checker.may_return):
        raise _misconduct(header, "it can return", header.name.span)
    if signature.result is not None and checker.is_reachable:
        message = f"`{header.name.text}` can reach its end without returning a value"
        raise InputError(message, header.name.span, "end every path with `return` or `unreachable`")
    function = Function(
        key=signature.key,
        name=header.name.text,
        span=span,
        arguments=arguments,
        parameter_count=len(signature.parameters),
        result=signature.result,
        body=block,
        recursion_limit=signature.recursion_limit,
        is_library=signature.is_library,
    )
    return function, checker.uses
