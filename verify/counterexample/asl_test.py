"""A trace as an ASL program with one `main`, which any ASL interpreter can run beside the model."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace

from verify.concrete.entry import TEST_MAIN
from verify.core.nodes import Function, LocalRef, Unchanged
from verify.core.walk import walk
from verify.counterexample.asl_statements import Statements, call_statement
from verify.counterexample.contract_text import ContractText, at_one_index
from verify.counterexample.findings import compared_differences
from verify.counterexample.listing import form_of
from verify.counterexample.local_names import LocalNames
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
_SECOND_MAIN_NOTE = (
    "The specification has a `main`, so this test runs as an initial value. pto-verify ends there,"
    " and any other interpreter goes on to that `main`."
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


def _function(name: str, body: Sequence[str]) -> list[str]:
    return [f"func {name}() => integer", "begin", *_indented(body), "end;"]


class TestWriter:
    __test__ = False

    def __init__(self, scene: Scene) -> None:
        self._scene, claim = scene, scene.claim
        self._program = scene.replayer.system.program
        inputs = (local.name for local in (*claim.parameters, *claim.bound))
        self._names = LocalNames(self._program.declares, inputs)
        self.result = self._names.fresh("result")
        self._statements = Statements(self._names)
        self._contract = ContractText(scene, self._names, self.result)

    def text(self, heading: Sequence[str]) -> str:
        inside = self._scene.claim.inside
        body = self._around_last_step() if inside else [*self.setup(), *self._check()]
        return self.program_text([*heading, *self._contract.notes], body)

    def program_text(self, heading: Sequence[str], body: Sequence[str]) -> str:
        code = _function("main", [*body, "return 0;"])
        if self._has_main():
            heading = [*heading, _SECOND_MAIN_NOTE]
            code = [
                *_function("pto_verify_test", [*body, "return 0;"]),
                "var pto_verify_status: integer = pto_verify_test();",
                *_function(TEST_MAIN, ["return pto_verify_status;"]),
            ]
        notes = [line for paragraph in heading for line in comment(paragraph)]
        return "\n".join([*notes, *code, ""])

    def _has_main(self) -> bool:
        keys = self._program.function_names().get("main", ())
        return any(not self._program.function(key).arguments for key in keys)

    def _asserted(self, condition: str, what: str) -> list[str]:
        # A contract may call a function that is not declared `readonly`, which `assert` may not.
        name = self._names.fresh(f"contract_{what}")
        return [f"let {name} = {condition};", f"assert {name};"]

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
        declare, name = self._statements.declaration, self._names.of_input
        return [line for slot in slots for line in _packed(declare(name(slot.name), slot))]

    def _move(self, run: Run, number: int) -> list[str]:
        lines, arguments = [], []
        for slot in named_slots(self._scene.replayer, run.function.arguments, run.arguments):
            if slot.shape.parts:
                arguments.append(self._names.fresh(f"{slot.name}_{number}"))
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
        contract = self._contract = ContractText(outer, self._names, self.result)
        asserted = self._asserted(contract.text(claim.condition), "holds")
        used = {node.local for node in walk([claim.condition]) if isinstance(node, LocalRef)}
        known = scene.replay.bindings
        slots = zip(known, named_slots(scene.replayer, [*known], [*known.values()]), strict=True)
        if inputs := self._declarations(slot for local, slot in slots if local in used):
            contract.notes[_INNER_NOTE.format(inner.function.name)] = None
        return [*lines, *inputs, *contract.saved, *last, *asserted]

    def call(self, function: Function, result: str) -> str:
        claim, values = self._scene.claim, self._scene.replay.trace.arguments
        arguments = [self._names.of_input(local.name) for local in claim.parameters]
        arguments[: function.parameter_count] = map(str, values[: function.parameter_count])
        return call_statement(function, arguments, result)

    def _check(self) -> list[str]:
        claim, contract = self._scene.claim, self._contract
        guard = None if claim.requires is None else contract.text(claim.requires, earlier=True)
        if claim.functions and not self._scene.calls:
            return self._asserted(str(guard), "applies")  # It is `requires` itself that fails.
        if claim.kind is Kind.SAME:
            lines = self._comparison()
        else:
            asserted = (
                self._asserted(contract.text(claim.condition), "holds") if claim.condition else []
            )
            target = f"let {self.result} =" if asserted else "- ="
            calls = [self.call(run.function, target) + self._form(run) for run in self._scene.calls]
            lines = [*contract.saved, *calls, *asserted]
        if guard is None:
            return lines
        if claim.kind.is_reachability:
            return [*self._asserted(guard, "applies"), *lines]
        return [f"if {guard} then", *_indented(lines), "end;"]

    def _comparison(self) -> list[str]:
        scene = self._scene
        first, second = scene.calls
        # Once it is mended, the first may write what only the second does now.
        written = (scene.changed_globals(run.before, run.after) for run in (first, second))
        changed = dict.fromkeys(name for names in written for name in names)
        fresh, first_result = self._names.fresh, self._names.fresh("first_result")
        saved = {name: fresh(f"saved_{name}") for name in changed}

        def places(result: str) -> list[str]:
            found = [] if first.error or second.error else compared_differences(scene, result)
            return [at_one_index(each.path) for each in found[:_MOST_COMPARED]]

        kept = {fresh(f"first_{n}"): place for n, place in enumerate(places(first_result), 1)}
        return [
            *(f"let {copy} = {name};" for name, copy in saved.items()),
            self.call(first.function, f"let {first_result} ="),
            *(f"let {name} = {place};" for name, place in kept.items()),
            *(f"{name} = {copy};" for name, copy in saved.items()),
            self.call(second.function, f"let {self.result} ="),
            *(f"assert {x} == {name};" for x, name in zip(places(self.result), kept, strict=True)),
        ]
