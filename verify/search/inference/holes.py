"""The verification conditions of a claim, with a hole wherever a guess is checked or assumed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from verify.claims.instantiation import Instances, Instantiator, with_array_equalities
from verify.core.nodes import Expr, Function, Literal, Local, Stmt
from verify.core.types import BoolType
from verify.counterexample.trace import Goal, Trace
from verify.kernel.certificate import Abstraction
from verify.kernel.conditions import Conditions
from verify.kernel.theory import Conjecture
from verify.kernel.transition_system import TransitionSystem
from verify.results import Kind
from verify.search.induction import has_few_instances
from verify.search.inference.sites import Site, call_site, loop_site
from verify.search.models import trace_in
from verify.smt.logic import all_of, and_, implies, not_
from verify.smt.model import Model
from verify.smt.terms import BOOL, FALSE, TRUE, Op, Term, postorder, symbol
from verify.suite.guesses import guess_source
from verify.suite.system import Claim
from verify.symbolic.execution import Cutpoint
from verify.symbolic.executor import State
from verify.symbolic.keys import Key, Role
from verify.symbolic.log import Choice, Gap, Log, Selector, is_gap, is_stop
from verify.symbolic.values import Sym, as_term

_Evaluate = Callable[[Expr], "tuple[Log, Sym | None]"]


@dataclass(frozen=True, eq=False)
class Hole:
    site: Site
    symbol: Term  # that stands for the guess here
    is_checked: bool
    values: list[Term | None]  # of the site's features; None for one that has no single term
    defined: list[Term]


class Implication(NamedTuple):
    """A run in which the guess held at each premise, and then not at the head."""

    premises: list[Hole]  # the latest first
    head: Hole | None  # None where it is the claim that breaks


@dataclass(frozen=True, eq=False)
class Condition:
    gaps: Term  # a run stops at a gap, such as a loop's hole that is false
    formula: Term  # likewise, or it breaks the claim or the last hole
    log: Log
    stops: Selector
    holes: Mapping[Term, Hole]  # by symbol
    first: Sequence[tuple[Term, Hole]] = ()  # assumed in the first state, each where the term holds
    last: Hole | None = None
    trace: Callable[[Model], Trace] | None = None  # if a model's run is worth trying

    def implication(self, model: Model) -> Implication:
        met = [hole for has_type, hole in self.first if model.value(has_type)][::-1]
        head = self.last
        for entry in self.log.taken(model, self.stops):
            if isinstance(entry, Choice) and isinstance(entry.site, Term):
                met += [self.holes[entry.site]] if entry.site in self.holes else []
            elif not isinstance(entry, Choice) and self.stops(entry):
                is_hole = isinstance(entry, Gap) and met and not model.value(met[-1].symbol)
                head = met[-1] if is_hole else None
                break
        return Implication([hole for hole in reversed(met) if not hole.is_checked], head)


class Holes:
    """May raise Unsupported or OutOfTime."""

    def __init__(
        self,
        conditions: Conditions,
        abstraction: Abstraction,
        state: Site | None,
        summarised: Sequence[Function] = (),
    ) -> None:
        self._plain, self._portfolio = conditions.conjecture, conditions.portfolio
        self._claim, self._replayer = self._plain.claim, self._plain.replayer
        self._abstraction, self._state = abstraction, state
        self._calls = {
            each.key: call_site(self._replayer, self._claim, each) for each in summarised
        }
        self._loops: dict[Stmt, Site] = {}
        self._made: dict[Term, Hole] = {}
        self._is_evaluating, self._claim_alone = False, TRUE
        self.conditions = [self._of_claim(), *map(self._of_call, self._calls.values())]
        if state is not None:
            self.conditions += [self._of_states(state, 0), self._of_states(state, 1)]

    @property
    def by_site(self) -> dict[Site, list[Hole]]:
        found: dict[Site, list[Hole]] = {}
        for hole in (hole for each in self.conditions for hole in each.holes.values()):
            found.setdefault(hole.site, []).append(hole)
        return found

    def influencing(self, site: Site) -> set[int]:
        """Its features that are in the cone of influence of the claim."""
        if site is not self._state or (step := self.conditions[-1]).last is None:
            return set(range(len(site.features)))
        cone, found = _variables([self._claim_alone]), set[int]()
        firsts = [hole for _, hole in step.first]
        before = [_variables(hole.values[n] for hole in firsts) for n in range(len(site.features))]
        while new := {n for n, own in enumerate(before) if own <= cone} - found:
            found |= new
            cone |= _variables([step.log.passes(), *(step.last.values[n] for n in new)])
        return found

    def _hole(self, site: Site, evaluate: _Evaluate, *, is_checked: bool) -> Hole:
        name = Key.of("hole", len(self._made))
        hole = Hole(site, symbol(name, BOOL), is_checked, [], [])
        self._made[hole.symbol], self._is_evaluating = hole, True
        try:
            for feature in site.features:
                log, value = evaluate(feature.expression)
                hole.values.append(value if isinstance(value, Term) else None)
                hole.defined.append(FALSE if value is None else not_(log.stops(is_stop)))
        finally:
            self._is_evaluating = False
        return hole

    def _guess(self, point: Cutpoint) -> Term:
        if self._is_evaluating or point.function.is_library:
            return TRUE
        if point.loop is not None and point.loop not in self._loops:
            # The actions are also encoded for the invariants, which bind other names.
            steps = [action.function for action in self._replayer.system.actions if self._state]
            reached = self._replayer.system.effects.of_nodes(steps).calls
            is_in_step = point.function in steps or point.function.key in reached
            claim = replace(self._claim, bound=()) if is_in_step else self._claim
            self._loops[point.loop] = loop_site(self._replayer, claim, point.function, point.loop)
        site = self._calls[point.function.key] if point.loop is None else self._loops[point.loop]
        hole = self._hole(
            site, lambda e: point.evaluate(e, site.extra), is_checked=point.is_checked
        )
        return hole.symbol

    def _system(self, claim: Claim, *, from_any: bool, has_calls: bool) -> TransitionSystem:
        calls = dict.fromkeys(self._calls if has_calls else (), ())
        conjecture = replace(self._plain, claim=claim, guess=self._guess, calls=calls)
        if claim is not self._claim:
            conjecture = replace(conjecture, case=TRUE, forms={})
        abstraction = Abstraction(None, self._abstraction.hidden.union(calls))
        return TransitionSystem(conjecture, abstraction, from_any, self._portfolio)

    def _at_end(
        self,
        system: TransitionSystem,
        site: Site,
        state: State,
        names: Mapping[Local, Sym],
        writes: Mapping[str, Sym] | None = None,
        *,
        is_checked: bool = True,
    ) -> Hole:
        def evaluate(expression: Expr) -> tuple[Log, Sym | None]:
            outcome = system.executor.evaluate(expression, names, state.apart(), writes)
            return outcome.log, outcome.value

        return self._hole(site, evaluate, is_checked=is_checked)

    def _of_claim(self) -> Condition:
        claim, depth = self._claim, step_depth(self._plain)
        system = self._system(claim, from_any=not claim.from_init, has_calls=True)
        return self._condition(system, depth, None, is_reachable=claim.has_steps)

    def _of_call(self, site: Site) -> Condition:
        assert site.function is not None
        claim = Claim(Kind.ENSURES, True, (site.function,), self._claim.bound)
        system = self._system(claim, from_any=True, has_calls=True)
        call = system.probe(0).calls[0]
        if site.extra and call.value is None:  # No call returns, so there is no result to speak of.
            last = self._hole(site, lambda _: (Log.of(), None), is_checked=True)
        else:
            result = {site.extra: call.value} if site.extra and call.value is not None else {}
            names = {**system.bindings, **result}
            last = self._at_end(system, site, system.state(0), names, call.writes)
        return self._condition(system, 0, last, is_reachable=False)

    def _of_states(self, site: Site, depth: int) -> Condition:
        """The invariants hold at first, or after a step."""
        system = self._system(_about(site), from_any=depth > 0, has_calls=False)
        last = self._at_end(system, site, system.state(depth), system.bindings)
        return self._condition(system, depth, last, is_reachable=depth > 0)

    def _condition(
        self, system: TransitionSystem, depth: int, last: Hole | None, *, is_reachable: bool
    ) -> Condition:
        gaps = system.formula(depth, Goal(0), gaps=True)
        log = Log.of(*system.logs(depth))
        if last is None:
            formula = self._claim_alone = system.formula(depth, Goal.DECISIVE, gaps=True)
        else:
            formula = and_(system.bound.exist, log.reaches(is_gap, not_(last.symbol)))
        context, first = TRUE, list[tuple[Term, Hole]]()
        if is_reachable:
            roots = [formula, *(term for term in (last.values if last else ()) if term is not None)]
            context, first = self._hypotheses(system, depth, roots)
        formula = with_array_equalities(system.executor.equality, and_(context, formula))
        terms = set(postorder([formula]))
        holes = {term: hole for term, hole in self._made.items() if term in terms}
        stops = is_stop if self._claim.kind is Kind.SAFE and last is None else is_gap
        is_telling = depth or (last is None and not self._claim.has_steps)
        trace = partial(trace_in, system, depth=depth) if is_telling else None
        return Condition(and_(context, gaps), formula, log, stops, holes, first, last, trace)

    def _hypotheses(
        self, system: TransitionSystem, depth: int, roots: Sequence[Term]
    ) -> tuple[Term, list[tuple[Term, Hole]]]:
        """What holds in the first state, since it is a reachable one."""

        def instantiator(claim: Claim) -> Instantiator:
            is_small = has_few_instances(self._replayer, claim)
            return Instantiator(
                system.executor,
                system.inputs(depth),
                roots,
                Instances.ALL if is_small else Instances.RELEVANT,
            )

        known, state = list(self._plain.lemmas.values()), system.state(0)
        known += [self._claim] if self._claim.kind.is_about_states else []
        facts, first = [instantiator(each).assumption(each, state) for each in known], []
        if (site := self._state) is not None:
            rows = list(instantiator(_about(site)).rows(_about(site)))
            listed = [row for row in rows if all(as_term(x).is_const for x in row[0].values())]
            for names, has_type in listed if len(listed) > 1 else rows:
                hole = self._at_end(system, site, state, names, is_checked=False)
                first.append((has_type, hole))
        facts += [implies(has_type, hole.symbol) for has_type, hole in first]
        return system.assumed_at(0, all_of(facts)), first


def _variables(terms: Iterable[Term | None]) -> set[Hashable]:
    """The places of the first state that they read."""
    found = postorder(term for term in terms if term is not None)
    return {each.data for each in found if each.op is Op.SYMBOL and each.data[0] is Role.STATE}


def step_depth(conjecture: Conjecture) -> int:
    """The k of the claim's own proof."""
    claim, is_typed = conjecture.claim, conjecture.replayer.system.stays_well_typed
    return int(claim.has_steps and (claim.kind.is_about_states or not is_typed))


def _about(site: Site) -> Claim:
    truth = Literal(BoolType(), guess_source("TRUE").whole(), True)
    return Claim(Kind.INVARIANT, False, bound=site.names, condition=truth)
