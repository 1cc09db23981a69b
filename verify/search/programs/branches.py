"""Which tests of a step have gone one way only, and what might send each the other way."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator
from itertools import cycle, islice
from random import Random

from verify import tuning
from verify.core.nodes import Expr
from verify.search.programs import flipping
from verify.search.programs.concolic import Comparison, Shadowed, support
from verify.search.programs.corpus import Corpus, Entry, Turn
from verify.search.programs.runner import (
    GOAL,
    GOAL_INPUTS,
    LANDMARKS,
    Context,
    Node,
    Runner,
    Shadow,
)
from verify.smt.portfolio import Portfolio


class Branches:
    def __init__(
        self, runner: Runner, corpus: Corpus, portfolio: Portfolio, random: Random
    ) -> None:
        self._runner, self._corpus, self._portfolio, self._random = (
            runner,
            corpus,
            portfolio,
            random,
        )
        self._flipped = defaultdict[int, Counter[Hashable]](Counter)  # by attempt
        self._fed = Counter[Hashable]()  # by site
        effects, decoders = runner.system.effects, runner.decoders
        self._decoding = decoders.union(*(effects.of_function(key).calls for key in decoders))

    def _open_tests(self, shadow: Shadow) -> Iterator[tuple[int, Hashable, Hashable]]:
        """The comparisons worth flipping, each with its site and its context."""
        marks, ordinals = shadow.tape.marks, Counter[int]()
        comparisons = shadow.tape.comparisons
        for index, comparison in enumerate(comparisons):
            at, context = comparison.at, shadow.context_at(comparison.at)
            mark = marks[min(at, len(marks) - 1)] if marks else 0
            # The last one before a mark is that of its test. The others are dynamic checks.
            is_test = index + 1 == len(comparisons) or comparisons[index + 1].at > at
            is_test = is_test and at < len(marks) and self._is_comparison(mark)
            ordinals[at] += 1
            site = mark if is_test else (mark, ordinals[at])
            if not (is_test and mark ^ 1 in self._corpus.seen[context]):
                yield index, site, context

    def _is_comparison(self, mark: int) -> bool:
        return isinstance(self._runner.machine.sites[mark >> 1].node, Expr)

    def flips(
        self, shadow: Shadow, attempt: int = 0
    ) -> Iterator[tuple[Hashable, flipping.Changes]]:
        """After the first `attempt`, only of tests that read the arguments of earlier steps."""
        comparisons, is_afresh = shadow.tape.comparisons, attempt > 0
        tried: set[Hashable] = set()
        flipped = self._flipped[attempt]
        for index, site, context in self._open_tests(shadow):
            patience = tuning.MAX_GOAL_FLIPS if context == GOAL else tuning.MAX_FLIPS
            comparison = comparisons[index]
            if is_afresh and not self._is_worth_feeding(shadow, comparison, site):
                continue
            reach = is_afresh and (flipping.breadth(comparison), shadow.step, shadow.follows)
            key = site, context, reach
            if key in tried or flipped[key] >= patience or not flipping.can_flip(comparison):
                continue
            if not isinstance(site, int) and context != GOAL:
                flipped[site, GOAL, reach] += 1
                if flipped[site, GOAL, reach] > tuning.MAX_CHECK_FLIPS:
                    continue
            tried.add(key)
            flipped[key] += 1
            self._fed[site] += is_afresh
            changes = flipping.undone(comparison, self._random)
            # What was easy may have failed by upsetting an earlier test.
            is_unseen = context == GOAL or not (
                isinstance(site, int) and site ^ 1 in self._corpus.anywhere
            )
            is_hard = changes is None or (flipped[key] > 1 and isinstance(site, int))
            if is_hard and is_unseen and flipped[site, reach] < patience:
                flipped[site, reach] += 1
                changes = flipping.solved(comparison, comparisons[:index], self._portfolio)
            if changes:
                yield context, changes

    def _is_worth_feeding(self, shadow: Shadow, comparison: Comparison, site: Hashable) -> bool:
        """An earlier step's arguments reach it, and it has never gone the other way."""
        if isinstance(site, int) and site ^ 1 in self._corpus.anywhere:
            return False
        most = tuning.MAX_FED_FLIPS if isinstance(site, int) else tuning.MAX_FLIPS
        return self._fed[site] < most and any(
            key.step < shadow.step for key in flipping.bits_of(comparison)
        )

    def is_steered(self, node: Node) -> bool:
        shadow = self._runner.shadow(node)
        return any(
            self._is_worth_feeding(shadow, shadow.tape.comparisons[index], site)
            for index, site, _ in self._open_tests(shadow)
            if isinstance(site, int)
        )

    def other_forms(self, entry: Entry, shadow: Shadow) -> Iterator[flipping.Changes]:
        """What gets one form through the checks often gets its siblings through."""
        for form, operands in shadow.decoded.values():
            steps = {each.step for operand in operands for each in support(operand)}
            for other in (
                self._corpus.siblings(entry, form) if steps - {entry.node.length - 1} else ()
            ):
                changes: flipping.Changes = {}
                known = self._runner.operands[form[0]][other]
                for own, wanted in zip(operands, known, strict=True):
                    if type(own) is Shadowed:
                        flipping.undo(own, int(wanted), changes, self._random)
                    elif own != wanted:
                        break
                else:
                    yield changes

    def one_sided(self, node: Node, contexts: Container[Context] | None) -> list[int]:
        """The marks of those of its tests that read the state and have gone one way only."""
        assert node.parent is not None
        self._runner.step(node.parent, node.word)
        seen, inputs = self._corpus.seen, self._corpus.frontiers.inputs
        return [
            mark
            for context, marks in self._runner.stretches()
            if contexts is None or context in contexts
            for mark in marks
            if mark ^ 1 not in seen[context] and inputs(mark >> 1)
        ]

    def drawn_needs(self, turn: Turn) -> list[str]:
        """Variables that are read by those tests of its last step which have gone one way only.

        At a frontier, the last such tests before it are the likeliest to blame.
        """
        corpus, new, weights = self._corpus, turn.entry.new, defaultdict[str, float](float)
        contexts = [GOAL] if turn.is_for_goal else None if LANDMARKS in new else new
        tests = self.one_sided(turn.entry.node, contexts)
        is_aimed = turn.is_for_goal or (turn.frontier or 0) ^ 1 in tests
        if is_aimed and turn.frontier is not None:
            del tests[tests.index(turn.frontier ^ 1) + 1 :]
        weight = 1.0
        for mark in dict.fromkeys(reversed(tests)):
            names = corpus.frontiers.inputs(mark >> 1)
            for name in filter(corpus.writers.__contains__, names):
                weights[name] += weight / len(names) ** 2
            weight *= 1 - (1 - tuning.RECENCY) * is_aimed / len(names)
            if weight < tuning.RECENCY**16:
                break
        drawn = self._random.choices([*weights], [*weights.values()], k=32) if weights else []
        own = corpus.frontiers.inputs(turn.frontier >> 1) if turn.frontier is not None else []
        return drawn + list(islice(cycle(filter(corpus.writers.__contains__, own)), 16))

    def may_find_forms(self, entry: Entry) -> bool:
        sites, anywhere = self._runner.machine.sites, self._corpus.anywhere
        new = (
            marks for context, marks in entry.new.items() if context not in (GOAL_INPUTS, LANDMARKS)
        )
        marks = (mark for each in new for mark in each if mark ^ 1 not in anywhere)
        return any(
            self._is_comparison(x) and sites[x >> 1].function in self._decoding for x in marks
        )
