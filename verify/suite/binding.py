"""Checking what a suite says against the ASL that it names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.core.annotations import Summary
from verify.core.effects import EffectAnalysis, Place, outermost
from verify.core.fingerprint import signature_digest
from verify.core.forms import form_part
from verify.core.nodes import CallCount, CalledBefore, Expr, Local
from verify.core.program import Program
from verify.core.types import RecordType
from verify.core.walk import conjunction, walk
from verify.errors import InputError, did_you_mean
from verify.results import Kind
from verify.suite.declarations import AbstractEntry, Encoding, Property
from verify.suite.loop_entries import bind_loops
from verify.suite.names import condition, find_function, result_of
from verify.suite.system import Action, Claim, System
from verify.suite.yaml_tree import Scalar


def bind_encoding(encoding: Encoding, program: Program) -> System:
    init = None if encoding.init is None else find_function(program, encoding.init)
    if encoding.init is not None and init is not None and init.arguments:
        raise InputError("`init` must name a function without arguments", encoding.init.span)
    actions = []
    for entry in encoding.actions:
        function = find_function(program, entry.call)
        actions.append(Action(function, _optional(program, entry.requires, function.arguments)))
    effects = EffectAnalysis(program)
    summaries = [_summary(entry, program, effects) for entry in encoding.abstract]
    by_key = {summary.function.key: summary for summary in summaries}
    for guard in filter(None, (summary.requires for summary in summaries)):
        if called := sorted(effects.of_nodes([guard]).calls & by_key.keys()):
            message = f"a summary's `requires` cannot call {called[0]}, which has a summary"
            raise InputError(message, guard.span)
    loops = bind_loops(encoding.loops, program, ())
    split = tuple(_decoder(program, name) for name in encoding.split)
    requires = _optional(program, encoding.requires, ())
    return System(program, init, tuple(actions), by_key, loops, split, requires)


def _decoder(program: Program, name: Scalar) -> str:
    function = find_function(program, name)
    if form_part(function.result) is None:
        hint = "it must return a boolean, an integer or a bitvector, or have an enumeration"
        raise InputError(f"a claim cannot be split by the result of `{name.text}`", name.span, hint)
    return function.key


def bind_property(stated: Property, system: System) -> Claim:
    program = system.program
    functions = tuple(find_function(program, name) for name in stated.functions)
    if len({signature_digest(function) for function in functions}) > 1:
        message = "`same` needs two functions with the same argument and result types"
        raise InputError(message, stated.functions[1].span)
    parameters = functions[0].arguments if functions else ()
    result = result_of(functions[0]) if functions and stated.kind is not Kind.SAME else None
    taken = [local.name for local in (*parameters, *filter(None, [result]))]
    bound = tuple(_bound_name(program, *pair, taken) for pair in stated.bound)
    scope = (*parameters, *bound)
    if stated.kind.is_about_states:
        claimed = _optional(program, stated.condition, scope)
    else:
        claimed = _after_call(program, stated.condition, scope, result)
    requires = _optional(program, stated.requires, scope)
    loops = bind_loops(stated.loops, program, bound)
    if stated.from_any:
        requires = conjunction([system.requires, requires])
    claim = Claim(stated.kind, stated.from_any, functions, bound, requires, claimed, result, loops)
    claim = replace(claim, from_init=stated.from_init)
    if not stated.excepted:
        return claim
    names = [each.text for each in stated.excepted]
    return replace(claim, excepted=system.decoders.forms_named(names, system.subjects_of(claim)))


def _optional(program: Program, text: Scalar | None, scope: Sequence[Local]) -> Expr | None:
    return None if text is None else condition(program, text.source, scope, after_call=False)


def _after_call(
    program: Program, text: Scalar | None, scope: Sequence[Local], result: Local | None
) -> Expr | None:
    if text is None:
        return None
    if result is not None and any(local.name == result.name for local in scope):
        hint = "rename the parameter"
        raise InputError("`result` would be both a parameter and the result", text.span, hint)
    return condition(program, text.source, [*scope, *filter(None, [result])], after_call=True)


def _bound_name(program: Program, name: Scalar, type_: Scalar, taken: Sequence[str]) -> Local:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name.text):
        hint = 'quote a type that has a comma in it, as in  n: "integer {1, 2}"'
        raise InputError(f"`{name.text}` is not an ASL name", name.span, hint)
    if name.text in taken or name.text in program.globals:
        raise InputError(f"`{name.text}` already means something here", name.span, "rename it")
    return Local(name.text, program.parse_type(type_.source))


def _summary(entry: AbstractEntry, program: Program, analysis: EffectAnalysis) -> Summary:
    function = find_function(program, entry.function)
    effects = analysis.of_function(function.key)
    listed = None if entry.modifies is None else [_place(program, text) for text in entry.modifies]
    modifies = outermost(effects.writes if listed is None else listed)
    result = result_of(function)
    ensures = _after_call(program, entry.ensures, function.arguments, result)
    reads = effects.reads | {place.name for place in modifies}
    if ensures is not None:
        for node in walk([ensures]):
            if isinstance(node, CallCount | CalledBefore):
                raise InputError("a summary cannot speak of the calls made", node.span)
        reads |= analysis.of_nodes([ensures]).reads
    return Summary(
        function=function,
        modifies=modifies,
        reads=tuple(sorted(name for name in reads if program.globals[name].mutable)),
        calls=frozenset(effects.calls),
        throws=frozenset(effects.throws),
        is_pure=not (modifies or effects.writes or effects.chooses),
        result=result,
        ensures=ensures,
        requires=_optional(program, entry.requires, function.arguments),
    )


def _place(program: Program, text: Scalar) -> Place:
    name, *fields = (part.strip() for part in text.text.split("."))
    variables = [known for known, declared in program.globals.items() if declared.mutable]
    if name not in variables:
        hint = did_you_mean(name, variables)
        raise InputError(f"`{name}` is not a global variable", text.span, hint)
    type_ = program.globals[name].type
    for field in fields:
        known_fields = type_.fields if isinstance(type_, RecordType) else {}
        if field not in known_fields:
            hint = did_you_mean(field, known_fields)
            raise InputError(f"there is no field `{field}` here", text.span, hint)
        type_ = known_fields[field]
    return Place(name, tuple(fields))
