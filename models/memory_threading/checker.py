"""Types and scopes. Each function lists the faults that it finds."""

from __future__ import annotations

from .ir import Kind, Lambda, Program, Term, Var
from .irtypes import INTEGER, NOTHING, Form
from .printer import show_type
from .scopes import Scopes


def check(program: Program) -> list[str]:
    return type_faults(program) + scope_faults(program)


def type_faults(program: Program) -> list[str]:
    return [fault for term in program.terms() if (fault := _type_fault(term))]


def scope_faults(program: Program) -> list[str]:
    scopes = Scopes(program)
    return [
        f"var({term.binder.name}) is used outside its lambda"
        for term in program.terms()
        if isinstance(term, Var) and not scopes.encloses(term.binder, term)
    ]


def _type_fault(term: Term) -> str | None:
    if isinstance(term, Lambda):
        if not term.operands:
            return f"lambda {term.name} has no body"
        if term.body.type is not term.type.codomain:
            found, wanted = show_type(term.body.type), show_type(term.type.codomain)
            return f"the body of {term.name} gives {found}, not {wanted}"
        return None
    types = [operand.type for operand in term.operands]
    match term.kind:
        case Kind.TUPLE if NOTHING in types:
            return "a tuple holds a term that has no value"
        case Kind.EXTRACT if types[0].form is not Form.TUPLE or term.type is NOTHING:
            return f"{show_type(types[0])} has no item {term.number}"
        case Kind.SELECT if any(arm.kind is not Kind.LAMBDA for arm in term.operands[:2]):
            return "an arm of a branch is no lambda"
        case Kind.SELECT if types[0] is not types[1]:
            return f"the arms of a branch are {show_type(types[0])} and {show_type(types[1])}"
        case Kind.SELECT if types[2] is not INTEGER:
            return f"the condition of a branch is {show_type(types[2])}, not I"
        case Kind.CALL if not types[0].is_callable or types[0].domain is not types[1]:
            return f"{show_type(types[0])} is called with {show_type(types[1])}"
        case Kind.CALL if term.calls(Kind.PIN) and not types[1].items[0].is_callable:
            return f"pin is given {show_type(types[1].items[0])}, which is no lambda"
    return None
