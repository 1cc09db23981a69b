"""A program written against release 0.1.0 keeps working."""

import json

import pytest

import verify
from tests.promises.interface import interface
from tests.promises.record import RECORDED

INTERFACE = json.loads((RECORDED / "interface.json").read_text())
EXIT_CODES = json.loads((RECORDED / "exit_codes.json").read_text())


def breaks(old, new, path=""):
    """Nothing may go or change, and what is added must be optional."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        is_wider = path.endswith("/choices") and old and (not new or set(old) <= set(new))
        return [] if old == new or is_wider else [f"{path} was {old} and is {new}"]
    found = [f"{path}/{key} is gone" for key in old if key not in new]
    for key, part in new.items():
        if key in old:
            found += breaks(old[key], part, f"{path}/{key}")
        elif isinstance(part, dict) and part.get("required") is True:
            found.append(f"{path}/{key} is new and required")
    return found


@pytest.mark.parametrize("part", INTERFACE)
def test_the_interface_has_only_grown(part):
    assert breaks(INTERFACE[part], interface()[part]) == []


@pytest.mark.parametrize(
    ("new", "is_broken"),
    [
        ({}, True),
        ({"--solver": {"choices": ["a"]}}, True),
        ({"--solver": {"choices": ["a", "b", "c"]}}, False),
        ({"--solver": {"choices": ["a", "b"]}, "--more": {"required": True}}, True),
        ({"--solver": {"choices": ["a", "b"]}, "--more": {"required": False}}, False),
    ],
)
def test_what_counts_as_a_break(new, is_broken):
    assert bool(breaks({"--solver": {"choices": ["a", "b"]}}, new)) == is_broken


@pytest.mark.parametrize("line", EXIT_CODES)
def test_a_command_exits_as_it_did(project, line):
    assert project.command(*line.split()).code == EXIT_CODES[line]


def test_the_api_gives_the_verdicts_that_the_release_reported(project):
    reported = json.loads((RECORDED / "prove.json").read_text())["results"]
    suite = verify.load_suite(".")
    results = verify.prove(suite, only="queue/*", patches=[], timeout=60, jobs=1, cache=False)
    assert [(each.id, each.verdict.value) for each in results] == [
        (each["id"], each["verdict"]) for each in reported if each["encoding"] == "queue"
    ]
    assert {each.standing for each in results} == {verify.Standing.AS_EXPECTED}
    with pytest.raises(verify.InputError) as raised:
        verify.load_suite("absent")
    assert {"message", "span", "hint"} <= vars(raised.value).keys()


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("prove --no --only queue/can-fill", 0),
        ("prove --p tally.asl --only tally/never-negative", 0),
        ("equiv old.asl new.asl --wit tally.asl", 1),
    ],
)
def test_an_abbreviated_flag_means_what_it_did(project, line, code):
    assert project.command(*line.split()).code == code
