"""Splitting a claim by the form that a decoder gives in its call, or in its first step.

That form is a term over the claim's inputs, the *selector*. A case assumes that it has one value,
and the last case that it has none of those. So the cases cover every input whatever the term is,
as long as all of them have the same one. Each case's name therefore holds the term's digest.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from verify import tuning
from verify.core.effects import Footprint
from verify.kernel.certificate import Abstraction
from verify.kernel.theorem import UNREACHED, Case
from verify.kernel.theory import Conjecture, Rejected
from verify.kernel.transition_system import TransitionSystem
from verify.smt.integers import integer, is_among
from verify.smt.logic import all_of, and_, ite, not_
from verify.smt.portfolio import Portfolio
from verify.smt.terms import Op, Term, postorder
from verify.suite.system import Claim
from verify.symbolic.decoding import Decoded
from verify.symbolic.keys import Role
from verify.symbolic.premises import conjuncts

WORDS = frozenset({Role.ARGUMENT, Role.STEP})
_COMMUTATIVE = (Op.EQ, Op.ADD, Op.MUL, Op.BV_AND, Op.BV_OR, Op.BV_XOR, Op.BV_ADD, Op.BV_MUL)


def roles_in(term: Term) -> set[Role | None]:
    """Of its symbols. None stands for any that only one encoding has."""
    symbols = (each.data for each in postorder([term]) if each.op is Op.SYMBOL)
    return {key[0] if key.age < 0 else None for key in symbols}


def selector(conjecture: Conjecture, function: str, portfolio: Portfolio) -> Term:
    """At the first call that the encoding meets; UNREACHED if the arguments lead elsewhere."""
    claim, system = conjecture.claim, conjecture.replayer.system
    reach = {x.key: system.effects.of_function(x.key).calls for x in system.subjects_of(claim)}
    if function not in (callees := set[str]().union(*reach.values())):
        raise Rejected(f"it is split by {function}, which it does not call")
    kept = {function, *conjecture.forms}
    kept = kept.union(*(system.effects.of_function(key).calls for key in kept))
    hidden = (k for k in callees - kept if function not in system.effects.of_function(k).calls)
    conjecture.footprint.interfaces |= callees
    abstraction = Abstraction(hidden=frozenset(hidden), patience=tuning.PATIENCE)
    encoded = TransitionSystem(conjecture, abstraction, True, portfolio)
    encoded.stops_at = function
    try:
        with portfolio.budget.timing("encoding"):
            encoded.probe(0 if claim.functions else 1)
    except Decoded as call:
        if roles_in(call.form) <= {*WORDS, Role.STATE, Role.BOUND}:
            tests = (each for each in conjuncts(call.path) if roles_in(each) <= WORDS)
            return ite(all_of(tests), call.form, integer(UNREACHED))
    raise Rejected(f"it is split by {function}, whose result is no plain function of its inputs")


def digest_of(term: Term, claim: Claim) -> str:
    """It knows inputs by position, as the cache does, and sorts operands that commute."""
    inputs = {Role.ARGUMENT: claim.parameters, Role.BOUND: claim.bound}
    positions = {(role, x.name): n for role in inputs for n, x in enumerate(inputs[role])}
    digests: dict[Term, str] = {}
    for each in postorder([term]):
        operands = [digests[arg] for arg in each.args]
        data = each.data
        if each.op is Op.SYMBOL:
            data = [str(part) for part in (data[0], positions.get(data[:2], data[1]), *data[2:])]
        parts = each.op.name, each.sort.text, data, each.low, each.high
        text = repr((parts, sorted(operands) if each.op in _COMMUTATIVE else operands))
        digests[each] = sha256(text.encode()).hexdigest()
    return digests[term]


def within(conjecture: Conjecture, cases: Sequence[Case], portfolio: Portfolio) -> Conjecture:
    """The conjecture for the inputs of a case, which may lie inside others."""
    for case in cases:
        # The digest says all that the case needs of the functions behind its selector.
        term = selector(replace(conjecture, footprint=Footprint()), case.function, portfolio)
        if digest_of(term, conjecture.claim) != case.selector:
            raise Rejected(f"its cases do not agree on the result of {case.function}")
        is_listed = is_among(term, case.values)
        premise = not_(is_listed) if case.is_rest else is_listed
        forms = {**conjecture.forms, **({} if case.form is None else {case.function: case.form})}
        conjecture = replace(conjecture, case=and_(conjecture.case, premise), forms=forms)
    return conjecture
