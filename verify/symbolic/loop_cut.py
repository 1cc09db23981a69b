"""Cutting a loop: one pass, from a state in which the leaves that passes change are forgotten.

That pass stands for every pass, and the same state for the one in which the loop ends.
Invariants are checked on entry and after the pass, and only then assumed.
"""

from __future__ import annotations

from verify import tuning
from verify.core.annotations import LoopInvariant
from verify.core.effects import root_of
from verify.core.nodes import Assign, Local, LocalRef
from verify.core.shapes import Shape
from verify.core.walk import walk
from verify.smt import bitvectors, integers
from verify.smt.integers import integer
from verify.smt.logic import and_, eq, implies, not_, or_
from verify.smt.tactics import Tactic
from verify.smt.terms import FALSE, INT, TRUE, Op, Term, postorder
from verify.symbolic.annotations import aside, guessed, truth
from verify.symbolic.changes import Change, changed, forget, union
from verify.symbolic.expressions import loose_shape
from verify.symbolic.frame import Frame, Halt, Mark, Point
from verify.symbolic.ghosts import is_ghost, later_ghost
from verify.symbolic.keys import Key, Role
from verify.symbolic.lockstep import CutLoop, Forgotten, Side, agree, counterparts
from verify.symbolic.log import Assumption, Gap, Log, Nested, is_gap, is_stop
from verify.symbolic.passes import Counted, Passes
from verify.symbolic.premises import Resolver
from verify.symbolic.recurrences import Carried, Recurrence
from verify.symbolic.unknowns import leaf
from verify.symbolic.values import Sym, Unsupported, as_term, merge

Variable = Local | str  # a string names a global

_HINT = "strengthen the invariant, or mend the loop"


def _stride(before: Term, after: Term) -> Term | None:
    # Where a pass completes, every check that narrowed the value has passed.
    while after.op is Op.NARROW:
        after = after.args[1]
    if after.op in (Op.ADD, Op.BV_ADD) and before in after.args:
        return after.args[after.args[0] is before]
    return None


def _advanced(initial: Term, stride: Term, passes: Term) -> Term:
    if initial.sort is INT:
        return integers.add(initial, integers.mul(stride, passes))
    return bitvectors.add(initial, bitvectors.mul(stride, integers.to_bits(passes, initial.width)))


class Cut:
    def __init__(self, frame: Frame, passes: Passes, start: int) -> None:
        """`start` passes have been made already."""
        self._frame, self._passes, self._start = frame, passes, start
        self._name = frame.executor.fresh("loop")
        self._entry = frame.point()
        self._declared = frame.executor.settings.invariants.get(passes.node, ())
        targets = (root_of(n.target) for n in walk(passes.node.body) if isinstance(n, Assign))
        assigned = {target.local for target in targets if isinstance(target, LocalRef)}
        self._assigned = [local for local in frame.locals if local in assigned]
        self._changes: dict[Variable, Change] = {}
        self._strides: dict[Variable, Term] = {}  # what each pass adds to a counter
        self._shapes: dict[Variable, tuple[str, Shape[Term]]] = {}
        self._side = frame.executor.pairing.side
        self._borrowed: dict[Variable, Forgotten] = {}  # from the loop that this is paired with
        self._is_settled = False  # all that it changes is known
        self._end: Point | None = None  # of the last pass that was encoded
        self._goes_round = FALSE
        self._recurs = frame.executor.settings.recurrences

    def run(self) -> None:
        frame, passes, start = self._frame, self._passes, self._start
        frame.executor.is_exact = False
        self._check_invariants(integer(start), "on entry")
        done = leaf(self._name / Role.PASSES, INT, (), start, max(start, passes.bounds()[1]))
        if passes.limit is not None:
            # Any later pass is behind one that has failed.
            frame.assume(integers.le(done, integers.maximum(passes.limit, integer(start))))
        mark, pairing = frame.mark(), frame.executor.pairing
        known = len(pairing.unpaired)
        # Borrowed symbols are old, and would pass for fixed, so nothing is paired while exploring.
        exploring = pairing.on(None if self._side is Side.SECOND else self._side)
        with exploring, frame.executor.cutting(self._name) as nest:
            for _ in range(tuning.MAX_CUT_ROUNDS):
                frame.rewind(self._entry, mark)
                del pairing.unpaired[known:]
                if self._try_round(done):
                    break
            else:
                frame.rewind(self._entry, mark)
                raise Unsupported("a loop whose changes cannot be pinned down")
        self._is_settled = True
        if self._recurs:
            frame.executor.recurrences[self._name] = self._recurrence(done, nest)
        function = frame.function.name if frame.function else ""
        if self._side is Side.FIRST:
            variables = tuple(self._forgotten().values())
            own = CutLoop(passes.node, function, start, done, self._goes_round, variables)
            pairing.add(own)
        elif self._side and (partner := pairing.partner_for(passes.node, function, start)):
            self._follow(partner, mark)
        if frame.path is FALSE:
            raise Halt

    def _recurrence(self, done: Term, nest: Key) -> Recurrence:
        passes = self._passes
        variables = {
            own.symbol: Carried(own.shape, self._value(self._entry, variable), own.at_end)
            for variable, own in self._forgotten().items()
        }
        first, trips = (passes.first, passes.trips) if isinstance(passes, Counted) else (None, None)
        return Recurrence(
            self._name,
            passes.node,
            self._start,
            done,
            self._goes_round,
            variables,
            first,
            trips,
            nest,
        )

    def _forgotten(self) -> dict[Variable, Forgotten]:
        end, found = self._end, {}
        for variable, change in self._changes.items():
            is_plain = not (isinstance(variable, str) and is_ghost(variable))
            if end and is_plain and variable not in self._strides and self._is_in(end, variable):
                label, whole = self._declaration(variable)
                at_end = self._value(end, variable)
                found[variable] = Forgotten(label, self._symbol(variable), change, whole, at_end)
        return found

    def _follow(self, partner: CutLoop, mark: Mark) -> None:
        """Encode the loop again, in step with its partner."""
        frame, own = self._frame, self._forgotten()
        pairs = counterparts(list(own.values()), partner)
        self._borrowed = {list(own)[position]: theirs for position, theirs in pairs.items()}
        frame.rewind(self._entry, mark)
        # It comes first, so that a failure in only one of the passes cannot hide it.
        gap = Gap(frame.path, "two loops are not shown to keep in step", self._passes.node.span)
        frame.entries.append(gap)
        self._try_round(partner.done)
        in_step, end = eq(self._goes_round, partner.goes_round), self._end
        if end is not None:
            ends = [(self._value(end, v), theirs) for v, theirs in self._borrowed.items()]
            in_step = and_(in_step, implies(self._goes_round, agree(frame.executor.equality, ends)))
        gap.condition = and_(gap.condition, not_(in_step))

    def _try_round(self, done: Term) -> bool:
        """Encode the loop with what is known to change; false if the pass showed more."""
        frame, passes = self._frame, self._passes
        first_entry = len(frame.entries)
        if isinstance(passes, Counted):
            goes_on, after_test, mark = passes.test(done), self._entry, frame.mark()
            frame.path = and_(frame.path, goes_on)
            head = self._go_to_head(done)
        else:
            head = self._go_to_head(done)
            goes_on = passes.test(done)
            after_test, mark = frame.point(), frame.mark()
            frame.path = and_(frame.path, goes_on)
        end = self._end = frame.attempt(lambda: self._one_pass(done))
        if (
            end
            and not self._is_settled
            and (self._note_changes(head, end) or self._find_strides(head, end))
        ):
            return False
        if self._side is not None or self._recurs:
            log = Log(tuple(frame.entries[first_entry:]))
            is_clean = and_(log.passes(), not_(log.stops(is_stop)))
            self._goes_round = FALSE if end is None else and_(end.path, is_clean)
        frame.resume(after_test)
        if frame.mark()[1:] == mark[1:]:
            # No pass leaves early, so what follows the loop does not depend on the pass at all.
            inside = Log(tuple(frame.entries[mark.entries :]))
            frame.entries[mark.entries :] = [Nested(TRUE, inside, aside=True)]
            if self._recurs or not isinstance(passes, Counted):
                frame.assume(not_(goes_on))
        else:
            if end is not None:
                frame.entries.append(Assumption(not_(end.path)))
            frame.path = and_(frame.path, not_(goes_on))
        if isinstance(passes, Counted):
            if passes.limit is not None:
                frame.assume(integers.le(passes.trips, integers.maximum(passes.limit, integer(0))))
            self._go_to_head(passes.trips)
        if goes_on is TRUE:
            frame.path = FALSE
        return True

    def _value(self, point: Point, variable: Variable) -> Sym:
        if isinstance(variable, Local):
            return point.locals[variable]
        return self._frame.global_at(point, variable)

    def _go_to_head(self, done: Term) -> Point:
        """The state after `done` passes, as far as it is known."""
        frame = self._frame
        for variable in self._changes:
            value = self._value_after(done, variable)
            if isinstance(variable, Local):
                frame.locals[variable] = value
            else:
                frame.write(variable, value)
        for invariant in self._declared:
            # It was checked on other terms, such as constants, which may have met no gap.
            log, holds = self._evaluated(invariant, done)
            frame.assume(or_(log.stops(is_gap), holds))
        frame.assume(self._guessed(done, is_checked=False))
        return frame.point()

    def _is_in(self, point: Point, variable: Variable) -> bool:
        return isinstance(variable, str) or variable in point.locals

    def _declaration(self, variable: Variable) -> tuple[str, Shape[Term]]:
        if variable not in self._shapes:
            globals_ = self._frame.executor.program.globals
            declared = variable if isinstance(variable, Local) else globals_[variable]
            self._shapes[variable] = declared.name, loose_shape(self._frame, declared.type)
        return self._shapes[variable]

    def _symbol(self, variable: Variable) -> Key:
        if variable in self._borrowed:
            return self._borrowed[variable].symbol
        label = variable if isinstance(variable, str) else variable.name
        return self._name / list(self._changes).index(variable) / label

    def _value_after(self, done: Term, variable: Variable) -> Sym:
        initial = self._value(self._entry, variable)
        if variable in self._strides:
            passes = integers.add(done, integer(-self._start))
            return _advanced(as_term(initial), self._strides[variable], passes)
        later: Sym
        # Paired loops share these values pass by pass, and a recurrence speaks of several passes.
        args = (done,) if self._recurs or self._side is not None else ()
        if isinstance(variable, str) and is_ghost(variable):
            later = later_ghost(
                as_term(initial), self._symbol(variable), args if self._recurs else ()
            )
        else:
            whole = self._declaration(variable)[1]
            later = forget(initial, self._changes[variable], whole, self._symbol(variable), args)
        return merge(eq(done, integer(self._start)), initial, later)

    def _index(self, done: Term) -> Term | None:
        return self._passes.index(done) if isinstance(self._passes, Counted) else None

    def _evaluated(self, invariant: LoopInvariant, done: Term) -> tuple[Log, Term]:
        """The log of its evaluation, and whether that ends in TRUE."""
        log, value = aside(self._frame, self._index(done), invariant.expression, invariant.index)
        return log, truth(log, value)

    def _guessed(self, done: Term, *, is_checked: bool) -> Term:
        return guessed(self._frame, self._passes.node, self._index(done), is_checked=is_checked)

    def _check_invariants(self, done: Term, when: str) -> None:
        reason = f"a loop invariant is not shown to hold {when}"
        self._frame.rely_on(self._guessed(done, is_checked=True), reason, self._passes.node.span)
        for invariant in self._declared:
            holds = self._evaluated(invariant, done)[1]
            self._frame.rely_on(holds, reason, invariant.expression.span, _HINT)

    def _one_pass(self, done: Term) -> None:
        frame, exits = self._frame, self._frame.mark()[1:]
        self._passes.run(done)
        if frame.mark()[1:] != exits:  # What only a pass that leaves has written is not forgotten.
            resolved = Resolver(frame.path).resolved
            frame.writes = {name: resolved(value) for name, value in frame.writes.items()}
        self._check_invariants(integers.add(done, integer(1)), "after a pass")

    def _is_fixed(self, term: Term) -> bool:
        """Whether the term is the same in every pass."""
        symbols = (part for part in postorder([term]) if part.op is Op.SYMBOL)
        return all(symbol.data.age < self._name.age for symbol in symbols)

    def _note_changes(self, head: Point, end: Point) -> bool:
        """Whether the pass changed anything that was not yet forgotten."""
        known = dict(self._changes)
        variables: list[Variable] = [local for local in self._assigned if local in end.locals]
        for variable in [*variables, *end.writes]:
            values = self._value(head, variable), self._value(end, variable)
            if (change := changed(*values, self._is_fixed)) is not None:
                self._changes[variable] = union(known.get(variable), change)
        return self._changes != known

    def _find_strides(self, head: Point, end: Point) -> bool:
        """Whether there are counters that had not been found, which have closed forms."""
        if not self._frame.executor.uses(Tactic.LOOP_ACCELERATION):
            return False
        known = len(self._strides)
        for variable in self._changes:
            if not self._is_in(end, variable) or variable in self._strides:
                continue
            before, after = self._value(head, variable), self._value(end, variable)
            if isinstance(before, Term) and isinstance(after, Term):
                stride = _stride(before, after)
                if stride is not None and self._is_fixed(stride):
                    self._strides[variable] = stride
        return len(self._strides) > known
