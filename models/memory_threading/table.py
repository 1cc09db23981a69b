"""Between programs and the tables of asl/program.asl, as plain dictionaries and lists."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import ir
from .ir import Kind, Lambda, Program, Term
from .irtypes import INTEGER, MEMORY, Form, Type, cn, fn, tuple_type

Record = dict[str, Any]

LAMBDA_NAMES = "fabcdegh"
_GROUP = tuple_type(MEMORY, INTEGER)
_SIGNATURE_FIELDS = ("direct", "leading", "grouped", "takes_value", "gives_token")


def operand(kind: str = "Absent", index: int = 0) -> Record:
    return {"kind": kind, "index": index}


def node(kind: str = "Empty", **fields: Any) -> Record:
    absent = {"token": operand(), "first": operand(), "second": operand()}
    return {"kind": kind, **absent, "target": 0, "other": 0, **fields}


def signature(**flags: bool) -> Record:
    return dict.fromkeys(_SIGNATURE_FIELDS, False) | flags


def to_program(table: Record) -> Program:
    """The table must be an input of the pass, or an output."""
    return Program((_Reader(table).lambda_at(0),))


def to_table(program: Program, calls: Sequence[Term], lambdas: int, operations: int) -> Record:
    """The inverse of `to_program`. Operations take their rows in the order of `calls`."""
    rows = [call for call in calls if call.operands[0].type.form is Form.FUNCTION]
    writer = _Writer(program, {call: lambdas + nth for nth, call in enumerate(rows)})
    nodes = [node() for _ in range(lambdas + operations)]
    signatures = [signature() for _ in range(lambdas)]
    for call, row in writer.rows.items():
        nodes[row] = writer.node_of(call)
    for each in program.lambdas():
        signatures[_row(each)] = _signature_of(each.type, is_root=each in program.roots)
        is_direct = each.type.form is Form.FUNCTION
        body = writer.with_items("Yield", each.body) if is_direct else writer.node_of(each.body)
        nodes[_row(each)] = body
    ret = _signature_of(program.roots[0].type.domain.items[-1], is_root=False)
    return {"nodes": nodes, "signatures": signatures, "ret": ret}


def _row(term: Term) -> int:
    assert isinstance(term, Lambda)
    return LAMBDA_NAMES.index(term.name)


def _type_of(flags: Record, extra: tuple[Type, ...] = ()) -> Type:
    own = [MEMORY] * flags["leading"] + [_GROUP if flags["grouped"] else INTEGER] * flags[
        "takes_value"
    ]
    is_bare = len(own) == 1 and not flags["grouped"] and not extra
    domain = own[0] if is_bare else tuple_type(*own, *extra)
    if flags["direct"]:
        return fn(domain, _GROUP if flags["gives_token"] else INTEGER)
    return cn(domain)


def _signature_of(type: Type, is_root: bool) -> Record:
    own = type.domain.items[:-2] if is_root else type.domain.items
    return signature(
        direct=type.form is Form.FUNCTION,
        leading=MEMORY in own,
        grouped=_GROUP in own,
        takes_value=INTEGER in own or _GROUP in own,
        gives_token=type.codomain is _GROUP,
    )


def _leaves(term: Term) -> list[Term]:
    return [leaf for item in ir.items(term) for leaf in ir.items(item)]


def _first_of(type: Type, term: Term) -> Term:
    return next(leaf for leaf in _leaves(term) if leaf.type is type)


class _Reader:
    def __init__(self, table: Record) -> None:
        self._table = table
        self._lambdas: dict[int, Lambda] = {}

    def lambda_at(self, row: int) -> Lambda:
        if row not in self._lambdas:
            extra = (INTEGER, _type_of(self._table["ret"])) if row == 0 else ()
            type = _type_of(self._table["signatures"][row], extra)
            new = self._lambdas[row] = Lambda(LAMBDA_NAMES[row], type)
            new.body = self._term(row)
        return self._lambdas[row]

    def _operand(self, place: Record, type: Type) -> Term:
        match place["kind"]:
            case "Literal":
                return ir.literal(place["index"])
            case "Parameter":
                return _first_of(type, self.lambda_at(place["index"]).var)
            case "SecondParameter":
                return ir.items(self.lambda_at(0).var)[-2]
            case "Result":
                return _first_of(type, self._term(place["index"]))
        return {"Bot": ir.BOT, "Top": ir.TOP}[place["kind"]]

    def _term(self, row: int) -> Term:
        fields = self._table["nodes"][row]
        places = ((fields["token"], MEMORY), (fields["first"], INTEGER))
        items = [self._operand(place, type) for place, type in places if place["kind"] != "Absent"]
        argument = items[0] if len(items) == 1 else ir.pack(*items)
        match fields["kind"]:
            case "Yield":
                return argument
            case "Load":
                return ir.load(items[0], items[1])
            case "Store":
                return ir.store(items[0], items[1], self._operand(fields["second"], INTEGER))
            case "Fresh":
                return ir.fresh(argument, self.lambda_at(fields["target"]))
            case "Pin":
                return ir.pin(self.lambda_at(fields["target"]), argument)
            case "Return":
                callee = ir.items(self.lambda_at(0).var)[-1]
            case "Branch":
                arms = self.lambda_at(fields["target"]), self.lambda_at(fields["other"])
                callee = ir.select(*arms, self._operand(fields["second"], INTEGER))
            case _:
                callee = self.lambda_at(fields["target"])
        is_grouped = callee.type.domain.items == (_GROUP,)
        return ir.call(callee, ir.pack(argument) if is_grouped else argument)


@dataclass
class _Writer:
    program: Program
    rows: dict[Term, int]

    def _operand(self, term: Term) -> Record:
        if term.kind is Kind.LITERAL:
            return operand("Literal", term.number)
        if term.kind in (Kind.BOT, Kind.TOP):
            return operand(term.kind.name.capitalize())
        if term is ir.items(self.program.roots[0].var)[-2]:
            return operand("SecondParameter")
        while term.kind is Kind.EXTRACT:
            term = term.operands[0]
        if isinstance(term, ir.Var):
            return operand("Parameter", _row(term.binder))
        return operand("Result", self.rows[term])

    def with_items(self, kind: str, argument: Term) -> Record:
        result = node(kind)
        integer_places = iter(("first", "second"))
        for leaf in _leaves(argument):
            if isinstance(leaf, Lambda):
                result["target"] = _row(leaf)
            else:
                result["token" if leaf.type is MEMORY else next(integer_places)] = self._operand(
                    leaf
                )
        return result

    def node_of(self, call: Term) -> Record:
        callee, argument = call.operands
        if callee.kind in ir.AXIOMS:
            return self.with_items(callee.kind.name.capitalize(), argument)
        if callee.kind is Kind.SELECT:
            target, other, condition = callee.operands
            arms = {
                "target": _row(target),
                "other": _row(other),
                "second": self._operand(condition),
            }
            return self.with_items("Branch", argument) | arms
        if callee.kind is Kind.LAMBDA:
            kind = "Apply" if callee.type.form is Form.FUNCTION else "Jump"
            return self.with_items(kind, argument) | {"target": _row(callee)}
        return self.with_items("Return", argument)
