"""Which callees to hide at first."""

from __future__ import annotations

from verify import tuning
from verify.claims.probe import Guarded
from verify.core.nodes import Function, GlobalRef, Unchanged
from verify.core.types import ArrayType, BitsType, RecordType, TupleType
from verify.core.walk import walk
from verify.kernel.certificate import Abstraction
from verify.kernel.conditions import Conditions
from verify.kernel.theory import Conjecture
from verify.results import Kind
from verify.smt.terms import TRUE, Term
from verify.suite.system import Claim, System
from verify.symbolic.execution import Execution
from verify.symbolic.ghosts import Watch


def heavy_callees(conjecture: Conjecture) -> frozenset[str]:
    """Those worth hiding. In a comparison, they are among those that both sides call."""
    system, claim = conjecture.replayer.system, conjecture.claim
    if claim.kind is Kind.SAME:
        old, new = (system.effects.of_function(each.key).calls for each in claim.functions)
        callees, lightest = old & new, tuning.MIN_HIDDEN_SHARED_WEIGHT
    else:
        called = (system.effects.of_function(each.key).calls for each in system.entries_of(claim))
        callees, lightest = set().union(*called), tuning.MIN_HIDDEN_WEIGHT
    for decoder in conjecture.forms:  # Its result is what makes the case small.
        callees = callees - {decoder, *system.effects.of_function(decoder).calls}
    heavy = (key for key in callees if system.weights.of_function(key) >= lightest)
    return frozenset(heavy)


def callees_beside_claim(conjecture: Conjecture) -> frozenset[str]:
    """The heavy ones that the claim's own expressions do not call."""
    own = conjecture.replayer.system.effects.of_nodes(conjecture.claim.expressions).calls
    return heavy_callees(conjecture) - own


def data_functions(conjecture: Conjecture) -> frozenset[str]:
    """The heavy callees that compute a word, on which the way through the code seldom depends."""
    system = conjecture.replayer.system

    def makes_data(function: Function) -> bool:
        result = function.result
        first = result.items[0] if isinstance(result, TupleType) and result.items else result
        return isinstance(first, BitsType) and not system.effects.of_function(function.key).writes

    return frozenset(k for k in heavy_callees(conjecture) if makes_data(system.program.function(k)))


def element_functions(system: System, executor: Execution) -> frozenset[str]:
    """Functions of their arguments alone that a loop and the claim have both called.

    All that matters is that both give them the same arguments.
    """
    effects, variables = system.effects, system.program.globals
    runs = executor.calls_by_run
    shared = (key for key in executor.loop_calls if sum(key in each for each in runs) > 1)

    def is_plain(function: Function) -> bool:
        kinds = {type(each.type) for each in function.arguments}
        is_pure = not any(variables[x].mutable for x in effects.of_function(function.key).reads)
        return is_pure and BitsType in kinds and kinds.isdisjoint([RecordType, ArrayType])

    heavy = (key for key in shared if system.weights.of_function(key) >= tuning.MIN_ELEMENT_WEIGHT)
    found = {key for key in heavy if is_plain(system.program.function(key))}
    return frozenset(found.difference(*(effects.of_function(key).calls for key in found)))


def variables_of(system: System, claim: Claim) -> set[str]:
    """Those whose values after the call matter to it."""
    if claim.condition is None:
        return set()
    found = set(system.effects.of_nodes([claim.condition]).reads)
    for node in walk([claim.condition]):
        if isinstance(node, Unchanged) and not node.subjects:
            free = {target.name for target, _ in node.excepted if isinstance(target, GlobalRef)}
            found = (found | system.program.globals.keys()) - free
    return found


def _assigned_by_subjects(system: System, claim: Claim) -> set[str]:
    return {place.name for place in system.effects.of_nodes(system.subjects_of(claim)).writes}


def is_untouched(system: System, claim: Claim) -> bool:
    """It is about the calls made, or about variables that none of those assigns."""
    written, read = _assigned_by_subjects(system, claim), variables_of(system, claim)
    is_about_state = any(system.program.globals[name].mutable for name in read)
    is_about_calls = bool(Watch(claim.expressions).keys) and not system.summaries
    return (is_about_state or is_about_calls) and bool(written) and written.isdisjoint(read)


def unheeded_callees(conjecture: Conjecture) -> frozenset[str]:
    """Where a witness is wanted for its inputs alone, the call need only be seen to complete."""
    system, claim = conjecture.replayer.system, conjecture.claim
    if not (claim.kind is Kind.REACHABLE_CALL and claim.from_any and claim.condition):
        return frozenset()
    if (
        any(node is claim.result for node in walk([claim.condition]))
        or Watch(claim.expressions).keys
        or _assigned_by_subjects(system, claim) & variables_of(system, claim)
    ):
        return frozenset()
    return callees_beside_claim(conjecture)


def fixes_opcode(conditions: Conditions) -> bool:
    """Its `requires` folds a decoder by itself, so the call is as small as a case's."""
    claim = conditions.conjecture.claim
    if claim.requires is None or not claim.functions or conditions.conjecture.case is not TRUE:
        return False
    system = conditions.system(Abstraction(), is_step=True)
    folded = Guarded.of(system.executor, claim.requires, system.bindings, system.state(0), TRUE)
    words = (folded.bindings[each] for each in claim.parameters)
    fixed = (
        x.width - (x.low ^ x.high).bit_count() for x in words if isinstance(x, Term) and x.width
    )
    return sum(fixed) >= tuning.MIN_OPCODE_BITS


def sliced(conjecture: Conjecture) -> Abstraction:
    """Without the costly callees that cannot affect the claim, or of which lemmas say enough."""
    system, claim = conjecture.replayer.system, conjecture.claim
    if claim.condition is None:
        return Abstraction(patience=tuning.PATIENCE)
    effects, read = system.effects, variables_of(system, claim)
    lemmas = {lemma for own in conjecture.calls.values() for lemma in own}
    spoken_of = {each: effects.of_nodes(filter(None, [each.ensures])).reads for each in lemmas}

    def matters(key: str) -> bool:
        unsaid = read.difference(*(spoken_of[each] for each in conjecture.calls.get(key, ())))
        return any(place.name in unsaid for place in effects.of_function(key).writes)

    hidden = frozenset(key for key in heavy_callees(conjecture) if not matters(key))
    return Abstraction(hidden=hidden, patience=tuning.PATIENCE)
