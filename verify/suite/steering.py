"""How much of a program's behaviour the result of a call decides."""

from __future__ import annotations

from collections.abc import Iterable

from verify import tuning
from verify.core import nodes
from verify.core.effects import EffectAnalysis, direct_effects
from verify.core.forms import form_part
from verify.core.nodes import BinaryOp, Local
from verify.core.program import Program
from verify.core.types import BitsType, BoolType
from verify.core.walk import Node, walk


class Steering:
    """It follows values through locals and arguments, and ignores the order of statements."""

    def __init__(self, program: Program, effects: EffectAnalysis) -> None:
        self._program, self._effects = program, effects
        self._by_argument: dict[tuple[str, int], frozenset[nodes.If]] = {}

    def branches(self, caller: str, callee: str) -> frozenset[nodes.If]:
        """Those that compare the callee's result with a constant, and can change the state."""
        return self._steered(caller, callee, set())

    def handlers(self, branches: Iterable[nodes.If]) -> int:
        """How many different sets of writers they call."""
        calls = (direct_effects(branch.then).calls for branch in branches)
        return len(
            {frozenset(k for k in own if self._effects.of_function(k).writes) for own in calls}
        )

    def _of_argument(self, key: str, position: int) -> frozenset[nodes.If]:
        if (key, position) not in self._by_argument:
            self._by_argument[key, position] = frozenset()  # for a function that recurses
            argument = self._program.function(key).arguments[position]
            self._by_argument[key, position] = self._steered(key, None, {argument})
        return self._by_argument[key, position]

    def _writes(self, code: Iterable[Node]) -> bool:
        own = direct_effects(code)
        return bool(own.writes) or any(self._effects.of_function(key).writes for key in own.calls)

    def _steered(self, key: str, callee: str | None, tainted: set[Local]) -> frozenset[nodes.If]:
        def depends(expression: Node) -> bool:
            return any(
                (type(node) is nodes.LocalRef and node.local in tainted)
                or (type(node) is nodes.Call and node.callee == callee)
                for node in walk([expression])
            )

        def is_test(node: Node) -> bool:
            if not (type(node) is nodes.Binary and node.op in (BinaryOp.EQ, BinaryOp.NE)):
                return False
            return isinstance(node.right, nodes.Literal | nodes.GlobalRef) and depends(node.left)

        found: set[nodes.If] = set()
        for node in walk(self._program.function(key).body):
            match node:
                case nodes.Declare() | nodes.Let() if _carries(node.value) and depends(node.value):
                    tainted.add(node.local)
                case nodes.Assign(target=nodes.LocalRef(local=local)) if _carries(node.value):
                    tainted.update([local] if depends(node.value) else [])
                case nodes.If() if any(map(is_test, walk([node.condition]))):
                    found.update([node] if self._writes(node.then) else [])
                case nodes.Call() if self._effects.of_function(node.callee).writes:
                    for position, each in enumerate(node.arguments):
                        if _carries(each) and depends(each):
                            found |= self._of_argument(node.callee, position)
        return frozenset(found)


def _carries(value: nodes.Expr) -> bool:
    """It may be a form, or something that a table gives for one, and is not just data."""
    type_ = value.type
    if isinstance(type_, BitsType):
        width = type_.width.value if isinstance(type_.width, nodes.Literal) else None
        return isinstance(width, int) and width < tuning.MAX_FORMS.bit_length()
    is_sum = isinstance(value, nodes.Binary)
    return not (is_sum or isinstance(type_, BoolType)) and form_part(type_) is not None
