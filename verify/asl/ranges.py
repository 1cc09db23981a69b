"""Integer ranges that really hold, which are the only ones that engines see.

ASL's rules, in `constraints`, decide what is accepted. They take it that every bound has a value.
But `n DIV 2` has none for an odd n, and then `integer{n DIV 2..10}` says nothing, while ASL still
takes twice such a value to be at least n. So what ASL infers is kept as a type's `ranges` only
where the bounds behind it cannot fail. Elsewhere it becomes the type's `claimed` ranges.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from verify.asl import constraints, intsets
from verify.asl.build import inferred_integers, literal_ranges
from verify.asl.constraints import Range, possible_values, ranges_of, values_of_bound
from verify.asl.intsets import IntSet
from verify.asl.polynomials import equal, identical, known_int, polynomial, simplified
from verify.core import nodes
from verify.core.nodes import BinaryOp as Op
from verify.core.nodes import Expr
from verify.core.shapes import size_of_value
from verify.core.types import BitsType, IntType

# These fail on some operands, so a bound that is built with one may fail though the value exists.
_PARTIAL = intsets.LEAST_RIGHT_OPERAND
_MOST_TRIED_QUOTIENTS = 1 << 12


def shown(integers: IntType) -> IntType:
    """The type without ASL's claim."""
    if integers.claimed is None:
        return integers
    return IntType() if integers.ranges is None else constraints.with_ranges(integers.ranges)


def _bounds(integers: IntType) -> list[Expr]:
    return list(dict.fromkeys(end for ends in ranges_of(integers) or () for end in ends))


def _arithmetic_in(bound: Expr) -> Iterator[Expr]:
    """The parts of the bound that `values_of_bound` looks at."""
    pending = [bound]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, nodes.Binary):
            pending += (part.left, part.right)
        elif isinstance(part, nodes.Unary):
            pending.append(part.operand)
        elif isinstance(part, nodes.Unproved):
            pending.append(part.subject)
        elif isinstance(part, nodes.Conditional):
            pending += (part.condition, part.then, part.otherwise)


def _variables_fit(bounds: Iterable[Expr]) -> bool:
    """Whether the variables in the bounds take only values that ASL thinks possible."""
    parts = (part for bound in bounds for part in _arithmetic_in(bound))
    declared = map(constraints.type_of_variable, parts)
    return all(_is_as_claimed(each) for each in declared if isinstance(each, IntType))


@lru_cache(maxsize=1 << 12)
def _is_as_claimed(integers: IntType) -> bool:
    claimed = possible_values(integers)
    if claimed is None:
        return True
    real = _real_values(integers)
    return real is not None and intsets.is_subset(real, claimed)


def _real_values(integers: IntType) -> IntSet | None:
    """A set that holds every value of the type, whether or not its bounds evaluate."""
    integers = shown(integers)
    return possible_values(integers) if _is_reliable(integers) else None


def _is_reliable(integers: IntType) -> bool:
    """Whether ASL's rules draw only true conclusions from the type."""
    if integers.claimed is not None:
        return False
    return integers.values is not None or (
        bounds_evaluate(integers) and _variables_fit(_bounds(integers))
    )


@lru_cache(maxsize=1 << 12)
def cannot_fail(bound: Expr) -> bool:
    return all(map(_step_cannot_fail, _arithmetic_in(bound)))


def _step_cannot_fail(step: Expr) -> bool:
    if not isinstance(step, nodes.Binary):
        always = nodes.Literal, nodes.LocalRef, nodes.GlobalRef, nodes.Unary, nodes.Conditional
        return isinstance(step, always)
    if step.op not in _PARTIAL:
        return step.op is not Op.REAL_DIV
    rights = values_of_bound(step.right)
    if not rights or rights[0][0] < _PARTIAL[step.op] or not _variables_fit([step.right]):
        return False
    if step.op is not Op.DIV:
        return True
    lefts = values_of_bound(step.left)
    if not lefts or _count(lefts) * _count(rights) > _MOST_TRIED_QUOTIENTS:
        return False
    divides = all(a % b == 0 for a in intsets.members(lefts) for b in intsets.members(rights))
    return divides and _variables_fit([step.left])


def _count(values: IntSet) -> int:
    return sum(high - low + 1 for low, high in values)


def _is_single(integers: IntType) -> bool:
    ranges = ranges_of(integers) or ()
    return len(ranges) == 1 and ranges[0][0] is ranges[0][1]


def bounds_evaluate(integers: IntType) -> bool:
    """Whether the bounds have values wherever there is a value of the type.

    `fits` sees to it that they do in a type of one value, such as `integer{n DIV 2}`, because
    `polynomials` puts that bound in the place of a variable.
    """
    return (
        integers.values is not None
        or integers.bounds_evaluated
        or _is_single(integers)
        or all(map(cannot_fail, _bounds(integers)))
    )


def with_evaluated_bounds(integers: IntType) -> IntType:
    is_symbolic = integers.ranges is not None and integers.values is None
    if is_symbolic and integers.claimed is None:
        return replace(integers, bounds_evaluated=True)
    return integers


def _claiming(inferred: IntType, real: tuple[Range, ...] | None) -> IntType:
    return replace(inferred, ranges=real, claimed=ranges_of(inferred), bounds_evaluated=False)


def holding(inferred: IntType, values: IntSet | None) -> IntType:
    """The type that ASL infers, for what is known only to be among `values`."""
    real = IntType() if values is None else inferred_integers(values)
    return inferred if fits(real, inferred) else _claiming(inferred, real.ranges)


def _derived(
    inferred: IntType,
    operands: Sequence[IntType],
    compute: Callable[..., IntSet | None],
    *,
    is_partial: bool,
) -> IntType:
    """`compute` gives the possible results from the possible values of each operand."""
    if inferred.ranges is None:
        return inferred
    follows = all(map(_is_reliable, operands))
    if follows and not is_partial:
        return with_evaluated_bounds(inferred)
    if follows and bounds_evaluate(inferred):
        return inferred
    is_exact = all(each.claimed is None and _is_single(each) for each in (inferred, *operands))
    if is_exact and inferred.values is None:
        return inferred
    known = [_real_values(operand) for operand in operands]
    values = None if None in known else compute(*known)
    # Bounds that may fail are true, but constants say more.
    return inferred if follows and values is None else holding(inferred, values)


def result_type(op: Op, left: IntType, right: IntType) -> IntType | None:
    """The type of `left op right`, or None if the operation fails on all their values."""
    inferred = constraints.result_type(op, left, right)
    if inferred is None or (_is_constant(left) and _is_constant(right)):
        return inferred
    if op is Op.MOD:  # The left operand has no bearing on the range.
        left = inferred_integers(((0, 0),))
    return _derived(
        inferred,
        (left, right),
        lambda lefts, rights: intsets.apply(op, lefts, rights)[0],
        is_partial=op in _PARTIAL and op is not Op.MOD,
    )


def _is_constant(integers: IntType) -> bool:
    return integers.values is not None and integers.claimed is None


def negated(operand: IntType) -> IntType:
    return _derived(constraints.negated(operand), (operand,), intsets.negated, is_partial=False)


def either(inferred: IntType, one: IntType, other: IntType) -> IntType:
    """The type that ASL gives to a value of either type."""
    if one is other or (_is_constant(one) and _is_constant(other)):
        return inferred
    if inferred.bounds_evaluated:
        inferred = replace(inferred, bounds_evaluated=False)
    if fits(one, inferred) and fits(other, inferred):
        # Only one of the two is worked out, so a bound must be known to evaluate in both.
        evaluate = all(
            cannot_fail(bound) or all(_has_evaluated(each, bound) for each in (one, other))
            for bound in _bounds(inferred)
        )
        return with_evaluated_bounds(inferred) if evaluate else inferred
    ones, others = _real_values(one), _real_values(other)
    values = None if ones is None or others is None else intsets.union(ones + others)
    return holding(inferred, values)


def _has_evaluated(integers: IntType, bound: Expr) -> bool:
    return integers.bounds_evaluated and _is_among(bound, _bounds(integers))


def instance(declared: IntType, ranges: tuple[Range, ...]) -> IntType:
    """A type from a signature. `ranges` are its own, with a call's parameters put in.

    Simplifying `(n DIV 2) * 2` to `n` must not give a meaning to a bound that fails in the callee.
    """
    inferred = constraints.declared_integers(ranges)
    if not _is_single(declared) and bounds_evaluate(declared):
        return with_evaluated_bounds(inferred)
    pairs = zip(chain(*declared.ranges or ()), chain(*ranges), strict=True)
    fails_alike = all(
        polynomial(own) is not None or identical(put, simplified(put)) or cannot_fail(put)
        for own, put in pairs
    )
    return inferred if fails_alike else _claiming(inferred, ranges)


def _is_among(bound: Expr, others: Iterable[Expr]) -> bool:
    return any(identical(bound, other) for other in others)


def fits(inner: IntType, outer: IntType) -> bool:
    """Whether every value of `inner` is sure to be one of `outer`."""
    if inner is outer:
        return True
    inner, outer = shown(inner), shown(outer)
    if inner.values is not None and outer.values is not None:
        return intsets.is_subset(inner.values, outer.values)
    if ranges_of(outer) is None:
        return True
    own, wanted = _bounds(inner), _bounds(outer)
    if _needs_exact_value(outer):
        return _is_single(inner) and identical(own[0], wanted[0])
    # Where a bound of `inner` fails, `inner` says nothing, and so must `outer`.
    if not bounds_evaluate(inner) and not all(
        cannot_fail(bound) or _is_among(bound, wanted) for bound in own
    ):
        return False
    return constraints.is_within(inner, outer, use_variables=_variables_fit([*own, *wanted]))


def _needs_exact_value(integers: IntType) -> bool:
    return _is_single(integers) and not cannot_fail(_bounds(integers)[0])


def to_be_shown(integers: IntType) -> IntType:
    """The ranges that a value must be shown to lie in, for all that is derived from the type."""
    real = shown(integers)
    if _needs_exact_value(real):  # No range can say that its own bound must evaluate.
        return inferred_integers(())
    if real.values is not None and len(real.values) > len(real.ranges or ()):
        return IntType(literal_ranges(real.values))
    return integers if real.parameter is None else IntType(ranges_of(real))


def width_fits(found: BitsType, wanted: BitsType) -> bool:
    if equal(found.width, wanted.width):
        return True
    value = known_int(wanted.width)
    widths = [simplified(found.width), simplified(size_of_value(found))]
    is_only_value = all(values_of_bound(width) == ((value, value),) for width in widths)
    return is_only_value and _variables_fit(widths)
