"""Suites as people type and save them."""

from pathlib import Path

import pytest

from verify import load_suite

FILES = "lock.asl", "encodings/lock.yaml", "properties/lock.yaml"


def only_property(workspace, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    workspace.write(FILES[2], f"encoding: lock\nproperties:\n  -\n{body}")
    (stated,) = load_suite(".").properties
    return stated


@pytest.mark.parametrize("text", ["0010", "TRUE", "on", "no", "1e3", "0x1F", "1_000", "2024-01-02"])
def test_a_value_keeps_its_text(workspace, text):
    workspace.write(FILES[1], f"sources: ../lock.asl\nconfig: {{{text}: {text}}}\n")
    assert only_property(workspace, f"id: {text}", "safe: Release").id == text
    ((name, value),) = load_suite(".").encodings["lock"].config
    assert name.text == value.text == text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('"!IsFree()"', "!IsFree()"),
        ("\"'0000' == holders\"", "'0000' == holders"),
        ("'!IsFree() && holders != ''0001'''", "!IsFree() && holders != '0001'"),
        ("|-\n      !IsFree()", "!IsFree()"),
        (">-\n      TRUE &&\n      !IsFree()", "TRUE && !IsFree()"),
        ("TRUE &&\n      !IsFree()", "TRUE && !IsFree()"),
        ("\tTRUE\t&& !IsFree()\t# why", "TRUE && !IsFree()"),
        ('"\\"a\tb\\" == \\"c\\""\t', '"a\tb" == "c"'),
    ],
)
def test_an_expression_is_read_as_meant(workspace, typed, meant):
    stated = only_property(workspace, "id: p", "safe: Release", f"requires: {typed}")
    assert stated.requires.text == meant


@pytest.mark.parametrize(
    "typed", [">-\n      TRUE // why\n      && FALSE", "TRUE // why\n      && FALSE"]
)
def test_a_comment_in_a_folded_expression_ends_with_its_line(workspace, typed):
    only_property(workspace, "id: p", "call: IsFree", "from: any", f"ensures: {typed}")
    assert workspace.prove().verdicts == {"p": "refuted"}


def test_anchors_and_merges_share_values(workspace):
    workspace.write(
        FILES[2],
        "encoding: lock\nproperties:\n"
        "  - &first {id: a, safe: Release, requires: &held IsFree()}\n"
        "  - {<<: *first, id: b, safe: Acquire}\n"
        "  - {id: c, safe: Acquire, requires: *held}\n",
    )
    found = [(s.id, s.functions[0].text, s.requires.text) for s in load_suite(".").properties]
    assert found == [
        ("a", "Release", "IsFree()"),
        ("b", "Acquire", "IsFree()"),
        ("c", "Acquire", "IsFree()"),
    ]


def test_windows_files_in_odd_places_give_the_same_results(workspace):
    def essence(ran):
        steps = ran.results["exclusive"]["counterexample"]["steps"]
        lines = [(step["text"], step["position"]["line"]) for step in steps]
        return ran.code, ran.verdicts, lines, ran.results["exclusive"]["clause_text"]

    clean = workspace.prove()
    workspace.edit(FILES[0], "    ", "\t")
    workspace.edit(FILES[1], "../lock.asl", "../my spéc/the lock.asl")
    for path, comment in zip(FILES, ("//", "#", "---\n#"), strict=True):
        text = f"\ufeff{Path(path).read_text()}{comment} naïve — 锁\n"
        Path(path).unlink()
        saved = "my spéc/the lock.asl" if path == FILES[0] else path.replace(".yaml", ".YML")
        workspace.write(saved, text.replace("\n", "\r\n"))
    workspace.write("properties/.#lock.yaml", "left by an editor")
    assert essence(workspace.prove("--no-cache")) == essence(clean)


@pytest.mark.parametrize("key", ["Join(integer, integer)", "Join ( integer,integer )"])
def test_spaces_in_the_name_of_an_overload_do_not_count(workspace, key):
    workspace.write(
        "lock.asl",
        "func Join(a: integer, b: integer) begin pass; end;\n"
        "func Join(a: bit, b: bit) begin assert FALSE; end;",
    )
    workspace.write(FILES[1], f'sources: ../lock.asl\nactions: ["{key}"]')
    workspace.state(f'id: p, safe: "{key}"', f'id: q, call: "{key}", ensures: TRUE')
    ran = workspace.prove()
    assert ran.verdicts == {"p": "proved", "q": "proved"} and "calls that fail" not in ran.out
    swept = workspace.reporting("sweep", "lock.asl", "--only", key, "--jobs=1")
    assert swept.verdicts == {"Join(integer,integer)": "proved"}
