import pytest

from verify.core import nodes
from verify.core.types import BoolType
from verify.errors import InputError
from verify.source import Source


@pytest.fixture(scope="module")
def program(checked):
    return checked("""
        type Pair of record {left: integer, right: bits(4)};
        var pair: Pair; var pairs: array [[2]] of Pair; var total: integer;
        func Peek() => integer begin return total; end;
        func Bump() => integer begin total = total + 1; return total; end;
        func Indirect() => integer begin return Peek() + Bump(); end;
        func Both(x: integer) begin pass; end;
        func Both(x: real) begin pass; end;
        func Widen{N}(v: bits(N)) => bits(2 * N) begin return v :: v; end;
    """)


def contract(program, text, scope=(), after_call=True):
    source = Source("contract", text)
    return program.parse_contract(source, scope, after_call=after_call, expected=BoolType())


def test_equality_works_on_any_type(program):
    expr = contract(program, "pairs == old(pairs) && (pair, 1) != (pairs[[0]], total)")
    assert isinstance(expr.left.right, nodes.Old)
    assert expr.left.right.subject.name == "pairs"
    assert expr.right.op is nodes.BinaryOp.NE


def test_calls_name_every_overload(program):
    both = frozenset({"Both(integer)", "Both(real)"})
    assert contract(program, "called(Both)").left.callees == both
    assert contract(program, "calls(Peek) == 2").left.callees == {"Peek"}
    order = contract(program, "before(Peek, Both)")
    assert (order.earlier, order.later) == ({"Peek"}, both)
    assert contract(program, "unchanged()").subjects == ()


def test_a_bound_name_hides_a_global(program):
    total = nodes.Local("total", program.parse_type(Source("type", "boolean")))
    assert contract(program, "total", [total]).local is total


def test_widths_follow_the_functions_parameters(program):
    widen = program.function("Widen")
    scope = [*widen.arguments, nodes.Local("result", widen.result)]
    assert contract(program, "result == v :: v && result[0 +: N] == v", scope).left.op.value == "=="


def test_a_function_that_only_reads_needs_no_qualifier(program):
    assert contract(program, "Peek() > 0").left.callee == "Peek"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Indirect() > 0", "may not have side effects"),
        ("ARBITRARY: boolean", "cannot use `ARBITRARY`"),
        ("totl > 0", "did you mean `total`?"),
        ("pair.rigth == '0000'", "did you mean `right`?"),
        ("called(Pek)", "did you mean `Peek`?"),
        ("called(Peek())", "expected the name of a function"),
        ("old(total, total) == 1", "takes one argument"),
        ("old(called(Peek))", "cannot be used inside"),
        ("pair == pairs", "does not apply to"),
        ("pair.right == '1'", "the widths must be equal"),
        ("total", "expected `boolean`"),
    ],
)
def test_bad_contracts(program, text, message):
    with pytest.raises(InputError) as caught:
        contract(program, text)
    assert message in str(caught.value)
    assert caught.value.span.source.path == "contract"


def test_old_needs_a_call(program):
    with pytest.raises(InputError, match="only after a call"):
        contract(program, "old(total) == 0", after_call=False)


def test_types(program):
    assert program.parse_type(Source("type", "array [[1 + 2]] of Pair")).element.name == "Pair"
    with pytest.raises(InputError, match="did you mean `Pair`"):
        program.parse_type(Source("type", "Pairr"))
