"""Making a faulty case smaller, while the same thing is still wrong with it."""

from dataclasses import replace

from tests.fuzz.claims.cases import statements
from tests.fuzz.claims.judging import judge
from tests.fuzz.claims.product import usual_limits
from tests.fuzz.claims.runs import NoSuchRun
from verify.errors import InputError


def _without(items, key):
    return {name: value for name, value in items.items() if name != key}


def _simpler_suites(case, fault):
    if fault.claim and len(case.claims) > 1:
        yield replace(case, claims={fault.claim: case.claims[fault.claim]})
    for name, claim in case.claims.items():
        if name != fault.claim:
            yield replace(case, claims=_without(case.claims, name))
        for key in ("loops", *["requires"] * (not claim.is_exhaustive)):
            if key in claim.stated:
                simpler = replace(claim, stated=_without(claim.stated, key))
                yield replace(case, claims=case.claims | {name: simpler})
    for at, summary in enumerate(case.summaries):
        rest = case.summaries[:at] + case.summaries[at + 1 :]
        yield replace(case, summaries=rest)
        if summary.stated["ensures"]:
            empty = replace(summary, stated=summary.stated | {"ensures": None})
            yield replace(case, summaries=(*rest, empty))
    if not case.searches:
        yield replace(case, searches=True)


def _shorter_programs(case):
    """Without one statement, or with a statement's first block in its place."""
    lines = case.lines
    spans = statements([line[1:] for line in lines])
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], -span[0])):
        yield replace(case, lines=lines[:start] + lines[end:])
        if end - start > 2 and lines[start][1] == " ":
            inner = tuple(line[0] + line[5:] for line in lines[start + 1 : end - 1])
            yield replace(case, lines=lines[:start] + inner + lines[end:])


def _simpler(case, fault):
    yield from _simpler_suites(case, fault)
    # That a claim is true was worked out for this very program.
    if "true" not in fault.what:
        yield from _shorter_programs(case)
    for name, value in usual_limits().items():
        if case.limits[name] != value:
            yield replace(case, limits=case.limits | {name: value})


def _still_has(case, fault):
    try:
        return fault[:2] in [found[:2] for found in judge(case)[0]]
    except (InputError, NoSuchRun):
        return False


def shrunk(case, fault):
    while smaller := next(
        (each for each in _simpler(case, fault) if _still_has(each, fault)), None
    ):
        case = smaller
    return case
