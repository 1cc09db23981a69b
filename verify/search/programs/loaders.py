"""Words that put a constant in a register, which flips can then steer. They are found by trial."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from random import Random

from verify import tuning
from verify.core.types import ArrayType
from verify.search.programs.corpus import Corpus
from verify.search.programs.drafts import Draft, drafts_of, held
from verify.search.programs.runner import Field, Node, Runner, Word


class Loaders:
    def __init__(self, runner: Runner, corpus: Corpus, random: Random) -> None:
        self._runner, self._corpus, self._random = runner, corpus, random
        self._best: tuple[int, list[Node]] = 0, []  # with the number that they were picked from
        self._is_loader: dict[Node, bool] = {}
        declared = runner.system.program.globals
        self._arrays = {name for name in declared if isinstance(declared[name].type, ArrayType)}

    def _fields(self, step: Node) -> list[Field]:
        """A decoder may cut every format's fields out of a word, so only the widest count."""
        fields = self._runner.fields_of(step)
        return [
            (at, bits)
            for at, bits in fields
            if not any(at == other and bits | whole == whole != bits for other, whole in fields)
        ]

    def _widths(self, step: Node) -> list[int]:
        return sorted(bits.bit_count() for _, bits in self._fields(step)) or [0]

    def _breadth(self, step: Node) -> float:
        widths = self._widths(step)
        return widths[-1] / max(2, len(widths))

    def best(self) -> list[Node]:
        """Those with one wide immediate and little else come first."""
        examples = self._corpus.by_word_form.values()
        if len(examples) != self._best[0]:
            ranked = sorted(examples, key=self._breadth, reverse=True)
            self._best = len(examples), [*islice(filter(self._loads, ranked), tuning.MAX_LOADERS)]
        return self._best[1]

    def _loads(self, step: Node) -> bool:
        """What it writes to an array depends both on its narrowest field and on its others."""
        runner = self._runner

        def written(register: int, value: int) -> list[object]:
            node = runner.step(runner.root, self._word(step, register, value))[0]
            is_narrow = len(runner.changes_of(node)) <= tuning.MAX_NARROW_EFFECT
            rows = runner.assigned(node) if is_narrow and not node.is_last else ()
            return [new for name, _, new in rows if name in self._arrays]

        if step not in self._is_loader:
            first, *others = written(1, -2), written(2, -2), written(1, 6)
            has_register = self._widths(step)[0] <= tuning.MAX_REGISTER_BITS
            self._is_loader[step] = has_register and all(others) and first not in [[], *others]
        return self._is_loader[step]

    def _word(self, loader: Node, register: int, value: int) -> Word:
        word, width = loader.word, self._widths(loader)[0]
        for position, bits in self._fields(loader):
            word = word.with_field(position, bits, register if bits.bit_count() == width else value)
        return word

    def _loading(self, loader: Node, register: int, is_whole: bool) -> list[Draft]:
        """An immediate is narrower than a register, so a word that reads it may add the rest."""
        adders = (each for each in self.best() if self._widths(each)[1:2] == self._widths(each)[:1])
        used = dict.fromkeys([loader, *islice(adders, is_whole)])
        return [Draft(self._word(each, register, self._random.getrandbits(64))) for each in used]

    def primed(self, program: Sequence[Draft], loader: Node, is_whole: bool = False) -> list[Draft]:
        """After steps that put random constants in the registers which it may name."""
        named = dict.fromkeys(held(self._runner, program, self._widths(loader)[0]))
        return [*(x for each in named for x in self._loading(loader, each, is_whole)), *program]

    def register_fields(self, step: Node) -> list[Field]:
        """Those that may name a register."""
        widths = [self._widths(loader)[0] for loader in self.best()[:1]]
        return [each for each in self._runner.fields_of(step) if each[1].bit_count() in widths]

    def _renamed(self, program: Sequence[Draft], at: int, field: Field) -> tuple[int, list[Draft]]:
        """That field names a register which no other does."""
        width, (word, model) = field[1].bit_count(), program[at]
        taken = held(self._runner, program, width)
        register = next((each for each in range(1, 1 << width) if each not in taken), 1)
        changed = Draft(word.with_field(*field, register), model)
        return register, [*program[:at], changed, *program[at + 1 :]]

    def with_own_register(self, program: Sequence[Draft], at: int, field: Field) -> list[Draft]:
        """That field names a register of its own, which the first steps load."""
        register, changed = self._renamed(program, at, field)
        return [*self._loading(self.best()[0], register, is_whole=True), *changed]

    def with_number(self, node: Node, field: Field, loader: Node, number: int) -> list[Draft]:
        """Likewise for a field of the last step, and with that number as the loader's immediate."""
        register, changed = self._renamed(drafts_of(node), node.length - 1, field)
        return [Draft(self._word(loader, register, number)), *changed]
