"""Looking for a program that breaks a claim, or that reaches what it asks for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from verify import tuning
from verify.counterexample.replay import Replay
from verify.counterexample.shrink import shrunk
from verify.counterexample.trace import Goal, Move, Trace
from verify.kernel.theory import Conjecture
from verify.search.outcomes import Open, Witness
from verify.search.programs.campaign import Campaign
from verify.search.programs.drafts import Draft
from verify.search.programs.library import Library
from verify.search.programs.runner import Node, Word
from verify.search.programs.targets import Target
from verify.search.values import Values, constants_in
from verify.smt.budget import OutOfTime
from verify.smt.portfolio import Portfolio
from verify.suite.system import Action

_NONE_FOUND = "a search for programs found none"


class _Hit(Exception):
    def __init__(self, node: Node, replay: Replay) -> None:
        self.node, self.replay = node, replay


def _plainest(conjecture: Conjecture, lead: Trace) -> Trace:
    """Of a step that breaks the induction. The claim must go on holding before it."""
    replayer, claim = conjecture.replayer, conjecture.claim

    def breaks(trace: Trace) -> bool:
        return bool(replayer.replay(claim, trace, tuning.SHRINK_FUEL).met & Goal.DECISIVE)

    def is_breach(trace: Trace) -> bool:
        is_broken_before = claim.kind.is_about_states and breaks(replace(trace, moves=()))
        return not is_broken_before and breaks(trace)

    found = replayer.replay(claim, lead, tuning.SHRINK_FUEL)
    return shrunk(replayer, claim, found, is_breach) if found.met & Goal.DECISIVE else lead


class Refuter:
    def __init__(
        self, conjecture: Conjecture, portfolio: Portfolio, leads: Sequence[Trace]
    ) -> None:
        """`leads` break the claim from other states, or by a direct call. May raise Unsupported."""
        self._conjecture, self._budget = conjecture, portfolio.budget
        replayer, claim = self._replayer, self._claim = conjecture.replayer, conjecture.claim
        steps = [each.function for each in replayer.system.actions if each.requires is None]
        own = () if claim.inside else claim.functions[:1]
        extra = [Action(function, None) for function in own if function not in steps]
        leads = [_plainest(conjecture, x) if x.start and x.moves else x for x in leads]
        self.campaign = Campaign(replayer, portfolio, extra, leads)
        self._hints = [self._as_program(each) for each in leads]
        # A program that has gone stale has no call that is known to break the claim.
        breaking = (x for x in leads if claim.functions or x.start is not None)
        ends = [move for each in breaking for move in self._as_program(each).moves[-1:]]
        for number, action in enumerate(self.campaign.runner.actions):
            calls = (move.arguments for move in ends if move.action == action.function.key)
            self.campaign.fuzzer.stages.last_calls += (Draft(Word(number, each)) for each in calls)
        shapes = [replayer.shape(each.type, {}) for each in claim.bound]
        pick = Values(Random(0), constants_in(claim.expressions)).any
        self._target = Target(self.campaign.runner, claim, shapes, pick)
        self.campaign.fuzzer.trials.on_step = lambda node, _: self._look_at(node)

    def _as_program(self, lead: Trace) -> Trace:
        calls = (Move(function.key, lead.arguments) for function in self._claim.functions[:1])
        return Trace(moves=(*lead.moves, *calls))

    def _confirmed(self, node: Node) -> Replay | None:
        claim, moves = self._claim, self.campaign.runner.moves_of(node)
        trace = Trace(moves=moves, bound=node.breaks or ())
        if claim.functions and claim.inside is None:
            trace = replace(trace, moves=moves[:-1], arguments=moves[-1].arguments)
        if not self._budget.allows(len(trace.moves)):
            return None
        replay = self._replayer.replay(claim, trace, asks_bodies=True)
        return replay if replay.met & Goal.DECISIVE else None

    def _look_at(self, node: Node) -> None:
        if node.breaks is not None:
            if replay := self._confirmed(node):
                raise _Hit(node, replay)
            self._budget.spend(tuning.RUN_PRICE * node.length)

    def _shrunk(self, hit: _Hit) -> Replay:
        assert hit.node.breaks is not None
        self._budget.renew()
        self._target.bounds = [hit.node.breaks]
        try:
            node = self.campaign.shrunk(hit.node, lambda each: each.breaks is not None)
        except OutOfTime:
            return hit.replay
        return self._confirmed(node) or hit.replay

    def search(self, library: Library, *, is_last_resort: bool = False) -> Witness | Open:
        runner = self.campaign.runner
        try:
            self._target.judge_start()
            self._look_at(runner.root)
            self.campaign.run(library, self._hints, is_last_resort=is_last_resort)
        except _Hit as hit:
            return Witness(self._shrunk(hit))
        except OutOfTime as limit:
            return Open(_NONE_FOUND, is_late=Open.behind(limit).is_late)
        finally:
            self._conjecture.footprint.bodies.update(
                filter(None, (x.function for x in runner.machine.sites))
            )
        return Open(_NONE_FOUND)
