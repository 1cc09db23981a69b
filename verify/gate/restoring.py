"""Putting a baseline's statement back together, over the sources as they are now."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from verify.asl.folders import is_asl_file, visible_files
from verify.asl.outline import Subprogram, outline
from verify.asl.overrides import declared_name
from verify.driver.plan import Inputs
from verify.gate.keys import REMARKS, listed, map_expressions, without
from verify.gate.names import (
    Declared,
    argument_types,
    declarations,
    function_name,
    names_in,
    tokens,
    with_suffix,
)
from verify.source import Source
from verify.suite.declarations import Encoding, Suite
from verify.suite.loading import read_encoding
from verify.suite.programs import encoding_sources, expanded_path

PLACE = "<baseline>"  # what messages give as the file of recorded text


def yaml_text(keys: Mapping[str, Any]) -> str:
    return yaml.safe_dump(dict(keys), sort_keys=False, width=float("inf"), allow_unicode=True)


def recorded_encoding(suite: Suite, name: str, folder: str, text: str) -> Encoding:
    return read_encoding(suite.folder / folder / f"{name}.yaml", Source(PLACE, text))


def old_sources(
    suite: Suite, name: str, folder: str, keys: str, now: Sequence[Source]
) -> list[Source]:
    """What is in the old `sources` today, and each current file that is no rival of those.

    So a file may move or be split, but a copy cannot stand in for one that is still there.
    """
    encoding = recorded_encoding(suite, name, folder, keys)
    if not encoding.path.parent.is_dir():  # `..` cannot be followed out of a folder that is gone.
        paths = [os.path.abspath(expanded_path(encoding, text)) for text in encoding.sources]
        encoding = recorded_encoding(suite, name, "encodings", yaml_text({"sources": paths}))
    left = [text for text in encoding.sources if _has_asl(expanded_path(encoding, text))]
    kept = encoding_sources(replace(encoding, sources=tuple(left)))
    has_moved = len(left) < len(encoding.sources)

    def declared(source: Source) -> set[object]:
        found = outline(source)
        names = {name.text for name in map(declared_name, found.others) if name}
        # An `implementation` in a new file overrides nothing, unless it may have moved there.
        return names | {
            (each.name, argument_types(each), has_moved and each.is_implementation)
            for each in found.subprograms
        }

    files = {os.path.realpath(source.path) for source in kept}
    added = [source for source in now if os.path.realpath(source.path) not in files]
    taken = {each for source in (kept if added else ()) for each in declared(source)}
    return [*kept, *(source for source in added if taken.isdisjoint(declared(source)))]


def _has_asl(path: Path) -> bool:
    return any(map(is_asl_file, visible_files(path))) if path.is_dir() else os.path.lexists(path)


@dataclass(frozen=True)
class OldHelpers:
    """Those that have changed, under new names, since the subject may have come to call them."""

    text: str
    names: frozenset[str]
    suffix: str

    @classmethod
    def over(cls, declared: Declared, recorded: Mapping[str, str]) -> OldHelpers:
        def is_intact(name: str) -> bool:
            now = sorted(each.text for each in declared.get(name, ()))
            return tokens("\n".join(now)) == tokens(recorded[name])

        suffix = "_baseline"
        while any(suffix in name for name in declared):
            suffix += "_"
        uses = {name: names_in(text) for name, text in recorded.items()}
        texts: dict[str, str] = {}
        names: set[str] = set()
        pending = [name for name in recorded if not is_intact(name)]
        while pending:  # Whatever uses a renamed helper has to be copied too.
            for name in pending:
                own = declarations([Source(PLACE, recorded[name])])
                texts[name] = "\n".join([recorded[name], *_other_overloads(name, own, declared)])
                names.update(own)
            pending = [name for name in recorded if name not in texts and uses[name] & names]
        text = "\n".join(texts[name] for name in sorted(texts))
        return cls(with_suffix(text, names, suffix), frozenset(names), suffix)

    def inputs(self, sources: Sequence[Source], patches: Sequence[Source]) -> Inputs:
        return Inputs([*sources, Source(PLACE, self.text)] if self.text else sources, patches)

    def function(self, key: str) -> str:
        """The old helper's key, from the key that it had."""
        name = function_name(key)[:-2]
        return key.replace(name, name + self.suffix, 1) if f"{name}()" in self.names else key

    def entry(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        """A property's or an encoding's keys, as they read with the old helpers."""
        entry: dict[str, Any] = map_expressions(
            without(keys, *REMARKS), lambda text: with_suffix(text, self.names, self.suffix)
        )
        if "same" in entry:
            entry["same"] = [entry["same"][0], self.function(entry["same"][1])]
        loops = listed(entry.get("loops"))
        return entry | {"loops": [e | {"function": self.function(e["function"])} for e in loops]}


def _other_overloads(name: str, own: Declared, declared: Declared) -> list[str]:
    """A name is changed in every call, so it has to keep the overloads that were not recorded."""
    known = {argument_types(e.node) for e in own.get(name, ()) if isinstance(e.node, Subprogram)}
    return [
        each.text
        for each in declared.get(name, ())
        if isinstance(each.node, Subprogram) and argument_types(each.node) not in known
    ]
