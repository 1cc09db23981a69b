"""A generated program and a mutant that is seen to differ from it are never proved alike."""

from collections import Counter

from tests.fuzz.choices import compare_choices
from tests.fuzz.programs import Generated
from tests.fuzz.widened import compare_widened
from tests.symbolic.agreement import Disagreement, program_of
from verify.asl.outline import outline
from verify.commands.equiv import compare
from verify.concrete import DynamicError, Machine, OutOfFuel
from verify.driver.options import Options
from verify.equivalence.revisions import Revisions
from verify.errors import InputError
from verify.mutation.mutants import mutants_of
from verify.results import Verdict

_TRIES = 6
_RUNS = 12
_FUEL = 2_000


def _endings(program, runs):
    machine = Machine(program)
    for arguments, state in runs:
        for name, value in state.items():
            machine.write(name, value)
        try:
            yield machine.call("Entry", arguments, _FUEL), [machine.read(name) for name in state]
        except DynamicError:
            yield None


def compare_revisions(seed):
    return _compare_with_mutant(seed) + compare_widened(seed) + compare_choices(seed)


def _compare_with_mutant(seed):
    generated = Generated(seed)
    program, runs = program_of(generated.text), [generated.inputs() for _ in range(_RUNS)]
    endings = list(_endings(program, runs))
    mutants = [m for each in outline(program.sources[0]).subprograms for m in mutants_of(each)]
    for mutant in generated.rng.sample(mutants, min(_TRIES, len(mutants))):
        try:
            changed = program_of(mutant.applied().text)
            if list(_endings(changed, runs)) == endings:
                continue
        except (InputError, OutOfFuel):
            continue
        verdict = compare(Revisions(program, changed), Options(2, 0), ["Entry"]).results[0].verdict
        if verdict is Verdict.PROVED:
            raise Disagreement(f"proved alike with `{mutant.replacement}` at {mutant.span}")
        return Counter([verdict.value])
    return Counter(["no difference seen"])
