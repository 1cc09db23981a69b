"""A trace as an ASL program with one `main`, which any ASL interpreter can run beside the model."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace

from verify.core.nodes import Function, LocalRef, Unchanged
from verify.core.walk import walk
from verify.counterexample.asl_statements import Statements, call_statement
from verify.counterexample.contract_text import ContractText, at_one_index
from verify.counterexample.findings import compared_differences
from verify.counterexample.listing import form_of
from verify.counterexample.notation import typed_literal
from verify.counterexample.replay import Run
from verify.counterexample.scene import Scene
from verify.counterexample.slots import Slot, named_slots, start_slots
from verify.results import Kind

_WIDTH = 92
_INDENT = "    "
_MOST_COMPARED = 4
_INNER_NOTE = "The values that it declares are those of the call of {} inside the last step."
_UNSEEN_NOTE = (
    "The call of {} inside the last step breaks the contract. A test cannot see that from outside"
    " the step, so this one passes all the same."
)


def comment(text: str) -> list[str]:
    printable = "".join(c if " " <= c <= "~" else " " if c.isspace() else "?" for c in text)
    return [f"// {line}" for line in textwrap.wrap(printable, _WIDTH)]


def _packed(statements: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for statement in statements:
        if lines and len(lines[-1]) + len(statement) < _WIDTH:
            lines[-1] += f" {statement}"
        else:
            lines.append(statement)
    return lines


def _indented(lines: Iterable[str]) -> list[str]:
    return [_INDENT + part if part else "" for line in lines for part in line.split("\n")]


def _asserted(condition: str, name: str) -> list[str]:
    # A contract may call a function that is not declared `readonly`, which `assert` may not.
    return [f"let contract_{name} = {condition};", f"assert contract_{name};"]


def program_text(heading: Sequence[str], body: Sequence[str]) -> str:
    notes = [line for paragraph in heading for line in comment(paragraph)]
    main = ["func main() => integer", "begin", *_indented([*body, "return 0;"]), "end;"]
    return "\n".join([*notes, *main, ""])


class TestWriter:
    __test__ = False

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._statements = Statements()
        self._contract = ContractText(scene)

    def text(self, heading: Sequence[str]) -> str:
        inside = self._scene.claim.inside
        body = self._around_last_step() if inside else [*self.setup(), *self._check()]
        return program_text([*heading, *self._contract.notes], body)

    def setup(self) -> list[str]:
        """Everything up to the claim's own call, with its inputs under their own names."""
        return [*self._start(), *(x for move in self._moves() for x in move), *self._inputs()]

    def _start(self) -> list[str]:
        replayer, trace = self._scene.replayer, self._scene.replay.trace
        starting = start_slots(replayer, trace)
        lines = _packed(
            s for slot in starting for s in self._statements.assignments(slot.name, slot)
        )
        if trace.start is None and replayer.system.init is not None:
            lines.append(call_statement(replayer.system.init, ()))
        return lines

    def _moves(self) -> list[list[str]]:
        return [self._move(run, number) for number, run in enumerate(self._scene.moves, 1)]

    def _inputs(self) -> list[str]:
        replayer, claim, trace = self._scene.replayer, self._scene.claim, self._scene.replay.trace
        slots = named_slots(replayer, claim.parameters, trace.arguments)
        return self._declarations([*slots, *named_slots(replayer, claim.bound, trace.bound)])

    def _declarations(self, slots: Iterable[Slot]) -> list[str]:
        return [x for slot in slots for x in _packed(self._statements.declaration(slot.name, slot))]

    def _move(self, run: Run, number: int) -> list[str]:
        lines, arguments = [], []
        for slot in named_slots(self._scene.replayer, run.function.arguments, run.arguments):
            if slot.shape.parts:
                arguments.append(f"{slot.name}_{number}")
                lines += _packed(self._statements.declaration(arguments[-1], slot))
            else:
                arguments.append(typed_literal(slot.value, slot.shape))
        call, form = call_statement(run.function, arguments), self._form(run)
        return [*lines, call + form] if form else [*lines, call, ""]

    def _form(self, run: Run) -> str:
        form = form_of(self._scene.replayer.system, run)
        return f"  {' '.join(comment(form))}" if form else ""

    def _around_last_step(self) -> list[str]:
        """A test sees no call inside a step, so it asks the same of the step as a whole."""
        scene, (*lead_in, last) = self._scene, self._moves()
        claim, step, inner = scene.claim, scene.moves[-1], scene.calls[0]
        lines = [*self._start(), *(line for move in lead_in for line in move)]
        whole = replace(inner, before=step.before, after=step.after)
        outer = replace(scene, replay=replace(scene.replay, runs=[*scene.moves, whole]))
        if step.error is not None:
            return [*lines, *last]
        system = scene.replayer.system
        reads = system.effects.of_nodes(filter(None, [claim.condition])).reads
        is_of_state = any(system.program.globals[name].mutable for name in reads) or any(
            isinstance(node, Unchanged) for node in walk(filter(None, [claim.condition]))
        )
        # One that is about the call's values alone would go on failing once it is mended.
        if claim.condition is None or not is_of_state or outer.value(claim.condition) is not False:
            self._contract.notes[_UNSEEN_NOTE.format(inner.function.name)] = None
            return [*lines, *last]
        contract = self._contract = ContractText(outer)
        asserted = _asserted(contract.text(claim.condition), "holds")
        used = {node.local for node in walk([claim.condition]) if isinstance(node, LocalRef)}
        known = scene.replay.bindings
        slots = zip(known, named_slots(scene.replayer, [*known], [*known.values()]), strict=True)
        if inputs := self._declarations(slot for local, slot in slots if local in used):
            contract.notes[_INNER_NOTE.format(inner.function.name)] = None
        return [*lines, *inputs, *contract.saved, *last, *asserted]

    def call(self, function: Function, result: str) -> str:
        claim, values = self._scene.claim, self._scene.replay.trace.arguments
        arguments = [local.name for local in claim.parameters]
        arguments[: function.parameter_count] = map(str, values[: function.parameter_count])
        return call_statement(function, arguments, result)

    def _check(self) -> list[str]:
        claim, contract = self._scene.claim, self._contract
        guard = None if claim.requires is None else contract.text(claim.requires, earlier=True)
        if claim.functions and not self._scene.calls:
            return _asserted(str(guard), "applies")  # It is `requires` itself that fails.
        if claim.kind is Kind.SAME:
            lines = self._comparison()
        else:
            asserted = _asserted(contract.text(claim.condition), "holds") if claim.condition else []
            # With no condition, `result` may be a parameter's name.
            target = "let result =" if asserted else "- ="
            calls = [self.call(run.function, target) + self._form(run) for run in self._scene.calls]
            lines = [*contract.saved, *calls, *asserted]
        if guard is None:
            return lines
        if claim.kind.is_reachability:
            return [*_asserted(guard, "applies"), *lines]
        return [f"if {guard} then", *_indented(lines), "end;"]

    def _comparison(self) -> list[str]:
        scene = self._scene
        first, second = scene.calls
        # Once it is mended, the first may write what only the second does now.
        written = (scene.changed_globals(run.before, run.after) for run in (first, second))
        changed = dict.fromkeys(name for names in written for name in names)
        places = []
        if first.error is None and second.error is None:
            places = [at_one_index(d.path) for d in compared_differences(scene)[:_MOST_COMPARED]]
        kept = [
            place.replace("result", "first_result", place.startswith("result")) for place in places
        ]
        return [
            *(f"let saved_{name} = {name};" for name in changed),
            self.call(first.function, "let first_result ="),
            *(f"let first_{number} = {place};" for number, place in enumerate(kept, 1)),
            *(f"{name} = saved_{name};" for name in changed),
            self.call(second.function, "let result ="),
            *(f"assert {place} == first_{number};" for number, place in enumerate(places, 1)),
        ]
