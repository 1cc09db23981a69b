"""Whether the Shared Tile verdicts depend on how the helpers and the actions are written.

python -m benchmarks.tile_variants UNIT [verdicts | bugs] [VARIANT]

UNIT is a `shared-registers.asl`, such as the specification's own. Each file in `tile_helpers/`
replaces the helpers around it, and its `Step` functions are the actions.
"""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from verify import Result, Verdict, prove

ROOT = Path(__file__).resolve().parent.parent
VARIANTS = sorted((ROOT / "benchmarks/tile_helpers").glob("*.asl"))
POOL = "shared-tile/pool-never-overflows"
_SUM = r"SharedTileCapacityInUse\(\) \+ tile\.capacity_bytes"
# Each is a pattern that the unit has once, and what replaces it.
BUGS = {
    "forgets-the-new-tile": (_SUM, "SharedTileCapacityInUse()"),
    "forgets-the-old-tiles": (_SUM, "tile.capacity_bytes"),
    "allows-one-more-cell": (_SUM, "(SharedTileCapacityInUse() + tile.capacity_bytes) - 128"),
    "counts-half-the-new-tile": (_SUM, "SharedTileCapacityInUse() + tile.capacity_bytes DIVRM 2"),
    "rounds-the-new-tile-down": (
        _SUM,
        "SharedTileCapacityInUse() + 256 * (tile.capacity_bytes DIVRM 256)",
    ),
    "lets-a-tile-grow": (
        r"left\.capacity_bytes == right\.capacity_bytes &&\s+left\.rows == right\.rows",
        "TRUE",
    ),
}


def decided(unit: str, variant: Path, only: str, folder: Path) -> list[Result]:
    shutil.copytree(ROOT / "properties", folder / "properties", dirs_exist_ok=True)
    for path in (folder / "properties").iterdir():
        file = yaml.safe_load(path.read_text())
        kept = [x for x in file["properties"] if fnmatch(f"{file['encoding']}/{x['id']}", only)]
        path.write_text(yaml.safe_dump({**file, "properties": kept}))
        if not kept:
            path.unlink()
    actions = re.findall(r"^func (Step\w*)", variant.read_text(), re.MULTILINE)
    encoding = {"sources": [str(ROOT / "models/pto/tile")], "actions": actions}
    (folder / "encodings").mkdir(exist_ok=True)
    (folder / "encodings/shared-tile.yaml").write_text(yaml.safe_dump(encoding))
    (folder / "unit.asl").write_text(unit)
    return prove(folder, patches=[folder / "unit.asl", variant], jobs=2, cache=False)


def with_bugs(unit: str) -> Iterator[tuple[str, str]]:
    for name, (pattern, replacement) in BUGS.items():
        edited, count = re.subn(pattern, replacement, unit)
        assert count == 1, name
        yield name, edited


def main(unit: str, part: str = "", pattern: str = "") -> None:
    text = Path(unit).read_text()
    for variant in (each for each in VARIANTS if pattern in each.stem):
        with TemporaryDirectory() as folder:
            if part != "bugs":
                results = decided(text, variant, "shared-tile/*", Path(folder))
                other = [(r.id, r.verdict.value) for r in results if r.verdict is not r.expected]
                slowest = max(results, key=lambda each: each.seconds)
                print(
                    f"{variant.stem}: {len(results) - len(other)} of {len(results)} as expected,",
                    end=" ",
                )
                print(f"at most {slowest.seconds:.0f} s ({slowest.id})", *other, flush=True)
            for name, edited in with_bugs(text) if part != "verdicts" else ():
                (result,) = decided(edited, variant, POOL, Path(folder))
                remark = "" if result.verdict is Verdict.REFUTED else "  MISSED"
                print(f"  {variant.stem}, {name}: {result.seconds:.1f} s{remark}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
