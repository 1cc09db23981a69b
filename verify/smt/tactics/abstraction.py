"""Hard arithmetic as uninterpreted functions, and long sums as free variables.

Most contracts need only that equal operands give equal products and quotients. The abstract
formula has every model of the exact one, so `unsat` carries over and `sat` must be checked.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import permutations, product

from verify import tuning
from verify.smt import floats, integers
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, implies, or_
from verify.smt.rewrite import rebuild, transform
from verify.smt.tactics import Encoding, Tactic
from verify.smt.terms import (
    INT,
    TRUE,
    Op,
    Term,
    const,
    is_bounded,
    is_nonlinear,
    postorder,
    subterms,
    symbol,
)

_SUMS, _CONVERSIONS = {Op.ADD, Op.SUB}, {Op.TO_BITS, Op.UNSIGNED}


def is_hard(term: Term) -> bool:
    return is_nonlinear(term) or term.op in floats.ARITHMETIC


def is_scaling(term: Term) -> bool:
    """A division by a constant is linear, but makes the solver branch on integers."""
    return term.op in (Op.DIV, Op.MOD) and term.args[1].is_const


def is_wide_conversion(term: Term) -> bool:
    """Solvers are slow to move more than a few bits between integers and bitvectors."""
    is_conversion = term.op in _CONVERSIONS
    return is_conversion and max(term.width, term.args[0].width) > tuning.MAX_CHEAP_CONVERSION_WIDTH


def is_wide_product(term: Term) -> bool:
    return term.op is Op.BV_MUL or (term.op is Op.TO_BITS and is_wide_conversion(term))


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
    pairs = _multiples_of_quotients(terms) if hides_arithmetic else []
    multiples, present = {multiple for multiple, _ in pairs}, set(terms)

    def visit(term: Term, args: tuple[Term, ...]) -> Term:
        if term in sums:
            parts = (
                integers.mul(results.get(part, part), integer(factor))
                for part, factor in sums[term]
            )
            return reduce(integers.add, parts, integer(0))
        if Tactic.UNINTERPRETED_QUOTIENTS in encoding and is_scaling(term):
            value = _opaque(term, args)
            if term.op is Op.MOD:
                near.append(_near_remainder(value, *args))
                if (quotient := integers.div(*term.args)) in present and quotient.op is Op.DIV:
                    multiple = integers.mul(_opaque(quotient, args), args[1])
                    near.append(eq(args[0], integers.add(multiple, value)))
            return value
        is_hidden = hides_arithmetic and (is_hard(term) or term in multiples)
        if not (is_hidden or (hides_conversions and is_wide_conversion(term))):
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
    facts = [_facts_about(list(products), formula), *float_facts]
    facts += (*near, *(remainders if products else ()))
    facts += (fact for pair in pairs for fact in _remainder_left_by(*pair, results))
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


def _multiples_of_quotients(terms: Sequence[Term]) -> list[tuple[Term, Term]]:
    """Products, each with a quotient of words that has gone into it."""
    made_of = {x: {x: None} for x in terms if x.op is Op.DIV and _is_word(x.args[1])}
    pairs: list[tuple[Term, Term]] = []
    for term in terms if made_of else ():
        found = {quotient: None for arg in term.args for quotient in made_of.get(arg, ())}
        if term.op in (Op.MUL, Op.BV_MUL) and not any(arg.is_const for arg in term.args):
            pairs += ((term, quotient) for quotient in found)
        made_of.setdefault(term, found)
    return pairs[: tuning.MAX_DIVIDED_PRODUCTS]


def _is_word(number: Term) -> bool:
    is_wide = is_bounded(number) and number.high.bit_length() >= tuning.MIN_DIVISOR_BITS
    return is_wide and not number.is_const


def _remainder_left_by(multiple: Term, quotient: Term, results: dict[Term, Term]) -> Iterator[Term]:
    """A quotient times its divisor lacks only the remainder. Either may have been negated."""
    if (remainder := integers.mod(*quotient.args)).op is not Op.MOD:
        return
    a, b = (results[arg] for arg in quotient.args)
    whole, rest = results[quotient], _opaque(remainder, (a, b))
    at_most = and_(integers.le(whole, a), integers.le(rest, a))
    yield and_(integers.lt(rest, b), implies(integers.le(integer(0), a), at_most))
    factors, zero = [results[arg] for arg in multiple.args], const(multiple.sort, 0)
    yield implies(or_(*(eq(each, zero) for each in factors)), eq(results[multiple], zero))
    for (x, y), s, t in product(permutations(factors), (1, -1), (1, -1)):
        are_those = and_(_equals(x, whole, s), _equals(y, b, t))
        yield implies(are_those, _equals(results[multiple], integers.sub(a, rest), s * t))


def _equals(value: Term, number: Term, sign: int) -> Term:
    """Modulo its width, if the value has one."""
    signed = number if sign > 0 else integers.negate(number)
    return eq(value, integers.to_bits(signed, value.width) if value.width else signed)


def _facts_about(products: list[Term], formula: Term) -> Term:
    """What holds of products of natural numbers, such as areas.

    Among many, only those are related that the formula equates as places or bounds as areas.
    """
    zero = integer(0)
    facts = []
    for area in products:
        a, b = area.args
        at_least_both = and_(integers.le(a, area), integers.le(b, area))
        has_zero = or_(eq(a, zero), eq(b, zero))
        facts += [eq(has_zero, eq(area, zero)), or_(has_zero, at_least_both)]
    places = areas = products
    if len(products) > tuning.MAX_COMPARED_PRODUCTS:
        places, areas = ([x for x in products if x in each] for each in _compared(formula))
    if len(areas) <= tuning.MAX_COMPARED_AREAS:
        for small, large in permutations(areas, 2):
            within = all_of(map(integers.le, small.args, large.args))
            facts.append(implies(within, integers.le(small, large)))
    most = tuning.MAX_STRIDED_PRODUCTS
    pairs = [*permutations(places[:most], 2), *product(products[: 2 * most], areas[:most])]
    return and_(all_of(facts), _rows_apart(dict.fromkeys(pairs)))


def _compared(formula: Term) -> tuple[set[Term], set[Term]]:
    """The summands of equations, and the operands of inequalities."""
    summed, bounded = set[Term](), set[Term]()
    for term in reversed(subterms(formula)):
        if term.op is Op.EQ or (term in summed and term.op is not Op.SYMBOL):
            summed.update(term.args if term.op not in (Op.ITE, Op.NARROW) else term.args[1:])
        elif term.op is Op.SYMBOL and term in summed and isinstance(term.data, str):
            summed.update(term.args)  # It has been made opaque here, as a remainder is.
        bounded.update(term.args if term.op is Op.LE else ())
    return summed, bounded


def _rows_apart(pairs: Iterable[tuple[Term, Term]]) -> Term:
    """Multiples of a stride differ by that stride, so `row * columns + column` is one to one."""
    facts = []
    for small, large in pairs:
        for (row, stride), (later, same) in product(
            *(permutations(x.args) for x in (small, large))
        ):
            is_alike = stride is same or (stride.op is Op.SYMBOL and stride.data == same.data)
            if is_alike and row is not later:
                is_later = and_(eq(stride, same), integers.lt(row, later))
                facts.append(implies(is_later, integers.le(integers.add(small, stride), large)))
                if (small.args[0] is row) != (large.args[0] is later):  # Congruence cannot see it.
                    facts.append(implies(and_(eq(stride, same), eq(row, later)), eq(small, large)))
    return all_of(facts)
