"""The search itself. It takes a program from the corpus, flips its tests, and varies it."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from random import Random

from verify import tuning
from verify.core.shapes import Shape, count_of
from verify.core.types import BitsType, IntType
from verify.search.programs.branches import Branches
from verify.search.programs.corpus import Turn
from verify.search.programs.drafts import Draft
from verify.search.programs.landmarks import Landmarks
from verify.search.programs.mutation import Mutator
from verify.search.programs.runner import (
    Runner,
)
from verify.search.programs.stages import Stages
from verify.search.programs.trials import Trials
from verify.search.values import Values, constants_in
from verify.smt.portfolio import Portfolio


def _shadowed(shape: Shape[int]) -> int:
    """The bits of an argument that are followed. One with few values is only varied."""
    if isinstance(shape.type, BitsType) and shape.size <= tuning.MAX_SHADOW_WIDTH:
        return (1 << shape.size) - 1
    if not isinstance(shape.type, IntType) or count_of(shape) <= tuning.MAX_LISTED_VALUES:
        return 0
    ends = [end for pair in shape.ranges or [(-1, 0)] for end in pair]
    return -1 if min(ends) < 0 else (1 << max(ends).bit_length()) - 1


class Fuzzer:
    def __init__(
        self,
        runner: Runner,
        shapes: Sequence[Sequence[Shape[int]]],
        portfolio: Portfolio,
        landmarks: Landmarks,
    ) -> None:
        random = self._random = Random(tuning.PROGRAM_SEED)
        self.trials = Trials(runner, shapes, landmarks, random)
        self.runner, self.corpus = runner, self.trials.corpus
        runner.masks = [
            {at: ones for at, shape in enumerate(own) if (ones := _shadowed(shape))}
            for own in shapes
        ]
        values = Values(random, constants_in(action.function for action in runner.actions))
        self._mutator = Mutator(runner, self.corpus, random, values, shapes)
        self._branches = Branches(runner, self.corpus, portfolio, random)
        self.stages = Stages(self.trials, self._branches, self._mutator, random)
        self.last_find = 0.0  # the work up to it, in this search and in those before it

    def _take(self, turn: Turn) -> None:
        entry, runner = turn.entry, self.runner
        if not entry.is_explored:
            self.stages.explore(entry)
            if not turn.is_aimed:
                return
        elif not entry.is_separated:
            self.stages.separate_operands(entry)
        needs, ends_at = self._branches.drawn_needs(turn), runner.spent + tuning.TURN_WORK
        while runner.spent < ends_at:
            if needs and self._random.random() < tuning.FED_SHARE:
                self.stages.feed(entry.node, self._random.choice(needs))
            else:
                program = self._mutator.varied(entry.node, needs, turn.is_aimed)
                self.trials.run(program, entry.goal_depth if turn.is_for_goal else inf)
            runner.spend(tuning.RUN_PRICE)

    def search(self, earlier: float, is_last_resort: bool) -> None:
        """Until it has found nothing for as long as it took to find the rest. Raises OutOfTime.

        `earlier` is the work that went into the programs which it has been given.
        """
        runner, corpus = self.runner, self.corpus
        began, self.last_find = runner.spent - earlier, earlier
        idle = tuning.MIN_IDLE_WORD_WORK if runner.decoders else tuning.MIN_IDLE_WORK
        idle *= tuning.LAST_RESORT_PATIENCE if is_last_resort else 1
        for action in range(len(self.runner.actions)):
            for word in self._mutator.plain_words(action):
                self.trials.run([Draft(word)])
        while runner.spent - began < 2 * self.last_find + idle:
            if (turn := corpus.next_turn()) is None:
                return
            before = runner.spent - self.stages.shared_work
            self._take(turn)
            corpus.end_turn(turn, runner.spent - self.stages.shared_work - before)
            self.stages.share()
            self.stages.follow_landmarks()
            self.stages.follow_leaders()
            self.stages.feed_last_calls()
            if corpus.finds > turn.finds:
                self.last_find = runner.spent - began
