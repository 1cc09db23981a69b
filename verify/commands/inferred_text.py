"""What a proof inferred, as ASL expressions and as lines that a user can paste into the suite."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import yaml

from verify.kernel.certificate import Inferred
from verify.results import Result


def _entries(inferred: Inferred, id_: str) -> Iterator[tuple[str, object]]:
    if texts := inferred.invariants:
        whole = " && ".join(f"({each})" for each in texts) if texts[1:] else texts[0]
        forall = {"forall": dict(inferred.forall)} if inferred.forall else {}
        yield "as a property of its own", [{"id": f"{id_}-lemma", **forall, "invariant": whole}]
    if inferred.loops:
        loops = [
            {"function": each.function, "number": each.number, "invariant": each.invariant}
            for each in inferred.loops
        ]
        yield "in the property", {"loops": loops}
    if calls := {
        each.function: {"ensures": each.ensures} for each in inferred.calls if each.ensures
    }:
        yield "in the encoding", {"abstract": calls}


def with_inferred(result: Result, inferred: Inferred) -> Result:
    texts = [*inferred.invariants, *(each.invariant for each in inferred.loops)]
    texts += filter(None, (each.ensures for each in inferred.calls))
    blocks = (
        f"# {where}\n{yaml.safe_dump(entry, sort_keys=False, width=math.inf)}"
        for where, entry in _entries(inferred, result.id)
    )
    return replace(result, inferred=tuple(texts), inferred_yaml="".join(blocks) or None)
