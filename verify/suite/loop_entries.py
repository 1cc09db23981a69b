"""Finding the loop that an entry under `loops:` means, and the names in scope there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.core import nodes
from verify.core.annotations import LoopInvariant
from verify.core.nodes import Block, For, Function, Local, Stmt, While
from verify.core.program import Program
from verify.core.types import IntType
from verify.errors import InputError, did_you_mean
from verify.source import Source
from verify.suite.declarations import LoopEntry
from verify.suite.names import condition, find_function
from verify.suite.system import LoopInvariants

_Found = tuple[For | While, tuple[Local, ...]]


def bind_loops(
    entries: Sequence[LoopEntry], program: Program, bound: Sequence[Local]
) -> LoopInvariants:
    invariants: dict[Stmt, tuple[LoopInvariant, ...]] = {}
    for entry in entries:
        loop, visible = _chosen(entry, find_function(program, entry.function))
        text = entry.invariant.source
        invariants[loop] = (
            *invariants.get(loop, ()),
            invariant_at(program, loop, visible, bound, text),
        )
    return invariants


def invariant_at(
    program: Program,
    loop: For | While,
    visible: Sequence[Local],
    bound: Sequence[Local],
    text: Source,
) -> LoopInvariant:
    index = Local(loop.index.name, IntType()) if isinstance(loop, For) else None
    scope = [*visible, *filter(None, [index])]
    for local in bound:
        if any(local.name == other.name for other in scope):
            message = f"`{local.name}` is both a bound name and a local at this loop"
            raise InputError(message, text.whole(), "rename the bound name")
    return LoopInvariant(condition(program, text, [*scope, *bound], after_call=True), index)


def loops_of(function: Function) -> list[_Found]:
    """In the order of the text, each with the locals in scope."""
    return list(_loops_in(function.body, function.arguments))


def _loops_in(block: Block, visible: tuple[Local, ...]) -> Iterator[_Found]:
    for statement in block:
        match statement:
            case nodes.Declare():
                visible += (statement.local,)
            case nodes.If():
                yield from _loops_in(statement.then, visible)
                yield from _loops_in(statement.otherwise, visible)
            case For() | While():
                yield statement, visible
                own = (statement.index,) if isinstance(statement, For) else ()
                yield from _loops_in(statement.body, visible + own)
            case nodes.Try():
                yield from _loops_in(statement.body, visible)
                for catcher in statement.catchers:
                    yield from _loops_in(catcher.body, (*visible, *filter(None, [catcher.local])))
                yield from _loops_in(statement.otherwise or (), visible)


def _chosen(entry: LoopEntry, function: Function) -> _Found:
    loops = loops_of(function)
    if entry.index is not None:
        wanted = entry.index.text
        indices = [loop.index.name for loop, _ in loops if isinstance(loop, For)]
        loops = [
            pair for pair in loops if isinstance(pair[0], For) and pair[0].index.name == wanted
        ]
        if not loops:
            message = f"{function.name} has no loop over `{wanted}`"
            raise InputError(message, entry.index.span, did_you_mean(wanted, indices))
    if not loops:
        raise InputError(f"{function.name} has no loop", entry.function.span)
    if entry.number is None:
        if len(loops) > 1:
            hint = "say which with `index` or with `number`, which counts from 1"
            raise InputError(f"{len(loops)} loops of {function.name} fit", entry.span, hint)
        return loops[0]
    if entry.number.text not in map(str, range(1, len(loops) + 1)):
        raise InputError(f"`number` must be from 1 to {len(loops)}", entry.number.span)
    return loops[int(entry.number.text) - 1]
