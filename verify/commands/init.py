"""The text of a starter suite."""

from __future__ import annotations

import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from verify.asl.outline import outline
from verify.core.effects import EffectAnalysis
from verify.core.program import Program
from verify.pto.clauses import Clause
from verify.source import Source

Stub = dict[str, str]  # a property's keys and values

_MOST_ACTIONS = 8
_TRIED_AT_ONCE = 6
_MOST_TRIED = 18
_WIDTH = 92


def plain_functions(sources: Sequence[Source]) -> list[str]:
    """Those that a name alone picks out: first those that assert or index, the shortest first."""
    declared = [each for source in sources for each in outline(source).subprograms]
    counts = Counter(each.name for each in declared)
    plain = [each for each in declared if counts[each.name] == 1 and not each.is_accessor]
    plain.sort(key=lambda f: (not re.search(r"\bassert\b|\[", f.span.text), len(f.span.text)))
    return [each.name for each in plain]


def state_changers(program: Program, functions: Iterable[str]) -> list[str]:
    effects, keys = EffectAnalysis(program), program.function_names()
    writers = (name for name in functions if effects.of_function(keys[name][0]).writes)
    return sorted(islice((name for name in writers if name != "main"), _MOST_ACTIONS))


def candidates(functions: Sequence[str]) -> Iterator[list[Stub]]:
    """Batches of properties that need no knowledge of the spec, the more telling ones first."""
    tried = functions[:_MOST_TRIED]
    batches = [tried[at : at + _TRIED_AT_ONCE] for at in range(0, len(tried), _TRIED_AT_ONCE)]
    for batch in batches:
        yield [{"id": f"{name}-never-fails", "safe": name} for name in batch]
    for batch in batches:
        yield [{"id": f"{name}-can-complete", "call": name, "reachable": "TRUE"} for name in batch]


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
        lines += ["# actions:", *(f"#   - call: {name}" for name in actions)]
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
