"""Recording what each property states, fully enough to decide it again with no old checkout."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from verify.asl import load_program
from verify.asl.evaluate import Evaluator
from verify.asl.outline import Subprogram
from verify.asl.program import collector_paused
from verify.core.effects import EffectAnalysis
from verify.core.shapes import shape_of
from verify.counterexample.notation import literal
from verify.driver.plan import Inputs
from verify.gate.baseline import assumed_summaries
from verify.gate.keys import map_expressions, without
from verify.gate.names import (
    Declaration,
    closure,
    declarations,
    function_name,
    names_in,
    steps_of,
    subject_of,
    used_by,
    within_reach,
)
from verify.results import Kind, Result, Statement
from verify.suite.declarations import Encoding, Property, Suite
from verify.suite.names import find_function
from verify.suite.yaml_tree import Scalar

# The state is the specification's own, whoever reads it, so it is never a helper.
_STATE = ("var", "config")


def with_statements(
    results: Sequence[Result], suite: Suite, inputs: Mapping[str, Inputs]
) -> list[Result]:
    properties = {stated.name: stated for stated in suite.properties}
    with collector_paused():
        recorder = cache(lambda name: _Recorder(suite, suite.encodings[name], inputs[name]))
        return [
            replace(each, statement=recorder(each.encoding).statement(properties[each.name], each))
            for each in results
        ]


def _texts(found: Iterable[Declaration]) -> dict[str, str]:
    by_name: dict[str, list[str]] = {}
    for name, text in sorted((each.name, each.text) for each in found):
        by_name.setdefault(name, []).append(text)
    return {name: "\n".join(overloads) for name, overloads in by_name.items()}


def _is_data(each: Declaration) -> bool:
    return not isinstance(each.node, Subprogram)


class _Recorder:
    def __init__(self, suite: Suite, encoding: Encoding, inputs: Inputs) -> None:
        self._encoding = encoding
        self._folder = encoding.path.parent.relative_to(suite.folder).as_posix()
        config = {name.text: value.source for name, value in encoding.config}
        self._program = load_program(inputs.sources, patches=inputs.patches, config=config)
        self._effects = EffectAnalysis(self._program)
        self._declared = declarations(inputs.sources, inputs.patches)

    def statement(self, stated: Property, result: Result) -> Statement:
        encoding, declared = self._encoding, self._declared
        reached = closure(declared, self._used_by_expressions(stated))
        state = {each for each in reached if each.keyword in _STATE}
        subject = self._run_by(subject_of(stated, encoding), reached)
        theirs = subject | closure(declared, (each.name for each in state))
        steps = () if stated.from_any else within_reach(declared, steps_of(encoding))
        config = {each.name for each in (*subject, *steps, *reached) if each.keyword == "config"}
        config |= {name.text for name, _ in encoding.config}
        return Statement(
            property=stated.written,
            encoding=encoding.written,
            folder=self._folder,
            config={name: self._value(name) for name in sorted(config)},
            helpers=_texts(reached - theirs),
            shared=_texts((reached & theirs) - state),
            assumed=assumed_summaries(result),
        )

    def _used_by_expressions(self, stated: Property) -> set[str]:
        """The second side of `same` counts as one."""
        used = {function_name(stated.functions[1].text)} if stated.kind is Kind.SAME else set()

        def collect(text: str) -> str:
            used.update(names_in(text))
            return text

        unused = ("init", "actions") if stated.from_any else ()
        map_expressions([stated.written, without(self._encoding.written, *unused)], collect)
        return used

    def _run_by(self, entries: Sequence[Scalar], asked: set[Declaration]) -> set[Declaration]:
        """All that these functions use. It is exact about those that are `asked`."""
        declared = self._declared
        named = within_reach(declared, entries)
        single = {name: group for name, group in declared.items() if len(group) == 1}
        if named & asked <= within_reach(single, entries):
            return named
        # Only the type checker knows which overload is called, and it is slow on a large spec.
        keys = {find_function(self._program, entry).key for entry in entries}
        keys = keys.union(*(self._effects.of_function(key).calls for key in keys))
        called = {
            each
            for key in keys
            for each in declared.get(function_name(key), ())
            if each.node.span.text == self._program.function(key).span.text
        }
        return called | set(filter(_is_data, closure(declared, used_by(called), _is_data)))

    def _value(self, config: str) -> str:
        """Worked out, since a default may be written over constants that change."""
        declared = self._program.globals[config]
        evaluator = Evaluator(self._program.function, declared.span)
        shape = shape_of(declared.type, lambda bound: int(evaluator.constant(bound).value))
        return literal(evaluator.constant(declared.initial).value, shape)
