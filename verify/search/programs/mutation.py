"""Ways to vary a program. Most aim at a global that an undecided test of its last step reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from verify import tuning
from verify.core.shapes import Shape, base_value, count_of, values_of
from verify.search.programs.corpus import Corpus
from verify.search.programs.runner import Field, Node, Runner, Word
from verify.search.values import Values


class Draft(NamedTuple):
    """A step of a program that has not been run."""

    word: Word
    model: Node | None = None  # the step that it was made from


def drafts_of(node: Node) -> list[Draft]:
    return [Draft(step.word, step) for step in node.steps]


class Mutator:
    def __init__(
        self,
        runner: Runner,
        corpus: Corpus,
        random: Random,
        values: Values,
        shapes: Sequence[Sequence[Shape[int]]],
    ) -> None:
        self._runner, self._corpus, self._random = runner, corpus, random
        self._values, self._shapes = values, shapes
        self._ways: dict[Callable[[list[Draft], str | None], None], float] = {
            self._change_field: 6,
            self._change_argument: 1,
            self._insert: 4,
            self._replace: 2,
            self._append: 3,
            self._borrow_start: 2,
            self._borrow_end: 1.5,
            self._enrich: 3,
            self._load: 0.7,
            self._delete: 0.3,
            self._repeat: 0.3,
        }

    def plain_words(self, action: int) -> Iterator[Word]:
        """Words that come from these by flips have no more bits set than they need."""
        shapes = self._shapes[action]
        yield (plain := Word(action, tuple(map(base_value, shapes))))
        for position, shape in enumerate(shapes):
            if not shape.parts and count_of(shape) <= tuning.MAX_GUESSED_LABELS:
                yield from (plain.with_argument(position, value) for value in values_of(shape))

    def varied(self, node: Node, needs: Sequence[str], is_aimed: bool) -> list[Draft]:
        random, program = self._random, drafts_of(node)
        if is_aimed and needs and random.random() < tuning.SINGLE_SHARE:
            self._supply(program, random.choice(needs))
            return program
        ways = random.choices([*self._ways], [*self._ways.values()], k=random.choice((1, 1, 2, 3)))
        need = random.choice(needs) if needs and random.random() < tuning.AIMED_SHARE else None
        if need and not self._writers(program, need) and random.random() < tuning.AIMED_SHARE:
            ways[0] = random.choice((self._insert, self._insert, self._borrow_start))
        for way in ways:
            way(program, need)
        return program

    def _supply(self, program: list[Draft], need: str) -> None:
        """Another word writes it just before it is read, or the last that wrote it is changed."""
        random, writers = self._random, self._writers(program, need)
        match random.randrange(4) if writers else 0:
            case 0 if (donor := self._donor(need)) and random.random() < (
                0.9 if donor.commits else 0.1
            ):
                program[:0] = drafts_of(donor)
            case 0:
                program.insert(len(program) - 1 - (random.random() < 0.2), self._word(need))
            case 1:
                program[writers[-1]] = self._word(need)
            case _:
                self._vary_at(program, random.choice(writers[-2:]))

    def _donor(self, need: str | None) -> Node | None:
        """Among effects, the narrow ones are likelier: a trap writes nearly everything."""
        random, corpus = self._random, self._corpus
        if not (effects := corpus.writers.get(need or "") or list(corpus.donors)):
            return None
        (effect,) = random.choices(effects, [(1 + len(each.changed)) ** -3 for each in effects])
        entries = random.choice(list(corpus.donors[effect].values()))
        drawn = [entry.node for entry in random.choices(entries, k=3)]
        return min(drawn, key=lambda node: sum(1 + step.word.bit_count for step in node.steps))

    def _word(self, need: str | None) -> Draft:
        random, donor = self._random, self._donor(need)
        if donor is not None and random.random() > tuning.FRESH_WORD_SHARE:
            return Draft(donor.word, donor)
        action = random.randrange(len(self._shapes))
        return Draft(Word(action, tuple(map(self._values.any, self._shapes[action]))))

    def _writers(self, program: list[Draft], need: str | None) -> list[int]:
        """Of the steps before the last, which is the one that has the need."""
        models = enumerate(draft.model for draft in program[:-1])
        return [at for at, model in models if model and need in self._runner.changes_of(model)]

    def _writer(self, program: list[Draft], need: str | None) -> int:
        return self._random.choice(self._writers(program, need) or range(len(program)))

    def _gap(self, program: list[Draft]) -> int:
        """Before some step, and most often one of the last."""
        return len(program) - 1 - int(len(program) * self._random.random() ** 2)

    def _fields(self, draft: Draft) -> list[Field]:
        return self._runner.fields_of(draft.model) if draft.model else []

    def _held(self, program: list[Draft], width: int) -> list[int]:
        """The values, other than zero, in fields of that width."""
        fields = ((draft.word, field) for draft in program for field in self._fields(draft))
        values = (word.field(*field) for word, field in fields if field[1].bit_count() == width)
        return list(filter(None, values))

    def _field_value(self, program: list[Draft], width: int, old: int) -> int:
        random = self._random
        match random.randrange(6):
            case 0 | 1:
                return random.choice([x for x in self._held(program, width) if x != old] or [1])
            case 2:
                return random.randrange(4)
            case 3:
                return random.choice((old + 1, old - 1, 2 * old, -1, 1 << random.randrange(width)))
        return random.getrandbits(width)

    def _vary_at(self, program: list[Draft], at: int) -> None:
        """Other steps that have the same value in the same field may follow it."""
        if not (fields := self._fields(program[at])):
            self._vary_argument(program, at)
            return
        position, bits = field = self._random.choice(fields)
        old = program[at].word.field(position, bits)
        value = self._field_value(program, bits.bit_count(), old)
        is_tied = self._random.random() < tuning.TIED_SHARE
        for other, draft in enumerate(program):
            is_alike = is_tied and field in self._fields(draft) and draft.word.field(*field) == old
            if other == at or is_alike:
                program[other] = draft._replace(word=draft.word.with_field(position, bits, value))

    def _vary_argument(self, program: list[Draft], at: int) -> None:
        word = program[at].word
        if word.arguments:
            position = self._random.randrange(len(word.arguments))
            value = self._values.any(self._shapes[word.action][position])
            program[at] = Draft(word.with_argument(position, value))

    def _put(self, program: list[Draft], at: int, need: str | None) -> None:
        program.insert(at, self._word(need))
        if self._random.random() < 0.5:
            self._vary_at(program, at)

    def _change_field(self, program: list[Draft], need: str | None) -> None:
        self._vary_at(program, self._writer(program, need))

    def _change_argument(self, program: list[Draft], need: str | None) -> None:
        self._vary_argument(program, self._writer(program, need))

    def _insert(self, program: list[Draft], need: str | None) -> None:
        self._put(program, self._random.choice((0, *[self._gap(program)] * 3)), need)

    def _replace(self, program: list[Draft], need: str | None) -> None:
        del program[at := self._writer(program, need)]
        self._put(program, at, need)

    def _append(self, program: list[Draft], need: str | None) -> None:
        self._put(program, len(program), None)

    def _borrow_start(self, program: list[Draft], need: str | None) -> None:
        if donor := self._donor(need):
            at = self._random.choice((0, 0, self._gap(program)))
            program[at:at] = drafts_of(donor)

    def _borrow_end(self, program: list[Draft], need: str | None) -> None:
        other = drafts_of(self._random.choice(self._corpus.entries).node)
        program += other[self._gap(other) :]

    def _enrich(self, program: list[Draft], need: str | None) -> None:
        """What a step writes may depend on state that no test of the last step reads."""
        at = self._writer(program, need)
        reads = self._runner.reads_of(model) if (model := program[at].model) else ()
        if names := [name for name in reads if name in self._corpus.writers]:
            self._put(program, max(0, at - self._random.randrange(3)), self._random.choice(names))
            if self._random.random() < 0.5:
                self._load(program, need)

    def _load(self, program: list[Draft], need: str | None) -> None:
        """A first step that may put a wide constant in a register which a later one names."""
        random, donors = self._random, self._corpus.single_steps
        if not donors:
            return
        drawn = (entry.node for entry in random.choices(donors, k=tuning.LOADER_DRAWS))
        donor = max(drawn, key=lambda node: _breadth(self._runner.fields_of(node)))
        word, fields = donor.word, self._runner.fields_of(donor)
        for position, bits in fields:
            held = self._held(program, bits.bit_count())
            value = random.choice(held) if held else random.getrandbits(bits.bit_count())
            word = word.with_field(position, bits, value)
        program.insert(0, Draft(word, donor))

    def _delete(self, program: list[Draft], need: str | None) -> None:
        if len(program) > 1:
            del program[self._writer(program, need)]

    def _repeat(self, program: list[Draft], need: str | None) -> None:
        at, times = self._writer(program, need), self._random.choice((1, 1, 2, 4, 8, 16))
        program[at:at] = program[at : at + self._random.choice((1, 1, 2, 4))] * times


def _breadth(fields: Sequence[Field]) -> float:
    """High for a form that has one wide immediate and little else."""
    return max((bits.bit_count() for _, bits in fields), default=0) / max(2, len(fields))
