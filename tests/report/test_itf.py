"""The calls of a trace are made on the concrete engine, whose states must be the trace's."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from verify.asl import load_program, read_sources
from verify.concrete import Machine
from verify.core.values import SparseArray
from verify.report.itf import itf_text
from verify.results import Change

SPEC = """
type Colour of enumeration {Red, Green};
type Cell of record {position: integer, colour: Colour};
var cells: array [[LENGTH]] of integer;
var last: (integer, Cell);
var phase: integer = 0;
var mode: integer = 0;
func Reset() begin mode = 3; end;
func Fill()
begin
    if phase == 0 then
        var fresh: array [[LENGTH]] of integer;
        for i = 0 to LENGTH - 1 do fresh[[i]] = 5; end;
        cells = fresh;
        phase = 1;
    end;
end;
func Put(pair: (integer, Cell), row: array [[3]] of integer)
begin
    if phase == 1 && pair.item0 == 7 && row[[1]] == 2 then
        cells[[1]] = 7;
        last = pair;
        phase = 2;
    end;
end;
func Twice() begin phase = phase + 2; end;
func Thrice() begin phase = phase + 3; end;
"""


def decoded(data):
    """ADR-015's expressions, as the engine's values."""
    match data:
        case {"#bigint": digits}:
            return int(digits)
        case {"#tup": items}:
            return tuple(map(decoded, items))
        case {"length": length, "default": default, "items": {"#map": pairs}}:
            items = {decoded(index): decoded(item) for index, item in pairs}
            return SparseArray(decoded(length), decoded(default), items)
        case list():
            return SparseArray(len(data), decoded(data[0]), dict(enumerate(map(decoded, data))))
        case dict():
            return {name: decoded(field) for name, field in data.items()}
    assert isinstance(data, bool | str)
    return data


def replayed(workspace, stated, length=8):
    workspace.write("lock.asl", SPEC.replace("LENGTH", str(length)))
    workspace.write(
        "encodings/lock.yaml", "{sources: [../lock.asl], init: Reset, actions: [Fill, Put]}"
    )
    workspace.state(f"id: p, {stated}")
    assert workspace.prove("--itf=traces", "--without=programs").code == 1
    assert workspace.command("merge", "report.json", "--itf=merged").code == 1
    text = Path("traces/lock/p.itf.json").read_text()
    assert Path("merged/lock/p.itf.json").read_text() == text
    trace = json.loads(text)
    assert all({*state} == {"#meta", *trace["params"], *trace["vars"]} for state in trace["states"])
    assert [state["#meta"]["index"] for state in trace["states"]] == [*range(len(trace["states"]))]
    states = [decoded({**state, "#meta": {}}) for state in trace["states"]]
    variables = [name for name in trace["vars"] if "::" not in name]
    machine = Machine(load_program(read_sources(["lock.asl"])))
    if "from: any" not in stated:
        machine.call("Reset", ())
    for state in states:
        action = state["mbt::actionTaken"]
        if action == "mbt::rewind" or (action == "init" and "from: any" in stated):
            for name in variables:
                machine.write(name, state[name])
        elif action != "init":
            machine.call(action, tuple(state["mbt::nondetPicks"].values()))
        assert {name: machine.read(name) for name in variables} == {n: state[n] for n in variables}
    return states


@pytest.mark.parametrize("length", [8, 60, 1100])
def test_a_whole_array_and_then_one_element(workspace, length):
    first, filled, last = replayed(workspace, "invariant: phase != 2", length)
    assert [state["cells"][1] for state in (first, filled, last)] == [0, 5, 7]
    assert (first["mode"], last["cells"][length - 1]) == (3, 5)
    assert last["mbt::nondetPicks"] == {
        "pair": (7, {"position": 0, "colour": "Red"}),
        "row": SparseArray(3, 0, {1: 2}),
    }


def test_a_first_state_that_is_set_and_a_bound_name(workspace):
    stated = "call: Put, from: any, forall: {n: integer}, ensures: 'n == 4 ==> unchanged(phase)'"
    first, last = replayed(workspace, stated)
    assert (first["n"], first["phase"], last["phase"]) == (4, 1, 2)


def test_both_sides_of_a_comparison_start_in_one_state(workspace):
    states = replayed(workspace, "same: [Twice, Thrice], from: any")
    assert [state["phase"] for state in states] == [0, 2, 0, 3]


def test_an_old_report_gives_true_states_too(results):
    trace = results[1].counterexample
    changes = Change("cells[[*]]", "5", "0"), Change("cells[[1]]", "7", "5")
    steps = [replace(s, changes=(c,)) for s, c in zip(trace.steps, changes, strict=True)]
    states = json.loads(itf_text("lock/p", replace(trace, steps=steps)))["states"]
    assert [decoded(state["cells[[1]]"]) for state in states] == [0, 5, 7]
    assert (decoded(states[-1]["turn"]), states[-1]["strict"]) == (2, True)
