from verify.asl import load_program
from verify.asl.outline import outline
from verify.mutation.mutants import mutants_of
from verify.source import Source


def changed_bodies(body):
    head = "var g: integer; func F(a: boolean, b: boolean, x: bits(2)) begin "
    (function,) = outline(Source("m.asl", f"{head}{body} end;")).subprograms
    sources = [mutant.applied() for mutant in mutants_of(function)]
    for source in sources:
        load_program([source]).check_all()
    return [source.text.removeprefix(head).removesuffix(" end;") for source in sources]


def test_each_sort_of_change():
    assert changed_bodies("if a then g = g + 1; end;") == [
        "if !(a) then g = g + 1; end;",
        "if a then pass; end;",
        "if a then g = g - 1; end;",
        "if a then g = g + 2; end;",
        "if a then g = g + 0; end;",
    ]


def test_a_swap_in_a_chain_keeps_the_grouping():
    assert changed_bodies("let c = a && !b && x == '10';") == [
        "let c = (a && !b) || x == '10';",
        "let c = (a || !b) && x == '10';",
        "let c = a && b && x == '10';",
        "let c = a && !b && x != '10';",
        "let c = a && !b && x == '11';",
    ]


def test_types_and_printing_are_left_alone():
    assert changed_bodies("var y: bits(2) = x as bits(2); println 1; pass;") == []
