"""Functions that are too hard for the solver alone."""

from types import SimpleNamespace

from tests.equivalence.test_equiv import equiv, function
from verify import tuning
from verify.commands.equiv import RevisionTopic
from verify.driver.obligation import Decision
from verify.driver.options import DEFAULT_TIMEOUT
from verify.driver.scheduler import Pending, Scheduler
from verify.search.differences import decide_difference
from verify.search.outcomes import Open
from verify.search.strategy import Search
from verify.smt.budget import OutOfTime
from verify.symbolic.executor import Executor

BUFFERS = """
type Buffer of record {key: bits(32), length: integer {0..9000}, sum: integer};
var Buffers: array [[8]] of Buffer;
pure func IsSealed(b: Buffer) => boolean
begin
    return b.key == 0x5eed0000[31:0] + 7 * b.length && b.length >= 500;
end;
"""


def no_search(*_):
    return Open("it is switched off")


def summing(last_step):
    step = f"sum = sum + (if i == 400 then {last_step} else i MOD 3);"
    loop = f"var sum: integer = 0; for i = 0 to b.length do {step} end; return sum;"
    return function(f"assert IsSealed(b); {loop}", "(b: Buffer) => integer", "Sum")


def test_a_run_goes_on_from_an_input_that_the_solver_has_got_past_the_checks(tmp_path, monkeypatch):
    monkeypatch.setattr(Search, "decide", no_search)
    _, results = equiv(tmp_path, BUFFERS + summing(1), BUFFERS + summing(2))
    assert results["Sum"]["verdict"] == "refuted"


def test_a_chain_of_hard_functions_keeps_to_the_time_of_the_whole(tmp_path, monkeypatch):
    clock, given = [0.0], []

    def slowly(topic, obligation, options):
        given.append(obligation.seconds or options.timeout)
        clock[0] += given[-1]
        return Decision(reason="time ran out", hint="raise --timeout", timings={"x": given[-1]})

    def chain(step):
        callers = (function(f"return F{i}(n) + {step};", name=f"F{i + 1}") for i in range(3))
        return function(f"return {step};", name="F0") + "".join(callers)

    monkeypatch.setattr(RevisionTopic, "discharge", slowly)
    monkeypatch.setattr("verify.commands.equiv.time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(Scheduler, "submit", at_once)
    equiv(tmp_path, chain(1), chain(2), "--jobs", 4)
    assert len(given) > 4 and sum(given) <= tuning.COMPARISON_TIMEOUTS * DEFAULT_TIMEOUT


def test_time_that_runs_out_in_a_concrete_run_earns_a_longer_round(tmp_path, monkeypatch):
    def slow(conditions, precedents):
        if conditions.portfolio.budget.seconds <= tuning.FIRST_COMPARISON_SECONDS:
            raise OutOfTime
        return decide_difference(conditions, precedents)

    monkeypatch.setattr("verify.commands.equiv.decide_difference", slow)
    _, results = equiv(tmp_path, function("return n * 2;"), function("return n + n;"))
    assert results["F"]["verdict"] == "proved"


def at_once(scheduler, job, seconds):
    pending = Pending()
    pending.value.append(scheduler._work(job))
    return pending


def test_a_callees_record_is_tried_as_an_element_that_its_caller_picks(tmp_path, monkeypatch):
    def revision(more, order):
        callee = f"return if IsSealed(a) && b.sum == 77 * a.length then {more} else 0;"
        caller = f"Total = {order}; return Total;".replace("CALL", "G(Buffers[[x]], Buffers[[y]])")
        return (
            BUFFERS
            + function(callee, "(a: Buffer, b: Buffer) => integer", "G")
            + function(caller, "(x: integer {0..7}, y: integer {0..7}) => integer")
        )

    def only_for_the_callee(search, *rest):
        return (decide if search.claim.functions[0].name == "G" else no_search)(search, *rest)

    decide = Search.decide
    monkeypatch.setattr(Search, "decide", only_for_the_callee)
    _, results = equiv(tmp_path, revision(1, "CALL + 1"), revision(2, "1 + CALL"))
    assert results["F"]["verdict"] == "refuted"


def test_an_early_return_does_not_pass_for_a_way_past_the_checks(tmp_path, monkeypatch):
    def revision(scale):
        step = f"if i == 2 then Total = Total + {scale} * stride; end;"
        body = f"if !IsSealed(b) then return; end; for i = 0 to b.length do {step} end;"
        return BUFFERS + function(body, "(b: Buffer, stride: integer)")

    monkeypatch.setattr(Search, "decide", no_search)
    _, results = equiv(tmp_path, revision(1), revision(2))
    assert results["F"]["verdict"] == "refuted"


def test_what_runs_only_after_an_edit_is_not_encoded_to_get_there(tmp_path, monkeypatch):
    def revision(check):
        work = "for i = 0 to b.length do Total = Total + i; end;"
        body = f"if IsSealed(b) then assert b.sum != 3 * b.length; {check} Work(b); end;"
        loop = "for i = 0 to b.length do Total = 0; end;"
        return (
            BUFFERS + function(work, "(b: Buffer)", "Work") + function(body + loop, "(b: Buffer)")
        )

    def noted(executor, frame, callee):
        encoded.add(callee.name)
        return run(executor, frame, callee)

    encoded, run = set(), Executor._run_statements
    monkeypatch.setattr(Search, "decide", no_search)
    monkeypatch.setattr(Executor, "_run_statements", noted)
    monkeypatch.setattr(tuning, "MIN_HIDDEN_SHARED_WEIGHT", 0)
    monkeypatch.setattr(Scheduler, "submit", at_once)
    _, results = equiv(tmp_path, revision(""), revision("assert b.sum != 5 * b.length;"))
    assert results["F"]["verdict"] == "refuted"
    assert "IsSealed" in encoded and "Work" not in encoded
