"""A few hundred false claims. `make fuzz` states 50,000."""

from collections import Counter

import pytest

from tests.fuzz.claims.campaign import count, try_certificates, try_claims
from tests.fuzz.forms import try_forms
from tests.fuzz.inference import try_inference
from tests.fuzz.passes import try_passes

KINDS = ("invariant", "ensures", "safe", "same", "reachable", "equiv", "sweep", "cache")


def test_no_false_claim_is_proved_and_true_ones_are():
    tally = sum(map(try_claims, range(70)), Counter())
    assert count(tally, "false") > 350
    assert all(count(tally, "false", kind) for kind in KINDS)
    assert sum(tally["true", kind, "proved"] for kind in KINDS) > count(tally, "true") / 2
    methods = ("cuts", "hiding", "induction", "summaries", "inference", "exhaustion")
    assert all(tally["method", each] for each in methods)


@pytest.mark.slow
def test_no_certificate_proves_a_false_claim():
    tally = sum(map(try_certificates, range(40)), Counter())
    assert tally["false"] > 300 and tally["stopped by the solver"] > tally["false"] / 4
    mutations = (
        "wrong k",
        "false lemma",
        "missing case",
        "circle",
        "wrong pairing",
        "false inference",
        "false exhaustion",
    )
    assert all(tally[each] for each in (*mutations, "become vacuous", "planted bug"))


def test_a_few_certificates_prove_no_false_claim():
    assert sum(map(try_certificates, range(10)), Counter())["false"] > 50


def test_inference_proves_no_false_claim():
    tally = sum(map(try_inference, range(10)), Counter())
    assert tally["proved by inference"] >= 3 and tally["false and proved"] == 0


def test_no_split_or_lemma_about_callees_proves_a_false_claim():
    tally = sum(map(try_forms, range(5)), Counter())
    assert tally["proved by cases"] >= 3 and tally["false and refuted"] >= 15


def test_the_facts_about_passes_admit_every_run():
    assert sum(map(try_passes, range(3)), Counter())["admitted"] >= 6
