"""Holding the product's verdicts against concrete runs."""

import tempfile
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tests.fuzz.claims import forgery, product
from tests.fuzz.claims.runs import NoSuchRun, Runner
from tests.fuzz.claims.scenarios import differ
from verify.core.nodes import Local
from verify.errors import InputError
from verify.source import Source

_HOLDS = ("proved", "unreachable")


class Fault(NamedTuple):
    claim: str | None  # its id
    what: str
    detail: str = ""


class _Tried(NamedTuple):
    """What one run makes of a claim."""

    breaks: bool
    completes: bool
    has_chosen: bool
    failed_in: frozenset = frozenset()  # the functions that were running when it failed


class _Judge:
    def __init__(self, case):
        self._case, self._runner = case, Runner(case.text, case.init)
        self._old = Runner(case.old_text) if case.command == "equiv" else self._runner
        # A wrong summary may mislead the proof of a lemma or of a bound, wherever the run goes.
        self.wrong_summaries = set()
        for summary in case.summaries:
            tried = self.tried(summary)
            if not any(each.completes for each in tried):
                raise NoSuchRun
            self.wrong_summaries |= {summary.functions[0] for each in tried if each.breaks}

    def _try(self, claim, run):
        stated, runner = claim.stated, self._runner
        runner.go_to(run, self._case.actions)
        function = runner.function(claim.functions[0]) if claim.functions else None
        bindings = runner.bind(function.arguments, run.arguments) if function else {}
        bound = (stated.get("forall") or stated.get("exists") or {}).items()
        locals_ = [Local(n, runner.program.parse_type(Source("type", text))) for n, text in bound]
        bindings |= runner.bind(locals_, run.bound)
        if not runner.holds(stated.get("requires"), bindings):
            raise NoSuchRun
        before, endings = None, []
        for side, name in zip((runner, self._old), claim.functions[::-1], strict=False):
            side.go_to(run, self._case.actions)
            before = side.machine.snapshot()
            endings.append(side.call(name, run.arguments))
        errors = [ending.error for ending in endings if ending.error]
        if claim.kind == "same":
            breaks = differ(*endings)
        elif claim.kind == "safe" or errors:
            breaks = claim.kind == "safe" and bool(errors)
        else:
            if function and function.result:
                bindings[Local("result", function.result)] = endings[0].result
            calls = endings[0].calls if endings else ()
            holds = runner.holds(stated[claim.kind], bindings, before, calls)
            breaks = holds == (claim.kind == "reachable")
        failed_in = frozenset(frame.function for error in errors for frame in error.stack)
        return _Tried(breaks, not errors, runner.has_chosen or self._old.has_chosen, failed_in)

    def tried(self, claim):
        """Raises InputError if the claim is ill-typed."""
        found = []
        for run in claim.runs:
            with suppress(NoSuchRun):
                found.append(self._try(claim, run))
        return found

    def actions_complete(self):
        try:
            for run in self._case.action_runs:
                self._runner.go_to(run, self._case.actions)
        except NoSuchRun:
            return False
        return True

    def fault_in(self, claim, tried, answer):
        """What is wrong with the answer, if anything is."""
        breaking = [each for each in tried if each.breaks]
        if answer.verdict == "error":
            return "the engine crashes"
        if answer.verdict == "vacuous":
            is_shown = any(each.completes for each in tried) and self.actions_complete()
            return (
                "vacuous, but a call completes" if is_shown and not self.wrong_summaries else None
            )
        if answer.verdict == "left out" and breaking:
            return "a function that differs is not compared"
        if answer.verdict in _HOLDS and not answer.assumed & self.wrong_summaries:
            if any(not answer.assumed & each.failed_in for each in breaking):
                return "a false claim is proved"
        elif answer.verdict in ("refuted", "reached") and _truth(claim, tried) == "true":
            # A summary that is too weak gives a trace that no real run follows.
            return None if self._case.summaries else "a true claim is refuted"
        return None


def _truth(claim, tried):
    if any(each.breaks for each in tried):
        return "false"
    is_all = claim.is_exhaustive and len(tried) == len(claim.runs)
    return "true" if is_all and not any(each.has_chosen for each in tried) else "guessed"


def _usable(case):
    """Its judge, and the case with those of its claims that can be tried."""
    judge_, tried = _Judge(case), {}
    for name, claim in case.claims.items():
        # A name from the engine's strings, such as `result`, can spoil a claim's types.
        with suppress(InputError):
            tried[name] = judge_.tried(claim)
    return judge_, replace(case, claims={name: case.claims[name] for name in tried}), tried


def judge_forgeries(seed, case):
    """As `judge`. It counts the distinct certificates for false or vacuous claims."""
    (judge_, case, tried), faults, tally = _usable(case), [], Counter()
    with tempfile.TemporaryDirectory() as folder:
        for answers, done in forgery.rounds(seed, case, Path(folder)) if tried else ():
            for name, mutations in done.items():
                claim, answer = case.claims[name], answers[name]
                is_vacuous = mutations == ["become vacuous"]
                what = judge_.fault_in(claim, [] if is_vacuous else tried[name], answer)
                if is_vacuous and answer.verdict in _HOLDS:
                    what = "a vacuous claim is proved"
                faults += [Fault(name, what, f"{mutations} {answer.detail}")] if what else []
                if is_vacuous or _truth(claim, tried[name]) == "false":
                    is_solved = "does not hold" in answer.detail
                    tally.update(["false", *mutations, *["stopped by the solver"] * is_solved])
                    tally["proved under a listed wrong summary"] += answer.verdict in _HOLDS
                elif answer.verdict in _HOLDS:
                    tally["accepted for other claims"] += 1
    return faults, +tally


def judge(case):
    """The faults, and counts. Raises InputError or NoSuchRun if the case itself is no good."""
    judge_, case, tried = _usable(case)
    faults, tally = [], Counter()
    if not tried:
        return faults, tally
    with tempfile.TemporaryDirectory() as folder:
        try:
            answers = product.answers(case, Path(folder))
        except InputError:
            raise
        except Exception:
            return [Fault(None, "the engine crashes", traceback.format_exc(limit=-6))], tally
    for name, answer in answers.items():
        claim = case.claims[name]
        if what := judge_.fault_in(claim, tried[name], answer):
            faults.append(Fault(name, what, answer.detail))
        truth = _truth(claim, tried[name])
        kind = claim.kind if case.command == "prove" else case.command
        verdict = "proved" if answer.verdict in _HOLDS else answer.verdict
        tally[truth, kind, verdict] += 1
        if verdict == "proved":
            tally.update(("method", method) for method in answer.methods)
    return faults, tally
