"""Summaries under `abstract:`: what they give, what they hide, and how each is listed."""

from verify.results import Basis

MODEL = """
var total: integer = 0; var other: integer = 0;
func Note() begin pass; end;
func Double(n: integer) => integer begin return 2 * n; end;
func Peek() => integer begin return total; end;
func Coin() => boolean begin return ARBITRARY: boolean; end;
func Add(n: integer) begin assert n != 9; total = total + Abs(n); Note(); end;
func Twice(n: integer) => boolean begin return Double(n) == Double(n); end;
func Around(n: integer) => boolean begin let was = Peek(); Add(n); return was == Peek(); end;
func Flips() => boolean begin return Coin() == Coin(); end;
func Use(n: integer) => integer begin Add(n); return Double(n); end;
"""


def on(function, condition):
    return {"call": function, "ensures": condition}


def assumptions(result):
    return [each for each in result.assumptions if each.basis is not Basis.NOT_SHOWN_SAFE]


def listed(result):
    return {each.subject: each.basis for each in assumptions(result)}


def test_equal_inputs_give_equal_results_only_without_arbitrary(expect):
    expect(
        MODEL,
        "abstract: {Double: {}, Peek: {}, Coin: {}}",
        proved=on("Twice", "result"),
        refuted_state=on("Around", "result"),
        refuted_choice=on("Flips", "result"),
    )


def test_by_default_a_summary_changes_what_its_body_can(expect):
    expect(
        MODEL,
        "abstract: {Add: {}}",
        proved=on("Use", "unchanged(other)"),
        refuted=on("Use", "unchanged(total)"),
        refuted_nested_call=on("Use", "!called(Note)"),
        proved_call=on("Use", "calls(Add) == 1"),
    )


def test_a_summary_is_listed_as_proved_or_as_assumed(expect):
    def notes(**abstract):
        results = expect(MODEL, {"abstract": abstract}, proved=on("Use", "unchanged(other)"))
        return [(each.basis, each.text) for each in assumptions(results["proved"])]

    assert notes(Double={"ensures": "result == n + n"})[0][0] is Basis.SUMMARY_PROVED
    assert notes(Double={"ensures": "result > n"})[0][0] is Basis.SUMMARY_ASSUMED
    assert notes(Add={"ensures": "total >= old(total)"}) == [
        (Basis.SUMMARY_ASSUMED, "summary, proved against its body but assumed not to fail")
    ]
    assert notes(Add={"modifies": []}) == [
        (Basis.SUMMARY_ASSUMED, "summary, assumed, and assumed not to fail")
    ]


def test_a_summary_that_a_property_cannot_reach_is_not_listed(expect):
    results = expect(MODEL, "abstract: {Add: {}}", proved=on("Twice", "result"))
    assert listed(results["proved"]) == {}


def test_a_summary_that_nothing_can_meet_is_vacuous(expect):
    expect(
        MODEL,
        "abstract: {Double: {ensures: result > n && result < n}}",
        vacuous=on("Use", "FALSE"),
        proved=on("Add", "unchanged(other)"),
    )


def test_an_assumption_does_not_hide_an_earlier_error(expect):
    expect(MODEL, "abstract: {Double: {ensures: n != 9}}", refuted="safe: Use")


def test_a_summary_that_cannot_be_evaluated_proves_nothing(expect):
    encoding = "abstract: {Double: {ensures: result == 2 * n && 1 DIVRM n >= 0}}"
    expect(MODEL, encoding, unknown=on("Use", "n > 0"))


def test_a_refutation_says_which_answers_it_rests_on(expect):
    result = expect(MODEL, "abstract: {Double: {}}", refuted=on("Use", "result != 1"))["refuted"]
    assert any("Double" in text for text in result.counterexample.pinned)


def test_an_action_that_a_summary_keeps_from_completing_lists_it(expect):
    asl = MODEL + "func Step() begin let four = Double(2); assert four == 4; end;"
    encoding = "{actions: [Step], abstract: {Double: {ensures: result == 5}}}"
    results = expect(asl, encoding, vacuous="invariant: total == 0")
    assert listed(results["vacuous"]) == {"Double": Basis.SUMMARY_ASSUMED}


def test_a_start_that_fails_lists_the_config_behind_it(expect):
    asl = MODEL + "config D: integer = 1; let SHARE = 8 DIV D;"
    encoding = "{config: {D: 3}, abstract: {Double: {}}}"
    results = expect(asl, encoding, vacuous="safe: Use")
    assert listed(results["vacuous"]) == {"D": Basis.CONFIG}
