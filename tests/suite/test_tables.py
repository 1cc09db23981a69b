"""`each`, and how much of its clause a property covers."""

import json
from pathlib import Path

import pytest

TABLE = """\
encoding: lock
properties:
  - id: core-$core
    clause: LOCK-001
    says: Core ${core} costs $$1.
    omits: $omits
    call: Acquire
    from: any
    requires: core == $core
    ensures: result ==> old($test)
    expect: $expect
    each:
      - [core, test, expect, omits]
      - [0, "holders[0] == '0'", ~, ~]
      - [3, "holders[3] == '0'", refuted, The other cores.]
"""


@pytest.fixture
def table(workspace):
    workspace.write("properties/lock.yaml", TABLE)
    return workspace


def test_each_row_is_a_property_of_its_own(table):
    ran = table.prove()
    assert (ran.code, ran.verdicts) == (0, {"core-0": "proved", "core-3": "refuted"})
    first, second = ran.results.values()
    assert first["says"] == "Core 0 costs $1." and "omits" not in first
    assert (second["covers"], second["position"]["line"]) == ("part", 15)


def test_several_statements_share_a_table(workspace):
    statements = "[{id: a$n, safe: Acquire, from: any}, {id: b$n, invariant: '$n > 0'}]"
    workspace.state(f"each: [[n], [1], [2]], properties: {statements}")
    assert workspace.prove().verdicts == dict.fromkeys(("a1", "b1", "a2", "b2"), "proved")


def test_an_edit_to_a_cell_changes_the_statement_of_its_row_alone(table):
    table.prove(report="baseline.json")
    table.edit("properties/lock.yaml", "holders[0] == '0'", "holders[1] == '0'")
    ran = table.prove("--baseline=baseline.json")
    assert [name for name, result in ran.results.items() if "baseline" in result] == ["core-0"]


@pytest.mark.parametrize(
    ("old", "new", "place", "message"),
    [
        ("old($test)", "old($tset)", "10:29", "did you mean `test`"),
        ("$$1", "$1", "5:30", "write `$$`"),
        ("holders[3]", "holder[3]", "15:14", "holder"),
        (", ~, ~]", ", ~]", "14:9", "has 3 cells"),
        ("old($test)", "TRUE", "13:16", "nothing uses the column `test`"),
        ("[core, test,", "[core, core,", "13:16", "two columns"),
        ("id: core-$core", "id: core", "15:9", "is also used at"),
        ("- [0, ", "- 0\n      - [0, ", "14:9", "must be a list"),
        ("    omits: $omits", "    covers: part\n    finding: $omits", "6:5", "under `omits`"),
        ("    omits:", "    covers: full\n    omits:", "7:5", "leaves nothing out"),
    ],
)
def test_a_slip_is_reported_where_it_was_typed(table, old, new, place, message):
    table.edit("properties/lock.yaml", old, new)
    ran = table.prove()
    assert ran.code == 2 and f"lock.yaml:{place}:" in ran.err and message in ran.err


@pytest.mark.parametrize(("keys", "row"), [("covers: full", (1, 0)), ("omits: The rest", (0, 1))])
def test_clauses_are_counted_in_full_and_in_part(workspace, keys, row):
    workspace.state(f"id: it, clause: LOCK-001, safe: Acquire, from: any, {keys}")
    ran = workspace.command("clauses", "--jobs=1", "--json=clauses.json")
    (folder,) = json.loads(Path("clauses.json").read_text())["folders"]
    assert (folder["full"], folder["part"], folder["total"]) == (*row, 1)
    assert f"{row[0]:7}  {row[1]:7}  {1:7}" in ran.out
    workspace.prove("--html=report.html")
    assert "<td>{}</td><td>{}</td>".format(*row) in Path("report.html").read_text()
