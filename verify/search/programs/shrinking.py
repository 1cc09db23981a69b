"""Making a program short and its words plain, while it still shows the same thing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations, islice

from verify import tuning
from verify.core.shapes import Shape, base_value, fits
from verify.core.values import Value
from verify.counterexample.shrink import Shrinker, without_stretches
from verify.counterexample.slots import Slot
from verify.search.programs.runner import Node, Runner, Word


class ProgramShrinker:
    def __init__(
        self,
        runner: Runner,
        shapes: Sequence[Sequence[Shape[int]]],
        found: Node,
        shows: Callable[[Node], bool],
    ) -> None:
        self._runner, self._shapes, self._best, self._shows = runner, shapes, found, shows

    @property
    def _words(self) -> tuple[Word, ...]:
        return tuple(step.word for step in self._best.steps)

    def _keeps(self, words: Sequence[Word], *, is_alike: bool = False) -> bool:
        """With `is_alike`, no word may turn into another instruction, or start to trap."""
        node, models = self._runner.root, self._best.steps
        for word, model in zip(words, models, strict=False):
            if node.is_last or not all(map(fits, word.arguments, self._shapes[word.action])):
                return False
            if model.parent is node and model.word == word:
                node = model
            else:
                node = self._runner.step(node, word)[0]
            forms = self._runner.word_forms
            if is_alike and (forms(node), node.status) != (forms(model), model.status):
                return False
            if self._shows(node):
                self._best = node
                return True
        return False

    def _shorten(self) -> None:
        *lead_in, last = self._words
        without_stretches(tuple(lead_in), lambda shorter: self._keeps([*shorter, last]))

    def _clear_fields(self) -> None:
        """An unused operand frees the steps that set it up."""
        for at in range(self._best.length):
            for field in (
                self._runner.fields_of(self._best.steps[at]) if at < self._best.length else ()
            ):
                words = list(self._words)
                for value in range(min(2, words[at].field(*field))) if at < len(words) else ():
                    words[at] = words[at].with_field(*field, value)
                    if self._keeps(words, is_alike=True):
                        break

    def _drop_repeat(self) -> bool:
        """Of two like stretches one may go, if a later field then names what the other made."""
        steps, words, forms = self._best.steps, self._words, self._runner.word_forms
        pairs = combinations(range(len(steps)), 2)
        repeats = ((a, b) for a, b in pairs if forms(steps[a]) == forms(steps[b]))
        for start, end in islice(repeats, tuning.MAX_DROPPED_REPEATS):
            for at in range(end, len(steps)):
                for field in (x for x in self._runner.fields_of(steps[at]) if words[at].field(*x)):
                    cleared = words[at].with_field(*field, 0)
                    if self._keeps([*words[:start], *words[end:at], cleared, *words[at + 1 :]]):
                        return True
        return False

    def _lower_arguments(self) -> None:
        words = self._words
        pairs = (x for w in words for x in zip(w.arguments, self._shapes[w.action], strict=True))
        slots = [Slot("", value, base_value(shape), shape) for value, shape in pairs]

        def accepts(values: Sequence[Value]) -> bool:
            rest = iter(values)
            lowered = [Word(w.action, tuple(islice(rest, len(w.arguments)))) for w in words]
            return self._keeps(lowered, is_alike=True)

        Shrinker(slots, accepts, tuning.MAX_SHRINK_TRIALS).shrink()

    def shrunk(self) -> Node:
        for _ in range(tuning.MAX_SHRINK_ROUNDS) if self._best.length else ():
            before = self._words
            self._shorten()
            self._clear_fields()
            self._shorten()
            self._lower_arguments()
            if self._words == before and not self._drop_repeat():
                break
        return self._best
