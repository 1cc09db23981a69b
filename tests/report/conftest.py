from dataclasses import replace

import pytest

from verify.results import (
    Assumption,
    Basis,
    Branch,
    Call,
    Cause,
    Change,
    Counterexample,
    Failure,
    Finding,
    InnerCall,
    Kind,
    Result,
    Step,
    Verdict,
)
from verify.source import Position

MARKUP = "</pre></script><script>alert(1)</script> ]]> ``` [a](b) {0} | %0A\x1b[2J"


@pytest.fixture
def markup():
    """Text that means something in each of the formats."""
    return MARKUP


@pytest.fixture
def results(workspace):
    """One of each standing, with `markup` wherever a user's text can be."""
    line = f"    if IsFree() then // {MARKUP}"
    workspace.edit("lock.asl", "    if IsFree() then", line)
    function = Position("lock.asl", 12, 1, "func Acquire(core: Core) => boolean")
    branch, stated = Position("lock.asl", 14, 8, line), Position("properties/lock.yaml", 3, 9, "")
    masks = ("'0000'", "'1000'"), ("'1000'", "'1001'")
    steps = tuple(
        Step(
            "Acquire",
            {"core": core},
            f"Acquire(core = {core})",
            function,
            "TRUE",
            changes=(Change("holders", after, before),),
            branches=(Branch(branch, True),),
            calls=(InnerCall("IsFree", "TRUE"),),
        )
        for core, (before, after) in zip((3, 0), masks, strict=True)
    )
    trace = Counterexample(
        start=(Change("turn", "2"),),
        bound=(Change("strict", "TRUE"),),
        steps=steps,
        findings=(Finding(stated, "BitCount(holders) <= 1", "is FALSE", (Change("n", MARKUP),)),),
        files={".asl": f"// {MARKUP}"},
    )
    assumed = (Assumption(Basis.STATED, "", f"fair {MARKUP}"),)
    good = Result("lock", "good", Kind.SAFE, Verdict.PROVED, Verdict.PROVED, 0.5, stated)
    broken = replace(good, id=f"broken {MARKUP}", verdict=Verdict.REFUTED, counterexample=trace)
    library = Position("<standard library>", 1, 1, "")
    stack = Call("UInt", library), Call("Acquire", branch)
    failure = Failure(Cause.DYNAMIC_ERROR, "assertion failed", f"error: {MARKUP}", branch, stack)
    return [
        replace(good, assumptions=assumed, says="It never fails."),
        replace(broken, clause=f"LOCK {MARKUP}", clause_text=MARKUP, says=MARKUP),
        replace(broken, id="known", expected=Verdict.REFUTED, finding=MARKUP),
        replace(good, id="open", verdict=Verdict.BOUNDED, depth=4, breaks_induction=trace),
        replace(good, id="fault", verdict=Verdict.ERROR, reason="the worker died"),
        Result(
            "", "t.asl", Kind.TEST, Verdict.FAILED, Verdict.PASSED, 0.25, function, failure=failure
        ),
    ]
