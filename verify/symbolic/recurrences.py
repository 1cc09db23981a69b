"""A cut loop as a recurrence, and the facts about it that hold by definition.

What a loop forgets is a function F of the pass. F(start) is the value on entry, and F(t + 1) is
what pass t leaves. Every other unknown that the body makes is a function of the pass too, so the
one pass that was encoded serves as a template for all. `done` is the first pass that does not get
back to the head.

All terms are total, so these define F and `done` even where no run executes the loop, and agree
with a run wherever one does. Each fact below then holds of any sequence, for some value of its
witness. None needs a side condition, and none can rule out a real run.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from verify.core.nodes import For, While
from verify.core.shapes import Shape
from verify.core.types import BitsType
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.lanes import Lane
from verify.smt.logic import all_of, and_, eq, implies, ite, not_, or_
from verify.smt.rewrite import rebuild, transform
from verify.smt.terms import INT, TRUE, Op, Term, symbol
from verify.symbolic.keys import Key, Role
from verify.symbolic.premises import conjuncts
from verify.symbolic.unknowns import leaf
from verify.symbolic.values import Sym, Unsupported, as_array


class Carried(NamedTuple):
    """A variable that passes change."""

    shape: Shape[Term]
    on_entry: Sym
    at_end: Sym  # of pass `done`


@dataclass(frozen=True, eq=False)
class Recurrence:
    name: Key
    node: For | While
    start: int
    done: Term
    goes_round: Term  # pass `done` gets back to the head, with no failure and no gap
    variables: Mapping[Key, Carried]  # by the key with which the names of their symbols begin
    first_index: Term | None  # of a `for` loop
    trips: Term | None  # likewise
    nest: Key  # the name of the outermost loop that was being cut
    templates: dict[Hashable, _Template | None] = field(default_factory=dict)

    def within(self, pass_: Term) -> Term:
        """The template was simplified for these bounds, so no other pass may be put into it."""
        return integers.narrow(pass_, self.done.low, self.done.high)


@dataclass(frozen=True)
class _InPass:
    """The last part of a symbol's name, if its last argument is a pass of this loop."""

    loop: Recurrence

    def __str__(self) -> str:
        return f"in_{self.loop.name}"


Context = tuple[tuple[Recurrence, Term], ...]  # passes of enclosing loops, the innermost first


def _in_passes(template: Term, passes: Context, places: Mapping[Term, Term]) -> Term:
    def visit(term: Term, args: tuple[Term, ...]) -> Term:
        if term.op is not Op.SYMBOL:
            return rebuild(term, args)
        name, age = term.data, term.data.age
        for loop, pass_ in passes:
            if age > loop.name.age:
                name, args = name / _InPass(loop), (*args, pass_)
        return symbol(name, term.sort, args, term.low, term.high)

    return transform(template, visit, {**places, **{loop.done: pass_ for loop, pass_ in passes}})


class _Template(NamedTuple):
    places: tuple[Term, ...]  # that stand for the indices
    on_entry: Term
    at_end: Term


def _read_at(term: Term, index: Term, place: Term) -> Term:
    def visit(part: Term, args: tuple[Term, ...]) -> Term:
        if part.op is Op.SYMBOL:
            pairs = zip(part.args, args, strict=True)
            args = (*args[:-1], *(place if old is index else new for old, new in [*pairs][-1:]))
        return rebuild(part, args)

    return transform(term, visit, {})


def _by_place(value: Term, place: Term) -> Term:
    """Where a pass writes the place, what it reads at the same index it reads at the place.

    The passes that are stated then share those terms, with one another and with the claim.
    """

    @cache
    def visit(term: Term) -> Term:
        if term.op is not Op.ITE:
            return term
        condition, hit, miss = term.args[0], visit(term.args[1]), visit(term.args[2])
        for test in conjuncts(condition):
            if test.op is Op.EQ and place in test.args and not test.args[1].is_const:
                hit = _read_at(hit, test.args[test.args[0] is place], place)
        return ite(condition, hit, miss)

    return value if place.is_const else visit(value)


def _leaf_of(
    carried: Carried, path: Sequence[Hashable], indices: Sequence[Term]
) -> _Template | None:
    """None unless the symbol at that path is the very value, as one for a list of ranges is not."""
    shape, values, places = carried.shape, [carried.on_entry, carried.at_end], list[Term]()
    for part in path:
        if isinstance(values[0], dict):
            shape = shape.parts[part]
            values = [each[part] for each in values if isinstance(each, dict)]
            continue
        arrays = [as_array(each) for each in values]
        if isinstance(part, int):
            index = integer(part)
        else:
            index, most = indices[len(places)], arrays[0].length - 1
            if not (index.is_const and 0 <= index.data <= most):
                index = leaf(Key.of(Role.PLACE, len(places)), INT, (), 0, most)
            places.append(index)
        values = [each.get(index) for each in arrays]
        shape = shape if isinstance(shape.type, BitsType) else shape.element
    on_entry, at_end = values
    if not (isinstance(on_entry, Term) and isinstance(at_end, Term)):
        return None
    is_ragged = isinstance(shape.type, BitsType) and not shape.size.is_const
    if is_ragged or len(shape.ranges or ()) > 1:
        return None
    return _Template(tuple(places), on_entry, _by_place(at_end, places[-1]) if places else at_end)


class Loop(NamedTuple):
    """One run of a recurrence."""

    recurrence: Recurrence
    context: Context

    def value(self, term: Term) -> Term:
        """Of a term from outside its body."""
        return _in_passes(term, self.context, {})

    def went_round(self, pass_: Term) -> Term:
        """Every pass before `done` has."""
        own, pass_ = self.recurrence, self.recurrence.within(pass_)
        goes_round = _in_passes(own.goes_round, ((own, pass_), *self.context), {})
        return implies(integers.lt(pass_, self.value(own.done)), goes_round)


class Series(NamedTuple):
    """The values of one leaf at the head of each pass."""

    loop: Loop
    example: Term  # a symbol for one of them, but for its arguments
    indices: tuple[Term, ...]
    template: _Template
    lane: Lane | None = None  # if only that part of each value is spoken of

    def part_at(self, pass_: Term) -> Term:
        return self.lane.of(self.at(pass_)) if self.lane else self.at(pass_)

    def at(self, pass_: Term) -> Term:
        own, args = self.example, (pass_, *self.indices, *(t for _, t in self.loop.context))
        return symbol(own.data, own.sort, args, own.low, own.high)

    def _defined(self, pass_: Term, template: Term, passes: Context) -> Term:
        places = dict(zip(self.template.places, self.indices, strict=True))
        value = _in_passes(template, passes, places)
        if value.sort is not self.example.sort:
            return TRUE
        if value.sort is INT:  # Only a pass that never runs can leave the type.
            value = integers.narrow(value, self.example.low, self.example.high)
        return eq(self.part_at(pass_), self.lane.of(value) if self.lane else value)

    def base(self) -> Term:
        start = integer(self.loop.recurrence.start)
        return self._defined(start, self.template.on_entry, self.loop.context)

    def step(self, pass_: Term) -> Term:
        own, pass_ = self.loop.recurrence, self.loop.recurrence.within(pass_)
        passes = ((own, pass_), *self.loop.context)
        return self._defined(integers.add(pass_, integer(1)), self.template.at_end, passes)


def loop_of(term: Term, recurrences: Mapping[Key, Recurrence]) -> Loop | None:
    """If it is a symbol that a cut loop has made for itself."""
    if term.op is not Op.SYMBOL or not isinstance(term.data, Key):
        return None
    if (own := recurrences.get(Key(term.data[:1]))) is None:
        return None
    outer = [part.loop for part in term.data if isinstance(part, _InPass)]
    return Loop(own, tuple(zip(outer, term.args[len(term.args) - len(outer) :], strict=True)))


def series_of(term: Term, loop: Loop) -> Series | None:
    """If the loop's symbol is the value of a leaf, after as many passes as its first argument."""
    own, outer = loop.recurrence, len(loop.context)
    if (carried := own.variables.get(Key(term.data[:3]))) is None or Role.TOKEN in term.data:
        return None
    path, indices = term.data[3 : len(term.data) - outer - 1], term.args[1 : len(term.args) - outer]
    key = term.data[: len(term.data) - outer], *(x if x.is_const else None for x in indices)
    if key not in own.templates:
        try:
            own.templates[key] = _leaf_of(carried, path, indices)
        except Unsupported:
            own.templates[key] = None
    if (template := own.templates[key]) is None:
        return None
    pairs = zip(indices, template.places, strict=True)
    indices = tuple(integers.narrow(index, place.low, place.high) for index, place in pairs)
    example = symbol(term.data, term.sort, (), term.low, term.high)
    return Series(loop, example, indices, template)


def witness(name: Key, series: Series, passes: Term) -> Term:
    """Some pass before so many. The name must be new."""
    start = series.loop.recurrence.start
    return leaf(name, INT, (), start, max(start, passes.high - 1))


def last_change(
    values: Callable[[Term], Term], start: int, passes: Term, last: Term, others: Sequence[Term]
) -> Term:
    """`last` is the latest pass to begin with another value than the final one, or else `start`.

    It is stated for the heads in `others`.
    """
    final, after = values(passes), integers.add(last, integer(1))
    is_steady = eq(values(last), final)
    facts = [or_(is_steady, and_(integers.lt(last, passes), eq(values(after), final)))]
    for other in (integer(start), *others):
        is_head = and_(integers.le(integer(start), other), integers.le(other, passes))
        is_later = and_(is_head, or_(is_steady, integers.lt(last, other)))
        facts.append(implies(is_later, eq(values(other), final)))
    return implies(integers.le(integer(start), passes), all_of(facts))


def first_difference(
    agree: Callable[[Term, Term], Term],
    starts: tuple[int, int],
    passes: tuple[Term, Term],
    witnesses: tuple[Term, Term],
) -> Term:
    """By induction: two loops that agree, and at their ends do not, part at some pair of passes.

    Their last passes are paired, and so on backwards for as long as both have any.
    """
    made = [
        integers.sub(count, integer(start)) for count, start in zip(passes, starts, strict=True)
    ]
    shared = integers.maximum(integers.minimum(*made), integer(0))
    firsts = [integers.sub(count, shared) for count in passes]
    left, right = (integers.sub(*pair) for pair in zip(passes, witnesses, strict=True))
    are_paired = and_(
        eq(left, right), and_(integers.le(integer(1), left), integers.le(left, shared))
    )
    part = and_(
        agree(*witnesses), not_(agree(*(integers.add(each, integer(1)) for each in witnesses)))
    )
    return implies(and_(agree(*firsts), not_(agree(*passes))), and_(are_paired, part))
