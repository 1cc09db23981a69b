"""A proof relies on a range only where every value is shown to lie in it."""

MODEL = """
func F(n: integer{1..3}, m: integer)
begin
    var x: integer{n DIV 2..10} = 10;
    var y DECLARED = x * 2;
    for i = 1 to m do x = 1; y = x * 2; end;
    assert y >= n;
end;
"""


def test_a_range_inferred_from_a_bound_that_fails_is_not_relied_on(expect):
    expect(MODEL.replace("DECLARED", ""), refuted="safe: F")


def test_a_declared_range_is_relied_on_only_where_the_value_fits(expect):
    expect(
        MODEL.replace("DECLARED", ": integer{n..20}"),
        refuted="safe: F",
        proved="{safe: F, requires: n < 3}",
    )
