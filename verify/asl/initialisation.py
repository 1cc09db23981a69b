"""The order in which globals get their initial values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.asl.context import Signature
from verify.asl.declarations import Declarations, cycle
from verify.asl.limits import NESTING
from verify.core.nodes import Global
from verify.source import Source

# A name, after whether it is a type or a global rather than a function. It sorts as in ASLRef.
Vertex = tuple[bool, str]


def ordered_globals(layer: Declarations, sources: Sequence[Source]) -> dict[str, Global]:
    """The layer's storage, each after all that its type and its initial value can read."""
    layer.check_all_but_functions()
    roots = _as_aslref_visits(layer, sources) if layer.has_impure_initial_value else layer.nodes
    names = _by_dependency(layer, roots)
    return {name: entity for name in names if isinstance(entity := layer.entity(name), Global)}


def _by_dependency(layer: Declarations, roots: Iterable[str]) -> list[str]:
    finished: dict[str | Signature, None] = {}
    path: list[str] = []

    def visit(name: str) -> None:
        if name in path:
            error = cycle([*path[path.index(name) :], name], layer.places[name])
            error.hint = "an initial value depends on all that the functions it calls mention"
            raise error
        if name in finished:
            return
        path.append(name)
        NESTING.enforce(len(path), layer.places[name])
        functions: dict[Signature, None] = {}
        pending = list(layer.uses(name))[::-1]
        while pending:
            used = pending.pop()
            if isinstance(used, str):
                if used in layer.nodes:
                    visit(used)
            elif used not in functions and used not in finished and layer.owner(used) is layer:
                functions[used] = None
                pending += reversed(layer.uses(used))
        finished.update(dict.fromkeys([*functions, path.pop()]))

    for name in roots:
        visit(name)
    return [name for name in finished if isinstance(name, str)]


def _as_aslref_visits(layer: Declarations, sources: Sequence[Source]) -> list[str]:
    """Only side effects can tell orders apart, and this one costs checking every function.

    It is depth first, from the last declaration backwards, with each one's needs by name.
    """
    files = {source: position for position, source in enumerate(sources)}
    subprograms = layer.outline.subprograms
    placed = [(place, (True, name)) for name, place in layer.places.items()]
    placed += [(each.span, (False, each.name)) for each in subprograms]
    placed.sort(key=lambda item: (files[item[0].source], item[0].start), reverse=True)
    roots = [(False, each.name) for each in subprograms if each.is_impdef]
    roots += [vertex for _, vertex in placed]
    order: list[str] = []
    seen: set[Vertex] = set()

    def visit(vertices: Iterable[Vertex]) -> None:
        for vertex in vertices:
            is_value, name = vertex
            if vertex not in seen and name in (layer.nodes if is_value else layer.subprograms):
                seen.add(vertex)
                users: Sequence[str | Signature] = [name] if is_value else layer.overloads(name)
                visit(sorted({_vertex(used) for user in users for used in layer.uses(user)}))
                order.extend([name] if is_value else [])

    visit(roots)
    return order


def _vertex(used: str | Signature) -> Vertex:
    return (True, used) if isinstance(used, str) else (False, used.header.name.text)
