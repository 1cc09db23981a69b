"""Fails unless a second solver confirmed enough of the proofs in a JSON report."""

import json
import sys
from pathlib import Path

LEAST_PERCENT = 90

results = json.loads(Path(sys.argv[1]).read_text())["results"]
# A proof that took no solver has nothing to confirm, and does not count either way.
checks = [each["cross_check"] for each in results if each.get("cross_check", {}).get("queries")]
confirmed = sum(check["confirmed"] == check["queries"] for check in checks)
print(f"{confirmed} of {len(checks)} proofs are confirmed; {LEAST_PERCENT}% must be")
sys.exit(not checks or 100 * confirmed < LEAST_PERCENT * len(checks))
