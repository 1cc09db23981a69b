"""The variants that every new program gets once, before any is left to chance."""

from __future__ import annotations

from collections.abc import Hashable
from random import Random

from verify import tuning
from verify.search.programs import flipping
from verify.search.programs.branches import Branches
from verify.search.programs.corpus import Entry
from verify.search.programs.mutation import Draft, Mutator, drafts_of
from verify.search.programs.runner import (
    GOAL,
    GOAL_INPUTS,
    LANDMARKS,
    Node,
)
from verify.search.programs.trials import Trials


def _changed(node: Node, changes: flipping.Changes) -> list[Draft]:
    program = drafts_of(node)
    for (step, position), value in changes.items():
        word, model = program[step]
        program[step] = Draft(word.with_argument(position, value), model)
    return program


class Stages:
    def __init__(
        self, trials: Trials, branches: Branches, mutator: Mutator, random: Random
    ) -> None:
        self._trials, self._branches, self._mutator, self._random = (
            trials,
            branches,
            mutator,
            random,
        )
        self._runner, self._corpus, self._landmarks = trials.runner, trials.corpus, trials.landmarks
        self._run = trials.run
        self._set_up: set[Hashable] = set()
        self.last_calls: list[Draft] = []  # that break the claim from a state with the landmarks

    def _try_setters(self, entry: Entry) -> None:
        """Chance is slow to find an optional word, so each is tried for each sort of commit."""
        node, inputs = entry.node, self._corpus.frontiers.inputs
        kind = node.forms[1:], self._runner.changes_of(node), entry.passed
        needs = {
            name for mark in self._branches.one_sided(node, None) for name in inputs(mark >> 1)
        }
        for setter in self._mutator.setters_of(needs):
            if (kind, setter) not in self._set_up:
                self._set_up.add((kind, setter))
                for program in self._mutator.with_setter(node, setter):
                    self._run(program)

    def _hand_round(self, node: Node) -> None:
        """A word that has helped one form is given to every other, alone and with what it has."""
        runner = self._runner
        for step in node.steps[1:-1]:
            kind = step.forms, *(x for x in runner.fields_of(step) if step.word.field(*x))
            if (
                kind not in self._set_up
                and len(runner.changes_of(step)) <= tuning.MAX_NARROW_EFFECT
            ):
                self._set_up.add(kind)
                for pair in list(self._corpus.by_inner_form.values()):
                    for *lead_in, last in (drafts_of(each.node) for each in dict.fromkeys(pair)):
                        self._run([*lead_in, Draft(step.word, step), last])

    def _pursue(self, flipped: Node, earlier: Node) -> None:
        """The claim asks for another form, which may well need other operands."""
        if forms := sorted({*flipped.forms} - {*earlier.forms}):
            for form in forms:
                self._corpus.favour(form)
            for program in self._mutator.with_other_forms(flipped):
                self._run(program)

    def _approach_landmarks(self, node: Node | None) -> None:
        if node is not None and self._landmarks.are_touched(node):
            self._runner.shadow(node)
            for value, wanted in list(self._landmarks.unmet(node)):
                changes: flipping.Changes = {}
                flipping.undo(value, wanted, changes, self._random)
                if changes:
                    self._run(_changed(node, changes))

    def _run_primed(self, entry: Entry, loader: Node) -> Node | None:
        program = self._mutator.primed(drafts_of(entry.node), loader)
        return self._run(program, entry.goal_depth) if len(program) > entry.node.length else None

    def follow_landmarks(self) -> None:
        """A leaf may come from an argument, or from a register that no step has set yet."""
        touching, self._corpus.touching = self._corpus.touching, []
        for entry in touching:
            self._approach_landmarks(entry.node)
            for loader in self._mutator.loaders():
                primed = self._run_primed(entry, loader)
                if primed is None or self._landmarks.values(primed) == self._landmarks.values(
                    entry.node
                ):
                    break
                self._approach_landmarks(primed)

    def _splice(self, entry: Entry) -> None:
        """What sets the landmarks up, and then the end of what gets far into the claim."""
        corpus, most = self._corpus, tuning.MAX_SPLICED
        starts, ends = corpus.closest[-most:], corpus.deepest[-most:]
        pairs = [(x, y) for x in starts for y in ends if entry is x or entry is y]
        for start, end in pairs:
            for at in range(end.node.length):
                self._run([*drafts_of(start.node), *drafts_of(end.node)[at:]], end.goal_depth)
        for other in corpus.closest[-tuning.MAX_CROSSED :] if LANDMARKS in entry.new else ():
            for one, another in (entry.node, other.node), (other.node, entry.node):
                for program in self._mutator.with_fields_of(one, another):
                    self._run(program)
        for call in self.last_calls if LANDMARKS in entry.new else ():
            self._run([*drafts_of(entry.node), call], 0)

    def explore(self, entry: Entry) -> None:
        entry.is_explored = True
        self._trials.trim(entry)
        shadow = self._runner.shadow(
            entry.node, follows_decoders=self._branches.may_find_forms(entry)
        )
        self._corpus.seen[GOAL_INPUTS] |= self._trials.goal_inputs(shadow)
        flips = list(self._branches.flips(shadow))
        flips += ((None, changes) for changes in self._branches.other_forms(entry, shadow))
        for context, changes in flips:
            node = self._run(_changed(entry.node, changes))
            if context == GOAL and node and node.length == entry.node.length:
                self._pursue(node, entry.node)
        for opener, stopped in self._corpus.pairings(entry):
            self._run([*drafts_of(opener)[:-1], Draft(stopped.word, stopped)])
        for loader in self._mutator.loaders()[:1]:
            self._run_primed(entry, loader)
        self._splice(entry)
        if entry.node.commits:
            self._hand_round(entry.node)
        if entry.node.commits and (entry.is_first or self._landmarks.are_touched(entry.node)):
            self._try_setters(entry)
            for program in self._mutator.with_other_forms(entry.node):
                self._run(program)
