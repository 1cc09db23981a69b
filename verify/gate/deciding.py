"""Deciding a baseline's statement against the new sources, where the statement has changed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from verify.commands.prove import decide_suite
from verify.driver.options import Options
from verify.driver.plan import Inputs
from verify.errors import InputError
from verify.gate.baseline import held_results, keeps_verdict, newly_assumed
from verify.gate.changes import what_changed
from verify.gate.keys import REMARKS, listed, names_forms, without
from verify.gate.names import Declared, declarations, function_name, subject_of, within_reach
from verify.gate.restoring import PLACE, OldHelpers, old_sources, recorded_encoding, yaml_text
from verify.report.wording import explanation
from verify.results import Earlier, Result, Run, Statement, Verdict
from verify.source import Source
from verify.suite.binding import bind_encoding, bind_property
from verify.suite.declarations import Encoding, Property, Suite
from verify.suite.loading import read_property
from verify.suite.programs import load_encoding
from verify.suite.yaml_tree import read_tree


class _Setting(NamedTuple):
    """All but the claim. Statements with the same are decided together."""

    name: str
    folder: str
    encoding: str  # as YAML, like the lemmas
    lemmas: tuple[str, ...]
    helpers: OldHelpers
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class _Case:
    old: Result
    statement: Statement  # the old one
    new: Statement


def with_old_statements_decided(
    run: Run,
    baseline: Sequence[Result],
    suite: Suite,
    inputs: Mapping[str, Inputs],
    options: Options,
) -> Run:
    """Each result whose statement has changed, with what became of the baseline's."""
    held = held_results(baseline)
    cases = [
        _Case(old, old.statement, result.statement)
        for result in run.results
        if (old := held.get(result.name)) and old.statement and result.statement
        if what_changed(old.statement, result.statement)
    ]
    # The stored certificates are those of today's statements.
    options = replace(options, proofs=None, searches=True)
    decider, was_interrupted = _Decider(held, suite, inputs, options), False
    try:
        if not run.was_interrupted:
            decider.decide(cases, with_new_hints=False)
            # Loop invariants and summaries follow the code, so the old ones may no longer do.
            unproved = [case for case in cases if not decider.found[case.old.name].holds]
            decider.decide(unproved, with_new_hints=True)
    except KeyboardInterrupt:
        was_interrupted = True
    results = [replace(each, baseline=decider.found.get(each.name)) for each in run.results]
    return Run(results, run.was_interrupted or was_interrupted)


class _Decider:
    def __init__(
        self,
        held: Mapping[str, Result],
        suite: Suite,
        inputs: Mapping[str, Inputs],
        options: Options,
    ) -> None:
        self._held, self._suite, self._inputs = held, suite, inputs
        self._options = options
        self._sources = cache(self._read_sources)
        self._tried: set[tuple[_Setting, str]] = set()
        self.found: dict[str, Earlier] = {}

    def decide(self, cases: Sequence[_Case], *, with_new_hints: bool) -> None:
        groups: dict[_Setting, dict[str, _Case]] = {}
        for case in cases:
            try:
                setting, claim = self._restored(case, with_new_hints)
            except InputError as error:
                self._record(case, error)
                continue
            if (setting, claim) not in self._tried:
                self._tried.add((setting, claim))
                groups.setdefault(setting, {})[claim] = case
        for setting, claims in groups.items():
            try:
                self._decide_together(setting, claims)
            except InputError as error:
                for case in claims.values():
                    self._record(case, error)

    def _read_sources(
        self, name: str, folder: str, encoding: str
    ) -> tuple[tuple[Source, ...], Declared]:
        inputs = self._inputs[name]
        sources = old_sources(self._suite, name, folder, encoding, inputs.sources)
        return tuple(sources), declarations(sources, inputs.patches)

    def _restored(self, case: _Case, with_new_hints: bool) -> tuple[_Setting, str]:
        name, old, new = case.old.encoding, case.statement, case.new
        text = yaml_text(old.encoding)
        # A baseline may have been edited, so its keys are checked before they are taken apart.
        recorded = recorded_encoding(self._suite, name, old.folder, text)
        stated = _property(yaml_text(old.property), recorded)
        sources, declared = self._sources(name, old.folder, text)
        peers = [each for each in self._held.values() if each.encoding == name]
        lemmas = [
            e.statement for e in peers if e.statement and _is_lemma(e) and not stated.from_any
        ]
        texts = {name: text for each in lemmas for name, text in each.helpers.items()}
        # What the subject had a share in is the new sources' to define, while it has that share.
        theirs = {each.name for each in within_reach(declared, subject_of(stated, recorded))}
        lost = without(old.shared, *(theirs | new.shared.keys()) - new.helpers.keys())
        helpers = OldHelpers.over(declared, without(texts, *old.shared) | lost | old.helpers)

        encoding, claim = helpers.entry(old.encoding), helpers.entry(old.property)
        claim |= {"id": case.old.id, "expect": case.old.verdict.value}
        config = {
            name: value
            for each in peers
            for name, value in (each.statement.config if each.statement else {}).items()
            if any(found.keyword == "config" for found in declared.get(name, ()))
        }
        encoding["config"] = dict(sorted((config | old.config).items()))
        if stated.from_any and not stated.kind.is_about_states:
            encoding = without(encoding, "init", "actions")
        encoding["split"] = listed((old if names_forms(old) else new).encoding.get("split"))
        summaries = encoding.get("abstract") or {}
        encoding["abstract"] = {k: v for k, v in summaries.items() if function_name(k) in declared}
        if with_new_hints:
            for entry, now in ((encoding, new.encoding), (claim, new.property)):
                of_helpers = [loop for loop in entry["loops"] if helpers.suffix in loop["function"]]
                entry["loops"] = [*of_helpers, *listed(now.get("loops"))]
            # A summary admits more runs than the body does, which could make up a witness.
            if case.old.verdict is not Verdict.REACHED:
                assumed = {k: v for k, v in encoding["abstract"].items() if _is_assumed(k, old)}
                fresh: Any = new.encoding.get("abstract") or {}
                proved = {k: v for k, v in fresh.items() if not _is_assumed(k, new, old)}
                encoding["abstract"] = proved | assumed
        copies = {helpers.function(key): summary for key, summary in summaries.items()}
        encoding["abstract"] |= without(copies, *summaries)

        keys = [] if stated.from_any else self._lemmas(name, lemmas, helpers, recorded)
        setting = _Setting(name, old.folder, yaml_text(encoding), tuple(keys), helpers, sources)
        return setting, yaml_text(claim)

    def _lemmas(
        self, name: str, old: Sequence[Statement], helpers: OldHelpers, encoding: Encoding
    ) -> list[str]:
        """The invariants of both revisions. Each is proved afresh before it is used."""
        entries = {}
        for each in old:
            with suppress(InputError):
                stated = _property(yaml_text(each.property), encoding)
                entries[f"{stated.id} (baseline)"] = stated, helpers.entry(each.property)
        for stated in self._suite.properties:
            if stated.encoding == name and _is_lemma(stated):
                entries[f"{stated.id} (now)"] = stated, without(stated.written, *REMARKS)
        distinct = {
            yaml_text({"loops": []} | keys | {"expect": stated.expected.value}): label
            for label, (stated, keys) in entries.items()
        }
        return [text + yaml_text({"id": label}) for text, label in distinct.items()]

    def _decide_together(self, setting: _Setting, claims: Mapping[str, _Case]) -> None:
        name = setting.name
        encoding = recorded_encoding(self._suite, name, setting.folder, setting.encoding)
        inputs = setting.helpers.inputs(setting.sources, self._inputs[name].patches)
        program = load_encoding(encoding, inputs.sources, inputs.patches, self._options.cache)
        system = bind_encoding(encoding, program)
        bound: dict[str, Property] = {}
        for text in (*claims, *setting.lemmas):
            try:
                stated = _property(text, encoding)
                bind_property(stated, system)
                bound[text] = stated
            except InputError as error:
                if text in claims:  # A lemma that no longer loads is only of no help.
                    self._record(claims[text], error)
        asked = {bound[text]: case for text, case in claims.items() if text in bound}
        suite = Suite(self._suite.folder, {name: encoding}, tuple(bound.values()))
        if asked:
            run = decide_suite(suite, [*asked], {name: inputs}, self._options, seeks_programs=False)
            if run.was_interrupted:
                raise KeyboardInterrupt
            for case, result in zip(asked.values(), run.results, strict=True):
                self._record(case, _under_old_names(result, setting.helpers))

    def _record(self, case: _Case, outcome: Result | InputError) -> None:
        """The first account stands, unless a later try holds or is the first that loads."""
        name = case.old.name
        if isinstance(outcome, InputError):
            holds, verdict, lines = False, None, str(outcome).splitlines()
            opening = "can no longer be loaded"
        else:
            verdict, lines = outcome.verdict, list(explanation(outcome))
            assumed = list(newly_assumed(case.old, outcome))
            holds = keeps_verdict(case.old, outcome) and not assumed
            opening = "still holds" if holds else f"is {verdict.value}"
            lines = [] if holds else assumed if keeps_verdict(case.old, outcome) else lines
        account = f"the baseline's statement {opening}", *(f"  {line}" for line in lines)
        if name not in self.found or holds or (verdict and not self.found[name].verdict):
            changes = what_changed(case.statement, case.new)
            self.found[name] = Earlier(case.statement, holds, changes, account, verdict)


def _property(text: str, encoding: Encoding) -> Property:
    return read_property(read_tree(Source(PLACE, text)), encoding)


def _is_lemma(each: Result | Property) -> bool:
    return each.kind.is_about_states and each.expected is each.kind.without_trace


def _is_assumed(key: str, *statements: Statement) -> bool:
    return any(function_name(key) in map(function_name, each.assumed) for each in statements)


def _under_old_names(result: Result, helpers: OldHelpers) -> Result:
    renamed = (
        replace(each, subject=each.subject.replace(helpers.suffix, "", 1))
        for each in result.assumptions
    )
    return replace(result, assumptions=tuple(renamed))
