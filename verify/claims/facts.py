"""Facts that a claim suggests of its callees, and that hold of a run if they hold of its parts.

A fact is that some expressions keep their values, or that an invariant stays true. Doing nothing
keeps it, and so does one keeper after another. So a function keeps it if every assignment that it
can make to the fact's variables lies within a call of a function that is proved to keep it.
"""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import reduce

from verify.core import nodes
from verify.core.annotations import CallLemma
from verify.core.nodes import BinaryOp, Expr
from verify.core.types import BoolType
from verify.core.walk import conjuncts, walk
from verify.results import Kind
from verify.suite.system import Claim, System

_ABOUT_A_CALL = (nodes.Old, nodes.Unchanged, nodes.CallCount, nodes.CalledBefore)


@dataclass(frozen=True, eq=False)
class Fact:
    lemma: CallLemma
    variables: frozenset[str]
    is_claimed: bool  # of every call, and not just under some condition

    def about(self, function: nodes.Function, claim: Claim) -> Claim:
        lemma = self.lemma
        return Claim(Kind.ENSURES, True, (function,), claim.bound, lemma.requires, lemma.ensures)

    def writers(self, system: System, keys: Set[str]) -> set[str]:
        """Those whose own statements assign one of its variables."""
        direct = system.effects.direct
        return {key for key in keys if any(x.name in self.variables for x in direct(key).writes)}

    def keepers(self, system: System, keys: Set[str], proved: Set[str]) -> set[str]:
        """`keys` has all that they call. One that assigns none of its variables is left out."""
        effects = system.effects
        own = {
            k for k in keys if any(x.name in self.variables for x in effects.of_function(k).writes)
        }
        left = own - self.writers(system, own - proved)
        while lost := {k for k in left - proved if (effects.direct(k).calls & own) - left}:
            left -= lost
        return left


def _both(a: Expr, b: Expr) -> Expr:
    return nodes.Binary(BoolType(), b.span, BinaryOp.AND_THEN, a, b)


def _suggested(claim: Claim) -> Iterator[tuple[Expr, Expr, bool]]:
    """Each as its `requires` and its `ensures`, and whether it is claimed."""
    if (condition := claim.condition) is None:
        return
    whole = list(conjuncts(condition))
    if claim.kind.is_about_states:
        denied = nodes.Unary(BoolType(), condition.span, nodes.UnaryOp.NOT, condition)
        invariant = denied if claim.kind.is_reachability else condition
        yield invariant, invariant, True
    for node in walk([condition]) if claim.kind is Kind.ENSURES else ():
        subjects = node.subjects if isinstance(node, nodes.Unchanged) else ()
        for each in (node.subject,) if isinstance(node, nodes.Old) else subjects:
            # It has a value afterwards only if it had one before.
            is_defined = nodes.Binary(BoolType(), each.span, BinaryOp.EQ, each, each)
            yield is_defined, nodes.Unchanged(BoolType(), each.span, (each,)), node in whole
    if claim.kind is Kind.ENSURES:
        plain = [x for x in whole if not any(isinstance(n, _ABOUT_A_CALL) for n in walk([x]))]
        if plain and claim.requires is not None:
            yield reduce(_both, plain), reduce(_both, plain), False


def facts_of(system: System, claim: Claim) -> list[Fact]:
    """Each is a function of the state and the claim's bound names alone."""
    facts = []
    own = {*claim.parameters, claim.result}
    for requires, ensures, is_claimed in _suggested(claim):
        effects = system.effects.of_nodes([requires])
        is_free = not any(
            isinstance(n, nodes.LocalRef) and n.local in own for n in walk([requires])
        )
        if is_free and not effects.chooses and effects.calls.isdisjoint(system.summaries):
            variables = frozenset(n for n in effects.reads if system.program.globals[n].mutable)
            facts.append(Fact(CallLemma(requires, ensures), variables, is_claimed))
    return facts
