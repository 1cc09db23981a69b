"""Guessing, from the form of an index, which pass of a loop writes there."""

from __future__ import annotations

from collections.abc import Mapping

from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.lanes import Lane
from verify.smt.rewrite import substitute
from verify.smt.terms import Op, Term, postorder
from verify.symbolic.keys import Key
from verify.symbolic.recurrences import Loop, Recurrence, Series, loop_of, series_of


def _operands(term: Term) -> tuple[Term, ...]:
    """Those that make up its value, as opposed to checks and moduli."""
    if term.op in (Op.ADD, Op.SUB, Op.MUL):
        return term.args
    if term.op in (Op.DIV, Op.MOD):
        return term.args[:1]
    return term.args[1:] if term.op is Op.ITE else term.args[1:2] if term.op is Op.NARROW else ()


def _made_of(index: Term) -> list[Term]:
    found, pending = dict[Term, None](), [index]
    while pending:
        if (term := pending.pop()) not in found:
            found[term] = None
            pending += reversed(_operands(term))
    return list(found)


def parts_of(index: Term) -> list[Term]:
    """The variables and constants of a sum of products."""
    return [term for term in _made_of(index) if not _operands(term)]


def _slope(term: Term, variable: Term) -> int | None:
    """None unless the term is linear in it."""
    if variable not in parts_of(term):
        return 0
    if term is variable or term.op is Op.NARROW:
        return 1 if term is variable else _slope(term.args[1], variable)
    slopes = [_slope(each, variable) for each in term.args]
    if len(slopes) != 2 or slopes[0] is None or slopes[1] is None:
        return None
    if term.op in (Op.ADD, Op.SUB):
        return slopes[0] + (slopes[1] if term.op is Op.ADD else -slopes[1])
    return slopes[0] * term.args[1].data if term.op is Op.MUL and term.args[1].is_const else None


def _written(series: Series) -> list[Term]:
    """The indices at which a pass writes."""
    place, terms = series.template.places[-1], postorder([series.template.at_end])
    return [x.args[x.args[0] is place] for x in terms if x.op is Op.EQ and place in x.args]


def pass_at(loop: Loop, linear: Term, value: Term) -> Term:
    """The pass in which a term that is linear in it has the value."""
    own, slope = loop.recurrence, _slope(linear, loop.recurrence.done)
    assert slope
    first = loop.value(substitute(linear, {own.done: integer(own.start)}))
    ends = (value, first) if slope > 0 else (first, value)
    later = integers.div(integers.sub(*ends), integer(abs(slope)))
    return own.within(integers.add(later, integer(own.start)))


def writing_passes(series: Series) -> list[Term]:
    """For each write whose index is linear in the pass, the pass that would hit the series' own."""
    linear = (each for each in _written(series) if _slope(each, series.loop.recurrence.done))
    return list(dict.fromkeys(pass_at(series.loop, x, series.indices[-1]) for x in linear))


def coordinates(index: Term) -> list[Term]:
    """The sums that have no product or quotient, such as `row + top` in a row-major index."""
    found, pending = dict[Term, None](), [index]

    def plain_part(term: Term) -> Term:
        if all(each.op not in (Op.MUL, Op.DIV, Op.MOD, Op.ITE) for each in _made_of(term)):
            return term
        if term.op in (Op.ADD, Op.SUB):
            combine = integers.add if term.op is Op.ADD else integers.sub
            return combine(*map(plain_part, term.args))
        pending.extend(_operands(term))
        return integer(0)

    seen = set[Term]()
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            found[plain_part(term)] = None
    return list(found)


def own_coordinates(series: Series, loops: Mapping[Key, Recurrence]) -> list[Term]:
    """Those of the written indices that move by one in each pass, and with no other loop."""
    own = series.loop.recurrence
    others = {each.done for each in loops.values()} - {own.done}
    found = (x for index in _written(_innermost(series, loops)) for x in coordinates(index))
    steady = (each for each in dict.fromkeys(found) if others.isdisjoint(parts_of(each)))
    return [each for each in steady if _slope(each, own.done) in (1, -1)]


def has_offset(coordinate: Term) -> bool:
    return len(parts_of(coordinate)) > 1


def is_updated_in_place(series: Series) -> bool:
    """What a pass writes there depends on what was there."""
    own, template = series.loop.recurrence, series.template
    ends = own.done, template.places[-1]
    uses_old: set[Term] = set()
    for term in postorder([template.at_end]):
        is_own = term.op is Op.SYMBOL and term.data[:1] == own.name
        is_old = is_own and (*term.args[:1], *term.args[-1:]) == ends
        operands = term.args[:1] if term.op is Op.ITE else term.args
        if not uses_old.isdisjoint(operands):
            return True
        if is_old or not uses_old.isdisjoint(term.args):
            uses_old.add(term)
    return False


def _innermost(series: Series, loops: Mapping[Key, Recurrence]) -> Series:
    """The same array in the innermost loop, where it is written."""
    for term in postorder([series.template.at_end]):
        loop, own = loop_of(term, loops), series.loop.recurrence
        is_inner = loop and loop.recurrence.nest == own.nest and term.data.age > own.name.age
        if loop and is_inner and term.sort is series.example.sort:
            inner = series_of(term, loop)
            if inner and inner.indices:
                return _innermost(inner, loops)
    return series


def lane_of(series: Series, loops: Mapping[Key, Recurrence]) -> Lane | None:
    """If elements are packed, and so a place is a quotient: the one that is meant."""
    place, width = series.indices[-1], series.example.width
    while place.op in (Op.NARROW, Op.MOD):
        (place,) = _operands(place)
    if not (place.op is Op.DIV and place.args[1].is_const):
        return None
    if not is_updated_in_place(series := _innermost(series, loops)):
        return None
    lanes = place.args[1].data
    shifts = (x.args[0] for x in postorder([series.template.at_end]) if x.op is Op.BV_SHL)
    size = next((mask.data.bit_length() for mask in shifts if mask.is_const), width // lanes)
    return Lane(integers.mod(*place.args), lanes, size) if 0 < size * lanes <= width else None
