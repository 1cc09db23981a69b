"""Certificates for false claims: real ones mutated, and real ones kept while a bug is planted."""

import json
import random
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from unittest.mock import patch

from tests.fuzz.claims import product
from verify.asl import load_program
from verify.source import Source
from verify.suite.loop_entries import loops_of
from verify.symbolic.lockstep import Pairing

_ROUNDS = 4
_PLAIN = {"format": 1, "proof": {}}
_METHODS = ("direct", "narrowing", "uninterpreted-arithmetic", "path-split", "value-split")


class _Forger:
    """Each mutation changes a certificate in place. `name` is its claim's id."""

    def __init__(self, rng, case, real):
        self._rng, self._case, self._real = rng, case, real
        program = load_program([Source("model.asl", case.text)])
        keys = (key for keys in program.function_names().values() for key in keys)
        self._functions = [key for key in keys if not program.function(key).is_library]
        self._with_loops = [key for key in self._functions if loops_of(program.function(key))]
        self._invariants = [name for name, claim in case.claims.items() if not claim.functions]

    def _some(self, items):
        return [item for item in items if self._rng.random() < 0.6]

    def wrong_k(self, proof, name):
        proof["k"] = k = self._rng.randrange(4)
        proof["base"] = [{}] * (k if self._rng.random() < 0.8 else self._rng.randrange(4))

    def false_lemma(self, proof, name):
        proof["step"] |= {"lemmas": self._some(self._case.claims), "instances": "all"}
        if self._rng.random() < 0.8:
            proof["step"]["lemmas"] = self._some(self._invariants)

    def circle(self, proof, name):
        k = self._rng.randrange(2)
        proof |= {"k": k, "base": [{}] * k}
        proof["step"] |= {"lemmas": self._invariants or [name], "instances": "relevant"}

    def wrong_pairing(self, proof, name):
        proof["step"].setdefault("abstraction", {})["lockstep"] = True

    def other_abstraction(self, proof, name):
        chosen = {
            "hidden": self._some(self._functions),
            "unroll": self._rng.choice([None, 0, 1, 3]),
        }
        for query in (proof["step"], *proof.get("base", ())):
            query.setdefault("abstraction", {}).update(chosen)
            query["method"] = self._some(_METHODS)

    def false_inference(self, proof, name):
        """The claims themselves, and things that would prove anything, as if they were inferred."""
        rng, claim = self._rng, self._case.claims[name]
        texts = ["FALSE", "TRUE", "unchanged()", claim.stated.get("ensures") or "FALSE"]
        stated = (self._case.claims[each].stated for each in self._invariants)
        invariants = self._some(["FALSE", *(each.get("invariant", "TRUE") for each in stated)])
        calls = [
            {
                "function": key,
                "requires": rng.choice([None, "TRUE"]),
                "ensures": rng.choice([None, *texts]),
            }
            for key in self._some(self._functions)[: rng.randrange(3)]
        ]
        loops = [
            {"function": key, "number": 1, "invariant": rng.choice(texts)}
            for key in self._some(self._with_loops)
        ]
        invariants *= bool(self._case.actions) and claim.stated.get("from") != "any"
        proof["inferred"] = {"invariants": invariants, "loops": loops, "calls": calls}
        step = {"instances": "all", "abstraction": {"hidden": [each["function"] for each in calls]}}
        proof["step"] |= step
        support = [{"step": step}] * len(calls)
        k = rng.randrange(2)
        proof["support"] = support + [{"k": k, "base": [{}] * k, "step": step}] * bool(invariants)

    def false_exhaustion(self, proof, name):
        proof["is_exhaustive"] = True

    def forged(self, name):
        """A certificate, and the names of its mutations."""
        rng, claim = self._rng, self._case.claims[name]
        donors = [each for each in self._real.values() if "proof" in each] or [_PLAIN]
        own = self._real.get(name, {})
        certificate = deepcopy(own if "proof" in own else rng.choice(donors))
        proof = certificate["proof"]
        proof.setdefault("step", {})
        if claim.stated.get("from") == "any" or not self._case.actions:
            proof |= {"k": 0, "base": []}
        mutations = [self.other_abstraction, self.wrong_k] if rng.random() < 0.3 else []
        mutations = mutations or [self.other_abstraction]
        mutations += [self.wrong_k, self.false_lemma, self.circle] * bool(self._case.actions)
        mutations += [self.wrong_pairing] * 2 * (claim.kind == "same")
        mutations += [self.false_inference] * 2 + [self.false_exhaustion]
        chosen = rng.sample(mutations, rng.randint(1, min(2, len(mutations))))
        for mutation in chosen:
            mutation(proof, name)
        # The claim's own trace shows that its call completes, so that only the proof is in doubt.
        certificate.pop("witness", None)
        if witness := own.get("witness") or next(iter(own.get("traces", ())), None):
            certificate["witness"] = witness
        if claim.kind == "safe" or not witness:
            certificate.pop("witness", None)
            certificate["lacks_witness"] = True
        names = [mutation.__name__.replace("_", " ") for mutation in chosen]
        if claim.functions and rng.random() < 0.25:
            inner = {"format": 1, "proof": certificate.pop("proof")}
            cases = dict.fromkeys(self._some(range(-1, 4)), inner)
            function = rng.choice(self._functions)
            certificate["split"] = {"function": function, "cases": cases, "rest": inner}
            names.append("missing case")
        return certificate, names


def _any_partner(rng):
    def partner_for(pairing, node, function, start):
        if fitting := [loop for loop in pairing.unpaired if loop.start == start]:
            pairing.unpaired.remove(partner := rng.choice(fitting))
            pairing._paired.add(partner)
            return partner
        return None

    return partner_for


def _made_vacuous(case):
    calls = {name: claim for name, claim in case.claims.items() if claim.functions}
    for name, claim in calls.items():
        requires = f"({claim.stated.get('requires') or 'TRUE'}) && 1 + 1 == 3"
        calls[name] = replace(claim, stated=claim.stated | {"requires": requires})
    return replace(case, claims=case.claims | calls), calls


def rounds(seed, case, folder):
    """Each gives the answers with no search, and what was done to each claim's certificate."""
    rng, proofs = random.Random(seed), folder / "proofs"
    paths = {name: proofs / "model" / f"{name}.json" for name in case.claims}

    def checked():
        results = product.decided(folder, proofs=proofs, searches=False)
        return {name: product.answer_of(result) for name, result in results.items()}

    case.write(folder)
    with product.arranged(replace(case, searches=True)):
        (folder / "model.asl").write_text(case.old_text)
        product.decided(folder, proofs=proofs)
        real = {name: json.loads(path.read_text()) for name, path in paths.items() if path.exists()}
        proved = [name for name in real if "proof" in real[name]]
        case.write(folder)
        if case.old_text != case.text:
            yield checked(), {name: ["planted bug"] for name in proved}
        else:
            vacuous, changed = _made_vacuous(case)
            vacuous.write(folder)
            yield checked(), {name: ["become vacuous"] for name in proved if name in changed}
            case.write(folder)
        forger, made = _Forger(rng, case, real), Counter()
        for _ in range(_ROUNDS):
            done = {}
            for name, path in paths.items():
                certificate, mutations = forger.forged(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text := json.dumps(certificate))
                made[name, text] += 1
                done |= {name: mutations} if made[name, text] == 1 else {}
            with patch.object(Pairing, "partner_for", _any_partner(rng)):
                answers = checked()
            yield answers, done
