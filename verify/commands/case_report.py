"""What a result says of its cases."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify import tuning
from verify.driver.obligation import Decision
from verify.driver.plan import Unit
from verify.errors import did_you_mean
from verify.kernel.theorem import Role
from verify.results import CaseResult, Result, Standing, Verdict
from verify.search.splitting import case_label, form_labels
from verify.suite.declarations import Property
from verify.suite.yaml_tree import list_hint

_MISNAMED = "no forms are listed, because its decoder is given different words on different paths"


def with_cases(result: Result, unit: Unit, stated: Property, decision: Decision) -> Result:
    if any(case.is_misnamed for _, case in decision.cases):
        return replace(result, warnings=(_MISNAMED,))
    decoders, cases = unit.system.decoders, list[CaseResult]()
    labels = {name: case_label(decoders, name.cases) for name, _ in decision.cases}
    for name, case in decision.cases:
        ruling = unit.theory.case_ruling(name) if case.theorems else None
        if not (ruling and name.cases[-1].form is None):  # That one is no form.
            verdict = ruling.verdict if ruling else case.verdict
            cases += (
                CaseResult(label, verdict, name.role is Role.UNEXCEPTED, case.cached)
                for label in form_labels(decoders, name.cases, case.forms)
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
    result = replace(result, hint=result.hint or _exception_hint(unit, stated, result, decision))
    return replace(result, cases=tuple(cases), warnings=tuple(_warnings(unit, stated, cases)))


def _exception_hint(unit: Unit, stated: Property, result: Result, decision: Decision) -> str | None:
    """If a few forms break a law that all the others keep."""
    own = [(name, case) for name, case in decision.cases if name.role is Role.PROPERTY]
    broken = [name.cases[-1] for name, case in own if not case.theorems]
    is_all_known = all(case.theorems or case.verdict is Verdict.REFUTED for _, case in own)
    is_few = 0 < len(broken) <= min(tuning.MAX_CAUSES, len(own) // 2)
    if not (is_few and is_all_known and result.standing is Standing.DIFFERS):
        return None
    decoders, subjects = unit.system.decoders, unit.system.subjects_of(unit.claims[stated])
    names = [decoders.mnemonics(each.function).get(each.form or 0, "") for each in broken]
    wanted = {(each.function, each.form) for each in broken}
    named = decoders.forms_named(names, subjects)
    if wanted != {(key, form) for key in named for form in named[key]}:
        return None
    return f"if that is by design, list under `except`: [{', '.join(dict.fromkeys(names))}]"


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


def with_breaches(unit: Unit, end: Decision) -> Decision:
    """Of a claim that was cut short. Its cases are those with a step that breaks the induction."""
    labels = dict.fromkeys(case_label(unit.system.decoders, name.cases) for name, _ in end.cases)
    told = f"; it does not follow by induction in {'; '.join(labels)}" if labels else ""
    return replace(end, reason=f"{end.reason}{told}", cases=())
