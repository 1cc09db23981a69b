"""The ASL census and the Python one, bit for bit, over random histories."""

import math
import struct
import sys
from fractions import Fraction
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from models.census.reference import Reference
from verify.asl import load_program, read_sources
from verify.concrete import Machine
from verify.counterexample.reference_replay import first_difference
from verify.library import BINARY64

MODEL = Path(__file__).resolve().parents[3] / "models/census"
FILES = ["numbers/binary64.asl", "fit.asl", "table.asl", "queries.asl", "contracts.asl"]
CONFIG = {"CENSUS_ROWS": 64, "FIT_THRESHOLD": Fraction(1, 10**12)}


def as_name(text):
    return {"null": text is None, "text": int.from_bytes(b"x" if text is None else text, "little")}


LONG = b"n" * 23
texts = st.sampled_from([b"a", None, b"", b"a\0b", LONG[:-1], LONG, LONG + b"a", LONG + b"b" * 9])
names = texts.map(as_name)
widths = st.sampled_from([1, 2, 0, 500_000, 500_001]) | st.integers(0, 2**32 - 1)
odd_times = st.sampled_from([-0.0, 5e-324, 1e308, sys.float_info.max, math.inf, math.nan, -1.0])
times = (st.floats(0, 10) | odd_times | st.floats()).map(
    lambda time: int.from_bytes(struct.pack(">d", time))
)
counts = st.sampled_from([1, 0, 2**63, 2**64 - 1])


class BothModels(RuleBasedStateMachine):
    def __init__(self, machine, seen):
        super().__init__()
        self.machine, self.seen = machine, seen
        machine.reset()
        self.python = Reference(CONFIG, {"_Census": machine.read("_Census")})

    def call(self, name, **arguments):
        result = self.machine.call(name, list(arguments.values()))
        assert first_difference(name, result, self.python.call(name, arguments)) is None
        return result

    @initialize(rows=st.sampled_from([0, 3, 62, 64]), family=names, seconds=times)
    def fill(self, rows, family, seconds):
        for width in range(1, rows + 1):
            self.call("CensusRecord", family=family, function=family, width=width, seconds=seconds)

    @rule(recovered=st.booleans(), family=names, function=names, width=widths, s=times, n=counts)
    def record(self, recovered, family, function, width, s, n):
        descriptor = {"family": family, "function": function, "width": width, "seconds": s}
        if recovered:
            kept = self.call("CensusRecordRecovered", **descriptor, rearms=n)
        else:
            kept = self.call("CensusRecord", **descriptor)
        census = self.machine.read("_Census")
        facts = {
            "long name": kept and family["text"] >> 8 * 23,
            "null name": kept and family["null"],
            "time not finite": s >> 52 & 0x7FF == 0x7FF,
            "kept in a full table": kept and census["row_count"] == 64,
            "dropped": census["dropped"],
        }
        self.seen.update(fact for fact, holds in facts.items() if holds)

    @rule(family=names, index=st.integers(0, 65))
    def read(self, family, index):
        self.call("CensusRowAt", index=index)
        for query in ("CensusTotals", "CensusRecovery", "FamilyDeterminant"):
            self.call(query, family=family)
        self.seen.add("fitted" if self.call("CensusFit", family=family)["ok"] else "not fitted")

    @invariant()
    def same_table(self):
        tables = self.machine.read("_Census"), self.python.state()["_Census"]
        assert first_difference("_Census", *tables) is None


def test_random_histories():
    machine = Machine(load_program(read_sources([BINARY64, *(MODEL / file for file in FILES)])))
    seen = set()
    run_state_machine_as_test(
        lambda: BothModels(machine, seen),
        settings=settings(
            max_examples=40, stateful_step_count=25, suppress_health_check=list(HealthCheck)
        ),
    )
    assert seen == {
        *("long name", "null name", "time not finite", "kept in a full table", "dropped"),
        *("fitted", "not fitted"),
    }
