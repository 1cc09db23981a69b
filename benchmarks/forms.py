"""Claims about every word of PTO: their cost, against the first release, and after edits.

PTO_SPEC=... ASLREF=... python -m benchmarks.forms SUITE RELEASE

SUITE has the encodings `words` and `machine`, and RELEASE is a checkout of the first release.
"""

from __future__ import annotations

import json
import os
import random
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from benchmarks.past_defects import STORE_PAIR
from benchmarks.pto_tests import PTO_VERIFY, Checkout, Usage, measure, required

PRECISE = "scalar-fault-is-precise"
SAMPLED_FORMS = 24


def prove(command: list[str | Path], scratch: Path) -> tuple[Usage, list[dict[str, Any]]]:
    options = ["--jobs=2", f"--json={scratch}/report.json", f"--out={scratch}/out"]
    usage = measure([*command, *options], scratch / "cache")
    return usage, json.loads((scratch / "report.json").read_text())["results"]


def show(title: str, usage: Usage, results: list[dict[str, Any]]) -> None:
    print(f"{title}: {usage.wall_seconds:.0f} s, {usage.cpu_seconds:.0f} s of CPU", end=", ")
    print(f"{usage.megabytes:.0f} MB in the largest process")
    for each in results:
        cases = Counter(case["verdict"] for case in each.get("cases", ()))
        print(
            f"  {each['verdict']:<9}{each['id']}  {each['seconds']:.0f} s", dict(cases), flush=True
        )


def form_by_form(suite: Path, release: str, checkout: Checkout) -> float:
    """The release's CPU seconds for every form, from a sample of them, start-up aside."""
    forms = json.loads((checkout.root / "spec/catalog/scalar-forms.json").read_text())["forms"]
    listed = yaml.safe_load((suite / "properties/words.yaml").read_text())["properties"]
    claim = next(each for each in listed if each["id"] == PRECISE)

    def stated(form: dict[str, Any]) -> dict[str, Any]:
        mask, match = (form["encoding"][0][key] for key in ("mask", "match"))
        word = f"(instruction AND {mask}[47:0]) == {match}[47:0]"
        requires = f"{claim['requires']} && length_bits == {form['length_bits']} && {word}"
        return {**claim, "id": form["form_id"], "requires": requires}

    own = checkout.scratch / "forms"
    shutil.copytree(suite / "encodings", own / "encodings")
    (own / "properties").mkdir()
    sample = [stated(each) for each in random.Random(0).sample(forms, SAMPLED_FORMS)]
    (own / "properties/forms.yaml").write_text(
        yaml.safe_dump({"encoding": "words", "properties": sample})
    )
    command: list[str | Path] = [
        "env",
        f"PYTHONPATH={release}",
        sys.executable,
        "-P",
        "-m",
        "verify",
    ]
    _, results = prove([*command, "prove", own, "--no-cache", "--timeout=10"], checkout.scratch)
    print(
        f"the release, on {SAMPLED_FORMS} forms:",
        dict(Counter(each["verdict"] for each in results)),
    )
    return float(sum(each["seconds"] for each in results) * len(forms) / SAMPLED_FORMS)


def with_the_defect(command: list[str | Path], checkout: Checkout) -> None:
    """It is an edit to one handler, made in the copy that the cache has seen."""
    unit = Path(os.environ["PTO_SPEC"], "asl", STORE_PAIR.unit)
    unit.write_text(
        unit.read_text().replace(
            STORE_PAIR.original(checkout.root), STORE_PAIR.patch(checkout.root)
        )
    )
    usage, (result,) = prove([*command, f"--only=words/{PRECISE}"], checkout.scratch)
    show("with the store pair's defect", usage, [result])
    again = [case["case"] for case in result["cases"] if not case.get("cached")]
    print("  run again:", *again)
    print("  refuted:", *(case["case"] for case in result["cases"] if case["verdict"] == "refuted"))
    test = Path(result["counterexample"]["asl_test"])
    broken = checkout.under_aslref(test, STORE_PAIR.whole_specification(checkout.root)).exit_code
    mended = checkout.under_aslref(test).exit_code
    print(f"  ASLRef exits with {broken}, and with {mended} once it is mended")


def main(suite: Path, release: str, scratch: Path) -> None:
    checkout = Checkout(Path(required("PTO_SPEC")).resolve(), scratch)
    for part in ("asl", "build"):
        shutil.copytree(checkout.root / part, scratch / "copy" / part)
    os.environ["PTO_SPEC"] = str(scratch / "copy")
    command: list[str | Path] = [*PTO_VERIFY, "prove", suite]
    usage, results = prove([*command, "--only=words/*", "--only=machine/*"], scratch)
    show("words and machine", usage, results)
    own = next(each["seconds"] for each in results if each["id"] == PRECISE)
    theirs = form_by_form(suite, release, checkout)
    print(f"{PRECISE}: {own:.0f} s against {theirs:.0f} s ({own / theirs:.2f})", flush=True)
    with_the_defect(command, checkout)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), sys.argv[2], Path(folder))
