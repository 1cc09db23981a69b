"""Loops: unrolled where that is exact and small, and otherwise cut or unrolled in part."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from verify import tuning
from verify.core.nodes import ErrorKind, For, Local, While
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import and_, not_
from verify.smt.rewrite import rebuild, transform
from verify.smt.tactics import Tactic
from verify.smt.terms import FALSE, TRUE, Term
from verify.symbolic.expressions import scalar
from verify.symbolic.frame import Frame
from verify.symbolic.loop_cut import Cut
from verify.symbolic.passes import Counted, Passes, Tested
from verify.symbolic.products import as_product
from verify.symbolic.quotients import Digits, as_division
from verify.symbolic.values import Sym, as_term

_INVARIANT_HINT = "give the loop an invariant under `loops:`"


def run_loop(frame: Frame, node: For | While, body: Callable[[], None]) -> None:
    passes: Passes
    history = [dict(frame.locals)]

    def noted() -> None:
        body()
        history.append(dict(frame.locals))

    if isinstance(node, For):
        first, last = scalar(frame, node.first), scalar(frame, node.last)
        limit = None if node.limit is None else scalar(frame, node.limit)
        passes = Counted(frame, node, noted, limit, first, last)
    else:
        limit = None if node.limit is None else scalar(frame, node.limit)
        passes = Tested(frame, node, noted, limit)
    executor = frame.executor
    depth = executor.settings.passes
    if depth is None and node in executor.settings.invariants:
        Cut(frame, passes, 0).run()
        return
    room = tuning.MAX_NESTED_PASSES // executor.enclosing_passes
    # A deeper search also affords more of the passes that are certain to run.
    certain = min(room, max(tuning.MAX_CERTAIN_PASSES, (depth or 0) ** 2))
    possible = min(room, tuning.MAX_POSSIBLE_PASSES)
    least, most = passes.bounds()
    if most <= (certain if least == most else possible):
        _unroll(frame, passes, 0, int(most))
        _recognise_arithmetic(frame, history)
        return
    done = _run_certain_passes(frame, passes, certain) if isinstance(node, While) else 0
    if done is None:
        _recognise_arithmetic(frame, history)
    elif depth is None or least > depth:
        executor.has_cut_bare_loop = True
        Cut(frame, passes, done).run()
    else:
        _unroll(frame, passes, done, done + depth)


def _recognise_arithmetic(frame: Frame, history: list[dict[Local, Sym]]) -> None:
    """`history` has the locals before the loop and after each pass."""
    is_long = len(history) > tuning.MIN_MULTIPLIER_STEPS
    if is_long and frame.executor.uses(Tactic.DIVIDER_RECOGNITION):
        _note_quotients(frame, history)
    if frame.executor.uses(Tactic.MULTIPLIER_RECOGNITION):
        _note_products(frame, history[0])


def _note_quotients(frame: Frame, history: list[dict[Local, Sym]]) -> None:
    before = {local: value for local, value in history[0].items() if isinstance(value, Term)}
    inputs = set(before.values())
    for local in (each for each in before if before[each].is_const):
        values = [value for own in history if isinstance(value := own.get(local), Term)]
        if equals := as_division(values, inputs):
            digits, done = Digits(inputs | {*equals.values()}), {x: x for x in inputs} | equals
            for other in before:
                if isinstance(last := frame.locals.get(other), Term):
                    new = transform(last, rebuild, done)
                    is_built = new.width and new is not last and last not in equals
                    frame.locals[other] = digits.joined(new) if is_built else new
            return


def _note_products(frame: Frame, before: dict[Local, Sym]) -> None:
    for local, first in before.items():
        last = frame.locals.get(local)
        if isinstance(first, Term) and isinstance(last, Term) and last.width:
            frame.locals[local] = as_product(first, last)


def _run_certain_passes(frame: Frame, passes: Passes, most: int) -> int | None:
    """Run while the test is a constant. Gives the passes made, or None if the loop has ended."""
    for done in range(most):
        start, mark = frame.point(), frame.mark()
        goes_on = passes.test(integer(done))
        if goes_on is FALSE:
            return None
        if goes_on is not TRUE:
            frame.rewind(start, mark)
            return done
        passes.run(integer(done))
        if frame.path is not start.path:
            # The body can leave early, so the number of passes depends on data after all.
            return done + 1
    return most


def _unroll(frame: Frame, passes: Passes, start: int, stop: int) -> None:
    executor = frame.executor
    enclosing = executor.enclosing_passes
    executor.enclosing_passes *= max(1, stop - start)
    try:
        running = TRUE
        for done in map(integer, range(start, stop + 1)):
            running = _goes_on(frame, passes, running, done)
            if running is FALSE:
                return
            if done.data < stop:
                frame.fork(running, lambda: passes.run(done), lambda: None)  # noqa: B023
    finally:
        executor.enclosing_passes = enclosing
    span = passes.node.span
    if passes.limit is not None and isinstance(passes.node, While):
        exhausted = and_(running, integers.within(passes.limit, -inf, stop))
        frame.require(not_(exhausted), ErrorKind.LOOP_LIMIT, span)
        if exhausted is running:
            return
    executor.is_exact = False
    frame.rely_on(not_(running), f"a loop can run more than {stop} times", span, _INVARIANT_HINT)


def _goes_on(frame: Frame, passes: Passes, running: Term, done: Term) -> Term:
    frame.executor.check_time()
    if isinstance(passes, Counted):
        return passes.test(done)
    return as_term(frame.fork(running, lambda: passes.test(done), lambda: FALSE))
