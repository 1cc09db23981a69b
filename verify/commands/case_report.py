"""What a result says of its cases."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.driver.obligation import Decision
from verify.driver.plan import Unit
from verify.errors import did_you_mean
from verify.kernel.theorem import Role
from verify.results import CaseResult, Result
from verify.search.splitting import case_label
from verify.suite.declarations import Property
from verify.suite.yaml_tree import list_hint


def with_cases(result: Result, unit: Unit, stated: Property, decision: Decision) -> Result:
    decoders, cases = unit.system.decoders, []
    labels = {name: case_label(decoders, name.cases) for name, _ in decision.cases}
    for name, case in decision.cases:
        ruling = unit.theory.case_ruling(name) if case.theorems else None
        if not (ruling and name.cases[-1].form is None):  # That one is no form.
            verdict = ruling.verdict if ruling else case.verdict
            cases.append(
                CaseResult(labels[name], verdict, name.role is Role.UNEXCEPTED, case.cached)
            )
    shown = [
        replace(
            own,
            cases=tuple(
                labels[n]
                for n, c in decision.cases
                if c.cause == case.cause and n.role is Role.PROPERTY
            ),
        )
        for _, case in decision.cases
        if (own := case.shown.counterexample)
    ]
    if shown:
        result = replace(result, counterexample=shown[0], other_counterexamples=tuple(shown[1:]))
    return replace(result, cases=tuple(cases), warnings=tuple(_warnings(unit, stated, cases)))


def _warnings(unit: Unit, stated: Property, cases: list[CaseResult]) -> Iterator[str]:
    for pattern in stated.excepted:
        decoders, subjects = unit.system.decoders, unit.system.subjects_of(unit.claims[stated])
        if not decoders.forms_named([pattern.text], subjects):
            names = (name for key in decoders.of(subjects) for name in decoders.names(key).values())
            hint = list_hint(pattern.text) or did_you_mean(pattern.text, names)
            yield f"`except` lists `{pattern.text}`, which is no case" + (
                f"; {hint}" if hint else ""
            )
    for case in cases:
        if case.is_excepted and case.verdict.holds:
            yield f"`except` lists `{case.case}`, for which the claim holds"
