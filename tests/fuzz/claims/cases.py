"""All that one seed gives to the product, as plain data, and as a folder that can be run."""

import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Claim:
    """`stated` is a property as a suite has it. For `equiv` and `sweep` it is `same` or `safe`."""

    stated: dict
    runs: tuple  # it is false if one of these breaks it
    is_exhaustive: bool = False  # it is about no other run, unless these make a choice

    @property
    def functions(self):
        named = self.stated.get("call") or self.stated.get("safe")
        return [named] if named else self.stated.get("same", [])

    @property
    def kind(self):
        keys = ("invariant", "ensures", "reachable", "safe", "same")
        return next(key for key in keys if key in self.stated)


@dataclass(frozen=True)
class Case:
    command: str  # prove, cache (prove before and after an edit), equiv or sweep
    lines: tuple  # of ASL, as a diff: each begins with a space, `-` or `+`
    claims: dict  # by id
    limits: dict = field(default_factory=dict)
    searches: bool = True  # for counterexamples
    init: str | None = None
    actions: dict = field(default_factory=dict)  # each one's `requires`, or None
    action_runs: tuple = ()  # in which, between them, every action completes
    summaries: tuple = ()  # each as an `ensures` claim

    def _text(self, marks):
        return "".join(f"{line[1:]}\n" for line in self.lines if line[0] in marks)

    @property
    def old_text(self):
        return self._text(" -")

    @property
    def text(self):
        return self._text(" +")

    def _encoding(self):
        actions = [
            {"call": name, **({"requires": requires} if requires else {})}
            for name, requires in self.actions.items()
        ]
        abstract = {
            each.stated["call"]: {"ensures": ensures} if (ensures := each.stated["ensures"]) else {}
            for each in self.summaries
        }
        keys = {"sources": ["../model.asl"], "init": self.init}
        keys |= {"actions": actions, "abstract": abstract}
        return "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items() if value)

    def files(self):
        """By path. JSON is YAML too."""
        files = {"model.asl": self.text}
        if self.command in ("equiv", "cache"):
            files["old.asl"] = self.old_text
        if self.command in ("prove", "cache"):
            listed = [json.dumps({"id": name, **c.stated}) for name, c in self.claims.items()]
            properties = "".join(f"  - {each}\n" for each in listed)
            files["encodings/model.yaml"] = self._encoding()
            files["properties/model.yaml"] = f"encoding: model\nproperties:\n{properties}"
        return files

    def write(self, folder):
        for path, text in self.files().items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)


def unedited(text):
    return tuple(f" {line}" for line in text.splitlines())


def block_end(lines, at):
    """The position after the statement or declaration that begins at `at`."""

    def margin(line):
        return len(line) - len(line.lstrip())

    if lines[at].endswith(";"):
        return at + 1
    ends = (
        later + 1
        for later in range(at + 1, len(lines))
        if margin(lines[later]) <= margin(lines[at]) and lines[later].endswith(";")
    )
    return next(ends, len(lines))


def statements(lines):
    """The start and the end of each statement and declaration, at any depth."""
    continuing = ("begin", "end;", "else", "elsif", "when", "otherwise", "catch", "until")
    starts = (at for at, line in enumerate(lines) if line.split()[0] not in continuing)
    return [(at, block_end(lines, at)) for at in starts]


def function_lines(lines, name):
    heads = (f"func {name}(", f"func {name}{{")
    at = next(at for at, line in enumerate(lines) if any(head in line for head in heads))
    return lines[at : block_end(lines, at)]
