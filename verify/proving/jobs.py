"""What a worker does. Each job starts afresh, so none depends on those that ran before it."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from verify.concrete import DynamicError
from verify.counterexample.presenting import Presenter, Setting, broken_induction
from verify.counterexample.pto_convention import Subject, in_pto_form
from verify.engines.declaring import FailsForSomeChoices
from verify.engines.facts import Facts, Flaw, establish_reachability, establish_summaries
from verify.engines.outcomes import Never, Witness
from verify.engines.replay import Replayer
from verify.engines.search import Search
from verify.engines.trace import Goal
from verify.engines.verdicts import Decision, decide
from verify.proving.assumptions import assumptions, flaw_of, reachable_summaries, used_summaries
from verify.proving.options import Options
from verify.proving.plan import Unit
from verify.results import Counterexample, Result, Verdict
from verify.smt.budget import OutOfTime
from verify.smt.terms import forget_all
from verify.suite.declarations import Property

_UNPINNED_EFFORT = 2


def blank_result(unit: Unit, stated: Property, verdict: Verdict, reason: str | None) -> Result:
    clause = None if stated.clause is None else unit.clauses[stated.clause.text]
    return Result(
        encoding=stated.encoding,
        id=stated.id,
        kind=stated.kind,
        verdict=verdict,
        expected=stated.expected,
        position=stated.span.position,
        says=stated.says,
        finding=stated.finding,
        clause=clause.id if clause else None,
        clause_text=clause.text if clause else None,
        reason=reason,
    )


def establish_facts(unit: Unit, options: Options, *, reachability: bool) -> Facts:
    forget_all()
    try:
        replayer = unit.replayer
    except DynamicError as error:
        reason = f"a global's initial value fails: {error.message}, at {error.span}"
        is_certain = not isinstance(error, FailsForSomeChoices)
        return Facts(fatal=Flaw(Verdict.VACUOUS if is_certain else Verdict.UNKNOWN, reason))
    facts = Facts()
    if reachability:
        facts = establish_reachability(replayer, unit.invariants, options.portfolio)
    forget_all()
    facts.summaries = establish_summaries(replayer, options.portfolio)
    return facts


def decide_property(unit: Unit, stated: Property, facts: Facts, options: Options) -> Result:
    forget_all()
    started, claim = time.monotonic(), unit.claims[stated]
    if (flaw := flaw_of(claim, reachable_summaries(unit, claim), facts)) is not None:
        return _flawed(unit, stated, facts, flaw)
    lemmas = {} if claim.from_any else {name: unit.invariants[name] for name in facts.lemmas}
    search = Search(unit.replayer, options.portfolio(), claim, lemmas)
    known: Never | Witness | None = facts.lemmas.get(stated.id)
    if stated.expected is stated.kind.with_trace:
        known = search.scout()
    decision = decide(search, claim, known)
    summaries = used_summaries(unit, claim, facts, decision)
    if (flaw := flaw_of(claim, summaries, facts)) is not None:
        return _flawed(unit, stated, facts, flaw)
    result = replace(
        blank_result(unit, stated, decision.verdict, decision.reason),
        hint=decision.hint,
        depth=decision.depth,
        assumptions=assumptions(unit, stated, facts, decision),
        counterexample=_counterexample(unit, stated, decision, options),
    )
    if (trace := decision.breaks_induction) is not None:
        watched = frozenset(search.unrolling(True, None).executor.watch.keys)
        result = replace(
            result, breaks_induction=broken_induction(unit.replayer, claim, trace, watched)
        )
    if (proof := decision.proof) is not None:
        of_summaries = (facts.summaries[key].scripts for key in summaries)
        of_proofs = (each.scripts for each in facts.proofs_behind(proof))
        behind = dict.fromkeys(chain(*of_proofs, *of_summaries))
        scripts = behind if options.keeps_queries else ()
        others = tuple(name for name in proof.lemmas if name != stated.id)
        result = replace(result, lemmas=others, queries=tuple(s.text("unsat") for s in scripts))
    earlier = facts.seconds.get(stated.id, 0.0)
    return replace(result, seconds=time.monotonic() - started + earlier)


def _flawed(unit: Unit, stated: Property, facts: Facts, flaw: Flaw) -> Result:
    result = replace(blank_result(unit, stated, flaw.verdict, flaw.reason), hint=flaw.hint)
    if flaw.verdict is not Verdict.VACUOUS:
        return result
    decision = Decision(flaw.verdict, proof=flaw.proof)
    return replace(result, assumptions=assumptions(unit, stated, facts, decision))


def _counterexample(
    unit: Unit, stated: Property, decision: Decision, options: Options
) -> Counterexample | None:
    if decision.replay is None:
        return None
    claim = unit.claims[stated]
    presenter = Presenter(unit.replayer, claim, decision.replay)
    runnable = None
    if unit.system.summaries and not presenter.runs_unpinned():
        # A test runs the real bodies, so it needs a trace that works with those.
        replayer = Replayer(replace(unit.system, summaries={}))
        with suppress(OutOfTime, DynamicError):
            search = Search(replayer, options.portfolio(), claim, {})
            goal, depth = decision.replay.met & Goal.DECISIVE, len(decision.replay.trace.moves)
            if isinstance(found := search.decide(goal, _UNPINNED_EFFORT, depth), Witness):
                runnable = Presenter(replayer, claim, found.replay)
    config = [name.text for name, _ in unit.encoding.config]
    setting = Setting(stated.encoding, stated.id, stated.says, config, unit.reference)
    about = [function.span.source for function in claim.functions]
    clause = stated.clause and unit.clauses[stated.clause.text]
    subject = Subject(
        stated.name,
        [clause.span.source, *about] if clause else about,
        clause.id if clause else None,
        stated.says,
        is_witness=decision.verdict is Verdict.REACHED,
    )
    shown = presenter.counterexample(setting, runnable)
    return in_pto_form(shown, subject, unit.system.program.sources)
