"""Small edits to ASL text. One may well be ill-typed, or change nothing that a run shows."""

import re
from difflib import ndiff

from tests.fuzz.claims.cases import statements

_NUMBER = re.compile(r"(?<![\w'.])\d+(?![\w'])")
_OPERATOR = re.compile(r"(?<= )(?:\+|-|<=|<|>=|>|==|!=)(?= )")
_OTHER = {"+": "-", "-": "+", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
_LOOP = ("for", "while", "repeat")


def _in_bodies(lines):
    return [(start, end) for start, end in statements(lines) if lines[start].startswith(" ")]


def _movable(rng, lines):
    """A statement that declares nothing and does not leave, a loop if possible."""
    kept = ("var", "let", "return", "throw", "unreachable;", "return;")
    found = [(a, b) for a, b in _in_bodies(lines) if lines[a].split()[0] not in kept]
    loops = [(a, b) for a, b in found if lines[a].split()[0] in _LOOP]
    return rng.choice(loops if loops and rng.random() < 0.7 else found or [(0, 0)])


def _substituted(rng, lines, pattern, replacement, wanted):
    """Nothing inside the braces of a type, or in a signature, is touched."""
    found = [
        (at, match)
        for at, line in enumerate(lines)
        if "func " not in line and wanted(line)
        for match in pattern.finditer(re.sub(r"integer\{.*?\}", lambda m: "#" * len(m[0]), line))
    ]
    if not found:
        return lines
    at, match = rng.choice(found)
    line = f"{lines[at][: match.start()]}{replacement(match[0])}{lines[at][match.end() :]}"
    return [*lines[:at], line, *lines[at + 1 :]]


def _other_number(rng, lines, wanted=lambda line: True):
    def nearby(text):
        return abs(int(text) + rng.choice((-1, 1, 1)))

    return _substituted(rng, lines, _NUMBER, nearby, wanted)


def other_initial_value(rng, lines, whole):
    """Of a global, if the lines have one."""
    keywords = ("var", "let", "constant", "config")
    if lines[0] == whole[0] and rng.random() < 0.7:
        return _other_number(rng, lines, lambda line: line.startswith(keywords))
    return _other_number(rng, lines, lambda line: line.lstrip().startswith(keywords))


def _inserted(rng, lines, block):
    start, _ = rng.choice(_in_bodies(lines))
    shift = [len(each[0]) - len(each[0].lstrip()) for each in (lines[start:], block or lines)]
    return [*lines[:start], *(" " * shift[0] + line[shift[1] :] for line in block), *lines[start:]]


def _with_check(rng, lines, whole):
    """A new assertion, alone or under the head of one of the program's loops and branches."""
    heads = [line.strip() for line in whole if re.fullmatch(r" +(for .* do|if .* then)", line)]
    head = rng.choice(heads) if heads and rng.random() < 0.8 else "if TRUE then"
    subject = head.split()[1] if head.startswith("for") else rng.choice(("a1", "v1"))
    return _inserted(rng, lines, [head, f"    assert {subject} != {rng.randint(1, 4)};", "end;"])


def edited(rng, lines, whole):
    """`lines` are all of the program `whole`, or one function of it."""
    start, end = _movable(rng, lines)
    match rng.randrange(15):
        case 0 | 1:
            return _other_number(rng, lines)
        case 2 | 3 | 4 | 5:
            return other_initial_value(rng, lines, whole)
        case 6:
            return _substituted(rng, lines, _OPERATOR, _OTHER.get, lambda line: True)
        case 7 | 8:
            return [*lines[:end], *lines[start:]]
        case 12 | 13 | 14:
            return _with_check(rng, lines, whole)
        case 9:
            return [
                *lines[:start],
                *[lines[start].replace(lines[start].strip(), "pass;")],
                *lines[end:],
            ]
    start, end = _movable(rng, whole)
    return _inserted(rng, lines, whole[start:end])


def harmlessly_edited(rng, lines):
    return _inserted(rng, lines, ["let unused1: integer = 0;"])


def with_overload(lines, name):
    return [*lines, f"func {name}(other1: real) begin pass; end;"]


def diff(old, new):
    return tuple(line[0] + line[2:] for line in ndiff(old, new) if line[0] != "?")
