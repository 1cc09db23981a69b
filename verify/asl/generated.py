"""Knowing the ASL files that pto-verify has written, by their headings, wherever they lie."""

from __future__ import annotations

import re

from verify.asl import syntax
from verify.asl.outline import outline
from verify.errors import InputError
from verify.source import Source

COPY_SUFFIX = "_copy"  # of a declaration that a test has taken over from the suite's own ASL
_OWN_NAME = re.compile(rf"main|pto_verify_\w+|\w+{COPY_SUFFIX}")
_COMMENTS = re.compile(r"(?://.*\n)+")
_CONFIG_HEADING = "// The `config` values of the encoding"
# Users keep the tests of earlier releases, so a heading is never taken off this list.
_TEST_HEADING = re.compile(
    r"A (?:counterexample to|witness of) (?P<name>.+?)\. It (?:fails|passes) while "
    r'|PTO-TEST: .*?"summary":"A (?:counterexample to|witness of) '
    r'(?P<listed>.+?)(?: (?:error|program) \d+)?","pass_condition"'
    r"|A (?:program|call of \S+) that ends in a dynamic error"
    r"|This call of \S+ fails in the old revision|What \S+ does in the old revision"
)


def _heading(text: str) -> str:
    """Its first comments as one line. They were wrapped at spaces and after hyphens."""
    comments = _COMMENTS.match(text)
    return comments[0][3:].replace("-\n// ", "-").replace("\n// ", " ") if comments else ""


def subjects_of_test(text: str) -> list[str] | None:
    """The results that a test's heading names, or None if the heading is not one of ours."""
    if not _TEST_HEADING.match(heading := _heading(text)):
        return None
    named = (each["name"] or each["listed"] for each in _TEST_HEADING.finditer(heading))
    return list(filter(None, named))


def is_config_patch(text: str) -> bool:
    return text.startswith(_CONFIG_HEADING)


def is_generated(source: Source) -> bool:
    """A file to which someone has added declarations is theirs."""
    is_patch = is_config_patch(source.text)
    if not is_patch and subjects_of_test(source.text) is None:
        return False
    try:
        found = outline(source)
    except InputError:
        return False

    def is_ours(node: syntax.Node) -> bool:
        if isinstance(node, syntax.Storage) and isinstance(node.target, syntax.Name):
            return node.keyword == "config" if is_patch else _is_own(node.target.text)
        return isinstance(node, syntax.TypeDeclaration) and _is_own(node.name.text)

    return all(_is_own(each.name) for each in found.subprograms) and all(map(is_ours, found.others))


def _is_own(name: str) -> bool:
    return _OWN_NAME.fullmatch(name) is not None
