"""The theory of two revisions: that a function behaves alike in both."""

from __future__ import annotations

from collections.abc import Iterator, Set

from verify.concrete import DynamicError
from verify.core.shapes import base_value, fits
from verify.counterexample.replay import Replayer
from verify.equivalence import renaming
from verify.equivalence.joint_program import JointProgram, old_key
from verify.equivalence.revisions import Revisions
from verify.kernel.theorem import Name, Relation, Role, Ruling, Theorem
from verify.kernel.theory import Conjecture, Rejected, Theory
from verify.results import Assumption, Basis, Kind
from verify.suite.system import Claim, System


def _declare_within_start_types(replayer: Replayer) -> None:
    """A trace leaves unnamed variables as declared, so those must be values of both revisions."""
    machine = replayer.machine
    for name, type_ in replayer.system.start_types.items():
        if not fits(machine.read(name), shape := replayer.shape(type_, {})):
            machine.write(name, base_value(shape))
    replayer.declared = machine.snapshot()


class RevisionTheory(Theory):
    def __init__(self, revisions: Revisions) -> None:
        super().__init__()
        self._revisions = revisions

    def _interchangeable(self, key: str, given: Set[Name]) -> list[str]:
        """The callees whose revisions may stand in for each other, once they are proved alike."""
        revisions = self._revisions
        if revisions.may_leave_range(key):
            return []
        offered = revisions.callees(key) & {
            each.subject for each in given if each.role is Role.SAME
        }
        # A caller could tell two exceptions apart, or two depths of recursion.
        return sorted(
            callee
            for callee in offered
            if callee not in revisions.callees(callee)
            and not revisions.throws(callee)
            # The old revision could give it a label that its proof left out.
            and not any(growth.loses for growth in revisions.growths_behind(callee))
        )

    def conjecture(self, name: Name, given: Set[Name]) -> Conjecture:
        key, revisions = name.subject, self._revisions
        if revisions.has_new_signature(key):
            raise Rejected("its signature has changed")
        if (obstacle := revisions.obstacle(key)) is not None:
            raise Rejected(obstacle)
        program = JointProgram(revisions, alike := self._interchangeable(key, given))
        system = System(program, start_types=program.start_types)
        functions = program.function(old_key(key)), program.function(key)
        claim = Claim(Kind.SAME, True, functions, widths=name.widths, inputs=program.inputs(key))
        try:
            replayer = Replayer(system)
        except DynamicError as error:
            reason = f"a global's initial value fails: {error.message}, at {error.span}"
            raise Rejected(reason) from None
        _declare_within_start_types(replayer)
        return Conjecture(replayer, claim, needs=tuple(Name(Role.SAME, each) for each in alike))

    def by_congruence(self, name: Name, given: Set[Name]) -> Theorem | None:
        """The rule for a function whose own text has not changed."""
        function = renaming.Name(name.subject, is_function=True)
        if function not in self._revisions.affected:
            return Theorem(name, Relation.HOLDS, remark="nothing that it uses has changed")
        alike = self._interchangeable(name.subject, given)
        if function in self._revisions.affected_without(alike):
            return None
        needs = tuple(Name(Role.SAME, each) for each in alike)
        remark = "its code is the same, and its callees are proved alike"
        return Theorem(name, Relation.HOLDS, needs, remark=remark)

    def ruling(self, name: Name) -> Ruling | None:
        function = self._revisions.new.function(name.subject)
        return self.ledger.for_function(name, function, self.assumptions(name))

    def assumptions(self, name: Name) -> Iterator[Assumption]:
        for config, values in self._revisions.config_behind(name.subject).items():
            old, new = values[0], values[-1]
            text = old if old == new else f"{old} in the old revision, and {new} in the new"
            yield Assumption(Basis.CONFIG, config, f"config {config} = {text}")
        for growth in self._revisions.growths_behind(name.subject):
            text = f"for the values that both revisions have: {growth.text}"
            yield Assumption(Basis.SHARED_VALUES, growth.text.partition(" ")[0], text)
