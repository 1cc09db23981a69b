"""The theory of a suite's encoding: its properties, and what keeps them from being vacuous."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from functools import cache, cached_property, lru_cache

from verify.claims.facts import Fact, facts_of
from verify.claims.summaries import promise_of
from verify.concrete import DynamicError, OutOfFuel
from verify.core.annotations import CallLemma
from verify.counterexample.declaring import FailsForSomeChoices
from verify.counterexample.replay import Replayer
from verify.kernel.assumptions import settings, summaries_in_reach, support_of, uncovered_calls
from verify.kernel.theorem import Name, Relation, Role, Ruling, Theorem, rule
from verify.kernel.theory import Conjecture, Rejected, Theory
from verify.results import Assumption, Basis, Kind, Verdict
from verify.suite.declarations import Encoding, Property
from verify.suite.inner_calls import inner_call, sees_only_whole_steps
from verify.suite.system import Action, Claim, System

_Kept = tuple[dict[str, list[CallLemma]], dict[str, list[Name]]]


class SuiteTheory(Theory):
    def __init__(self, encoding: Encoding, system: System, claims: Mapping[Property, Claim]):
        super().__init__()
        self._encoding, self._system = encoding, system
        self._stated = {stated.id: stated for stated in claims}
        self._claims = {Name(Role.PROPERTY, stated.id): claim for stated, claim in claims.items()}
        self._safe = {s.id: claim for s, claim in claims.items() if claim.kind is Kind.SAFE}
        self.actions: dict[str, Action] = {}
        self.facts, self._kept_by = cache(self._facts), cache(self._kept)
        self._lemmas_in = lru_cache(maxsize=8)(self._lemmas)
        repeats: Counter[str] = Counter()
        for action in system.actions:
            repeats[key := action.function.key] += 1
            self.actions[key if repeats[key] == 1 else f"{key} {repeats[key]}"] = action

    @cached_property
    def replayer(self) -> Replayer:
        return Replayer(self._system)

    def claim(self, name: Name) -> Claim:
        if name not in self._claims:
            self._claims[name] = self._derived(name)
        return self._claims[name]

    def _derived(self, name: Name) -> Claim:
        if name.role is Role.UNEXCEPTED:
            return replace(self.claim(Name(Role.PROPERTY, name.subject)), excepted={})
        if name.role is Role.REACHABLE:
            stated = self.claim(Name(Role.PROPERTY, name.subject))
            return replace(stated, from_any=False, from_init=not self._system.actions)
        if name.role is Role.INSIDE:
            outer = self.claim(Name(Role.REACHABLE, name.subject))
            return replace(outer, inside=inner_call(self._system, outer), uses_summaries=False)
        if name.fact is not None:
            (id_, position), function = name.fact, self._system.program.function(name.subject)
            return self.facts(id_)[position].about(function, self.claim(Name(Role.PROPERTY, id_)))
        if name.role in (Role.ACTION, Role.GUARD):
            function, requires = (action := self.actions[name.subject]).function, action.requires
            if name.role is Role.GUARD:
                return Claim(Kind.INVARIANT, False, bound=function.arguments, requires=requires)
            return Claim(Kind.SAFE, False, (function,), requires=requires)
        summary = self._system.summaries[name.subject]
        call = Claim(Kind.SAFE, True, (summary.function,))
        if name.role is Role.STAND_IN:
            return call
        if name.role is Role.SUMMARY:
            promise = promise_of(self._system, summary)
            call = replace(call, kind=Kind.ENSURES, condition=promise, result=summary.result)
        return replace(call, requires=summary.requires, uses_summaries=False)

    def conjecture(self, name: Name, given: Set[Name]) -> Conjecture:
        (calls, grounds), lemmas = self.kept(name, given), self._lemmas_in(frozenset(given))[0]
        return Conjecture(self.replayer, self.claim(name), lemmas, calls=calls, grounds=grounds)

    def _lemmas(self, given: frozenset[Name]) -> tuple[dict[str, Claim], list[Name]]:
        """The invariants among them, and the lemmas about callees."""
        ids = sorted(x.subject for x in given if x.role is Role.PROPERTY and not x.cases)
        claims = ((id_, self.claim(Name(Role.PROPERTY, id_))) for id_ in ids)
        return {id_: claim for id_, claim in claims if claim.is_lemma}, [x for x in given if x.fact]

    def kept(self, name: Name, given: Set[Name]) -> _Kept:
        """The facts that each callee keeps if the given lemmas hold, and which lemmas say so."""
        is_own = name.fact or name.role in (Role.PROPERTY, Role.UNEXCEPTED)
        id_, offered = (
            name.fact[0] if name.fact else name.subject,
            self._lemmas_in(frozenset(given)),
        )
        proved = frozenset(x for x in offered[1] if is_own and x.fact and x.fact[0] == id_)
        return self._kept_by(id_, proved) if proved else ({}, {})

    def _facts(self, id_: str) -> list[Fact]:
        return facts_of(self._system, self.claim(Name(Role.PROPERTY, id_)))

    def _kept(self, id_: str, proved: frozenset[Name]) -> _Kept:
        system = self._system
        calls, grounds = defaultdict[str, list[CallLemma]](list), defaultdict[str, list[Name]](list)
        subjects = system.subjects_of(self.claim(Name(Role.PROPERTY, id_)))
        for position, fact in enumerate(self.facts(id_)):
            own = {each.subject: each for each in proved if each.fact == (id_, position)}
            for key in fact.keepers(system, system.effects.of_nodes(subjects).calls, own.keys()):
                reached = {key, *system.effects.of_function(key).calls}
                calls[key].append(fact.lemma)
                grounds[key] += (own[each] for each in sorted(own.keys() & reached))
        return dict(calls), dict(grounds)

    def start(self, name: Name) -> Theorem:
        """The rule for the first state, which is found by running. May raise Rejected."""
        what = "a global's initial value"
        try:
            replayer, what = self.replayer, "`init`"
            if name.role is Role.INIT:
                _ = replayer.initial
        except DynamicError as error:
            reason = f"{what} fails: {error.message}, at {error.span}"
            if isinstance(error, FailsForSomeChoices):
                raise Rejected(reason) from None
            return Theorem(name, Relation.NEVER_COMPLETES, remark=reason)
        except OutOfFuel:
            raise Rejected(f"{what} runs too long") from None
        return Theorem(name, Relation.COMPLETES)

    def summaries(self, name: Name, pinned: Iterable[str] = ()) -> list[str]:
        """Those within a property's reach, and any other that a proof or a trace has used."""
        used = {*summaries_in_reach(self._system, self.claim(name)), *pinned}
        for relation in (Relation.HOLDS, Relation.NEVER_COMPLETES):
            used.update(key for t in self.ledger.support(name, relation) for key in t.summaries)
        return [key for key in self._system.summaries if key in used]

    def _must_complete(self, name: Name) -> Iterator[tuple[Name, str | None]]:
        """Each with what to say if it never does."""
        claim = self.claim(name)
        yield Name(Role.START), None
        for key in self.summaries(name):
            yield Name(Role.STAND_IN, key), f"nothing can meet the summary of {key}"
        if not claim.from_any:
            yield Name(Role.INIT), None
        if claim.has_steps:
            for subject, action in self.actions.items():
                reason = f"the action {action.function.name} can never complete"
                yield Name(Role.ACTION, subject), reason
        if (claim.functions or claim.requires) and self.ledger.support(name):
            guarded = "no call meets `requires` and completes"
            guarded = guarded if claim.functions else "no state meets the encoding's `requires`"
            yield name, guarded if claim.requires else "no call completes"

    def ruling(self, name: Name) -> Ruling | None:
        ledger, claim, conditions = self.ledger, self.claim(name), dict(self._must_complete(name))
        for condition, reason in conditions.items():
            if proof := ledger.support(condition, Relation.NEVER_COMPLETES):
                proof[0] = replace(proof[0], remark=reason or proof[0].remark)
                used = (key for theorem in proof for key in theorem.summaries)
                return rule(Verdict.VACUOUS, proof, self.assumptions(name, used))
        can_complete = all(
            ledger.support(each, Relation.COMPLETES) or ledger.support(each, Relation.MAY_COMPLETE)
            for each in conditions
        )
        guards = [key for key, each in self.actions.items() if each.requires and claim.has_steps]
        is_well_defined = all(ledger.support(Name(Role.GUARD, key)) for key in guards)
        if not (can_complete and is_well_defined and (proof := ledger.support(name))):
            return None
        for key in self.summaries(name):
            proof += ledger.support(Name(Role.SUMMARY, key)) + ledger.support(Name(Role.SAFE, key))
        assumed = (*self.assumptions(name), *uncovered_calls(self._system, claim, self._safe))
        return rule(claim.kind.without_trace, proof, assumed)

    def case_ruling(self, name: Name) -> Ruling | None:
        """Only the whole claim has side conditions, and a list of assumptions."""
        proof = self.ledger.support(name) if name.cases else None
        return rule(self.claim(name.whole).kind.without_trace, proof) if proof else None

    def unreachability(self, id_: str) -> Ruling | None:
        """That no program breaks a property about any state."""
        proof = self.ledger.support(name := Name(Role.REACHABLE, id_))
        if not (proof and sees_only_whole_steps(self._system, self.claim(name))):
            return None
        used = (support_of(key, self.ledger) for key in self.summaries(name))
        starts = self._stated[id_], replace(self._stated[id_], from_any=False)
        given = dict.fromkeys(x for each in starts for x in settings(self._encoding, each))
        return rule(Verdict.UNREACHABLE, proof, (*given, *used))

    def assumptions(self, name: Name, pinned: Iterable[str] = ()) -> Iterator[Assumption]:
        """What any verdict on the property rests on, besides the ASL."""
        claim, ledger = self.claim(name), self.ledger
        yield from settings(self._encoding, self._stated[name.subject])
        for key in self.summaries(name, pinned):
            if not ledger.support(Name(Role.START), Relation.NEVER_COMPLETES):
                yield support_of(key, ledger)
        calls = [(name, function, "call") for function in claim.functions[:1]]
        if claim.has_steps:
            calls[:0] = [
                (Name(Role.ACTION, k), a.function, "action") for k, a in self.actions.items()
            ]
        for each, function, noun in calls:
            if ledger.support(each, Relation.MAY_COMPLETE):
                text = f"no run was found in which this {noun} completes"
                yield Assumption(Basis.NO_WITNESS, function.name, text)
