"""Only the kernel says that a claim holds, and it stays small enough to read."""

import ast
from pathlib import Path

import pytest

import verify
from verify.kernel.theorem import Ledger, Name, Relation, Role, Ruling, Theorem
from verify.results import Verdict

PACKAGE = Path(verify.__file__).parent
VERDICTS = ("PROVED", "UNREACHABLE", "VACUOUS", "without_trace")
MAKERS = ("Theorem", "Ruling", "rule")


def claims_of_authority(text):
    """The lines that make a theorem, or that use such a verdict other than to compare with it."""
    tree = ast.parse(text)
    tests = (n for n in ast.walk(tree) if isinstance(n, ast.Compare | ast.MatchValue))
    compared = {inner for node in tests for inner in ast.walk(node)}
    return [
        node.lineno
        for node in ast.walk(tree)
        if (isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in MAKERS)
        or (
            isinstance(node, ast.Attribute)
            and node.attr in VERDICTS
            and node not in compared
            and ast.unparse(node.value) not in ("ClauseStatus", "ErrorKind")
        )
    ]


def test_nothing_else_makes_a_proof():
    others = (p for p in PACKAGE.rglob("*.py") if "kernel" not in p.parts and p.stem != "results")
    found = {str(p.relative_to(PACKAGE)): claims_of_authority(p.read_text()) for p in others}
    assert {path: lines for path, lines in found.items() if lines} == {}
    assert claims_of_authority("a = Verdict.PROVED\nb = a is Verdict.PROVED\nTheorem()") == [1, 3]
    with pytest.raises(TypeError):
        Ruling(Verdict.PROVED, None, (), (), (), object())


def test_it_is_small():
    assert sum(len(p.read_text().splitlines()) for p in PACKAGE.glob("kernel/*.py")) < 1500


@pytest.mark.parametrize(
    ("needs", "inductive", "stands"),
    [
        ({"a": "b", "b": ""}, "", True),
        ({"a": "b"}, "a", False),
        ({"a": "a"}, "", False),
        ({"a": "b", "b": "a"}, "", False),
        ({"a": "b", "b": "a"}, "b", True),
        ({"a": "b", "b": "c", "c": "b"}, "a", False),
    ],
)
def test_a_circle_must_pass_through_an_earlier_state(needs, inductive, stands):
    names, ledger = {letter: Name(Role.PROPERTY, letter) for letter in "abc"}, Ledger()
    for own, others in needs.items():
        needed = tuple(names[letter] for letter in others)
        ledger.add([Theorem(names[own], Relation.HOLDS, needed, own in inductive)])
    assert bool(ledger.support(names["a"])) == stands
