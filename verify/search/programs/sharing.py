"""Where one word opens an operation and others set it up, what helps one is given to all."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from heapq import nlargest
from itertools import product

from verify import tuning
from verify.search.programs.drafts import Draft, drafts_of
from verify.search.programs.mutation import Mutator
from verify.search.programs.operands import Operands
from verify.search.programs.runner import Form, Node
from verify.search.programs.trials import Trials


class Sharing:
    def __init__(self, trials: Trials, mutator: Mutator) -> None:
        self._runner, self._corpus, self._mutator = trials.runner, trials.corpus, mutator
        self._trials, self._run, self._changes = trials, trials.run, trials.runner.changes_of
        self._tried: set[Hashable] = set()
        self._plain: dict[Form, Node] = {}  # the shortest program that commits each
        self._filled: dict[Hashable, Node | None] = {}  # by form
        self._operands = Operands(trials)
        self._leaders: dict[Form, list[tuple[int, Node]]] = defaultdict(list)  # programs, by marks
        self._handed: list[Node] = []  # words that some form has needed
        self._furthest: dict[Form, list[tuple[int, Node]]] = defaultdict(list)  # by their marks

    @property
    def filled(self) -> list[Node]:
        """A word of each form that can stand between the first and the last."""
        return list(filter(None, self._filled.values()))

    def _is_new(self, *key: Hashable) -> bool:
        known = len(self._tried)
        self._tried.add(key)
        return len(self._tried) > known

    def _is_narrow(self, step: Node) -> bool:
        return len(self._changes(step)) <= tuning.MAX_NARROW_EFFECT

    def _plainest(self, form: Form) -> Node:
        if form not in self._plain:
            first = self._corpus.by_inner_form[form][0].node
            plain = self._corpus.commit or first
            tried = self._run([*drafts_of(first)[:-1], Draft(plain.word)])
            start = tried if tried and form in tried.committed else first
            self._plain[form] = self._trials.plainest(start, lambda each: form in each.committed)
        return self._plain[form]

    def hand_round(self, node: Node) -> None:
        """Each word between the first and the last."""
        for step in filter(self._is_narrow, node.steps[1:-1]):
            fields = self._runner.fields_of(step)
            if self._is_new(step.forms, *(each for each in fields if step.word.field(*each))):
                self._handed.append(step)
        for opening in list(self._corpus.openings.values()):
            if self._corpus.commit and self._is_new(opening):
                self._run([*drafts_of(opening), Draft(self._corpus.commit.word)])
        self._fill_forms()
        for form in list(self._corpus.by_inner_form):
            for step in (*self.filled, *self._handed):
                if self._is_new(step, form):
                    self._give(step, form)
            self._give_pairs(form)
        self._operands.note(node)
        for form in list(self._leaders):
            self._operands.give(form, [each for _, each in self._leaders[form]])

    def _try(self, form: Form, steps: Sequence[Node]) -> None:
        tried = self._run([Draft(each.word, each) for each in steps])
        if tried and form in tried.committed and sum(x.commits for x in tried.steps) == 1:
            leaders = {**dict(self._leaders[form]), len(set(self._runner.machine.marks)): tried}
            self._leaders[form] = nlargest(tuning.SUPPLIED_PROGRAMS, leaders.items())
            self._operands.note(tried)

    def _give(self, step: Node, form: Form) -> None:
        """With what the form has, less any word of the same effect, and then alone."""
        for node in self._corpus.by_inner_form[form][1].node, self._plainest(form):
            *lead_in, last = node.steps
            others = (each for each in lead_in if self._changes(each) != self._changes(step))
            self._try(form, (*others, step, last))
        furthest = [*self._furthest[form], (len(set(self._runner.machine.marks)), step)]
        self._furthest[form] = nlargest(tuning.PAIRED_WORDS, furthest, key=lambda each: each[0])

    def _filled_after(self, opener: Node, example: Node) -> Node | None:
        """Its form with 1 in every field, if that is accepted and sets only a little."""
        lead_in = drafts_of(opener)
        step = self._run([*lead_in, Draft(example.word)])
        while step and step.parent is opener:
            self._runner.shadow(step)  # Some fields are read only when others are set.
            if (word := self._mutator.filled(step)) == step.word:
                break
            tried = self._run([*lead_in, Draft(word)])
            if not tried or tried.forms != step.forms:
                break
            step = tried
        is_accepted = step and not step.commits and step.status == opener.status
        return step if step and is_accepted and self._is_narrow(step) else None

    def _fill_forms(self) -> None:
        """Zero often means that an operand is absent, so each form gets words that have none."""
        forms = list(self._corpus.by_inner_form)
        if not forms or (opener := self._plainest(forms[0]).parent) is None:
            return
        decoders = [key for key, _ in self._runner.word_forms(opener)]
        for own, example in list(self._corpus.by_word_form.items()):
            if own not in self._filled and [key for key, _ in own] == decoders:
                self._filled[own] = self._filled_after(opener, example)

    def _give_pairs(self, form: Form) -> None:
        """A form may need two words, and show nothing new for either alone."""
        *lead_in, last = self._plainest(form).steps
        for (_, first), second in product(self._furthest[form], self._handed):
            if self._changes(first) != self._changes(second) and self._is_new(first, second, form):
                self._try(form, (*lead_in, first, second, last))
        for marks, first in self._furthest[form][:1]:
            program = [Draft(each.word) for each in (*lead_in, first, last)]
            # Forms that run alike need the same, so only one of them tries every field.
            if self._is_new(first, marks // tuning.ALIKE_MARKS) and (given := self._run(program)):
                for setter in self.filled:
                    for varied in self._mutator.with_setter(given, setter):
                        self._run(varied)
