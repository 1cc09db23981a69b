"""The cache never gives a stale verdict or a stale place, and saves what an edit cannot affect."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import verify
from tests.workspace import MEND
from verify import load_suite
from verify.driver import keys
from verify.driver.cache import Cache
from verify.driver.options import Options
from verify.driver.plan import Inputs

SPEC, ENCODING, PROPERTIES = "lock.asl", "encodings/lock.yaml", "properties/lock.yaml"
COUNTER = """\
config TOP: integer = 3;
constant STEP = 1;
type Small of integer{0..7};
var count: integer = 0;
var floor: integer = Floor();
pure func Floor() => integer begin return 0; end;
pure func Inner(n: integer) => integer begin return n + STEP; end;
pure func Outer(n: integer) => integer begin return Inner(n); end;
pure func Same(n: Small) => integer begin return n; end;
func Start() begin count = 1; end;
func Bump(by: integer) begin count = count + by; end;
"""
COUNTER_ENCODING = """\
sources: ../lock.asl
config: {TOP: 4}
init: Start
actions: [{call: Bump, requires: by >= 0}]
"""
GROWS = "id: p, call: Outer, from: any, ensures: result > n"
ABOVE = "id: p, invariant: count > floor"
EDITS = {
    "a callee's callee": (GROWS, SPEC, "n + STEP", "n - STEP"),
    "a constant": (GROWS, SPEC, "STEP = 1", "STEP = 0"),
    "a type": ("id: p, call: Same, from: any, ensures: result < 8", SPEC, "0..7", "0..8"),
    "a config": ("id: p, call: Floor, from: any, ensures: TOP > 3", ENCODING, "TOP: 4", "TOP: 3"),
    "the property": (GROWS, PROPERTIES, "result > n", "result < n"),
    "what an initial value calls": (ABOVE, SPEC, "return 0", "return 1"),
    "init": (ABOVE, SPEC, "count = 1", "count = 0"),
    "an action": (ABOVE, SPEC, "count + by", "count - by"),
    "an action's requires": (ABOVE, ENCODING, "by >= 0", "by >= -1"),
}


@pytest.fixture
def counter(workspace):
    workspace.write(SPEC, COUNTER)
    workspace.write(ENCODING, COUNTER_ENCODING)
    return workspace


def entries():
    return sorted(Path(os.environ["PTO_VERIFY_CACHE"], "proofs").glob("*"))


def apart_from_time(ran):
    return {name: {**each, "seconds": 0, "cached": 0} for name, each in ran.results.items()}


@pytest.mark.parametrize(("claim", "path", "old", "new"), EDITS.values(), ids=EDITS)
def test_an_edit_that_matters_is_proved_again(counter, claim, path, old, new):
    counter.state(claim)
    assert counter.prove().verdicts == {"p": "proved"}
    counter.edit(path, old, new)
    assert counter.prove().verdicts == {"p": "refuted"}


def test_a_patch_and_a_summary_count(counter):
    counter.state(GROWS)
    counter.write("patch.asl", "constant STEP = 0;")
    assert counter.prove().verdicts == {"p": "proved"}
    assert counter.prove("--patch=patch.asl").verdicts == {"p": "refuted"}
    counter.write(ENCODING, f"{COUNTER_ENCODING}abstract: {{Inner: {{ensures: result > n}}}}")
    assert counter.prove().results["p"]["assumptions"][-2]["basis"] == "summary-proved"
    counter.edit(ENCODING, "result > n", "result >= n")
    assert counter.prove().verdicts == {"p": "refuted"}


def test_a_proof_does_not_outlive_its_lemma(counter):
    lemmas = "id: lemma, invariant: count > 0", "id: other, invariant: count >= 1"
    counter.state("id: p, call: Floor, ensures: count != 0", *lemmas)
    assert "lemma" in counter.prove("--only=*/p").results["p"]["lemmas"]
    counter.edit(PROPERTIES, "count > 0", "count > 1")
    ran = counter.prove("--only=*/p")
    assert (ran.proved_afresh, ran.results["p"]["lemmas"]) == ({"p"}, ["other"])


def test_a_loop_invariant_counts(counter):
    counter.write(
        SPEC,
        "func Sum(n: integer) => integer begin var sum: integer = 0;"
        " for i = 1 to n do sum = sum + i; end; return sum; end;"
        "readonly func Fine(n: integer) => boolean begin return n >= 0; end;",
    )
    counter.write(ENCODING, "sources: ../lock.asl")
    loop = "{function: Sum, invariant: Fine(sum)}"
    counter.state(f"id: p, call: Sum, ensures: result >= 0, loops: {loop}")
    assert counter.prove("--timeout=30").verdicts == {"p": "proved"}
    counter.edit(SPEC, "n >= 0", "n > -1")
    assert counter.prove("--timeout=30").proved_afresh == {"p"}


def test_the_reference_models_files_count_for_a_trace(workspace):
    model = Path(__file__).parents[2] / "models/census"
    shutil.copytree(model, "census", ignore=shutil.ignore_patterns("__pycache__"))
    workspace.edit(ENCODING, "actions", "reference: ../census/reference.py\nactions")

    def key():
        suite = load_suite(".")
        return keys.text_key(suite, suite.encodings["lock"], Inputs((), ()))

    before = key()
    workspace.write("census/values.py", f"{Path('census/values.py').read_text()}\n")
    assert key() != before


def test_the_options_the_solver_and_our_own_code_count(monkeypatch):
    plain = Options()
    assert keys.setting_key(replace(plain, jobs=9)) == keys.setting_key(plain)
    others = replace(plain, timeout=1), replace(plain, solver_name="cvc5"), plain
    found = {keys.setting_key(options) for options in others}
    monkeypatch.setattr(keys, "_tool_digest", lambda: "another version")
    assert len(found | {keys.setting_key(plain)}) == 4


def test_what_other_code_of_ours_stored_is_not_trusted(counter, monkeypatch, tmp_path):
    counter.state(GROWS)
    counter.prove()
    assert counter.prove().proved_afresh == set()
    copy = shutil.copytree(Path(verify.__file__).parent, tmp_path / "other" / "verify")
    monkeypatch.setattr(keys, "__file__", str(copy / "driver" / "keys.py"))
    monkeypatch.setattr(keys, "_tool_digest", keys._tool_digest.__wrapped__)
    assert counter.prove().proved_afresh == set()
    with (copy / "symbolic" / "executor.py").open("a") as file:
        file.write("\n")
    assert counter.prove().proved_afresh == {"p"}


def test_only_what_an_edit_can_affect_is_proved_again(workspace):
    workspace.write("counter.asl", COUNTER)
    workspace.write("encodings/counter.yaml", "sources: ../counter.asl")
    workspace.write("properties/counter.yaml", f"{{encoding: counter, properties: {{{GROWS}}}}}")
    assert len(workspace.prove().proved_afresh) == 4
    assert workspace.prove().proved_afresh == set()
    workspace.edit("counter.asl", "STEP = 1", "STEP = 2")
    assert workspace.prove().proved_afresh == {"p"}
    workspace.edit(SPEC, "holders[core] = '0';", "holders = '0000';")
    assert workspace.prove().proved_afresh == {"exclusive"}
    workspace.edit(SPEC, *MEND)
    assert workspace.prove().proved_afresh == {"exclusive", "refusal", "acquire-is-safe"}


def test_a_hit_equals_a_fresh_run_after_everything_has_moved(workspace):
    workspace.edit(PROPERTIES, "properties:\n", "properties:\n  - {id: fails, safe: Release}\n")
    workspace.prove()
    workspace.edit(SPEC, "func Release", "// Two more\n// lines.\nfunc Release")
    workspace.edit(SPEC, "one core", "one hart")
    Path(SPEC).rename("a moved.asl")
    workspace.edit(ENCODING, "lock.asl", "a moved.asl")
    workspace.edit(PROPERTIES, "encoding:", "# A comment.\nencoding:")
    workspace.edit(PROPERTIES, "safe: Acquire", "safe: Acquire\n    says: It never fails.")
    hit = workspace.prove("--verbose")
    assert hit.proved_afresh == set()
    assert "in Release at a moved.asl:25" in hit.out
    assert apart_from_time(hit) == apart_from_time(workspace.prove("--no-cache"))


def test_a_new_name_shows_in_the_trace(workspace):
    workspace.prove("--only=*/exclusive")
    workspace.edit(SPEC, "core", "hart")
    assert "Acquire(hart = 3)" in workspace.prove("--only=*/exclusive", "--verbose").out


def test_a_test_follows_the_unit_that_it_is_filed_under(workspace):
    def place():
        shown = workspace.prove("--only=*/exclusive").results["exclusive"]["counterexample"]
        return Path(shown["asl_test"]).parent.relative_to(Path.cwd()).as_posix()

    workspace.write("asl/arch/lock.asl", Path(SPEC).read_text())
    workspace.edit(ENCODING, "lock.asl", "asl/arch/lock.asl")
    assert place() == "out/lock"
    workspace.edit("asl/arch/lock.asl", "// NDF-BEGIN", "// PTO-UNIT: {}\n// NDF-BEGIN")
    assert place() == "out/tests/asl/arch/lock"


def test_a_new_property_reuses_the_lemmas(counter, monkeypatch):
    counter.state(ABOVE)
    counter.prove()
    monkeypatch.setattr("verify.commands.suite_topic.one_step_proof", lambda search: os._exit(1))
    counter.state(ABOVE, "id: q, call: Floor, ensures: count != floor")
    ran = counter.prove()
    assert (ran.code, ran.proved_afresh, ran.results["q"]["lemmas"]) == (0, {"q"}, ["p"])


def test_no_cache_neither_reads_nor_writes(workspace):
    workspace.prove("--only=*/refusal", "--no-cache")
    assert not Path(os.environ["PTO_VERIFY_CACHE"]).exists()
    workspace.prove("--only=*/refusal")
    assert workspace.prove("--only=*/refusal", "--no-cache").proved_afresh == {"refusal"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, other: data[: len(data) // 2],
        lambda data, other: data.replace(b'"proved"', b'"refuted"').replace(b"null", b"true"),
        lambda data, other: other,
    ],
    ids=["cut short", "altered", "another entry"],
)
def test_a_damaged_entry_is_ignored(workspace, damage):
    workspace.state("id: p, safe: Acquire, from: any")
    workspace.prove()
    other = Cache(Path("elsewhere"), Options())
    other.put("key", {"verdict": "refuted"})
    for path in entries():
        path.write_bytes(
            damage(path.read_bytes(), next(Path("elsewhere/proofs").iterdir()).read_bytes())
        )
    ran = workspace.prove()
    assert (ran.verdicts, ran.proved_afresh) == ({"p": "proved"}, {"p"})
    assert workspace.prove().proved_afresh == set()


def test_a_cache_that_cannot_be_written_only_costs_time(workspace, monkeypatch):
    monkeypatch.setenv("PTO_VERIFY_CACHE", f"{SPEC}/cache")
    assert workspace.prove("--only=*/refusal").code == 0


def test_a_reader_never_sees_half_an_entry_from_writers_that_race_and_are_killed(tmp_path):
    script = (
        "import sys, pathlib\nfrom verify.driver.cache import Cache, Options\n"
        "cache = Cache(pathlib.Path(sys.argv[1]), Options())\n"
        "for _ in range(20_000):\n"
        "    cache.put('key', sys.argv[2] * 200_000); print(flush=True)"
    )
    command = [sys.executable, "-c", script, tmp_path]
    writers = [subprocess.Popen([*command, letter], stdout=subprocess.PIPE) for letter in "ab"]
    whole = {"a" * 200_000, "b" * 200_000}
    try:
        assert all(writer.stdout.readline() for writer in writers)
        assert {Cache(tmp_path, Options()).get("key", str) for _ in range(100)} <= whole
    finally:
        for writer in writers:
            writer.kill()
            writer.communicate()
    assert Cache(tmp_path, Options()).get("key", str) in whole


def test_the_entries_unused_for_longest_are_dropped(tmp_path, monkeypatch):
    store = Cache(tmp_path, Options())
    for age, key in enumerate("abc"):
        store.put(key, key)
        os.utime(store._path(key), (age, age))
    store.get("a", str)
    monkeypatch.setattr("verify.tuning.MAX_CACHE_BYTES", 2 * 4096)
    store.trim()
    assert [store.get(key, str) for key in "abc"] == ["a", None, "c"]
