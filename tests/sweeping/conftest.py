import pytest

from verify.asl import load_program
from verify.proving.options import Options
from verify.source import Source
from verify.sweeping.call_graph import CallGraph
from verify.sweeping.examination import Examiner
from verify.sweeping.running import run_sweep
from verify.sweeping.verdicts import as_result


@pytest.fixture(scope="session")
def sweep():
    """The results of sweeping a text, by function."""

    def run(text, *, entries=(), effort=1, jobs=1):
        program = load_program([Source("spec.asl", text)])
        graph, options = CallGraph(program), Options(jobs=jobs)
        examiner = Examiner(program, graph, options, effort)
        examined = run_sweep(graph, examiner.examine, graph.functions, entries, options).examined
        return {
            key: as_result(function, examined[key], is_entry=key in entries)
            for key, function in graph.functions.items()
        }

    return run
