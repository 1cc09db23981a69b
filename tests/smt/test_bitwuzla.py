import pytest

from verify.smt.bitwuzla_solver import Bitwuzla, is_installed
from verify.smt.printer import Script
from verify.smt.solvers import Status


@pytest.mark.skipif(not is_installed(), reason="needs bitwuzla")
@pytest.mark.parametrize("wanted", [(), ("t199",)])
def test_time_that_runs_out_while_the_script_is_read_gives_no_answer(wanted):
    declared = "".join(f"(declare-fun t{n} () Bool)\n" for n in range(200))
    script = Script("QF_BV", f"{declared}(assert false)\n", wanted)
    assert Bitwuzla().check(script, 1, 60).status is Status.UNSAT
    assert Bitwuzla().check(script, 1, -1).status is Status.UNKNOWN
