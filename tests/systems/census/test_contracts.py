import subprocess
from pathlib import Path

import pytest

from tests.marks import slow_except
from tests.systems.commands import ROOT, prove, run_asl
from verify.library import BINARY64

MODEL = ROOT / "models/census"
TABLE = [
    BINARY64,
    *(MODEL / f"{name}.asl" for name in ("numbers/binary64", "fit", "table", "queries")),
]
WITH_CONTRACTS = [*TABLE, MODEL / "contracts.asl", MODEL / "twin.asl"]

PROVED = [
    *("one-counter-moves", "bad-input-is-refused", "overflow-is-never-folded", "keys-are-unique"),
    *("recovery-leaves-clean-figures", "stored-time-is-never-nan", "one-width-is-refused"),
    *("table-refuses-one-width", "guards-agree-over-reals", "determinant-guard-suffices"),
    *("planted-line-is-recovered", "fit-solves-normal-equations"),
    "rearms-cover-recoveries-without-wrap",
]
# For each defect, an edit to census.c after which its counterexample passes.
REFUTED = {
    "shape-guard-suffices": ("|| det <= 1e-12 * total * sxx", ""),
    "zero-threshold-suffices": None,  # It is about a guard that the C code does not have.
    "stored-time-is-finite": ("!isfinite(s)", "!(s < 1e100)"),
    "accepted-fit-is-finite": (
        "if (shapes)",
        "if (!isfinite(*fixed + *per_tile)) return -1;\nif (shapes)",
    ),
    "rearms-cover-recoveries": ("e->rearms += rearms", "e->rearms += rearms > 9 ? 9 : rearms"),
    "families-stay-apart": ('name ? name : "", KEPT)', 'name ? name : "", KEPT + 1)'),
    "recovery-never-moves-the-fit": ("t && rearms ?", "t && rearms && t->row_count ?"),
}
NO_SHAPE_GUARD = "pure func ShapeGuardRefuses(shapes: integer) => boolean begin return FALSE; end;"
NO_DETERMINANT_GUARD = """
readonly func DeterminantGuardRefuses(det: Number, sums: Sums) => boolean begin return FALSE; end;
"""


@pytest.mark.slow
def test_z3_alone_gives_every_verdict_with_programs_that_show_each_defect(tmp_path, capsys, run_c):
    code, results = prove(tmp_path, "census*/*", "--solver=z3", "--jobs=1", "--timeout=600")
    printed = " ".join(capsys.readouterr().out.split())
    assert code == 0
    expected = dict.fromkeys(PROVED, "proved") | dict.fromkeys(REFUTED, "refuted")
    assert {name: results[name]["verdict"] for name in expected} == expected
    assert results["fit-can-succeed"]["verdict"] == "reached"
    assert ".c" not in results["fit-can-succeed"]["counterexample"]["files"]

    stated = [each["text"] for each in results["determinant-guard-suffices"]["assumptions"]]
    assert "u = 2^-53" in stated[0] and "overflows or underflows" in stated[1]
    assert all(text in printed for text in stated[:2])
    assert "0.0 (0x0.0p+0)" in printed and "e+307 (0x1." in printed

    for name, mend in REFUTED.items():
        files = results[name]["counterexample"]["files"]
        program = Path(files[".c"]).read_text()
        assert run_c(program) == 1, name
        assert mend is None or run_c(program, *mend) == 0, name
        patch = ["--patch", files[".config.asl"]] if ".config.asl" in files else []
        assert run_asl(files[".asl"], *WITH_CONTRACTS, *patch) == 1
        assert "contract_holds" in "".join(capsys.readouterr())


def test_aslref_fails_each_counterexample_on_its_contract(aslref, tmp_path):
    only = [word for name in REFUTED for word in ("--only", f"census*/{name}")]
    _, results = prove(tmp_path, "census/fit-can-succeed", *only)
    for name, result in results.items():
        files = result["counterexample"]["files"]
        patch = ["--patch", files[".config.asl"]] if ".config.asl" in files else []
        command = [*aslref, *WITH_CONTRACTS, files[".asl"], *patch]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        assert ("contract_holds" in run.stderr) is (run.returncode != 0) is (name in REFUTED)


def test_recoveries_move_the_fit_of_the_full_asl_table(tmp_path):
    main = tmp_path / "main.asl"
    main.write_text("""
    func main() => integer begin
        var name: Name;
        for width = 3 to 65 do
            - = CensusRecordRecovered(name, name, width[31:0], FromInteger(1), 1[63:0]);
        end;
        for width = 1 to 2 do RecordInBoth(name, name, width[31:0], FromInteger(1)); end;
        let (with_recoveries, without) = FitBoth(name);
        return if without.ok && !with_recoveries.ok then 42 else 0;
    end;""")
    assert run_asl(main, *WITH_CONTRACTS) == 42


def patched(folder, name, patch):
    (folder / "patch.asl").write_text(patch)
    _, results = prove(folder, f"census*/{name}", "--patch", folder / "patch.asl", "--jobs=1")
    return results[name]


@pytest.mark.parametrize(
    ("patch", "verdict"),
    [
        (NO_SHAPE_GUARD, "proved"),
        (NO_DETERMINANT_GUARD, "proved"),
        (NO_SHAPE_GUARD + NO_DETERMINANT_GUARD, "refuted"),
    ],
    ids=["no shape guard", "no determinant guard", "neither"],
)
def test_either_guard_refuses_one_width(tmp_path, patch, verdict):
    assert patched(tmp_path, "one-width-is-refused", patch)["verdict"] == verdict


@pytest.mark.parametrize(("parts", "verdict"), slow_except([(6, "proved"), (1, "refuted")], 0))
def test_the_threshold_must_clear_the_rounding_error(tmp_path, parts, verdict):
    patch = f"config FIT_THRESHOLD: real = {parts}.0 / Real(10 ^ 14);"
    assert patched(tmp_path, "determinant-guard-suffices", patch)["verdict"] == verdict


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("planted-line-is-recovered", "Times(w, y)", "y"),
        ("fit-solves-normal-equations", "Times(sums.x, sums.y)", "Times(sums.w, sums.y)"),
        ("guards-agree-over-reals", "Times(p, x)", "Times(p, p)"),
    ],
)
def test_a_wrong_formula_is_refuted(tmp_path, name, old, new):
    text = (MODEL / "fit.asl").read_text()
    patch = text[text.index("readonly func AddRow") :].replace(old, new)
    assert patched(tmp_path, name, patch)["verdict"] == "refuted"


def test_an_asl_census_that_departs_from_the_python_one_is_an_error(tmp_path):
    patch = "pure func Cut(name: Name) => KeyName begin return Ones{184}; end;"
    result = patched(tmp_path, "families-stay-apart", patch)
    assert result["verdict"] == "error"
    assert "the reference model disagrees at step 1, CensusRecord" in result["reason"]
