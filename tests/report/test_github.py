"""The rules and limits of the Actions runner and of code scanning."""

import json
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.report import github
from verify.report.sarif import sarif_text
from verify.report.workflow_commands import inert, inert_streams
from verify.results import Verdict
from verify.source import Position

ORDERS = "::error::forged ##[add-mask]secret"


def obeyed(log):
    lines = re.split(r"[\r\n]", log)
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


def length(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    ("line", "annotations"),
    [
        ("prove --jobs=1", 1),
        ("prove --jobs=1 --json=-", 1),
        ("prove --jobs=1 --junit=-", 1),
        ("test lock.asl --tests=test.asl --jobs=1", 1),
        ("run lock.asl test.asl", 0),
        ("check bad.asl", 0),
    ],
)
def test_users_text_in_the_log_gives_the_runner_no_order(workspace, monkeypatch, line, annotations):
    workspace.edit("lock.asl", "// At most one core MUST hold the lock.", f"// {ORDERS}")
    workspace.edit("properties/lock.yaml", "expect: refuted", f'says: "a\\n{ORDERS}"')
    printing = f'print ":"; println ":warning::a"; println "{ORDERS}"; assert FALSE;'
    workspace.write("test.asl", f"func main() => integer begin {printing} return 0; end;")
    workspace.write("bad.asl", f"{ORDERS}\n")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    ran = workspace.command(*line.split())
    orders = obeyed(ran.out) + obeyed(ran.err)
    assert [each[:14] for each in orders] == ["::error title="] * annotations
    assert ": :error::forged ## [add-mask]secret" in ran.out + ran.err
    assert "##[" not in ran.out + ran.err
    if "--json" in line:
        assert json.loads(ran.out)["results"][0]["says"] == f"a\n{ORDERS}"


def test_text_is_left_alone_elsewhere():
    assert inert(ORDERS) == ORDERS


def test_no_way_of_splitting_text_between_writes_gets_an_order_through(monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")

    @given(st.lists(st.text(":#[ \t\xa0\r\na", max_size=4), max_size=12))
    def check(parts):
        with inert_streams():
            print(*parts, sep="", end="")
        out = capsys.readouterr().out
        assert (obeyed(out), out.replace(" ", "")) == ([], "".join(parts).replace(" ", ""))

    check()


@pytest.mark.parametrize("repeats", [1, 300])
def test_an_annotation_keeps_both_ends_of_the_trace_behind_a_long_clause(results, repeats):
    trace = results[1].counterexample
    long = "It MUST hold \U0001f512.\n" * 900
    trace = replace(trace, steps=trace.steps * repeats)
    result = replace(results[1], id="p" * 400, clause_text=long, says=long, counterexample=trace)
    (command,) = github.annotation_commands([result], Path.cwd())
    title, message = map(unquote, re.fullmatch(r"::error title=([^,]*).*?::(.*)", command).groups())
    assert length(title) <= 255 and length(message) <= 4096
    assert "1. Acquire(core = 3)" in message and f"{2 * repeats}. Acquire(core = 0)" in message
    assert "BitCount(holders) <= 1" in message


@pytest.mark.parametrize("count", [10, 25])
def test_ten_annotations_name_every_unexpected_verdict(results, count):
    listed = [replace(results[3], id=f"open-{n}") for n in range(count - 1)]
    listed.append(replace(results[1], id="false"))
    commands = list(github.annotation_commands(listed, Path.cwd()))
    assert len(commands) == 10
    assert all(f"{result.name}: " in unquote("".join(commands)) for result in listed)
    assert any(command.startswith("::error title=lock/false") for command in commands)


def test_sarif_keeps_the_rules_of_code_scanning(results, installed):
    failed, library = results[-1], Position("<standard library>", 7, 1, "")
    trace = results[1].counterexample
    listed = [
        replace(failed, failure=replace(failed.failure, position=library)),
        replace(results[0], id="nowhere", verdict=Verdict.ERROR, position=None),
        replace(results[1], id="p" * 300, says="{" * 2000, clause_text="\U0001f512" * 600),
        replace(results[1], counterexample=replace(trace, steps=trace.steps * 3000)),
    ]
    run = json.loads(sarif_text(listed, Path.cwd()))["runs"][0]
    rules = run["tool"]["driver"]["rules"]
    assert [alert["ruleId"] for alert in run["results"]] == [rule["id"] for rule in rules]
    for rule in rules:
        assert rule["help"]["text"] and length(rule["id"]) <= 255
        assert all(0 < length(rule[f"{k}Description"]["text"]) <= 1024 for k in ("short", "full"))
    for alert in run["results"]:
        flows = (each["threadFlows"][0]["locations"] for each in alert.get("codeFlows", []))
        steps = [step["location"] for flow in flows for step in flow]
        assert len(alert["locations"]) == 1 and len(steps) <= 1000
        for place in (each["physicalLocation"] for each in (*alert["locations"], *steps)):
            region = place["region"]
            assert place["artifactLocation"]["uri"]
            assert region["endLine"] == region["startLine"]
            assert region["endColumn"] > region["startColumn"]
    log = json.loads(sarif_text(listed[:3], Path.cwd()))
    jsonschema.validate(log, json.loads(installed("sarif.json").read_text()))


def test_a_failure_in_the_library_is_blamed_on_its_caller(workspace, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    workspace.write("test.asl", "func main() => integer\nbegin\n  return FloorLog2(0);\nend;")
    ran = workspace.command("test", "lock.asl", "--tests=test.asl", "--jobs=1", "--sarif=r.sarif")
    (alert,) = json.loads(Path("r.sarif").read_text())["runs"][0]["results"]
    place = alert["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("test.asl", 3)
    assert ",file=test.asl,line=3," in ran.out
