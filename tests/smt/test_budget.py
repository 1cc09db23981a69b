from types import SimpleNamespace

import pytest

from verify.smt import bitvectors
from verify.smt.budget import Budget, OutOfTime, OutOfWork
from verify.smt.cvc5_solver import within_cpu_time
from verify.smt.logic import eq
from verify.smt.portfolio import Portfolio
from verify.smt.printer import to_script
from verify.smt.solvers import Z3, Reply, Status
from verify.smt.terms import bits_sort, symbol


def factoring():
    a, b = (bitvectors.resize(symbol(name, bits_sort(64)), 128) for name in "ab")
    return eq(bitvectors.mul(a, b), bitvectors.bits(128, (2**64 - 59) * (2**63 - 25)))


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(cpu=0, wall=0)
    clocks = SimpleNamespace(process_time=lambda: now.cpu, monotonic=lambda: now.wall)
    for module in ("budget", "cvc5_solver"):
        monkeypatch.setattr(f"verify.smt.{module}.time", clocks)
    return now


def test_nested_time_counts_for_the_innermost_activity(clock):
    budget = Budget(10)
    with budget.timing("outer"):
        clock.cpu += 1
        with budget.timing("inner"):
            clock.cpu += 2
            with budget.timing("outer"):
                clock.cpu += 4
    assert (budget.timings, budget.used, budget.seconds_left()) == ({"outer": 5, "inner": 2}, 7, 3)
    clock.cpu += 3
    with pytest.raises(OutOfTime):
        budget.spend(0)


def test_a_hard_query_uses_up_the_work():
    budget = Budget(60, work=0.1)
    with pytest.raises(OutOfWork):
        Portfolio(Z3(), budget).solve(factoring())
    assert set(budget.timings) == {"solver", "tactics"}


@pytest.mark.parametrize("seconds", [0, 0.1])
def test_z3_stops_when_its_cpu_time_is_up(seconds):
    assert Z3().check(to_script(factoring()), 1e9, seconds).status is Status.UNKNOWN


@pytest.mark.parametrize("share, limits", [(1, [1000]), (0.2, [1000, 2000, 4000])])
def test_a_limit_on_the_wall_clock_grows_on_a_busy_machine(clock, share, limits):
    given = []

    def check(milliseconds):
        given.append(milliseconds)
        clock.wall += milliseconds / 1000
        clock.cpu += milliseconds / 1000 * share
        return Reply(Status.UNKNOWN)

    within_cpu_time(check, 1)
    assert given == limits
