"""Hard arithmetic as uninterpreted functions, and long sums as free variables.

Most contracts need only that equal operands give equal products and quotients. The abstract
formula has every model of the exact one, so `unsat` carries over and `sat` must be checked.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations

from verify import tuning
from verify.smt import floats, integers
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, implies, or_
from verify.smt.rewrite import rebuild, transform
from verify.smt.tactics import Encoding, Tactic
from verify.smt.terms import INT, Op, Term, is_nonlinear, postorder, symbol


def is_hard(term: Term) -> bool:
    return is_nonlinear(term) or term.op in floats.ARITHMETIC


def is_wide_conversion(term: Term) -> bool:
    """Solvers are slow to move more than a few bits between integers and bitvectors."""
    is_conversion = term.op in (Op.TO_BITS, Op.UNSIGNED)
    return is_conversion and max(term.width, term.args[0].width) > tuning.MAX_CHEAP_CONVERSION_WIDTH


def long_sums(terms: Iterable[Term]) -> set[Term]:
    """Those of many numbers. A count of truths is not one: it is cheap as it is."""
    lengths: dict[Term, int] = {}
    for term in terms:
        if term.op is Op.ADD:
            is_step = not any(arg.leaves for arg in term.args)
            lengths[term] = max(lengths.get(arg, 0) for arg in term.args) + is_step
    return {term for term, length in lengths.items() if length >= tuning.MIN_ABSTRACTED_SUM}


def abstract(root: Term, results: dict[Term, Term], encoding: Encoding) -> Term:
    """The abstract formula. `results` receives what became of each term."""
    terms = list(postorder([root]))
    if Tactic.SUM_ABSTRACTION in encoding:
        sums = long_sums(terms)
        for number, term in enumerate(term for term in terms if term in sums):
            results[term] = symbol(f"$sum{number}", INT, (), term.low, term.high)
    products: dict[Term, None] = {}
    float_facts: list[Term] = []

    def visit(term: Term, args: tuple[Term, ...]) -> Term:
        if not (
            (Tactic.UNINTERPRETED_ARITHMETIC in encoding and is_hard(term))
            or (Tactic.UNINTERPRETED_CONVERSIONS in encoding and is_wide_conversion(term))
        ):
            return rebuild(term, args)
        name = f"${term.op.name}.{term.width}.{args[0].width}"
        value = symbol(name, term.sort, args, term.low, term.high)
        if term.op is Op.MUL and value.args and all(arg.low >= 0 for arg in args):
            products[value] = None
        if term.op in floats.ON_PATTERNS and len(float_facts) < tuning.MAX_DESCRIBED_FLOATS:
            float_facts.append(floats.facts_about(term.op, args[0], args[1], value))
        return value

    formula = transform(root, visit, results)
    return and_(and_(_facts_about(list(products)), all_of(float_facts)), formula)


def _facts_about(products: list[Term]) -> Term:
    """What holds of products of natural numbers, such as areas."""
    zero = integer(0)
    facts = []
    for product in products:
        a, b = product.args
        at_least_both = and_(integers.le(a, product), integers.le(b, product))
        has_zero = or_(eq(a, zero), eq(b, zero))
        facts += [eq(has_zero, eq(product, zero)), or_(has_zero, at_least_both)]
    if len(products) <= tuning.MAX_COMPARED_PRODUCTS:
        for small, large in permutations(products, 2):
            within = all_of(map(integers.le, small.args, large.args))
            facts.append(implies(within, integers.le(small, large)))
    return all_of(facts)
