"""The checker against ASLRef's answers on its public test files."""

import json
import re
from pathlib import Path

import pytest

from verify.asl import load_program, read_sources
from verify.errors import InputError

# Each rejected file, under the kind of error that ASLRef reports for it.
FILES_BY_REASON = json.loads(Path(__file__).with_name("rejection_reasons.json").read_text())

OUR_WORDING = {
    "ancestor": "branches have different types|a pattern of .* cannot match",
    "base-value": "has no base value|has no value to start with",
    "bitfield": "at other bits|lies outside|slices overlap",
    "call": r"takes \d+ (parameter|argument)|returns (no|a) value|expected `integer`, found `real`",
    "cast": "cannot convert",
    "control-flow": "without returning a value|it can return|cannot return a value",
    "cycle": "in terms of itself",
    "duplicate": "already declared|appears twice",
    "field": "has no field",
    "immutable": "is immutable|cannot be assigned",
    "kind": "a single value|collection|cannot take a slice",
    "mismatch": "^expected `.*, found `|a mask of",
    "operator": "does not apply to|fails on every value|outside the operator's domain",
    "override": "`impdef`|`implementation`",
    "pending": "needs constraints here",
    "precision": "too many possibilities",
    "purity": "may use only|may not have side effects|is declared `(pure|readonly)`",
    "recursion-limit": "recursion limit exceeded",
    "signature": "the parameters of|in a signature|unknown name",
    "syntax": "^expected (a |an |`[^`]{1,4}`)|without parentheses|must declare a name|are written",
    "unconstrained": "a constrained integer",
    # To ASLRef, a declaration that mentions itself mentions something undefined.
    "undefined": "^unknown |in terms of itself",
}

# These have two errors, and we come to the other one first.
OTHER_ERROR_FIRST = {
    "TReconsider4-0.asl": "unknown function `foo`",
    "TReconsider4-1.asl": "unknown function `foo`",
    "type-throw.asl": "must be a constrained integer",
    "type-write.asl": "must be a constrained integer",
}


def error_in(path):
    try:
        load_program(read_sources([path])).check_all()
    except InputError as error:
        return error
    return None


def test_every_file_that_aslref_accepts_is_accepted(conformance):
    folder, expected = conformance
    names = [name for name, answer in expected.items() if answer["check"] == "accepted"]
    assert len(names) == 555
    assert [str(error) for name in names if (error := error_in(folder / name))] == []


def test_every_rejected_file_has_a_reason(conformance):
    rejected = [name for name, answer in conformance[1].items() if answer["check"] == "rejected"]
    assert len(rejected) == 341
    assert sorted(name for names in FILES_BY_REASON.values() for name in names) == sorted(rejected)


@pytest.mark.parametrize("reason", FILES_BY_REASON)
def test_files_are_rejected_for_aslrefs_reason(conformance, reason):
    wrong = {}
    for name in FILES_BY_REASON[reason]:
        error = error_in(conformance[0] / name)
        wording = OTHER_ERROR_FIRST.get(Path(name).name, OUR_WORDING[reason])
        if error is None or error.span is None or not re.search(wording, error.message):
            wrong[name] = error and error.message
    assert wrong == {}


def test_the_pto_specification_is_accepted(pto_spec):
    program = load_program(read_sources([pto_spec / "asl", pto_spec / "build/decoders.asl"]))
    program.check_all()
    assert len(program.function_names()) > 5000
