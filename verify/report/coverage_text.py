"""How much a sweep's programs reached, as lines of text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from verify.report.wording import counted
from verify.results import FormCoverage, FunctionCoverage, ProgramCoverage

_MOST_NAMED = 6


def _forms(decoder: str, count: int, forms: Sequence[FormCoverage]) -> str:
    seen = len({each.form for each in forms})
    share = f"{seen} of its {count} forms" if count else counted(seen, "form")
    results = sorted(Counter(each.result for each in forms if each.result).items())
    return f"{decoder} decoded {share}" + "".join(
        f", {n} in a step that gave {x}" for x, n in results
    )


def _least_run(functions: Sequence[FunctionCoverage]) -> Iterator[str]:
    missed = [each for each in functions if each.blocks_run < each.blocks]
    missed.sort(key=lambda each: each.blocks_run - each.blocks)
    for each in missed[:_MOST_NAMED]:
        yield f"{each.blocks_run} of {counted(each.blocks, 'block')} ran in {each.function}"
    if len(missed) > _MOST_NAMED:
        yield f"{len(missed) - _MOST_NAMED} more did not run whole; --json lists every function"


def coverage_lines(coverage: ProgramCoverage) -> Iterator[str]:
    functions = coverage.functions
    run = sum(each.blocks_run > 0 for each in functions)
    blocks, blocks_run = sum(x.blocks for x in functions), sum(x.blocks_run for x in functions)
    reach = f"{run} of the {counted(len(functions), 'function')} that a step can call"
    yield f"{counted(coverage.steps, 'step')} ran {reach}"
    yield f"they ran {blocks_run} of {counted(blocks, 'block')}"
    for decoder, count in coverage.form_counts.items():
        yield _forms(decoder, count, [each for each in coverage.forms if each.decoder == decoder])
    yield from _least_run(functions)
    if coverage.cut_short:
        yield f"hint: the search was still finding new paths; {coverage.cut_short}"
