"""What a summary says of its function's body."""

from __future__ import annotations

from collections.abc import Iterator

from verify.core import nodes
from verify.core.annotations import Summary
from verify.core.effects import Place, outermost
from verify.core.types import BoolType, RecordType
from verify.suite.system import System


def promise_of(system: System, summary: Summary) -> nodes.Expr:
    """Its `ensures`, and that the body leaves alone whatever the summary does not modify."""
    program, span = system.program, summary.function.span

    def kept(place: Place) -> Iterator[Place]:
        if any(each.contains(place) for each in summary.modifies):
            return
        type_ = place.type_in(program)
        if isinstance(type_, RecordType) and any(map(place.contains, summary.modifies)):
            for field in type_.fields:
                yield from kept(Place(place.name, (*place.fields, field)))
        else:
            yield place

    def expression(place: Place) -> nodes.Expr:
        if not place.fields:
            return nodes.GlobalRef(place.type_in(program), span, place.name)
        record = expression(Place(place.name, place.fields[:-1]))
        return nodes.Field(place.type_in(program), span, record, place.fields[-1])

    written = outermost(system.effects.of_function(summary.function.key).writes)
    subjects = tuple(expression(part) for place in written for part in kept(place))
    promise = summary.ensures or nodes.Literal(BoolType(), span, True)
    if not subjects:
        return promise
    frame = nodes.Unchanged(BoolType(), span, subjects)
    return nodes.Binary(BoolType(), span, nodes.BinaryOp.AND_THEN, frame, promise)
