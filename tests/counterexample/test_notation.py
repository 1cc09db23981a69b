from verify.core.shapes import Shape
from verify.core.types import ArrayType, IntType
from verify.core.values import SparseArray
from verify.counterexample.notation import differences


def changes(before, after):
    element = Shape(IntType())
    shape = Shape(ArrayType(None, element.type), (after.length,), None, {None: element})
    return [(found.path, found.after) for found in differences(before, after, shape)]


def test_a_short_array_changes_element_by_element():
    assert changes(SparseArray(2, 0), SparseArray(2, 1, {1: 0})) == [("[[0]]", 1)]


def test_a_long_array_changes_everywhere_and_then_at_its_exceptions():
    after = SparseArray(100, 1, {7: 0})
    assert changes(SparseArray(100, 0), after) == [("[[*]]", 1), ("[[7]]", 0)]
