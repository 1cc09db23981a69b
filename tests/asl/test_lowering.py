"""What the engines rely on in the core that the checker hands them."""

import pytest

from verify.concrete import DynamicError, Machine
from verify.core import nodes
from verify.core.walk import walk


def test_spans_are_the_users_text(checked):
    text = """pure func F(a: integer, v: bits(4)) => boolean
        begin return (a + 1) * (-a) > UInt((v)[1:0]); end;"""
    function = checked(f"// first\n{text}\n").function("F")
    assert function.span.text == text
    comparison = function.body[0].value
    assert comparison.span.text == "(a + 1) * (-a) > UInt((v)[1:0])"
    assert comparison.left.span.text == "(a + 1) * (-a)"
    assert comparison.left.left.span.text == "a + 1"
    assert comparison.right.arguments[1].span.text == "(v)[1:0]"


def test_constants_are_folded_and_named_types_keep_their_names(checked):
    program = checked("constant W = 2^3; type Byte of bits(W); var b: Byte; var n = W * 2 + 1;")
    assert (program.globals["b"].type.name, program.globals["b"].type.width.value) == ("Byte", 8)
    assert program.globals["n"].initial.value == 17
    assert "W" not in program.globals


def test_case_is_a_chain_that_ends_in_a_failure(checked):
    text = "func F(x: integer) begin case x of when 1 => pass; when 2, 3 => pass; end; end;"
    (first,) = checked(text).function("F").body
    (second,) = first.otherwise
    assert second.condition.span.text == "2, 3"
    assert second.otherwise[0].kind is nodes.ErrorKind.NO_CASE


@pytest.mark.parametrize(
    ("expression", "casts"),
    [("x as {0..9}", []), ("x as {0..3}", [3]), ("(x as {0..3}) as {0..9}", [9, 3])],
)
def test_a_cast_stays_unless_it_cannot_fail(checked, expression, casts):
    body = checked(f"func F(x: integer{{0..7}}) begin - = {expression}; end;").function("F").body
    assert [
        node.type.ranges[0][1].value for node in walk(body) if type(node) is nodes.Cast
    ] == casts


def test_widening_does_not_widen_an_arbitrary_choice(checked):
    body = (
        checked("func F() begin - = (ARBITRARY: integer{0..1}) as integer; end;").function("F").body
    )
    (choice,) = [node for node in walk(body) if isinstance(node, nodes.Arbitrary)]
    assert choice.type.ranges[0][1].value == 1


def test_a_loop_index_is_not_typed_by_a_bound_that_can_change(checked):
    text = "func F() begin var n: integer{0..9} = 5; for i = 0 to n do n = 0; end; end;"
    loop = checked(text).function("F").body[-1]
    ((_, high),) = loop.index.type.ranges
    assert not high.local.mutable
    assert loop.last.local is high.local


def test_a_parameter_reaches_into_array_types(refusal):
    text = """
        func Take{N}(v: bits(N), a: array [[N]] of bit) begin pass; end;
        func Give{N}(v: bits(N), a: array [[N]] of bit) begin Take{N + 1}(v :: '0', a); end;
    """
    assert "expected `array [[N + 1]] of bits(1)`" in refusal(text).message


PRELUDE = """
    type Flags of bits(8) {[7:4] high {[1:0] inner}, [0, 2] odd};
    type Halves of record {a: bits(2), b: bits(6)};
    var calls: integer; var store: Flags; var rows: array [[4]] of Halves;
    func Next() => integer begin calls = calls + 1; return calls; end;
    accessor Stored(i: integer) <=> value: Flags begin
        getter return store; end; setter store = value; end;
    end;
"""
PRINTED = {
    "var f: Flags; f.high.inner = '11'; f.odd = '10'; print f, f.[odd, high];": "0x310x23",
    "var h: Halves; h.[b, a] = '10000001'; print h.a, h.b, h.[a, b];": "0x10x200x60",
    "var (p, -, q) = (1 as integer, 2, 3 as integer); (p, q) = (q, p); print p, q;": "31",
    "var h: Halves; h.(b, -, a) = ('000011', 0, '10'); print h.b, h.a;": "0x030x2",
    "Stored(Next()).high = '1111'; print store, calls;": "0xf02",
    "rows[[Next()]].a = '11'; print calls, rows[[1]].a, rows[[2]].a;": "20x00x3",
    "print Next() IN {0, 1, 2..3}, Next() IN !{<= 1, -}, calls;": "TRUEFALSE2",
    "case Next() of when 0 => pass; when 1 where calls == 1 => print calls; end;": "1",
    "var i: integer{-3..-2, 2..5}; var t: (boolean, string); print i, t.item0;": "2FALSE",
    "var n: integer; repeat n = n + 1; until n == 3; print n, '10' == '1x';": "3TRUE",
}


def with_main(statements):
    return f"{PRELUDE} func main() => integer begin {statements} return 0; end;"


@pytest.mark.parametrize("statements", PRINTED)
def test_lowered_code_prints(checked, statements):
    pieces = []
    Machine(checked(with_main(statements)), output=pieces.append).call("main", [])
    assert "".join(pieces) == PRINTED[statements]


@pytest.mark.parametrize("statements", PRINTED)
def test_aslref_prints_the_same(under_aslref, statements):
    assert under_aslref(with_main(statements)).stdout == PRINTED[statements]


def test_every_pattern_is_evaluated_even_after_a_match(checked):
    program = checked("func F(n: integer) => boolean begin return 1 IN {1, 4 DIV n}; end;")
    assert Machine(program).call("F", [2]) is True
    with pytest.raises(DynamicError):
        Machine(program).call("F", [0])


@pytest.mark.parametrize(
    "text",
    [
        "func F(a: integer{-9000..0, 1..9000}) begin let twice = a * 2; end;",
        "var x: integer; func F(x: integer) begin return; end;",
        "config W: integer{1..8} = 4; pure func F() => integer begin return UInt(Ones{W}); end;",
    ],
)
def test_what_aslref_lets_through_is_accepted(checked, text):
    assert checked(text).function("F").body
