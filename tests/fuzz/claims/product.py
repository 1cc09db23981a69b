"""The fuzzer's only contact with how pto-verify decides things.

It runs each command in this process, with small limits, and with none of the work that goes into
showing a counterexample.
"""

import sys
from collections import defaultdict, deque
from contextlib import ExitStack, contextmanager
from functools import cache, partialmethod
from importlib import import_module
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import z3

from verify.asl import load_program, read_sources
from verify.engines.replay import Replayer
from verify.engines.search import Search
from verify.engines.trace import Goal
from verify.equivalence.revisions import Revisions
from verify.equivalence.running import compare
from verify.proving.deciding import decide_suite
from verify.proving.options import Options
from verify.proving.plan import read_inputs
from verify.results import Basis
from verify.smt import solvers
from verify.suite.loading import load_suite
from verify.sweeping.call_graph import CallGraph
from verify.sweeping.evidence import Evidence
from verify.sweeping.examination import Examiner
from verify.sweeping.findings import Error, Input
from verify.sweeping.running import run_sweep
from verify.symbolic.keys import Role

SYMBOL_WORDS = tuple(map(str, Role))
_OPTIONS = Options(timeout=0.4, solver_name="z3")

# The values from which each seed draws. The last of each is the product's own.
_LIMITS = {
    "symbolic.loops._MOST_CERTAIN_PASSES": (0, 1, 2, 8, 256),
    "symbolic.loops._MOST_POSSIBLE_PASSES": (0, 0, 1, 4, 65),
    "symbolic.loops._MOST_NESTED_PASSES": (4, 16, 16, 4096),
    "symbolic.executor._SHALLOWEST_RECURSION": (0, 1, 1, 2, 8),
    "symbolic.executor._REMEMBERED_CALLS": (1, 8, 8),
    "symbolic.values.LONGEST_ROW": (2, 32),
    "symbolic.values._MOST_MERGED_STORES": (1, 8),
    "symbolic.changes._MOST_POSITIONS": (1, 4),
    "symbolic.equality._MOST_COMPARED_INDICES": (1, 16),
    "symbolic.hiding._MOST_INPUTS": (1, 48, 48),
    "smt.problem._LARGE_QUERY": (20, 1000, 1000),
    "smt.problem._MANY_CHOICES": (2, 100),
    "equivalence.deciding._LIGHTEST_HIDDEN": (0, 0, 40, 400),
    "sweeping.examination._HEAVIEST_INLINED": (0, 0, 40, 200),
}
# These are always below the product's own, which would take too long.
_LOWER_LIMITS = {
    "symbolic.executor._DEEPEST_RECURSION": (1, 1, 2, 6, 8),
    "engines.bounded.PRECISIONS": ((None, 1), (None, 2), (None, 6), (None, 6), (None, 2, 6)),
    "engines.search._MOST_INDUCTION": (1, 3, 4, 4),
    "engines.search._MOST_STUCK": (1,),
    "engines.search.MOST_DEPTH": (5,),
    "engines.vacuity._DEPTH": (2,),
    "engines.verdicts._ILL_DEFINED_EFFORT": (0,),
    "engines.replay.FUEL": (2000,),
    "engines.comparing._QUICK_FUEL": (2000,),
    "sweeping.refinement._DEPTHS": ((2,), (1, 6)),
    "sweeping.evidence.REPLAY_FUEL": (2000,),
    "sweeping.evidence.QUICK_FUEL": (2000,),
    "sweeping.examination._TRIALS": (0, 2),
    "sweeping.examination._LAST_RUNS": (0,),
    "sweeping.examination._FURTHER_WORK": (0,),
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


@cache
def _holders(path):
    """The module that defines the name, and those that import it from there."""
    module, _, name = f"verify.{path}".rpartition(".")
    value = getattr(import_module(module), name)
    own = [each for key, each in sys.modules.items() if key.startswith("verify.")]
    if name.startswith("_"):
        return [(sys.modules[module], name)]
    return [(each, name) for each in own if vars(each).get(name) is value]


class _InProcess:
    """In place of a pool of workers."""

    def __init__(self, work, methods):
        self._work, self._jobs, self._methods = work, deque(), methods

    def submit(self, job, seconds):
        self._jobs.append(job)

    def finished(self):
        while self._jobs:
            job = self._jobs.popleft()
            self._methods.now = set()
            outcome = self._work(job)
            name = getattr(outcome, "id", None) or getattr(outcome, "key", None)
            self._methods.by_name[name] = self._methods.now
            yield job, outcome


class _SharedContexts:
    """In place of the module z3. Making a context takes far longer than these queries do."""

    Z3Exception = z3.Z3Exception

    def __init__(self):
        self._by_logic, self._current = {}, None

    def Context(self):
        return SimpleNamespace(ref=lambda: None, interrupt=self._interrupt)

    def _interrupt(self):
        """An interrupted context refuses further commands."""
        self._by_logic.clear()
        self._current.interrupt()

    def Z3_eval_smtlib2_string(self, _, commands):
        logic, _, body = commands.partition("\n")
        if logic.startswith("(set-logic"):
            opening = "(pop)" if logic in self._by_logic else logic
            if logic not in self._by_logic:
                self._by_logic[logic] = z3.Context()
            self._current, commands = self._by_logic[logic], f"{opening}(push){body}"
        return z3.Z3_eval_smtlib2_string(self._current.ref(), commands)


_CONTEXTS = _SharedContexts()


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


def _shallow(search, decide, depth, goal, most_effort=2, most_depth=None):
    return decide(search, goal, most_effort, depth if most_depth is None else most_depth)


@contextmanager
def _arranged(case, methods):
    with ExitStack() as stack:

        def put(path, value):
            for holder, name in _holders(path):
                stack.enter_context(patch.object(holder, name, value))

        def wrap(owner, name, wrapper):
            stack.enter_context(patch.object(owner, name, wrapper(getattr(owner, name))))

        @contextmanager
        def workers(work, *_, **__):
            yield _InProcess(work, methods)

        for path, value in case.limits.items():
            put(path, value)
        depth = case.limits["engines.search.MOST_DEPTH"]
        wrap(Search, "decide", lambda decide: partialmethod(_shallow, decide, depth))
        put("workers.workers", workers)
        stack.enter_context(patch.object(solvers, "z3", _CONTEXTS))
        put("engines.small_models.smaller_model", lambda portfolio, formula, model: model)
        put("proving.jobs._counterexample", lambda *_: None)
        put("counterexample.presenting.broken_induction", lambda *_: None)
        put("equivalence.deciding._counterexample", lambda *_: None)
        wrap(Evidence, "errors", lambda _: _bare_errors)
        if not case.searches:
            wrap(Replayer, "replay", _unconvinced)
        symbolic = import_module("verify.symbolic")
        for method, owner, name, applies in (
            ("cuts", symbolic.cutting.Cut, "run", lambda _: True),
            ("pairing", symbolic.pairing.Pairing, "partner_for", bool),
            ("hiding", symbolic.executor, "hide", lambda value: value is not None),
            ("summaries", symbolic.executor, "stand_in", lambda _: True),
        ):
            wrap(owner, name, lambda f, m=method, a=applies: _noting(methods, m, f, a))
        is_induction = lambda decision: decision.proof and decision.proof.steps  # noqa: E731
        jobs = import_module("verify.proving.jobs")
        wrap(jobs, "decide", lambda f: _noting(methods, "induction", f, is_induction))
        yield


def _bare_errors(evidence, deadline):
    inputs = (Input(trace.start or {}, trace.arguments) for trace in evidence.found.values())
    return tuple(Error(None, each, None, ()) for each in inputs)


def _proved(case, folder):
    def decided():
        suite = load_suite(folder)
        inputs = read_inputs(suite, suite.properties)
        store = folder / "cache" if case.command == "cache" else None
        return decide_suite(suite, suite.properties, inputs, _OPTIONS, store).results

    if case.command == "cache":
        (folder / "model.asl").write_text(case.old_text)
        decided()
        (folder / "model.asl").write_text(case.text)
    return {result.id: result for result in decided()}


def _loaded(path):
    return load_program(read_sources([path]))


def _compared(case, folder):
    revisions = Revisions(_loaded(folder / "old.asl"), _loaded(folder / "model.asl"))
    results = {result.id: result for result in compare(revisions, _OPTIONS).results}
    found = {}
    for name, claim in case.claims.items():
        key = revisions.new.function_names()[claim.functions[0]][0]
        if key in results or not (key in revisions.common and revisions.has_new_signature(key)):
            found[name] = results.get(key)
    return found


def _swept(case, folder):
    program = _loaded(folder / "model.asl")
    graph, names = CallGraph(program), {n: c.functions[0] for n, c in case.claims.items()}
    examiner = Examiner(program, graph, _OPTIONS, 1.0)
    sweep = run_sweep(graph, examiner.examine, graph.closure(names.values()), (), _OPTIONS)
    return {name: sweep.examined[key] for name, key in names.items()}


def answers(case, folder):
    """By the claims' ids. `folder` is empty."""
    case.write(folder)
    methods = SimpleNamespace(now=set(), by_name=defaultdict(set))
    with _arranged(case, methods):
        results = {"equiv": _compared, "sweep": _swept}.get(case.command, _proved)(case, folder)

    def answer(result):
        if result is None:
            return Answer("left out")
        listed = getattr(result, "assumptions", ())
        assumed = {each.subject for each in listed if each.basis is Basis.SUMMARY_ASSUMED}
        used = methods.by_name[getattr(result, "id", None) or result.key]
        used |= {"lemmas"} if getattr(result, "lemmas", ()) else set()
        return Answer(
            result.verdict.value, frozenset(assumed), frozenset(used), result.reason or ""
        )

    return {name: answer(result) for name, result in results.items()}
