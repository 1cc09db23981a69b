"""A theory gives names their meanings: a suite's encoding, a swept program, or two revisions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from verify.core.annotations import CallLemma
from verify.core.effects import Footprint
from verify.counterexample.replay import Replayer
from verify.errors import VerifyError
from verify.kernel.theorem import Ledger, Name, Ruling
from verify.smt.terms import TRUE, Term
from verify.suite.system import Claim
from verify.symbolic.execution import Guess


class Rejected(VerifyError):
    """No rule of the kernel applies, for the reason given."""


@dataclass(frozen=True, eq=False)
class Conjecture:
    """A claim about the replayer's system, and what a proof of it may lean on."""

    replayer: Replayer
    claim: Claim
    lemmas: Mapping[str, Claim] = field(default_factory=dict)  # about reachable states, by id
    hypotheses: tuple[Claim, ...] = ()  # more of those, which every step assumes
    earlier: tuple[Claim, ...] = ()  # likewise, but only in the states before its last
    calls: Mapping[str, Sequence[CallLemma]] = field(default_factory=dict)  # by function
    grounds: Mapping[str, Sequence[Name]] = field(default_factory=dict)  # that those rest on
    guess: Guess | None = None  # only search gives one
    safe: frozenset[str] = frozenset()  # the functions that may be taken not to fail
    needs: tuple[Name, ...] = ()  # what went into the claim's very form
    case: Term = TRUE  # of the first state and the first call; the claim is about no others
    forms: Mapping[str, int] = field(default_factory=dict)  # that decoders should give in the case
    footprint: Footprint = field(default_factory=Footprint)  # of all its encodings so far


class Theory(ABC):
    def __init__(self) -> None:
        self.ledger = Ledger()

    @abstractmethod
    def conjecture(self, name: Name, given: Set[Name]) -> Conjecture:
        """`given` need not hold: a theorem records those that it used. May raise Rejected."""

    @abstractmethod
    def ruling(self, name: Name) -> Ruling | None:
        """None unless the ledger has all that the verdict needs."""
