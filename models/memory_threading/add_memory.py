"""The pass. Steps are numbered as in docs/examples.md."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass

from . import ir
from .ir import Kind, Lambda, Program, Term, Var
from .irtypes import MEMORY, Form, Type, cn, compound, tuple_type
from .trampoline import Task, finish


@dataclass(frozen=True)
class Rewriting:
    output: Program
    images: Mapping[Term, Term]  # what each call and lambda became, used by the output or not
    threaded: Set[Term]  # the calls and lambdas of the input that had a current token


def add_memory(program: Program) -> Program:
    """A new program with the token threaded through it. The input must be well scoped."""
    return rewrite(program).output


def rewrite(program: Program) -> Rewriting:
    rewriter = _Rewriter(pinned_lambdas(program))
    roots = tuple(finish(rewriter.rewrite_lambda(root)) for root in program.roots)
    return Rewriting(Program(roots), rewriter.memo, rewriter.threaded)


def pinned_lambdas(program: Program) -> set[Lambda]:
    """Step 1."""
    pinning = ir.AXIOMS - {Kind.FRESH}
    arguments = {term.operands[1] for term in program.terms() if term.calls(*pinning)}
    starts = [item for each in arguments for item in ir.items(each) if isinstance(item, Lambda)]
    return {term for term in ir.reached(starts) if isinstance(term, Lambda)}


def _rank(component: Term) -> int:
    """Step 6: plain values, then M components, then continuations."""
    if component.type.carries_token:
        return 1
    return 2 if component.type.form is Form.CONTINUATION else 0


def _first_token(term: Term) -> Term | None:
    for item in ir.items(term):
        if item.type.carries_token:
            return ir.items(item)[0]
    return None


def _gained_token(old: Term, new: Term) -> bool:
    return old.type.lacks_token and not new.type.lacks_token


class _Rewriter:
    def __init__(self, pinned: set[Lambda]) -> None:
        self.memo: dict[Term, Term] = {}
        self.threaded: set[Term] = set()
        self._pinned = pinned
        self._token: Term | None = None
        self._lambdas: dict[Lambda, Lambda] = {}
        self._types: dict[Type, Type] = {}
        self._rebuilt: dict[tuple[Term, Term | None], Term] = {}

    def _rewrite_type(self, old: Type) -> Task[Type]:
        """Step 2."""
        if not old.parts:
            return old
        if old not in self._types:
            parts = []
            for part in old.parts:
                parts.append((yield self._rewrite_type(part)))
            new = compound(old.form, tuple(parts))
            if new.lacks_token:
                others = new.domain.items
                new = cn(tuple_type(MEMORY, *others) if others else MEMORY)
            self._types[old] = new
        return self._types[old]

    def rewrite_lambda(self, old: Lambda) -> Task[Lambda]:
        """Step 3."""
        if old not in self._lambdas:
            threading = old not in self._pinned
            type = (yield self._rewrite_type(old.type)) if threading else old.type
            new = self._lambdas[old] = self.memo[old] = Lambda(old.name, type)
            outer = self._token
            self._token = _first_token(new.var) if threading else None
            if self._token is not None:
                self.threaded.add(old)
            new.body = yield self._rewrite(old.body)
            self._token = outer
        return self._lambdas[old]

    def _rewrite(self, old: Term) -> Task[Term]:
        """Steps 4 and 5."""
        new = self.memo.get(old)
        if new is None:
            if old.kind is Kind.TUPLE and any(item.carries_token for item in old.type.parts):
                return (yield from self._rebuild(old))
            new = yield from self._rewrite_once(old)
            # A loop can meet a term again before its first rewrite ends; the first to end stays.
            self.memo.setdefault(old, new)
        return self._token if old.type is MEMORY and self._token is not None else new

    def _rebuild(self, old: Term) -> Task[Term]:
        # A rebuild that leaves the token alone would give the same tuple again. Skipping the
        # repeat keeps nested tuples from taking exponential time.
        token = self._token
        new = self._rebuilt.get((old, token))
        if new is None:
            new = yield from self._rewrite_tuple(old)
            if self._token is token:
                self._rebuilt[old, token] = new
        return new

    def _rewrite_once(self, old: Term) -> Task[Term]:
        if isinstance(old, Lambda):
            return (yield from self.rewrite_lambda(old))
        if isinstance(old, Var):
            return self._rewrite_var(old)
        match old.kind:
            case Kind.TUPLE:
                return (yield from self._rewrite_tuple(old))
            case Kind.CALL:
                return (yield from self._rewrite_call(old))
            case Kind.EXTRACT:
                subject = yield self._rewrite(old.operands[0])
                is_spread = old.operands[0].kind is Kind.VAR and subject.kind is Kind.TUPLE
                return (
                    ir.items(subject)[old.number] if is_spread else ir.extract(subject, old.number)
                )
            case Kind.SELECT:
                condition = yield self._rewrite(old.operands[2])
                if_zero = yield self._rewrite(old.operands[0])
                otherwise = yield self._rewrite(old.operands[1])
                return ir.select(if_zero, otherwise, condition)
        return old

    def _rewrite_var(self, old: Var) -> Term:
        new = self._lambdas.get(old.binder)
        if new is None:
            raise ValueError(f"var({old.binder.name}) is used outside its lambda")
        if not _gained_token(old.binder, new):
            return new.var
        others = ir.items(new.var)[1:]
        return ir.pack(*others) if old.type.form is Form.TUPLE else others[0]

    def _rewrite_tuple(self, old: Term) -> Task[Term]:
        """Step 6."""
        components = list(old.operands)
        for position in sorted(range(len(components)), key=lambda at: _rank(old.operands[at])):
            components[position] = yield self._rewrite(components[position])
        return ir.pack(*components)

    def _rewrite_call(self, old: Term) -> Task[Term]:
        """Steps 7 and 8."""
        old_callee, old_argument = old.operands
        argument = yield self._rewrite(old_argument)
        sample = self._token
        callee = yield self._rewrite(old_callee)
        if sample is None:
            return ir.call(callee, argument)
        self.threaded.add(old)
        if old_callee.kind is Kind.FRESH:
            return ir.call(ir.items(argument)[1], sample)
        if _gained_token(old_callee, callee):
            others = ir.items(argument)
            argument = ir.pack(sample, *others) if others else sample
        new = ir.call(callee, argument)
        self._token = _first_token(new) or self._token
        return new
