"""Houdini with candidates that are guessed on demand, as in Sorcar.

A solver's model shows a run that breaks the claim or a candidate. If some clause that fits all the
known rows rules that run out, it becomes a candidate. If none does, no invariant in the language
can, so the row where the run ends is known too, and the candidates that it breaks are dropped.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from math import inf

from verify import tuning
from verify.search.inference.atoms import Clause, Row, as_number
from verify.search.inference.clauses import Habits, Language, Reach
from verify.search.inference.holes import Condition, Hole, Holes, Implication
from verify.search.inference.samples import Samples
from verify.search.inference.sites import Site
from verify.search.tasks import Effort, Racer, Task, first_decisive
from verify.smt.logic import all_of, and_, eq
from verify.smt.model import Model
from verify.smt.portfolio import Sat, Unsat
from verify.smt.terms import Op, Term, postorder

Guesses = dict[Site, list[str]]


def _row(hole: Hole, model: Model) -> Row:
    pairs = zip(hole.values, hole.defined, strict=True)
    return tuple(
        as_number(model.value(value)) if value is not None and model.value(defined) else None
        for value, defined in pairs
    )


def _forgotten(terms: Iterable[Term | None]) -> set[Hashable]:
    found = postorder(term for term in terms if term is not None)
    return {each.data for each in found if each.op is Op.SYMBOL and each.data.age >= 0}


class Sorcar:
    def __init__(
        self,
        holes: Holes,
        samples: Samples,
        effort: Effort,
        reach: Reach,
    ) -> None:
        self._conditions, self._effort = list(holes.conditions), effort
        by_site = holes.by_site.items()
        places = (
            value
            for site, own in by_site
            for hole in own
            for feature, value in zip(site.features, hole.values, strict=True)
            if feature.is_place and value is not None
        )
        habits = Habits.of([*(each.formula for each in self._conditions), *places])
        self._languages = {
            site: Language(site, own, holes.influencing(site), reach, habits)
            for site, own in by_site
        }
        self._candidates: dict[Site, list[Clause]] = {site: [] for site in self._languages}
        self._term = cache(Clause.term)
        self._samples, self._multiplies = samples, habits.multiplies

    def _admit_samples(self, round_: int) -> bool:
        """Whether they break a candidate."""
        count = sum(map(len, self._candidates.values()))
        for site, rows in self._samples.after(round_).items():
            new = [row for row in rows if self._languages[site].admit(row)]
            known = self._candidates[site]
            known[:] = [clause for clause in known if all(map(clause.holds, new))]
        return sum(map(len, self._candidates.values())) < count

    def _terms(self, clause: Clause, holes: Sequence[Hole]) -> tuple[Term, ...]:
        return tuple(self._term(clause, hole) for hole in holes)

    def _formula(self, condition: Condition, only: Clause | None = None) -> Term:
        """With `only`, no other candidate is asked of the state in which the run ends."""

        def guess(hole: Hole) -> Term:
            clauses = [only] if only and hole is condition.last else self._candidates[hole.site]
            return all_of(self._term(clause, hole) for clause in clauses)

        filled = (eq(symbol, guess(hole)) for symbol, hole in condition.holes.items())
        return and_(all_of(filled), condition.formula)

    def _checks(self) -> Iterator[Task[tuple[Condition, Sat | Unsat]]]:
        """With products, candidates that are each easy are hard together."""

        def check(condition: Condition, only: Clause | None) -> Task[tuple[Condition, Sat | Unsat]]:
            return condition, (yield from self._effort.solve(self._formula(condition, only)))

        for each in self._conditions:
            apart: Sequence[Clause | None] = ()
            if each.last and self._multiplies:
                apart = self._candidates[each.last.site]
            yield from (check(each, only) for only in apart[::-1] or [None])

    def run(self) -> Racer[Guesses]:
        conditions = self._conditions
        for number in range(tuning.MAX_GUESSING_ROUNDS):
            patience = 0 if self._multiplies else inf
            *_, (condition, answer) = yield from first_decisive(
                self._checks(), lambda end: isinstance(end[1], Sat), patience
            )
            if not isinstance(answer, Sat):
                self._prune()
                own = self._candidates.items()
                return {site: [each.text(site.features) for each in found] for site, found in own}
            # Rows from runs cost far less than those from the solver, and are real.
            if condition.trace is not None:
                self._samples.follow(condition.trace(answer.model))
            with self._effort.portfolio.budget.timing("inference"):
                run = condition.implication(answer.model)
                round_ = 3 * self._multiplies + number // 3  # A wrong guess then costs more.
                if not (self._admit_samples(round_) or self._refine(run, answer.model)):
                    return None
            conditions.insert(0, conditions.pop(conditions.index(condition)))
            yield 0.0
        return None

    def _depends_on(self, head: Hole, loop: Sequence[Hole], model: Model) -> bool:
        """Whether what a step has broken can be the fault of a loop in it."""
        if head.site.function is not None:
            return True
        terms = (self._term(clause, head) for clause in self._candidates[head.site])
        broken = _forgotten(term for term in terms if not model.value(term))
        return not broken.isdisjoint(_forgotten(value for hole in loop for value in hole.values))

    def _refine(self, run: Implication, model: Model) -> bool:
        self._effort.portfolio.budget.spend(tuning.GUESS_PRICE)
        for site in dict.fromkeys(hole.site for hole in run.premises):
            holes = [hole for hole in run.premises if hole.site is site]
            if site.loop and run.head and not self._depends_on(run.head, holes, model):
                continue
            known = self._candidates[site]
            terms = {self._terms(each, holes) for each in known}
            for clauses in self._languages[site].against([_row(hole, model) for hole in holes]):
                # Two features can be one thing in other words.
                found = {self._terms(each, holes): each for each in reversed(clauses)}
                if new := [each for term, each in found.items() if term not in terms]:
                    known += reversed(new)
                    return True
        if run.head is None:
            return False
        row, known = _row(run.head, model), self._candidates[run.head.site]
        self._languages[run.head.site].admit(row)
        count, known[:] = len(known), [each for each in known if each.holds(row)]
        return len(known) < count

    def _prune(self) -> None:
        """People read what is left, and the kernel has less to check."""
        portfolio, level = self._effort.portfolio, self._effort.level
        if sum(map(len, self._candidates.values())) > tuning.MAX_PRUNED_CLAUSES:
            return
        for site, known in self._candidates.items():
            for clause in known[::-1]:
                before = self._candidates[site]
                self._candidates[site] = [each for each in before if each != clause]
                answers = (portfolio.solve(self._formula(c), level) for c in self._conditions)
                if not all(isinstance(answer, Unsat) for answer in answers):
                    self._candidates[site] = before
