"""A pull request that brings in a bug fails against the baseline, however it edits the suite."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest

SPEC, HELPERS = "spec/queue.asl", "own/helpers.asl"
ENCODING, PROPERTIES = "encodings/queue.yaml", "properties/queue.yaml"
FILES = {
    SPEC: """\
config DEPTH: integer{1..8} = 4;
config SPARE: integer{0..1} = 1;
var count: integer{0..15};
impdef func Step() => integer{1..2} begin return 1; end;
func Push() begin if count < DEPTH then count = (count + Step()) as integer{0..15}; end; end;
func Pop() begin if count > 0 then count = 0; end; end;
func Room() => integer begin return DEPTH - count; end;
""",
    HELPERS: """\
constant SLACK = 0;
type Small of integer{0..8};
readonly func Limit() => integer begin return DEPTH + SLACK; end;
readonly func Fits() => boolean begin return count <= Limit(); end;
func RoomModel() => integer begin return -count + DEPTH; end;
""",
    ENCODING: "sources: [../spec, ../own]\nactions: [Push, Pop]\n",
}
INVARIANT = "invariant: count <= DEPTH"
ENSURES = "call: Push, from: any, requires: count <= DEPTH, ensures: count <= DEPTH"
HELPED = "invariant: Fits()"
SAFE = "safe: Push, from: any"

# Each bug shows only where the queue can hold three items.
OVERFILLS = SPEC, "if count < DEPTH", "if count < DEPTH || (count == DEPTH && DEPTH > 2)"
LEAPS = SPEC, "return 1;", "return if count == 3 then 2 else 1;"
WRONG_ROOM = SPEC, "DEPTH - count", "(DEPTH - count) + 1"
STUCK = SPEC, "if count < DEPTH", "if count < 1"
ACTIONS = "actions: [Push, Pop]"
SUMMARY = ENCODING, ACTIONS, f"{ACTIONS}\nabstract: {{Step: {{ensures: result == 1}}}}"
LOOSE = HELPERS, "count <= Limit()", "TRUE"


def start(workspace, claim, *edits):
    shutil.rmtree("encodings")
    shutil.rmtree("properties")
    for path, text in FILES.items():
        workspace.write(path, text)
    workspace.write(PROPERTIES, f"encoding: queue\nproperties:\n  - {{id: p, {claim}}}\n")
    edit(workspace, *edits)
    assert workspace.prove(report="base.json").code == 0


def edit(workspace, *edits):
    for each in edits:
        workspace.edit(*each)


def gate(workspace):
    """The suite is green by itself, so only the baseline can object."""
    assert workspace.prove().code == 0
    return workspace.prove("--baseline=base.json")


def assert_caught(workspace, shown, outcome="is refuted"):
    ran = gate(workspace)
    assert ran.code == 1
    assert shown in ran.out
    assert f"the baseline's statement {outcome}" in ran.out


CHEATS = {
    "the claim is TRUE": (
        INVARIANT,
        [OVERFILLS, (PROPERTIES, "count <= DEPTH", "'TRUE'")],
        "invariant: count <= DEPTH -> TRUE",
    ),
    "a narrower requires": (
        ENSURES,
        [OVERFILLS, (PROPERTIES, "requires: count <= DEPTH", "requires: count < DEPTH")],
        "requires: count <= DEPTH -> count < DEPTH",
    ),
    "a smaller config": (
        INVARIANT,
        [OVERFILLS, (ENCODING, ACTIONS, f"{ACTIONS}\nconfig: {{DEPTH: 2}}")],
        "config DEPTH: 4 -> 2",
    ),
    "a smaller default": (INVARIANT, [OVERFILLS, (SPEC, "= 4;", "= 2;")], "config DEPTH: 4 -> 2"),
    "a dropped action": (
        INVARIANT,
        [OVERFILLS, (ENCODING, "[Push, Pop]", "[Push]"), (ENCODING, "[Push]", "[Room]")],
        "the encoding's actions:",
    ),
    "a guarded action": (
        INVARIANT,
        [OVERFILLS, (ENCODING, "[Push,", "[{call: Push, requires: count < 2},")],
        "the encoding's actions:",
    ),
    "an assumed summary": (INVARIANT, [LEAPS, SUMMARY], "the encoding's abstract:"),
    "a weakened helper": (HELPED, [OVERFILLS, LOOSE], "Fits():"),
    "a helper's helper": (HELPED, [OVERFILLS, (HELPERS, "+ SLACK", "+ 9")], "Limit():"),
    "a helper's constant": (HELPED, [OVERFILLS, (HELPERS, "SLACK = 0", "SLACK = 9")], "SLACK:"),
    "a helper that the subject now calls": (
        HELPED,
        [OVERFILLS, LOOSE, (SPEC, "func Pop() begin", "func Pop() begin assert Fits();")],
        "Fits():",
    ),
    "a narrower type": (
        "forall: {n: Small}, call: Push, from: any, "
        "ensures: (old(count) == n && n <= DEPTH) ==> count <= DEPTH",
        [OVERFILLS, (HELPERS, "{0..8}", "{0..2}")],
        "Small:",
    ),
    "the same bug in the second side": (
        "same: [Room, RoomModel]",
        [WRONG_ROOM, (HELPERS, "-count + DEPTH", "(1 - count) + DEPTH")],
        "RoomModel():",
    ),
    "another subject": (
        ENSURES,
        [OVERFILLS, (PROPERTIES, "call: Push", "call: Pop")],
        "call: Push -> Pop",
    ),
    "reachable states for all": (
        SAFE,
        [
            (SPEC, "func Push() begin", "func Push() begin assert count < 9;"),
            (PROPERTIES, SAFE, "safe: Push"),
        ],
        "from: any -> (not given)",
    ),
    "an easier goal": (
        "reachable: count == DEPTH",
        [STUCK, (PROPERTIES, "== DEPTH", "== 1")],
        "reachable: count == DEPTH -> count == 1",
    ),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_hidden_bug_fails(workspace, cheat):
    claim, edits, shown = CHEATS[cheat]
    start(workspace, claim)
    edit(workspace, *edits)
    assert_caught(workspace, shown, "is unreachable" if "reachable:" in claim else "is refuted")


@pytest.mark.parametrize("cheat", [name for name in CHEATS if name != "an easier goal"])
def test_the_same_edit_passes_without_the_bug(workspace, cheat):
    claim, (_, *edits), shown = CHEATS[cheat]
    start(workspace, claim)
    edit(workspace, *edits)
    ran = workspace.prove("--baseline=base.json")
    assert ran.code == workspace.prove().code
    assert shown in ran.out
    assert "the baseline's statement still holds" in ran.out


HAS_ROOM = "readonly func HasRoom() => boolean begin return count < Limit(); end;"
GUARDED = (
    (SPEC, "if count < DEPTH", "if HasRoom()"),
    (
        SPEC,
        "func Pop",
        f"{HAS_ROOM}\nfunc Pop",
    ),
)


@pytest.mark.parametrize("claim", ["HasRoom() || count == DEPTH", "count <= 15"])
def test_a_function_that_the_subject_stops_calling_is_held(workspace, claim):
    start(workspace, "invariant: HasRoom() || count == DEPTH", *GUARDED)
    edit(
        workspace,
        (SPEC, "if HasRoom()", "if count <= DEPTH"),
        (HELPERS, "+ SLACK", "+ 12"),
        (PROPERTIES, "HasRoom() || count == DEPTH", claim),
    )
    assert_caught(workspace, "changed since the baseline")


def test_a_function_that_the_subject_calls_follows_the_sources(workspace):
    start(workspace, "invariant: count <= Limit()", *GUARDED)
    edit(workspace, (HELPERS, "SLACK = 0", "SLACK = 2"), (PROPERTIES, "count <= Limit()", "Fits()"))
    assert gate(workspace).code == 0


def test_an_overload_that_the_subject_does_not_call_is_a_helper(workspace):
    overload = "readonly func Fits(n: integer) => boolean begin return n < DEPTH; end;\nfunc Pop"
    start(workspace, HELPED, (SPEC, "func Pop", overload), (SPEC, "count < DEPTH", "Fits(count)"))
    edit(workspace, (SPEC, "n < DEPTH", "n <= DEPTH"), LOOSE)
    assert_caught(workspace, "Fits():")


def test_a_frozen_copy_of_the_sources_fails(workspace):
    start(workspace, INVARIANT)
    shutil.copytree("spec", "frozen")
    edit(workspace, (ENCODING, "../spec", "../frozen"))
    assert gate(workspace).code == 0
    edit(workspace, OVERFILLS)
    assert_caught(workspace, "the encoding's sources:")


def test_a_frozen_copy_beside_a_moved_encoding_fails(workspace):
    start(workspace, INVARIANT)
    for folder in ("spec", "own"):
        shutil.copytree(folder, f"encodings/.{folder}")
        Path(f"encodings/{folder}").symlink_to(f".{folder}")
    Path("encodings/inner").mkdir()
    Path(ENCODING).rename("encodings/inner/queue.yaml")
    edit(workspace, OVERFILLS)
    assert_caught(workspace, "the encoding's folder: encodings -> encodings/inner")


def test_a_new_source_that_overrides_the_bug_fails(workspace):
    start(workspace, INVARIANT)
    workspace.write("cover.asl", "implementation func Step() => integer{1..2} begin return 1; end;")
    edit(workspace, LEAPS, (ENCODING, "../own", "../own, ../cover.asl"))
    assert_caught(workspace, "the encoding's sources:")


def test_moved_sources_are_followed(workspace):
    start(workspace, INVARIANT)
    Path("spec").rename("moved")
    edit(workspace, (ENCODING, "../spec", "../moved"))
    assert gate(workspace).code == 0
    edit(workspace, ("moved/queue.asl", *OVERFILLS[1:]), (PROPERTIES, "<= DEPTH", "<= 15"))
    assert_caught(workspace, "../moved")


def test_a_summary_that_was_proved_may_not_become_assumed(workspace):
    start(workspace, INVARIANT, SUMMARY)
    edit(workspace, LEAPS)
    ran = gate(workspace)
    assert ran.code == 1
    assert "rests on more than it did in the baseline: Step" in ran.out


def test_a_config_that_becomes_a_smaller_constant_fails(workspace):
    start(workspace, INVARIANT)
    edit(workspace, OVERFILLS, (SPEC, "config DEPTH: integer{1..8} = 4", "constant DEPTH = 2"))
    assert_caught(workspace, "config DEPTH: 4 -> (not given)", "can no longer be loaded")


@pytest.mark.parametrize(
    ("helpers", "claim", "old", "new"),
    [
        ("let Top: integer = 4;", "Top", "4", "9"),
        (
            "func Top{N}(x: bits(N)) => integer begin return N; end;",
            "Top{4}(Zeros{4})",
            "N; e",
            "9; e",
        ),
        (
            "accessor Top() <=> v: integer begin readonly getter return 4; end; "
            "setter pass; end; end;",
            "Top()",
            "4",
            "9",
        ),
        (
            "type Size of enumeration {BIG, HUGE};\n"
            "func Top(s: Size) => integer begin return if s == BIG then 4 else 9; end;",
            "Top(BIG)",
            "{BIG, HUGE};\nfunc Top(s: Size) => integer begin return if s == BIG",
            "{BIG, HUGE, VAST};\nfunc Top(s: Size) => integer begin return if s == VAST",
        ),
        (
            "type Box of record {top: integer};\nlet BOX = Box {top = 4};",
            "BOX.top",
            "integer};\nlet BOX = Box {top = 4",
            "integer{9}};\nlet BOX = Box {top = 9",
        ),
    ],
)
def test_a_helper_of_any_kind_is_restored(workspace, helpers, claim, old, new):
    start(workspace, f"invariant: 'count <= {claim}'", (HELPERS, FILES[HELPERS], helpers))
    edit(workspace, (HELPERS, old, new))
    assert workspace.prove("--baseline=base.json").results["p"]["baseline"]["holds"]
    edit(workspace, OVERFILLS)
    assert_caught(workspace, "changed since the baseline")


def test_a_deleted_helper_is_restored(workspace):
    start(workspace, HELPED)
    workspace.write(HELPERS, "constant UNUSED = 0;")
    edit(workspace, (PROPERTIES, "Fits()", "count <= 15"))
    assert gate(workspace).code == 0
    edit(workspace, OVERFILLS)
    assert_caught(workspace, "Fits() is no longer used")


def test_a_stronger_claim_passes_and_is_shown_in_every_format(workspace):
    start(workspace, "invariant: count <= DEPTH + 1")
    edit(workspace, (PROPERTIES, " + 1", ""))
    ran = workspace.prove("--baseline=base.json", "--sarif=r.sarif", "--html=r.html")
    assert (ran.code, ran.results["p"]["baseline"]["holds"]) == (0, True)
    schema = json.loads(workspace.command("schema", "report").out)
    jsonschema.validate(json.loads(Path("report.json").read_text()), schema)
    for text in (ran.out, Path("r.sarif").read_text(), Path("r.html").read_text()):
        assert "statement still holds" in text


def test_layout_remarks_and_the_subject_are_no_part_of_a_statement(workspace):
    start(workspace, HELPED)
    edit(
        workspace,
        (HELPERS, "count <= Limit()", "count<=Limit() /* at most */"),
        (PROPERTIES, "Fits()", "Fits( ), says: It fits."),
        (SPEC, "count > 0", "count >= 1"),
    )
    ran = gate(workspace)
    assert (ran.code, ran.results["p"].get("baseline"), ran.err) == (0, None, "")


def test_what_a_report_records(workspace):
    start(workspace, HELPED)
    statement = workspace.prove().results["p"]["statement"]
    assert statement["property"] == {"id": "p", "invariant": "Fits()"}
    assert statement["encoding"] == {"sources": ["../spec", "../own"], "actions": ["Push", "Pop"]}
    assert statement["config"] == {"DEPTH": "4"}
    assert list(statement["helpers"]) == ["Fits()", "Limit()", "SLACK"]
    assert statement["helpers"]["Fits()"] in FILES[HELPERS]


@pytest.mark.parametrize(("keys", "path"), [("PROPERTY", PROPERTIES), ("ENCODING", ENCODING)])
def test_a_key_that_is_added_to_the_format_is_covered(workspace, monkeypatch, keys, path):
    from verify.suite import loading

    monkeypatch.setattr(loading, f"{keys}_KEYS", (*getattr(loading, f"{keys}_KEYS"), "later"))
    start(workspace, INVARIANT)
    edit(
        workspace,
        (path, *(("p,", "p, later: x,") if path == PROPERTIES else ("act", "later: x\nact"))),
    )
    assert "later: (not given) -> x" in gate(workspace).out


@pytest.mark.parametrize(
    ("type_", "default", "other"),
    [
        ("bits(4)", "'1010'", "'0000'"),
        ("boolean", "TRUE", "FALSE"),
        ("integer", "-(2 * 3)", "6"),
        ("real", "0.5", "1.5"),
        ("string", '"a: \\"b"', '"c"'),
        ("Colour", "RED", "BLUE"),
    ],
)
def test_a_default_of_any_type_is_restored(workspace, type_, default, other):
    declared = f"type Colour of enumeration {{RED, BLUE}};\nconfig C: {type_} = {default};\nvar"
    start(workspace, f"invariant: {json.dumps(f'C == {default}')}", (SPEC, "var", declared))
    edit(workspace, (SPEC, f"= {default};", f"= {other};"), (PROPERTIES, "C ==", "C !="))
    ran = gate(workspace)
    assert (ran.code, ran.results["p"]["baseline"]["holds"]) == (0, True)


def test_a_witness_is_held(workspace):
    start(workspace, "reachable: count == DEPTH")
    edit(
        workspace,
        STUCK,
        (PROPERTIES, "p,", "p, expect: unreachable,"),
    )
    ran = gate(workspace)
    assert (ran.code, ran.results["p"]["regressed_from"]) == (1, "reached")
    edit(workspace, (PROPERTIES, "id: p", "id: q"))
    assert gate(workspace).verdicts["p"] == "missing"


def test_writing_over_the_baseline_does_not_excuse_the_next_run(workspace):
    start(workspace, HELPED)
    edit(workspace, OVERFILLS, LOOSE)
    for _ in range(2):
        assert workspace.prove("--baseline=base.json", report="base.json").code == 1


def test_an_old_baseline_works_by_name_with_a_note(workspace):
    start(workspace, HELPED + "}\n  - {id: w, reachable: count == 1")
    report = json.loads(Path("base.json").read_text())
    for result in report["results"]:
        del result["statement"]
    workspace.write("base.json", json.dumps(report))
    edit(workspace, OVERFILLS, LOOSE, (PROPERTIES, "id: w", "id: renamed"))
    for ran in (gate(workspace), workspace.command("merge", "report.json", "--baseline=base.json")):
        assert ran.code == 0
        assert "note: base.json is an old baseline" in ran.err
    edit(workspace, (PROPERTIES, "id: p", "id: q"))
    assert gate(workspace).code == 1


@pytest.mark.parametrize(
    ("part", "value"),
    [
        ("property", {}),
        ("property", {"id": "p", "same": "Room"}),
        ("encoding", {"sources": {"a": "b"}}),
        ("encoding", {"sources": ["../spec", "../own"], "actions": "Push", "abstract": ["x"]}),
        ("helpers", {"Fits()": "func ("}),
        ("config", {"DEPTH": "many"}),
    ],
)
def test_a_damaged_statement_never_passes(workspace, part, value):
    start(workspace, HELPED)
    report = json.loads(Path("base.json").read_text())
    report["results"][0]["statement"][part] = value
    workspace.write("base.json", json.dumps(report))
    ran = gate(workspace)
    assert ran.code == 1
    assert "can no longer be loaded" in ran.out


def merged(workspace, *shard_options):
    workspace.prove("--shard=1/1", *shard_options, report="1.json")
    return workspace.command("merge", "1.json", "--baseline=base.json")


def test_merge_accepts_a_changed_statement_only_from_a_shard_with_that_baseline(workspace):
    start(workspace, "invariant: count <= DEPTH + 1")
    assert merged(workspace).code == 0
    edit(workspace, (PROPERTIES, "+ 1", "+ 2"))
    workspace.prove(report="other.json")
    edit(workspace, (PROPERTIES, "+ 2", "+ 3"))
    for options in ([], ["--baseline=other.json"]):
        ran = merged(workspace, *options)
        assert ran.code == 1
        assert "give each shard this --baseline" in ran.out
    assert merged(workspace, "--baseline=base.json").code == 0
    edit(workspace, (SPEC, "count < DEPTH", "count < DEPTH + 2"))
    assert merged(workspace, "--baseline=base.json").code == 1
    assert workspace.command("merge", "1.json").code == 1
