"""The same conditions as Horn clauses for Spacer, and its answer as ASL."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import combinations
from typing import NamedTuple

from verify import tuning
from verify.core.types import EnumType
from verify.search.inference.features import enclosed
from verify.search.inference.holes import Condition, Hole, Holes
from verify.search.inference.sites import Site
from verify.search.inference.sorcar import Guesses
from verify.search.tasks import Racer
from verify.smt.budget import Budget
from verify.smt.horn import Answer, HornClause, Predicate, solve_horn
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, implies
from verify.smt.rewrite import rebuild, substitute, transform
from verify.smt.terms import BOOL, FALSE, TRUE, Op, Term, symbol

_INFIX = {
    **{"and": "&&", "or": "||", "=>": "==>", "=": "==", "distinct": "!=", "xor": "!="},
    **{name: name for name in ("+", "-", "*", "<=", "<", ">=", ">", "/")},
    **{"div": "DIVRM", "mod": "MOD", "concat": "::"},
    **{"bvadd": "+", "bvsub": "-", "bvmul": "*", "bvand": "AND", "bvor": "OR", "bvxor": "XOR"},
}
_OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "=": "distinct"}
_TEMPLATES = {
    "not": "!{0}",
    "-": "-{0}",
    "if": "if {0} then {1} else {2}",
    "bvnot": "NOT {0}",
    "bvule": "UInt({0}) <= UInt({1})",
    "bvsle": "SInt({0}) <= SInt({1})",
    "extract": "{0}[{1}:{2}]",
    "to_real": "Real({0})",
    "bv2int": "UInt({0})",
    "ubv_to_int": "UInt({0})",
}


class _Argument(NamedTuple):
    feature: int
    text: str
    label: int | None = None  # an enumeration is a flag for each label

    def term(self, hole: Hole) -> Term:
        value = hole.values[self.feature]
        assert value is not None
        return value if self.label is None else eq(value, integer(self.label))


def _arguments(site: Site, holes: Sequence[Hole], wanted: Set[int]) -> Iterator[_Argument]:
    for number, feature in enumerate(site.features):
        terms = [term for hole in holes if (term := hole.values[number]) is not None]
        is_total = all(hole.defined[number] is TRUE for hole in holes)
        is_plain = len(terms) == len(holes) and len({term.sort for term in terms}) == 1
        if not (is_total and is_plain and feature.is_place and number in wanted):
            continue
        if isinstance(type_ := feature.expression.type, EnumType):
            for position, label in enumerate(type_.labels):
                yield _Argument(number, f"{feature.text} == {label}", position)
        else:
            yield _Argument(number, feature.text)


def _without_functions(clause: HornClause) -> HornClause:
    """Ackermann's reduction, since Spacer knows no unknown array."""
    reads: dict[Term, Term] = {}

    def visit(term: Term, args: tuple[Term, ...]) -> Term:
        term = rebuild(term, args)
        if term.op is not Op.SYMBOL or not term.args or isinstance(term.data, Predicate):
            return term
        return reads.setdefault(
            term, symbol(("read", len(reads)), term.sort, (), term.low, term.high)
        )

    done: dict[Term, Term] = {}
    body, head = (transform(part, visit, done) for part in clause)
    agree = (
        implies(all_of(map(eq, a.args, b.args)), eq(reads[a], reads[b]))
        for a, b in combinations(list(reads)[: tuning.MAX_HORN_READS], 2)
        if a.data == b.data
    )
    return HornClause(and_(all_of(agree), body), head)


def _text(answer: Answer, names: Sequence[str]) -> str:
    """Raises KeyError for what ASL cannot say."""
    if isinstance(answer, int):
        return names[answer]
    if isinstance(answer, str):
        return {"true": "TRUE", "false": "FALSE"}.get(answer, answer)
    name, *operands = answer
    if name == "not" and isinstance(inner := operands[0], tuple) and inner[0] in _OPPOSITE:
        return _text((_OPPOSITE[str(inner[0])], *inner[1:]), names)
    parts = []
    for operand in operands:
        text, inner_name = _text(operand, names), operand[0] if isinstance(operand, tuple) else ""
        is_tighter = inner_name in (*_OPPOSITE, "not") and name in ("and", "or")
        parts.append(text if is_tighter else enclosed(text))
    if len(parts) > 1 and name in _INFIX:
        return f" {_INFIX[str(name)]} ".join(parts)
    return _TEMPLATES[str(name)].format(*parts)


class Spacer:
    def __init__(self, holes: Holes) -> None:
        by_site = holes.by_site
        self._arguments = {
            site: list(_arguments(site, own, holes.influencing(site)))
            for site, own in by_site.items()
        }
        self._predicates = {site: Predicate(number) for number, site in enumerate(by_site)}
        found = (clause for each in holes.conditions for clause in self._clauses(each))
        self._horn = [_without_functions(clause) for clause in found if clause.body is not FALSE]

    def _applied(self, hole: Hole) -> Term:
        terms = tuple(argument.term(hole) for argument in self._arguments[hole.site])
        return symbol(self._predicates[hole.site], BOOL, terms)

    def _clauses(self, condition: Condition) -> Iterator[HornClause]:
        holes = condition.holes.items()
        met = {term: TRUE if hole.is_checked else self._applied(hole) for term, hole in holes}
        yield HornClause(substitute(condition.formula, met), FALSE)
        for term, hole in holes:
            if hole.is_checked:
                whole = condition.formula if hole is condition.last else condition.gaps
                yield HornClause(substitute(whole, {**met, term: FALSE}), self._applied(hole))

    def run(self, budget: Budget) -> Racer[Guesses]:
        for effort in tuning.HORN_EFFORTS:
            yield effort
            if (found := solve_horn(self._horn, effort, budget)) is not True:
                return self._guesses(found) if found is not False else None
        return None

    def _guesses(self, found: Mapping[Predicate, Answer]) -> Guesses | None:
        guesses: Guesses = {}
        for site, predicate in self._predicates.items():
            names = [argument.text for argument in self._arguments[site]]
            whole = found.get(predicate, "true")
            parts = whole[1:] if isinstance(whole, tuple) and whole[0] == "and" else [whole]
            try:
                guesses[site] = [_text(part, names) for part in parts if part != "true"]
            except KeyError:
                return None
        return guesses
