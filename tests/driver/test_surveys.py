"""After an edit, the cache finds out what a verdict depends on without lowering it all again."""

from verify.driver import meanings

CHAIN = """
type Limit of integer {0..9};
func Leaf(n: integer) => integer begin return n as Limit; end;
func Side() => integer begin return 1; end;
func Top(n: integer {0..9}) => integer begin return Leaf(n) + Side(); end;
"""


def test_only_the_edited_function_is_surveyed_again(workspace, monkeypatch):
    workspace.write("lock.asl", CHAIN)
    workspace.write("encodings/lock.yaml", "sources: [../lock.asl]")
    workspace.state("id: safe, safe: Top")
    assert workspace.prove().verdicts == {"safe": "proved"}
    surveyed = []

    def noting(*parts, real=meanings.survey):
        surveyed.append(getattr(parts[0], "name", None))
        return real(*parts)

    monkeypatch.setattr(meanings, "survey", noting)
    workspace.edit("lock.asl", "return 1;", "return 2;")
    assert workspace.prove().proved_afresh == {"safe"}
    assert set(surveyed) == {None, "Side"}
    workspace.edit("lock.asl", "Limit of integer {0..9}", "Limit of integer {0..8}")
    assert workspace.prove().verdicts == {"safe": "refuted"}
