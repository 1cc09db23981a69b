"""The variants that every new program gets once, before any is left to chance."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from itertools import cycle, islice, product
from math import inf
from random import Random

from verify import tuning
from verify.search.programs import flipping
from verify.search.programs.branches import Branches
from verify.search.programs.corpus import Entry
from verify.search.programs.drafts import Draft, drafts_of
from verify.search.programs.mutation import Mutator
from verify.search.programs.runner import (
    GOAL,
    GOAL_INPUTS,
    LANDMARKS,
    Node,
)
from verify.search.programs.sharing import Sharing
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
        self._run, self._loaders = trials.run, mutator.loaders
        self._set_up: set[Hashable] = set()
        self._sources: dict[Hashable, Node] = {}  # by form: steps that meet landmarks on their own
        self._steered: list[Node] = []  # those of them in which a register gives one its value
        self._sharing = Sharing(trials, mutator)
        self._unshared = deque[Node]()
        self.shared_work = 0.0  # for all forms at once, which no one program should wait for
        self.last_calls: list[Draft] = []  # that break the claim from a state with the landmarks

    def share(self) -> None:
        """Unless landmarks ask for a long program, single words have the first claim on work."""
        may_wait = self._corpus.has_single_words and not self._landmarks
        while self._unshared:
            before = self._runner.spent
            if may_wait and self.shared_work > tuning.EARLY_SHARING_SHARE * before:
                return
            self._sharing.hand_round(self._unshared.popleft())
            self.shared_work += self._runner.spent - before

    def _setters(self, node: Node) -> list[Node]:
        inputs, tests = self._corpus.frontiers.inputs, self._branches.one_sided(node, None)
        return self._mutator.setters_of({name for mark in tests for name in inputs(mark >> 1)})

    def _try_setters(self, entry: Entry) -> None:
        """Chance is slow to find an optional word, so each is tried for each sort of commit."""
        node = entry.node
        kind = node.forms[1:], self._runner.changes_of(node), entry.passed
        for setter in self._setters(node):
            if self._is_new(kind, setter):
                for program in self._mutator.with_setter(node, setter):
                    self._run(program)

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
                tried = self._run(_changed(node, changes)) if changes else None
                if tried and self._landmarks.is_steered_anew(node, tried):
                    self._sweep_fields(tried)

    def _run_primed(self, node: Node, loader: Node, goal_depth: float = inf) -> Node | None:
        program = self._loaders.primed(drafts_of(node), loader)
        return self._run(program, goal_depth) if len(program) > node.length else None

    def _steer_by_registers(self, node: Node) -> bool:
        """Whether a leaf that has the wrong value comes from a register that no step has set."""
        tried = (self._run_primed(node, loader) for loader in self._loaders.best())
        moved = [each for each in tried if each and self._landmarks.has_moved(node, each)]
        for primed in moved:
            self._approach_landmarks(primed)
        return bool(moved)

    def _load_operands(self, node: Node) -> None:
        """An operand that is zero may leave a landmark as it was, and so seem not to write it."""
        written = len(self._landmarks.values(node))
        fields = self._loaders.register_fields(node) if written < len(self._landmarks) else []
        for field, loader in product(fields, self._loaders.best()):
            program = self._loaders.with_number(node, field, loader, self._random.getrandbits(64))
            if (tried := self._run(program)) and len(self._landmarks.values(tried)) > written:
                self._approach_landmarks(tried)

    def follow_landmarks(self) -> None:
        """A form that needs no other to go before it is also tried with each optional word."""
        touching, self._corpus.touching = self._corpus.touching, []
        for entry in touching:
            node = entry.node
            if LANDMARKS in entry.new:
                self._approach_landmarks(node)
                self._steer_by_registers(node)
                self._load_operands(node)
            is_source = [step for step in node.steps if step.committed] == [node]
            if is_source and self._landmarks.is_half_met(node):
                self._sources.setdefault(node.committed, node)
        self._steer_sources()

    def _steer_sources(self) -> None:
        """The words and the loaders that they need may be found only later."""
        for form, node in self._sources.items():
            filled = self._sharing.filled
            for setter in filled or (self._setters(node) if self._is_new(form) else ()):
                if self._is_new(form, setter.forms):
                    tried = filter(None, map(self._run, self._mutator.with_setter(node, setter)))
                    touched = filter(self._landmarks.are_touched, tried)
                    self._steered += islice(filter(self._steer_by_registers, touched), 1)
        for node, loader in product(self._steered, self._loaders.best() if self._steered else ()):
            if self._is_new(node, loader):
                self._load_landmarks(node, loader)

    def _is_new(self, *key: Hashable) -> bool:
        known = len(self._set_up)
        self._set_up.add(key)
        return len(self._set_up) > known

    def _load_landmarks(self, node: Node, loader: Node) -> None:
        """A wide value takes two words, and which of them gives which bits is found by trial."""
        tried = self._run(self._loaders.primed(drafts_of(node), loader, is_whole=True))
        for _ in range(tuning.LOADING_TRIES):
            if not (tried and self._landmarks.are_touched(tried)):
                return
            changes: flipping.Changes = {}
            self._runner.shadow(tried)
            for value, wanted in self._landmarks.unmet(tried):
                flipping.undo(value, wanted, changes, self._random)
            tried = self._run(_changed(tried, changes)) if changes else tried

    def feed_last_calls(self) -> None:
        """One may need only a landmark's number in a register, so each new loader tries that."""
        loaders, numbers = self._loaders, self._landmarks.integers[: tuning.MAX_LOADED_NUMBERS]
        for loader in loaders.best() if self.last_calls and numbers else ():
            if self._is_new(loader):
                for node in filter(None, (self._run([call]) for call in self.last_calls)):
                    for field, number in product(loaders.register_fields(node), numbers):
                        self._run(loaders.with_number(node, field, loader, number))

    def follow_leaders(self) -> None:
        """What has just got furthest does not wait for its turn."""
        corpus = self._corpus
        while fresh := [
            x for x in (*corpus.closest[-1:], *corpus.deepest[-1:]) if not x.is_explored
        ]:
            self.explore(fresh[0])
            self.follow_landmarks()

    def _sweep_fields(self, node: Node) -> None:
        """No flip can choose a label. Small values come first, and all if they move a landmark."""
        program, values = drafts_of(node), self._landmarks.values
        for at, step in enumerate(node.steps):
            for field in self._runner.fields_of(step):
                width, matters = field[1].bit_count(), False
                for value in range(1 << width) if width <= tuning.MAX_REGISTER_BITS else ():
                    if value >= tuning.FIRST_FIELD_VALUES and not matters:
                        break
                    changed = Draft(step.word.with_field(*field, value), step)
                    tried = self._run([*program[:at], changed, *program[at + 1 :]])
                    if tried and self._landmarks.are_touched(tried):
                        matters |= values(tried) != values(node)

    def _splice(self, entry: Entry) -> None:
        """What sets the landmarks up, and then the end of what gets far into the claim."""
        corpus, most = self._corpus, tuning.MAX_SPLICED
        starts, ends = corpus.closest[-most:], corpus.deepest[-most:]
        pairs = [(x, y) for x in starts for y in ends if entry is x or entry is y]
        for start, end in pairs:
            # Twice, since the end may name two operands.
            for at, times in product(range(end.node.length), (1, 2)):
                program = [*drafts_of(start.node) * times, *drafts_of(end.node)[at:]]
                spliced = self._run(program, end.goal_depth)
                if spliced and start is starts[-1] and end is ends[-1] and times == 2:
                    self._agree(spliced, start.node)
        for other in corpus.closest[-tuning.MAX_CROSSED :] if LANDMARKS in entry.new else ():
            for one, another in (entry.node, other.node), (other.node, entry.node):
                for program in self._mutator.with_fields_of(one, another):
                    self._run(program)
        for call in self.last_calls if LANDMARKS in entry.new else ():
            self._run([*drafts_of(entry.node), call], 0)

    def _agree(self, spliced: Node, start: Node) -> None:
        """The end may have to name what the start does, such as a type, in a word of its form."""
        program = drafts_of(spliced)
        for at, step in list(enumerate(spliced.steps))[2 * start.length :]:
            form = self._runner.word_forms(step)
            for like in (x for x in start.steps if self._runner.word_forms(x) == form):
                for field in self._runner.fields_of(step):
                    word = step.word.with_field(*field, like.word.field(*field))
                    if word != step.word:
                        self._run([*program[:at], Draft(word, step), *program[at + 1 :]])

    def separate_operands(self, entry: Entry) -> None:
        """No flip can tell apart two operands that are one register, or steer one that is zero."""
        entry.is_separated, node = True, entry.node
        for at, step in enumerate(entry.node.steps):
            for field in self._loaders.register_fields(step):
                moved = at + node.length - entry.node.length
                program = self._loaders.with_own_register(drafts_of(node), moved, field)
                tried, is_alike = self._trials.covering(program, entry)
                if tried and tried.status == node.status:
                    self._flip_afresh(tried)
                    node = tried if is_alike else node
        tests = self._branches.one_sided(entry.node, None)
        inputs = self._corpus.frontiers.inputs
        unseen = (inputs(x >> 1) for x in reversed(tests) if x ^ 1 not in self._corpus.anywhere)
        needs = dict.fromkeys(
            name for own in unseen for name in own if name in self._corpus.writers
        )
        fed = (self.feed(entry.node, x) for x in islice(cycle(needs), tuning.FIRST_FED_VARIANTS))
        steered = [each for each in fed if each and self._branches.is_steered(each)]
        for each in steered[:1]:
            self._widen(each)

    def feed(self, node: Node, need: str) -> Node | None:
        fed = self._run(self._mutator.fed(node, need))
        if not fed or fed.status != node.status:
            return None
        self._flip_afresh(fed)
        return fed

    def _widen(self, node: Node) -> None:
        """A value that goes through memory may need both a wider store and a wider load."""
        *lead_in, writer, last = drafts_of(node)
        changes, kin = self._runner.changes_of, self._mutator.kin
        for written in filter(
            None, [self._run([*lead_in, Draft(each.word)]) for each in kin(writer)]
        ):
            is_alike = writer.model and changes(written) == changes(writer.model)
            for end in kin(last) if is_alike else ():
                tried = self._run([*drafts_of(written), Draft(end.word)])
                if tried and tried.status == node.status:
                    self._flip_afresh(tried)

    def _flip_afresh(self, node: Node, attempt: int = 1) -> None:
        """It covers nothing new, but its tests may read arguments that they did not.

        A flip may miss by changing an earlier step's path, as when an immediate turns negative.
        """
        for _, changes in list(self._branches.flips(self._runner.shadow(node), attempt)):
            flipped = self._run(_changed(node, changes))
            if flipped and flipped.length == node.length and attempt < tuning.MAX_FLIP_ATTEMPTS:
                self._flip_afresh(flipped, attempt + 1)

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
        for loader in self._loaders.best()[:1]:
            self._run_primed(entry.node, loader, entry.goal_depth)
        self._splice(entry)
        if entry.node.commits and (entry.is_first or entry.passed):
            self._unshared.append(entry.node)
            self.share()
        if entry in (*self._corpus.closest[-1:], *self._corpus.deepest[-1:]):
            self._sweep_fields(entry.node)
        if entry in self._corpus.deepest[-1:] and entry.node.commits:
            for setter in self._sharing.filled:
                for program in self._mutator.with_setter(entry.node, setter):
                    self._run(program, entry.goal_depth)
        if entry.node.commits and (entry.is_first or self._landmarks.are_touched(entry.node)):
            self._try_setters(entry)
            for program in self._mutator.with_other_forms(entry.node):
                self._run(program)
