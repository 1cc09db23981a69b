"""Running a program, and giving the corpus each step that covers something new."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import inf
from random import Random

from verify import tuning
from verify.core.shapes import Shape, fits
from verify.counterexample.shrink import without_stretches
from verify.search.programs import flipping
from verify.search.programs.corpus import Corpus, Entry
from verify.search.programs.drafts import Draft, drafts_of
from verify.search.programs.landmarks import Landmarks
from verify.search.programs.runner import (
    GOAL,
    GOAL_INPUTS,
    LANDMARKS,
    Coverage,
    Node,
    Runner,
    Shadow,
    Word,
)


class Trials:
    def __init__(
        self,
        runner: Runner,
        shapes: Sequence[Sequence[Shape[int]]],
        landmarks: Landmarks,
        random: Random,
    ) -> None:
        self.runner, self.corpus, self.landmarks = runner, Corpus(runner), landmarks
        self._shapes, self._random = shapes, random
        self.on_step: Callable[[Node, Coverage], object] = lambda node, coverage: None

    def _fits(self, word: Word) -> bool:
        shapes = self._shapes[word.action]
        return len(shapes) == len(word.arguments) and all(map(fits, word.arguments, shapes))

    def _step(self, parent: Node, word: Word) -> tuple[Node, Coverage]:
        node, coverage = self.runner.step(parent, word)
        self.on_step(node, coverage)
        if self.landmarks.are_touched(node):
            coverage[LANDMARKS] = self.landmarks.features(node)
        return node, coverage

    def _steps(self, program: Sequence[Draft]) -> Iterator[tuple[Node, Coverage]]:
        """Only those that have not been run from the same state."""
        node = self.runner.root
        for word, model in program[: self.runner.longest]:
            if node.is_last:
                return
            if model is not None and model.parent is node and model.word == word:
                node = model
                continue
            if not self._fits(word):
                return
            node, coverage = self._step(node, word)
            yield node, coverage
            # A step that used to be accepted and now traps spoils what comes after it.
            if model and node.status != model.status and self._random.random() > tuning.PERSISTENCE:
                return

    def extend(self, parent: Node, word: Word, is_explored: bool) -> Node | None:
        """By a step of a stored program. What it shows of this claim is yet to be explored."""
        if parent.is_last or parent.length >= self.runner.longest or not self._fits(word):
            return None
        node, coverage = self._step(parent, word)
        if entry := self.corpus.add(node, coverage):
            entry.is_explored = is_explored and entry.new.keys().isdisjoint((GOAL, LANDMARKS))
        return node

    def run(self, program: Sequence[Draft], goal_depth: float = inf) -> Node | None:
        """If it gets so deep into the claim, it also counts which inputs the claim reads."""
        node = None
        for node, coverage in self._steps(program):
            is_deep = GOAL in coverage and len(coverage[GOAL]) >= goal_depth
            if node.length == len(program) and is_deep:
                coverage[GOAL_INPUTS] = self.goal_inputs(self.runner.shadow(node))
            self.corpus.add(node, coverage)
        return node

    def plainest(self, node: Node, is_alike: Callable[[Node], bool]) -> Node:
        """With as few steps before the last as will do, and with as many of their fields zero."""
        last, best = Draft(node.word), node

        def keeps(lead_in: Sequence[Draft]) -> bool:
            nonlocal best
            tried = self.run([*lead_in, last])
            best = tried if tried and is_alike(tried) else best
            return best is tried

        without_stretches(tuple(drafts_of(node)[:-1]), keeps)
        for at, step in enumerate(best.steps[:-1]):
            for field in self.runner.fields_of(step):
                *lead_in, _ = drafts_of(best)
                if at < len(lead_in) and (word := lead_in[at].word).field(*field):
                    lead_in[at] = Draft(word.with_field(*field, 0))
                    keeps(lead_in)
        return best

    def covering(self, program: Sequence[Draft], entry: Entry) -> tuple[Node | None, bool]:
        """Its last step, and whether that too covers the code that the entry was the first to."""
        wanted = {key: own for key, own in entry.new.items() if key not in (GOAL_INPUTS, LANDMARKS)}
        for node, coverage in self._steps(program):
            self.corpus.add(node, coverage)
            if node.length == len(program):
                return node, all(own <= coverage.get(key, set()) for key, own in wanted.items())
        return None, False

    def trim(self, entry: Entry) -> None:
        """Steps and fields are left out while it still covers what was new, to the same effect."""
        runner, commit = self.runner, self.corpus.commit
        wanted, changed = entry.new, runner.changes_of(entry.node)

        def keeps(program: Sequence[Draft]) -> bool:
            for node, coverage in self._steps(program):
                is_whole = node.length == len(program)
                if is_whole and GOAL_INPUTS in entry.new:
                    coverage[GOAL_INPUTS] = self.goal_inputs(self.runner.shadow(node))
                self.corpus.add(node, coverage)
                is_kept = all(each <= coverage.get(key, set()) for key, each in wanted.items())
                if is_whole and is_kept and runner.changes_of(node) >= changed:
                    entry.node = node
                    return True
            return False

        if commit and entry.node.commits and entry.node.word != commit.word:
            inner = [key for key in wanted if key not in runner.word_forms(entry.node)]
            wanted, changed = {key: wanted[key] for key in inner}, frozenset()
            if inner and keeps([*drafts_of(entry.node)[:-1], Draft(commit.word)]):
                entry.new = wanted
            wanted, changed = entry.new, runner.changes_of(entry.node)
        *lead_in, last = drafts_of(entry.node)
        without_stretches(tuple(lead_in), lambda shorter: keeps([*shorter, last]))
        is_rare = entry.rank <= tuning.MAX_EXPLORED_RANK
        for at in range(entry.node.length) if is_rare else ():
            for field in runner.fields_of(entry.node.steps[at]):
                program = drafts_of(entry.node)
                word, model = program[at]
                for value in range(min(2, word.field(*field))):
                    program[at] = Draft(word.with_field(*field, value), model)
                    if keeps(program):
                        break

    def goal_inputs(self, shadow: Shadow) -> set[int]:
        """A number for each test of the claim, and for about how many bits of input it reads."""
        marks, found = shadow.tape.marks, set[int]()
        for each in reversed(shadow.tape.comparisons):
            if each.at < len(marks) and shadow.context_at(each.at) == GOAL:
                found.add(marks[each.at] << 4 | flipping.breadth(each))
        return found
