import pytest

from verify.asl import load_program
from verify.commands.sweep import run_sweep
from verify.driver.options import Options
from verify.source import Source
from verify.sweeping.examination import SweepTopic


@pytest.fixture(scope="session")
def sweep():
    """The results of sweeping a text, by function."""

    def run(text, *, entries=(), effort=1, jobs=1):
        program = load_program([Source("spec.asl", text)])
        options = Options(jobs=jobs)
        topic = SweepTopic(program, entries, effort, options)
        return {
            each.id: each for each in run_sweep(topic, [*topic.graph.functions], options).results
        }

    return run
