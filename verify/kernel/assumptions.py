"""What a verdict rests on, besides the ASL."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from verify.core.fingerprint import digest
from verify.core.nodes import Expr, Function
from verify.core.walk import conjuncts
from verify.kernel.theorem import Ledger, Name, Role
from verify.results import Assumption, Basis, Kind
from verify.suite.declarations import Encoding, Property
from verify.suite.system import Claim, System


def _one_line(text: str) -> str:
    return " ".join(text.split())


def settings(encoding: Encoding, stated: Property) -> Iterator[Assumption]:
    """What the suite itself fixes or takes for granted."""
    for name, value in encoding.config:
        yield Assumption(Basis.CONFIG, name.text, f"config {name.text} = {_one_line(value.text)}")
    for text in (*encoding.assumes, *stated.assumes):
        yield Assumption(Basis.STATED, "", text)
    if stated.from_any and encoding.requires is not None:
        text = f"the first state has {_one_line(encoding.requires.text)}"
        yield Assumption(Basis.STATE_REQUIRES, "", text)
    if stated.excepted:
        text = f"except for {', '.join(_one_line(each.text) for each in stated.excepted)}"
        yield Assumption(Basis.EXCEPTED, "", text)
    for action in encoding.actions if stated.has_steps else ():
        if action.requires is not None:
            text = f"each step by {action.call.text} has {_one_line(action.requires.text)}"
            yield Assumption(Basis.ACTION_REQUIRES, action.call.text, text)


def summaries_in_reach(system: System, claim: Claim) -> set[str]:
    if not system.summaries:
        return set()
    functions, expressions = system.entries_of(claim), claim.expressions
    expressions += filter(None, (each.requires for each in system.steps_of(claim)))
    expressions += filter(
        None, (x for s in system.summaries.values() for x in (s.requires, s.ensures))
    )
    called = system.effects.of_nodes([*expressions, *functions, *claim.bound]).calls
    return system.summaries.keys() & (called | {function.key for function in functions})


def support_of(summary: str, ledger: Ledger) -> Assumption:
    basis, text = Basis.SUMMARY_PROVED, "summary, proved against its body"
    if not ledger.support(Name(Role.SUMMARY, summary)):
        basis, text = Basis.SUMMARY_ASSUMED, "summary, assumed, and assumed not to fail"
    elif not ledger.support(Name(Role.SAFE, summary)):
        basis, text = Basis.SUMMARY_ASSUMED, f"{text} but assumed not to fail"
    return Assumption(basis, summary, text)


def _covers(safe: Claim, function: Function, requires: Expr | None, from_any: bool) -> bool:
    """By form alone: the calls meet, among other things, all that the safe ones are asked to."""

    def conditions(expression: Expr | None) -> set[str]:
        return {digest(function.arguments, part) for part in conjuncts(expression)}

    if safe.functions[0] is not function or safe.bound or (from_any and not safe.from_any):
        return False
    if safe.from_init or safe.excepted:
        return False
    return conditions(safe.requires) <= conditions(requires)


def uncovered_calls(system: System, claim: Claim, safe: Mapping[str, Claim]) -> list[Assumption]:
    """Each call whose failures a proof passes over, and which of the `safe` claims cover it."""
    own = () if claim.kind in (Kind.SAFE, Kind.SAME) else claim.functions
    calls = [(function, claim.requires, claim.from_any) for function in own]
    calls += [(action.function, action.requires, False) for action in system.steps_of(claim)]
    covers = dict.fromkeys(
        (call[0].name, frozenset(name for name in safe if _covers(safe[name], *call)))
        for call in calls
    )
    text = "calls that fail are left out, and no proved `safe` property rules them out"
    return [
        Assumption(Basis.NOT_SHOWN_SAFE, function, text, tuple(sorted(ids)))
        for function, ids in covers
        if not any(other == function and fewer < ids for other, fewer in covers)
    ]
