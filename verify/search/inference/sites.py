"""Where an invariant is sought: the reachable states, a loop's head, or a call's end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice, product

from verify import tuning
from verify.core import nodes
from verify.core.effects import direct_effects, root_of
from verify.core.nodes import BinaryOp, Expr, For, Function, Local, Stmt
from verify.core.types import ArrayType, BitsType, IntType, RecordType, TupleType, Type
from verify.core.walk import Node, operands, walk
from verify.counterexample.notation import type_text
from verify.counterexample.replay import Replayer
from verify.search.inference.features import (
    Feature,
    Origin,
    Typed,
    Vocabulary,
    atoms_of,
    is_alike,
    length_of,
    renamed,
    sides_of,
    tests_in,
    text_of,
)
from verify.search.values import constants_in
from verify.suite.guesses import guess_source
from verify.suite.loop_entries import loops_of
from verify.suite.names import result_of
from verify.suite.system import Claim, System


@dataclass(frozen=True, eq=False)
class Site:
    features: list[Feature]
    constants: list[int]  # of the code around it
    names: tuple[Local, ...]  # the bound names and the locals that its features use
    extra: Local | None = None  # a `for` loop's index, or the call's result
    function: Function | None = None
    loop: Stmt | None = None
    number: int = 0  # of the loop
    forall: tuple[tuple[str, str], ...] = ()  # for the states: `names`, with their types as text


def _stated(claim: Claim) -> list[Expr]:
    atoms = [atom for each in claim.expressions[::-1] for atom in atoms_of(each)]
    return [*atoms, *(side for atom in atoms for side in sides_of(atom) if _is_compound(side))]


def _multiplies(number: Expr) -> bool:
    products = (n for n in walk([number]) if isinstance(n, nodes.Binary) and n.op is BinaryOp.MUL)
    return any(not any(isinstance(x, nodes.Literal) for x in operands(each)) for each in products)


def _is_compound(number: Expr) -> bool:
    """It is more than one variable, scaled or shifted."""
    plain = nodes.Literal | nodes.Binary | nodes.Unary | Local
    rest = [node for node in walk([number]) if not isinstance(node, plain)]
    return len(rest) > 1 or any(isinstance(node, nodes.Call) for node in rest)


def _with_callees(system: System, functions: Iterable[Function]) -> list[Function]:
    """The nearest first."""
    found = list(dict.fromkeys(functions))
    for function in found:
        callees = map(system.program.function, sorted(system.effects.direct(function.key).calls))
        found += [each for each in callees if not each.is_library and each not in found]
        if len(found) > tuning.MAX_SURVEYED_FUNCTIONS:
            break
    return found


def _variables(system: System, names: Iterable[str]) -> list[Typed]:
    wanted = set(names)
    declared = system.program.globals.items()
    return [Typed(name, each.type) for name, each in declared if each.mutable and name in wanted]


def _add_places(
    vocabulary: Vocabulary, places: Sequence[Typed], code: Sequence[Node], prefix: str = ""
) -> None:
    """A field that the code never names cannot matter. Those that it names first come first."""
    fields = (node.name for node in walk(code) if isinstance(node, nodes.Field))
    rank = {name: position for position, name in enumerate(dict.fromkeys(fields))}
    last = {each: each.text.rpartition(".")[2].partition("[")[0] for each in places}
    named = (each for each in places if "." not in each.text or last[each] in rank)
    for each in sorted(named, key=lambda each: rank[last[each]] if "." in each.text else -1):
        if not isinstance(each.type, ArrayType | RecordType | TupleType):
            vocabulary.add(f"{prefix}({each.text})" if prefix else each.text, Origin.VARIABLE)


def _arrays_in(type_: Type) -> Iterator[ArrayType]:
    if isinstance(type_, ArrayType):
        yield type_
        yield from _arrays_in(type_.element)
    elif isinstance(type_, RecordType):
        yield from (array for part in type_.fields.values() for array in _arrays_in(part))


def _index_texts(replayer: Replayer, names: Iterable[Local]) -> dict[int | None, list[str]]:
    """The bound names that range over the indices of an array, by its length."""
    found: dict[int | None, list[str]] = {}
    for local in names:
        shape = replayer.shape(local.type, {})
        if isinstance(shape.type, BitsType) and shape.size <= tuning.MAX_INDEX_WIDTH:
            found.setdefault(1 << shape.size, []).append(f"UInt({local.name})")
        elif shape.ranges and shape.ranges[0][0] == 0:
            found.setdefault(shape.ranges[-1][1] + 1, []).append(local.name)
    return found


def state_site(replayer: Replayer, claim: Claim, arity: int) -> Site:
    """Its invariants speak of `arity` elements of an array at once, or as many as the claim does.

    At 0 they name each element of a short array instead.
    """
    system, program = replayer.system, replayer.system.program
    entries = [*claim.functions, *(action.function for action in system.actions)]
    guards = [action.requires for action in system.actions if action.requires is not None]
    own = system.effects.of_nodes([*claim.expressions, *claim.functions]).reads
    variables = _variables(system, own)
    variables += _variables(system, system.effects.of_nodes([*entries, *guards]).reads - own)
    names = [each for each in claim.bound if isinstance(each.type, IntType | BitsType)]
    lengths = (length_of(replayer, array) for each in variables for array in _arrays_in(each.type))
    taken = {*program.globals, *program.function_names(), *(each.name for each in claim.bound)}
    spare = (name for name in chain("ijklmn", (f"i{n}" for n in count())) if name not in taken)
    for length in list(dict.fromkeys(filter(None, lengths)))[: tuning.MAX_QUANTIFIED_LENGTHS]:
        have = len(_index_texts(replayer, names).get(length, ()))
        if length <= tuning.MAX_QUANTIFIED_LENGTH and (length > 2 or have):
            type_ = program.parse_type(guess_source(f"integer {{0..{length - 1}}}"))
            names += [Local(next(spare), type_) for _ in range(arity - have)]
    indices = _index_texts(replayer, names)
    if not arity:
        short = [length for length in indices if (length or 0) <= tuning.MAX_LISTED_ELEMENTS]
        names = [each for each in names if _index_texts(replayer, [each]).keys().isdisjoint(short)]
        indices = _index_texts(replayer, names)
    vocabulary = Vocabulary(replayer, names, has_old=False)
    for part in _stated(claim):
        vocabulary.add(text_of(part), Origin.CLAIM)
    for local in names:
        vocabulary.add(local.name, Origin.VARIABLE)
    for first, *others in indices.values():
        for other in others:
            vocabulary.add(f"{first} == {other}", Origin.CLAIM)
    stated = direct_effects(claim.expressions).calls
    near = _with_callees(system, [*map(program.function, sorted(stated)), *entries])
    code: list[Node] = [*claim.expressions, *guards, *near]
    places = [place for each in variables for place in vocabulary.places(each, indices)]
    _add_places(vocabulary, places, code)
    vocabulary.add_helpers(places, [Typed(each.name, each.type) for each in names])
    for test in chain(*map(atoms_of, guards), tests_in(entries)):
        vocabulary.add(text_of(test), Origin.CODE)
    forall = tuple((each.name, type_text(replayer.shape(each.type, {}))) for each in names)
    return Site(vocabulary.features, constants_in(code), tuple(names), forall=forall)


def _replaceable(node: Node) -> Iterator[Expr]:
    """Its parts that are a variable, a place or a call, and lie outside `old`."""
    if isinstance(node, nodes.LocalRef | nodes.GlobalRef | nodes.Field | nodes.Index | nodes.Call):
        yield node
    if not isinstance(node, nodes.Old | nodes.Unchanged):
        yield from (found for part in operands(node) for found in _replaceable(part))


def _moved(part: Expr, changing: Sequence[Typed]) -> Iterator[str]:
    """The claim's words about the final state, said of a local on its way to becoming that."""
    whole, span = part.span.text, part.span
    for inner in _replaceable(part):
        is_inside = inner.span.source is span.source and span.start <= inner.span.start < span.end
        if is_inside and isinstance(inner.type, RecordType | ArrayType):
            before, after = inner.span.start - span.start, inner.span.end - span.start
            for each in (each for each in changing if is_alike(inner.type, each.type)):
                yield " ".join(f"{whole[:before]}{each.text}{whole[after:]}".split())


def _add_stated(
    vocabulary: Vocabulary,
    claim: Claim,
    options: Mapping[Local, Sequence[str]],
    changing: Sequence[Typed],
) -> None:
    """`options` are the texts that may take the place of each of the claim's own names."""
    for part in _stated(claim):
        refs = dict.fromkeys(n.local for n in walk([part]) if isinstance(n, nodes.LocalRef))
        used = [local for local in refs if local in options]
        choices = product(*(options[local] for local in used))
        for row in islice(choices, tuning.MAX_RESTATEMENTS):
            names = {local.name: text for local, text in zip(used, row, strict=True)}
            if isinstance(part.type, IntType) and _multiplies(part):
                continue  # An equation finds a product that matters.
            for text in (*_moved(part, changing), text_of(part)):
                vocabulary.add(renamed(text, names), Origin.CLAIM)


def loop_site(replayer: Replayer, claim: Claim, function: Function, loop: Stmt) -> Site:
    """A prefix of an array is spoken of by comparing a bound name of the claim with the index."""
    system = replayer.system
    number, (node, visible) = next(
        pair for pair in enumerate(loops_of(function), 1) if pair[1][0] is loop
    )
    index = Local(node.index.name, IntType()) if isinstance(node, For) else None
    locals_ = [each for each in visible if not each.name.startswith("$")]
    scope = [*locals_, *filter(None, [index]), *claim.bound]
    if len({each.name for each in scope}) < len(scope):
        return Site([], [], ())
    vocabulary = Vocabulary(replayer, scope, has_old=True)
    targets = (root_of(each.target) for each in walk([node]) if isinstance(each, nodes.Assign))
    assigned = {each.local for each in targets if isinstance(each, nodes.LocalRef)}
    effects = system.effects.of_nodes([node])
    written = _variables(system, (place.name for place in effects.writes))
    moving = [Typed(each.name, each.type) for each in scope if each in assigned or each is index]
    still = [Typed(each.name, each.type) for each in scope if each not in assigned | {index}]
    still += _variables(system, effects.reads - {each.text for each in written})
    bound = [each.name for each in claim.bound if isinstance(each.type, IntType)]
    indices = {**_index_texts(replayer, claim.bound), None: bound}
    changing = [place for each in (*moving, *written) for place in vocabulary.places(each, indices)]
    counters = [each.text for each in moving if isinstance(each.type, IntType)]
    counters = [index.name] if index else counters
    behind = f"{'+' if isinstance(node, For) and node.descending else '-'} 1"
    progress = [text for each in counters for text in (each, f"{each} {behind}")]
    header = [node.first, node.last] if isinstance(node, For) else [node.condition]
    limits = {each.local.name for each in walk(header) if isinstance(each, nodes.LocalRef)}

    def stand_ins(local: Local) -> list[str]:
        if local is claim.result:
            return [each.text for each in changing if is_alike(local.type, each.type)]
        alike = [each.text for each in still if is_alike(local.type, each.type)]
        own = [local.name] if local.name in alike else alike
        return own + (progress if limits.intersection(own) else [])

    options = {each: stand_ins(each) for each in (*claim.parameters, claim.result) if each}
    _add_stated(vocabulary, claim, options, [each for each in changing if each not in written])
    for name, counter in product(bound, counters):
        vocabulary.add(f"{name} {'>' if behind[0] == '+' else '<'} {counter}", Origin.CLAIM)
    code: list[Node] = [*claim.expressions, *_with_callees(system, [function])]
    _add_places(vocabulary, changing, code)
    for limit in (each for each in header if not isinstance(each, nodes.Literal)):
        vocabulary.add(text_of(limit), Origin.VARIABLE)
    _add_places(vocabulary, [p for each in still for p in vocabulary.places(each, indices)], code)
    before = [place for each in written for place in vocabulary.places(each, indices)]
    _add_places(vocabulary, before, code, prefix="old")
    vocabulary.add_helpers(changing, [*still, *(Typed(text, IntType()) for text in progress)])
    reads = (each for each in walk([node]) if isinstance(each, nodes.Index))
    for part in map(text_of, chain(tests_in([node]), reads)):
        for name, counter in product(bound, counters):
            vocabulary.add(renamed(part, {counter: name}), Origin.CODE)
        vocabulary.add(part, Origin.CODE)
    names = (*locals_, *claim.bound)
    return Site(vocabulary.features, constants_in(code), names, index, function, loop, number)


def call_site(replayer: Replayer, claim: Claim, function: Function) -> Site:
    system, result = replayer.system, result_of(function)
    scope = [*function.arguments, *claim.bound, *filter(None, [result])]
    if len({each.name for each in scope}) < len(scope):
        return Site([], [], ())
    vocabulary, effects = Vocabulary(replayer, scope, has_old=True), system.effects
    variables = _variables(system, effects.of_function(function.key).reads)
    own = [Typed(each.name, each.type) for each in scope]

    def stand_ins(local: Local) -> list[str]:
        alike = [each.text for each in own if is_alike(local.type, each.type)]
        return [local.name] if local.name in alike else alike

    options = {each: stand_ins(each) for each in (*claim.parameters, claim.result) if each}
    _add_stated(vocabulary, claim, options, ())
    indices = _index_texts(replayer, claim.bound)
    code: list[Node] = [*claim.expressions, function]
    for roots, prefix in (([*own, *variables], ""), (variables, "old")):
        places = [place for each in roots for place in vocabulary.places(each, indices)]
        _add_places(vocabulary, places, code, prefix)
    for test in tests_in([function]):
        vocabulary.add(text_of(test), Origin.CODE)
    # A lemma may not be stated by means of the call that it is about.
    features = [
        each
        for each in vocabulary.features
        if function.key not in effects.of_nodes([each.expression]).calls
    ]
    return Site(features, constants_in(code), (*function.arguments, *claim.bound), result, function)
