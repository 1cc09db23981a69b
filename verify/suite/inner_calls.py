"""How a program can come to call a claim's subject, other than as a step of its own."""

from __future__ import annotations

from verify.core import nodes
from verify.core.nodes import Block, Function, Stmt
from verify.core.walk import Node, walk
from verify.results import Kind
from verify.suite.system import Claim, InnerCall, System


def _called_by_steps(system: System) -> set[str]:
    return system.effects.of_nodes(action.function for action in system.actions).calls


def _handed_on(system: System, function: Function) -> InnerCall | None:
    """A wrapper ends in a call that takes each of its arguments and gives its result."""
    match function.body[-1:]:
        case [nodes.Return(value=nodes.Call() as call)]:
            pass
        case [nodes.Evaluate(value=nodes.Call() as call)] if function.result is None:
            pass
        case _:
            return None
    passed = [x.local if isinstance(x, nodes.LocalRef) else None for x in call.arguments]
    if not function.arguments or any(each not in passed for each in function.arguments):
        return None
    positions = tuple(map(passed.index, function.arguments))
    return InnerCall(system.program.function(call.callee), positions)


def inner_call(system: System, claim: Claim) -> InnerCall | None:
    """None if any call of the subject is a step, or if no step can make one."""
    subject = next(iter(claim.functions), None)
    own = [action for action in system.actions if action.function is subject]
    if subject is None or any(action.requires is None for action in own):
        return None
    called = _called_by_steps(system)
    if own or subject.key in called:
        return InnerCall(subject, tuple(range(len(subject.arguments))))
    wrapped = None if claim.kind is Kind.SAME else _handed_on(system, subject)
    if wrapped and wrapped.callee.key in called and not wrapped.callee.is_library:
        return wrapped
    return None


class _EarlierWrites:
    """The variables that may be assigned before some call of one function."""

    def __init__(self, system: System, key: str) -> None:
        self._system, self._key = system, key
        self._of_function: dict[str, set[str]] = {key: set()}

    def _writes(self, node: Node) -> set[str]:
        return {place.name for place in self._system.effects.of_nodes([node]).writes}

    def _leads_there(self, node: Node) -> bool:
        return self._key in self._system.effects.of_nodes([node]).calls

    def in_function(self, key: str) -> set[str]:
        if key not in self._of_function:
            function = self._system.program.function(key)
            self._of_function[key] = self._writes(function)  # It stands if the function recurses.
            self._of_function[key] = self._in_block(function.body)
        return self._of_function[key]

    def _in_block(self, block: Block) -> set[str]:
        found, so_far = set[str](), set[str]()
        for statement in block:
            if self._leads_there(statement):
                found |= so_far | self._in_statement(statement)
            so_far |= self._writes(statement)
        return found

    def _in_statement(self, node: Stmt) -> set[str]:
        if isinstance(node, nodes.If):
            branches = self._in_block(node.then) | self._in_block(node.otherwise)
            return self._writes(node.condition) | branches
        if isinstance(node, nodes.Evaluate | nodes.Return | nodes.Declare):
            calls = (each for each in walk([node]) if isinstance(each, nodes.Call))
            telling = [each for each in calls if self._writes(each) or self._leads_there(each)]
            if len(telling) == 1:
                return self.in_function(telling[0].callee)
        return self._writes(node)


def sees_only_whole_steps(system: System, claim: Claim) -> bool:
    """What it reads is, at each call of its subject, as it was between two steps."""
    if not claim.functions:
        return True
    subject, effects = claim.functions[0], system.effects
    if (inner := inner_call(system, claim)) and inner.callee is not subject:
        return False
    if subject.key in effects.of_function(subject.key).calls:
        return False
    earlier = _EarlierWrites(system, subject.key)
    reads = effects.of_nodes([*claim.functions, *claim.expressions]).reads
    reads = reads | {place.name for place in effects.of_nodes(claim.functions).writes}
    entries = [*(action.function for action in system.actions), *filter(None, [system.init])]
    return all(reads.isdisjoint(earlier.in_function(each.key)) for each in entries)
