import pytest

from verify.asl import load_program
from verify.core.nodes import Local
from verify.core.weights import Weights
from verify.counterexample.replay import Replayer
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Abstraction
from verify.kernel.theory import Conjecture
from verify.kernel.transition_system import TransitionSystem
from verify.results import Kind
from verify.smt.budget import Budget
from verify.smt.portfolio import Portfolio, Sat
from verify.smt.solvers import Z3
from verify.source import Source
from verify.suite.system import Claim, System
from verify.symbolic.havoc import hidden_calls

SPEC = """
type Pair of record {left: integer, right: integer};
type Trouble of exception {-};
var pair: Pair;
var table: array [[4]] of integer;
var other: integer;
func Note() begin pass; end;
func Read(x: integer) => integer {0..3} begin return if x > other then 1 else 0; end;
func Write() begin pair.left = 1; table[[0]] = 1; Note(); end;
func Toss() => boolean begin return ARBITRARY: boolean; end;
func Raise() begin throw Trouble {-}; end;
func Deep(n: integer) recurselimit 3 begin if n > 0 then Back(n - 1); end; end;
func Back(n: integer) begin Deep(n); end;
"""
HELPERS = frozenset({"Read", "Write", "Toss", "Raise", "Back"})


def find(body, *, safe=HELPERS, revealed=(), ensures=None, twin=None):
    """The hidden calls of a run that breaks the claim about F, or None if there is no such run."""
    text = f"{SPEC} func F(x: integer, y: integer) begin {body} end;"
    text += f"func G(x: integer, y: integer) begin {twin or 'pass;'} end;"
    program = load_program([Source("spec.asl", text)])
    system, function = System(program), program.function("F")
    claim = Claim(Kind.SAFE, True, (function,))
    if ensures:
        scope: list[Local] = list(function.arguments)
        condition = program.parse_contract(Source("claim", ensures), scope, after_call=True)
        claim = Claim(Kind.ENSURES, True, (function,), condition=condition)
    if twin:
        claim = Claim(Kind.SAME, True, (function, program.function("G")))
    abstraction = Abstraction(hidden=(HELPERS | {"F", "G"}).difference(revealed))
    conjecture, portfolio = (
        Conjecture(Replayer(system), claim, safe=frozenset(safe)),
        Portfolio(Z3(), Budget(60)),
    )
    unrolling = TransitionSystem(conjecture, abstraction, True, portfolio)
    answer = portfolio.solve(unrolling.formula(0, Goal.TARGET, gaps=True))
    if not isinstance(answer, Sat):
        return None
    return hidden_calls(unrolling.probe(0).calls[0].log, answer.model)


def test_a_hidden_callee_may_fail_unless_it_is_known_to_be_safe():
    assert find("- = Read(x);", safe=()) == ["Read"]
    assert find("- = Read(x);") is None
    assert find("if x != x then - = Read(x); end;", safe=()) is None


def test_revealing_a_callee_removes_the_runs_that_its_body_rules_out():
    assert find("let r = Read(x); assert r <= 1;") == ["Read"]
    assert find("let r = Read(x); assert r <= 1;", revealed=["Read"]) is None


@pytest.mark.parametrize(
    ("body", "holds"),
    [
        ("let r = Read(x); assert r <= 3;", True),
        ("let a = Read(x); let b = Read(y); assert x == y ==> a == b;", True),
        ("let a = Read(x); other = y; let b = Read(x); assert a == b;", False),
        ("let a = Toss(); let b = Toss(); assert a == b;", False),
        ("let a = pair.right + other; Write(); assert a == pair.right + other;", True),
        ("let a = pair.left; Write(); assert a == pair.left;", False),
        ("let a = table[[0]]; Write(); assert a == table[[0]];", False),
        ("try Raise(); catch when Trouble => assert FALSE; end;", False),
        ("Deep(5);", False),
        ("Deep(2);", True),
    ],
)
def test_only_types_effects_and_determinism_are_known(body, holds):
    assert (find(body) is None) == holds


def test_a_hidden_callee_keeps_its_nested_calls():
    assert find("Write();", ensures="!called(Note)") == ["Write"]
    assert find("Write();", ensures="called(Write)") is None
    assert find("- = Read(x);", ensures="!called(Note)") is None


@pytest.mark.parametrize(
    ("body", "twin", "alike"),
    [
        ("other = Read(x + 0); Write();", "let r = Read(x); other = r; Write();", True),
        ("- = Read(x);", "- = Read(y);", False),
        ("- = Read(x);", "pass;", False),
        ("if Toss() then other = 1; end;", "if !Toss() then return; end; other = 1;", True),
        ("let a = Toss(); let b = Toss(); if a != b then other = 1; end;",
         "- = Toss(); - = Toss();", False),
    ],
)  # fmt: skip
def test_two_runs_share_the_outcomes_of_matching_calls(body, twin, alike):
    assert (find(body, twin=twin, safe=()) is None) == alike


def test_a_weight_counts_callees_loops_and_recursion():
    loop = "func Often() begin for i = 0 to 9 do Write(); end; end;"
    weigh = Weights(load_program([Source("spec.asl", SPEC + loop)])).of_function
    assert weigh("Note") < weigh("Write") < weigh("Often") / 2
    assert weigh("Often") < weigh("Deep") == weigh("Back")
