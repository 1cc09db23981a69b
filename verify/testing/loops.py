"""Not running a loop again from a state from which it has run before.

Nearly every test resets the machine, and most of the time finds most of it as the last one did.
"""

from __future__ import annotations

from collections import deque
from operator import is_
from typing import Any

from verify import tuning
from verify.concrete.checks import array_length
from verify.concrete.code import Known, value_of
from verify.concrete.conversion import equal
from verify.concrete.expressions import Expressions
from verify.concrete.statements import Statements
from verify.core import nodes
from verify.core.effects import Effects, direct_effects
from verify.core.program import Program
from verify.core.walk import statements, walk
from verify.errors import InputError

_Values = tuple[Any, ...]
_STRAIGHT = (nodes.Declare, nodes.Assign, nodes.Assert, nodes.If, nodes.For)


def _is_identical(left: _Values, right: _Values) -> bool:
    return all(map(is_, left, right))


class _Runs:
    """The latest of one loop: the globals that it names, before and after."""

    def __init__(self) -> None:
        self._runs: deque[tuple[_Values, _Values]] = deque(maxlen=tuning.REMEMBERED_RUNS)

    def after(self, before: _Values) -> _Values | None:
        # Identity is far cheaper, and is the rule once the loop has given back its own result.
        for is_same in (_is_identical, equal):
            for position, (earlier, after) in enumerate(self._runs):
                if is_same(earlier, before):
                    del self._runs[position]
                    self.keep(before, after)
                    return after
        return None

    def keep(self, before: _Values, after: _Values) -> None:
        self._runs.appendleft((before, after))


def _work(block: nodes.Block) -> int:
    """How many statements it runs, as far as constant bounds tell."""
    total = len(block)
    for node in block:
        if isinstance(node, nodes.For):
            first, last = (getattr(end, "value", None) for end in (node.first, node.last))
            if isinstance(first, int) and isinstance(last, int):
                total += (abs(last - first) + 1) * _work(node.body)
    return total


class RememberingStatements(Statements):
    def __init__(self, expressions: Expressions, program: Program) -> None:
        super().__init__(expressions)
        self._program, self._is_remembering = program, False

    def _effects(self, loop: nodes.For) -> Effects | None:
        """If what it does follows from the globals that it names, and shows only in those."""
        if not all(isinstance(each, _STRAIGHT) for each in statements([loop])):
            return None
        inside = list(walk([loop]))
        own = {each.local for each in inside if isinstance(each, nodes.Declare | nodes.Let)}
        own |= {each.index for each in inside if isinstance(each, nodes.For)}
        own |= self.expressions.constants.keys()
        if any(isinstance(each, nodes.LocalRef) and each.local not in own for each in inside):
            return None
        effects = direct_effects([loop])
        for key in effects.calls:
            if self.expressions.linker.native(key) is None and not self._is_leaf(key):
                return None
        return effects

    def _is_leaf(self, key: str) -> bool:
        """Its result follows from its arguments. To look deeper would check idle code."""
        try:
            function = self._program.function(key)
        except InputError:  # It is reported if it is called.
            return False
        effects = direct_effects([function])
        return not (
            effects.prints
            or any(not self._is_constant(name) for name in effects.reads)
            or any(self.expressions.linker.native(each) is None for each in effects.calls)
        )

    def _is_constant(self, name: str) -> bool:
        return isinstance(self.expressions.linker.global_code(name), Known)

    def _fill(self, node: nodes.For) -> nodes.Assign | None:
        """One assignment for a loop that gives every element of a global the same constant."""
        if len(node.body) != 1 or not isinstance(node.body[0], nodes.Assign):
            return None
        target, value = node.body[0].target, node.body[0].value
        if not (isinstance(target, nodes.Index) and isinstance(target.subject, nodes.GlobalRef)):
            return None
        is_stepping = isinstance(target.index, nodes.LocalRef) and target.index.local is node.index
        if not is_stepping or node.descending or node.limit is not None:
            return None
        length = value_of(array_length(self.expressions, target))
        ends = value_of(self.code(node.first)), value_of(self.code(node.last))
        if not length or ends != (0, length - 1) or not isinstance(self.code(value), Known):
            return None
        whole = target.subject
        return nodes.Assign(node.span, whole, nodes.MakeArray(whole.type, node.span, value))

    def for_loop(self, node: nodes.For) -> None:
        if not self.expressions.metered and (fill := self._fill(node)):
            return self.block((fill,))
        is_long = not self._is_remembering and _work((node,)) >= tuning.MIN_REMEMBERED_WORK
        if not is_long or self.expressions.metered or (effects := self._effects(node)) is None:
            return super().for_loop(node)
        out, runs = self.out, _Runs()
        names = [name for name in sorted(effects.reads) if not self._is_constant(name)]
        variables = [self.expressions.linker.global_code(name) for name in names]
        state = f"({''.join(f'{each}, ' for each in variables)})"
        before, after = out.temporary(), out.temporary()
        out.assigned_globals.update(variables)
        with out.suite(f"if ({after} := {self.known(runs.after)}({before} := {state})) is None:"):
            self._is_remembering = True
            super().for_loop(node)
            self._is_remembering = False
            out.line(f"{self.known(runs.keep)}({before}, {state})")
        return out.line(f"else: {state} = {after}")
