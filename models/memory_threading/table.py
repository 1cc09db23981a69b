"""Between programs and the tables of asl/program.asl, as plain dictionaries and lists."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from . import ir
from .add_memory import Rewriting, rewrite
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


def add_memory_in_table(table: Record) -> Record:
    """Run the Python pass, and write each call and lambda that it made in its original's row."""
    reader = _Reader(table)
    rewriting = rewrite(Program((reader.lambda_at(0),)))
    writer = _Writer(rewriting, reader.operations)
    nodes, signatures = list(table["nodes"]), list(table["signatures"])
    for row, old in reader.operations.items():
        nodes[row] = writer.node_of(rewriting.images[old], nodes[row], old)
    for row, binder in reader.lambdas.items():
        new = rewriting.images[binder]
        signatures[row] = _signature_of(new.type, is_root=row == 0)
        original = binder if signatures[row]["direct"] else binder.body
        nodes[row] = writer.node_of(new.operands[0], nodes[row], original)
    ret = _signature_of(rewriting.output.roots[0].type.domain.items[-1], is_root=False)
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
        self.lambdas: dict[int, Lambda] = {}
        self.operations: dict[int, Term] = {}

    def lambda_at(self, row: int) -> Lambda:
        if row not in self.lambdas:
            extra = (INTEGER, _type_of(self._table["ret"])) if row == 0 else ()
            type = _type_of(self._table["signatures"][row], extra)
            new = self.lambdas[row] = Lambda(LAMBDA_NAMES[row], type)
            new.body = self._term(row)
        return self.lambdas[row]

    def _operand(self, place: Record, type: Type) -> Term:
        match place["kind"]:
            case "Literal":
                return ir.literal(place["index"])
            case "Parameter":
                return _first_of(type, self.lambda_at(place["index"]).var)
            case "SecondParameter":
                return ir.items(self.lambda_at(0).var)[-2]
            case "Result":
                operation = self.operations[place["index"]] = self._term(place["index"])
                return _first_of(type, operation)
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


class _Writer:
    def __init__(self, rewriting: Rewriting, operations: dict[int, Term]) -> None:
        self._rewriting = rewriting
        # Hash-consing can merge a threaded operation with copied ones. The threaded one is first.
        self._rows: defaultdict[Term, list[int]] = defaultdict(list)
        for row in sorted(operations, key=lambda row: operations[row] not in rewriting.threaded):
            self._rows[rewriting.images[operations[row]]].append(row)

    def node_of(self, new: Term, before: Record, original: Term) -> Record:
        if before["kind"] == "Yield":
            fields, terms = node("Yield"), _leaves(new)
        else:
            fields, terms = self._parts_of(new)
        integer_places, lambda_places = iter(("first", "second")), iter(("target", "other"))
        for term in terms:
            if isinstance(term, Lambda):
                fields[next(lambda_places)] = _row(term)
            elif term.type is MEMORY:
                is_sampled = original in self._rewriting.threaded
                fields["token"] = self._operand(term, None if is_sampled else before["token"])
            else:
                place = next(integer_places)
                fields[place] = self._operand(term, before[place])
        if fields["kind"] == "Branch":
            fields["second"] = self._operand(new.operands[0].operands[2], before["second"])
        return fields

    def _parts_of(self, call: Term) -> tuple[Record, list[Term]]:
        callee, argument = call.operands
        if callee.kind in ir.AXIOMS:
            return node(callee.kind.name.capitalize()), _leaves(argument)
        if callee.kind is Kind.SELECT:
            return node("Branch"), [*_leaves(argument), *callee.operands[:2]]
        if callee.kind is Kind.LAMBDA:
            kind = "Apply" if callee.type.form is Form.FUNCTION else "Jump"
            return node(kind), [*_leaves(argument), callee]
        return node("Return"), _leaves(argument)

    def _operand(self, term: Term, before: Record | None) -> Record:
        """Of several rows that hold the term, it names the one that `before` did."""
        if term.kind is Kind.LITERAL:
            return operand("Literal", term.number)
        if term.kind in (Kind.BOT, Kind.TOP):
            return operand(term.kind.name.capitalize())
        if term is ir.items(self._rewriting.output.roots[0].var)[-2]:
            return operand("SecondParameter")
        while term.kind is Kind.EXTRACT:
            term = term.operands[0]
        if isinstance(term, ir.Var):
            return operand("Parameter", _row(term.binder))
        names = [operand("Result", row) for row in self._rows[term]]
        return before if before is not None and before in names else names[0]
