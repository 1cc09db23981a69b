from hypothesis import given
from hypothesis import strategies as st

from verify.concrete.bitvectors import NARROW, read_bits, write_bits


@st.composite
def histories(draw):
    width = draw(st.sampled_from([NARROW, NARROW + 1, 5000, 32768, 32769, 524288]))
    start = draw(st.sampled_from([0, 1]))
    steps = []
    for _ in range(draw(st.integers(1, 6))):
        length = min(width, draw(st.sampled_from([0, 1, 7, 64, 511, 512, 513, 1500, NARROW + 1])))
        highest = width - max(length, 1)
        low = draw(st.integers(0, highest) | st.sampled_from([highest, min(highest, 510)]))
        steps.append((low, length, draw(st.randoms(use_true_random=True)).getrandbits(length)))
    return width, start, steps


@given(histories())
def test_a_wide_vector_behaves_as_its_integer(history):
    width, start, steps = history
    vector = model = start * ((1 << width) // 3)
    for low, length, bits in steps:
        mask = (1 << length) - 1
        assert read_bits(vector, low, length, width) == model >> low & mask
        earlier, earlier_model = vector, model
        vector = write_bits(vector, low, length, width, bits)
        model = model & ~(mask << low) | bits << low
        assert read_bits(vector, low, length, width) == bits
        assert vector == model
        assert vector != model ^ 1
        assert int(earlier) == earlier_model
        assert (vector == earlier) == (model == earlier_model)
        assert vector == write_bits(model, low, length, width, bits)
