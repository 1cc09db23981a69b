"""An operation that needs no other is run before those that may need its result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from verify import tuning
from verify.core.types import ArrayType
from verify.search.programs.drafts import Draft, drafts_of
from verify.search.programs.runner import Field, Form, Node
from verify.search.programs.trials import Trials


def _is_accepted(node: Node) -> bool:
    return bool(node.committed) and not node.is_last and node.status == node.steps[0].status


class Operands:
    def __init__(self, trials: Trials) -> None:
        self._trials, self._runner, self._run = trials, trials.runner, trials.run
        self._producers: dict[tuple[Form, ...], Node] = {}
        self._tried: set[tuple[Node, Node]] = set()
        self._done: set[Form] = set()
        self._swept: set[tuple[Form, int]] = set()
        self._values: list[int] = []  # that have got some form accepted, the latest first

    def note(self, node: Node) -> None:
        """A producer has one operation, which writes an array that its other words do not."""
        changes, declared = self._runner.changes_of, self._runner.system.program.globals
        if _is_accepted(node) and sum(step.commits for step in node.steps) == 1:
            own = changes(node).difference(*map(changes, node.steps[:-1]))
            is_new = node.committed not in self._producers
            has_room = is_new and len(self._producers) < tuning.MAX_PRODUCERS
            if has_room and any(isinstance(declared[name].type, ArrayType) for name in own):
                self._producers[node.committed] = self._trials.plainest(
                    node,
                    lambda x: (
                        x.committed == node.committed and _is_accepted(x) and own <= changes(x)
                    ),
                )

    def _after(self, producer: Node, program: Sequence[Draft]) -> tuple[int, Node] | None:
        """With how much code its last step has run."""
        made = [Draft(step.word) for step in producer.steps] * tuning.PRODUCED_OPERANDS
        tried = self._run([*made, *program])
        return (len(set(self._runner.machine.marks)), tried) if tried else None

    def give(self, form: Form, programs: Sequence[Node]) -> None:
        found: list[tuple[int, Node]] = []
        for pair in product(list(self._producers.values()), programs):
            if form not in self._done and pair not in self._tried:
                self._tried.add(pair)
                if (tried := self._after(pair[0], drafts_of(pair[1]))) and form in tried[
                    1
                ].committed:
                    found.append(tried)
                    self._done.update([form] * _is_accepted(tried[1]))
        if found and form not in self._done:
            marks, best = max(found, key=lambda each: each[0])
            if (form, marks) not in self._swept:
                self._swept.add((form, marks))
                self._sweep(form, best)

    def _shared_fields(self, node: Node) -> Iterator[Field]:
        """Those that the words which open its operations all have, as a data type is."""
        openers = list(filter(_opens, node.steps))
        for field in self._runner.fields_of(openers[-1]):
            is_shared = all(field in self._runner.fields_of(each) for each in openers)
            is_alike = is_shared and len({each.word.field(*field) for each in openers}) == 1
            if is_alike and field[1].bit_count() <= tuning.MAX_REGISTER_BITS:
                yield field

    def _sweep(self, form: Form, node: Node) -> None:
        for field in self._shared_fields(node):
            every = range(1, 1 << field[1].bit_count())
            is_due = len(self._swept) <= tuning.WHOLE_SWEEPS * (1 + len(self._values))
            for value in dict.fromkeys((*self._values, *(every if is_due else ()))):
                program = [
                    Draft(step.word.with_field(*field, value) if _opens(step) else step.word, step)
                    for step in node.steps
                ]
                tried = self._run(program)
                if tried and form in tried.committed and _is_accepted(tried):
                    self._values = list(dict.fromkeys((value, *self._values)))
                    self._done.add(form)
                    return


def _opens(step: Node) -> bool:
    return step.parent is not None and (step.parent.commits or step.length == 1)
