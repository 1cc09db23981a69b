"""One of the equal parts of a word, chosen by a number that depends on data."""

from __future__ import annotations

from verify.smt.bitvectors import extract
from verify.smt.integers import integer
from verify.smt.logic import any_of, eq, ite, not_
from verify.smt.terms import Op, Term


class Lane:
    """Lane `number` of `count`, each of `size` bits. Any other number gives lane 0."""

    def __init__(self, number: Term, count: int, size: int) -> None:
        self._tests = [eq(number, integer(each)) for each in range(count)]
        self._size, self._picked = size, dict[Term, Term]()

    def of(self, word: Term) -> Term:
        """A word that has had one lane replaced gives a choice between that and the old word's."""
        if word not in self._picked:
            if word.op is Op.ITE:
                self._picked[word] = ite(word.args[0], *map(self.of, word.args[1:]))
            else:
                self._picked[word] = self._chosen(word)
        return self._picked[word]

    def _parts(self, word: Term) -> list[Term]:
        return [extract(word, each * self._size, self._size) for each in range(len(self._tests))]

    def _chosen(self, word: Term) -> Term:
        parts = self._parts(word)
        wholes = (each.args[0] for each in parts if each.op is Op.EXTRACT)
        for old in (each for each in wholes if each.sort is word.sort and each is not word):
            new = [n for n, part in enumerate(self._parts(old)) if part is not parts[n]]
            if len(new) == 1:
                return ite(self._is(new[0]), parts[new[0]], self.of(old))
        chosen = parts[0]
        for test, part in zip(self._tests[1:], parts[1:], strict=True):
            chosen = ite(test, part, chosen)
        return chosen

    def _is(self, lane: int) -> Term:
        return self._tests[lane] if lane else not_(any_of(self._tests[1:]))
