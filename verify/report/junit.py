"""JUnit XML. Whatever is not the expected verdict fails, so nothing is ever skipped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.report.wording import explanation, notes, outcome, printable
from verify.results import Result, Standing

_UNNAMED = "pto-verify"


def junit_text(results: Sequence[Result]) -> str:
    by_encoding: dict[str, list[Result]] = {}
    for result in results:
        by_encoding.setdefault(printable(result.encoding or _UNNAMED), []).append(result)
    root = Element("testsuites", _totals(results), name=_UNNAMED)
    for name, group in by_encoding.items():
        suite = SubElement(root, "testsuite", _totals(group), name=name, skipped="0")
        suite.extend(_case(result, name) for result in group)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(results: Sequence[Result]) -> dict[str, str]:
    standings = Counter(result.standing for result in results)
    return {
        "tests": str(len(results)),
        "failures": str(standings[Standing.DIFFERS] + standings[Standing.UNDECIDED]),
        "errors": str(standings[Standing.FAULT]),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _case(result: Result, suite: str) -> Element:
    name, time = printable(result.id), f"{result.seconds:.3f}"
    case = Element("testcase", classname=suite, name=name, time=time)
    told, assumed = list(explanation(result)), [f"assumes: {note}" for note in notes(result)]
    if result.standing is not Standing.AS_EXPECTED:
        tag = "error" if result.standing is Standing.FAULT else "failure"
        problem = SubElement(case, tag, type=result.verdict.value, message=outcome(result))
        problem.text, told = printable("\n".join(told)), []
    SubElement(case, "system-out").text = printable("\n".join([outcome(result), *told, *assumed]))
    return case
