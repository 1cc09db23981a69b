"""One HTML page that needs no other file and no network."""

from __future__ import annotations

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from verify.pto.clauses import count_by_folder
from verify.report import trace_text, wording
from verify.report.excerpts import Excerpts
from verify.results import Result, Standing

_FOLDER = Path(__file__).parent / "page"
_WIDEST_DRAWN_MASK = 64


@dataclass
class _Group:
    """The results of one clause, or those of an encoding that have no clause."""

    title: str
    text: str | None
    results: list[Result] = field(default_factory=list)


def html_text(results: Sequence[Result]) -> str:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(wording=wording, trace_text=trace_text, bits=_bits, mood=_mood)
    environment.globals.update(excerpts=Excerpts())
    style, script = ((_FOLDER / f"report.{kind}").read_text("utf-8") for kind in ("css", "js"))
    groups = _groups(results)
    page = environment.get_template("report.html").render(
        results=results,
        groups=groups,
        folders=count_by_folder(
            (x.results[0].clause_path, x.results) for x in groups if x.results[0].clause_path
        ),
        moods=Counter(map(_mood, results)),
        unexpected=sum(result.standing is not Standing.AS_EXPECTED for result in results),
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return wording.printable(page)


def _groups(results: Sequence[Result]) -> list[_Group]:
    """What needs attention comes first, and then the clauses."""
    groups: dict[tuple[str, str | None], _Group] = {}
    for result in results:
        key = result.clause or result.encoding or "Results", result.clause_text
        groups.setdefault(key, _Group(*key)).results.append(result)

    def is_routine(result: Result) -> bool:
        return result.standing is Standing.AS_EXPECTED

    for group in groups.values():
        group.results.sort(key=is_routine)
    return sorted(groups.values(), key=lambda g: (is_routine(g.results[0]), g.text is None))


def _mood(result: Result) -> str:
    """The class that colours a result, and by which the page filters."""
    if result.standing is Standing.AS_EXPECTED:
        return "known" if wording.is_known_defect(result) else "good"
    return "undecided" if result.standing is Standing.UNDECIDED else "bad"


def _bits(value: str, other: str | None = None) -> list[tuple[int, str, bool]]:
    """Each bit of a mask: its number, its digit, and whether `other` has another there."""
    if not re.fullmatch(rf"'[01]{{1,{_WIDEST_DRAWN_MASK}}}'", value):
        return []
    digits = value[1:-1]
    others = other[1:-1] if other and len(other) == len(value) else digits
    return [(len(digits) - 1 - at, digit, digit != others[at]) for at, digit in enumerate(digits)]
