"""How the obligations of a suite's encoding are searched, shown and told apart in the cache."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from math import inf
from typing import Any

from msgspec.structs import replace as replace_fields

from verify import tuning
from verify.concrete import DynamicError
from verify.core.effects import Footprint
from verify.core.fingerprint import digest
from verify.core.walk import walk
from verify.counterexample.presenting import Presenter, Setting, broken_induction
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.shrink import shrunk
from verify.counterexample.trace import Goal, Trace
from verify.driver.keys import fields_of
from verify.driver.libraries import LibraryStore
from verify.driver.meanings import Meanings
from verify.driver.obligation import (
    Aim,
    Decision,
    Obligation,
    Shown,
    Splits,
    Topic,
    decisive_replays,
)
from verify.driver.options import Options
from verify.driver.plan import Unit
from verify.kernel.certificate import EMPTY, Abstraction, Proof, Split
from verify.kernel.conditions import Conditions
from verify.kernel.properties import SuiteTheory
from verify.kernel.theorem import Name, Relation, Role
from verify.kernel.theory import Conjecture, Rejected
from verify.pto.convention import Subject, in_pto_form
from verify.search.advice import with_advice
from verify.search.certifying import Found, as_found, ill_defined_first, seek_completion
from verify.search.engines import decide_briefly, decide_fully
from verify.search.houdini import one_step_proof
from verify.search.outcomes import Open, Witness
from verify.search.programs.refuting import Refuter
from verify.search.slicing import fixes_opcode, heavy_callees, sliced, unheeded_callees
from verify.search.splitting import case_label, choose_split, empty_case, is_named
from verify.search.strategy import Search
from verify.smt.budget import OutOfTime, OutOfWork
from verify.suite.declarations import LoopEntry
from verify.suite.names import find_function
from verify.suite.system import LoopInvariants
from verify.symbolic.values import Unsupported


def _work_for(obligation: Obligation, is_narrow: bool) -> float:
    if obligation.aim is Aim.ONE_FORM:
        return tuning.OPCODE_WORK
    if not obligation.is_brief:
        is_aside = obligation.aim is Aim.PROGRAM and obligation.name.role is not Role.PROPERTY
        return tuning.FROM_INIT_WORK if is_aside else inf
    if obligation.aim is Aim.PROGRAM:
        has_cause = obligation.leads and obligation.name.role is Role.PROPERTY
        return inf if has_cause else tuning.FIRST_PROGRAM_WORK
    if obligation.name.fact or obligation.name.cases:
        return tuning.LEMMA_WORK if obligation.name.fact else tuning.CASE_WORK
    return tuning.OPCODE_WORK if is_narrow else tuning.WHOLE_WORK


class SuiteTopic(Topic):
    theory: SuiteTheory

    def __init__(self, unit: Unit, options: Options) -> None:
        self._unit, self._system, self.theory = unit, unit.system, unit.theory
        self._stated = {Name(Role.PROPERTY, stated.id): stated for stated in unit.claims}
        config = (scalar.text for pair in unit.encoding.config for scalar in pair)
        self.meanings = Meanings(unit.system.program, options, unit.encoding.name, *config)
        self._claim, self._given = cache(self._claim_digest), cache(self._given_digest)
        self._libraries = LibraryStore(unit.system, options)

    def discharge(self, obligation: Obligation, options: Options) -> Decision:
        if obligation.goals:
            decision = super().discharge(obligation, options)
            if decision.forms and self._names_inner_forms(obligation.name):
                # Its certificate is from before that, and may now leave some of those forms out.
                is_stale = obligation.certificate is not None and options.searches
                return Decision() if is_stale else replace(decision, forms=None)
            return decision
        try:
            theorem = self.theory.start(obligation.name)
        except Rejected as obstacle:
            return Decision(reason=str(obstacle))
        is_fine = theorem.relation is Relation.COMPLETES
        return Decision(theorems=(theorem,), is_settled=True, is_lasting=is_fine)

    def search(self, obligation: Obligation, conditions: Conditions) -> Found:
        if obligation.aim is Aim.PROGRAM:
            return self._program(obligation, conditions)
        if obligation.hints and (found := self._from_stored(obligation, conditions)):
            return found
        if obligation.aim is Aim.GLANCE:
            search = Search(conditions, tuning.UNROLLINGS[:1])
            return as_found(search.decide(Goal.DECISIVE, tuning.GLANCE_EFFORT, tuning.GLANCE_DEPTH))
        if obligation.goals is Goal.COMPLETION:
            return seek_completion(self._for_witness(obligation, conditions))
        is_rest = any(case.is_rest for case in obligation.name.cases[-1:])
        if is_rest and (proof := empty_case(conditions)) is not None:
            return as_found(proof)
        if (split := self._split(obligation, conditions)) is not None:
            way = self._without_split(obligation, conditions, split) or split
            return self._with_witness(obligation, self._for_witness(obligation, conditions), way)
        if obligation.splits is not Splits.NEVER and not obligation.name.cases:
            return Found(open=Open("no decoder splits it"))
        is_one_form = obligation.aim is Aim.ONE_FORM
        is_narrow = (obligation.is_sliced or is_one_form) and fixes_opcode(conditions)
        if is_one_form and not is_narrow:
            return Found(open=Open("its `requires` fixes no opcode"))
        if obligation.is_sliced and not is_narrow:
            first = sliced(conditions.conjecture)
        else:
            first = Abstraction(hidden=unheeded_callees(conditions.conjecture))
        search, budget = Search(conditions, first=first), conditions.portfolio.budget
        end: Proof | Witness | Open = Open("it takes more than a brief search")
        work = _work_for(obligation, is_narrow)
        if is_one_form and not search.is_encoded_within(tuning.ONE_FORM_ENCODING_WORK):
            return Found(open=Open("it is long to encode"))
        if is_one_form and search.cuts_loops():
            work = tuning.LOOPS_WORK
        with suppress(OutOfWork), budget.briefly(work):
            own = self._searched(obligation, search, is_narrow)
            end = end if isinstance(own, Open) and budget.work < 0 else own
        if obligation.aim is Aim.LEMMA:
            return as_found(end)
        if isinstance(end, Witness):
            replay = ill_defined_first(search, end.replay)
            is_shown = obligation.is_shown
            return Found.of(
                self._traces(obligation, conditions, replay) if is_shown else [replay.trace]
            )
        if isinstance(end, Open):
            return as_found(with_advice(conditions.conjecture, end))
        return self._with_witness(obligation, search, end)

    def _searched(
        self, obligation: Obligation, search: Search, is_narrow: bool
    ) -> Proof | Witness | Open:
        if obligation.aim is Aim.LEMMA:
            return one_step_proof(search)
        if obligation.aim is Aim.ONE_FORM:  # Other engines read every callee.
            return search.decide(Goal.DECISIVE)
        is_large = obligation.is_brief and obligation.is_sliced and not is_narrow
        decide = decide_briefly if is_large else decide_fully
        return (self._expects_trace(obligation) and search.sample()) or decide(search)

    def _expects_trace(self, obligation: Obligation) -> bool:
        stated = self._stated.get(obligation.name.whole)
        return stated is not None and stated.expected is stated.kind.with_trace

    def _program(self, obligation: Obligation, conditions: Conditions) -> Found:
        """Its hint is a stored certificate, whose trace stands if it still replays."""
        conjecture, budget = conditions.conjecture, conditions.portfolio.budget
        hints = obligation.hints or EMPTY
        end: Witness | Open | None = next(map(Witness, decisive_replays(conjecture, hints)), None)
        if end is None:
            stale = (each for each in map(Trace.from_json, hints.traces) if each and not each.start)
            leads = [*filter(None, map(Trace.from_json, obligation.leads)), *stale]
            refuter = Refuter(conjecture, conditions.portfolio, leads)
            is_last_resort = obligation.name.role is Role.PROPERTY and not obligation.is_brief
            limited = budget.at_most if self._system.has_words else budget.briefly
            with limited(_work_for(obligation, False)):
                end = refuter.search(self._libraries.read(), is_last_resort=is_last_resort)
            self._libraries.add(refuter.campaign.library())
        if isinstance(end, Witness) and obligation.name.role is Role.PROPERTY:
            with suppress(OutOfTime, Unsupported), budget.briefly(tuning.PROGRAM_CHECK_WORK):
                end = Witness(ill_defined_first(Search(conditions), end.replay))
        return as_found(end)

    def _for_witness(self, obligation: Obligation, conditions: Conditions) -> Search:
        """Any real run will do, so in a large system the solver need hardly see any of it."""
        if not obligation.is_sliced:
            return Search(conditions)
        hidden = heavy_callees(conditions.conjecture)
        search = Search(conditions, first=Abstraction(hidden=hidden, patience=tuning.PATIENCE))
        if obligation.goals & Goal.COMPLETION:
            search.sampler.find(Goal.COMPLETION, tuning.FIRST_SAMPLING_WORK)
        return search

    def _with_witness(self, obligation: Obligation, search: Search, end: Proof | Split) -> Found:
        if not obligation.goals & Goal.COMPLETION:
            return as_found(end)
        found = seek_completion(search, as_found(end).certificate)
        if found.open is None:
            return found
        reason = f"it holds, but it is not known whether any call completes: {found.open.reason}"
        return Found(open=Open(reason, found.open.hint))

    def _from_stored(self, obligation: Obligation, conditions: Conditions) -> Found | None:
        """The hint is a certificate with traces, which stands unless search finds a worse one."""
        replays = decisive_replays(conditions.conjecture, obligation.hints)
        if not (replays and obligation.goals & Goal.TARGET):
            return None
        if obligation.name.cases and obligation.is_shown:
            return Found.of(self._traces(obligation, conditions, replays[0]))
        is_worst = ill_defined_first(Search(conditions), replays[0]) is replays[0]
        return Found(replace_fields(EMPTY, traces=obligation.hints.traces)) if is_worst else None

    def _split(self, obligation: Obligation, conditions: Conditions) -> Split | None:
        outer, decoders = obligation.name.cases, self._system.decoders
        if obligation.splits is Splits.NEVER:
            return None
        if not (outer and obligation.is_brief):
            by_words = obligation.splits is Splits.BY_WORDS and not outer
            return choose_split(conditions, outer, by_words=by_words)
        is_hinted = not {case.function for case in outer}.issuperset(self._system.split)
        if is_hinted or not is_named(decoders, outer[-1]):
            return choose_split(conditions, outer, by_words=True)
        return None

    def _names_inner_forms(self, name: Name) -> bool:
        """Its `except` or `split` speaks of a decoder by which it has not been split."""
        named = {*self.theory.claim(name.whole).excepted, *self._system.split}
        return not named <= {case.function for case in name.cases}

    def _without_split(
        self, obligation: Obligation, conditions: Conditions, split: Split
    ) -> Proof | None:
        """A case that stands for hundreds of forms may have nothing to do with the claim."""
        is_few = len(split.cases) < tuning.MIN_FORMS_TRIED_TOGETHER
        if is_few or not obligation.name.cases or self._names_inner_forms(obligation.name):
            return None
        search = Search(conditions, first=sliced(conditions.conjecture))
        with (
            suppress(OutOfWork, Unsupported),
            conditions.portfolio.budget.briefly(tuning.CASE_WORK),
        ):
            end = self._searched(obligation, search, False)
            return end if isinstance(end, Proof) else None
        return None

    def forms_within(self, obligation: Obligation, conditions: Conditions) -> Split | None:
        with suppress(OutOfTime, Unsupported):
            return self._split(replace(obligation, is_brief=True), conditions)
        return None

    def _traces(self, obligation: Obligation, conditions: Conditions, found: Replay) -> list[Trace]:
        """A test runs the real bodies, so it may need a second trace that works with those."""
        replayer, claim = conditions.conjecture.replayer, conditions.conjecture.claim
        budget, goal = conditions.portfolio.budget, found.met & Goal.DECISIVE
        is_news = found.error is not None or not self._expects_trace(obligation)
        fuel = inf if is_news else tuning.KNOWN_SHRINK_FUEL
        if claim.kind.is_reachability and not is_news:
            fuel = tuning.REACHED_SHRINK_FUEL
        decoders = conditions.conjecture.forms
        with budget.timing("counterexample"):
            traces = [shrunk(replayer, claim, found, decoders=decoders, most_fuel=fuel)]
            unpinned = self._system.summaries and replayer.replay(claim, traces[0], pinned=False)
            if not unpinned or unpinned.met & Goal.DECISIVE == goal:
                return traces
        with suppress(DynamicError):
            budget.renew()
            real = Conjecture(self._real, claim, footprint=conditions.conjecture.footprint)
            search = Search(Conditions(real, conditions.portfolio))
            end = search.decide(goal, tuning.REAL_TRACE_EFFORT, len(found.trace.moves))
            traces += [shrunk(self._real, claim, end.replay)] if isinstance(end, Witness) else []
        return traces

    @cached_property
    def _real(self) -> Replayer:
        return Replayer(replace(self._system, summaries={}))

    def is_lasting(self, obligation: Obligation, end: Open) -> bool:
        if obligation.aim not in (Aim.DECIDE, Aim.ONE_FORM):
            return not end.is_late
        is_brief = obligation.is_brief or obligation.aim is Aim.ONE_FORM
        is_preliminary = is_brief or obligation.splits is not Splits.NEVER
        return is_preliminary and not (end.is_late or end.has_place)

    def show(self, name: Name, conjecture: Conjecture, found: Found) -> Shown:
        unit, claim = self._unit, conjecture.claim
        stated = self._stated[Name(Role.PROPERTY, name.subject)]
        if found.open and (trace := found.open.breaks_induction):
            return Shown(breaks_induction=broken_induction(conjecture.replayer, claim, trace))
        if not found.replays:
            return Shown()
        runnable, goal = None, found.replays[0].met & Goal.DECISIVE
        for trace in map(Trace.from_json, found.certificate.traces[1:2]):
            with suppress(DynamicError):
                if trace and self._real.admits(claim, trace):
                    real = self._real.replay(claim, trace)
                    runnable = Presenter(self._real, claim, real) if real.met & goal else None
        config = [name.text for name, _ in unit.encoding.config]
        setting = Setting(stated.encoding, stated.id, stated.says, config, unit.reference)
        shown = Presenter(conjecture.replayer, claim, found.replays[0]).counterexample(
            setting, runnable
        )
        about = [function.span.source for function in claim.functions]
        clause = stated.clause and unit.clauses[stated.clause.text]
        label = case_label(self._system.decoders, name.cases)
        label = label if name.role is Role.PROPERTY else "from reset"
        subject = Subject(
            f"{stated.name}-{label}" if label else stated.name,
            [clause.span.source, *about] if clause else about,
            clause.id if clause else None,
            stated.says,
            is_witness=claim.kind.is_reachability and goal is Goal.TARGET,
        )
        return Shown(in_pto_form(shown, subject, self._system.program.sources))

    def meaning(self, obligation: Obligation) -> object:
        name = obligation.name.whole
        claims = (self._claim(name), self._given(obligation.given)) if obligation.goals else ()
        stated, system = self._stated.get(name), self._system
        is_from_init = name.role is Role.INIT or (
            obligation.goals and not self.theory.claim(name).from_any
        )
        # A worker finds the first state once, so that is in no footprint.
        start = self.meanings.with_callees(
            [system.init.key] if is_from_init and system.init else []
        )
        steps = self._steps if is_from_init else None
        return start, self._common, steps, claims, obligation.is_shown, stated and stated.expected

    def meaning_within(self, obligation: Obligation, footprint: Footprint) -> object:
        grounds = self.theory.kept(obligation.name, obligation.given)[1]
        lemmas = [(key, grounds[key]) for key in sorted(footprint.interfaces & grounds.keys())]
        return self.meanings.within(footprint, self._system.effects), lemmas

    def _given_digest(self, given: frozenset[Name]) -> str:
        names = sorted((each for each in given if not each.fact), key=repr)
        return digest([(each, self._claim(each)) for each in names])

    def _claim_digest(self, name: Name) -> str:
        claim, stated = self.theory.claim(name), self._stated.get(name)
        if name.role in (Role.REACHABLE, Role.INSIDE):
            inside = claim.inside and (claim.inside.callee.key, claim.inside.positions)
            return digest(self._claim(Name(Role.PROPERTY, name.subject)), inside)
        keys = [function.key for function in claim.functions]
        loops = self._loops(stated.loops if stated else (), claim.loops)
        excepted = sorted((key, sorted(forms)) for key, forms in claim.excepted.items())
        others = fields_of(claim, "functions", "loops", "excepted")
        # The facts that a lemma may assume are those that its property suggests.
        source = name.fact and self._claim(Name(Role.PROPERTY, name.fact[0]))
        return digest(keys, claim.parameters, others, loops, excepted, source)

    def _loops(self, entries: Sequence[LoopEntry], bound: LoopInvariants) -> list[object]:
        """Each after its function's body, whose locals it names."""
        found: list[object] = []
        for entry in entries:
            function = find_function(self._system.program, entry.function)
            by_node: Mapping[Any, object] = bound
            nodes = enumerate(walk(function.body))
            found += [function, [(at, by_node[node]) for at, node in nodes if node in by_node]]
        return found

    @cached_property
    def _common(self) -> str:
        system = self._system
        summaries = [
            (key, summary.function.arguments, fields_of(summary, "function"))
            for key, summary in system.summaries.items()
        ]
        others = fields_of(system, "program", "init", "actions", "summaries", "loops", "requires")
        loops = self._loops(self._unit.encoding.loops, system.loops)
        return digest(summaries, loops, others, system.may_start_out_of_range)

    @cached_property
    def _steps(self) -> str:
        system = self._system
        steps = [(a.function.key, a.function.arguments, a.requires) for a in system.actions]
        return digest(system.init and system.init.key, steps, system.stays_well_typed)
