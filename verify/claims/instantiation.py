"""Assuming a quantified invariant: at the values that look relevant, or at all of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import islice, product

from verify import tuning
from verify.claims.passes import PassFacts
from verify.claims.probe import Inputs, Probe
from verify.core.fingerprint import digest
from verify.core.nodes import Local
from verify.core.shapes import Shape
from verify.core.types import BitsType, BoolType, EnumType, IntType
from verify.smt import bitvectors, integers
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, implies
from verify.smt.terms import FALSE, INT, TRUE, Op, Term, postorder, subterms
from verify.suite.system import Claim
from verify.symbolic.equality import Equality
from verify.symbolic.executor import Executor, State
from verify.symbolic.unknowns import in_ranges
from verify.symbolic.values import Sym

_Candidate = tuple[Sym, Term]  # a value, and whether it has the type


class Instances(Enum):
    """At which values a quantified hypothesis is assumed."""

    NONE = "none"
    RELEVANT = "relevant"  # those that the formula mentions
    ALL = "all"  # every value of a small type, as well


def array_indices(terms: Iterable[Term]) -> list[Term]:
    """The integers at which a formula reads unknown arrays."""
    found = (arg for term in terms if term.op is Op.SYMBOL for arg in term.args if arg.sort is INT)
    return list(dict.fromkeys(found))


def with_array_equalities(equality: Equality, formula: Term) -> Term:
    """Adds that long arrays which were found equal agree wherever the formula looks."""
    if not equality.sampled:
        return formula
    terms = subterms(formula)
    return and_(equality.instances(set(terms), array_indices(terms)), formula)


def with_passes(
    executor: Executor, inputs: Sequence[Inputs], formula: Term, instances: Instances
) -> Term:
    """Adds what holds of cut loops by definition, if they were kept as recurrences."""
    if not executor.recurrences:
        return formula
    values = ((name, value) for each in inputs for name, value in each.values.items())
    integers_ = (x for name, x in values if isinstance(name.type, IntType) and isinstance(x, Term))
    terms = set(subterms(formula))
    # One that picks an array, such as the number of a register, is no index into it.
    picking = {
        x for term in terms if term.op is Op.SYMBOL for x in term.args[:1] if len(term.args) > 1
    }
    bound = [each for each in inputs[0].values.values() if isinstance(each, Term)]
    named = [x for x in integers_ if x in terms and (x in bound or x not in picking)]
    facts = PassFacts(executor, named, is_thorough=instances is Instances.ALL)
    return and_(facts.about(formula), formula)


class Instantiator:
    def __init__(
        self,
        executor: Executor,
        inputs: Sequence[Inputs],
        roots: Iterable[Term],
        instances: Instances,
    ) -> None:
        """Relevant are a run's `inputs`, and the indices at which the `roots` read arrays."""
        self._executor, self._inputs, self._instances = executor, inputs, instances
        self._indices = [i for i in array_indices(postorder(roots)) if not i.is_const]

    def rows(self, claim: Claim) -> Iterator[tuple[dict[Local, Sym], Term]]:
        """Values for its bound names, each time with whether they have their types."""
        shapes = [self._executor.shape(local.type, {}, claim.span) for local in claim.bound]
        columns = [self._relevant(*pair) for pair in zip(claim.bound, shapes, strict=True)]
        rows = list(islice(product(*columns), tuning.MAX_RELEVANT_INSTANCES))
        if self._instances is Instances.ALL:
            wider = ([*c, *_all_values(s)] for c, s in zip(columns, shapes, strict=True))
            rows += islice(product(*wider), tuning.MAX_INSTANCES)
        for row in rows:
            values = {local: value for local, (value, _) in zip(claim.bound, row, strict=True)}
            yield values, all_of(has_type for _, has_type in row)

    def assumption(self, claim: Claim, state: State) -> Term:
        return all_of(
            implies(has_type, Probe(self._executor, claim, state, values).holds())
            for values, has_type in self.rows(claim)
        )

    def _relevant(self, local: Local, shape: Shape[Term]) -> list[_Candidate]:
        wanted = digest(local.type)
        found: list[_Candidate] = []
        integers_ = list(self._indices)
        for inputs in self._inputs:
            for name, value in inputs.values.items():
                if digest(name.type) == wanted:
                    found.append((value, inputs.exist))
                elif isinstance(name.type, IntType) and isinstance(value, Term):
                    integers_.append(value)
        converted = filter(None, (_from_integer(value, shape) for value in integers_))
        unique = {id(value): (value, fits) for value, fits in reversed([*found, *converted])}
        return list(unique.values())[::-1]


def _from_integer(value: Term, shape: Shape[Term]) -> _Candidate | None:
    if isinstance(shape.type, BitsType) and shape.size.is_const:
        fits = value.low >= 0 and value.high < 1 << shape.size.data <= 4 * (value.high + 1)
        return (integers.to_bits(value, shape.size.data), TRUE) if fits else None
    if not isinstance(shape.type, IntType):
        return None
    if shape.ranges is None:
        return value, TRUE
    if (fits := in_ranges(value, shape.ranges)) is FALSE:
        return None
    least, most = min(a.low for a, _ in shape.ranges), max(b.high for _, b in shape.ranges)
    return integers.narrow(value, least, most), fits


def _all_values(shape: Shape[Term]) -> Iterator[_Candidate]:
    values: Iterable[Term] = ()
    if isinstance(shape.type, BoolType):
        values = (FALSE, TRUE)
    elif isinstance(shape.type, EnumType):
        values = map(integer, range(len(shape.type.labels)))
    elif isinstance(shape.type, BitsType) and shape.size.is_const:
        count = 1 << min(shape.size.data, tuning.MAX_ENUMERATED_VALUES)
        values = (
            bitvectors.bits(shape.size.data, n)
            for n in range(count * (count <= tuning.MAX_ENUMERATED_VALUES))
        )
    elif shape.ranges and all(a.is_const and b.is_const for a, b in shape.ranges):
        count = sum(b.data - a.data + 1 for a, b in shape.ranges)
        ranges = shape.ranges if count <= tuning.MAX_ENUMERATED_VALUES else ()
        values = (integer(n) for a, b in ranges for n in range(a.data, b.data + 1))
    return ((value, TRUE) for value in values)
