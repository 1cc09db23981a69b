"""A lane of a word has the same value however the word was put together."""

import random

import pytest

from verify.smt import bitvectors
from verify.smt.lanes import Lane
from verify.smt.logic import ite
from verify.smt.model import Model
from verify.smt.terms import BOOL, INT, bits_sort, symbol


def replaced(word, low, value):
    end = low + value.width
    above = bitvectors.extract(word, end, word.width - end)
    return bitvectors.concat(bitvectors.concat(above, value), bitvectors.extract(word, 0, low))


@pytest.mark.parametrize(("count", "size"), [(2, 8), (4, 4), (4, 1), (3, 5)])
def test_it_is_the_slice_that_its_number_names(count, size):
    rng, number = random.Random(count * size), symbol("n", INT, (), 0, count - 1)
    inputs = [symbol(name, bits_sort(16)) for name in "abc"]
    flags, words = [symbol(name, BOOL) for name in "pq"], list(inputs)
    for _ in range(60):
        old, other = rng.choice(words), rng.choice(words)
        low = rng.choice((size * rng.randrange(count), rng.randrange(16 - size)))
        value = bitvectors.extract(other, rng.choice((0, low)), size)
        words.append(rng.choice((replaced(old, low, value), ite(rng.choice(flags), old, other))))
    lane = Lane(number, count, size)
    for _ in range(20):
        values = {each: rng.getrandbits(16) for each in inputs}
        values |= {each: rng.random() < 0.5 for each in flags} | {number: rng.randrange(count)}
        model = Model(values)
        for word in words:
            expected = model.value(word) >> values[number] * size & (1 << size) - 1
            assert model.value(lane.of(word)) == expected
