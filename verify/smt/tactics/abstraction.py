"""Hard arithmetic as uninterpreted functions, and long sums as free variables.

Most contracts need only that equal operands give equal products and quotients. The abstract
formula has every model of the exact one, so `unsat` carries over and `sat` must be checked.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import permutations, product

from verify import tuning
from verify.smt import floats, integers
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, implies, or_
from verify.smt.rewrite import rebuild, transform
from verify.smt.tactics import Encoding, Tactic
from verify.smt.terms import INT, TRUE, Op, Term, is_nonlinear, postorder, subterms, symbol

_SUMS, _CONVERSIONS = {Op.ADD, Op.SUB}, {Op.TO_BITS, Op.UNSIGNED}


def is_hard(term: Term) -> bool:
    return is_nonlinear(term) or term.op in floats.ARITHMETIC


def is_wide_conversion(term: Term) -> bool:
    """Solvers are slow to move more than a few bits between integers and bitvectors."""
    is_conversion = term.op in _CONVERSIONS
    return is_conversion and max(term.width, term.args[0].width) > tuning.MAX_CHEAP_CONVERSION_WIDTH


def long_sums(terms: Iterable[Term]) -> set[Term]:
    """Those of many numbers. A count of truths is not one: it is cheap as it is."""
    lengths: dict[Term, int] = {}
    for term in terms:
        if term.op in _SUMS:
            is_step = not any(arg.leaves for arg in term.args)
            # A sum that is added to itself is no longer for that.
            lengths[term] = sum(lengths.get(arg, 0) for arg in set(term.args)) + is_step
    return {term for term, length in lengths.items() if length >= tuning.MIN_ABSTRACTED_SUM}


def _summands(total: Term) -> dict[Term, int]:
    """Each with its coefficient."""
    factors = Counter({total: 1})
    for term in reversed(list(postorder([total]))):
        if term.op in (Op.ADD, Op.SUB) and (factor := factors.pop(term, 0)):
            factors[term.args[0]] += factor
            factors[term.args[1]] += factor if term.op is Op.ADD else -factor
    return {term: factor for term, factor in factors.items() if factor}


def _with_free_parts(terms: Sequence[Term]) -> dict[Term, list[tuple[Term, int]]]:
    """Summands that always go together become one variable, so two sums keep what they share."""
    sums = long_sums(terms)
    used = (arg for term in terms if term not in sums for arg in term.args if arg in sums)
    whole = {total: _summands(total) for total in dict.fromkeys(used)}
    groups: dict[tuple[int, ...], list[Term]] = defaultdict(list)
    for part in dict.fromkeys(part for own in whole.values() for part in own):
        groups[tuple(own.get(part, 0) for own in whole.values())].append(part)
    found: dict[Term, list[tuple[Term, int]]] = {total: [] for total in whole}
    for number, (factors, parts) in enumerate(groups.items()):
        every = reduce(integers.add, parts)
        free = symbol(f"$sum{number}", INT, (), every.low, every.high)
        kept = parts if len(parts) <= tuning.MAX_KEPT_SUMMANDS else [free]
        for total, factor in zip(whole, factors, strict=True):
            found[total] += ((part, factor) for part in kept if factor)
    return found


def abstract(root: Term, results: dict[Term, Term], encoding: Encoding) -> Term:
    """The abstract formula. `results` receives what became of each term."""
    terms = subterms(root)
    sums = _with_free_parts(terms) if Tactic.SUM_ABSTRACTION in encoding else {}
    products: dict[Term, None] = {}
    float_facts: list[Term] = []
    remainders: list[Term] = []
    near: list[Term] = []

    hides_arithmetic = Tactic.UNINTERPRETED_ARITHMETIC in encoding
    hides_conversions = Tactic.UNINTERPRETED_CONVERSIONS in encoding

    def visit(term: Term, args: tuple[Term, ...]) -> Term:
        if term in sums:
            parts = (
                integers.mul(results.get(part, part), integer(factor))
                for part, factor in sums[term]
            )
            return reduce(integers.add, parts, integer(0))
        if not (
            (hides_arithmetic and is_hard(term)) or (hides_conversions and is_wide_conversion(term))
        ):
            return rebuild(term, args)
        value = _opaque(term, args)
        if term.op is Op.MOD and len(remainders) < tuning.MAX_COMPARED_PRODUCTS:
            remainders.append(_division_law(term, *args))
            near.append(_near_remainder(value, *args))
        if term.op is Op.MUL and value.args and all(arg.low >= 0 for arg in args):
            products[value] = None
        if term.op in floats.ON_PATTERNS and len(float_facts) < tuning.MAX_DESCRIBED_FLOATS:
            float_facts.append(floats.facts_about(term.op, args[0], args[1], value))
        return value

    formula = transform(root, visit, results)
    facts = [_facts_about(list(products)), *float_facts, *near, *(remainders if products else ())]
    return and_(all_of(facts), formula)


def _opaque(term: Term, args: tuple[Term, ...]) -> Term:
    name = f"${term.op.name}.{term.width}.{args[0].width}"
    return symbol(name, term.sort, args, term.low, term.high)


def _near_remainder(remainder: Term, a: Term, b: Term) -> Term:
    """Strength reduction may have spelled these cases out for only one of two equal remainders."""
    rests = (a, integers.sub(a, b))
    fits = (and_(integers.le(integer(0), rest), integers.lt(rest, b)) for rest in rests)
    return all_of(
        implies(test, eq(remainder, rest)) for test, rest in zip(fits, rests, strict=True)
    )


def _division_law(remainder: Term, a: Term, b: Term) -> Term:
    """`a` and `b` are what became of its operands. It ties an exact division to a product."""
    quotient = integers.div(*remainder.args)
    multiple = integers.mul(quotient, remainder.args[1])
    if quotient.op is not Op.DIV or multiple.op is not Op.MUL:
        return TRUE
    whole, rest = _opaque(quotient, (a, b)), _opaque(remainder, (a, b))
    products = (_opaque(multiple, factors) for factors in ((whole, b), (b, whole)))
    return all_of(eq(a, integers.add(each, rest)) for each in products)


def _facts_about(products: list[Term]) -> Term:
    """What holds of products of natural numbers, such as areas."""
    zero = integer(0)
    facts = []
    for area in products:
        a, b = area.args
        at_least_both = and_(integers.le(a, area), integers.le(b, area))
        has_zero = or_(eq(a, zero), eq(b, zero))
        facts += [eq(has_zero, eq(area, zero)), or_(has_zero, at_least_both)]
    if len(products) <= tuning.MAX_COMPARED_PRODUCTS:
        for small, large in permutations(products, 2):
            within = all_of(map(integers.le, small.args, large.args))
            facts.append(implies(within, integers.le(small, large)))
    return and_(all_of(facts), _rows_apart(products))


def _rows_apart(products: list[Term]) -> Term:
    """Multiples of a stride differ by that stride, so `row * columns + column` is one to one."""
    facts = []
    for small, large in permutations(products[: tuning.MAX_STRIDED_PRODUCTS], 2):
        for (row, stride), (later, same) in product(
            *(permutations(x.args) for x in (small, large))
        ):
            if stride is same or (stride.op is Op.SYMBOL and stride.data == same.data):
                is_later = and_(eq(stride, same), integers.lt(row, later))
                facts.append(implies(is_later, integers.le(integers.add(small, stride), large)))
    return all_of(facts)
