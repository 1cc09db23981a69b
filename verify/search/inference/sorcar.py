"""Houdini with candidates that are guessed on demand, as in Sorcar.

A solver's model shows a run that breaks the claim or a candidate. If some clause that fits all the
known rows rules that run out, it becomes a candidate. If none does, no invariant in the language
can, so the row where the run ends is known too, and the candidates that it breaks are dropped.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

from verify import tuning
from verify.search.inference.atoms import Clause, Row
from verify.search.inference.clauses import Language
from verify.search.inference.holes import Condition, Hole, Holes, Implication
from verify.search.inference.sites import Site
from verify.search.tasks import Effort, Task
from verify.smt.logic import all_of, and_, eq
from verify.smt.model import Model
from verify.smt.portfolio import Sat, Unsat
from verify.smt.terms import Term

Guesses = dict[Site, list[str]]


def _row(hole: Hole, model: Model) -> Row:
    pairs = zip(hole.values, hole.defined, strict=True)
    return tuple(
        model.value(value) if value is not None and model.value(defined) else None
        for value, defined in pairs
    )


class Sorcar:
    def __init__(
        self,
        holes: Holes,
        samples: Mapping[Site, Sequence[Row]],
        effort: Effort,
        *,
        has_numbers: bool,
    ) -> None:
        self._conditions, self._effort = list(holes.conditions), effort
        self._languages = {
            site: Language(site, own, has_numbers=has_numbers)
            for site, own in holes.by_site.items()
        }
        self._candidates: dict[Site, list[Clause]] = {site: [] for site in self._languages}
        self._term = cache(Clause.term)
        for site, language in self._languages.items():
            for row in samples.get(site, ()):
                language.admit(row)

    def _formula(self, condition: Condition) -> Term:
        filled = (
            eq(symbol, all_of(self._term(clause, hole) for clause in self._candidates[hole.site]))
            for symbol, hole in condition.holes.items()
        )
        return and_(all_of(filled), condition.formula)

    def run(self) -> Task[Guesses | None]:
        conditions = self._conditions
        for _ in range(tuning.MAX_GUESSING_ROUNDS):
            for condition in conditions:
                answer = yield from self._effort.solve(self._formula(condition))
                if isinstance(answer, Sat):
                    break
            else:
                self._prune()
                own = self._candidates.items()
                return {site: [each.text(site.features) for each in found] for site, found in own}
            with self._effort.portfolio.budget.timing("inference"):
                if not self._refine(condition.implication(answer.model), answer.model):
                    return None
            conditions.insert(0, conditions.pop(conditions.index(condition)))
            yield from self._effort.pause()
        return None

    def _refine(self, run: Implication, model: Model) -> bool:
        self._effort.portfolio.budget.spend(tuning.GUESS_PRICE)
        for site in dict.fromkeys(hole.site for hole in run.premises):
            rows = [_row(hole, model) for hole in run.premises if hole.site is site]
            known = self._candidates[site]
            for _, clauses in self._languages[site].against(rows):
                if new := [each for each in clauses if each not in known]:
                    known += new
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
