"""Each mistake in a suite: its place, marked `§` in the input, its message and its suggestion."""

import shutil
from pathlib import Path

import pytest

ENCODING, PROPERTIES = "encodings/lock.yaml", "properties/lock.yaml"
SOURCES = "sources: [../lock.asl, ../more.asl]\n"
MORE = """
config LIMIT: integer = 1;
config MASK: bits(4) = '0000';
type Pair of record {left: integer, right: integer};
var pair: Pair;
func Twice(x: integer) => integer begin return 2 * x; end;
func Twice(x: real) => real begin return 2.0 * x; end;
func Shadow(result: integer) => integer begin return result; end;
func Loops() begin for row = 0 to 1 do pass; end; for column = 0 to 1 do pass; end; end;
"""


def one(*lines):
    return "encoding: lock\nproperties:\n  - id: p\n" + "".join(f"    {line}\n" for line in lines)


def about_release(line):
    return one("safe: Release", line)


def loop(inside):
    return f"{SOURCES}loops:\n  - {inside}\n"


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(4)
)

YAML_MISTAKES = [
    ("§", "the file is empty", None),
    ("§# nothing yet\n", "the file is empty", None),
    ("encoding: lock\n---\n§encoding: lock\n", "a file holds one YAML document", None),
    ("encoding: lock\nproperties:\n§\t- id: p\n", "this is not YAML", "spaces, not tabs"),
    (one("safe: Release") + "   §from: any\n", "this is not YAML", "check the indentation"),
    (one("safe: Release", " from§: any"), "this is not YAML", "check the indentation"),
    ("§```yaml\nencoding: lock\n```\n", "this is not YAML", "remove this Markdown fence"),
    ("encoding:\xa0lock\nproperties§: []\n", "this is not YAML", "no-break space"),
    ("§encoding:\xa0lock\n", "must be a mapping", "no-break space"),
    ("encoding: lo§\x01ck\n", "YAML does not allow this character", None),
    ('§encoding: "\\U7fffffff"\n', "this is not YAML", None),
    (about_release("requires: §!IsFree()"), "as a tag", 'requires: "!IsFree()"'),
    (about_release("requires: §! IsFree()  # why"), "as a tag", 'requires: "! IsFree()"'),
    (about_release("requires: §!!IsFree()"), "as a tag", 'requires: "!!IsFree()"'),
    (about_release("requires: !(TRUE &§& TRUE)"), "not YAML", 'requires: "!(TRUE && TRUE)"'),
    (about_release("requires: '0000' §== holders"), "not YAML", "\"'0000' == holders\""),
    (about_release("says: Note§: it is."), "not YAML", 'says: "Note: it is."'),
    (about_release("forall: {n: integer §{0..3}}"), "not YAML", "double quotes"),
    (about_release("forall: n§: integer"), "not YAML", "move `n: integer` to a line of its own"),
    (about_release("§safe: Acquire"), f"twice; the first is at {PROPERTIES}:4:5", None),
    ("§[a]: b\n", "a key must be a name", "double quotes"),
    ("a: &base 1\nb: §*bsae\n", "no anchor `&bsae`", "did you mean `base`?"),
    ("<<: §text\n", "what `<<` merges must be a mapping", None),
    ("[" * 33 + "§[" + "]" * 34, "nest at most 32 deep", None),
    (f"{BOMB}b: §*a4\n", "aliases may expand to at most 100,000", None),
]
PROPERTY_MISTAKES = [
    ("§- id: p\n", "a file of properties must be a mapping", None),
    ("§properties: []\n", "needs `encoding`", None),
    ("§encoding: lock\n", "needs `properties`", None),
    ("encoding: §lokc\nproperties: []\n", "no file encodings/lokc.yaml", "did you mean `lock`?"),
    ("encoding: lock\nproperties:\n  - §safe: Release\n", "a property needs `id`", None),
    (about_release("clause: §[A, B]"), "a single value, not a list", "one item without the list"),
    (about_release("requires: TRUE§;"), "expected nothing more", "no `;` after it"),
    (about_release("§require: TRUE"), "no key `require`", "did you mean `requires`?"),
    (about_release("§zzz: 1"), "no key `zzz`", "its keys are id, clause"),
    (about_release("requires:§"), "`requires` is empty", None),
    (about_release("says: §[a, b]"), "must be a single value", "double quotes"),
    (about_release("requires: §[a, b]"), "not a list", "with `&&`"),
    (one("call: Release", "ensures:", "  §- TRUE", "  - TRUE"), "not a list", "with `&&`"),
    (about_release("requires: core > 0 §and TRUE"), "found `and`", "`&&`"),
    (about_release("requires: not §IsFree()"), "found `IsFree`", "write `!`"),
    (about_release("requires: core §= 1"), "found `=`", "write `==`"),
    (about_release("requires: 0 <= core §<= 3"), "cannot follow", "`0 <= core && core <= ...`"),
    (about_release("requires: §true"), "unknown", "write `TRUE`"),
    (one("safe: §Twice(bits)"), "no function `Twice(bits)`", '"Twice(integer)"'),
    (one("safe: §Release(core)"), "no function `Release(core)`", "its name alone: Release"),
    (about_release("forall: §[n]"), "`forall` must be a mapping", None),
    (one().replace("id", "§id"), "claims nothing", "give exactly one of"),
    (one("safe: A", "ensures: B").replace("id", "§id"), "has `ensures` and `safe`", "exactly one"),
    (about_release("§exists: {c: Core}"), "takes `forall`", None),
    (one("reachable: TRUE", "§forall: {c: Core}"), "takes `exists`", None),
    (one("invariant: TRUE", "§requires: TRUE"), "only a call has `requires`", "`==>`"),
    (one("same: [Release]").replace(": p", ": §p"), "must name two functions", None),
    (one("safe: [Acquire, Release]").replace(": p", ": §p"), "must name one function", None),
    (about_release("expect: §refute"), "is `proved` or `refuted`", "did you mean `refuted`?"),
    (one("reachable: TRUE", "expect: §proved"), "is `reached` or `unreachable`", None),
    (about_release("from: §Any"), "is `reachable` or `any`", "did you mean `any`?"),
    (one("invariant: TRUE").replace("id", "§id"), "`lock` has no actions", "add `actions`"),
    (one("safe: Release") + "  - {id: §p, safe: Acquire}\n", f"used at {PROPERTIES}:3:9", None),
    (about_release("clause: §LOCK-01"), "no clause `LOCK-01`", "did you mean `LOCK-001`?"),
    (one("safe: §Relaese"), "no function `Relaese`", "did you mean `Release`?"),
    (one("safe: §Twice"), "`Twice` is overloaded", '"Twice(integer)"'),
    (one("same: [Acquire, §Release]"), "the same argument and result types", None),
    (about_release("requires: §core + 1"), "must be a boolean expression", None),
    (about_release('requires: "!IsFree() && §holdres == holders"'), "holdres", "`holders`?"),
    (about_release("requires: >-\n      TRUE &&\n      §cor == 1"), "cor", "`core`?"),
    (one("call: Shadow", "ensures: §TRUE"), "both a parameter and the result", "rename"),
    (about_release("forall: {§core: Core}"), "`core` already means something", "rename it"),
    (about_release("forall: {§a-b: Core}"), "`a-b` is not an ASL name", "quote a type"),
    (about_release("forall: {c: §Croe}"), "Croe", "did you mean `Core`?"),
    (
        one(
            *("safe: Loops", "forall: {row: Core}"),
            "loops: {function: Loops, index: row, invariant: §TRUE}",
        ),
        "both a bound name and a local",
        "rename the bound name",
    ),
]
ENCODING_MISTAKES = [
    ("§init: Loops\n", "an encoding needs `sources`", None),
    ("§source: [../lock.asl]\n", "no key `source`", "did you mean `sources`?"),
    ("sources: [§lock.asl]\n", "encodings/lock.asl does not exist", "folder of this file"),
    ("sources: §${NO_SUCH_SPEC}/asl\n", "variable NO_SUCH_SPEC is not set", None),
    ("sources: [§../properties]\n", "there is no .asl file under properties", None),
    ("sources: §../lock.asl, ../more.asl\n", "does not exist", "a list goes in square brackets"),
    ("sources: §..\\lock.asl\n", "does not exist", "separate folders with `/`"),
    (f"{SOURCES}actions: §Acquire, Release\n", "no function", "a list goes in square brackets"),
    (f"{SOURCES}actions: §Twise(integer, real)\n", "no function", "did you mean `Twice`?"),
    (f"{SOURCES}init: §Release\n", "a function without arguments", None),
    (f"{SOURCES}actions: [§Aquire]\n", "no function `Aquire`", "did you mean `Acquire`?"),
    (f"{SOURCES}actions:\n  - §requires: TRUE\n", "an action needs `call`", None),
    (f"{SOURCES}config: {{§LIMT: 2}}\n", "LIMT", "did you mean `LIMIT`?"),
    (f"{SOURCES}config: {{LIMIT: §TRUE}}\n", "integer", None),
    (f"{SOURCES}config: {{MASK: '§0011'}}\n", "bits(4)", "MASK: \"'0011'\""),
    (f"{SOURCES}abstract: {{Release: {{modifies: §holder}}}}\n", "not a global", "`holders`?"),
    (f"{SOURCES}abstract: {{Release: {{modifies: §pair.lift}}}}\n", "no field `lift`", "`left`?"),
    (f"{SOURCES}abstract:\n  Acquire:\n    ensures: §called(IsFree)\n", "calls made", None),
    (f"{SOURCES}reference: §../more.asl\n", "the reference model does not load", None),
    (loop("§function: Loops"), "a loop needs `invariant`", None),
    (loop("{function: §Release, invariant: TRUE}"), "Release has no loop", None),
    (loop("§{function: Loops, invariant: TRUE}"), "2 loops of Loops fit", "`index`"),
    (loop("{function: Loops, index: §rwo, invariant: TRUE}"), "no loop over `rwo`", "`row`?"),
    (loop("{function: Loops, number: §3, invariant: TRUE}"), "must be from 1 to 2", None),
]
MISTAKES = [
    *((PROPERTIES, *mistake) for mistake in (*YAML_MISTAKES, *PROPERTY_MISTAKES)),
    *((ENCODING, *mistake) for mistake in ENCODING_MISTAKES),
]


@pytest.mark.parametrize(
    ("path", "marked", "message", "hint"), MISTAKES, ids=[each[2] for each in MISTAKES]
)
def test_a_mistake_is_shown_at_its_place(workspace, path, marked, message, hint):
    workspace.write("more.asl", MORE)
    workspace.write(ENCODING, SOURCES)
    workspace.write(PROPERTIES, one("safe: Release"))
    workspace.write(path, marked.replace("§", ""))
    before = marked[: marked.index("§")].split("\n")
    code, out, err, _ = workspace.prove("--no-cache")
    first, *_, last = err.splitlines()
    assert (code, out) == (2, "")
    assert first.startswith(f"{path}:{len(before)}:{len(before[-1]) + 1}: error: ")
    assert message in first
    assert hint is None or (last.startswith("  hint: ") and hint in last)


@pytest.mark.parametrize("part", ["encodings", "properties"])
def test_a_folder_that_is_no_suite_never_falls_back_on_the_bundled_one(workspace, part):
    shutil.rmtree(part)
    code, _, err, _ = workspace.prove()
    assert code == 2
    assert f"it has no folder `{part}`" in err
    assert "--bundled" in err


def test_two_files_cannot_name_one_encoding(workspace):
    shutil.copy(ENCODING, "encodings/lock.yml")
    code, _, err, _ = workspace.prove()
    assert code == 2
    assert "name the same encoding" in err


def test_an_id_that_two_files_share_is_shown_at_both(workspace):
    workspace.write("properties/more.yaml", one("safe: Release").replace(": p", ": refusal"))
    assert workspace.prove().err.startswith(
        f"properties/more.yaml:3:9: error: the id `refusal` is also used at {PROPERTIES}:7:9"
    )


def test_a_suite_with_no_property_does_not_pass(workspace):
    workspace.state()
    code, _, err, _ = workspace.prove()
    assert code == 2
    assert "has no property" in err


@pytest.mark.parametrize("path", [PROPERTIES, "lock.asl"])
def test_utf_16_is_named_as_the_cause(workspace, path):
    workspace.write(path, Path(path).read_text().encode("utf-16"))
    code, _, err, _ = workspace.prove()
    assert code == 2
    assert err.startswith(f"{path}:1:1: error: the file is not valid UTF-8")
