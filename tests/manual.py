"""Following a page of the manual, block by block, as its reader would.

A fenced block marked `file=PATH` is saved there, and one marked `append=PATH` is added to it. A
`diff` block so marked is applied. In a `console` block each `$ ` line is run, and must print the
lines below it, where `...` alone stands for any lines. A `python` block is run.
"""

import os
import re
import subprocess
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
_TIME = re.compile(r"\d+\.\d+ ?s\b|(?<=  )cached\b")


def _on_one_core():
    """With one worker, results arrive in one order."""
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])


def _part(page, start, stop):
    text = (ROOT / page).read_text()
    first = text.index(f"\n## {start}\n") if start else 0
    return text[first : text.index(f"\n## {stop}\n") if stop else None]


def follow(page, folder, programs, *, start=None, stop=None, exact_digits=True):
    """With the programs of that `bin` folder, and between two headings. Gives what was printed."""
    environment = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    environment["PTO_VERIFY_CACHE"] = f"{folder}-cache"
    environment.pop("PYTHONPATH", None)
    folder.mkdir(exist_ok=True)
    printed, status = [], 0
    for block in MarkdownIt().parse(_part(page, start, stop)):
        language, _, use = block.info.partition(" ")
        if use:
            _save(language, *use.split("="), block.content, folder)
        elif language == "python":
            command = [programs / "python", "-c", block.content]
            subprocess.run(command, cwd=folder, env=environment, check=True)
        elif language == "console":
            for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.content):
                script = f"exec 2>&1; (exit {status}); {command}"
                ran = subprocess.run(
                    ["bash", "-c", script],
                    cwd=folder,
                    env=environment,
                    stdout=subprocess.PIPE,
                    preexec_fn=_on_one_core,
                )
                status = ran.returncode
                printed.append(ran.stdout.decode())
                texts = (
                    t if exact_digits else re.sub(r"\d+", "0", t) for t in (expected, printed[-1])
                )
                check(f"{page}: {command}", *texts)
    return "".join(printed)


def _save(language, mode, name, text, folder):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if language == "diff":
        lines = text.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        assert path.read_text().count(old) == 1
        text = path.read_text().replace(old, new)
    path.write_text(path.read_text() + text if mode == "append" else text)


def check(command, expected, actual):
    def lines(text):
        return [line.rstrip() for line in _TIME.sub("TIME", text).splitlines()]

    parts = ("(?:.*\n)*?" if line == "..." else re.escape(f"{line}\n") for line in lines(expected))
    found = "".join(f"{line}\n" for line in lines(actual))
    assert re.fullmatch("".join(parts), found), f"{command} printed:\n{actual}"
