"""Generated suites over a few dozen states, where trying every state gives the true verdict."""

import random
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

from tests.engines.suites import decide_all, write_suite
from tests.fuzz.asl_types import BOOLEAN, COLOUR, LABELS, SMALL, bits, literal
from tests.fuzz.expressions import Variable
from tests.fuzz.programs import Writer, with_declarations
from tests.symbolic.agreement import Disagreement
from verify.concrete import DynamicError, Machine
from verify.driver.options import Options
from verify.driver.plan import bind_plan, read_inputs
from verify.results import Kind, Verdict
from verify.suite.loading import load_suite

VALUES = {BOOLEAN: (False, True), SMALL: range(4), COLOUR: LABELS, bits(2): range(4)}


class GeneratedSuite:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self._writer = writer = Writer(rng, tuple(VALUES))
        self.globals = [Variable(writer.fresh("g"), t, True) for t in writer.some_types(3, 3)]
        writer.variables += self.globals
        lines = [f"var {each.name}: {each.type.text};" for each in self.globals]
        self.argument_types = writer.some_types(0, 1)
        for name in ("Left", "Right"):
            lines += writer.function(name, self.argument_types, BOOLEAN, 1, 2)
        self.text = with_declarations(lines)
        self.properties = {f"p{number}": self._property() for number in range(5)}

    def _condition(self):
        """Often one that few states fail, which takes more steps to settle."""
        if self.rng.random() < 0.3:
            return self._writer.without_calls(BOOLEAN, 2)
        some = self.rng.sample(self.globals, self.rng.randint(1, 3))
        values = (literal(each.type, self.rng.choice(VALUES[each.type])) for each in some)
        return " || ".join(f"{v.name} != {value}" for v, value in zip(some, values, strict=True))

    def _property(self):
        function, now, then = (
            self.rng.choice(("Left", "Right")),
            self._condition(),
            self._condition(),
        )
        where = {"from": self.rng.choice(("any", "reachable", "reachable"))}
        if self.rng.random() < 0.4:
            where["requires"] = f"!({self._condition()})"
        return self.rng.choice(
            [
                *[{"invariant": now}] * 3,
                {"reachable": f"!({now})", "expect": self.rng.choice(("reached", "unreachable"))},
                {"call": function, "ensures": f"old({then}) ==> ({now})", **where},
                {"call": function, "ensures": f"result || unchanged() || ({now})", **where},
                {"call": function, "reachable": f"result && !({now})", **where},
                {"safe": function, **where},
                {"same": ["Left", "Right"], **where},
            ]
        )


class _Oracle:
    def __init__(self, generated, program):
        self._machine, self._names = Machine(program), [each.name for each in generated.globals]
        self._arguments = list(product(*(VALUES[type_] for type_ in generated.argument_types)))
        self._every_state = list(product(*(VALUES[each.type] for each in generated.globals)))
        self._reachable, completing = [self._state()], set()
        for state, key, arguments in (
            (s, k, a) for s in self._reachable for k in ("Left", "Right") for a in self._arguments
        ):
            if (ending := self._call(state, key, arguments)) is not None:
                completing.add(key)
                self._reachable += [ending[1]] if ending[1] not in self._reachable else []
        self._has_dead_action = len(completing) < 2

    def _state(self):
        return tuple(map(self._machine.read, self._names))

    def _go_to(self, state):
        for name, value in zip(self._names, state, strict=True):
            self._machine.write(name, value)

    def _call(self, state, key, arguments):
        self._go_to(state)
        try:
            return self._machine.call(key, arguments), self._state()
        except DynamicError:
            return None

    def _try(self, claim, state, arguments):
        """Whether the calls complete, and whether the run is one that the claim is decided by."""
        self._go_to(state)
        bindings = dict(zip(claim.parameters, arguments, strict=True))
        before = self._machine.snapshot()
        if claim.requires is not None and not self._machine.evaluate(claim.requires, bindings):
            return False, False
        endings = [self._call(state, function.key, arguments) for function in claim.functions]
        completes = None not in endings
        if claim.kind is Kind.SAME:
            return completes, endings[0] != endings[1]
        if claim.kind is Kind.SAFE or not completes:
            return completes, claim.kind is Kind.SAFE and not completes
        bindings |= {claim.result: endings[0][0]} if endings else {}
        holds = self._machine.evaluate(claim.condition, bindings, before=before)
        return True, holds == claim.kind.is_reachability

    def true_verdicts(self, claim):
        true, completes = set(), False
        states = self._every_state if claim.from_any else self._reachable
        for state, arguments in product(states, self._arguments if claim.functions else [()]):
            try:
                has_completed, decides = self._try(claim, state, arguments)
            except DynamicError:
                true.add(Verdict.ILL_DEFINED)
                continue
            completes |= has_completed
            true |= {claim.kind.with_trace} if decides else set()
        true = true or {claim.kind.without_trace}
        is_vacuous = not completes or (self._has_dead_action and not claim.from_any)
        return true | {Verdict.VACUOUS} if is_vacuous else true


def compare_verdicts(seed):
    generated, tally = GeneratedSuite(seed), Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_suite(folder, generated.text, generated.properties, "actions: [Left, Right]")
        results, suite = decide_all(folder, Options(timeout=2)), load_suite(folder)
        (unit,) = bind_plan(
            suite, suite.properties, read_inputs(suite, suite.properties)
        ).units.values()
    oracle = _Oracle(generated, unit.system.program)
    for stated, claim in unit.claims.items():
        verdict = results[stated.id].verdict
        if verdict not in {Verdict.BOUNDED, Verdict.UNKNOWN, *oracle.true_verdicts(claim)}:
            raise Disagreement(f"{generated.properties[stated.id]} is not {verdict.value}")
        tally[verdict.value] += 1
    return tally
