"""The fuzzer's only contact with how pto-verify decides things.

It runs each command in this process, with small limits, and with none of the work that goes into
showing a counterexample.
"""

from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

from verify import tuning
from verify.asl import load_program, read_sources
from verify.commands import equiv, suite_topic
from verify.commands.prove import decide_suite
from verify.commands.sweep import run_sweep
from verify.counterexample.replay import Replayer
from verify.counterexample.trace import Goal
from verify.driver import obligation
from verify.driver.obligation import Shown, Topic
from verify.driver.options import Options
from verify.driver.plan import read_inputs
from verify.equivalence.revisions import Revisions
from verify.kernel.certificate import Proof
from verify.kernel.theory import Rejected
from verify.results import Basis
from verify.search import bmc, differences
from verify.search.strategy import Search
from verify.smt import solvers
from verify.smt.budget import OutOfWork
from verify.suite.loading import load_suite
from verify.sweeping import evidence
from verify.sweeping.examination import SweepTopic
from verify.symbolic import executor, lockstep, loop_cut
from verify.symbolic.keys import Role

SYMBOL_WORDS = tuple(map(str, Role))
OPTIONS = Options(timeout=0.4, jobs=0, solver_name="z3")
_SOLVER = solvers.Z3()  # One for all jobs: making its context takes longer than their queries do.

# The values from which each seed draws. The last of each is the product's own.
_LIMITS = {
    "MAX_CERTAIN_PASSES": (0, 1, 2, 8, 256),
    "MAX_POSSIBLE_PASSES": (0, 0, 1, 4, 65),
    "MAX_NESTED_PASSES": (4, 16, 16, 4096),
    "MAX_OPEN_RECURSION": (0, 1, 1, 2, 8),
    "REMEMBERED_CALLS": (1, 8, 8),
    "MAX_EAGER_LENGTH": (2, 32),
    "MAX_MERGED_STORES": (1, 8),
    "MAX_CHANGED_POSITIONS": (1, 4),
    "MAX_COMPARED_INDICES": (1, 16),
    "MAX_HIDDEN_INPUTS": (1, 48, 48),
    "MIN_PATH_SPLIT_SIZE": (20, 1000, 1000),
    "MIN_GUARDED_CHOICES": (2, 100),
    "MIN_HIDDEN_SHARED_WEIGHT": (0, 0, 40, 400),
    "MIN_HIDDEN_WEIGHT": (0, 0, 40, 201),
    "MAX_PLAIN_ENCODING_WORK": (0, 12, 12),
}
# These are always below the product's own, which would take too long.
_LOWER_LIMITS = {
    "MAX_RECURSION": (1, 1, 2, 6, 8),
    "UNROLLINGS": ((1,), (2,), (6,), (6,), (2, 6)),
    "MAX_INDUCTION": (1, 3, 4, 4),
    "MAX_STUCK_DEPTHS": (1,),
    "FIRST_SAMPLING_WORK": (0, 0, 0.001),
    "SAMPLING_STEPS": ((), (0.002,)),
    "EXHAUSTION_STEPS": ((), (0.02,), (0.02,)),
    "MAX_RESTARTS": (0, 0, 2),
    "HORN_EFFORTS": ((), (0.02,)),
    "FIRST_ROWS_WORK": (0, 0.002),
    "MAX_SAMPLING_ROUNDS": (1,),
    "MAX_GUESSING_ROUNDS": (12,),
    "MAX_RACED_SIZE": (0, 500),
    "MAX_PRUNED_CLAUSES": (0, 4),
    "MAX_WITNESS_DEPTH": (2,),
    "ILL_DEFINED_EFFORT": (0,),
    "REAL_TRACE_EFFORT": (0,),
    "REPLAY_FUEL": (2000,),
    "QUICK_FUEL": (2000,),
    "SWEEP_UNROLLINGS": ((2,), (1, 6)),
    "LONG_TRIAL_FUEL": (2000,),
    "TRIAL_FUEL": (2000,),
    "FIRST_RUNS": (0, 2),
    "LAST_RUNS": (0,),
    "FURTHER_ERRORS_WORK": (0,),
    "MAX_WITNESS_SHRINK_TRIALS": (1,),
}


class Answer(NamedTuple):
    verdict: str  # or `left out`, where `equiv` has no word on a function
    assumed: frozenset = frozenset()  # the functions whose summaries it lists as assumed
    methods: frozenset = frozenset()  # what deciding it made use of
    detail: str = ""


def some_limits(rng):
    return {name: rng.choice(values) for name, values in (_LIMITS | _LOWER_LIMITS).items()}


def usual_limits():
    return {name: values[-1] for name, values in _LIMITS.items()}


def _noting(methods, method, function, applies=lambda result: True):
    def noted(*arguments, **keywords):
        result = function(*arguments, **keywords)
        if applies(result):
            methods.now.add(method)
        return result

    return noted


def _unconvinced(replay):
    """With no replay to confirm a counterexample, the engine goes on to look for a proof."""

    def replayed(*arguments, **keywords):
        found = replay(*arguments, **keywords)
        found.met &= Goal.COMPLETION
        found.runs = []
        return found

    return replayed


def _shallow(decide):
    def shallow(search, goal, most_effort=2, most_depth=5, **engines):
        return decide(search, goal, most_effort, most_depth, **engines)

    return shallow


def _exhausting(decide):
    """The solver would else settle nearly every claim first."""

    def exhausting(search, *limits, **engines):
        if engines:
            with suppress(Rejected, OutOfWork), search.portfolio.budget.at_most(0.02):
                if search.conditions.exhaust()[0] is None:
                    return Proof(is_exhaustive=True)
        return decide(search, *limits, **engines)

    return exhausting


def _unshrunk(replayer, claim, found, *_, **__):
    return found.trace


def _recording(methods, discharge):
    def recorded(topic, job, options):
        methods.now = methods.by_name[job.name.subject]
        decision = discharge(topic, job, options)
        methods.now.update("induction" for each in decision.theorems if each.is_inductive)
        if decision.theorems and (proof := decision.certificate.proof):
            methods.now.update(
                ["inference"] * bool(proof.inferred), ["exhaustion"] * proof.is_exhaustive
            )
        return decision

    return recorded


@contextmanager
def arranged(case):
    """Gives what deciding each claim makes use of, by its name."""
    methods = SimpleNamespace(now=set(), by_name=defaultdict(set))
    with ExitStack() as stack:

        def put(owner, name, value):
            stack.enter_context(patch.object(owner, name, value))

        def wrap(owner, name, wrapper):
            put(owner, name, wrapper(getattr(owner, name)))

        for name, value in case.limits.items():
            put(tuning, name, value)
        wrap(Search, "decide", _shallow)
        put(obligation, "solver_named", lambda name: _SOLVER)
        put(bmc, "smaller_model", lambda portfolio, formula, model, sizes: model)
        for module in (suite_topic, differences, evidence):
            put(module, "shrunk", _unshrunk)
        for topic in (suite_topic.SuiteTopic, equiv.RevisionTopic, SweepTopic):
            put(topic, "show", lambda *_: Shown())
        if not case.searches:
            wrap(Replayer, "replay", _unconvinced)
            # It rests on the replay that has just been blinded.
            put(tuning, "EXHAUSTION_STEPS", ())
        elif len(case.text) % 3 == 0:
            wrap(Search, "decide", _exhausting)
        wrap(Topic, "discharge", lambda discharge: _recording(methods, discharge))
        for method, owner, name, applies in (
            ("cuts", loop_cut.Cut, "run", lambda _: True),
            ("pairing", lockstep.Pairing, "partner_for", bool),
            ("hiding", executor, "hide", lambda value: value is not None),
            ("summaries", executor, "stand_in", lambda _: True),
        ):
            wrap(owner, name, lambda f, m=method, a=applies: _noting(methods, m, f, a))
        yield methods.by_name


def decided(folder, **options):
    suite = load_suite(folder)
    inputs = read_inputs(suite, suite.properties)
    run = decide_suite(suite, suite.properties, inputs, replace(OPTIONS, **options))
    return {result.id: result for result in run.results}


def _proved(case, folder):
    if case.command != "cache":
        return decided(folder)
    (folder / "model.asl").write_text(case.old_text)
    decided(folder, cache=folder / "cache")
    (folder / "model.asl").write_text(case.text)
    return decided(folder, cache=folder / "cache")


def _loaded(path):
    return load_program(read_sources([path]))


def _compared(case, folder):
    revisions = Revisions(_loaded(folder / "old.asl"), _loaded(folder / "model.asl"))
    results = {result.id: result for result in equiv.compare(revisions, OPTIONS).results}
    for result in list(results.values()):  # An undecided caller is listed under its callee.
        for key in result.impact.callers if result.impact else ():
            results.setdefault(key, result)
    found = {}
    for name, claim in case.claims.items():
        key = revisions.new.function_names()[claim.functions[0]][0]
        if key in results or not (key in revisions.common and revisions.has_new_signature(key)):
            found[name] = results.get(key)
    return found


def _swept(case, folder):
    program = _loaded(folder / "model.asl")
    names = {name: claim.functions[0] for name, claim in case.claims.items()}
    run = run_sweep(SweepTopic(program, (), 1.0, OPTIONS), sorted(set(names.values())), OPTIONS)
    results = {result.id: result for result in run.results}
    return {name: results[key] for name, key in names.items()}


def answer_of(result, methods=()):
    if result is None:
        return Answer("left out")
    assumed = {each.subject for each in result.assumptions if each.basis is Basis.SUMMARY_ASSUMED}
    used = frozenset([*methods, *(["lemmas"] if result.lemmas else [])])
    return Answer(result.verdict.value, frozenset(assumed), used, result.reason or "")


def answers(case, folder):
    """By the claims' ids. `folder` is empty."""
    case.write(folder)
    with arranged(case) as methods:
        results = {"equiv": _compared, "sweep": _swept}.get(case.command, _proved)(case, folder)
    return {name: answer_of(r, methods[r and r.id]) for name, r in results.items()}
