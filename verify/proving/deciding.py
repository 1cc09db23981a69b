"""Deciding a suite's properties: from the cache where it has them, and otherwise by proof."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from verify.proving.cache import ProofCache
from verify.proving.options import Options
from verify.proving.plan import Inputs, bind_plan
from verify.proving.running import Run, run_plan
from verify.results import Result, without_lifted_assumptions
from verify.suite.declarations import Property, Suite


def decide_suite(
    suite: Suite,
    selected: Sequence[Property],
    inputs: Mapping[str, Inputs],
    options: Options,
    cache_folder: Path | None,
    on_result: Callable[[Result], object] = lambda result: None,
) -> Run:
    if cache_folder is None:
        return run_plan(bind_plan(suite, selected, inputs), options, on_result)
    cache = ProofCache(cache_folder, options, suite, inputs)
    known = {stated: result for stated in selected if (result := cache.by_text(stated))}
    plan = bind_plan(suite, [s for s in selected if s not in known], inputs, cache_folder)
    for stated in plan.selected:
        if result := cache.by_meaning(plan.units[stated.encoding], stated):
            known[stated] = result
    for result in known.values():
        on_result(result)
    unknown = {stated.name: stated for stated in plan.selected if stated not in known}

    def remember(result: Result) -> None:
        cache.remember(plan.units[result.encoding], unknown[result.name], result)
        on_result(result)

    run = Run([])
    if unknown:
        rest = replace(plan, selected=tuple(unknown.values()))
        run = run_plan(rest, options, remember, cache.facts)
        known.update(zip(rest.selected, run.results, strict=True))
    if plan.selected:
        cache.keep_surveys()
        cache.store.trim()
    return replace(run, results=without_lifted_assumptions([known[s] for s in selected]))
