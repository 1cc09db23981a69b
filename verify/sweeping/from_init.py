"""The errors that programs reach: sequences of calls of the entry points, after an `init`."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from verify import tuning
from verify.concrete import DynamicError, OutOfFuel
from verify.core.program import Program
from verify.counterexample.listing import decoders_for
from verify.counterexample.replay import Replayer
from verify.counterexample.scene import Scene
from verify.counterexample.trace import Trace
from verify.driver.libraries import LibraryStore
from verify.driver.obligation import Shown
from verify.driver.options import Options
from verify.errors import InputError
from verify.results import Kind
from verify.search.programs.campaign import Campaign
from verify.search.programs.runner import Coverage, Node
from verify.smt.budget import Budget, OutOfTime, OutOfWork
from verify.smt.portfolio import Portfolio
from verify.smt.selection import solver_named
from verify.suite.system import Action, Claim, System
from verify.sweeping.coverage import Tally
from verify.sweeping.evidence import Site, error_of, site_of
from verify.sweeping.findings import shown_errors


class _Late(Exception):
    """The whole run is about to end."""


def machine_of(program: Program, init: str, entries: Collection[str]) -> Replayer:
    """Raises InputError unless `init` completes."""
    function = program.function(init)
    if function.arguments:
        raise InputError("--init must name a function without arguments", function.span)
    actions = tuple(Action(program.function(key), None) for key in sorted(entries))
    replayer = Replayer(System(program, function, actions))
    try:
        replayer.machine.call(init, (), tuning.INIT_FUEL)
    except DynamicError as error:
        raise InputError(f"--init `{function.name}` fails: {error.message}", error.span) from None
    except OutOfFuel:
        raise InputError(f"--init `{function.name}` runs too long", function.span) from None
    return replayer


class ProgramSweep:
    def __init__(self, replayer: Replayer, budget: Budget, options: Options) -> None:
        """May raise Unsupported."""
        self._replayer, self._program, self._budget = replayer, replayer.system.program, budget
        self._libraries = LibraryStore(replayer.system, options)
        portfolio = Portfolio(solver_named(options.solver_name), budget, frozenset(options.without))
        self._campaign = Campaign(replayer, portfolio)
        self._tally = Tally(self._campaign, replayer)
        self._campaign.fuzzer.trials.on_step = self._note
        self._failing: dict[tuple[int, Site], Node] = {}  # by entry point
        now = time.monotonic()
        self._stops_at = now + (options.deadline - now) * tuning.PROGRAM_SHARE_OF_TIME

    def _place(self, node: Node) -> tuple[int, Site] | None:
        return (
            None if node.error is None else (node.word.action, site_of(self._program, node.error))
        )

    def _note(self, node: Node, coverage: Coverage) -> None:
        self._tally.note(node, coverage)
        if (place := self._place(node)) and node.length <= self._failing.get(place, node).length:
            self._failing[place] = node
        if time.monotonic() > self._stops_at:
            raise _Late

    def _search(self) -> str | None:
        """Why it was cut short, if it was."""
        try:
            self._campaign.run(self._libraries.read(), is_last_resort=True)
        except OutOfWork:
            return "raise --effort"
        except OutOfTime:
            return "raise --timeout"
        except _Late:
            return "raise --max-time"
        finally:
            self._libraries.add(self._campaign.library())
            self._budget.renew()
        return None

    def _scene(self, place: tuple[int, Site], node: Node) -> Iterator[Scene]:
        """Only if the replay fails in the same place."""
        with suppress(OutOfTime):
            node = self._campaign.shrunk(node, lambda each: self._place(each) == place)
        replayer, (*moves, last) = self._replayer, self._campaign.runner.moves_of(node)
        claim = Claim(Kind.SAFE, False, (self._program.function(last.action),))
        trace = Trace(moves=tuple(moves), arguments=last.arguments)
        replay = replayer.replay(claim, trace, decoders=decoders_for(replayer.system, claim))
        if replay.met and (error := error_of(replay)) and site_of(self._program, error) == place[1]:
            yield Scene(replayer, claim, replay)

    def run(self) -> list[Shown]:
        """For each entry point. The first has the coverage."""
        coverage = self._tally.coverage(self._search())
        found = []
        with self._budget.timing("counterexample"):
            for entry in range(len(self._replayer.system.actions)):
                own = (each for each in self._failing.items() if each[0][0] == entry)
                scenes = [scene for each in own for scene in self._scene(*each)]
                found.append(shown_errors(scenes, is_entry=True))
        return [replace(found[0], coverage=coverage), *found[1:]]
