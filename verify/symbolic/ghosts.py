"""State that the program cannot see, which records the calls made for `called` and `before`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Protocol

from verify.core.nodes import CallCount, CalledBefore, Expr
from verify.core.walk import walk
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import and_, any_of, eq, implies, or_
from verify.smt.terms import BOOL, INT, TRUE, Term
from verify.symbolic.keys import Key
from verify.symbolic.unknowns import leaf
from verify.symbolic.values import Sym, as_term

_ORDER = "$order"
APART = "$apart"  # 1 in a run whose choices are its own, even where compared runs share theirs


class Globals(Protocol):
    """As one call in progress sees them, ghosts included."""

    def read(self, name: str) -> Sym: ...
    def read_at_entry(self, name: str) -> Sym: ...
    def read_history(self, name: str) -> Sym: ...
    def write(self, name: str, value: Sym) -> None: ...


def is_ghost(name: str) -> bool:
    return name.startswith("$")


def initial_ghost(name: str) -> Term:
    return TRUE if name.startswith(_ORDER) else integer(0)


def later_ghost(value: Term, name: Key, args: tuple[Term, ...]) -> Term:
    """Counts only grow, and an order once broken stays broken."""
    if value.sort is BOOL:
        return and_(value, leaf(name, BOOL, args))
    return integers.add(value, leaf(name, INT, args, 0))


def increase(frame: Globals, name: str, amount: Term) -> Term:
    """Gives the count as it was."""
    count = as_term(frame.read(name))
    frame.write(name, integers.add(count, amount))
    return count


def is_first_call(frame: Globals, key: str) -> Term:
    """Just after a call of a watched function, no other has been made."""
    return eq(as_term(frame.read(f"$calls {key}")), integer(1))


def _is_positive(count: Term) -> Term:
    return integers.lt(integer(0), count)


class Watch:
    """Keeps count of just the calls that some expression asks about."""

    def __init__(self, expressions: Iterable[Expr]) -> None:
        self.keys: set[str] = set()
        self._orders: dict[CalledBefore, str] = {}
        for node in walk(expressions):
            if isinstance(node, CallCount):
                self.keys |= node.callees
            elif isinstance(node, CalledBefore):
                self.keys |= node.earlier | node.later
                self._orders[node] = f"{_ORDER}{len(self._orders)}"

    def note_call(self, frame: Globals, key: str) -> None:
        if key in self.keys:
            self.note_hidden_calls(frame, {key: integer(1)}, None)

    def note_hidden_calls(
        self, frame: Globals, counts: Mapping[str, Term], order_name: Key | None
    ) -> None:
        """So many calls of each function, in an order that is unknown if it has a name."""
        for node, flag in self._orders.items():
            made = {key: _is_positive(count) for key, count in counts.items()}
            if not node.later & made.keys():
                continue
            preceded = any_of(
                _is_positive(as_term(frame.read(f"$calls {key}"))) for key in sorted(node.earlier)
            )
            if order_name is not None:
                among = any_of(made[key] for key in made if key in node.earlier)
                preceded = or_(preceded, and_(among, leaf(order_name / flag, BOOL)))
            in_order = implies(any_of(made[key] for key in made if key in node.later), preceded)
            frame.write(flag, and_(as_term(frame.read(flag)), in_order))
        for key, count in counts.items():
            increase(frame, f"$calls {key}", count)

    def count(self, frame: Globals, callees: frozenset[str]) -> Term:
        names = [f"$calls {key}" for key in sorted(callees)]
        made = (
            integers.sub(as_term(frame.read_history(name)), as_term(frame.read_at_entry(name)))
            for name in names
        )
        return reduce(integers.add, made)

    def in_order(self, frame: Globals, node: CalledBefore) -> Term:
        return as_term(frame.read_history(self._orders[node]))
