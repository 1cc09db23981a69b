"""Small revisions whose ARBITRARYs have computed bounds, run with every input and every choice.

A function that is proved alike must have the same set of endings in both, on each input.
"""

from collections import Counter
from itertools import product
from random import Random

from tests.symbolic.agreement import Disagreement, program_of
from verify.commands.equiv import compare
from verify.concrete import DynamicError, Hooks, Machine
from verify.core.shapes import shape_of, values_of
from verify.driver.options import Options
from verify.equivalence.revisions import Revisions
from verify.results import Verdict
from verify.smt.tactics import Tactic

_CALLEES = """
func Upto(k: integer {0..2}) => integer begin return ARBITRARY: integer {0..k}; end;
func From(k: integer {0..2}) => integer begin return ARBITRARY: integer {k..1}; end;
func Wide{N}() => bits(N) begin return ARBITRARY: bits(N); end;
"""
# In each, @ is a bound.
_TERMS = [
    "Upto(@)",
    "Upto(@)",
    "From(@)",
    "UInt(Wide{@}())",
    "(ARBITRARY: integer {0..@})",
    "UInt(ARBITRARY: bits(@))",
    "(if a == 0 then Upto(@) else b)",
    "(ARBITRARY: array [[2]] of integer {0..@})[[1]]",
]
_BOUNDS = ["a", "b", "0", "1", "2"]
_JOINS = ["{} + {}", "{} - {}", "Min({}, {})", "if {} > 0 then {} else 0", "{1} + {0}"]


def revisions_of(seed):
    random = Random(seed)
    choices = _TERMS, _BOUNDS, _TERMS, _BOUNDS, _JOINS
    old = [random.choice(each) for each in choices]
    new, at = [*old], random.choice((0, 1, 1, 2, 3, 3, 4))
    new[at] = random.choice(choices[at])
    for (first, x, second, y, join), suffix in (old, ""), (new, " + 0"):
        result = join.format(first.replace("@", x), second.replace("@", y))
        signature = "(a: integer {0..2}, b: integer {0..2}) => integer"
        yield f"{_CALLEES}func Entry{signature} begin return ({result}){suffix}; end;\n"


class _Scripted(Hooks):
    """Makes the choices of `script`, and past its end the first, noting the others."""

    def begin(self, script):
        self._script, self._made, self.others = script, [], []

    def arbitrary(self, node, default, bounds):
        if len(self._made) < len(self._script):
            value = self._script[len(self._made)]
        else:
            given = iter(bounds)
            value, *rest = values_of(shape_of(node.type, lambda _: next(given)))
            self.others += [[*self._made, each] for each in rest]
        self._made.append(value)
        return value


def _endings(text):
    machine, found = Machine(program_of(text), hooks=(hooks := _Scripted())), set()
    for arguments in product(range(3), repeat=2):
        scripts = [[]]
        while scripts:
            hooks.begin(scripts.pop())
            try:
                found.add((arguments, machine.call("Entry", arguments)))
            except DynamicError:
                found.add((arguments, None))
            scripts += hooks.others
    return found


def compare_choices(seed):
    before, after = revisions_of(seed)
    revisions = Revisions(program_of(before), program_of(after))
    without = (Tactic.CONCRETE_RUNS,) * (seed % 2)  # An early refutation would mask a wrong proof.
    (result,) = compare(revisions, Options(2, 0, without=without), ["Entry"]).results
    if result.verdict is Verdict.ERROR:
        raise Disagreement(f"a fault in comparing:\n{result.reason}\n{before}\n{after}")
    if result.verdict is Verdict.PROVED and (apart := _endings(before) ^ _endings(after)):
        raise Disagreement(f"only one of these can end as {apart.pop()}:\n{before}\n{after}")
    return Counter([f"choices, {result.verdict.value}"])
