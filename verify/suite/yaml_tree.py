"""YAML as a tree of texts with their places. No scalar is ever turned into a number or a truth."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import yaml

from verify.errors import InputError, did_you_mean
from verify.results import Written
from verify.source import Source, Span

DEEPEST_NESTING = 32
MOST_ALIASED_NODES = 100_000

QUOTING_HINT = (
    "put a value in double quotes if it starts with `!` or `'`, or holds `: ` or ` #`, "
    'or a `{`, `[` or `,` inside braces; for example  requires: "!ready"'
)

_CONDITIONS = ("requires", "ensures", "invariant", "reachable")
_MAPPINGS = ("forall", "exists", "config", "abstract")
_NO_BREAK_HINT = "there is a no-break space (U+00A0) near here; type an ordinary one in its place"
_NEEDS_QUOTES = re.compile(r"\s*(?:- +)?(\w+):\s+((?:[!'\"]|[^{\[|>].*?: ).*?)(?:\s+#.*)?\s*")


@dataclass(frozen=True)
class Scalar:
    span: Span
    source: Source  # the value, with the place of each character
    size: int = 1

    @property
    def text(self) -> str:
        return self.source.text


@dataclass(frozen=True)
class Items:
    span: Span
    nodes: tuple[Node, ...]
    size: int


@dataclass(frozen=True)
class Entries:
    span: Span
    pairs: dict[str, tuple[Scalar, Node]]
    size: int


Node = Scalar | Items | Entries


def read_tree(source: Source) -> Node:
    try:
        return _Builder(source).document()
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark.index if error.problem_mark else 0
        span = Span(source, at, at)
        raise InputError(f"this is not YAML: {error.problem}", span, _hint(span)) from None
    except yaml.reader.ReaderError as error:
        span = Span(source, error.position, error.position)
        raise InputError("YAML does not allow this character", span) from None
    except (ValueError, OverflowError) as error:
        # PyYAML lets these out of an escape that names no character.
        raise InputError(f"this is not YAML: {error}", Span(source, 0, 0)) from None


def _hint(span: Span) -> str:
    """Where it can, it shows the user's own line as it should be."""
    position = span.position
    indentation = position.line_text[: -len(position.line_text.lstrip()) or None]
    if "\t" in indentation:
        return "indent YAML with spaces, not tabs"
    if position.line_text.startswith("```"):
        return "remove this Markdown fence"
    # YAML often notices one only on the next line.
    nearby = span.source.text.split("\n")[max(0, position.line - 2) : position.line]
    if "\N{NO-BREAK SPACE}" in "".join(nearby):
        return _NO_BREAK_HINT
    line = _NEEDS_QUOTES.fullmatch(position.line_text)
    if line and line[1] in _MAPPINGS:
        return f"move `{line[2]}` to a line of its own, indented under `{line[1]}:`"
    if line and position.column > line.start(2):
        return f"put it in double quotes:  {line[1]}: {json.dumps(line[2], ensure_ascii=False)}"
    if (
        position.column <= len(indentation) + 1
        or position.column == position.line_text.find(":") + 1
    ):
        return f"check the indentation here and on the line before; or {QUOTING_HINT}"
    return QUOTING_HINT


def _with_spaces_for_tabs(line: str) -> str:
    """PyYAML refuses tabs that YAML allows. Those that indent, or are in a string, stay."""
    content = line.lstrip()
    start = len(line) - len(content) if content[:1] not in ("", "#") else 0
    rest = re.sub(r'(".*")|\t', lambda found: found[1] or " ", line[start:])
    return line[:start] + rest


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source
        text = re.sub(r"(?m)^.*\t.*", lambda line: _with_spaces_for_tabs(line[0]), source.text)
        self._events: Iterator[yaml.Event] = yaml.parse(text, yaml.SafeLoader)
        self._anchors: dict[str, Node] = {}
        self._aliased = 0

    def _span(self, event: yaml.Event) -> Span:
        assert event.start_mark and event.end_mark
        return Span(self._source, event.start_mark.index, event.end_mark.index)

    def document(self) -> Node:
        next(self._events)
        if isinstance(next(self._events), yaml.StreamEndEvent):
            raise InputError("the file is empty", Span(self._source, 0, 0))
        root = self._node(next(self._events), 0)
        for event in self._events:
            if isinstance(event, yaml.ScalarEvent) and not event.value:
                continue
            if isinstance(event, yaml.NodeEvent):
                raise InputError("a file holds one YAML document", self._span(event))
        return root

    def _node(self, event: yaml.Event, depth: int) -> Node:
        span = self._span(event)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), span)
        assert isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent)
        if event.tag is not None:
            raise InputError("YAML reads this `!` as a tag, and would drop it", span, _hint(span))
        if depth > DEEPEST_NESTING:
            raise InputError(f"YAML may nest at most {DEEPEST_NESTING} deep", span)
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = Scalar(span, self._fragment(event, span))
        else:
            children = []
            while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
                children.append(self._node(inner, depth + 1))
            size = 1 + sum(child.size for child in children)
            if isinstance(event, yaml.SequenceStartEvent):
                node = Items(span, tuple(children), size)
            else:
                node = Entries(span, _pairs(children), size)
        if event.anchor is not None:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, anchor: str, span: Span) -> Node:
        if anchor not in self._anchors:
            hint = did_you_mean(anchor, self._anchors)
            raise InputError(f"no anchor `&{anchor}` is complete before this alias", span, hint)
        self._aliased += self._anchors[anchor].size
        if self._aliased > MOST_ALIASED_NODES:
            raise InputError(f"aliases may expand to at most {MOST_ALIASED_NODES:,} nodes", span)
        return self._anchors[anchor]

    def _fragment(self, event: yaml.ScalarEvent, span: Span) -> Source:
        raw, at = self._source.text, span.start
        if event.anchor is not None:
            at += len(event.anchor) + 1
        if event.style in ("|", ">"):
            at = max(at, raw.find("\n", at, span.end))
        elif event.style:
            at = raw.find(event.style, at) + 1
        offsets = []
        for character in event.value:
            # Folding and escapes drop or change characters, but never reorder them.
            found = -1 if character.isspace() else raw.find(character, at, span.end)
            offsets.append(found if found >= 0 else min(at, span.end))
            at = found + 1 if found >= 0 else at
        offsets.append(min(at, span.end))
        text = _with_comments_ended(event.value, offsets, raw)
        return Source(self._source.path, text, self._source, offsets)


def _with_comments_ended(value: str, offsets: list[int], raw: str) -> str:
    """Folding joins lines, and an ASL comment would then swallow the rest of the expression."""

    def unfolded(gap: re.Match[str]) -> str:
        between = raw[offsets[gap.start() - 1] : offsets[gap.end()]]
        return f"\n{gap[0][1:]}" if "\n" in between else gap[0]

    return re.sub(r"(?<=\S) +(?=\S)", unfolded, value) if "//" in value else value


def _pairs(children: list[Node]) -> dict[str, tuple[Scalar, Node]]:
    pairs: dict[str, tuple[Scalar, Node]] = {}
    merged: dict[str, tuple[Scalar, Node]] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Scalar):
            raise InputError("a key must be a name", key.span, QUOTING_HINT)
        if key.text == "<<":
            for base in value.nodes if isinstance(value, Items) else (value,):
                merged = {**as_entries(base, "what `<<` merges").pairs, **merged}
        elif key.text in pairs:
            first = pairs[key.text][0].span
            raise InputError(f"`{key.text}` is given twice; the first is at {first}", key.span)
        else:
            pairs[key.text] = key, value
    return {**merged, **pairs}


def is_blank(node: Node) -> bool:
    return isinstance(node, Scalar) and node.span.text.strip() in ("", "~", "null")


def list_hint(text: str) -> str | None:
    """For a value that names nothing, and may have been meant as several."""
    if "," not in re.sub(r"\(.*\)|\{.*\}", "", text):
        return None
    return "this is one value; a list goes in square brackets, as in [A, B], or one to a `-` line"


def as_scalar(node: Node, what: str) -> Scalar:
    if isinstance(node, Items) and all(isinstance(each, Scalar) for each in node.nodes):
        hint = "give one item without the list; if the brackets belong to it, use double quotes"
        raise InputError(f"{what} must be a single value, not a list", node.span, hint)
    if not isinstance(node, Scalar):
        raise InputError(f"{what} must be a single value", node.span, QUOTING_HINT)
    if not node.text.strip():
        raise InputError(f"{what} is empty", node.span)
    return node


def as_entries(node: Node, what: str) -> Entries:
    if is_blank(node):
        return Entries(node.span, {}, 1)
    if not isinstance(node, Entries):
        hint = _NO_BREAK_HINT if "\N{NO-BREAK SPACE}" in node.span.text else None
        raise InputError(f"{what} must be a mapping, as in `key: value`", node.span, hint)
    return node


def as_list(node: Node) -> tuple[Node, ...]:
    """One item may be written without its list."""
    return node.nodes if isinstance(node, Items) else () if is_blank(node) else (node,)


def _written(node: Node) -> Written:
    if isinstance(node, Scalar):
        return None if is_blank(node) else node.text
    if isinstance(node, Items):
        return [_written(item) for item in node.nodes]
    return {name: _written(value) for name, (_, value) in node.pairs.items()}


class Fields:
    """A mapping with a fixed set of keys."""

    def __init__(self, node: Node, what: str, keys: Collection[str]) -> None:
        entries = as_entries(node, what)
        self.span, self._what, self._pairs = entries.span, what, entries.pairs
        for name, (key, _) in self._pairs.items():
            if name not in keys:
                hint = did_you_mean(name, keys) or f"its keys are {', '.join(keys)}"
                raise InputError(f"{what} has no key `{name}`", key.span, hint)

    def __contains__(self, key: str) -> bool:
        return key in self._pairs

    def written(self) -> dict[str, Written]:
        return {name: _written(value) for name, (_, value) in self._pairs.items()}

    def key_span(self, key: str) -> Span:
        return self._pairs[key][0].span

    def optional(self, key: str) -> Scalar | None:
        return self.required(key) if key in self else None

    def required(self, key: str) -> Scalar:
        if key not in self:
            raise InputError(f"{self._what} needs `{key}`", self.span)
        node = self._pairs[key][1]
        if key in _CONDITIONS and isinstance(node, Items):
            hint = f"join the conditions with `&&`, as in  {key}: (first) && (second)"
            raise InputError(f"`{key}` must be a single value, not a list", node.span, hint)
        return as_scalar(node, f"`{key}`")

    def nodes(self, key: str) -> tuple[Node, ...]:
        return as_list(self._pairs[key][1]) if key in self else ()

    def scalars(self, key: str) -> tuple[Scalar, ...]:
        return tuple(as_scalar(node, f"an item of `{key}`") for node in self.nodes(key))

    def named(self, key: str) -> list[tuple[Scalar, Node]]:
        if key not in self:
            return []
        return list(as_entries(self._pairs[key][1], f"`{key}`").pairs.values())

    def named_scalars(self, key: str) -> tuple[tuple[Scalar, Scalar], ...]:
        return tuple((name, as_scalar(node, f"`{name.text}`")) for name, node in self.named(key))
