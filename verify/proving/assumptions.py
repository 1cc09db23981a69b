"""What a verdict rests on, besides the ASL."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from verify.core.fingerprint import digest
from verify.core.nodes import Binary, BinaryOp, Expr, Function
from verify.engines.facts import Facts, Flaw
from verify.engines.summary_checks import Support
from verify.engines.verdicts import Decision
from verify.proving.plan import Unit
from verify.results import Assumption, Basis, Kind, Result, Verdict
from verify.suite.declarations import Property
from verify.suite.system import Claim

_SUPPORT = {
    Support.PROVED: (Basis.SUMMARY_PROVED, "summary, proved against its body"),
    Support.PROVED_IF_SAFE: (
        Basis.SUMMARY_ASSUMED,
        "summary, proved against its body but assumed not to fail",
    ),
    Support.ASSUMED: (Basis.SUMMARY_ASSUMED, "summary, assumed, and assumed not to fail"),
}


def _one_line(text: str) -> str:
    return " ".join(text.split())


def reachable_summaries(unit: Unit, claim: Claim) -> list[str]:
    system = unit.system
    if not system.summaries:
        return []
    functions, expressions = list(claim.functions), claim.expressions
    if not claim.from_any:
        functions += [action.function for action in system.actions]
        functions += filter(None, [system.init])
        expressions += filter(None, (action.requires for action in system.actions))
    expressions += filter(None, (summary.ensures for summary in system.summaries.values()))
    called = system.effects.of_nodes([*expressions, *functions, *claim.bound]).calls
    called |= {function.key for function in functions}
    return [key for key in system.summaries if key in called]


def used_summaries(unit: Unit, claim: Claim, facts: Facts, decision: Decision) -> list[str]:
    """Those within reach, and any other that stood in for a call in the proof or in a lemma's."""
    proofs = facts.proofs_behind(decision.proof) if decision.proof else []
    used: set[Hashable] = {key for proof in proofs for key in proof.summaries}
    used.update(reachable_summaries(unit, claim))
    used.update(decision.replay.pinned if decision.replay else ())
    return [key for key in unit.system.summaries if key in used]


def flaw_of(claim: Claim, summaries: Iterable[str], facts: Facts) -> Flaw | None:
    """What settles the verdict before the claim itself is looked at."""
    if facts.fatal is not None:
        return facts.fatal
    for key in summaries:
        if facts.summaries[key].support is Support.UNMEETABLE:
            return Flaw(Verdict.VACUOUS, f"nothing can meet the summary of {key}")
        if facts.summaries[key].support is Support.UNCHECKED:
            reason = f"it is not known whether anything can meet the summary of {key}"
            return Flaw(Verdict.UNKNOWN, reason, "raise --timeout, or simplify its `ensures`")
    return None if claim.from_any else facts.flaw


def assumptions(
    unit: Unit, stated: Property, facts: Facts, decision: Decision
) -> tuple[Assumption, ...]:
    encoding, claim = unit.encoding, unit.claims[stated]
    found = [
        Assumption(Basis.CONFIG, name.text, f"config {name.text} = {_one_line(value.text)}")
        for name, value in encoding.config
    ]
    found += [Assumption(Basis.STATED, "", text) for text in (*encoding.assumes, *stated.assumes)]
    for key in used_summaries(unit, claim, facts, decision):
        # Any other is a flaw, or was never looked at because of one.
        if (status := facts.summaries.get(key)) and status.support in _SUPPORT:
            basis, text = _SUPPORT[status.support]
            found.append(Assumption(basis, key, text))
    if not claim.from_any:
        for action in encoding.actions:
            if action.requires is not None:
                text = f"each step by {action.call.text} has {_one_line(action.requires.text)}"
                found.append(Assumption(Basis.ACTION_REQUIRES, action.call.text, text))
        text = "no run was found in which this action completes"
        found += [Assumption(Basis.NO_WITNESS, name, text) for name in facts.unseen_actions]
    if decision.lacks_witness:
        text = "no run was found in which this call completes"
        found.append(Assumption(Basis.NO_WITNESS, claim.functions[0].name, text))
    return tuple(found)


def _conjuncts(expression: Expr | None) -> Iterator[Expr]:
    if isinstance(expression, Binary) and expression.op is BinaryOp.AND_THEN:
        yield from _conjuncts(expression.left)
        yield from _conjuncts(expression.right)
    elif expression is not None:
        yield expression


def _covers(safe: Claim, function: Function, requires: Expr | None, from_any: bool) -> bool:
    """By form alone: the calls meet, among other things, all that the safe ones are asked to."""

    def conditions(expression: Expr | None) -> set[str]:
        return {digest(function.arguments, part) for part in _conjuncts(expression)}

    if safe.functions[0] is not function or safe.bound or (from_any and not safe.from_any):
        return False
    return conditions(safe.requires) <= conditions(requires)


def with_uncovered_calls(unit: Unit, stated: Property, result: Result) -> Result:
    """Adds each call whose failures the proof passes over, and what would rule those out."""
    claim = unit.claims[stated]
    if result.verdict is not claim.kind.without_trace:
        return result
    own = () if claim.kind in (Kind.SAFE, Kind.SAME) else claim.functions
    calls = [(function, claim.requires, claim.from_any) for function in own]
    if not claim.from_any:
        calls += [(action.function, action.requires, False) for action in unit.system.actions]
    safe = {other.id: each for other, each in unit.claims.items() if each.kind is Kind.SAFE}
    covers = dict.fromkeys(
        (call[0].name, frozenset(name for name in safe if _covers(safe[name], *call)))
        for call in calls
    )
    text = "calls that fail are left out, and no proved `safe` property rules them out"
    uncovered = [
        Assumption(Basis.NOT_SHOWN_SAFE, function, text, tuple(sorted(ids)))
        for function, ids in covers
        if not any(other == function and fewer < ids for other, fewer in covers)
    ]
    return replace(result, assumptions=(*result.assumptions, *uncovered))
