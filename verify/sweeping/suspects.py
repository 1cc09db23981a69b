"""The checks in a symbolic run, each with the places in the user's text that answer for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container

from verify.source import Source, Span
from verify.symbolic.log import Failure, Gap, Log, Nested, Stop


def suspects(
    log: Log, sources: Container[Source], skipped_calls: Container[Span]
) -> dict[Stop, set[Span]]:
    """A check inside the library belongs to each call that leads to it."""
    found: dict[Stop, set[Span]] = defaultdict(set)
    seen: set[tuple[Log, Span | None]] = set()
    pending: list[tuple[Log, Span | None]] = [(log, None)]
    while pending:
        log, caller = pending.pop()
        for entry in log.entries:
            if not isinstance(entry, Failure | Gap | Nested):
                continue
            is_users = entry.span is not None and entry.span.source in sources
            place = entry.span if is_users else caller
            if not isinstance(entry, Nested):
                found[entry].add(place or entry.span)
            elif entry.span not in skipped_calls and (entry.log, place) not in seen:
                seen.add((entry.log, place))
                pending.append((entry.log, place))
    return found
