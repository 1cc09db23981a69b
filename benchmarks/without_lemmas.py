"""Whether the bundled proofs that use a lemma or a loop invariant are found without any.

python -m benchmarks.without_lemmas [PATTERN]

Each such property is proved in a suite that has no other property, and no `loops:`.
"""

from __future__ import annotations

import shutil
import sys
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from verify import Verdict, load_suite, prove

ROOT = Path(__file__).resolve().parent.parent


def write_alone(encoding: str, id_: str, folder: Path) -> None:
    for name in ("encodings", "models"):
        shutil.copytree(ROOT / name, folder / name)
    files = (yaml.safe_load(path.read_text()) for path in (ROOT / "properties").glob("*.yaml"))
    own = (each for file in files if file["encoding"] == encoding for each in file["properties"])
    stated = next(each for each in own if each["id"] == id_)
    stated.pop("loops", None)
    (folder / "properties").mkdir()
    text = yaml.safe_dump({"encoding": encoding, "properties": [stated]})
    (folder / "properties/alone.yaml").write_text(text)


def main(pattern: str = "*") -> None:
    suite = load_suite(ROOT)
    assert not any(encoding.loops for encoding in suite.encodings.values())
    stated = {each.name: each for each in suite.properties if fnmatch(each.name, pattern)}
    helped = [
        each for each in prove(suite, only=stated, jobs=2) if each.lemmas or stated[each.name].loops
    ]
    found = 0
    for each in helped:
        with TemporaryDirectory() as folder:
            write_alone(each.encoding, each.id, Path(folder))
            (alone,) = prove(folder, cache=False)
        found += alone.verdict is Verdict.PROVED
        print(f"{alone.verdict.value:<9} {alone.name}  {alone.seconds:.1f} s", flush=True)
    print(f"{found} of {len(helped)} are still proved")


if __name__ == "__main__":
    main(*sys.argv[1:])
