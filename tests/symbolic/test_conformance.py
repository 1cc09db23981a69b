"""The symbolic engine on every public test file that runs: the same ending, or a named gap."""

import json

from tests.symbolic.agreement import Comparison, program_of
from verify.concrete import DynamicError, Machine, main_key
from verify.smt.terms import forget_all
from verify.symbolic.execution import Settings
from verify.symbolic.log import Gap

# docs/limits.md lists these.
WITHOUT_ENCODING = {
    "ASLTypingReference/TypingRule.ApplyBinopTypes.asl": "joining strings",
    "ASLTypingReference/TypingRule.BinopLiterals.strings_labels.asl": "joining strings",
    "ASLTypingReference/TypingRule.ExprEqual.asl": "an array whose length depends on data",
}
# A hundred square roots, each to a thousand digits.
TOO_SLOW = "stdlib/sqrt.asl"


def test_every_program_ends_alike_or_names_what_it_lacks(shared):
    folder = shared / "asl-conformance"
    answers = json.loads((folder / "expected.json").read_text())
    running = (
        n for n, answer in answers.items() if answer["check"] == "accepted" and "exit" in answer
    )
    agreed, gaps = 0, {}
    for name in sorted(set(running) - {TOO_SLOW}):
        forget_all()
        program = program_of((folder / name).read_text())
        try:
            machine = Machine(program)
        except DynamicError:
            continue  # An initial value fails, so there is no state to start from.
        ending = Comparison(program, main_key(program), Settings(passes=64), machine).check()
        if isinstance(ending, Gap):
            gaps[name] = ending.reason
            assert WITHOUT_ENCODING[name] in ending.reason and ending.span.text
        else:
            agreed += 1
    assert (agreed, gaps.keys()) == (402, WITHOUT_ENCODING.keys())
