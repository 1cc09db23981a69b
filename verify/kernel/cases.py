"""Splitting a claim about a call by what one of its callees, such as a decoder, returns.

That result is a term over the claim's inputs, the *selector*. A case assumes that it has one value,
and the last case that it has none of those. So the cases cover every input whatever the term is,
as long as all of them have the same one. Each case's name therefore holds the term's digest.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from verify.core.effects import Footprint
from verify.kernel.certificate import Abstraction
from verify.kernel.theorem import Case
from verify.kernel.theory import Conjecture, Rejected
from verify.kernel.transition_system import TransitionSystem
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, ite, not_
from verify.smt.portfolio import Portfolio
from verify.smt.terms import BOOL, INT, Op, Term, postorder
from verify.suite.system import Claim
from verify.symbolic.executor import Returned
from verify.symbolic.keys import Role

_INPUTS = (Role.STATE, Role.ARGUMENT, Role.BOUND)
_COMMUTATIVE = (Op.EQ, Op.ADD, Op.MUL, Op.BV_AND, Op.BV_OR, Op.BV_XOR, Op.BV_ADD, Op.BV_MUL)


def selector(conjecture: Conjecture, function: str, portfolio: Portfolio) -> Term:
    """As an integer, at the first call that the encoding meets. May raise Rejected."""
    claim, effects = conjecture.claim, conjecture.replayer.system.effects
    callees = {key for each in claim.functions for key in effects.of_function(each.key).calls}
    if function not in callees:
        raise Rejected(f"it is split by {function}, which it does not call")
    # What a decoder returns does not depend on the handlers that come before it in the text.
    others = (k for k in callees - {function} if function not in effects.of_function(k).calls)
    hidden = frozenset(key for key in others if effects.of_function(key).writes)
    conjecture.footprint.interfaces |= callees
    system = TransitionSystem(conjecture, Abstraction(hidden=hidden), True, portfolio)
    system.executor.stops_after = function
    try:
        with portfolio.budget.timing("encoding"):
            system.probe(0)
    except Returned as call:
        if isinstance(term := call.value, Term) and (term.width or term.sort in (INT, BOOL)):
            symbols = (each.data for each in postorder([term]) if each.op is Op.SYMBOL)
            if all(key[0] in _INPUTS and key.age < 0 for key in symbols):
                return _as_integer(term)
    raise Rejected(f"it is split by {function}, whose result is no plain function of its inputs")


def _as_integer(term: Term) -> Term:
    if term.sort is BOOL:
        return ite(term, integer(1), integer(0))
    return term if term.sort is INT else integers.unsigned(term)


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


def _has_value(term: Term, value: int) -> Term:
    """Through a decoder's choices, so that the tests on the way become premises that fold."""
    found: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if part not in found:
            if part.op is Op.ITE and part.low <= value <= part.high:
                found[part] = ite(part.args[0], visit(part.args[1]), visit(part.args[2]))
            else:
                found[part] = eq(part, integer(value))
        return found[part]

    return visit(term)


def within(conjecture: Conjecture, cases: Sequence[Case], portfolio: Portfolio) -> Conjecture:
    """The conjecture for the inputs of a case, which may lie inside others."""
    for case in cases:
        # The digest says all that the case needs of the functions behind its selector.
        term = selector(replace(conjecture, footprint=Footprint()), case.function, portfolio)
        if digest_of(term, conjecture.claim) != case.selector:
            raise Rejected(f"its cases do not agree on the result of {case.function}")
        tests = [_has_value(term, value) for value in case.values]
        premise = all_of(map(not_, tests) if case.is_rest else tests)
        conjecture = replace(conjecture, case=and_(conjecture.case, premise))
    return conjecture
