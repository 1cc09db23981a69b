"""The text of a starter suite."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from verify.asl.outline import outline
from verify.core.effects import EffectAnalysis
from verify.core.nodes import Function
from verify.core.program import Program
from verify.pto.clauses import Clause

Stub = dict[str, str]  # a property's keys and values

_MOST_ACTIONS = 8
_TRIED_AT_ONCE = 6
_MOST_TRIED = 18
_WIDTH = 92


def own_functions(program: Program) -> list[Function]:
    """First those that a name alone picks out, then those that assert or index, and short ones."""
    declared = (each.name for source in program.sources for each in outline(source).subprograms)
    names = program.function_names()
    found = (program.function(key) for name in dict.fromkeys(declared) for key in names[name])

    def rank(function: Function) -> tuple[bool, bool, int]:
        text, is_plain = function.span.text, function.key == function.name
        has_checks = re.search(r"\bassert\b|\[", text)
        return bool(function.parameter_count) or not is_plain, not has_checks, len(text)

    return sorted((each for each in found if not each.is_library), key=rank)


def state_changers(program: Program, functions: Iterable[Function]) -> list[str]:
    effects = EffectAnalysis(program)
    keys = (each.key for each in functions if each.name != "main" and not each.parameter_count)
    return sorted(islice((key for key in keys if effects.of_function(key).writes), _MOST_ACTIONS))


def candidates(functions: Sequence[Function]) -> Iterator[list[Stub]]:
    """Batches of properties that need no knowledge of the spec, the more telling ones first."""
    tried = functions[:_MOST_TRIED]
    batches = [tried[at : at + _TRIED_AT_ONCE] for at in range(0, len(tried), _TRIED_AT_ONCE)]
    for batch in batches:
        yield [_stub(each, "never-fails", "safe") for each in batch]
    for batch in batches:
        yield [_stub(each, "can-complete", "call") | {"reachable": "TRUE"} for each in batch]


def _stub(function: Function, claim: str, key: str) -> Stub:
    words = re.findall(r"\w+", function.key)
    return {"id": "-".join([*words, claim]), key: function.key}


def _value(text: str) -> str:
    if re.fullmatch(r"[\w./][\w./-]*", text):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _item(stub: Stub) -> list[str]:
    lines = [f"{key}: {_value(value)}" for key, value in stub.items()]
    return [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]


def _prose(text: str) -> list[str]:
    """Behind two marks, so that it stays a comment when the stub around it is uncommented."""
    shown = "".join(c if c.isprintable() else " " for c in text)
    return [f"## {line}" for line in textwrap.wrap(shown, _WIDTH)]


def encoding_text(sources: Sequence[str], actions: Sequence[str]) -> str:
    lines = ["sources:", *(f"  - {_value(path)}" for path in sources)]
    if actions:
        lines += ["", *_prose("An invariant needs actions: the calls by which the state moves on.")]
        lines += ["# actions:", *(f"#   - call: {_value(key)}" for key in actions)]
    return "\n".join([*lines, ""])


def properties_text(
    encoding: str, holding: Sequence[Stub], failing: Sequence[Stub], clauses: Sequence[Clause]
) -> str:
    blocks = [_item(stub) for stub in holding]
    for stub in failing:
        advice = _prose("Some call of this fails. Uncomment it to see which, then add `requires`.")
        blocks.append([*advice, *(f"# {line}" for line in _item(stub))])
    for clause in clauses:
        stub = {"id": clause.id.lower(), "clause": clause.id, "call": "FUNCTION"}
        item = _item(stub | {"ensures": "EXPRESSION"})
        blocks.append([*_prose(clause.text), *(f"# {line}" for line in item)])
    body = "\n\n".join("\n".join(f"  {line}" for line in block) for block in blocks)
    return f"encoding: {_value(encoding)}\nproperties:\n{body}\n"
