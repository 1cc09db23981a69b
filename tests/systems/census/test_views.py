"""The proofs about any number of rows are of a fold. These tie it to the table and to binary64."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from models.census.values import to_float, to_pattern
from tests.systems.commands import ROOT
from verify.asl import load_program, read_sources
from verify.concrete import Machine
from verify.library import BINARY64

NAME = {"null": False, "text": 0}


def machine(*names, library=()):
    files = [ROOT / f"models/census/{name}.asl" for name in names]
    return Machine(load_program(read_sources([*library, *files])))


def test_the_table_s_fit_is_the_fold_of_its_clean_rows():
    both = machine("numbers/real", "numbers/exact", "fit", "table", "queries", "fold")

    @settings(max_examples=40)
    @given(
        st.lists(st.tuples(st.booleans(), st.integers(0, 2), st.integers(1, 3), st.integers(0, 9)))
    )
    def agree(descriptors):
        both.reset()
        for recovered, function, width, seconds in descriptors:
            descriptor = [NAME, {"null": False, "text": function}, width, Fraction(seconds)]
            both.call("CensusRecord" + "Recovered" * recovered, descriptor + [1] * recovered)
        table = both.read("_Census")
        for row in (table["rows"][index] for index in range(table["row_count"])):
            if row["ops"]:
                count, width = Fraction(row["ops"]), Fraction(row["key"]["width"])
                both.call("FoldRow", [count, width, row["seconds"]])
        fit = both.call("CensusFit", [NAME])
        assert both.call("FoldFit", []) == {**fit, "shapes": min(fit["shapes"], 2)}

    agree()


def test_binary64_sums_are_within_the_bound_of_the_rounding_model():
    floats = machine("numbers/binary64", "fit", library=[BINARY64])
    model = machine("numbers/real", "numbers/rounded", "fit", "fold", "error_bound")

    @settings(max_examples=25)
    @given(st.integers(1, 2**32 - 1), st.lists(st.integers(1, 2**64 - 1), min_size=64, max_size=64))
    def within(width, counts):
        sums = dict.fromkeys(("w", "x", "y", "xx", "xy"), 0)
        for rows, count in enumerate(counts, 1):
            sums = floats.call(
                "AddRow", [sums, to_pattern(float(count)), to_pattern(float(width)), 0]
            )
            exact = {name: Fraction(to_float(value)) for name, value in sums.items()}
            assert model.call("WithinErrorBound", [exact, rows, Fraction(width)])
            assert floats.call(
                "DeterminantGuardRefuses", [floats.call("Determinant", [sums]), sums]
            )

    within()
