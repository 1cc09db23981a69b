"""What the kernel has shown, and how that adds up to a verdict.

A theorem is conditional: it stands if the claims that it needs hold. So obligations are checked
apart and in any order, and only the ledger says which of them stand.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import InitVar, dataclass
from enum import Enum
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from verify.core.nodes import Function
from verify.results import Assumption, Basis, Verdict

_SEAL = object()
UNREACHED = -1  # the form of inputs that do not get to the decoder


class Role(Enum):
    """What sort of claim a name stands for. The subject of most is a function's key."""

    PROPERTY = "property"
    START = "start"  # the globals get their declared values
    INIT = "init"  # `init` then completes
    GUARD = "guard"  # an action's `requires` cannot fail
    ACTION = "action"  # an action can complete
    STAND_IN = "stand-in"  # something can meet a summary
    SUMMARY = "summary"  # every call of the body that completes meets its summary
    SAFE = "safe"  # a function's body cannot fail, from any state
    UNEXCEPTED = "unexcepted"  # a property without its `except`
    REACHABLE = "reachable"  # a property about any state, in the reachable ones alone
    INSIDE = "inside"  # the same, at the calls that steps make; it has traces, and no proof
    LEMMA = "lemma"  # a function keeps a fact that a property suggests
    SAME = "same"  # a function's two revisions behave alike


class Case(NamedTuple):
    """The inputs for which a function gives the one value or, for the rest, none of the values."""

    function: str
    selector: str
    values: tuple[int, ...]
    is_rest: bool

    @property
    def form(self) -> int | None:
        return None if self.is_rest or self.values[0] == UNREACHED else self.values[0]


class Name(NamedTuple):
    role: Role
    subject: str = ""
    cases: tuple[Case, ...] = ()  # the outermost first
    widths: tuple[int, ...] = ()  # a generic function's parameters, if the claim is for these only
    fact: tuple[str, int] | None = None  # of a lemma: the property's id, and the fact's position

    @property
    def whole(self) -> Name:
        return self._replace(cases=())


class Relation(Enum):
    HOLDS = "holds"
    COMPLETES = "completes"  # in a run that was replayed
    MAY_COMPLETE = "may complete"  # in a run that need not be a real one
    NEVER_COMPLETES = "never completes"


@dataclass(frozen=True)
class Theorem:
    name: Name
    relation: Relation
    needs: tuple[Name, ...] = ()
    is_inductive: bool = False  # it needs them only in earlier states of a run
    summaries: tuple[str, ...] = ()  # that stood in for a call
    queries: tuple[str, ...] = ()  # as SMT-LIB, if they are kept
    remark: str | None = None
    runs: int = 0  # that the concrete engine made, if it is by exhaustion


@dataclass(frozen=True)
class Ruling:
    """The only way to a `proved`, an `unreachable` or a `vacuous`."""

    verdict: Verdict
    reason: str | None
    assumptions: tuple[Assumption, ...]
    lemmas: tuple[str, ...]
    queries: tuple[str, ...]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel makes a ruling")


def rule(
    verdict: Verdict, support: Sequence[Theorem], assumptions: Iterable[Assumption] = ()
) -> Ruling:
    """`support` begins with the theorem that gives the verdict."""
    own = support[0]
    needs = (name for each in support if each.name.whole == own.name for name in each.needs)
    lemmas = sorted(
        {name.subject for name in needs if name.role is Role.PROPERTY and not name.cases}
    )
    queries = dict.fromkeys(query for theorem in support for query in theorem.queries)
    if any(theorem.runs for theorem in support):
        text = "every run was tried, so the proof rests on the concrete engine"
        assumptions = (*assumptions, Assumption(Basis.EXHAUSTIVE, "", text))
    return Ruling(verdict, own.remark, tuple(assumptions), tuple(lemmas), tuple(queries), _SEAL)


class Ledger:
    """The theorems of one theory."""

    def __init__(self) -> None:
        self._theorems: dict[tuple[Name, Relation], Theorem] = {}

    def add(self, theorems: Iterable[Theorem]) -> None:
        self._theorems.update(((each.name, each.relation), each) for each in theorems)

    def support(self, name: Name, relation: Relation = Relation.HOLDS) -> list[Theorem]:
        """The theorem and all that it leans on, or nothing if it does not stand.

        Invariants may need one another in a circle if it passes through an earlier state. They
        then hold together, by induction on the length of the run.
        """
        found: dict[tuple[Name, Relation], Theorem] = {}
        pending = [(name, relation)]
        while pending:
            if (fact := pending.pop()) not in self._theorems:
                return []
            if fact not in found:
                found[fact] = self._theorems[fact]
                pending += [(needed, Relation.HOLDS) for needed in found[fact].needs]
        same_state = {
            theorem.name: theorem.needs
            for theorem in found.values()
            if theorem.relation is Relation.HOLDS and not theorem.is_inductive
        }
        try:
            TopologicalSorter(same_state).prepare()
        except CycleError:
            return []
        return list(found.values())

    def for_function(
        self, name: Name, function: Function, assumptions: Iterable[Assumption] = ()
    ) -> Ruling | None:
        """At every width, or else at those for which it has been shown, which are listed."""
        if proof := self.support(name):
            return rule(Verdict.PROVED, proof, assumptions)
        own = (each for each, _ in self._theorems if each._replace(widths=()) == name)
        proofs = {each.widths: found for each in own if (found := self.support(each))}
        rows = (zip(function.arguments, widths, strict=False) for widths in sorted(proofs))
        listed = "; ".join(", ".join(f"{x.name} = {n}" for x, n in row) for row in rows)
        note = Assumption(
            Basis.WIDTHS, function.name, f"at the widths that it is called with: {listed}"
        )
        support = [theorem for each in proofs.values() for theorem in each]
        return rule(Verdict.PROVED, support, (*assumptions, note)) if proofs else None
