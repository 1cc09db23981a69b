import pytest

from verify.asl import load_program, syntax
from verify.asl.parse_statements import Parser
from verify.errors import InputError
from verify.source import Source


def parsed(text):
    parser = Parser(Source("x", text))
    tree = parser.expression()
    parser.expect_end()
    return tree


def grouped(tree):
    match tree:
        case syntax.Binary():
            return f"({grouped(tree.left)} {tree.operator} {grouped(tree.right)})"
        case syntax.Unary():
            return f"({tree.operator} {grouped(tree.operand)})"
        case syntax.Cast():
            return f"({grouped(tree.subject)} as {tree.type.span.text})"
        case syntax.Match():
            return f"({grouped(tree.subject)} matches {tree.patterns.span.text})"
        case syntax.Conditional():
            return (
                f"(if {grouped(tree.condition)}, {grouped(tree.then)}, {grouped(tree.otherwise)})"
            )
    return tree.span.text


@pytest.mark.parametrize(
    ("text", "grouping"),
    [
        ("a + b * c ^ d", "(a + (b * (c ^ d)))"),
        ("a + b + c", "((a + b) + c)"),
        ("-a ^ b", "((- a) ^ b)"),
        ("!a IN {b}", "(! (a matches {b}))"),
        ("a < b == c && d", "(((a < b) == c) && d)"),
        ("a + b as T", "((a + b) as T)"),
        ("a as T + b", "((a as T) + b)"),
        ("a AND b == '1x' || c", "(((a AND b) matches '1x') || c)"),
        ("if a then b else c + d", "(if a, b, (c + d))"),
        ("NOT a[0].f[[1]]", "(NOT a[0].f[[1]])"),
    ],
)
def test_precedence(text, grouping):
    assert grouped(parsed(text)) == grouping


@pytest.mark.parametrize(
    ("text", "value"),
    [("1_000", 1000), ("0xFF_f", 0xFFF), ("0.25", 0.25), ("007", 7), (r'"a\n\"\\"', 'a\n"\\')],
)
def test_literals(text, value):
    assert parsed(text).value == value


def test_bitvectors_and_masks():
    bits = parsed("'10 01'")
    assert (bits.value, bits.width) == (0b1001, 4)
    mask = parsed("v == '1x(10)0'").patterns.choices[0]
    assert (mask.value, mask.cared, mask.width) == (0b10000, 0b10001, 5)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("a - b - c", 7, "`-` cannot follow `-` without parentheses"),
        ("a && b || c", 8, "`||` cannot follow `&&` without parentheses"),
        ("1 + 0x", 5, "malformed number"),
        ("1.e", 1, "malformed number"),
        ("'012'", 1, "malformed bitvector"),
        ("'1x' + 1", 1, "a mask can only be a pattern"),
        ('1 + "open', 5, "this string is never closed"),
        ("1 /*/ 2", 3, "this comment is never closed"),
        (r'"a\q"', 3, "unknown escape"),
        ("a\N{NO-BREAK SPACE}+ b", 2, "found the character U+00A0"),
        ("a +", 4, "found the end of the text"),
        ("", 1, "expected an expression"),
    ],
)
def test_errors_have_a_column(text, column, message):
    with pytest.raises(InputError) as caught:
        parsed(text)
    assert message in caught.value.message
    assert caught.value.span.position.column == column


def test_keywords_in_comments_and_strings_do_not_delimit_bodies(checked):
    program = checked("""
        // begin func Hidden() "
        func Shown() /* end; */ begin
            print "end; // func Quoted() begin"; // end;
        end /* begin */ ;
        var beginning: integer; var the_end: integer;
        func After() begin pass; end;
    """)
    assert list(program.globals) == ["beginning", "the_end"]
    assert {"Shown", "After"} <= set(program.function_names())
    assert "Hidden" not in program.function_names()
    assert program.function("Shown").span.text.endswith("end /* begin */ ;")


@pytest.mark.parametrize(
    ("second", "line", "message"),
    [
        ("func B()\n pass; end;", 3, "expected `begin`"),
        ("func B() begin\n pass;", 3, "expected `end`"),
        ("func B() begin pass; end\n", 2, "expected `;`"),
        ("func B() begin if TRUE then pass; end;\ntype T of bit; end;", 3, "expected a statement"),
        ("function B() begin pass; end;", 2, "expected a declaration"),
        ("begin pass; end;", 2, "expected a declaration"),
    ],
)
def test_a_broken_outline_is_found_on_loading(second, line, message):
    with pytest.raises(InputError) as caught:
        load_program([Source("x", f"func A() begin pass; end;\n{second}")])
    assert message in caught.value.message
    assert caught.value.span.position.line == line
