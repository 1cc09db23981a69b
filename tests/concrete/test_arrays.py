import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.concrete import arrays
from verify.concrete.conversion import Converter, equal
from verify.core.values import SparseArray

LENGTHS = [1, 2, 63, 64, 65, 127, 128, 129, 4095, 4096, 4097, 32768, 262144, 262145, 1 << 24]


@st.composite
def lengths_and_writes(draw):
    length = draw(st.sampled_from(LENGTHS))
    index = st.integers(0, length - 1) | st.just(length - 1)
    return length, draw(st.lists(st.tuples(index, st.integers(0, 3)), max_size=8))


@given(lengths_and_writes())
def test_a_write_changes_one_element_and_no_earlier_version(case):
    length, writes = case
    versions = [(arrays.filled(0, length), {})]
    for index, value in writes:
        array, model = versions[-1]
        versions.append((arrays.with_element(array, index, value), model | {index: value}))
    probes = {near % length for index, _ in writes for near in (index - 64, index, index + 1)}
    for array, model in versions:
        assert all(arrays.element(array, index) == model.get(index, 0) for index in probes)
        assert Converter().outward(array) == SparseArray(length, 0, model)
        assert equal(array, Converter().inward(SparseArray(length, 0, model)))


@pytest.mark.parametrize("length", [3, 64, 65, 130, 4097])
def test_equality_is_by_element_whatever_the_default(length):
    rewritten = arrays.with_elements(arrays.filled(0, length), dict.fromkeys(range(length), 7))
    assert equal(rewritten, arrays.filled(7, length))
    assert not equal(arrays.with_element(rewritten, length - 1, 0), arrays.filled(7, length))


def test_a_write_shares_everything_off_its_path():
    before = arrays.with_elements(arrays.filled(0, 32768), {i: i for i in range(32768)})
    after = arrays.with_element(before, 5000, -1)
    leaves = [(before[i][j], after[i][j]) for i in range(8) for j in range(64)]
    assert sum(old is not new for old, new in leaves) == 1
