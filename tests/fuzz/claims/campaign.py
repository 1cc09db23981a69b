"""One seed as a target of `python -m tests.fuzz`, and the reports."""

from collections import Counter

from tests.fuzz.claims.judging import judge, judge_forgeries
from tests.fuzz.claims.product import usual_limits
from tests.fuzz.claims.runs import NoSuchRun
from tests.fuzz.claims.scenarios import case_of
from tests.fuzz.claims.shrinking import shrunk
from verify.errors import InputError

_COMMANDS = {
    "prove": "pto-verify prove",
    "cache": "pto-verify prove, with old.asl in place of model.asl, and then again as it is",
    "equiv": "pto-verify equiv old.asl model.asl",
    "sweep": "pto-verify sweep model.asl",
}


class WrongVerdict(AssertionError):
    pass


def try_claims(seed):
    case = case_of(seed)
    try:
        faults, tally = judge(case)
    except (InputError, NoSuchRun):
        return Counter([("unusable",)])
    if faults:
        raise WrongVerdict("; ".join(f"{case.command} {f.claim}: {f.what}" for f in faults))
    return tally


def count(tally, *key):
    """The sum of the counts whose keys begin so."""
    return sum(number for found, number in tally.items() if found[: len(key)] == key)


def summary(tally):
    def share(*key):
        proved = sum(n for k, n in tally.items() if k[: len(key)] == key and k[-1] == "proved")
        return f"{proved} of {count(tally, *key)} ({proved / max(1, count(tally, *key)):.0%})"

    def listed(group, describe):
        return ", ".join(map(describe, sorted({key[1] for key in tally if key[0] == group})))

    verdicts = Counter()
    for key, number in tally.items():
        verdicts[key[-1]] += number * (key[0] == "false")
    verdicts["proved by an assumption that is listed and wrong"] = verdicts.pop("proved", 0)
    return "\n  ".join(
        [
            f"{count(tally, 'false')} false claims, {count(tally, 'unusable')} unusable seeds",
            "false, by kind: " + listed("false", lambda k: f"{k} {count(tally, 'false', k)}"),
            "false, by verdict: " + ", ".join(f"{v} {n}" for v, n in (+verdicts).most_common()),
            f"true and proved: {share('true')}; "
            + listed("true", lambda k: f"{k} {share('true', k)}"),
            "proofs that used: " + listed("method", lambda m: f"{m} {count(tally, 'method', m)}"),
        ]
    )


def show(seed, folder=None):
    """Prints a seed's files, shrunk if it has a fault. With a folder, also writes them there."""
    case = case_of(seed)
    faults, _ = judge(case)
    notes = [f"Run: {_COMMANDS[case.command]}"]
    if faults:
        case, fault = shrunk(case, faults[0]), faults[0]
        notes.append(f"Fault: {fault.what}. {fault.detail}")
        if claim := case.claims.get(fault.claim):
            notes += [f"Claim {fault.claim}: {claim.stated}", f"Run that shows it: {claim.runs}"]
    usual = usual_limits()
    limits = {name: value for name, value in case.limits.items() if usual.get(name) != value}
    notes += [f"Limits: {limits}", f"Search for counterexamples: {case.searches}"]
    readme = "".join(f"{note}\n" for note in notes)
    for path, text in (case.files() | {"README": readme}).items():
        print(f"==> {path}\n{text}")
    if folder is not None:
        case.write(folder)
        (folder / "README").write_text(readme)
    return bool(faults)


def try_certificates(seed):
    """The counts. Raises WrongVerdict."""
    case = case_of(seed, ("calls", "machine", "twins", "edit_after_proof"))
    try:
        faults, tally = judge_forgeries(seed, case)
    except (InputError, NoSuchRun):
        return Counter(["unusable"])
    if faults:
        raise WrongVerdict("\n".join(map(str, faults)))
    return tally
