"""The search itself. It takes a program from the corpus, flips its tests, and varies it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from itertools import cycle, islice
from math import inf
from random import Random

from verify import tuning
from verify.core.nodes import Expr
from verify.core.shapes import Shape, count_of, fits
from verify.core.types import BitsType, IntType
from verify.counterexample.shrink import without_stretches
from verify.search.programs import flipping
from verify.search.programs.concolic import Comparison, Shadowed, support
from verify.search.programs.corpus import Corpus, Entry, Turn
from verify.search.programs.landmarks import Landmarks
from verify.search.programs.mutation import Draft, Mutator, drafts_of
from verify.search.programs.runner import (
    GOAL,
    GOAL_INPUTS,
    LANDMARKS,
    Context,
    Coverage,
    Node,
    Runner,
    Shadow,
    Word,
)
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
        self.runner, self.corpus, self._portfolio = runner, Corpus(runner), portfolio
        self._shapes, self._random = shapes, Random(0)
        runner.masks = [
            {at: ones for at, shape in enumerate(own) if (ones := _shadowed(shape))}
            for own in shapes
        ]
        values = Values(self._random, constants_in(action.function for action in runner.actions))
        self._mutator = Mutator(runner, self.corpus, self._random, values, shapes)
        effects, decoders = runner.system.effects, runner.decoders
        self._decoding = decoders.union(*(effects.of_function(key).calls for key in decoders))
        self._landmarks = landmarks
        self.last_calls: list[Draft] = []  # that break the claim from a state with the landmarks
        self._flipped = Counter[Hashable]()
        self._set_up: set[Hashable] = set()
        self.on_step: Callable[[Node, Coverage], object] = lambda node, coverage: None
        self.last_find = 0.0  # the work up to it, in this search and in those before it

    def _fits(self, word: Word) -> bool:
        shapes = self._shapes[word.action]
        return len(shapes) == len(word.arguments) and all(map(fits, word.arguments, shapes))

    def _step(self, parent: Node, word: Word) -> tuple[Node, Coverage]:
        node, coverage = self.runner.step(parent, word)
        self.on_step(node, coverage)
        if features := self._landmarks.features(node):
            coverage[LANDMARKS] = features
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
                coverage[GOAL_INPUTS] = self._goal_inputs(self.runner.shadow(node))
            self.corpus.add(node, coverage)
        return node

    def _trim(self, entry: Entry) -> None:
        """Steps and fields are left out while it still covers what was new, to the same effect."""
        runner, commit = self.runner, self.corpus.commit
        wanted, changed = entry.new, runner.changes_of(entry.node)

        def keeps(program: Sequence[Draft]) -> bool:
            for node, coverage in self._steps(program):
                is_whole = node.length == len(program)
                if is_whole and GOAL_INPUTS in entry.new:
                    coverage[GOAL_INPUTS] = self._goal_inputs(self.runner.shadow(node))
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

    def _goal_inputs(self, shadow: Shadow) -> set[int]:
        """A number for each test of the claim, and for about how many bits of input it reads."""
        marks, found = shadow.tape.marks, set[int]()
        for each in reversed(shadow.tape.comparisons):
            if each.at < len(marks) and shadow.context_at(each.at) == GOAL:
                bits = sum(mask.bit_count() for mask in flipping.bits_of(each).values())
                found.add(marks[each.at] << 4 | bits.bit_length())
        return found

    def _changed(self, node: Node, changes: flipping.Changes) -> list[Draft]:
        program = drafts_of(node)
        for (step, position), value in changes.items():
            word, model = program[step]
            program[step] = Draft(word.with_argument(position, value), model)
        return program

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
            if not (is_test and mark ^ 1 in self.corpus.seen[context]):
                yield index, site, context

    def _is_comparison(self, mark: int) -> bool:
        return isinstance(self.runner.machine.sites[mark >> 1].node, Expr)

    def _flips(self, shadow: Shadow) -> Iterator[tuple[Hashable, flipping.Changes]]:
        comparisons: list[Comparison] = shadow.tape.comparisons
        tried: set[Hashable] = set()
        for index, site, context in self._open_tests(shadow):
            patience = tuning.MAX_GOAL_FLIPS if context == GOAL else tuning.MAX_FLIPS
            key, comparison = (site, context), comparisons[index]
            if key in tried or self._flipped[key] >= patience or not flipping.can_flip(comparison):
                continue
            if not isinstance(site, int) and context != GOAL:
                self._flipped[site, GOAL] += 1
                if self._flipped[site, GOAL] > tuning.MAX_CHECK_FLIPS:
                    continue
            tried.add(key)
            self._flipped[key] += 1
            changes = flipping.undone(comparison, self._random)
            # What was easy may have failed by upsetting an earlier test.
            is_unseen = context == GOAL or not (
                isinstance(site, int) and site ^ 1 in self.corpus.anywhere
            )
            is_hard = changes is None or (self._flipped[key] > 1 and isinstance(site, int))
            if is_hard and is_unseen and self._flipped[site] < patience:
                self._flipped[site] += 1
                changes = flipping.solved(comparison, comparisons[:index], self._portfolio)
            if changes:
                yield context, changes

    def _other_forms(self, entry: Entry, shadow: Shadow) -> Iterator[flipping.Changes]:
        """What gets one form through the checks often gets its siblings through."""
        for form, operands in shadow.decoded.values():
            steps = {each.step for operand in operands for each in support(operand)}
            for other in (
                self.corpus.siblings(entry, form) if steps - {entry.node.length - 1} else ()
            ):
                changes: flipping.Changes = {}
                known = self.runner.operands[form[0]][other]
                for own, wanted in zip(operands, known, strict=True):
                    if type(own) is Shadowed:
                        flipping.undo(own, int(wanted), changes, self._random)
                    elif own != wanted:
                        break
                else:
                    yield changes

    def _one_sided(self, node: Node, contexts: Container[Context] | None) -> list[int]:
        """The marks of those of its tests that read the state and have gone one way only."""
        assert node.parent is not None
        self.runner.step(node.parent, node.word)
        seen, inputs = self.corpus.seen, self.corpus.frontiers.inputs
        return [
            mark
            for context, marks in self.runner.stretches()
            if contexts is None or context in contexts
            for mark in marks
            if mark ^ 1 not in seen[context] and inputs(mark >> 1)
        ]

    def _try_setters(self, entry: Entry) -> None:
        """Chance is slow to find an optional word, so each is tried for each sort of commit."""
        node, inputs = entry.node, self.corpus.frontiers.inputs
        kind = node.forms[1:], self.runner.changes_of(node), entry.passed
        needs = {name for mark in self._one_sided(node, None) for name in inputs(mark >> 1)}
        for setter in self._mutator.setters_of(needs):
            if (kind, setter) not in self._set_up:
                self._set_up.add((kind, setter))
                for program in self._mutator.with_setter(node, setter):
                    self.run(program)

    def _hand_round(self, node: Node) -> None:
        """A word that has helped one form is given to every other, alone and with what it has."""
        runner = self.runner
        for step in node.steps[1:-1]:
            kind = step.forms, *(x for x in runner.fields_of(step) if step.word.field(*x))
            if (
                kind not in self._set_up
                and len(runner.changes_of(step)) <= tuning.MAX_NARROW_EFFECT
            ):
                self._set_up.add(kind)
                for pair in list(self.corpus.by_inner_form.values()):
                    for *lead_in, last in (drafts_of(each.node) for each in dict.fromkeys(pair)):
                        self.run([*lead_in, Draft(step.word, step), last])

    def _pursue(self, flipped: Node, earlier: Node) -> None:
        """The claim asks for another form, which may well need other operands."""
        if forms := sorted({*flipped.forms} - {*earlier.forms}):
            for form in forms:
                self.corpus.favour(form)
            for program in self._mutator.with_other_forms(flipped):
                self.run(program)

    def _drawn_needs(self, turn: Turn) -> list[str]:
        """Variables that are read by those tests of its last step which have gone one way only.

        At a frontier, the last such tests before it are the likeliest to blame.
        """
        corpus, new, weights = self.corpus, turn.entry.new, defaultdict[str, float](float)
        contexts = [GOAL] if turn.is_for_goal else None if LANDMARKS in new else new
        tests = self._one_sided(turn.entry.node, contexts)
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

    def _may_find_forms(self, entry: Entry) -> bool:
        sites, anywhere = self.runner.machine.sites, self.corpus.anywhere
        new = (
            marks for context, marks in entry.new.items() if context not in (GOAL_INPUTS, LANDMARKS)
        )
        marks = (mark for each in new for mark in each if mark ^ 1 not in anywhere)
        return any(
            self._is_comparison(x) and sites[x >> 1].function in self._decoding for x in marks
        )

    def _approach_landmarks(self, node: Node | None) -> None:
        if node is not None and self._landmarks.are_touched(node):
            self.runner.shadow(node)
            for value, wanted in list(self._landmarks.unmet(node)):
                changes: flipping.Changes = {}
                flipping.undo(value, wanted, changes, self._random)
                if changes:
                    self.run(self._changed(node, changes))

    def _run_primed(self, entry: Entry) -> Node | None:
        program = self._mutator.primed(drafts_of(entry.node), is_best=True)
        return self.run(program, entry.goal_depth) if len(program) > entry.node.length else None

    def _follow_landmarks(self) -> None:
        """A leaf may come from an argument, or from a register that no step has set yet."""
        touching, self.corpus.touching = self.corpus.touching, []
        for entry in touching:
            self._approach_landmarks(self._run_primed(entry) or entry.node)

    def _splice(self, entry: Entry) -> None:
        """What sets the landmarks up, and then the end of what gets far into the claim."""
        corpus, most = self.corpus, tuning.MAX_SPLICED
        starts, ends = corpus.closest[-most:], corpus.deepest[-most:]
        pairs = [(x, y) for x in starts for y in ends if entry is x or entry is y]
        for start, end in pairs:
            for at in range(end.node.length):
                self.run([*drafts_of(start.node), *drafts_of(end.node)[at:]], end.goal_depth)
        for other in corpus.closest[-tuning.MAX_CROSSED :] if LANDMARKS in entry.new else ():
            for one, another in (entry.node, other.node), (other.node, entry.node):
                for program in self._mutator.with_fields_of(one, another):
                    self.run(program)
        for call in self.last_calls if LANDMARKS in entry.new else ():
            self.run([*drafts_of(entry.node), call], 0)

    def _explore(self, entry: Entry) -> None:
        entry.is_explored = True
        self._trim(entry)
        shadow = self.runner.shadow(entry.node, follows_decoders=self._may_find_forms(entry))
        self.corpus.seen[GOAL_INPUTS] |= self._goal_inputs(shadow)
        flips = list(self._flips(shadow))
        flips += ((None, changes) for changes in self._other_forms(entry, shadow))
        for context, changes in flips:
            node = self.run(self._changed(entry.node, changes))
            if context == GOAL and node and node.length == entry.node.length:
                self._pursue(node, entry.node)
        for opener, stopped in self.corpus.pairings(entry):
            self.run([*drafts_of(opener)[:-1], Draft(stopped.word, stopped)])
        self._run_primed(entry)
        self._splice(entry)
        if entry.node.commits and (entry.is_first or self._landmarks.are_touched(entry.node)):
            self._try_setters(entry)
            self._hand_round(entry.node)
            for program in self._mutator.with_other_forms(entry.node):
                self.run(program)

    def _take(self, turn: Turn) -> None:
        entry, runner = turn.entry, self.runner
        if not entry.is_explored:
            self._explore(entry)
            if not turn.is_aimed:
                return
        needs, ends_at = self._drawn_needs(turn), runner.spent + tuning.TURN_WORK
        while runner.spent < ends_at:
            program = self._mutator.varied(entry.node, needs, turn.is_aimed)
            self.run(program, entry.goal_depth if turn.is_for_goal else inf)
            runner.spend(tuning.RUN_PRICE)

    def search(self, earlier: float) -> None:
        """Until it has found nothing for as long as it took to find the rest. Raises OutOfTime.

        `earlier` is the work that went into the programs which it has been given.
        """
        runner, corpus = self.runner, self.corpus
        began, self.last_find = runner.spent - earlier, earlier
        for action in range(len(self._shapes)):
            for word in self._mutator.plain_words(action):
                self.run([Draft(word)])
        while runner.spent - began < 2 * self.last_find + tuning.MIN_IDLE_WORK:
            if (turn := corpus.next_turn()) is None:
                return
            before = runner.spent
            self._take(turn)
            corpus.end_turn(turn, runner.spent - before)
            self._follow_landmarks()
            if corpus.finds > turn.finds:
                self.last_find = runner.spent - began
