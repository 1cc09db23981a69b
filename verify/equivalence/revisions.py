"""What differs between two programs, in their text and through what they use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from verify import tuning
from verify.asl.lexer import Tokens
from verify.core.effects import EffectAnalysis
from verify.core.fingerprint import digest, survey_function, survey_global
from verify.core.nodes import Arbitrary, Function, Global, Literal
from verify.core.program import Program
from verify.core.types import IntType
from verify.core.walk import Node, walk
from verify.equivalence.overloads import with_keys_of
from verify.equivalence.renaming import Name, Renamer, mentions, named_in
from verify.equivalence.widening import Growth, Widening


def _unread(old: Program, new: Program, wanted: Collection[str]) -> list[str]:
    """Generated self-tests can be many times the rest, and differ only through what they call."""
    before, after = (each.unused_functions(tuning.MIN_UNREAD_LENGTH) for each in (old, new))
    return [name for name in after if before.get(name) == after[name] and name not in wanted]


class _Without:
    """A revision in which nothing that goes over all the functions comes upon these."""

    def __init__(self, program: Program, unread: Collection[str]) -> None:
        self._program = program
        self._names = {n: keys for n, keys in program.function_names().items() if n not in unread}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._program, name)

    def function_names(self) -> Mapping[str, Sequence[str]]:
        return self._names


def _own_functions(program: Program) -> dict[str, Function]:
    keys = (key for keys in program.function_names().values() for key in keys)
    functions = (program.function(key) for key in keys)
    return {function.key: function for function in functions if not function.is_library}


class _Widened:
    """A revision over the joint types."""

    def __init__(self, program: Program, retyper: Renamer) -> None:
        self._program, self._retyper = program, retyper
        self.globals: Mapping[str, Global] = retyper.renamed(dict(program.globals))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._program, name)

    def function(self, key: str) -> Function:
        function = self._program.function(key)
        return function if function.is_library else self._retyper.renamed(function)


def _number(declared: Global) -> object:
    is_plain = isinstance(declared.type, IntType) and isinstance(declared.initial, Literal)
    return getattr(declared.initial, "value", None) if is_plain else None


def _words(function: Function) -> list[str]:
    return Tokens(*function.span).tokens


def _constants_from_variables(program: Program, effects: EffectAnalysis) -> list[str]:
    """Their values depend on the whole order of initialisation, which is not compared."""
    declared = program.globals
    return [
        name
        for name, each in declared.items()
        if not each.mutable
        and any(declared[read].mutable for read in effects.of_nodes([each.initial]).reads)
    ]


class Revisions:
    def __init__(self, old: Program, new: Program, wanted: Collection[str] = ()) -> None:
        """The `wanted` functions are read however long they are."""
        self.levelled: Mapping[str, str] = {}  # why, of each `config` that was given one value
        self.unread = _unread(old, new, wanted)
        if self.unread:
            old, new = (cast(Program, _Without(each, self.unread)) for each in (old, new))
        old = with_keys_of(old, new)
        self.old, self.new = old, new
        self.effects = EffectAnalysis(old), EffectAnalysis(new)
        before, after = _own_functions(old), _own_functions(new)
        self.added = [key for key in after if key not in before]
        self.removed = [key for key in before if key not in after]
        self.common = [key for key in after if key in before]
        self._surveys = {key: survey_function(function) for key, function in before.items()}
        later = {key: survey_function(function) for key, function in after.items()}
        self.new_callees = {key: found.callees for key, found in later.items()}  # the direct ones
        changed = {key for key in self.common if self._surveys[key] != later[key]}
        self.widening = Widening(old, new)
        if self.widening.growths:
            changed = set(self.common) if self.widening.has_lookalike else changed
            old = cast(Program, _Widened(old, self.widening.old))
            new = cast(Program, _Widened(new, self.widening.new))
            self._surveys |= {key: survey_function(old.function(key)) for key in changed}
            changed = {k for k in changed if self._surveys[k] != survey_function(new.function(k))}
        self.widened = old, new
        self._behind: dict[str, set[str]] = {}
        self._callees: dict[str, set[str]] = {}
        # The old declarations that the new revision lacks, or has in other words.
        self.edited = {Name(key, True) for key in (*self.removed, *changed)}
        self.edited |= {Name(name, False) for name in old.globals if self._is_edited_global(name)}
        self.affected = self.affected_without(())
        self._unsettled: list[str] = []
        self._may_start_differently = self._start_differs()
        if self._may_start_differently:
            self._unsettled = _constants_from_variables(self.old, self.effects[0])
            self.edited |= {Name(name, False) for name in self._unsettled}
            self.affected = self.affected_without(())
            if self.widening.narrows:  # The joint program then has other initial values.
                self._unsettled += _constants_from_variables(self.new, self.effects[1])

    @cached_property
    def _users(self) -> dict[Name, list[Name]]:
        users: dict[Name, list[Name]] = defaultdict(list)
        functions = (Name(key, True) for key in (*self.common, *self.removed))
        for user in (*functions, *(Name(name, False) for name in self.old.globals)):
            for used in self.uses(user):
                users[used].append(user)
        return users

    def _start_differs(self) -> bool:
        before, after = (
            [(name, survey_global(declared)) for name, declared in program.globals.items()]
            for program in self.widened
        )
        return before != after or any(named_in(each) & self.affected for _, each in before)

    def uses(self, name: Name) -> set[Name]:
        """In the old revision. A variable's initial value is no part of how functions behave."""
        if name.is_function:
            return named_in(self._surveys[name.text])
        declared = self.widened[0].globals[name.text]
        return mentions(declared.type, None if declared.mutable else declared.initial)

    def _is_edited_global(self, name: str) -> bool:
        before, after = self.widened[0].globals[name], self.widened[1].globals.get(name)
        if after is None or before.mutable != after.mutable:
            return True
        if before.mutable:
            return digest(before.type) != digest(after.type)
        if _number(before) is not None and _number(before) == _number(after):
            return False  # A run reads its value, and never its range.
        return survey_global(before) != survey_global(after)

    def affected_without(self, alike: Iterable[str]) -> set[Name]:
        """What is edited or uses something that is, given that these functions behave alike."""
        settled = {Name(key, True) for key in alike}
        pending = list(self.edited - settled)
        found = set(pending)
        while pending:
            users = [u for u in self._users[pending.pop()] if u not in found and u not in settled]
            found.update(users)
            pending += users
        return found

    def callees(self, key: str) -> set[str]:
        """At any depth, in either revision."""
        if key not in self._callees:
            old, new = (effects.of_function(key).calls for effects in self.effects)
            self._callees[key] = old | new
        return self._callees[key]

    def throws(self, key: str) -> bool:
        """In either revision. A caller can tell apart two exceptions that are compared as alike."""
        return any(effects.of_function(key).throws for effects in self.effects)

    def may_leave_range(self, key: str) -> bool:
        """In either revision. Its callees are proved alike only for values of their types."""
        return any(effects.of_function(key).may_leave_range for effects in self.effects)

    def is_rewritten(self, key: str) -> bool:
        """Its own text has changed, and not only a constant or a type that it uses."""
        is_edited = Name(key, True) in self.edited
        return is_edited and _words(self.old.function(key)) != _words(self.new.function(key))

    def has_new_signature(self, key: str) -> bool:
        functions = (program.function(key) for program in (self.old, self.new))
        before, after = ((each.arguments, each.result) for each in functions)
        if self.widening.growths:  # Widening the bodies too would take seconds.
            before, after = self.widening.old.renamed(before), self.widening.new.renamed(after)
        return bool(mentions(*before) & self.affected) or digest(*before) != digest(*after)

    @cached_property
    def reshaped_variables(self) -> list[str]:
        """Those in both revisions whose types differ, so that no one state suits both."""
        return [
            name
            for name, before in self.old.globals.items()
            if name in self.new.globals
            and (before.mutable or self.new.globals[name].mutable)
            and Name(name, False) in self.affected
        ]

    def globals_behind(self, key: str) -> set[str]:
        """Those that either revision of the function depends on."""
        if key not in self._behind:
            sides = zip((self.old, self.new), self.effects, strict=True)
            reads = (effects.dependencies([each.function(key)]).reads for each, effects in sides)
            self._behind[key] = set().union(*reads)
        return self._behind[key]

    def obstacle(self, key: str) -> str | None:
        """Why the function cannot be compared, if it cannot."""
        for names, reason in (
            (self._unsettled, "whose value comes from variables that may start differently"),
            (self.reshaped_variables, "whose type differs between the revisions"),
        ):
            if names and (used := self.globals_behind(key).intersection(names)):
                return f"it uses {min(used)}, {reason}"
        for growth in self._swaps_chosen_from(key):
            return f"it can reach an ARBITRARY whose labels have been replaced: {growth.text}"
        return None

    def _swaps_chosen_from(self, key: str) -> Iterator[Growth]:
        """No part of such a joint type has just the old labels, so old code could get a new one."""
        if any(each.swaps for each in self.widening.growths):
            old = self.old
            used = self.effects[0].dependencies([old.function(key)])
            code: list[Node] = [old.function(each) for each in sorted({key, *used.calls})]
            code += [old.globals[x] for x in sorted(used.reads) if not old.globals[x].mutable]
            for choice in (node for node in walk(code) if isinstance(node, Arbitrary)):
                yield from (each for each in self.widening.growths_in(choice.type) if each.swaps)

    def growths_behind(self, key: str) -> list[Growth]:
        """Those that leave some values out of the function's inputs."""
        if not self.widening.narrows:
            return []
        declared = self.old.globals
        types = [each.type for each in self.old.function(key).arguments]
        types += [declared[name].type for name in self.globals_behind(key) if name in declared]
        return sorted({x for each in types for x in self.widening.growths_in(each) if x.narrows})

    def config_behind(self, key: str) -> dict[str, list[str]]:
        """Each `config` that the function depends on, with its value in the old and the new."""
        found: dict[str, list[str]] = {}
        for program, effects in zip((self.old, self.new), self.effects, strict=True):
            for name in sorted(effects.dependencies([program.function(key)]).reads):
                if (declared := program.globals[name]).is_config:
                    found.setdefault(name, []).append(" ".join(declared.initial.span.text.split()))
        return found

    def new_initial_values(self) -> list[str]:
        old, new = self.widened
        return [
            name
            for name, before in old.globals.items()
            if before.mutable
            and Name(name, False) not in self.affected
            and survey_global(before) != survey_global(new.globals[name])
        ]

    @cached_property
    def indirect_initial_values(self) -> list[str]:
        """The other variables that may start differently, through what initial values use or do."""
        if not self._may_start_differently:
            return []
        direct, behind = set(self.new_initial_values()), defaultdict[str, set[Name]](set)
        found = {Name(name, False) for name in direct}
        for program, effects in zip((self.old, self.new), self.effects, strict=True):
            for name, declared in program.globals.items():
                used = effects.of_nodes([declared.initial])
                found |= {Name(place.name, False) for place in used.writes}
                behind[name] |= {Name(each, False) for each in used.reads}
                behind[name] |= {Name(each, True) for each in used.calls}
        found |= self.affected
        # Each comes after all that it reads, or else its own text or a callee's has changed.
        for name, used_names in behind.items():
            if not found.isdisjoint(used_names):
                found.add(Name(name, False))
        found -= self.affected
        shared = (n for n, each in self.old.globals.items() if each.mutable and n not in direct)
        return [name for name in shared if Name(name, False) in found]
