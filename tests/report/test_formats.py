import json
import re
from dataclasses import replace
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import xmlschema
import yaml
from markdown_it import MarkdownIt

from verify.report import github
from verify.report.json_reading import read_report
from verify.report.json_report import Shard, report_text
from verify.report.junit import junit_text
from verify.report.sarif import sarif_text
from verify.report.terminal import Terminal
from verify.report.trace_text import WIDTH, trace_lines
from verify.report.wording import printable
from verify.suite.loading import ENCODING_KEYS, PROPERTY_KEYS, bundled_folder


def schema(workspace, name):
    return json.loads(workspace.command("schema", name).out)


def test_junit_is_valid_and_skips_nothing(results, markup, installed):
    text = junit_text(results)
    xmlschema.validate(text, str(installed("junit.xsd")))
    root = ElementTree.fromstring(text)
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["6", "3", "1"]
    assert {case.get("name"): case[0].tag for case in root.iter("testcase")} == {
        "good": "system-out",
        f"broken {printable(markup)}": "failure",
        "known": "system-out",
        "open": "failure",
        "fault": "error",
        "t.asl": "failure",
    }
    assert root.find(".//script") is None
    assert "2. Acquire(core = 0) returns TRUE" in root.find(".//failure").text


def test_sarif_is_valid_and_has_the_trace_as_a_flow(results, installed):
    log = json.loads(sarif_text(results, Path.cwd().parent))
    jsonschema.validate(log, json.loads(installed("sarif.json").read_text()))
    alerts = log["runs"][0]["results"]
    assert [alert["level"] for alert in alerts] == ["error", "note", "error", "error", "error"]
    flow = [step["location"] for step in alerts[0]["codeFlows"][0]["threadFlows"][0]["locations"]]
    places = [step["physicalLocation"] for step in flow]
    assert [(at["artifactLocation"]["uri"], at["region"]["startLine"]) for at in places] == [
        *[("a%20suite/lock.asl", 12), ("a%20suite/lock.asl", 14)] * 2,
        ("a%20suite/properties/lock.yaml", 3),
    ]
    assert "<script>alert(1)</script> ]]> ``` \\[a\\](b) {{0}}" in alerts[0]["message"]["text"]


def test_a_sarif_fingerprint_outlives_edits(results):
    def fingerprints(listed):
        alerts = json.loads(sarif_text(listed, Path.cwd()))["runs"][0]["results"]
        return [alert["partialFingerprints"]["primaryLocationLineHash"] for alert in alerts]

    moved = [replace(r, position=r.position._replace(line=9), counterexample=None) for r in results]
    assert fingerprints(moved) == fingerprints(results)
    assert len(set(fingerprints(results))) == 5


def test_json_meets_its_schema_and_reads_back(workspace, results):
    workspace.write("report.json", report_text(results, Shard(1, 2, "x")))
    jsonschema.validate(json.loads(Path("report.json").read_text()), schema(workspace, "report"))
    read = read_report(Path("report.json"))
    assert (list(read.results[:-1]), read.shard) == (results[:-1], Shard(1, 2, "x"))
    assert read.results[-1].failure.position == results[-1].failure.position


def test_the_suite_schemas_match_the_loader(workspace):
    encoding, properties = schema(workspace, "encoding"), schema(workspace, "properties")
    assert set(encoding["properties"]) == set(ENCODING_KEYS)
    assert set(properties["$defs"]["property"]["properties"]) == set(PROPERTY_KEYS)
    for folder, rules in (("encodings", encoding), ("properties", properties)):
        validator = jsonschema.Draft202012Validator(rules)
        validator.check_schema(rules)
        for path in (bundled_folder() / folder).glob("*.yaml"):
            validator.validate(yaml.safe_load(path.read_text()))
    with pytest.raises(jsonschema.ValidationError):
        validator.validate({"encoding": "e", "properties": [{"id": "p", "ensures": "TRUE"}]})


def test_an_annotation_is_one_line_whatever_the_text(results):
    commands = list(github.annotation_commands(results, Path.cwd()))
    assert len(commands) == len("\n".join(commands).splitlines()) == 4
    properties, message = re.fullmatch(r"::error ([^:]*)::(.*)", commands[0]).groups()
    assert properties.split(",")[1:] == ["file=properties/lock.yaml", "line=3", "col=9"]
    assert "%250A" in message
    assert "%0A1. Acquire(core = 3)" in message


def test_the_job_summary_keeps_text_as_text(results, markup):
    html = MarkdownIt("commonmark").enable("table").render(github.summary_text(results))
    assert set(re.findall(r"<(\w+)", html)) == {
        *("h2", "p", "details", "summary", "pre", "code"),
        *("table", "thead", "tbody", "tr", "th", "td"),
    }
    assert f"<td>lock/broken {printable(markup)}</td>" in unescape(html)
    assert len(github.summary_text(results * 600).encode()) < 1 << 20


def test_the_terminal_keeps_text_as_text_and_quotes_a_clause_once(results, markup, capsys):
    Terminal().results([results[1], replace(results[1], id="[bold]again")])
    out = capsys.readouterr().out
    assert "\x1b" not in out
    assert f"lock/broken {printable(markup)} (expected proved)" in out
    assert "lock/[bold]again" in out
    assert out.count("clause: LOCK") == 1


def test_a_long_call_is_broken_between_its_arguments(results):
    trace = results[1].counterexample
    fields = ", ".join(f"field_{n} = {n}" for n in range(12))
    step = replace(trace.steps[0], text=f"Commit(id = 1, tile = Tile{{{fields}}}, ...)")
    lines = list(trace_lines(replace(trace, steps=(step, step), findings=())))
    assert lines[3:9] == [
        "1. Commit(",
        "       id = 1,",
        "       tile = Tile{field_0 = 0, field_1 = 1, field_2 = 2, field_3 = 3, field_4 = 4,",
        "         field_5 = 5, field_6 = 6, field_7 = 7, field_8 = 8, field_9 = 9, field_10 = 10,",
        "         field_11 = 11},",
        "       ...",
    ]
    assert "2. Commit(id = 1, tile = as in step 1, ...) returns TRUE" in lines
    assert max(len(line) for line in lines if "via" not in line) <= WIDTH


@pytest.mark.parametrize(
    "words",
    [
        ["prove", "--itf=traces"],
        ["test", "lock.asl", "--tests=test.asl"],
        ["equiv", "lock.asl", "mended.asl", "--function=IsFree"],
        ["sweep", "lock.asl"],
    ],
    ids=lambda words: words[0],
)
def test_every_command_writes_every_report(workspace, words, installed, monkeypatch):
    workspace.state("id: p, safe: Release, from: any")
    workspace.write("test.asl", "func main() => integer begin Release(0); return 0; end;")
    workspace.write("mended.asl", Path("lock.asl").read_text().replace("[2:0]", "[3:1]"))
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    ran = workspace.reporting(
        *words, "--jobs=1", "--junit=r.xml", "--sarif=r.sarif", "--html=r.htm"
    )
    assert ran.code == 1
    jsonschema.validate(json.loads(Path("report.json").read_text()), schema(workspace, "report"))
    xmlschema.validate("r.xml", str(installed("junit.xsd")))
    log = json.loads(Path("r.sarif").read_text())
    jsonschema.validate(log, json.loads(installed("sarif.json").read_text()))
    assert log["runs"][0]["results"][0]["codeFlows"]
    assert "not as expected" in Path("r.htm").read_text()
    assert "Not as expected: 1." in Path("summary.md").read_text()
    assert ran.out.count("::error ") == 1
    assert Path("traces/lock/p.itf.json").exists() == (words[0] == "prove")
    assert workspace.reporting("merge", "report.json", report="again.json")[::3] == ran[::3]
