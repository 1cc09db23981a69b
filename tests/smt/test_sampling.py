from itertools import product

from verify.smt import bitvectors, floats, integers, logic, reals, sampling
from verify.smt.model import Model
from verify.smt.sampling import Sampler, can_sample, compile_formula
from verify.smt.terms import REAL, Op, bits_sort, postorder, symbol


def every_operator():
    a, b = symbol("a", bits_sort(3)), symbol("b", bits_sort(3))
    m, n = integers.signed(a), integers.unsigned(b)
    x, y = floats.from_unsigned(a), floats.from_unsigned(b)
    r, s = reals.from_integer(m), reals.from_integer(n)
    p, q = bitvectors.ule(a, b), bitvectors.sle(a, b)
    on_bits = "and_ or_ xor add sub mul udiv urem shift_left shift_right concat"
    return [
        *(getattr(bitvectors, name)(a, b) for name in on_bits.split()),
        *(getattr(integers, name)(m, n) for name in ("add", "sub", "mul", "div", "mod", "le")),
        *(getattr(floats, name)(x, y) for name in ("add", "sub", "mul", "div")),
        *(getattr(logic, name)(p, q) for name in ("and_", "or_", "eq")),
        *(getattr(reals, name)(r, s) for name in ("add", "sub", "mul", "div", "le")),
        reals.floor(reals.div(r, reals.real(3))),
        logic.ite(p, a, b),
        bitvectors.invert(a),
        bitvectors.extract(a, 1, 2),
        bitvectors.resize_signed(a, 6),
        integers.to_bits(m, 5),
    ]


def test_compiled_terms_have_the_values_of_folded_ones():
    covered = set()
    for root in every_operator():
        terms = list(postorder([root]))
        covered |= {term.op for term in terms}
        compiled = compile_formula(terms)
        for a, b in product(range(8), repeat=2):
            given = {symbol("a", bits_sort(3)): a, symbol("b", bits_sort(3)): b}
            assert compiled(lambda at: given[terms[at]]) == Model(given).value(root)  # noqa: B023
    assert covered - {Op.CONST, Op.SYMBOL} == set(sampling._PYTHON)


def test_an_overflow_is_found_and_found_again():
    a = symbol("a", bits_sort(64))
    formula = logic.and_(floats.is_finite(a), logic.not_(floats.is_finite(floats.add(a, a))))
    terms = list(postorder([formula]))
    found = Sampler(terms).search(0.1)
    assert Model(found).value(formula)
    assert Sampler(terms).search(0.1) == found


def test_equal_arguments_get_equal_values():
    a, b = symbol("a", bits_sort(64)), symbol("b", bits_sort(64))
    at_a, at_b = (symbol("f", bits_sort(64), (floats.add(x, x),)) for x in (a, b))
    formula = logic.and_(logic.eq(a, b), logic.not_(logic.eq(at_a, at_b)))
    assert Sampler(list(postorder([formula]))).search(0.02) is None


def test_only_floats_and_real_products_are_sampled():
    a, r = symbol("a", bits_sort(64)), symbol("r", REAL)
    roots = [floats.add(a, a), reals.mul(r, r), bitvectors.mul(a, a), reals.add(r, r)]
    assert [can_sample(list(postorder([root]))) for root in roots] == [True, True, False, False]
