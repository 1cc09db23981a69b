"""Reading a suite's folder."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from verify.asl import read_source
from verify.errors import InputError, did_you_mean
from verify.results import Extent, Kind, Verdict
from verify.source import Source
from verify.suite.declarations import (
    AbstractEntry,
    ActionEntry,
    Encoding,
    LoopEntry,
    Property,
    Suite,
)
from verify.suite.files import suite_files
from verify.suite.tables import expanded
from verify.suite.yaml_tree import Fields, Node, Scalar, read_tree

ENCODING_KEYS = (
    *("sources", "config", "init", "actions", "abstract"),
    *("loops", "split", "reference", "assumes", "requires"),
)
PROPERTY_KEYS = (
    *("id", "clause", "says", "finding", "expect", "assumes", "forall", "exists", "from"),
    *("invariant", "reachable", "call", "safe", "same", "requires", "ensures", "loops", "except"),
    *("each", "covers", "omits"),
)
_FILE_KEYS = (*ENCODING_KEYS, "encoding", "properties")
_KINDS = {
    ("invariant",): Kind.INVARIANT,
    ("reachable",): Kind.REACHABLE_STATE,
    ("call", "ensures"): Kind.ENSURES,
    ("call", "reachable"): Kind.REACHABLE_CALL,
    ("safe",): Kind.SAFE,
    ("same",): Kind.SAME,
}
_KIND_KEYS = ("invariant", "call", "ensures", "reachable", "safe", "same")


def bundled_folder() -> Path:
    """Inside the package when it comes from a wheel, and around it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def load_suite(folder: str | Path) -> Suite:
    root = Path(folder)
    for part in ("encodings", "properties"):
        if not (root / part).is_dir():
            hint = "name a suite's folder, or pass --bundled for the one that ships with pto-verify"
            raise InputError(f"{root} is not a suite: it has no folder `{part}`", hint=hint)
    encodings: dict[str, Encoding] = {}
    for path in suite_files(root / "encodings", _FILE_KEYS):
        if path.stem in encodings:
            raise InputError(f"{path} and {encodings[path.stem].path} name the same encoding")
        encodings[path.stem] = read_encoding(path, read_source(path))
    properties: dict[str, Property] = {}
    for path in suite_files(root / "properties", _FILE_KEYS):
        for stated in read_properties(read_source(path), encodings):
            if stated.name in properties:
                first = properties[stated.name].span
                raise InputError(f"the id `{stated.id}` is also used at {first}", stated.span)
            properties[stated.name] = stated
    return Suite(root, encodings, tuple(properties.values()))


def _prose(scalar: Scalar | None) -> str | None:
    return None if scalar is None else scalar.text.strip()


def _assumes(fields: Fields) -> tuple[str, ...]:
    return tuple(scalar.text.strip() for scalar in fields.scalars("assumes"))


def read_encoding(path: Path, source: Source) -> Encoding:
    fields = Fields(read_tree(source), "an encoding", ENCODING_KEYS)
    if not fields.scalars("sources"):
        raise InputError("an encoding needs `sources`", fields.span)
    return Encoding(
        name=path.stem,
        path=path,
        sources=fields.scalars("sources"),
        config=fields.named_scalars("config"),
        init=fields.optional("init"),
        actions=tuple(map(_action, fields.nodes("actions"))),
        abstract=tuple(_abstract(*pair) for pair in fields.named("abstract")),
        loops=tuple(map(_loop, fields.nodes("loops"))),
        split=fields.scalars("split"),
        reference=fields.optional("reference"),
        assumes=_assumes(fields),
        written=fields.written(),
        requires=fields.optional("requires"),
    )


def _action(node: Node) -> ActionEntry:
    if isinstance(node, Scalar):
        return ActionEntry(node, None)
    fields = Fields(node, "an action", ("call", "requires"))
    return ActionEntry(fields.required("call"), fields.optional("requires"))


def _abstract(name: Scalar, node: Node) -> AbstractEntry:
    fields = Fields(node, "a summary", ("modifies", "ensures", "requires"))
    modifies = fields.scalars("modifies") if "modifies" in fields else None
    return AbstractEntry(name, modifies, fields.optional("ensures"), fields.optional("requires"))


def _loop(node: Node) -> LoopEntry:
    fields = Fields(node, "a loop", ("function", "index", "number", "invariant"))
    function, invariant = fields.required("function"), fields.required("invariant")
    index, number = fields.optional("index"), fields.optional("number")
    return LoopEntry(fields.span, function, index, number, invariant)


def read_properties(source: Source, encodings: Mapping[str, Encoding]) -> list[Property]:
    fields = Fields(read_tree(source), "a file of properties", ("encoding", "properties"))
    name = fields.required("encoding")
    if name.text not in encodings:
        hint = did_you_mean(name.text, encodings)
        raise InputError(f"there is no file encodings/{name.text}.yaml", name.span, hint)
    if "properties" not in fields:
        raise InputError("a file of properties needs `properties`", fields.span)
    nodes = (node for entry in fields.nodes("properties") for node in expanded(entry))
    return [read_property(node, encodings[name.text]) for node in nodes]


def read_property(node: Node, encoding: Encoding) -> Property:
    fields = Fields(node, "a property", PROPERTY_KEYS)
    identifier = fields.required("id")
    kind = _kind(fields)
    binder, other = ("exists", "forall") if kind.is_reachability else ("forall", "exists")
    if other in fields:
        raise InputError(f"this kind of property takes `{binder}`", fields.key_span(other))
    if kind.is_about_states and "requires" in fields:
        hint = "write it into the expression, with `==>` or `&&`"
        raise InputError("only a call has `requires`", fields.key_span("requires"), hint)
    functions = tuple(name for key in ("call", "safe", "same") for name in fields.scalars(key))
    if not kind.is_about_states and len(functions) != (2 if kind is Kind.SAME else 1):
        wanted = "two functions, as in [F, G]" if kind is Kind.SAME else "one function"
        raise InputError(f"`{identifier.text}` must name {wanted}", identifier.span)
    conditions = (fields.optional(key) for key in ("invariant", "ensures", "reachable"))
    expected = Verdict(_one_of(fields, "expect", [v.value for v in kind.expectable]))
    start = _start(fields, kind, encoding)
    return Property(
        encoding=encoding.name,
        id=identifier.text,
        span=identifier.span,
        kind=kind,
        expected=expected,
        from_any=start == "any",
        from_init=start == "init",
        excepted=fields.scalars("except"),
        bound=fields.named_scalars(binder),
        functions=functions,
        requires=fields.optional("requires"),
        condition=next((condition for condition in conditions if condition), None),
        loops=tuple(map(_loop, fields.nodes("loops"))),
        clause=fields.optional("clause"),
        says=_prose(fields.optional("says")),
        covers=_covers(fields),
        omits=_prose(fields.optional("omits")),
        finding=_prose(fields.optional("finding")),
        assumes=_assumes(fields),
        written=fields.written(),
    )


def _covers(fields: Fields) -> Extent | None:
    if not (given := [key for key in ("covers", "omits") if key in fields]):
        return None
    if "clause" not in fields:
        raise InputError(f"`{given[0]}` is about a `clause`", fields.key_span(given[0]))
    covers = Extent(_one_of(fields, "covers", [Extent.PART.value, Extent.FULL.value]))
    if covers is Extent.PART and "omits" not in fields:
        raise InputError("say under `omits` what it leaves out", fields.key_span("covers"))
    if covers is Extent.FULL and "omits" in fields:
        raise InputError("`covers: full` leaves nothing out", fields.key_span("omits"))
    return covers


def _kind(fields: Fields) -> Kind:
    present = tuple(key for key in _KIND_KEYS if key in fields)
    if present not in _KINDS:
        has = f"has {' and '.join(f'`{key}`' for key in present)}" if present else "claims nothing"
        forms = ", ".join(" with ".join(f"`{key}`" for key in keys) for keys in _KINDS)
        raise InputError(f"this property {has}", fields.span, f"give exactly one of: {forms}")
    return _KINDS[present]


def _one_of(fields: Fields, key: str, choices: list[str]) -> str:
    """The first choice is the default."""
    given = fields.optional(key)
    if given is not None and given.text not in choices:
        message = f"here `{key}` is {' or '.join(f'`{choice}`' for choice in choices)}"
        raise InputError(message, given.span, did_you_mean(given.text, choices))
    return choices[0] if given is None else given.text


def _start(fields: Fields, kind: Kind, encoding: Encoding) -> str:
    start = _one_of(fields, "from", ["reachable", "any", "init"])
    if encoding.actions or start == "init":
        return start
    if kind.is_about_states or ("from" in fields and start != "any"):
        message = f"this property is about reachable states, but `{encoding.name}` has no actions"
        raise InputError(message, fields.span, f"add `actions` to {encoding.path}")
    return "any"
