"""Ways to vary a program. Most aim at a global that an undecided test of its last step reads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random

from verify import tuning
from verify.core.shapes import Shape, base_value, count_of, values_of
from verify.search.programs.corpus import Corpus
from verify.search.programs.drafts import Draft, drafts_of, held
from verify.search.programs.loaders import Loaders
from verify.search.programs.runner import Field, Node, Runner, Word
from verify.search.values import Values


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
        self.loaders = Loaders(runner, corpus, random)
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

    def fed(self, node: Node, need: str) -> list[Draft]:
        """A step writes the variable just before the last, from a register that has been loaded."""
        *lead_in, last = drafts_of(node)
        writer, random = self._word(need), self._random
        if writer.model and random.random() < 0.5:  # A store and a load then meet at address 0.
            writer = writer._replace(word=self.filled(writer.model, 0))
        if random.random() < tuning.AKIN_SHARE:  # One may take a register for an immediate.
            writer = random.choice(self.kin(writer))
        program = [*lead_in, writer, last]
        if fields := self.loaders.register_fields(writer.model) if writer.model else []:
            return self.loaders.with_own_register(
                program, len(lead_in), self._random.choice(fields)
            )
        return program

    def kin(self, draft: Draft) -> list[Draft]:
        """The forms that have its fields and nearly its opcode, with its values."""
        fields, examples = {*self._fields(draft)}, self._corpus.by_word_form.values()
        alike = (x for x in examples if fields and {*self._runner.fields_of(x)} == fields)
        drafts = (self._like(Draft(each.word, each), draft) for each in alike)
        near = (x for x in drafts if _distance(x.word, draft.word) <= tuning.MAX_OPCODE_DISTANCE)
        return list(near) or [draft]

    def setters_of(self, names: Iterable[str]) -> list[Node]:
        lists = (self._corpus.setters(name) for name in sorted(names))
        few = (each for own in lists if len(own) <= tuning.MAX_SETTER_FORMS for each in own)
        return list(dict.fromkeys(few))

    def with_setter(self, node: Node, setter: Node) -> Iterator[list[Draft]]:
        """A word before the last: as it is, and then with 1 in each field alone.

        It takes the place of the latest word of its form, if there is one.
        """
        *lead_in, last = drafts_of(node)
        alike = [at for at, step in enumerate(node.steps[:-1]) if step.forms == setter.forms]
        for at in alike[-1:]:
            del lead_in[at]
        plain = self.filled(setter, 0)
        varied = (plain.with_field(*field, 1) for field in self._runner.fields_of(setter))
        for word in dict.fromkeys((setter.word, *varied)):
            yield [*lead_in, Draft(word, setter), last]

    def filled(self, step: Node, value: int = 1) -> Word:
        """With the value in every field."""
        word = step.word
        for field in self._runner.fields_of(step):
            word = word.with_field(*field, value)
        return word

    def with_other_forms(self, node: Node) -> Iterator[list[Draft]]:
        """Each earlier word in turn gives way to its like."""
        program = drafts_of(node)
        for at, step in enumerate(node.steps[:-1]):
            for other in self.others_like(step):
                yield [*program[:at], other, *program[at + 1 :]]

    def others_like(self, step: Node) -> Iterator[Draft]:
        """Words of like effect, and of like encoding."""
        if len(changed := self._runner.changes_of(step)) <= tuning.MAX_NARROW_EFFECT:
            for setter in self.setters_of(changed):
                if setter.forms != step.forms:
                    yield self._like(Draft(setter.word, setter), Draft(step.word, step))
            yield from (Draft(word, step) for word in self._neighbours(step))

    def _neighbours(self, step: Node) -> Iterator[Word]:
        """One bit of the opcode differs."""
        fields = self._runner.fields_of(step)
        for position in dict.fromkeys(position for position, _ in fields):
            whole = step.word.field(position, -1)
            for bit in (1 << n for n in range(whole.bit_length())):
                if not any(at == position and bits & bit for at, bits in fields):
                    yield step.word.with_argument(position, whole ^ bit)

    def with_fields_of(self, node: Node, other: Node) -> Iterator[list[Draft]]:
        """One field at a time takes the value that it has in the other program."""
        program = drafts_of(node)
        theirs = {(x, y.word.field(*x)) for y in drafts_of(other) for x in self._fields(y)}
        for at, draft in enumerate(program):
            for field, value in sorted(theirs):
                if field in self._fields(draft) and value and value != draft.word.field(*field):
                    changed = draft._replace(word=draft.word.with_field(*field, value))
                    yield [*program[:at], changed, *program[at + 1 :]]

    def _like(self, new: Draft, old: Draft) -> Draft:
        """The new word, with the old one's values in the fields that both have."""
        word, theirs = new.word, self._fields(old) if new.word.action == old.word.action else ()
        for field in (each for each in self._fields(new) if each in theirs):
            word = word.with_field(*field, old.word.field(*field))
        return new._replace(word=word)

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
                old, new = program[writers[-1]], self._word(need)
                program[writers[-1]] = self._like(new, old) if random.random() < 0.7 else new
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

    def _field_value(self, program: list[Draft], width: int, old: int) -> int:
        random = self._random
        match random.randrange(6):
            case 0 | 1:
                return random.choice(
                    [x for x in held(self._runner, program, width) if x != old] or [1]
                )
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
        if loaders := self.loaders.best():
            loader = self._random.choice(loaders[: self._random.choice((2, len(loaders)))])
            program[:] = self.loaders.primed(program, loader, self._random.random() < 0.5)

    def _delete(self, program: list[Draft], need: str | None) -> None:
        if len(program) > 1:
            del program[self._writer(program, need)]

    def _repeat(self, program: list[Draft], need: str | None) -> None:
        at, times = self._writer(program, need), self._random.choice((1, 1, 2, 4, 8, 16))
        program[at:at] = program[at : at + self._random.choice((1, 1, 2, 4))] * times


def _distance(one: Word, other: Word) -> int:
    pairs = zip(one.arguments, other.arguments, strict=False)
    return sum((a ^ b).bit_count() for a, b in pairs if isinstance(a, int) and isinstance(b, int))
