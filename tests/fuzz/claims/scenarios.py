"""From a seed to a case: a program, a command, and claims to put to it."""

import random
import re
from contextlib import suppress
from dataclasses import replace

from tests.fuzz.claims import edits
from tests.fuzz.claims.cases import Case, Claim, function_lines, unedited
from tests.fuzz.claims.machines import explore
from tests.fuzz.claims.product import some_limits
from tests.fuzz.claims.programs import ProgramWriter, repaired
from tests.fuzz.claims.runs import NoSuchRun, Runner
from tests.fuzz.claims.stating import Stater, all_of
from tests.fuzz.programs import with_declarations
from verify.errors import InputError

_FEATURES = {
    "loops": 0.5,
    "recursion": 0.25,
    "exceptions": 0.2,
    "failures": 0.2,
    "ranges": 0.3,
    "constants": 0.25,
    "arbitrary": 0.15,
    "aggregates": 0.15,
    "operators": 0.08,
    "names": 0.5,
    "summaries": 0.45,
    "loop invariants": 0.2,
    "calls": 0.15,
}
_EDITS_TRIED = 6
_PROGRAMS_TRIED = 200


def differ(one, other):
    if one.error is not None or other.error is not None:
        return (one.error is None) != (other.error is None)
    return (one.result, one.after) != (other.result, other.after)


class _Scenario:
    """Raises NoSuchRun where the program is of no use."""

    def __init__(self, rng, features):
        self.rng, self.features, self.claims = rng, features, []
        self.writer = ProgramWriter(rng, features)
        if (text := repaired(self.writer.text)) is None:
            raise NoSuchRun
        self.lines = text.splitlines()
        self.stater = self._stater(self.lines)
        self.names = [function.name for function in self.writer.functions]

    def _stater(self, lines):
        runner = Runner("\n".join(lines) + "\n", self.writer.init)
        stater = Stater(self.rng, runner, self.writer.actions)
        stater.counts_calls = "calls" in self.features
        return stater

    def _subject(self):
        return self.writer.recent(self.names)

    def _case(self, command, lines, **more):
        claims = {f"c{number}": claim for number, claim in enumerate(self.claims)}
        return Case(command, lines, claims, **more)

    def _suite(self, command, lines, **more):
        summaries = []
        if "summaries" in self.features:
            names = [*self.writer.pure, *self.names[: -1 if self.writer.chance(0.8) else None]]
            chosen = [name for name in names if self.writer.chance(0.5)] or names[:1]
            summaries = list(filter(None, map(self.stater.summary, chosen)))
        for at, claim in enumerate(self.claims):
            if "loop invariants" in self.features and self.writer.chance(0.7):
                loops = self.stater.loop_invariants([*self.names, *self.writer.actions])
                self.claims[at] = replace(claim, stated=claim.stated | {"loops": loops})
        return self._case(command, lines, summaries=tuple(summaries), **more)

    def _about_calls(self, names, count, leads=()):
        """The runs that do something different from the rest come first."""
        samples = [(n, *each) for n in names for each in self.stater.samples(n, 6, leads)]
        kinds = {}
        for name, run, ending in samples:
            kind = (
                name,
                ending.error and ending.error.kind,
                ending.calls,
                ending.before == ending.after,
            )
            kinds.setdefault(kind, (name, run, ending))
        rare = sorted(kinds.values(), key=lambda sample: sample[2].error is None)
        rest = [sample for sample in samples if sample not in rare and sample[2].error is None]
        chosen = [*rare, *self.rng.sample(rest, len(rest))][:count]
        self.claims += [self.stater.false_of_call(*sample) for sample in chosen]
        if completed := [sample for sample in samples if sample[2].error is None]:
            with suppress(NoSuchRun):
                self.claims.append(self.stater.true_of_call(*self.rng.choice(completed)))

    def _harness(self, subject, name, is_true=False):
        """A procedure that calls the subject and asserts something of one run, and that run."""
        if not (samples := self.stater.samples(subject, 2, compared=True)):
            raise NoSuchRun
        (run, ending), stater = samples[0], self.stater
        function, header = stater.runner.function(subject), function_lines(self.lines, subject)[0]
        names, count = [local.name for local in function.arguments], function.parameter_count
        call = f"{subject}{'{N}' * count}({', '.join(names[count:])});"
        pins, outcome = stater.inputs(subject, run, ending), stater.outcome(subject, ending, "got1")
        pins = pins if is_true else stater.some(pins)
        check = f"assert {all_of(outcome) if is_true else f'!({stater.happened(outcome)})'};"
        body = [f"{'let got1 = ' * bool(function.result)}{call}", check]
        if ending.error is not None:
            body = ["try", f"    {body[0]}", "catch", "when Stop =>", f"    {check}"]
            body += ["when Fault =>", f"    {check}", "end;"]
        signature = re.split(r" => | recurselimit", header.removeprefix(f"func {subject}"))[0]
        if count and "N" not in signature.partition("(")[2]:
            signature = signature.replace("{N", "(N", 1).replace("}}(", "}, ", 1)
        lines = [f"if !({all_of(pins)}) then return; end;", *body]
        lines = [f"func {name}{signature}", "begin", *(f"    {line}" for line in lines), "end;"]
        return lines, run

    def _add(self, lines):
        """With the declarations that they need, and that the program lacks."""
        needed = with_declarations(lines).splitlines()[: -len(lines)]
        self.lines = [*(line for line in needed if line not in self.lines), *self.lines, *lines]

    def _harnesses(self, count):
        for number in range(count):
            is_true, name = number == 1, f"Check{number}"
            lines, run = self._harness(self._subject(), name, is_true)
            self._add(lines)
            is_exhaustive = is_true and self.stater.can_pin_state
            self.claims.append(Claim({"safe": name, "from": "any"}, (run,), is_exhaustive))

    def calls(self):
        self._about_calls(
            self.names[-3:] if "derived ranges" in self.features else self.names[-2:], 9
        )
        if self.writer.chance(0.4):
            self._harnesses(3)
        return self._suite("prove", unedited("\n".join(self.lines)))

    def machine(self):
        actions = self.writer.actions
        runs, completions, is_all = explore(self.rng, self.stater.runner, actions)
        if completions.keys() != actions.keys():
            raise NoSuchRun
        late = [self.writer.recent(runs) for _ in range(5)]
        self.claims += [self.stater.false_of_state(run) for run in late[1:]]
        self.claims += self.stater.false_of_each_place(runs[-1])
        self.claims.append(self.stater.true_of_states(runs, is_all))
        if len(runs) > 1:
            lemma = self.stater.true_of_states(runs[:-1], False)
            self.claims.append(replace(lemma, runs=tuple(runs)))
        self._about_calls([self.rng.choice([*actions, self._subject()])], 3, late)
        more = {"init": self.writer.init, "action_runs": tuple(completions.values())}
        return self._suite("prove", unedited("\n".join(self.lines)), actions=actions, **more)

    def _edited(self, lines):
        whole = self.lines
        if "getters" in self.features and self.writer.chance(0.7):
            return edits.other_initial_value(self.rng, lines, whole)
        lines = edits.edited(self.rng, lines, whole)
        return edits.edited(self.rng, lines, whole) if self.writer.chance(0.3) else lines

    def _differences(self, name, other, other_name):
        """Runs of `name` with their endings, on which `other_name` of `other` ends otherwise."""
        found = []
        for run, ending in self.stater.samples(name, 5, compared=True):
            with suppress(NoSuchRun):
                found += [(run, ending)] * differ(ending, other.ending(other_name, run))
        return found

    def twins(self):
        """Each function beside an edited copy, which shares its callees."""
        pairs = []
        for number in range(8):
            name, twin = self._subject(), f"Twin{number}"
            lines = function_lines(self.lines, name)
            lines = self._edited(lines) if number else edits.harmlessly_edited(self.rng, lines)
            self._add([lines[0].replace(f"func {name}", f"func {twin}"), *lines[1:]])
            pairs.append((name, twin))
        if (text := repaired("\n".join(self.lines))) is None:
            raise NoSuchRun
        self.stater = self._stater(text.splitlines())
        for name, twin in pairs:
            for sample in self._differences(name, self.stater, twin)[:2]:
                names = self.rng.sample([name, twin], 2)
                self.claims.append(self.stater.false_of_pair(names, *sample))
        for sample in self.stater.samples(pairs[0][0], 1, compared=True):
            self.claims.append(self.stater.true_of_call(pairs[0][0], *sample, twin=pairs[0][1]))
        return self._suite("prove", unedited(text))

    def _revision(self):
        """Edits the program so that runs differ. Gives the old lines, and those runs."""
        old, old_stater = self.lines, self.stater
        for _ in range(_EDITS_TRIED):
            with suppress(InputError, NoSuchRun):
                self.stater = self._stater(lines := self._edited(old))
                found = {name: self._differences(name, old_stater, name) for name in self.names}
                if any(found.values()):
                    self.lines = lines
                    return old, found
        raise NoSuchRun

    def revisions(self):
        if "arbitrary" not in self.features and self.writer.chance(0.12):
            new = edits.harmlessly_edited(self.rng, self.lines)
            self.claims += [Claim({"same": [name, name]}, (), True) for name in self.names]
            return self._case("equiv", edits.diff(self.lines, new))
        if self.writer.chance(0.25):
            self._harnesses(3)
            old = [re.sub(r"assert (!?\(.*);", "pass;", line) for line in self.lines]
            pairs = [({"same": claim.functions * 2}, claim.runs) for claim in self.claims]
            self.claims = [Claim(*pair) for pair in pairs]
            return self._case("equiv", edits.diff(old, self.lines))
        old, differences = self._revision()
        for name, found in differences.items():
            self.claims += [Claim({"same": [name, name]}, (run,)) for run, _ in found[:1]]
        if self.writer.chance(0.15):
            self.lines = edits.with_overload(self.lines, self._subject())
        return self._case("equiv", edits.diff(old, self.lines))

    def edit_after_proof(self):
        old, differences = self._revision()
        for name, found in differences.items():
            self.claims += [self.stater.false_of_call(name, *sample) for sample in found[:4]]
        self.features -= {"loop invariants"}  # An edit renumbers the loops.
        return self._suite("cache", edits.diff(old, self.lines))

    def sweep(self):
        for name in self.names:
            failing = [run for run, ending in self.stater.samples(name, 8) if ending.error]
            self.claims += [Claim({"safe": name}, (run,)) for run in failing[:1]]
        self._harnesses(7)
        return self._case("sweep", unedited("\n".join(self.lines)))


# Each kind of case with its weight, and the features of which it is given one set for certain.
_KINDS = {
    _Scenario.calls: (
        7,
        "",
        "",
        "summaries, layers, exceptions",
        "summaries, recursion",
        "summaries, ranges",
        "summaries, layers, ranges",
        "derived ranges",
    ),
    _Scenario.machine: (4, "machine", "machine, loops", "machine, recursion", "machine, recursion"),
    _Scenario.twins: (3, "", "layers, loops"),
    _Scenario.revisions: (4, "", "layers, loops", "constants, getters"),
    _Scenario.edit_after_proof: (1, "", "constants, getters"),
    _Scenario.sweep: (2, "", "", "layers", "derived ranges"),
}


def case_of(seed, kinds=()):
    """Odd seeds have no search for counterexamples."""
    rng = random.Random(seed)
    (kind,) = rng.choices(list(_KINDS), [weight for weight, *_ in _KINDS.values()])
    kind = getattr(_Scenario, rng.choice(kinds)) if kinds else kind
    certain = set(rng.choice(_KINDS[kind][1:]).split(", ")) - {""}
    for _ in range(_PROGRAMS_TRIED):
        # Beside features that are certain the others are rarer, so that those meet each other.
        odds = 0.5 if certain - {"machine"} else 1
        features = certain | {n for n, share in _FEATURES.items() if rng.random() < share * odds}
        with suppress(NoSuchRun):
            if (case := kind(_Scenario(rng, features))).claims:
                return replace(case, limits=some_limits(rng), searches=seed % 2 == 0)
    raise AssertionError(f"no program with {sorted(certain)} is of use to {kind.__name__}")
