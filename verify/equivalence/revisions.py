"""What differs between two programs, in their text and through what they use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from verify.core.effects import EffectAnalysis
from verify.core.fingerprint import digest, signature_digest, survey_function, survey_global
from verify.core.nodes import Function
from verify.core.program import Program
from verify.equivalence.overloads import with_keys_of
from verify.equivalence.renaming import Name, mentions, named_in


def _own_functions(program: Program) -> dict[str, Function]:
    keys = (key for keys in program.function_names().values() for key in keys)
    functions = (program.function(key) for key in keys)
    return {function.key: function for function in functions if not function.is_library}


class Revisions:
    def __init__(self, old: Program, new: Program) -> None:
        old = with_keys_of(old, new)
        self.old, self.new = old, new
        self.effects = EffectAnalysis(old), EffectAnalysis(new)
        before, after = _own_functions(old), _own_functions(new)
        self.added = [key for key in after if key not in before]
        self.removed = [key for key in before if key not in after]
        self.common = [key for key in after if key in before]
        self._surveys = {key: survey_function(function) for key, function in before.items()}
        # The old declarations that the new revision lacks, or has in other words.
        self.edited = {Name(key, True) for key in self.removed}
        self.edited |= {
            Name(key, True)
            for key in self.common
            if self._surveys[key] != survey_function(after[key])
        }
        self.edited |= {Name(name, False) for name in old.globals if self._is_edited_global(name)}
        self.affected = self.affected_without(())
        self._unsettled = self._constants_from_variables() if self._start_differs() else []
        self.edited |= {Name(name, False) for name in self._unsettled}
        self.affected = self.affected_without(())

    @cached_property
    def _users(self) -> dict[Name, list[Name]]:
        users: dict[Name, list[Name]] = defaultdict(list)
        functions = (Name(key, True) for key in (*self.common, *self.removed))
        for user in (*functions, *(Name(name, False) for name in self.old.globals)):
            for used in self._uses(user):
                users[used].append(user)
        return users

    def _start_differs(self) -> bool:
        before, after = (
            [(name, survey_global(declared)) for name, declared in program.globals.items()]
            for program in (self.old, self.new)
        )
        return before != after or any(named_in(each) & self.affected for _, each in before)

    def _constants_from_variables(self) -> list[str]:
        """Their values depend on the whole order of initialisation, which is not compared."""
        declared, effects = self.old.globals, self.effects[0]
        return [
            name
            for name, each in declared.items()
            if not each.mutable
            and any(declared[read].mutable for read in effects.of_nodes([each.initial]).reads)
        ]

    def _uses(self, name: Name) -> set[Name]:
        """In the old revision. A variable's initial value is no part of how functions behave."""
        if name.is_function:
            return named_in(self._surveys[name.text])
        declared = self.old.globals[name.text]
        return mentions(declared.type, None if declared.mutable else declared.initial)

    def _is_edited_global(self, name: str) -> bool:
        before, after = self.old.globals[name], self.new.globals.get(name)
        if after is None or before.mutable != after.mutable:
            return True
        if before.mutable:
            return digest(before.type) != digest(after.type)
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
        old, new = (effects.of_function(key).calls for effects in self.effects)
        return old | new

    def has_new_signature(self, key: str) -> bool:
        before, after = self.old.function(key), self.new.function(key)
        uses_changed = mentions(before.arguments, before.result) & self.affected
        return bool(uses_changed) or signature_digest(before) != signature_digest(after)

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

    def obstacle(self, name: str) -> str | None:
        """Why functions that use this global cannot be compared, if they cannot."""
        if name in self._unsettled:
            return "whose value comes from variables that may start differently"
        return (
            "whose type differs between the revisions" if name in self.reshaped_variables else None
        )

    def config_behind(self, key: str) -> dict[str, list[str]]:
        """Each `config` that the function depends on, with its value in the old and the new."""
        found: dict[str, list[str]] = {}
        for program, effects in zip((self.old, self.new), self.effects, strict=True):
            for name in sorted(effects.dependencies([program.function(key)]).reads):
                if (declared := program.globals[name]).is_config:
                    found.setdefault(name, []).append(" ".join(declared.initial.span.text.split()))
        return found

    def new_initial_values(self) -> list[str]:
        return [
            name
            for name, before in self.old.globals.items()
            if before.mutable
            and Name(name, False) not in self.affected
            and survey_global(before) != survey_global(self.new.globals[name])
        ]
