"""Inputs that are worth running before any solver is asked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from verify import tuning
from verify.core.nodes import Call, Cast, Local, LocalRef
from verify.core.shapes import Shape, assemble, base_value, fits
from verify.core.types import ArrayType, BitsType, BoolType, EnumType, IntType
from verify.core.values import Value
from verify.counterexample.replay import Replayer
from verify.counterexample.trace import Trace
from verify.search.values import Pick, fitting_values
from verify.suite.system import Claim


def _edge(shape: Shape[int], *, is_top: bool) -> Value:
    """The greatest value, or else one that is next to the base value."""
    match shape.type:
        case BoolType():
            return True
        case EnumType(labels=labels):
            return labels[-1] if is_top else labels[min(1, len(labels) - 1)]
        case BitsType() if 0 < shape.size <= tuning.MAX_GUESSED_WIDTH:
            return (1 << shape.size) - 1 if is_top else 1
        case IntType() if is_top:
            return max((high for low, high in shape.ranges or () if low <= high), default=-1)
        case IntType() if fits(1, shape):
            return 1
        case ArrayType():
            pass
        case _ if shape.parts:
            parts = {key: _edge(part, is_top=is_top) for key, part in shape.parts.items()}
            return assemble(shape, parts)
    return base_value(shape)


def _passed_on(call: Call, values: Sequence[Value]) -> dict[Local, Value]:
    """The caller's locals that the call takes as they are, with the values that it needs."""
    given = (node.subject if isinstance(node, Cast) else node for node in call.arguments)
    pairs = zip(given, values, strict=True)
    return {node.local: value for node, value in pairs if isinstance(node, LocalRef)}


def trials(
    replayer: Replayer,
    claim: Claim,
    calls: Sequence[Call],
    failing: Mapping[str, Sequence[Trace]],
) -> Iterator[Trace]:
    """Base values, what makes a callee fail, and edge values; each once, the plainest first."""
    wishes: list[tuple[Mapping[str, Value], Pick, Mapping[Local, Value]]] = [({}, base_value, {})]
    for call in calls:
        for known in failing.get(call.callee, ()):
            wishes.append((known.start or {}, base_value, _passed_on(call, known.arguments)))
    wishes.append(({}, lambda shape: _edge(shape, is_top=False), {}))
    wishes.append(({}, lambda shape: _edge(shape, is_top=True), {}))
    tried: list[Trace] = []
    for start, pick, wanted in wishes:
        arguments = fitting_values(replayer, claim.parameters, pick, {**wanted, **claim.fixed})
        if (
            arguments is not None
            and (trial := Trace(dict(start), arguments=arguments)) not in tried
        ):
            tried.append(trial)
            yield trial
