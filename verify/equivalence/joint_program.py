"""Two revisions as one program, in which comparing them is an ordinary `same` claim.

It is the new revision, with a copy under another name of each old declaration that may behave
differently. All else is shared, and so is encoded once.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from verify.asl.base_values import base_value
from verify.core.fingerprint import digest
from verify.core.nodes import Arbitrary, Function, Global, Local
from verify.core.shapes import type_expressions
from verify.core.types import Type
from verify.core.walk import walk
from verify.equivalence.renaming import Name, Renamer, mentions
from verify.equivalence.revisions import Revisions
from verify.errors import InputError
from verify.source import Source

_OLD = "old "


def old_key(key: str) -> str:
    return _OLD + key


def is_old(key: str) -> bool:
    return key.startswith(_OLD)


def without_prefix(key: str) -> str:
    return key.removeprefix(_OLD)


def _choices(function: Function) -> list[Arbitrary]:
    return [node for node in walk(function.body) if isinstance(node, Arbitrary)]


def _locals_in(type_: Type) -> list[Local]:
    return [node for node in walk(type_expressions(type_)) if isinstance(node, Local)]


class JointProgram:
    def __init__(self, revisions: Revisions, alike: Iterable[str]) -> None:
        """The functions that are `alike` have been proved so, and are shared too."""
        self._revisions = revisions
        self._old, self._new = revisions.widened
        self._affected = revisions.affected_without(alike)
        self._renamer = Renamer({name: _OLD + name.text for name in self._affected})
        self._copies: dict[str, Function] = {}
        self.sources: Sequence[Source] = list(
            dict.fromkeys([*self._new.sources, *self._old.sources])
        )
        self.globals: dict[str, Global] = {
            **self._new.globals,
            **{
                _OLD + name: replace(self._renamer.renamed(declared), name=_OLD + name)
                for name, declared in self._old.globals.items()
                if Name(name, False) in self._affected
            },
        }

        self.start_types: dict[str, Type] = {}
        if revisions.widening.narrows:
            self._narrow_variables()

    def _narrow_variables(self) -> None:
        """A comparison starts from values that each revision could hold."""
        revisions, widening = self._revisions, self._revisions.widening
        for name, declared in self.globals.items():
            before = revisions.old.globals.get(without_prefix(name))
            if before is None or (Name(name, False) in self._affected):
                type_ = widening.new.own.renamed(revisions.new.globals[name].type)
            else:
                type_ = self._renamer.renamed(widening.shared.renamed(before.type))
            if not declared.mutable or digest(type_) == digest(declared.type):
                continue
            self.start_types[name] = type_
            # A trace leaves the variables that it does not name as they are declared.
            if is_old(name) or (before and self._starts_differently(name)):
                with suppress(InputError):
                    initial = base_value(type_, declared.span)
                    self.globals[name] = replace(declared, initial=initial)

    def _starts_differently(self, name: str) -> bool:
        before, after = self._old.globals[name].initial, self._new.globals[name].initial
        return digest(before) != digest(after) or bool(mentions(before) & self._revisions.affected)

    def inputs(self, key: str) -> tuple[Local, ...]:
        """The function's arguments, each with the values that both revisions can be given."""
        shared, joint = self._revisions.widening.shared, self.function(old_key(key)).arguments
        own = (shared.renamed(x.type) for x in self._revisions.old.function(key).arguments)
        types = map(self._renamer.renamed, own)  # An old bound has the old value of a constant.
        return tuple(
            local if digest(type_) == digest(local.type) else Local(local.name, type_)
            for local, type_ in zip(joint, types, strict=True)
        )

    def __getattr__(self, name: str) -> Any:
        """Names and text are read as the new revision reads them."""
        return getattr(self._new, name)

    def function(self, key: str) -> Function:
        if not is_old(key):
            return self._new.function(key)
        if key not in self._copies:
            original = self._old.function(without_prefix(key))
            if original.key in self._new.function_names().get(original.name, ()):
                self._share_choices(original, self._new.function(original.key))
            self._copies[key] = replace(self._renamer.renamed(original), key=key)
        return self._copies[key]

    def _share_choices(self, old: Function, new: Function) -> None:
        """A function's first ARBITRARY matches the first in its other revision, and so on."""
        pairs = list(zip(_choices(old), _choices(new), strict=False))
        if not pairs:
            return
        locals_: set[tuple[Local, Local]] = set()  # The old code takes the new ones as its own.
        taken = {x.name for x in walk([*old.arguments, *old.body]) if isinstance(x, Local)}
        for before, after in pairs:
            if digest(before.type) != digest(after.type) or mentions(before.type) & self._affected:
                continue
            earlier, later = _locals_in(before.type), _locals_in(after.type)
            joined = locals_ | set(zip(earlier, later, strict=False))
            is_one_to_one = len(dict(joined)) == len({each for _, each in joined}) == len(joined)
            is_clash = any(own.name != other.name and other.name in taken for own, other in joined)
            if len(earlier) == len(later) and is_one_to_one and not is_clash:
                locals_ = joined
                self._renamer.substitute(before, after)
        for own, other in locals_:
            self._renamer.substitute(own, other)
