"""A user's names and strings stay data, in generated Python and in SMT-LIB."""

from tests.engines.suites import write_suite

ASL = r"""
type select of record {lambda: integer, _class_: bits(8), store: string};
type Bool of enumeration {true, false, None};
var ite: select; var t0: integer = 0; var v0_state: Bool = true;
func exec(import: integer, bvadd: bits(8), self: string) => Bool
begin
    ite.lambda = ite.lambda + 2 * import;
    ite._class_ = (ite._class_ AND bvadd) + (ite._class_ OR bvadd);
    ite.store = self;
    return if self == "\"); (assert false" || self == "'); raise SystemExit #\n"
           then None else false;
end;
"""
HOSTILE = '"); (assert false|\n../../x'


def test_they_change_no_verdict(workspace, tmp_path):
    properties = {
        HOSTILE: {"call": "exec", "ensures": "ite._class_ == old(ite._class_) + bvadd"},
        "even": {"invariant": "ite.lambda MOD 2 == t0"},
        "false": {"call": "exec", "ensures": r'self != "\"); (assert false"', "expect": "refuted"},
        "none": {"call": "exec", "forall": {"assert_": "Bool"}, "ensures": "result != true"},
    }
    folder = write_suite(tmp_path / "names", ASL, properties, "actions: [exec]")
    ran = workspace.prove(folder, "--cross-check", "--emit-smt", "smt")
    assert ran.code == 0 and "confirmed 2 of 2" in ran.out
    shown = ran.results["false"]["counterexample"]
    assert shown["steps"][-1]["arguments"]["self"] == r'"\"); (assert false"'
    assert (
        "assertion failed" in workspace.command("run", folder / "model.asl", shown["asl_test"]).err
    )
    queries = [path.read_text() for path in (tmp_path / "a suite" / "smt").rglob("*.smt2")]
    assert queries and not any("(assert false" in query for query in queries)
    assert len(queries) == len(list(tmp_path.rglob("*.smt2")))


def test_a_name_with_two_underscores(workspace, tmp_path):
    """ASL reserves these, so one is refused where it stands."""
    asl = "func F(__class__: integer) begin pass; end;"
    ran = workspace.prove(write_suite(tmp_path / "names", asl, {"safe": "safe: F"}))
    assert ran.code == 2 and "model.asl:1:8" in ran.err
