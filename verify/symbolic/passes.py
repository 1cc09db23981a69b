"""Both kinds of loop as one: a test and a pass, each given the number of passes made so far."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf

from verify.core.nodes import ErrorKind, For, While
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import eq
from verify.smt.terms import FALSE, TRUE, Bound, Term
from verify.symbolic.expressions import scalar
from verify.symbolic.frame import Frame
from verify.symbolic.values import as_term


@dataclass
class Counted:
    frame: Frame
    node: For
    body: Callable[[], None]
    limit: Term | None
    first: Term
    last: Term

    @cached_property
    def trips(self) -> Term:
        low, high = (self.last, self.first) if self.node.descending else (self.first, self.last)
        return integers.maximum(integers.add(integers.sub(high, low), integer(1)), integer(0))

    def bounds(self) -> tuple[Bound, Bound]:
        """The least and the most passes that it can start, counting one that is over the limit."""
        most = self.trips.high
        if self.limit is not None:
            most = min(most, max(0, self.limit.high) + 1)
        return min(self.trips.low, most), most

    def index(self, done: Term) -> Term:
        return (integers.sub if self.node.descending else integers.add)(self.first, done)

    def test(self, done: Term) -> Term:
        if self.limit is not None and done.low > max(0, self.limit.high):
            return FALSE
        index = self.index(done)
        return integers.le(*((self.last, index) if self.node.descending else (index, self.last)))

    def run(self, done: Term) -> None:
        low, high = (self.last, self.first) if self.node.descending else (self.first, self.last)
        self.frame.locals[self.node.index] = integers.narrow(self.index(done), low.low, high.high)
        _check_limit(self, done)
        self.body()


@dataclass
class Tested:
    frame: Frame
    node: While
    body: Callable[[], None]
    limit: Term | None

    def bounds(self) -> tuple[Bound, Bound]:
        return 0, inf if self.limit is None else max(0, self.limit.high)

    def test(self, done: Term) -> Term:
        frame, node = self.frame, self.node
        if node.test_first:
            return scalar(frame, node.condition)
        is_first = eq(done, integer(0))
        return as_term(frame.fork(is_first, lambda: TRUE, lambda: scalar(frame, node.condition)))

    def run(self, done: Term) -> None:
        _check_limit(self, done)
        self.body()


Passes = Counted | Tested


def _check_limit(passes: Passes, done: Term) -> None:
    if passes.limit is not None:
        within = integers.lt(done, passes.limit)
        passes.frame.require(within, ErrorKind.LOOP_LIMIT, passes.node.span)
