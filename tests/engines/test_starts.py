"""`from: init`, the `requires` of an encoding and of a summary, and `unchanged_except`."""

from pathlib import Path

import pytest

from tests.engines.suites import check_test, decide_all, write_suite
from verify.errors import InputError

MODEL = """
type Pair of record {low: integer, high: bits(4)};
var n: integer; var at: integer {0..2}; var pairs: array [[3]] of Pair;
func Start() begin n = 5; end;
func Up() begin n = n + 1; end;
func Half(x: integer) => integer begin return x DIVRM 2; end;
func Twice(x: integer) => integer begin return 2 * Half(x); end;
func Move() begin pairs[[at]].high[1] = '1'; at = if at == 0 then 1 else 0; end;
"""


@pytest.fixture
def verdicts(tmp_path):
    def verdicts(claims, encoding="", model=MODEL):
        results = decide_all(write_suite(tmp_path, model, dict(enumerate(claims)), encoding))
        for each in results.values():
            check_test(model, each)
        verdicts.results = list(results.values())
        return " ".join(each.verdict.value for each in results.values())

    return verdicts


@pytest.mark.parametrize("actions", ["", ", actions: [Up]"])
def test_from_init_is_about_the_first_state_alone(verdicts, actions):
    claims = [
        "{from: init, invariant: n == 5}",
        "{from: init, reachable: n == 6}",
        "{from: init, call: Up, ensures: n == 6}",
        "{from: init, call: Twice, ensures: result != n + 1}",
    ]
    assert verdicts(claims, f"{{init: Start{actions}}}") == "proved unreachable proved refuted"


def test_from_init_is_no_lemma(verdicts):
    claims = ["{from: init, invariant: n == 5}", "{call: Up, ensures: n == 6}"]
    assert verdicts(claims, "{init: Start, actions: [Up]}") == "proved refuted"


def test_an_encodings_requires_is_assumed_only_of_any_first_state(verdicts):
    claims = [
        "{from: any, call: Up, ensures: n > 8}",
        "{from: any, call: Up, requires: n < 9, ensures: n == 8}",
        "{from: any, invariant: n > 0}",
        "{call: Up, ensures: n > 8}",
        "invariant: n > 7",
    ]
    encoding = "{init: Start, actions: [Up], requires: n > 7}"
    assert verdicts(claims, encoding) == "proved refuted proved refuted refuted"
    listed = [
        "the first state has n > 7" in [x.text for x in r.assumptions] for r in verdicts.results
    ]
    assert listed == [True, True, True, False, False]


def test_an_encodings_requires_that_nothing_meets_is_vacuous(verdicts):
    claims = ["{from: any, invariant: n == 1}", "{from: any, call: Up, ensures: n == 1}"]
    assert verdicts(claims, "{actions: [Up], requires: n != n}") == "vacuous vacuous"


def test_a_summary_is_not_proved_under_the_encodings_requires(verdicts):
    encoding = "{requires: n > 7, abstract: {Up: {ensures: n > 8}}}"
    verdicts(["{call: Up, ensures: n > 8}"], encoding)
    assert "summary-assumed" in {each.basis.value for each in verdicts.results[0].assumptions}


def test_a_summary_is_used_only_where_its_requires_holds(verdicts):
    claims = [
        "{call: Twice, requires: x >= 0, ensures: result >= 0}",
        "{call: Twice, requires: x < 0, ensures: result <= x && x <= result + 1}",
        "{call: Twice, ensures: result >= 0}",
        "{safe: Twice}",
    ]
    encoding = "{abstract: {Half: {requires: 10 DIVRM (x + 1) >= 0, ensures: result >= 0}}}"
    assert (
        verdicts(claims, encoding.replace("10 DIVRM (x + 1) >= 0", "x >= 0"))
        == "proved proved refuted proved"
    )
    assert "summary-proved" in {each.basis.value for each in verdicts.results[0].assumptions}
    assert not verdicts.results[2].counterexample.pinned
    # One that fails for a negative number is no failure of the caller.
    assert verdicts(claims, encoding) == "proved proved refuted proved"


@pytest.mark.parametrize(
    ("places", "verdict"),
    [
        ("at, pairs", "proved"),
        ("at, pairs[[at]]", "proved"),
        ("pairs[[at]].high[1], at", "proved"),
        ("at, pairs[[at]].high[0]", "refuted"),
        ("at, pairs[[at]].low", "refuted"),
        ("at, pairs[[0]], pairs[[1]]", "refuted"),
        ("pairs", "refuted"),
        ("", "refuted"),
        ("at, pairs[[n]], pairs", "ill-defined"),
    ],
)
def test_unchanged_except_takes_its_indices_from_the_old_state(verdicts, places, verdict):
    assert verdicts([{"call": "Move", "ensures": f"unchanged_except({places})"}]) == verdict


def test_unchanged_except_shows_only_what_it_does_not_except(verdicts):
    verdicts([{"call": "Move", "ensures": "unchanged_except(pairs)"}])
    assert [each.place for each in verdicts.results[0].counterexample.findings[0].values] == ["at"]


@pytest.mark.parametrize("place", ["n + 1", "Half(n)", "old(n)", "x"])
def test_only_a_place_in_a_variable_can_be_excepted(verdicts, place):
    with pytest.raises(InputError, match=r"cannot be (excepted|used inside)"):
        verdicts([{"call": "Twice", "ensures": f"unchanged_except({place})"}])


def test_unchanged_except_gives_way_to_a_users_function(verdicts):
    model = f"{MODEL} pure func unchanged_except(x: integer) => boolean begin return x == x; end;"
    assert verdicts([{"call": "Move", "ensures": "unchanged_except(n)"}], model=model) == "proved"


HALF = """
config WIDE: boolean = FALSE;
pure func Half(x: integer) => integer begin return x DIVRM 2; end;
func F(x: integer) => integer begin return Half(x); end;
"""
KEPT = {"p": {"call": "F", "ensures": "result == x"}}


def test_a_summary_that_never_applies_makes_nothing_vacuous(tmp_path):
    encoding = {"abstract": {"Half": {"requires": "WIDE", "ensures": "result <= x"}}}
    results = decide_all(write_suite(tmp_path, HALF, KEPT, encoding))
    assert results["p"].verdict.value == "refuted"


def test_a_summarys_requires_cannot_call_a_summarised_function(workspace):
    encoding = {"abstract": {"Half": {"requires": "Half(x) >= 0", "ensures": "result >= 0"}}}
    ran = workspace.command("prove", write_suite(Path("s"), HALF, KEPT, encoding))
    assert ran.code == 2 and "cannot call Half, which has a summary" in ran.err
