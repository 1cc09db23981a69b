"""How much of a specification a search for programs has reached."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from verify.core.nodes import Expr, Fail
from verify.counterexample.explain import as_json
from verify.counterexample.replay import Replayer
from verify.counterexample.slots import named_slots
from verify.results import FormCoverage, FunctionCoverage, Json, ProgramCoverage
from verify.search.programs.campaign import Campaign
from verify.search.programs.runner import Coverage, Form, Node


class Tally:
    def __init__(self, campaign: Campaign, replayer: Replayer) -> None:
        self._campaign, self._runner, self._replayer = campaign, campaign.runner, replayer
        self._steps = 0
        self._furthest: dict[tuple[Form, str | bool | None], tuple[tuple[int, ...], Node]] = {}

    def note(self, node: Node, coverage: Coverage) -> None:
        self._steps += 1
        for form in () if node.is_last else node.forms:
            merit = form in node.committed, len(coverage.get(form, ())), -node.length
            key = form, node.status
            if key not in self._furthest or merit > self._furthest[key][0]:
                self._furthest[key] = merit, node

    def _functions(self) -> Iterator[FunctionCoverage]:
        system, machine = self._runner.system, self._runner.machine
        entries = [action.function for action in system.actions]
        keys = system.effects.of_nodes(entries).calls | {each.key for each in entries}
        own = [key for key in sorted(keys) if not system.program.function(key).is_library]
        for key in own:
            machine.link(key)
        blocks, run = (
            defaultdict[str | None, set[object]](set),
            defaultdict[str | None, set[object]](set),
        )
        for number, (function, node) in enumerate(machine.sites):
            if not isinstance(node, Expr | Fail):  # A `case` has one for when nothing matches.
                blocks[function].add(node)
                if 2 * number + 1 in self._campaign.fuzzer.corpus.anywhere:
                    run[function].add(node)
        return (FunctionCoverage(key, len(blocks[key]), len(run[key])) for key in own)

    def _call(self, step: Node) -> tuple[str, dict[str, Json]]:
        function = self._runner.actions[step.word.action].function
        slots = named_slots(self._replayer, function.arguments, step.word.arguments)
        return function.name, {slot.name: as_json(slot) for slot in slots}

    def _forms(self) -> Iterator[FormCoverage]:
        decoders = self._runner.system.decoders
        for ((key, form), status), (_, node) in sorted(
            self._furthest.items(), key=lambda x: x[0][0]
        ):
            if form in decoders.names(key) or not decoders.names(key):
                result = {True: "TRUE", False: "FALSE"}[status] if type(status) is bool else status
                program = tuple(map(self._call, node.steps))
                yield FormCoverage(key, decoders.name(key, form), result, program)

    def coverage(self, cut_short: str | None) -> ProgramCoverage:
        system = self._runner.system
        counts = {key: len(system.decoders.names(key)) for key in sorted(self._runner.decoders)}
        assert system.init is not None
        functions, forms = tuple(self._functions()), tuple(self._forms())
        return ProgramCoverage(system.init.name, self._steps, functions, forms, counts, cut_short)
