"""Finding a specification's decoders, and the names that it gives to their forms.

A decoder has no effect, and maps a word or the state to a small result that later steers the code.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, cached_property
from itertools import takewhile
from math import inf

from verify import tuning
from verify.concrete import DynamicError, Machine, OutOfFuel
from verify.core import nodes
from verify.core.effects import EffectAnalysis
from verify.core.forms import form_part
from verify.core.nodes import Function
from verify.core.program import Program
from verify.core.types import BitsType, BoolType, EnumType, IntType, Type
from verify.core.walk import statements, walk
from verify.suite.steering import Steering

_HASH = r"_[0-9a-fA-F]{8,}$"


def _spelling(name: str) -> str:
    """`HL.SDIP` in a manual is `HL_SDIP` in ASL."""
    return re.sub(r"[\s._-]+", "_", name.strip()).upper()


def _without_prefix(names: Iterable[str]) -> dict[str, str]:
    """As `ADD` is to `Operation_ADD`."""
    words = {name: name.split("_") for name in names}
    columns = zip(*(each[:-1] for each in words.values()), strict=False)
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
    return {name: "_".join(each[shared:]) for name, each in words.items()}


class Decoders:
    def __init__(
        self, program: Program, effects: EffectAnalysis, hinted: Sequence[str], summarised: Set[str]
    ) -> None:
        self._program, self._effects = program, effects
        self._hinted, self._summarised = hinted, summarised
        self._steering = Steering(program, effects)
        self._under, self.names = cache(self._find), cache(self._names)
        self.mnemonics = cache(self._mnemonics)
        self._may_decode = cache(self._is_candidate)

    def of(self, functions: Iterable[Function]) -> dict[str, float]:
        """Those that they reach, the outermost first, each with its number of handlers."""
        return {key: count for each in functions for key, count in self._under(each.key).items()}

    def main(self, functions: Iterable[Function]) -> list[str]:
        """The outermost of them, and those that steer much code."""
        found = enumerate(self.of(functions).items())
        keys = (key for at, (key, count) in found if not at or count >= tuning.MIN_INNER_HANDLERS)
        return [key for key in keys if self.can_watch(key)]

    def can_watch(self, key: str) -> bool:
        """Running it once more changes nothing."""
        effects = self._effects.of_function(key)
        has_effects = effects.writes or effects.chooses or effects.throws or effects.prints
        return not has_effects and self._summarised.isdisjoint({key, *effects.calls})

    def _find(self, root: str) -> dict[str, float]:
        effects, reached = self._effects, self._effects.of_function(root).calls
        steered: dict[str, frozenset[nodes.If]] = {}
        level, seen = [root], {root}
        while level:
            pairs = (
                (x, k)
                for x in level
                for k in sorted(effects.direct(x).calls)
                if self._may_decode(k)
            )
            found = [(key, self._steering.branches(caller, key)) for caller, key in pairs]
            for key, branches in sorted(found, key=lambda pair: -len(pair[1])):
                steered[key] = branches.union(steered.get(key, ()))
            below = {key for caller in level for key in effects.direct(caller).calls} - seen
            seen |= below
            level = [key for key in sorted(below) if effects.of_function(key).writes]
        hinted = dict.fromkeys((key for key in self._hinted if key in reached), inf)
        return hinted | {
            key: self._steering.handlers(branches)
            for key, branches in steered.items()
            if len(branches) >= tuning.MIN_STEERED_BRANCHES and key not in hinted
        }

    def _is_candidate(self, key: str) -> bool:
        function = self._program.function(key)
        part = None if function.is_library else form_part(function.result)
        if part is None or isinstance(part[1], BoolType) or not self.can_watch(key):
            return False
        reads = self._effects.of_function(key).reads
        has_input = any(self._program.globals[name].mutable for name in reads)
        if not (has_input or any(not self._is_small(each.type) for each in function.arguments)):
            return False
        if isinstance(part[1], EnumType):
            return len(part[1].labels) >= tuning.MIN_FORMS
        return sum(1 for _ in _constant_results(function)) >= tuning.MIN_FORMS

    def _is_small(self, type_: Type) -> bool:
        """As a form is, and a word is not."""
        if isinstance(type_, IntType):
            return 0 < len(self._values(type_)) <= tuning.MAX_FORMS
        return isinstance(type_, BoolType | EnumType)

    @cached_property
    def _machine(self) -> Machine:
        return Machine(self._program)

    def _values(self, type_: IntType) -> range:
        """From its least to its most. None, if those are not constants."""
        bounds = [bound for pair in type_.ranges or () for bound in pair]
        if bounds and not any(isinstance(node, nodes.LocalRef) for node in walk(bounds)):
            with suppress(DynamicError, OutOfFuel):
                values = [self._machine.evaluate(bound, {}) for bound in bounds]
                ends = [value for value in values if isinstance(value, int)]
                return range(min(ends), min(max(ends) + 1, min(ends) + 2 * tuning.MAX_FORMS))
        return range(0)

    def _names(self, key: str) -> Mapping[int, str]:
        """Its labels, or those that a function gives to its numbers, or else its constants."""
        function = self._program.function(key)
        part = form_part(function.result)
        if part and isinstance(part[1], EnumType):
            return dict(enumerate(part[1].labels))
        if not (part and isinstance(part[1], IntType | BitsType)):
            return {}
        with suppress(DynamicError, OutOfFuel):
            results = {x: self._machine.evaluate(x, {}) for x in _constant_results(function)}
            numbers = {x: value for x, value in results.items() if isinstance(value, int)}
            tables = (self._table(each, set(numbers.values())) for each in self._beside(function))
            best = max(tables, key=lambda table: len(set(table.values())), default={})
            if 2 * len(counts := Counter(best.values())) > len(set(numbers.values())):
                return {n: f"{x} ({n})" if counts[x] > 1 else x for n, x in best.items()}
            return {n: x.span.text for x, n in numbers.items() if x.span.text.isidentifier()}
        return {}

    def _beside(self, function: Function) -> Iterator[Function]:
        """The functions of its file."""
        names = self._program.function_names()
        declared = dict.fromkeys(re.findall(r"\bfunc\s+(\w+)", function.span.source.text))
        return (self._program.function(key) for name in declared for key in names.get(name, ()))

    def _table(self, function: Function, numbers: Set[int]) -> dict[int, str]:
        """The label that it gives to each, if it is a function of just such numbers."""
        types = [each.type for each in function.arguments]
        if not (isinstance(function.result, EnumType) and self.can_watch(function.key)):
            return {}
        if not (len(types) == 1 and isinstance(types[0], IntType)):
            return {}
        values, table = self._values(types[0]), {}
        for number in values if len(numbers ^ set(values)) <= 1 else ():
            with suppress(DynamicError, OutOfFuel):
                table[number] = str(self._machine.call(function.key, (number,), tuning.TRIAL_FUEL))
        return table

    def name(self, key: str, form: int | None) -> str:
        """None stands for all that are not listed."""
        function = self._program.function(key)
        if form is None:
            return f"{function.name} = other"
        text = str(bool(form)).upper() if isinstance(function.result, BoolType) else form
        return self.names(key).get(form) or f"{function.name} = {text}"

    def _mnemonics(self, key: str) -> dict[int, str]:
        """Its names without what they all begin with, and without a generator's hash."""
        names = self.names(key)
        short = _without_prefix(names.values())
        return {form: re.sub(_HASH, "", short[x]) for form, x in names.items()}

    def forms_named(
        self, patterns: Sequence[str], functions: Sequence[Function]
    ) -> dict[str, frozenset[int]]:
        """By decoder. A pattern belongs to the outermost decoder that has such a form."""
        found: dict[str, frozenset[int]] = {}
        keys = [key for key in self.of(functions) if self.can_watch(key)]
        for pattern in patterns:
            own = ((key, self._matching(key, pattern)) for key in keys)
            for key, forms in [pair for pair in own if pair[1]][:1]:
                found[key] = found.get(key, frozenset()) | forms
        return found

    def _matching(self, key: str, pattern: str) -> frozenset[int]:
        numbered = re.fullmatch(r"\s*(\w+)\s*=\s*(-?[0-9]{1,9}|TRUE|FALSE)\s*", pattern)
        if numbered and numbered[1] == self._program.function(key).name:
            return frozenset([int({"TRUE": "1", "FALSE": "0"}.get(numbered[2], numbered[2]))])
        names, wanted = self.names(key), _spelling(pattern)
        short = _without_prefix(names.values())
        # A generated name may end in a width or a hash, which a manual leaves out.
        for ending in ("$", _HASH, r"( \(\d+\)|_\d+|_[0-9a-fA-F]{8,})+$"):
            texts = (
                (form, re.sub(ending, "", x)) for form, n in names.items() for x in (n, short[n])
            )
            if found := frozenset(form for form, x in texts if fnmatchcase(_spelling(x), wanted)):
                break
        return found


def _constant_results(function: Function) -> Iterator[nodes.Expr]:
    """The numbers and the globals that it returns, or assigns to a variable that it returns."""
    pending, assigned = list[nodes.Expr](), defaultdict[nodes.Local, list[nodes.Expr]](list)
    for node in statements(function.body):
        if isinstance(node, nodes.Return) and node.value:
            pending.append(node.value)
        elif isinstance(node, nodes.Assign) and isinstance(node.target, nodes.LocalRef):
            assigned[node.target.local].append(node.value)
    while pending:
        match value := pending.pop():
            case nodes.Literal() | nodes.GlobalRef():
                yield value
            case nodes.Cast() | nodes.Unproved():
                pending.append(value.subject)
            case nodes.Conditional():
                pending += value.then, value.otherwise
            case nodes.LocalRef():
                pending += assigned.pop(value.local, ())
