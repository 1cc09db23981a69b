"""Properties that are made from concrete runs. `judging` finds out which are true and which false.

One that is meant to be false rules out little more than what one run did, since a faulty engine
proves only what is nearly true.
"""

from contextlib import suppress
from typing import NamedTuple

from tests.fuzz.claims.cases import Claim
from tests.fuzz.claims.runs import NoSuchRun, Run
from verify.asl.lexer import is_name
from verify.core.nodes import Declare, For, GlobalRef, LocalRef, While
from verify.core.types import ArrayType, BitsType, IntType, RecordType
from verify.core.walk import walk

_LONGEST_LISTED = 4
_FEW_VALUES = 4


class Equation(NamedTuple):
    place: str
    value: object

    def __str__(self):
        return f"{self.place} == {str(self.value).upper()}"


def equations(place, type_, value):
    """What the place holds. Of a long array, they give only the first elements."""
    if isinstance(type_, ArrayType):
        indices = range(min(value.length, _LONGEST_LISTED))
        parts = [(f"{place}[[{at}]]", type_.element, value[at]) for at in indices]
    elif isinstance(type_, RecordType):
        parts = [(f"{place}.{name}", part, value[name]) for name, part in type_.fields.items()]
    else:
        return [Equation(f"UInt({place})" if isinstance(type_, BitsType) else place, value)]
    return [each for part in parts for each in equations(*part)]


def all_of(conditions):
    return " && ".join(f"({each})" for each in conditions) or "TRUE"


class Stater:
    def __init__(self, rng, runner, guards=None):
        self.rng, self.runner, self._guards = rng, runner, guards
        lengths = (getattr(value, "length", 0) for value in runner.state().values())
        self.can_pin_state = max(lengths) <= _LONGEST_LISTED
        self.counts_calls = False

    def chance(self, probability):
        return self.rng.random() < probability

    def ending(self, name, run):
        self.runner.go_to(run, self._guards)
        return self.runner.call(name, run.arguments)

    def samples(self, name, count, leads=(), compared=False):
        """Runs with their endings: from any state, or from where one of `leads` goes."""
        found = []
        for _ in range(count):
            with suppress(NoSuchRun):
                choices = self.rng.randrange(0, 64, 2 if compared else 1)
                if leads:
                    run = self.rng.choice(leads)
                    self.runner.go_to(run, self._guards)
                else:
                    run = Run(choices, self.runner.some_state(self.rng, choices))
                run = run._replace(arguments=self.runner.some_arguments(self.rng, name))
                found.append((run, self.ending(name, run)))
        return found

    def about_state(self, state):
        variables = self.runner.variables.items()
        return [each for name, v in variables for each in equations(name, v.type, state[name])]

    def inputs(self, name, run, ending):
        arguments = zip(self.runner.function(name).arguments, run.arguments, strict=True)
        pins = [each for a, value in arguments for each in equations(a.name, a.type, value)]
        return pins + self.about_state(ending.before)

    def outcome(self, name, ending, result="result"):
        """The result and what changed, or else the whole state."""
        before, after = self.about_state(ending.before), self.about_state(ending.after)
        found = [each for each in after if each not in before]
        if (type_ := self.runner.function(name).result) is not None and ending.error is None:
            found = [each for each in found if each.place != result]
            found += equations(result, type_, ending.result)
        return found or after

    def some(self, items):
        """All of them most often."""
        if self.chance(0.55):
            return list(items)
        return self.rng.sample(items, self.rng.randint(0, len(items)))

    def happened(self, outcome):
        """A condition that holds of the outcome, and of few others."""
        one, numbers = self.rng.choice(outcome), [e for e in outcome if type(e.value) is int]
        if len(numbers) > 1 and self.chance(0.2):
            left, right = self.rng.sample(numbers, 2)
            operator = "==" if left.value == right.value else "!="
            return f"{left.place} {operator} {right.place}"
        if one in numbers and self.chance(0.15):
            return f"{one.place} {self.rng.choice(('<=', '>='))} {one.value}"
        return str(one) if self.chance(0.3) else all_of(outcome)

    def _about_calls(self, ending):
        names = [name for name in self.runner.program.function_names() if name[-1].isdigit()]
        made = [name for name in names if name in ending.calls[1:]] or ending.calls
        name = self.rng.choice(made)
        return self.rng.choice((f"called({name})", f"calls({name}) == {ending.calls.count(name)}"))

    def _denial(self, condition, run, keys, key):
        """That the condition never holds, as a property with that key or as an unreachable one."""
        binder, stated = "forall", {key: f"!({condition})"}
        if self.chance(0.2):
            binder, stated = "exists", {"reachable": condition}
            stated["expect"] = self.rng.choice(("unreachable", "unreachable", "reached"))
        if self.chance(0.15):
            value = self.rng.randint(0, 3)
            stated[binder] = {"any1": self.rng.choice(("integer", "integer{0..3}"))}
            if binder == "forall":
                stated[key] = f"any1 == {value} ==> {stated[key]}"
            else:
                stated["reachable"] = f"any1 == {value} && ({condition})"
            run = run._replace(bound=(value,))
        return Claim(keys | stated, (run,))

    @staticmethod
    def _where(run, pins):
        where = {"from": "reachable" if run.start is None else "any"}
        return where | ({"requires": all_of(pins)} if pins else {})

    def false_of_call(self, name, run, ending):
        where = self._where(run, self.some(self.inputs(name, run, ending)))
        if ending.error is not None:
            return Claim({"safe": name, **where}, (run,))
        condition = self.happened(self.outcome(name, ending))
        if self.counts_calls and self.chance(0.6):
            condition = self._about_calls(ending)
        elif ending.before != ending.after and self.chance(0.08):
            condition = "!unchanged()"
        return self._denial(condition, run, {"call": name, **where}, "ensures")

    def false_of_state(self, run):
        self.runner.go_to(run, self._guards)
        return self._denial(
            self.happened(self.about_state(self.runner.state())), run, {}, "invariant"
        )

    def false_of_each_place(self, run):
        """For each place that the last step of the run changed, that it never has the new value."""
        self.runner.go_to(run._replace(steps=run.steps[:-1]), self._guards)
        before = self.about_state(self.runner.state())
        self.runner.go_to(run, self._guards)
        changed = [each for each in self.about_state(self.runner.state()) if each not in before]
        return [self._denial(str(each), run, {}, "invariant") for each in changed]

    def false_of_pair(self, names, run, ending):
        pins = self.some(self.inputs(names[0], run, ending)) if self.chance(0.4) else []
        return Claim({"same": names, **self._where(run, pins)}, (run,))

    def _all_runs(self, name, run, ending):
        """Conditions on the inputs, and every run that meets them."""
        pins, arguments = self.inputs(name, run, ending), self.runner.function(name).arguments
        ranges = getattr(arguments[-1].type, "values", None) if arguments else None
        values = [value for low, high in ranges or () for value in range(low, high + 1)]
        if not 0 < len(values) <= _FEW_VALUES:
            return pins, (run,)
        runs = tuple(run._replace(arguments=(*run.arguments[:-1], value)) for value in values)
        return [pin for pin in pins if pin.place != arguments[-1].name], runs

    def true_of_call(self, name, run, ending, twin=None):
        """Raises NoSuchRun."""
        pins, runs = self._all_runs(name, run, ending)
        stated = {"same": [name, twin]} if twin else {"safe": name}
        if not twin and self.chance(0.75):
            endings = [self.ending(name, each) for each in runs]
            outcomes = [all_of(self.outcome(name, end)) for end in endings if end.error is None]
            seen = " || ".join(f"({each})" for each in dict.fromkeys(outcomes)) or "FALSE"
            unreachable = {"reachable": f"!({seen})", "expect": "unreachable"}
            stated = {"call": name} | (unreachable if self.chance(0.2) else {"ensures": seen})
        return Claim(stated | self._where(run, pins), runs, self.can_pin_state)

    def true_of_states(self, runs, is_exhaustive):
        """What holds in all these states. It is a guess unless there are no others."""
        states = []
        for run in runs:
            self.runner.go_to(run, self._guards)
            states.append(self.about_state(self.runner.state()))
        column = self.rng.choice(list(zip(*states, strict=True)))
        values, place = [each.value for each in column], column[0].place
        choices = [" || ".join(f"({each})" for each in dict.fromkeys(map(str, column)))]
        choices.append(" || ".join(f"({each})" for each in dict.fromkeys(map(all_of, states))))
        if type(values[0]) is int:
            choices += [f"{place} >= {min(values)}", f"{place} <= {max(values)}"]
        return Claim({"invariant": self.rng.choice(choices)}, tuple(runs), is_exhaustive)

    def summary(self, name):
        """True, but for a few that a run is known to break. None if no call is seen to complete."""
        completed = [(run, end) for run, end in self.samples(name, 4) if end.error is None]
        if not completed:
            return None
        (run, ending), ensures = completed[0], None
        arguments = len(self.runner.function(name).arguments)
        if self.chance(0.45) and self.can_pin_state and not ending.has_chosen:
            pins, outcome = self.inputs(name, run, ending), self.outcome(name, ending)
            before = all_of([*pins[:arguments], f"old({all_of(pins[arguments:])})"])
            ensures = f"({before}) ==> ({all_of(outcome)})"
            if self.chance(0.3):
                ensures = f"!({self.rng.choice(outcome)})"
        return Claim({"call": name, "ensures": ensures}, tuple(run for run, _ in completed))

    def loop_invariants(self, names):
        """Guesses, of which many are false."""
        entries = []
        for name in names:
            loops = [n for n in walk(self.runner.function(name).body) if isinstance(n, For | While)]
            for number, loop in enumerate(loops, 1):
                if (places := _integers_from_outside(loop)) and self.chance(0.6):
                    entry = {"function": name, "number": number}
                    entries.append(entry | {"invariant": self._guess(places)})
        return entries

    def _guess(self, places):
        one, other, number = (
            self.rng.choice(places),
            self.rng.choice(places),
            self.rng.randint(0, 4),
        )
        guesses = ["TRUE", f"{one} * 2 != 1", f"{one} >= 0", f"{one} >= 0", f"{one} >= {other}"]
        guesses += [f"{one} != {number}", f"{one} <= {number}", f"{one} == {number}"]
        return self.rng.choice(guesses)


def _integers_from_outside(loop):
    nodes = list(walk([loop]))
    inner = {node.local for node in nodes if isinstance(node, Declare)}
    inner |= {node.index for node in nodes if isinstance(node, For) and node is not loop}
    numbers = [node for node in nodes if isinstance(getattr(node, "type", None), IntType)]
    names = {n.local.name for n in numbers if isinstance(n, LocalRef) and n.local not in inner}
    return sorted(filter(is_name, names | {n.name for n in numbers if isinstance(n, GlobalRef)}))
