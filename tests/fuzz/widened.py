"""Small revisions whose records and enumerations differ, tried on every input that both have.

A function that is proved alike, or that `equiv` passes over, must end alike on each.
"""

from collections import Counter
from itertools import product
from random import Random
from typing import NamedTuple

from tests.symbolic.agreement import Disagreement, program_of
from verify.commands.equiv import compare
from verify.concrete import DynamicError, Machine
from verify.driver.options import Options
from verify.equivalence.revisions import Revisions
from verify.results import Verdict

_CHOICE = "ARBITRARY: Mode"
# In each, @ is a label. A function may use the rows of those that come before it too.
_STATEMENTS = {
    "Leaf": [
        "if e == @ then e = @; end;",
        "case e of when @ => e = @; otherwise => pass; end;",
        "case e of when A => e = @; when B => pass; end;",
        "assert e != @;",
        "M = e;",
        "e = G.e;",
        "G.a = 1;",
        "if G.a == 0 then e = @; end;",
        "if G.a > 1 then M = @; end;",
        "if e IN {@, @} then G.e = M; end;",
        "if TRUE then var fresh: Mode; e = fresh; end;",
        "if TRUE then var fresh: Cell; G = fresh; end;",
        "if TRUE then var row: array [[2]] of Cell; row[[1]] = G; G = row[[G.a]]; end;",
        "G = Cell {a = 0, e = e$};",
        "e = FIRST;",
    ],
    "Middle": ["e = Leaf(e);", "e = Leaf(@);", "M = @; e = Leaf(A);", "e = Leaf(M);"] * 3,
    "Entry": ["e = Middle(e);", "e = Middle(@);"] * 4,
}
_WITH_FLAG = ["G.flag = TRUE;", "if G.flag then e = @; end;", "if G.flag then pass; end;"]
_WITH_WIDER = ["G.a = 2;"]


class Side(NamedTuple):
    labels: list[str]
    has_flag: bool
    most: int

    def text(self, bodies):
        fields = [f"a: integer {{0..{self.most}}}", "e: Mode"]
        fields[self.most - 1 : self.most - 1] = ["flag: boolean"] * self.has_flag
        text = f"type Mode of enumeration {{{', '.join(self.labels)}}};\n"
        text += f"type Cell of record {{{', '.join(fields)}}};\n"
        text += "var G: Cell; var M: Mode; let FIRST: Mode = A;\n"
        for name, body in bodies.items():
            lines = "\n  ".join(body).replace("$", ", flag = FALSE" * self.has_flag)
            text += f"func {name}(given: Mode) => Mode begin var e = given;\n  {lines}\n"
            text += "  return e;\nend;\n"
        return text


def revisions_of(seed):
    """Each side, and its text."""
    random = Random(seed)

    def labels():
        own = ["A", "B", *random.sample("CDE", random.choice((0, 0, 1, 2)))]
        return random.sample(own, len(own)) if random.random() < 0.25 else own

    def statement(choices, labels):
        first, *rest = random.choice(choices).split("@")
        return first + "".join(random.choice(labels) + part for part in rest)

    old = Side(labels(), False, 1)
    new = Side(labels(), random.random() < 0.6, random.choice((1, 1, 2)))
    shared, usable, before, after = [x for x in old.labels if x in new.labels], [], {}, {}
    for name, own in _STATEMENTS.items():
        usable += own
        body = [statement(usable, shared) for _ in range(random.randint(1, 3))]
        body = [f"e = {_CHOICE};"] * (name == "Entry" and random.random() < 0.2) + body
        before[name], after[name] = [*body], [*body]
        novel = _WITH_FLAG * new.has_flag + _WITH_WIDER * (new.most > 1)
        for side, edited, choices in ((old, before, usable), (new, after, usable + 3 * novel)):
            if random.random() < 0.3:
                edited[name].insert(random.randint(0, len(body)), statement(choices, side.labels))
    return (old, old.text(before)), (new, new.text(after))


def _machines(side, text):
    """One for each value that the ARBITRARY can take."""
    texts = {text.replace(_CHOICE, label) for label in side.labels}
    return [Machine(program_of(each)) for each in sorted(texts)]


def _endings(machines, key, argument, mode, cell):
    for machine in machines:
        machine.write("M", mode)
        machine.write("G", {name: cell[name] for name in machine.read("G")})
        try:
            result, after = machine.call(key, [argument]), machine.read("G")
            yield result, machine.read("M"), after["a"], after["e"]
        except DynamicError:
            yield None


def compare_widened(seed):
    (old, before), (new, after) = revisions_of(seed)
    run = compare(Revisions(program_of(before), program_of(after)), Options(2, 0))
    verdicts = {each.id: each.verdict for each in run.results}
    folded = {key for each in run.results if each.impact for key in each.impact.callers}
    shared = [label for label in old.labels if label in new.labels]
    sides, tally = (_machines(old, before), _machines(new, after)), Counter()
    for key in _STATEMENTS:
        verdict = verdicts.get(key, Verdict.UNKNOWN if key in folded else None)
        tally[f"widened, {verdict.value if verdict else 'passed over'}"] += 1
        if verdict is Verdict.ERROR:
            raise Disagreement(f"a fault in comparing {key}:\n{run.results}")
        inputs = product(shared, shared, shared, (0, 1), (False, True))
        for argument, mode, e, a, flag in inputs if verdict in (Verdict.PROVED, None) else ():
            given = key, argument, mode, {"a": a, "e": e, "flag": flag}
            if set(_endings(sides[0], *given)) != set(_endings(sides[1], *given)):
                raise Disagreement(f"{given} tells these apart:\n{before}\n{after}")
    return tally
