"""Horn clauses, for z3's Spacer. Its answer is only a guess, so no proof rests on this file."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

import z3

from verify import tuning
from verify.smt.budget import Budget
from verify.smt.printer import Printer
from verify.smt.solvers import interrupting
from verify.smt.terms import Op, Term, postorder

# An argument by its position, a constant as text, or an operator's name with its operands.
Answer: TypeAlias = "int | str | tuple[Answer, ...]"

_STEPS_A_SECOND = 2_000_000
# With inlining, the answer can have quantifiers.
_OPTIONS = {
    "fp.xform.inline_eager": False,
    "fp.xform.inline_linear": False,
    "fp.xform.slice": False,
}


class Predicate(NamedTuple):
    """The name of a symbol that is to be solved for."""

    number: int


class HornClause(NamedTuple):
    body: Term
    head: Term  # a predicate's value, or FALSE


class _ClausePrinter(Printer):
    def __init__(self, predicates: dict[str, str]) -> None:
        super().__init__()
        self._predicates = predicates
        self._variables: dict[Term, str] = {}
        self._lets: list[str] = []
        self._bounds: list[str] = []

    def declare(self, term: Term) -> str:
        if not isinstance(term.data, Predicate):
            return self._variables.setdefault(term, f"v{len(self._variables)}")
        name, sorts = f"P{term.data.number}", " ".join(arg.sort.text for arg in term.args)
        self._predicates[name] = f"(declare-fun {name} ({sorts}) Bool)"
        return name

    def define(self, term: Term, text: str) -> str:
        self._lets.append(f"(let ((t{len(self._lets)} {text}))")
        return f"t{len(self._lets) - 1}"

    def constrain(self, text: str) -> None:
        self._bounds.append(text)

    def assertion(self, clause: HornClause) -> str:
        for term in postorder(clause):
            self.add(term, shared=term.op is not Op.SYMBOL)
        variables = " ".join(f"({name} {term.sort.text})" for term, name in self._variables.items())
        body = f"(and true {' '.join(self._bounds)} {self.texts[clause.body]})"
        whole = (
            f"{' '.join(self._lets)} (=> {body} {self.texts[clause.head]}){')' * len(self._lets)}"
        )
        return f"(assert (forall ((unused Bool) {variables}) {whole}))"


def horn_text(clauses: Sequence[HornClause]) -> str:
    predicates: dict[str, str] = {}
    assertions = [_ClausePrinter(predicates).assertion(clause) for clause in clauses]
    return "\n".join([*predicates.values(), *assertions])


def _answer(expression: z3.ExprRef) -> Answer:
    if z3.is_var(expression):
        return int(z3.get_var_index(expression))
    if z3.is_quantifier(expression):
        return ("quantifier",)
    if z3.is_bv_value(expression):
        return f"'{expression.as_long():0{expression.size()}b}'"
    if z3.is_rational_value(expression):
        return f"{expression.numerator()}.0 / {expression.denominator()}.0"
    if z3.is_int_value(expression):
        return str(expression.as_long())
    name, operands = str(expression.decl().name()), map(_answer, expression.children())
    if not expression.num_args():
        return name
    return (name, *operands, *map(str, expression.decl().params()))


def solve_horn(
    clauses: Sequence[HornClause], effort: float, budget: Budget
) -> dict[Predicate, Answer] | bool:
    """Without a solution, whether more effort could help."""
    context = z3.Context()
    solver = z3.SolverFor("HORN", ctx=context)
    budget.spend(tuning.QUERY_PRICE)
    with suppress(z3.Z3Exception), budget.timing("solver"):
        solver.set(**_OPTIONS, rlimit=int(effort * _STEPS_A_SECOND))
        solver.from_string(horn_text(clauses))
        with interrupting(context, budget.seconds_left()):
            status = solver.check()
        if status == z3.sat:
            model = solver.model()
            own = (each for each in model.decls() if each.name()[1:].isdigit())
            bodies = (
                (each, model[each].else_value() if each.arity() else model[each]) for each in own
            )
            return {Predicate(int(each.name()[1:])): _answer(body) for each, body in bodies}
        budget.spend(effort if status == z3.unknown else 0)
        return bool(status == z3.unknown and "limit" in solver.reason_unknown())
    return False
