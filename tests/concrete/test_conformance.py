"""ASLRef's exit code and output, on every public test file that it runs."""

import json

from verify.cli.main import main


def test_every_program_runs_as_under_aslref(shared, capsysbinary):
    folder = shared / "asl-conformance"
    answers = json.loads((folder / "expected.json").read_text())
    expected = {
        name: (answer["exit"], answer["stdout"])
        for name, answer in answers.items()
        if answer["check"] == "accepted" and "exit" in answer
    }
    assert len(expected) == 409
    differing = {}
    for name, answer in expected.items():
        code = main(["run", "--no-cache", str(folder / name)])
        printed, errors = capsysbinary.readouterr()
        if (code, printed.decode()) != answer:
            differing[name] = code, printed, errors
    assert not differing
