"""The states of a system after each number of steps, and a claim tried at each of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

from verify.claims.probe import Guarded, Inputs, Probe, selector
from verify.concrete import Snapshot
from verify.core.nodes import Local
from verify.core.shapes import Shape
from verify.counterexample.declaring import Declaration
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Abstraction
from verify.kernel.theory import Conjecture
from verify.results import Kind
from verify.smt.integers import integer
from verify.smt.logic import and_, eq, or_
from verify.smt.portfolio import Portfolio
from verify.smt.terms import FALSE, INT, TRUE, Term
from verify.symbolic.conversion import lift
from verify.symbolic.decoding import Decoded, Decoding
from verify.symbolic.execution import Settings
from verify.symbolic.executor import Executor, Outcome, State
from verify.symbolic.ghosts import is_ghost
from verify.symbolic.keys import Key, Role
from verify.symbolic.log import Log, Nested, is_gap
from verify.symbolic.unknowns import leaf, unknown
from verify.symbolic.values import Sym, switch


@dataclass(frozen=True)
class Step:
    action: Term  # its position among the system's
    inputs: list[Inputs]
    log: Log


class TransitionSystem:
    """Raises Unsupported if a state or an input has no encoding."""

    def __init__(
        self, conjecture: Conjecture, abstraction: Abstraction, from_any: bool, portfolio: Portfolio
    ) -> None:
        replayer, claim, system = conjecture.replayer, conjecture.claim, conjecture.replayer.system
        self._replayer, self._system, self._claim = replayer, system, claim
        self.from_any, self.actions, self._conjecture = from_any, system.actions, conjecture
        self.stops_at: str | None = None  # a decoder, at whose first call `Decoded` is raised
        settings = Settings(
            passes=abstraction.unroll,
            summaries=system.summaries_for(claim),
            invariants=system.loops_for(claim),
            contracts=system.contracts_for(claim),
            shares_outcomes=claim.kind is Kind.SAME,
            hidden=abstraction.hidden,
            patience=abstraction.patience,
            safe=conjecture.safe,
            pairs_loops=abstraction.lockstep and claim.kind is Kind.SAME,
            recurrences=abstraction.recurrences and not abstraction.lockstep,
            lemmas=conjecture.calls,
            guess=conjecture.guess,
            without=portfolio.without,
            footprint=conjecture.footprint,
        )
        declaration = Declaration(self._lifted(replayer.declared).read)
        self.executor = Executor(
            system.program, declaration.read, settings, portfolio.budget.step, system.effects
        )
        if replayer.declares_arbitrary or self._system.may_start_out_of_range:
            declaration.run(self.executor)
        self._declared, self._start_logs = declaration.state, declaration.logs
        self.bound = Inputs.any_of(self.executor, claim.bound, Key.of(Role.BOUND), claim.span)
        self.arguments = Inputs.any_of(
            self.executor, claim.parameters, Key.of(Role.ARGUMENT), claim.span, claim.widths
        )
        self.executor.bound_names = self.bound.values
        self.states = [State(self._any_value) if from_any else self._initial_state()]
        self.steps: list[Step] = []
        self._probes: dict[int, Probe] = {}

    def global_shape(self, name: str) -> Shape[Term]:
        declared = self._system.program.globals[name]
        return self.executor.shape(declared.type, {}, declared.span)

    def _any_value(self, name: str) -> Sym:
        shape = self.executor.shape(self._system.start_type(name), {}, self._claim.span)
        return unknown(shape, Key.of(Role.STATE, name))

    def _lifted(self, snapshot: Snapshot) -> State:
        return State(lambda n: lift(self._replayer.read(snapshot, n), self.global_shape(n)))

    def _initial_state(self) -> State:
        snapshot = self._replayer.initial
        if snapshot is not None and not self._system.may_start_out_of_range:
            return self._lifted(snapshot)
        if self._system.init is None:
            return self._declared
        outcome = self.executor.call(self._system.init.key, (), self._declared.apart())
        self._start_logs.append(outcome.log)
        return self._declared.after(outcome.writes)

    def state(self, depth: int) -> State:
        while len(self.states) <= depth:
            self._add_step()
        return self.states[depth]

    def _within(self, is_first: bool) -> tuple[Term, Decoding | None]:
        """For a call that the claim is about. A case speaks only of the first."""
        case, forms = (self._conjecture.case, self._conjecture.forms) if is_first else (TRUE, {})
        decoding = Decoding(forms, self._claim.excepted, self.stops_at)
        return case, decoding if any(decoding) else None

    def _add_step(self) -> None:
        actions, state = self.actions, self.states[-1]
        label = Key.of(Role.STEP, len(self.states))
        chosen = leaf(label / Role.ACTION, INT, (), 0, len(actions) - 1)
        inputs, entries = [], []
        writes: dict[str, Sym] = {}
        for number, action in enumerate(actions):
            function, is_chosen = action.function, eq(chosen, integer(number))
            name = label / number
            inputs.append(Inputs.any_of(self.executor, function.arguments, name, function.span))
            case, decoding = (TRUE, None) if self._claim.functions else self._within(not self.steps)
            case = case if case is TRUE else and_(is_chosen, case)
            requires, values, before = Guarded.of(
                self.executor, action.requires, inputs[-1].values, state, case
            )
            call = Outcome(None, {}, Log())
            if requires.value is not FALSE:
                with Decoded.under(is_chosen):
                    call = self.executor.call(
                        function.key, [*values.values()], before.apart(), decoding
                    )
            log = Log.of(inputs[-1].exist, requires.log, requires.value, call.log)
            entries.append(Nested(is_chosen, log))
            for written, value in call.writes.items():
                if not is_ghost(written):
                    otherwise = writes[written] if written in writes else state.read(written)
                    writes[written] = switch(is_chosen, value, otherwise)
        self.steps.append(Step(chosen, inputs, Log(tuple(entries))))
        self.states.append(state.after(writes))

    @property
    def bindings(self) -> Mapping[Local, Sym]:
        return {**self.arguments.values, **self.bound.values}

    def probe(self, depth: int) -> Probe:
        if depth not in self._probes:
            within = self._within(not depth) if self._claim.functions else (TRUE, None)
            self._probes[depth] = Probe(
                self.executor, self._claim, self.state(depth), self.bindings, *within
            )
        return self._probes[depth]

    def inputs(self, depth: int) -> list[Inputs]:
        steps = (inputs for step in self.steps[:depth] for inputs in step.inputs)
        return [self.bound, self.arguments, *steps]

    def _lead_in(self, depth: int) -> list[Log]:
        return [*self._start_logs, *(step.log for step in self.steps[:depth])]

    def formula(self, depth: int, goal: Goal, *, gaps: bool) -> Term:
        """Some run of `depth` steps ends in the goal or, with `gaps`, leaves the encoding."""
        exist = and_(self.arguments.exist, self.bound.exist)
        final = and_(exist, self.probe(depth).formula(goal, gaps=gaps))
        wanted = selector(failures=False, gaps=gaps)
        return reduce(
            lambda later, log: log.reaches(wanted, later), self._lead_in(depth)[::-1], final
        )

    def assumed_at(self, depth: int, hypothesis: Term) -> Term:
        """A hypothesis about the state after `depth` steps, which means nothing past a gap."""
        return or_(Log.of(*self._lead_in(depth)).stops(is_gap), hypothesis)

    def logs(self, depth: int) -> list[Log]:
        """Of a whole run of so many steps, in order."""
        last = self.probe(depth).parts
        return [*self._lead_in(depth), *last]
