"""Counterexamples to claims about loops, from a shape that the solver picks and random data.

A query with many passes is slow to solve exactly, but its coarsest encoding soon names the row that
matters. The query with its loops cut is small, and turns that into legal operands.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from random import Random

from verify import tuning
from verify.counterexample.replay import Replay
from verify.search.small_models import smaller_model
from verify.smt import integers
from verify.smt.budget import OutOfTime
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, boolean, eq
from verify.smt.model import Model
from verify.smt.portfolio import Portfolio, Sat
from verify.smt.rewrite import substitute
from verify.smt.tactics import Tactic
from verify.smt.terms import BOOL, INT, Constant, Op, Term, const, postorder, subterms, symbol
from verify.symbolic.premises import is_about_inputs

_Answers = Mapping[Term, Constant]
_EXACTLY = (Tactic.NARROWING.value,)  # Sizes must multiply out, so no abstraction would do.


def _symbols(terms: Iterable[Term]) -> list[Term]:
    return [each for each in terms if each.op is Op.SYMBOL]


def _is_number(term: Term) -> bool:
    return term.sort is INT and term.high - term.low > tuning.MAX_SMALL_RANGE


class ShapeSearch:
    def __init__(
        self,
        portfolio: Portfolio,
        stated: Term,
        sketch: _Answers,
        cut: Term,
        trips: Iterable[Term],
        replayed: Callable[[Model], Replay | None],
    ) -> None:
        """`stated` has the facts about passes. `replayed` gives a run only if it is a violation."""
        self._portfolio, self._sketch, self._cut, self._replayed = portfolio, sketch, cut, replayed
        self._found: dict[int, _Answers | None] = {}
        self._inputs = list(filter(is_about_inputs, _symbols(subterms(cut))))
        numbers, bounds = list(filter(_is_number, self._inputs)), set(postorder(trips))
        self._sizes = [each for each in numbers if each in bounds]
        self._places = [each for each in numbers if not each.args and each not in bounds]
        self._numbers = numbers
        reads = (x for x in _symbols(subterms(stated)) if x.width > 1 and x.args)
        self._arrays = {
            (each.data, each.args[:-1]): each
            for each in reads
            if _is_number(each.args[-1]) and is_about_inputs(symbol(each.data, INT, each.args[:-1]))
        }

    def find(self, most: int, trials: range) -> Replay | None:
        """With sizes of about `most`, and one filling for each trial."""
        if most not in self._found:
            self._found[most] = self._operands(self._sketch, most) if self._sizes else None
        if (answers := self._found[most]) is None or (
            shown := self._first(answers, trials)
        ) is None:
            return None
        trial, found = shown
        with suppress(OutOfTime):
            for smaller in self._smaller(answers, trial, found):
                found = smaller
        return found

    def _first(self, answers: _Answers, trials: range) -> tuple[int, Replay] | None:
        """A true claim gets here too, so the runs have a limit."""
        budget = self._portfolio.budget
        ends = budget.spent + tuning.FILLING_WORK * len(trials)
        for trial in trials:
            if found := self._replayed(self._filled(answers, trial)):
                return trial, found
            if budget.spent > ends:
                break
        return None

    def _answers(self, model: Model) -> _Answers:
        return {each: model.value(each) for each in self._inputs}

    def _operands(self, sketch: _Answers, most: int) -> _Answers | None:
        """Exact ones, as like the sketch as they can be with sizes of about `most`."""
        sizes, places = ([x for x in each if x in sketch] for each in (self._sizes, self._places))
        labels = [x for x in self._inputs if x in sketch and x.sort in (INT, BOOL)]
        inside = (
            eq(integers.lt(place, size), boolean(sketch[place] < sketch[size]))
            for place, size in product(places, sizes)
        )
        formula = all_of([*inside, self._cut])
        wishes = [
            *(_pinned([x], sketch) if sketch[x] < most else _within([x], most) for x in places),
            _pinned((each for each in labels if not _is_number(each)), sketch),
            *(integers.le(integer(min(int(sketch[size]), most)), size) for size in sizes),
            *(_within([size], times * most) for times in (8, 2, 1) for size in self._sizes),
        ]
        small = and_(_within(self._sizes, tuning.SMALL_MAGNITUDES[-1]), formula)
        model = self._granting(wishes, small)[1]
        return None if model is None else self._answers(model)

    def _granting(self, wishes: Sequence[Term], formula: Term) -> tuple[Term, Model | None]:
        """The formula with as many as it can have, the earlier first, and a model if any."""
        if model := self._model(whole := all_of([*wishes, formula])):
            return whole, model
        if len(wishes) <= 1:
            return formula, None
        formula, first = self._granting(wishes[: len(wishes) // 2], formula)
        formula, second = self._granting(wishes[len(wishes) // 2 :], formula)
        return formula, second or first

    def _model(self, formula: Term) -> Model | None:
        answer = self._portfolio.solve(formula, tuning.FIRST_EFFORT, _EXACTLY)
        return answer.model if isinstance(answer, Sat) else None

    def _filled(self, answers: _Answers, trial: int) -> Model:
        """Some trials keep the elements that the solver chose, as a `requires` may need.

        Some have zeros in the low bits, as a format with spare bits may need.
        """
        model = Model(answers)
        area = prod(sorted(int(answers[each]) for each in self._sizes)[-2:])
        data: dict[Term, Constant] = {}
        for number, read in enumerate(self._arrays.values()):
            random, zeros = Random(f"{trial} {number}"), read.width // 4 * (trial & 1)
            array = tuple(const(each.sort, model.value(each)) for each in read.args[:-1])
            for at in range(min(area, tuning.MAX_FILLED_ELEMENTS, read.args[-1].high + 1)):
                element = symbol(read.data, read.sort, (*array, integer(at)))
                data.setdefault(element, random.getrandbits(read.width - zeros) << zeros)
        self._portfolio.budget.spend(len(data) * tuning.FILLED_ELEMENT_PRICE)
        return Model({**answers, **data} if trial & 2 else {**data, **answers})

    def _alike(self, answers: _Answers, number: Term) -> Iterator[list[Term]]:
        """Operands must mostly agree in a size, which then has to change in all of them."""
        equal = [each for each in self._numbers if answers[each] == answers[number]]
        yield [each for each in equal if each.data == number.data]
        if any(each.data != number.data for each in equal):
            yield equal

    def _smaller(self, answers: _Answers, trial: int, found: Replay) -> Iterator[Replay]:
        """What can be lowered alone is, by running it. The solver then fits the rest to that."""

        def shows(tried: _Answers) -> Replay | None:
            again = self._replayed(self._filled(tried, trial))
            return again if again is not None and again.met == found.met else None

        needed = list(self._places)
        for number in [*self._places, *sorted(self._sizes, key=answers.__getitem__)]:
            for group in self._alike(answers, number):
                low, value = max(0, number.low), max(1, number.low) - (number in self._places)
                while low <= value < (high := int(answers[number])):
                    if again := shows(tried := {**answers, **dict.fromkeys(group, value)}):
                        yield again
                        answers, high = tried, value
                        needed += group
                    else:
                        low = value + 1
                    value = (low + high) // 2
        labels = (x for x in self._inputs if x.sort in (INT, BOOL) and not _is_number(x))
        pinned = {each: const(each.sort, answers[each]) for each in [*needed, *labels]}
        # An array's own index may be among them, so its elements are pinned once that is folded.
        indices = {each: value for each, value in pinned.items() if not each.args}
        pins = substitute(_pinned(pinned, answers), indices)
        formula = all_of([_pinned(indices, answers), pins, substitute(self._cut, pinned)])
        if model := self._model(formula):
            sizes = [substitute(each, pinned) for each in self._sizes]
            model = smaller_model(self._portfolio, formula, model, sizes, _EXACTLY)
            yield from filter(None, [shows(self._answers(model))])


def _pinned(symbols: Iterable[Term], answers: _Answers) -> Term:
    return all_of(eq(each, const(each.sort, answers[each])) for each in symbols)


def _within(numbers: Iterable[Term], most: int) -> Term:
    return all_of(integers.within(each, -most, most) for each in numbers)
