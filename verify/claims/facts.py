"""Facts that a claim suggests of its callees, and that hold of a run if they hold of its parts.

A fact is that some expressions keep their values, that a number moves only one way, or that an
invariant stays true. Doing nothing keeps it, and so does one keeper after another. So a function
keeps it if every assignment that it can make to the fact's variables lies within a call of a
function that is proved to keep it.

The claim itself may also be true of a callee. That is known only of those of which it is proved.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Set
from dataclasses import dataclass

from verify.core import nodes
from verify.core.annotations import CallLemma
from verify.core.fingerprint import digest
from verify.core.nodes import BinaryOp, Expr
from verify.core.types import BoolType
from verify.core.walk import conjunction, conjuncts, walk
from verify.results import Kind
from verify.suite.system import Claim, System
from verify.symbolic.ghosts import Watch

_IS_LEFT_GREATER = {BinaryOp.GE: True, BinaryOp.GT: True, BinaryOp.LE: False, BinaryOp.LT: False}


@dataclass(frozen=True, eq=False)
class Fact:
    lemma: CallLemma
    variables: frozenset[str]
    is_claimed: bool  # of every call, and not just under some condition
    is_transitive: bool = True

    def about(self, function: nodes.Function, claim: Claim) -> Claim:
        lemma = self.lemma
        return Claim(
            Kind.ENSURES,
            True,
            (function,),
            claim.bound,
            lemma.requires,
            lemma.ensures,
            lemma.result,
        )

    def fits(self, function: nodes.Function) -> bool:
        result = self.lemma.result
        if result is None or function.result is None:
            return result is None
        return digest(function.result) == digest(result.type) and not function.parameter_count

    def writers(self, system: System, keys: Set[str]) -> set[str]:
        """Those whose own statements assign one of its variables."""
        direct = system.effects.direct
        return {key for key in keys if any(x.name in self.variables for x in direct(key).writes)}

    def keepers(self, system: System, keys: Set[str], proved: Set[str]) -> set[str]:
        """`keys` has all that they call. One that assigns none of its variables is left out."""
        if not self.is_transitive:
            return {key for key in proved if self.fits(system.program.function(key))}
        effects = system.effects
        own = {
            k for k in keys if any(x.name in self.variables for x in effects.of_function(k).writes)
        }
        left = own - self.writers(system, own - proved)
        while lost := {k for k in left - proved if (effects.direct(k).calls & own) - left}:
            left -= lost
        return left


def _suggested(claim: Claim) -> Iterator[tuple[Expr, Expr, bool]]:
    """Each as its `requires` and its `ensures`, and whether it is claimed."""
    if (condition := claim.condition) is None:
        return
    whole = list(conjuncts(condition))
    claimed = whole if claim.requires is None else []
    if claim.kind.is_about_states:
        denied = nodes.Unary(BoolType(), condition.span, nodes.UnaryOp.NOT, condition)
        invariant = denied if claim.kind.is_reachability else condition
        yield invariant, invariant, True
    for node in walk([condition]) if claim.kind is Kind.ENSURES else ():
        subjects = node.subjects if isinstance(node, nodes.Unchanged) else ()
        for each in (node.subject,) if isinstance(node, nodes.Old) else subjects:
            if isinstance(each, nodes.GlobalRef):  # What assigns it will hardly keep it.
                continue
            yield (
                _is_defined(each),
                nodes.Unchanged(BoolType(), each.span, (each,)),
                node in claimed,
            )
        if isinstance(node, nodes.Binary) and (fact := _monotonic(node)):
            yield _is_defined(fact.left), fact, node in claimed


def _is_defined(expression: Expr) -> Expr:
    """It has a value afterwards only if it had one before."""
    return nodes.Binary(BoolType(), expression.span, BinaryOp.EQ, expression, expression)


def _looks_back(expression: Expr) -> bool:
    has_old = any(isinstance(x, nodes.Old | nodes.Unchanged) for x in walk([expression]))
    return has_old or bool(Watch([expression]).keys)


def _monotonic(test: nodes.Binary) -> nodes.Binary | None:
    """That a number never falls, or never rises, if the test compares it with the past."""
    if test.op not in _IS_LEFT_GREATER or _looks_back(test.left) == _looks_back(test.right):
        return None
    number = test.left if _looks_back(test.right) else test.right
    order = BinaryOp.GE if _IS_LEFT_GREATER[test.op] == (number is test.left) else BinaryOp.LE
    earlier = nodes.Old(number.type, number.span, number)
    return nodes.Binary(BoolType(), test.span, order, number, earlier)


def _uses(expression: Expr, names: Container[object]) -> bool:
    return any(isinstance(x, nodes.LocalRef) and x.local in names for x in walk([expression]))


def _variables(system: System, expression: Expr) -> frozenset[str] | None:
    """None unless it is a function of those alone."""
    effects = system.effects.of_nodes([expression])
    if effects.chooses or not effects.calls.isdisjoint(system.summaries):
        return None
    return frozenset(name for name in effects.reads if system.program.globals[name].mutable)


def _as_summary(system: System, claim: Claim) -> Iterator[Fact]:
    if claim.kind is not Kind.ENSURES or (ensures := claim.condition) is None:
        return
    if _uses(ensures, claim.parameters) or Watch([ensures]).keys:
        return
    if variables := _variables(system, ensures):
        own = (x for x in conjuncts(claim.requires) if not _uses(x, claim.parameters))
        related = [x for x in own if variables & (_variables(system, x) or set())]
        result = claim.result if _uses(ensures, [claim.result]) else None
        lemma = CallLemma(conjunction(related), ensures, result)
        yield Fact(lemma, variables, is_claimed=False, is_transitive=False)


def facts_of(system: System, claim: Claim) -> list[Fact]:
    """None of them speaks of the arguments of the claim's own call."""
    facts = [
        Fact(CallLemma(requires, ensures), variables, is_claimed)
        for requires, ensures, is_claimed in _suggested(claim)
        if not _uses(requires, {*claim.parameters, claim.result})
        if (variables := _variables(system, requires))
    ]
    return [*facts, *_as_summary(system, claim)]
