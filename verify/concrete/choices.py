"""Chains of conditions: `elsif`, `case`, and runs of `if ... then return`.

Generated decoders compare one variable with hundreds of constants in turn. Such a stretch of a
chain becomes a table look-up.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from verify.concrete.code import Known
from verify.concrete.expressions import Expressions, operands_of
from verify.core import nodes, types
from verify.core.nodes import BinaryOp, Block, Expr

_SHORTEST_SWITCH = 8
# Python's parser and compiler recurse once for each `elif`.
_LONGEST_LADDER = 24


class Arm(NamedTuple):
    """Runs `body` if all of `conditions` hold."""

    statement: nodes.Stmt
    conditions: Sequence[Expr]
    body: Block


class Switch(NamedTuple):
    """The arms that can be taken for each value of `subject`, without the test of that value."""

    subject: Expr
    cases: dict[object, list[Arm]]


def leaves(block: Block) -> bool:
    """Whether the block plainly cannot reach its end."""
    return bool(block) and isinstance(block[-1], nodes.Return | nodes.Throw | nodes.Fail)


def chain_at(block: Block, start: int) -> tuple[list[Arm], Block, int]:
    """The chain that begins with the If at `start`, its `else`, and the position after it."""
    arms: list[Arm] = []
    all_leave = True
    for position in range(start, len(block)):
        rest: Block = (block[position],)
        if not isinstance(rest[0], nodes.If):
            return arms, (), position
        while len(rest) == 1 and isinstance(node := rest[0], nodes.If):
            arms.append(Arm(node, (node.condition,), node.then))
            all_leave = all_leave and leaves(node.then)
            rest = node.otherwise
        if rest or not all_leave:
            return arms, rest, position + 1
    return arms, (), len(block)


def stretches(compiler: Expressions, arms: Sequence[Arm]) -> Iterator[Sequence[Arm] | Switch]:
    """The chain in order, as switches and as ladders that are short enough for Python."""
    ladder: list[Arm] = []
    if len(arms) >= _SHORTEST_SWITCH and not compiler.linker.has_hooks:
        tests = [_leading_test(compiler, arm) for arm in arms]
        for local, group in groupby(tests, key=lambda test: test.subject and test.subject.local):
            run = list(group)
            if local is None or run[0].subject is None or len(run) < _SHORTEST_SWITCH:
                ladder += [test.whole for test in run]
                continue
            yield from _ladders(ladder)
            ladder = []
            switch = Switch(run[0].subject, {})
            for test in run:
                switch.cases.setdefault(test.value, []).append(test.rest)
            yield switch
    else:
        ladder += arms
    yield from _ladders(ladder)


def _ladders(arms: Sequence[Arm]) -> list[Sequence[Arm]]:
    return [arms[at : at + _LONGEST_LADDER] for at in range(0, len(arms), _LONGEST_LADDER)]


class _Test(NamedTuple):
    whole: Arm
    subject: nodes.LocalRef | None
    value: object
    rest: Arm


def _leading_test(compiler: Expressions, arm: Arm) -> _Test:
    """Splits `local == constant` off the front of the arm's conditions, if it is there."""
    conjuncts = [part for each in arm.conditions for part in operands_of(each, BinaryOp.AND_THEN)]
    match conjuncts[:1]:
        case [nodes.Binary(op=BinaryOp.EQ, left=nodes.LocalRef() as subject, right=right)] if (
            isinstance(right, nodes.Literal | nodes.GlobalRef)
            and isinstance(subject.type, types.IntType | types.EnumType | types.BitsType)
            and not compiler.may_be_wide(subject.type)
            and isinstance(constant := compiler.code(right), Known)
        ):
            return _Test(arm, subject, constant.value, arm._replace(conditions=conjuncts[1:]))
    return _Test(arm, None, None, arm)
