"""Putting the reports of shards together again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from verify.errors import InputError
from verify.report.json_reading import Report
from verify.results import Result, Verdict, without_lifted_assumptions

_MOST_NAMED = 20


def merge(reports: Sequence[Report]) -> list[Result]:
    """What one run would have given, in its order. Every shard must be there, once."""
    shards = _in_order(reports)
    for shard in shards:
        part = shard.shard
        is_spare = part is not None and part.total is not None and part.index > part.total > 0
        if not (shard.results or is_spare):
            raise InputError(f"{shard.path} holds no result")
    present = [[r for r in shard.results if r.verdict is not Verdict.MISSING] for shard in shards]
    dealt = [result for result in chain(*zip_longest(*present)) if result is not None]
    # Each shard that was given a baseline reports all that has gone from the suite.
    gone = {r.name: r for shard in shards for r in shard.results if r.verdict is Verdict.MISSING}
    return without_lifted_assumptions([*dealt, *gone.values()])


def _in_order(reports: Sequence[Report]) -> list[Report]:
    first = reports[0]
    if first.shard is None and len(reports) == 1:
        return [first]
    by_index: dict[int, Report] = {}
    for report in reports:
        if report.shard is None:
            raise InputError(f"{report.path} is not the report of a shard", hint="use --shard I/N")
        assert first.shard is not None
        if (report.shard.count, report.shard.selection) != (
            first.shard.count,
            first.shard.selection,
        ):
            hint = "give every shard the same suite, the same --only and the same N"
            raise InputError(f"{first.path} and {report.path} are from different runs", hint=hint)
        if (other := by_index.setdefault(report.shard.index, report)) is not report:
            raise InputError(f"{other.path} and {report.path} are both shard {report.shard.index}")
    by_sources = {r.shard.sources: r for r in reports if r.shard and r.shard.sources}
    if len(by_sources) > 1:
        one, another, *_ = by_sources.values()
        hint = "run every shard on the same sources, patches, tests and suite files"
        raise InputError(f"{one.path} and {another.path} are from different sources", hint=hint)
    assert first.shard is not None
    count = first.shard.count
    if len(by_index) < count:
        absent = (f"{index}/{count}" for index in range(1, count + 1) if index not in by_index)
        raise InputError(f"no report for shard {', '.join(islice(absent, _MOST_NAMED))}")
    return [by_index[index] for index in sorted(by_index)]
