"""One thing to decide, what can come of it, and how a worker decides it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice
from typing import Any

from msgspec import structs

from verify import tuning
from verify.core.effects import Footprint
from verify.counterexample.causes import cause_of
from verify.counterexample.replay import Replay
from verify.counterexample.trace import Goal, Trace
from verify.driver.options import Options
from verify.kernel.certificate import EMPTY, Certificate, Split
from verify.kernel.check import Checker
from verify.kernel.conditions import Conditions
from verify.kernel.theorem import Name, Relation, Ruling, Theorem
from verify.kernel.theory import Conjecture, Rejected, Theory
from verify.results import Counterexample, FailingCall, ProgramCoverage, Result, Verdict
from verify.search.certifying import Found, for_keeping
from verify.search.outcomes import Open
from verify.smt.budget import Budget, OutOfTime
from verify.smt.portfolio import Portfolio
from verify.smt.selection import solver_named
from verify.smt.terms import forget_all
from verify.symbolic.values import Unsupported


class Aim(Enum):
    """How far search goes."""

    DECIDE = auto()
    LEMMA = auto()  # induction over one step
    GLANCE = auto()  # short runs and easy proofs
    ONE_FORM = auto()  # the solver alone, if its `requires` fixes an opcode
    PROGRAM = auto()  # a program from reset, and no proof


class Splits(Enum):
    """By which decoders it is split, in place of a search. A case is split where it needs to be."""

    NEVER = auto()
    BY_WORDS = auto()  # by one that reads the arguments
    BY_ANY = auto()


@dataclass(frozen=True)
class Obligation:
    topic: str
    name: Name
    given: frozenset[Name] = frozenset()  # the claims that its proof may lean on
    goals: Goal = Goal.DECISIVE  # whether it holds, whether its call can complete, or both
    aim: Aim = Aim.DECIDE
    seconds: float | None = None  # of CPU time, if not the run's time-out
    is_shown: bool = False  # its traces are to be told
    is_sliced: bool = False  # callees that cannot affect it are hidden at first
    splits: Splits = Splits.NEVER
    is_brief: bool = False  # its search stops after a fixed amount of work
    certificate: Certificate | None = None  # to check, in place of a search
    hints: Any = None  # for its search
    leads: tuple[dict[str, Any], ...] = ()  # traces that a search for programs works towards


@dataclass(frozen=True)
class Shown:
    counterexample: Counterexample | None = None
    breaks_induction: Counterexample | None = None
    errors: tuple[FailingCall, ...] = ()
    coverage: ProgramCoverage | None = None


@dataclass(frozen=True)
class Decision:
    """`verdict` stands unless the kernel rules on the theorems."""

    verdict: Verdict = Verdict.UNKNOWN
    reason: str | None = None
    hint: str | None = None
    depth: int | None = None
    theorems: tuple[Theorem, ...] = ()
    certificate: Certificate = EMPTY
    pinned: tuple[str, ...] = ()  # the summaries that its trace rests on
    error: str | None = None  # that makes it ill-defined
    cause: str | None = None  # the same for traces that break the claim in the same way
    is_hopeless: bool = False  # a real run breaks its induction, so more time would not help
    is_settled: bool = False  # all that was asked has an answer
    is_lasting: bool = False  # another run would find the very same, so it may be cached
    shown: Shown = Shown()
    timings: dict[str, float] = field(default_factory=dict)
    footprint: Footprint = field(default_factory=Footprint)
    cached: bool = False
    cases: tuple[tuple[Name, Decision], ...] = ()  # of a split; only the innermost
    forms: Split | None = None  # that a case stands for, if it is proved without that split
    is_misnamed: bool = False  # in its trace, the decoder first gives another form than the case's
    lead: dict[str, Any] | None = None  # a trace that breaks its induction

    def has(self, *relations: Relation) -> bool:
        return any(theorem.relation in relations for theorem in self.theorems)

    @property
    def leads(self) -> tuple[dict[str, Any], ...]:
        """Its own, and those of a few of its cases."""
        found = (each.lead for each in [case for _, case in self.cases] or [self] if each.lead)
        return tuple(islice(found, tuning.MAX_CAUSES))

    def with_cases(self, cases: Mapping[Name, Decision]) -> Decision:
        """Of a split, once its cases are decided. A trace in any of them is one for the whole."""
        split = self.certificate.split
        assert split is not None
        *listed, rest = (case.certificate for case in cases.values())
        split = Split(split.function, dict(zip(split.cases, listed, strict=True)), rest)
        whole = replace(self, certificate=structs.replace(self.certificate, split=split))
        failing = [case for case in cases.values() if not case.theorems]
        worst = max(failing, key=_gravity, default=whole)
        timings = summed(self.timings, *(case.timings for case in cases.values()))
        leaves = (leaf for name, case in cases.items() for leaf in case.cases or [(name, case)])
        is_cached = self.cached and all(case.cached for case in cases.values())
        return replace(worst, cases=tuple(leaves), timings=timings, cached=is_cached)

    def result(self, blank: Result, ruling: Ruling | None, options: Options) -> Result:
        """`blank` has the hint for an undecided result that has no better one."""
        is_undecided = self.verdict in (Verdict.UNKNOWN, Verdict.BOUNDED)
        hint = self.hint or (blank.hint if is_undecided else None)
        timings = self.timings if options.explains and not self.cached else {}
        blank = replace(
            blank, seconds=sum(self.timings.values()), timings=timings, cached=self.cached
        )
        if ruling is not None:
            return replace(blank, hint=None, **vars(ruling))
        said = replace(blank, verdict=self.verdict, reason=self.reason, hint=hint)
        return replace(said, depth=self.depth, **vars(self.shown))


def summed(*timings: Mapping[str, float]) -> dict[str, float]:
    whole: dict[str, float] = defaultdict(float)
    for each in timings:
        for activity, seconds in each.items():
            whole[activity] += seconds
    return dict(whole)


def _gravity(case: Decision) -> tuple[bool, ...]:
    is_ill_defined = case.verdict is Verdict.ILL_DEFINED
    return case.verdict is Verdict.ERROR, is_ill_defined, case.is_settled, case.is_hopeless


class Topic(ABC):
    """A theory, with all that the pipeline needs to know of its obligations."""

    theory: Theory

    @abstractmethod
    def meaning(self, obligation: Obligation) -> object:
        """Digests of what its decision depends on. Whatever is left out could go stale."""

    def meaning_within(self, obligation: Obligation, footprint: Footprint) -> object:
        """The rest of those, if `meaning` leaves out the functions that need not be looked at."""
        return None

    @abstractmethod
    def search(self, obligation: Obligation, conditions: Conditions) -> Found:
        """May raise OutOfTime or Unsupported."""

    @abstractmethod
    def show(self, name: Name, conjecture: Conjecture, found: Found) -> Shown:
        """Its counterexamples, as they are to be told."""

    def forms_within(self, obligation: Obligation, conditions: Conditions) -> Split | None:
        """The split that a case would have had, by which its forms are counted."""
        return None

    def is_lasting(self, obligation: Obligation, end: Open) -> bool:
        """Of a search that fell short."""
        return not (end.is_late or (end.has_place and obligation.aim is Aim.DECIDE))

    def discharge(self, obligation: Obligation, options: Options) -> Decision:
        """It starts afresh, so that no job depends on those that its worker ran before."""
        forget_all()
        budget = Budget(obligation.seconds or options.timeout, depth=options.depth)
        portfolio = Portfolio(solver_named(options.solver_name), budget, frozenset(options.without))
        with closing(portfolio), budget.timing("other"):
            try:
                decision = self._decided(obligation, portfolio, options)
            except Rejected as obstacle:
                decision = Decision(reason=str(obstacle))
            except (OutOfTime, Unsupported) as obstacle:
                decision = Decision(reason=(end := Open.behind(obstacle)).reason, hint=end.hint)
        return replace(decision, timings=budget.timings)

    def _decided(self, obligation: Obligation, portfolio: Portfolio, options: Options) -> Decision:
        name, given, budget = obligation.name, obligation.given, portfolio.budget
        checker = Checker(self.theory, name, given, portfolio, keeps_queries=options.keeps_queries)
        conditions, conjecture = checker.conditions, checker.conditions.conjecture
        conjecture.replayer.entered.clear()
        found = self._found(obligation, conditions)
        with budget.timing("replay"):
            is_about_traces = Goal.TARGET in obligation.goals
            replays = decisive_replays(conjecture, found.certificate) if is_about_traces else []
        if replays:
            cause = (
                cause_of(conjecture.replayer, conjecture.claim, replays[0]) if name.cases else None
            )
            is_misnamed = _has_other_form(conjecture, replays[0].trace)
            decision = replace(
                _refuted(conjecture, replays[0]), cause=cause, is_misnamed=is_misnamed
            )
        else:
            decision = _checked(checker, obligation.goals, found.certificate)
        certificate = found.certificate
        is_form = bool(name.cases) and name.cases[-1].form is not None
        if is_form and decision.theorems and certificate.proof is not None:
            decision = replace(decision, forms=self.forms_within(obligation, conditions))
        if obligation.certificate is None:
            certificate = for_keeping(certificate, conditions, is_filed=options.proofs is not None)
        footprint = conjecture.footprint
        footprint.bodies |= conjecture.replayer.entered
        decision = replace(
            decision, certificate=certificate, footprint=footprint, is_lasting=decision.is_settled
        )
        if (end := found.open) is not None:
            # A search for more errors may take all its time, and would again.
            is_lasting = not end.has_place if replays else self.is_lasting(obligation, end)
            decision = replace(decision, reason=end.reason, hint=end.hint, is_lasting=is_lasting)
            if end.is_real and end.breaks_induction:
                decision = replace(decision, is_hopeless=True, lead=end.breaks_induction.to_json())
            if end.depth is not None:
                decision = replace(decision, verdict=Verdict.BOUNDED, depth=end.depth)
        if not obligation.is_shown:
            return decision
        with budget.timing("counterexample"):
            return replace(
                decision, shown=self.show(name, conjecture, found._replace(replays=replays))
            )

    def _found(self, obligation: Obligation, conditions: Conditions) -> Found:
        if obligation.certificate is not None:
            return Found(obligation.certificate)
        try:
            return self.search(obligation, conditions)
        except (OutOfTime, Unsupported) as obstacle:
            return Found(open=Open.behind(obstacle))
        finally:
            conditions.portfolio.budget.renew()


def decisive_replays(conjecture: Conjecture, certificate: Certificate) -> list[Replay]:
    replayer, claim = conjecture.replayer, conjecture.claim
    traces = filter(None, map(Trace.from_json, certificate.traces))
    replays = (replayer.replay(claim, trace) for trace in traces if replayer.admits(claim, trace))
    return [replay for replay in replays if replay.met & Goal.DECISIVE]


def _has_other_form(conjecture: Conjecture, trace: Trace) -> bool:
    """A case is named after the call that the encoding meets first, which a run may not make."""
    if not (forms := conjecture.forms):
        return False
    runs = conjecture.replayer.replay(conjecture.claim, trace, decoders=forms).runs
    own = runs[-max(1, len(conjecture.claim.functions)) :][:1]  # of a comparison, the first side
    first = {key: form for run in own for key, form in reversed(run.path.forms)}
    return any(first.get(key, form) != form for key, form in forms.items())


def _refuted(conjecture: Conjecture, replay: Replay) -> Decision:
    pinned = tuple(site for site in replay.pinned if isinstance(site, str))
    decision = Decision(conjecture.claim.kind.with_trace, pinned=pinned, is_settled=True)
    if (error := replay.error) is None:
        return decision
    message = f"{error.message}, at {error.span}"
    reason, hint = f"its own expression can fail: {message}", "guard it with `&&` or `==>`"
    return replace(decision, verdict=Verdict.ILL_DEFINED, reason=reason, hint=hint, error=message)


def _checked(checker: Checker, goals: Goal, certificate: Certificate) -> Decision:
    problem = "its trace does not replay" if certificate.traces else "a part of it is missing"
    try:
        decision = Decision(theorems=tuple(checker.check(certificate)))
    except (Rejected, OutOfTime, Unsupported) as obstacle:
        decision = Decision()
        problem = str(obstacle) if isinstance(obstacle, Rejected) else Open.behind(obstacle).reason
    lacks_proof = Goal.TARGET in goals and not decision.has(Relation.HOLDS)
    completions = Relation.COMPLETES, Relation.MAY_COMPLETE, Relation.NEVER_COMPLETES
    if lacks_proof or (Goal.COMPLETION in goals and not decision.has(*completions)):
        return Decision(reason=f"its certificate does not check: {problem}")
    return replace(decision, is_settled=True)
