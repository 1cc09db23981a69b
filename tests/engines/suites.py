"""Small suites, written out and decided in this process."""

import json
from dataclasses import replace

import yaml

from verify.asl import load_program
from verify.commands.prove import decide_suite
from verify.concrete import DynamicError, Machine, main_key
from verify.core.nodes import ErrorKind
from verify.driver.options import Options
from verify.driver.plan import read_inputs
from verify.results import Kind, Verdict
from verify.smt.tactics import Tactic
from verify.source import Source
from verify.suite.loading import load_suite


def write_suite(folder, asl, properties, encoding=""):
    """`properties` gives each id its keys, as the inside of a YAML mapping or as a dict."""

    def parsed(keys):
        return yaml.safe_load(keys) or {} if isinstance(keys, str) else keys

    listed = [{"id": name, **parsed(keys)} for name, keys in properties.items()]
    files = {
        "model.asl": asl,
        "encodings/small.yaml": json.dumps({"sources": "../model.asl", **parsed(encoding)}),
        "properties/small.yaml": json.dumps({"encoding": "small", "properties": listed}),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def decide_all(folder, options=None):
    """The results by id."""
    options, suite = replace(options or Options(), jobs=0), load_suite(folder)
    run = decide_suite(suite, suite.properties, read_inputs(suite, suite.properties), options)
    return {result.id: result for result in run.results}


def error_of_test(asl, result):
    """How the result's ASL test fails, or None if it passes."""
    test = result.counterexample.files[".asl"]
    program = load_program([Source("model.asl", asl), Source("test.asl", test)])
    program.check_all()
    try:
        assert Machine(program).call(main_key(program), []) == 0
    except DynamicError as error:
        return error
    return None


def check_test(asl, result):
    """A refutation's test fails, on the contract if there is one; a witness's passes."""
    if result.counterexample is None or result.counterexample.pinned:
        return
    error = error_of_test(asl, result)
    assert (error is None) == (result.verdict is Verdict.REACHED), result.counterexample.files
    if result.verdict is Verdict.REFUTED and result.kind in (Kind.INVARIANT, Kind.ENSURES):
        assert (error.kind, error.span.source.path) == (ErrorKind.ASSERTION, "test.asl")


# For a test of what the solver makes of an encoding, which another engine would decide first.
ENGINES = (Tactic.CONCRETE_RUNS, Tactic.EXHAUSTION, Tactic.INFERENCE)
SOLVER_ALONE = [f"--without={engine.value}" for engine in ENGINES]
