"""Decide which declarations count: patches replace by name, implementations by signature."""

from __future__ import annotations

from collections.abc import Sequence

from verify.asl import syntax
from verify.asl.outline import Outline, Subprogram, outline
from verify.errors import InputError
from verify.source import Source


def declared_name(node: syntax.Node) -> syntax.Name | None:
    if isinstance(node, syntax.Storage) and isinstance(node.target, syntax.Name):
        return node.target
    return node.name if isinstance(node, syntax.TypeDeclaration) else None


def patched(sources: Sequence[Source], patches: Sequence[Source]) -> Outline:
    whole = Outline()
    for part in map(outline, sources):
        whole.subprograms += part.subprograms
        whole.others += part.others
    for patch in map(outline, patches):
        names = {subprogram.name for subprogram in patch.subprograms}
        names |= {name.text for name in map(declared_name, patch.others) if name}
        kept = [
            old
            for old in whole.others
            if not (name := declared_name(old)) or name.text not in names
        ]
        whole.others = kept + patch.others
        whole.subprograms = [old for old in whole.subprograms if old.name not in names]
        whole.subprograms += patch.subprograms
    return whole


def overridden(namesakes: Sequence[Subprogram]) -> list[Subprogram]:
    """The `impdef`s, among functions of one name, that an `implementation` replaces."""
    replaced: list[Subprogram] = []
    implementations = [each for each in namesakes if each.is_implementation]
    shapes = [_signature(each) for each in implementations]
    for implementation, shape in zip(implementations, shapes, strict=True):
        matching = [each for each in namesakes if each.is_impdef and _signature(each) == shape]
        name, span = implementation.name, implementation.name_span
        if shapes.count(shape) > 1:
            raise InputError(f"`{name}` has more than one `implementation`", span)
        if not matching:
            hint = "the qualifier, the argument names and all the types must be the same"
            raise InputError(f"there is no `impdef` of `{name}` with this signature", span, hint)
        if len(matching) > 1:
            raise InputError(f"more than one `impdef` of `{name}` has this signature", span)
        replaced += matching
    return replaced


def _signature(subprogram: Subprogram) -> object:
    return syntax.shape(
        [(h.qualifier, h.parameters, h.arguments, h.result) for h in subprogram.headers]
    )
