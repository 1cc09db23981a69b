"""`pto-verify clauses`."""

import json
from pathlib import Path

import pytest

from tests.workspace import MEND

SAFE = "id: safe, clause: LOCK-002, safe: Acquire, from: any"
EXCLUSIVE = "id: exclusive, clause: LOCK-001, invariant: BitCount(holders) <= 1, expect: refuted"


@pytest.fixture
def clauses(workspace):
    for number in (2, 3):
        block = (
            f"// NDF-BEGIN: LOCK-00{number}\n// ndf: level=L1\n// It MUST [b]work.\n// NDF-END: x\n"
        )
        workspace.edit("lock.asl", "type Core", block + "type Core")
    workspace.state(EXCLUSIVE, SAFE, "id: other, safe: Release")
    return lambda *words: workspace.command("clauses", "--jobs=1", *words)


def test_every_clause_is_listed_with_its_properties_and_the_share(clauses):
    ran = clauses()
    assert ran.code == 0
    assert [line.split() for line in ran.out[ran.out.index("uncovered") :].splitlines()[:5]] == [
        ["uncovered", "LOCK-003"],
        ["refuted", "LOCK-001"],
        ["refuted", "lock/exclusive"],
        ["proved", "LOCK-002"],
        ["proved", "lock/safe"],
    ]
    assert "2 of 3 clauses covered (66.7%): 1 refuted, 1 proved" in ran.out


@pytest.mark.parametrize(("name", "code"), [("LOCK-001", 1), ("LOCK-002", 0), ("LOCK-003", 1)])
def test_a_required_clause_needs_a_proof(clauses, name, code):
    ran = clauses("--require", name, "--require", "LOCK-002")
    assert ran.code == code
    assert (f"{name} is required" in ran.out) == bool(code)


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("reachable: holders != '0000'", "witnessed"),
        ("reachable: BitCount(holders) > 4", "refuted"),
        ("safe: Acquire, from: any, requires: core > 3", "undecided"),
    ],
)
def test_neither_a_witness_nor_a_vacuous_property_is_a_proof(workspace, clauses, claim, status):
    workspace.state(f"id: weak, clause: LOCK-003, {claim}")
    ran = clauses("--require=LOCK-003", "--only=LOCK-003")
    assert ran.code == 1 and f"{status:11}LOCK-003" in ran.out.splitlines()


def test_stored_proofs_are_written_once_and_give_the_same_counts(clauses):
    def stored():
        return {path: path.read_bytes() for path in Path("proofs").rglob("*.json")}

    first, written = clauses("--proofs=proofs"), stored()
    assert {path.stem for path in written} >= {"safe", "exclusive"}
    again = clauses("--proofs=proofs")
    assert stored() == written
    assert first.out.splitlines()[-1] == again.out.splitlines()[-1]
    assert "1 refuted, 1 proved" in again.out


def test_a_patch_can_mend_a_clause(workspace, clauses):
    mended = f"readonly func IsFree() => boolean begin return {MEND[1]}; end;"
    workspace.write("mend.asl", mended)
    assert clauses("--require=LOCK-001", "--patch=mend.asl").code == 0


def test_only_narrows_the_list_but_keeps_what_is_required(clauses):
    assert clauses("--only=*3", "--require=LOCK-002", "--json=list.json").code == 0
    report = json.loads(Path("list.json").read_text())
    assert (report["total"], report["covered"]) == (2, 1)
    first, second = report["clauses"]
    assert (first["status"], first["properties"][0]["id"]) == ("proved", "safe")
    assert (second["text"], second["attributes"]) == ("It MUST [b]work.", {"level": "L1"})


@pytest.mark.parametrize("option", ["--require=LOCK-004", "--only=KEY*"])
def test_a_clause_that_does_not_exist_is_bad_input(clauses, option):
    ran = clauses(option)
    assert ran.code == 2
    assert "no clause" in ran.err


def test_a_slip_in_a_property_is_reported_at_its_place(workspace, clauses):
    workspace.state(SAFE.replace("002", "02"))
    ran = clauses()
    assert ran.code == 2
    assert "lock.yaml:3:" in ran.err


def test_sources_without_clauses_are_bad_input(workspace):
    workspace.edit("lock.asl", "NDF-BEGIN", "")
    assert workspace.command("clauses").code == 2


@pytest.mark.parametrize(
    ("typed", "message", "hint"),
    [
        ("// NDF-BEGIN: X\n// Text.\n", "`X` has no NDF-END", "close it with `// NDF-END: X`"),
        ("// NDF-BEGIN: X\nvar y: bit;\n// NDF-END: X\n", "has no NDF-END", "only `//` comments"),
        ("// NDF-BEGIN X\n// NDF-END: X\n", "does not open a clause", "`// NDF-BEGIN: X`"),
        ("// ndf-begin: X\n// ndf-end: X\n", "does not open a clause", "`// NDF-BEGIN: X`"),
        ("/* NDF-BEGIN: X\n   NDF-END: X */\n", "does not open a clause", "`// NDF-BEGIN: X`"),
        ("//\xa0NDF-BEGIN: X\n// NDF-END: X\n", "does not open a clause", "U+00A0"),
        ("// NDF-BEGIN:\xa0X\n// NDF-END: X\n", "does not open a clause", "U+00A0"),
        ("// NDF\u2011BEGIN: X\n// NDF\u2011END: X\n", "does not open a clause", "U+2011"),
        ("// NDF-END: X\n", "has no NDF-BEGIN", "`// NDF-BEGIN: X`"),
    ],
)
def test_a_malformed_clause_is_named_and_swallows_no_other(workspace, typed, message, hint):
    workspace.edit("lock.asl", "// NDF-BEGIN: LOCK-001", f"{typed}// NDF-BEGIN: LOCK-001")
    unnamed = workspace.prove("--only=*/acquire-is-safe")
    listed = workspace.command("clauses")
    workspace.state("id: p, clause: X, safe: Acquire")
    named = workspace.prove()
    assert (unnamed.code, listed.code, named.code) == (0, 2, 2)
    for ran in (unnamed, listed, named):
        assert ran.err.count("lock.asl:") == ran.err.count("lock.asl:1:4: ") == 1
        assert message in ran.err and hint in ran.err


def test_only_a_patch_replaces_a_clause_in_silence(workspace):
    copy = "// NDF-BEGIN: LOCK-001\n// Another text.\n// NDF-END: LOCK-001\n"
    workspace.write("patch.asl", copy)
    assert "replaces" not in workspace.prove("--patch=patch.asl").err
    workspace.edit("lock.asl", "// NDF-BEGIN: LOCK-001", f"{copy}// NDF-BEGIN: LOCK-001")
    for ran in (workspace.prove(), workspace.command("clauses")):
        assert ran.code == 0
        assert "lock.asl:4:15: this clause replaces the `LOCK-001` at lock.asl:1:15" in ran.err


def test_a_blank_line_does_not_end_a_clause(workspace):
    workspace.edit("lock.asl", "MUST hold", "MUST\n\n// hold")
    text = workspace.prove().results["exclusive"]["clause_text"]
    assert text == "At most one core MUST hold the lock."
