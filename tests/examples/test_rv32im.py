"""The RV32IM example: its laws hold, and bugs planted in it are refuted in the right form."""

import shutil
from pathlib import Path

import pytest

SUITE = Path(__file__).resolve().parents[2] / "examples/rv32im"
STATED = "each-instruction-is-as-stated"
# Each has the file, the edit, the property that notices, and the forms that are at fault.
BUGS = {
    "SRAI shifts zeros in": ("decode", "return Op_SRAI;", "return Op_SRLI;", STATED, "SRLI"),
    "JALR keeps bit 0": (
        "execute",
        "(a + immediate)[31:1] :: '0'",
        "a + immediate",
        STATED,
        "JALR",
    ),
    "LHU extends the sign": ("execute", "operation == Op_LH)", "TRUE)", STATED, "LHU"),
    "MULHSU takes both as signed": (
        "arithmetic",
        "TRUE, b, FALSE)",
        "TRUE, b, TRUE)",
        STATED,
        "MULHSU",
    ),
    "a remainder has the quotient's sign": (
        "arithmetic",
        "NegatedIf(a_is_negative, (d",
        "NegatedIf(a_is_negative != b_is_negative, (d",
        STATED,
        "REM",
    ),
    "a jump links before it traps": (
        "execute",
        "func Jump(target: Word, link: Register) => Outcome\nbegin",
        "func Jump(target: Word, link: Register) => Outcome\nbegin WriteRegister(link, PC + 4);",
        "traps-are-precise",
        "JAL JALR",
    ),
    "a store may be just past the end": (
        "execute",
        ">= MEMORY_BYTES then return Trap(CAUSE_STORE",
        "> MEMORY_BYTES then return Trap(CAUSE_STORE",
        "no-word-fails",
        "SB SH SW",
    ),
    "x0 can be written": ("state", "if register != 0", "if register >= 0", "x0-is-zero", ""),
    "mepc keeps its low bits": (
        "traps",
        "MEPC = value[31:2] :: '00'",
        "MEPC = value",
        "pc-is-aligned",
        "",
    ),
    "a trap forgets the interrupt enable": (
        "traps",
        "mpie = MStatus.mie,",
        "mpie = FALSE,",
        "return-undoes-a-trap",
        "",
    ),
}


def test_every_law_and_each_instruction_is_proved(workspace):
    ran = workspace.prove(SUITE)
    assert ran.code == 0, ran.out
    assert [each["verdict"] for each in ran.results[STATED]["cases"]] == ["proved"] * 56
    assert not any("warnings" in each for each in ran.results.values())


def planted(workspace, file, old, new):
    shutil.copytree(SUITE, "rv32im")
    workspace.edit(f"rv32im/asl/{file}.asl", old, new)


def each_bug():
    """Each bug in one instruction tries all 56 forms, so the first stands for the others."""
    _, *others = (bug for bug in BUGS if BUGS[bug][-2] == STATED)
    return [pytest.param(bug, marks=[pytest.mark.slow] * (bug in others)) for bug in BUGS]


@pytest.mark.parametrize("bug", each_bug())
def test_a_planted_bug_is_refuted(workspace, bug):
    *edit, claim, forms = BUGS[bug]
    planted(workspace, *edit)
    result = workspace.prove("rv32im", f"--only=*/{claim}").results[claim]
    assert result["verdict"] == "refuted"
    broken = [each["case"] for each in result.get("cases", ()) if each["verdict"] == "refuted"]
    assert broken == [f"Op_{each}" for each in forms.split()]
    test = result["counterexample"]["asl_test"]
    for folder, verdict in (("rv32im", "failed"), (SUITE, "passed")):
        sources = f"{folder}/asl", f"{folder}/statements"
        ran = workspace.reporting("test", *sources, "--tests", test, "--jobs=1")
        assert set(ran.verdicts.values()) == {verdict}


# Each has the file, the edit, the property that notices, and the fewest words that show it.
DEEP_BUGS = {
    "a trap from user mode to a moved vector stays in user mode": (
        "traps",
        "    CurrentMode = Mode_Machine;\n",
        "    if MTVec != 0xabcde000[31:0] then CurrentMode = Mode_Machine; end;\n",
        "call: Step, ensures: 'result == Outcome_Trapped ==> CurrentMode == Mode_Machine'",
        4,
    ),
    "a return with interrupts on and one scratch value fails": (
        "traps",
        "    CurrentMode = MStatus.mpp;\n",
        "    assert !(MStatus.mie && MScratch == 0x5a5a5a5a[31:0]);\n"
        "    CurrentMode = MStatus.mpp;\n",
        "safe: Step",
        4,
    ),
    "a difference of two chosen registers writes x0": (
        "execute",
        "        otherwise => return Deliver",
        "        when Op_SUB =>\n"
        "            if a == 0x12345678[31:0] && b == 0x9abcdef1[31:0] then X[[0]] = a; end;\n"
        "            return Deliver(instruction, a - b);\n"
        "        otherwise => return Deliver",
        "invariant: 'IsZero(X[[0]])'",
        5,
    ),
}


@pytest.mark.parametrize("bug", DEEP_BUGS)
def test_a_bug_that_takes_several_words_is_found_from_reset(workspace, bug):
    *edit, claim, fewest = DEEP_BUGS[bug]
    planted(workspace, *edit)
    properties = f"encoding: rv32im\nproperties: [{{id: claim, {claim}}}]\n"
    workspace.write("rv32im/properties/rv32im.yaml", properties)
    result = workspace.prove("rv32im").results["claim"]
    assert result["verdict"] == "refuted"
    trace = result["counterexample"]
    assert trace["init"] == "Reset" and fewest <= len(trace["steps"]) <= fewest + 2
    for folder, verdict in (("rv32im", "failed"), (SUITE, "passed")):
        ran = workspace.reporting("test", f"{folder}/asl", "--tests", trace["asl_test"], "--jobs=1")
        assert set(ran.verdicts.values()) == {verdict}
