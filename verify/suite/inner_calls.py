"""How a program can come to call a claim's subject, other than as a step of its own."""

from __future__ import annotations

from dataclasses import replace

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
        effects, summaries = self._system.effects.of_nodes([node]), self._system.summaries
        stated = (x for key in effects.calls & summaries.keys() for x in summaries[key].modifies)
        return {place.name for place in (*effects.writes, *stated)}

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


def _called_at_the_start(system: System) -> set[str]:
    """By `init` or an initial value, in a state of which no invariant speaks."""
    own: list[Node] = [*system.program.globals.values(), *filter(None, [system.init])]
    return system.effects.of_nodes(own).calls | {each.key for each in filter(None, [system.init])}


def _read_by(system: System, claim: Claim) -> set[str]:
    effects = system.effects.of_nodes([*claim.functions, *claim.expressions])
    called = effects.calls | {each.key for each in claim.functions}
    found = effects.reads | {place.name for place in effects.writes}
    for summary in system.summaries.values() if called & system.summaries.keys() else ():
        found |= {*summary.reads, *system.effects.of_nodes(filter(None, [summary.requires])).reads}
    return found


def sees_only_whole_steps(system: System, claim: Claim) -> bool:
    """What it reads is, at each call of a subject, as it was between two steps."""
    if not claim.functions:
        return True
    early, reads = _called_at_the_start(system), _read_by(system, claim)
    for subject in claim.functions:
        wrapped = None if claim.kind is Kind.SAME else _handed_on(system, subject)
        inner = inner_call(system, replace(claim, functions=(subject,)))
        if subject.key in early or (wrapped and wrapped.callee.key in early):
            return False
        if (inner and inner.callee is not subject) or (
            subject.key in system.effects.of_function(subject.key).calls
        ):
            return False
        earlier = _EarlierWrites(system, subject.key)
        if any(reads & earlier.in_function(each.function.key) for each in system.actions):
            return False
    return True
