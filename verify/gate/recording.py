"""Recording what each property states, fully enough to decide it again with no old checkout."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from verify.asl import load_program
from verify.asl.evaluate import Evaluator
from verify.asl.outline import Subprogram
from verify.asl.program import collector_paused
from verify.core.effects import EffectAnalysis
from verify.core.fingerprint import digest
from verify.core.shapes import shape_of
from verify.counterexample.notation import literal
from verify.gate.baseline import assumed_summaries
from verify.gate.keys import map_expressions, without
from verify.gate.names import Declaration, closure, declarations, function_name, names_in
from verify.proving.keys import setting_key, text_key
from verify.proving.options import Options
from verify.proving.plan import Inputs
from verify.proving.store import Store
from verify.results import Kind, Result, Statement
from verify.suite.declarations import Encoding, Property, Suite
from verify.suite.names import find_function
from verify.suite.yaml_tree import Scalar

# The state is the specification's own, whoever reads it, so it is never a helper.
_STATE = ("var", "config")


@dataclass(frozen=True)
class _Stored:
    by_id: dict[str, Statement]


def with_statements(
    results: Sequence[Result], suite: Suite, inputs: Mapping[str, Inputs], cache_folder: Path | None
) -> list[Result]:
    """Each result with its statement. While no file changes, those come from the cache."""
    store = cache_folder and Store(cache_folder)
    properties = {stated.name: stated for stated in suite.properties}
    statements: dict[str, Statement] = {}
    for name in dict.fromkeys(result.encoding for result in results):
        encoding = suite.encodings[name]
        texts = text_key(suite, encoding, inputs[name])
        key = digest("statements", setting_key(Options()), texts, _folder(suite, encoding))
        stored = (store and store.get(key, _Stored)) or _Stored({})
        own = [properties[result.name] for result in results if result.encoding == name]
        if fresh := [stated for stated in own if stated.id not in stored.by_id]:
            with collector_paused():
                recorder = _Recorder(encoding, _folder(suite, encoding), inputs[name])
                stored.by_id.update({stated.id: recorder.statement(stated) for stated in fresh})
            if store:
                store.put(key, stored)
        statements |= {stated.name: stored.by_id[stated.id] for stated in own}
    return [
        replace(each, statement=replace(statements[each.name], assumed=assumed_summaries(each)))
        for each in results
    ]


def _folder(suite: Suite, encoding: Encoding) -> str:
    return encoding.path.parent.relative_to(suite.folder).as_posix()


def _texts(found: Iterable[Declaration]) -> dict[str, str]:
    by_name: dict[str, list[str]] = {}
    for name, text in sorted((each.name, each.text) for each in found):
        by_name.setdefault(name, []).append(text)
    return {name: "\n".join(overloads) for name, overloads in by_name.items()}


class _Recorder:
    def __init__(self, encoding: Encoding, folder: str, inputs: Inputs) -> None:
        self._encoding, self._folder = encoding, folder
        config = {name.text: value.source for name, value in encoding.config}
        self._program = load_program(inputs.sources, patches=inputs.patches, config=config)
        self._effects = EffectAnalysis(self._program)
        self._declared = declarations(inputs.sources, inputs.patches)
        self._names_in = cache(names_in)

    def statement(self, stated: Property) -> Statement:
        encoding = self._encoding
        steps = [*filter(None, [encoding.init]), *(action.call for action in encoding.actions)]
        subject = self._functions_run_by(stated.functions[:1] or steps)
        used = self._used_by_expressions(stated)
        reached = closure(self._declared, used, lambda each: each not in subject)
        state = [each for each in reached if each.keyword in _STATE]
        theirs = subject | self._data_used_by([*subject, *state]) | set(state)
        reached = closure(self._declared, used, lambda each: each not in theirs)
        running = subject if stated.from_any else subject | self._functions_run_by(steps)
        everything = closure(self._declared, self._used_by([*running, *reached]) | used, bool)
        config = {each.name for each in everything if each.keyword == "config"}
        config |= {name.text for name, _ in encoding.config}
        return Statement(
            property=stated.written,
            encoding=encoding.written,
            folder=self._folder,
            config={name: self._value(name) for name in sorted(config)},
            helpers=_texts(reached - theirs),
            shared=_texts(each for each in reached & theirs if each.keyword not in _STATE),
        )

    def _used_by_expressions(self, stated: Property) -> set[str]:
        """The second side of `same` counts as one."""
        used = {function_name(stated.functions[1].text)} if stated.kind is Kind.SAME else set()

        def collect(text: str) -> str:
            used.update(self._names_in(text))
            return text

        unused = ("init", "actions") if stated.from_any else ()
        map_expressions([stated.written, without(self._encoding.written, *unused)], collect)
        return used

    def _functions_run_by(self, entries: Iterable[Scalar]) -> set[Declaration]:
        keys = {find_function(self._program, entry).key for entry in entries}
        keys = keys.union(*(self._effects.of_function(key).calls for key in keys))
        return {
            each
            for key in keys
            for each in self._declared.get(function_name(key), ())
            if each.node.span.text == self._program.function(key).span.text
        }

    def _used_by(self, users: Iterable[Declaration]) -> set[str]:
        return {name for each in users for name in self._names_in(each.text)}

    def _data_used_by(self, users: Iterable[Declaration]) -> set[Declaration]:
        """Types, constants and variables, which the checked functions no longer name."""

        def is_data(each: Declaration) -> bool:
            return not isinstance(each.node, Subprogram)

        return set(filter(is_data, closure(self._declared, self._used_by(users), is_data)))

    def _value(self, config: str) -> str:
        """Worked out, since a default may be written over constants that change."""
        declared = self._program.globals[config]
        evaluator = Evaluator(self._program.function, declared.span)
        shape = shape_of(declared.type, lambda bound: int(evaluator.constant(bound).value))
        return literal(evaluator.constant(declared.initial).value, shape)
