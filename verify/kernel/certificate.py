"""What search found, as the kernel takes it. Nothing in it is ever assumed."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from verify.claims.instantiation import Instances

_Count = Annotated[int, Meta(ge=0, le=4096)]


class _Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Abstraction(_Part, frozen=True):
    """How much of the program is encoded. Every choice admits all real runs."""

    unroll: _Count | None = None  # the passes of a loop that depends on data; None cuts it
    hidden: frozenset[str] = frozenset()  # the callees whose bodies are left out
    lockstep: bool = False  # the loops of two compared functions are paired
    recurrences: bool = False  # facts about the passes of cut loops are added
    unswitch: bool = False  # those are encoded only for the branches that a violation takes
    patience: _Count | None = None  # a hidden call that takes no more steps is encoded after all

    def without_recurrences(self) -> Abstraction:
        """Unswitching is only for their sake, so it goes too."""
        return replace(self, recurrences=False, unswitch=False)


class Query(_Part, frozen=True):
    """How one verification condition is built and solved."""

    abstraction: Abstraction = Abstraction()
    lemmas: tuple[str, ...] = ()
    instances: Instances = Instances.NONE
    method: tuple[str, ...] = ()  # the tactics that worked, which are tried first


class LoopFact(_Part, frozen=True):
    function: str
    number: _Count  # of the loop in it, from 1
    invariant: str


class CallFact(_Part, frozen=True):
    function: str
    requires: str | None = None
    ensures: str | None = None  # None says that no call fails


class Inferred(_Part, frozen=True):
    """As ASL text."""

    forall: tuple[tuple[str, str], ...] = ()  # the names that the invariants bind, with their types
    invariants: tuple[str, ...] = ()
    loops: tuple[LoopFact, ...] = ()
    calls: tuple[CallFact, ...] = ()


class Proof(_Part, frozen=True):
    """By k-induction. With k = 0 the step alone covers every state."""

    k: _Count = 0
    base: tuple[Query, ...] = ()  # for each depth below k
    step: Query = Query()
    inferred: Inferred | None = None
    support: tuple[Proof, ...] = ()  # for each inferred call, and then for the invariants
    is_exhaustive: bool = False  # every run is tried, in place of all the rest


class Split(_Part, frozen=True):
    """By a function's result: a label's position, a bitvector's value, or 1 for TRUE."""

    function: str
    cases: dict[int, Certificate]
    rest: Certificate  # for every other result


class Certificate(_Part, frozen=True):
    format: Literal[1]
    proof: Proof | None = None  # that the claim holds
    split: Split | None = None  # in place of a proof
    vacuity: Proof | None = None  # that its call never completes
    witness: dict[str, Any] | None = None  # a trace in which its call completes
    lacks_witness: bool = False  # none was found, though a solver thinks that there may be one
    traces: tuple[dict[str, Any], ...] = ()  # that refute the claim, or reach what it asks for


EMPTY = Certificate(1)
