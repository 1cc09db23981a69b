import pytest

from verify.asl import limits, read_source
from verify.errors import InputError

DEEP = limits.NESTING.most + 1
LONG = limits.CHAIN.most + 1


def in_body(statements):
    return f"func F(x: integer, b: boolean) begin {statements} end;"


TOO_MUCH = {
    "parentheses": ("nesting depth", in_body(f"- = {'(' * DEEP}1{')' * DEEP};")),
    "negations": ("nesting depth", in_body(f"- = {'!' * DEEP}b;")),
    "calls": ("nesting depth", in_body(f"- = {'Abs(' * DEEP}x{')' * DEEP};")),
    "blocks": ("nesting depth", in_body(f"{'if b then ' * DEEP}pass;{' end;' * DEEP}")),
    "types": ("nesting depth", f"var a: {'array [[1]] of ' * DEEP}bit;"),
    "named types": (
        "nesting depth",
        "".join(f"type T{n} of T{n + 1};" for n in range(DEEP)) + f"type T{DEEP} of bit;",
    ),
    "named types in order": (
        "nesting depth",
        "type T0 of bit;" + "".join(f"type T{n + 1} of array [[1]] of T{n};" for n in range(DEEP)),
    ),
    "doubling types": (
        "type size",
        "type T0 of bit;" + "".join(f"type T{n + 1} of (T{n}, T{n});" for n in range(99)),
    ),
    "doubling values": (
        "type size",
        in_body("let t0 = x;" + "".join(f"let t{n + 1} = (t{n}, t{n});" for n in range(99))),
    ),
    "sum": ("chain length", in_body(f"- = x{' + x' * LONG};")),
    "elsif": ("chain length", in_body(f"if b then pass;{' elsif b then pass;' * LONG} end;")),
    "declared width": ("vector width", "var v: bits(2^40);"),
    "parameter": ("vector width", in_body("- = Zeros{2^40};")),
    "slice": ("vector width", in_body("- = x[0 +: 2^40];")),
    "concatenation": ("vector width", in_body("- = Zeros{2^24} :: '1';")),
    "array": ("array length", "var a: array [[2^40]] of bit;"),
    "power": ("constant size", "constant C = 3^(2^40);"),
    "shift": ("constant size", in_body("- = 1 << 2^40;")),
    "digits": ("constant size", f"constant C = {'9' * 400_000};"),
    "squaring": (
        "constant size|constant evaluation",
        "pure func F() => real begin var r = 3.0; while TRUE do r = r * r; end; return r; end;"
        "constant C = F();",
    ),
    "endless loop": (
        "constant evaluation",
        "pure func F() => bit begin while TRUE do pass; end; return '0'; end; constant C = F();",
    ),
    "endless recursion": (
        "nesting depth",
        "pure func F() => bit begin return F(); end; constant C = F();",
    ),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_limit_is_refused_by_name(refusal, case):
    names, text = TOO_MUCH[case]
    error = refusal(text)
    assert any(f"exceeds the {name} limit" in error.message for name in names.split("|"))
    assert error.span.source.path == "model.asl"


def test_a_huge_file_is_refused_unread(tmp_path):
    path = tmp_path / "huge.asl"
    with path.open("wb") as file:
        file.truncate(limits.FILE_SIZE.most + 1)
    with pytest.raises(InputError, match="exceeds the file size limit"):
        read_source(path)


def test_input_at_the_limits_is_accepted(checked):
    nested = "(" * (DEEP - 2) + "1" + ")" * (DEEP - 2)
    program = checked(
        "var v: bits(2^24); var a: array [[2^24]] of bit;"
        + in_body(f"- = {nested}; - = x{' + x' * (LONG - 1)}; - = UInt(v) * 2;")
    )
    assert program.globals["v"].type.width.value == limits.VECTOR_WIDTH.most
    assert program.globals["a"].type.length.value == limits.ARRAY_LENGTH.most


@pytest.mark.parametrize(
    "step",
    [
        "let v{next} = v{n} * v{n};",
        "let v{next} = (v{n} + k) * (v{n} - j);",
        "let v{next} = (v{n} DIVRM k) + (v{n} DIVRM j);",
        "let v{next} = if k > {n} then v{n} else v{n} * j;",
        "let v{next} = 0 as integer{{v{n} + v{n} + 2^k}};",
        "let v{next} = 0 as integer{{v{n}..v{n}, v{n} + 1}};",
    ],
)
def test_bounds_that_grow_at_each_step_stay_small(checked, step):
    steps = "".join(step.format(n=n, next=n + 1) for n in range(60))
    body = f"let v0 = k; {steps} let fits: integer = v60; - = v60 as {{0..9}}; - = Zeros{{v60}};"
    program = checked(f"func F{{k, j}}(a: bits(k), b: bits(j)) begin {body} end;")
    assert len(program.function("F").body) == 64
