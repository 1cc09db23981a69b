"""Guessed lemmas and loop invariants, read as a user's own are. Each may raise InputError."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.core.nodes import CallCount, CalledBefore, Local
from verify.core.program import Program
from verify.core.walk import walk
from verify.errors import InputError
from verify.results import Kind
from verify.source import Source
from verify.suite.loop_entries import invariant_at, loops_of
from verify.suite.names import condition, result_of
from verify.suite.system import Claim

_LoopText = tuple[str, int, str]  # a function's key, its loop's number from 1, and an invariant


def guess_source(text: str) -> Source:
    return Source("<inferred>", text)


def with_loop_invariants(program: Program, claim: Claim, loops: Iterable[_LoopText]) -> Claim:
    known = dict(claim.loops)
    for key, number, text in loops:
        if not 0 < number <= len(found := loops_of(program.function(key))):
            raise InputError(f"{key} has no loop number {number}")
        loop, visible = found[number - 1]
        invariant = invariant_at(program, loop, visible, claim.bound, guess_source(text))
        known[loop] = (*known.get(loop, ()), invariant)
    return replace(claim, loops=known)


def call_claim(
    program: Program, bound: tuple[Local, ...], key: str, requires: str | None, ensures: str | None
) -> Claim:
    """From any state. With no `ensures`, it is that no call fails."""
    function = program.function(key)
    scope = (*bound, *function.arguments)
    claim = Claim(Kind.SAFE, True, (function,), bound)
    if {each.name for each in bound} & {each.name for each in function.arguments}:
        raise InputError(f"a bound name is also an argument of {key}")
    if requires is not None:
        before = condition(program, guess_source(requires), scope, after_call=False)
        claim = replace(claim, requires=before)
    if ensures is None:
        return claim
    result = result_of(function)
    scope += (result,) if result else ()
    after = condition(program, guess_source(ensures), scope, after_call=True)
    if any(isinstance(node, CallCount | CalledBefore) for node in walk([after])):
        raise InputError("a lemma cannot speak of the calls made")
    return replace(claim, kind=Kind.ENSURES, condition=after, result=result)


def state_claim(
    program: Program,
    forall: Iterable[tuple[str, str]],
    invariants: Sequence[str],
    loops: Iterable[_LoopText],
) -> Claim | None:
    """Their conjunction, with those loop invariants that use no other claim's bound names."""
    if not invariants:
        return None
    types = dict(forall).items()
    bound = tuple(Local(name, program.parse_type(guess_source(text))) for name, text in types)
    whole = guess_source(" && ".join(f"({each})" for each in invariants))
    claim = Claim(Kind.INVARIANT, False)
    for each in loops:
        with suppress(InputError):
            claim = with_loop_invariants(program, claim, [each])
    return replace(claim, bound=bound, condition=condition(program, whole, bound, after_call=False))
