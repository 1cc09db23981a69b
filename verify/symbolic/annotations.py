"""Evaluating a loop invariant, or a lemma about a call, without disturbing the run."""

from __future__ import annotations

from functools import partial

from verify.core.nodes import Expr, Local, Stmt
from verify.smt.logic import not_
from verify.smt.terms import TRUE, Term
from verify.symbolic.execution import Cutpoint
from verify.symbolic.expressions import evaluate
from verify.symbolic.frame import Frame
from verify.symbolic.log import Choice, Log, is_stop
from verify.symbolic.values import Sym, as_term


def aside(
    frame: Frame, extra: Sym | None, expression: Expr, name: Local | None
) -> tuple[Log, Sym | None]:
    """Its own log, and its value. `name` stands for `extra`, a loop's index or a call's result."""
    inner = frame.subframe(expression.span)
    inner.locals.update(inner.executor.bound_names)
    if name is not None and extra is not None:
        inner.locals[name] = extra
    with inner.executor.aside():
        end = inner.attempt(lambda: evaluate(inner, expression))
    return inner.finished_log(), end and end.value


def truth(log: Log, value: Sym | None) -> Term:
    """The evaluation neither stops nor ends in FALSE."""
    return not_(log.reaches(is_stop, TRUE if value is None else not_(as_term(value))))


def guessed(frame: Frame, loop: Stmt | None, extra: Sym | None, *, is_checked: bool) -> Term:
    """What inference wants checked or assumed here. A choice with no values marks the place."""
    executor = frame.executor
    if executor.settings.guess is None or frame.function is None:
        return TRUE
    point = Cutpoint(frame.function, loop, is_checked, partial(aside, frame, extra))
    guess = executor.settings.guess(point)
    frame.entries.append(Choice(frame.path, guess, ()))
    return guess
