import pickle
from fractions import Fraction

import pytest

from verify.asl import load_program
from verify.concrete import DynamicError, Hooks, Machine, OutOfFuel, TooLarge
from verify.core.nodes import ErrorKind, Local
from verify.core.types import IntType
from verify.core.values import SparseArray
from verify.source import Source

MODEL = """
type Colour of enumeration {Red, Green};
type Tile of record {colour: Colour, defined: bits(524288), words: array[[32768]] of bits(64)};
config SIZE: integer = 4;
var tiles: array[[64]] of Tile;
var count: integer = SIZE + 1;

func Put(tile: integer, at: integer, word: bits(64))
begin
    tiles[[tile]].words[[at]] = word;
    tiles[[tile]].defined[at] = '1';
    Count();
end;
func Count() begin count = count + 1; end;
func Spin(passes: integer) begin for i = 1 to passes do pass; end; end;
func Forever() begin while TRUE do pass; end; end;
func Descend(n: integer) => integer begin return Descend(n + 1); end;
func Mixed{N}(x: bits(N), r: real) => (bits(N), real, Colour) begin return (NOT x, -r, Green); end;
func Choose() => integer
begin
    let n = ARBITRARY: integer{3..9};
    if n == 3 then return 0; elsif n == 4 then return Twice(Abs(n)); end;
    return 1;
end;
func Twice(n: integer) => integer begin return 2 * n; end;
"""


@pytest.fixture(scope="module")
def program():
    return load_program([Source("model.asl", MODEL)])


@pytest.fixture
def machine(program):
    return Machine(program)


def contract(program, text, *scope):
    return program.parse_contract(Source("contract", text), scope, after_call=True)


def test_values_go_in_and_come_out_as_core_values(machine):
    assert machine.call("Mixed", [4, 0b0011, Fraction(1, 3)]) == (0b1100, Fraction(-1, 3), "Green")
    assert machine.call("Put", [3, 700, 9]) is None
    words = SparseArray(32768, 0, {700: 9})
    assert machine.read("tiles")[3] == {"colour": "Red", "defined": 1 << 700, "words": words}
    assert (machine.read("count"), machine.read("SIZE")) == (6, 4)


def test_the_state_stays_sparse_through_read_and_write(machine):
    tile = {"colour": "Green", "defined": 1 << 524287, "words": SparseArray(32768, 5, {1: 2})}
    machine.write("tiles", SparseArray(64, tile))
    machine.call("Put", [63, 32767, 1])
    tiles = machine.read("tiles")
    assert tiles.default is tile
    assert list(tiles.items) == [63]
    assert tiles[63]["words"].items == {1: 2, 32767: 1}
    assert tiles[63]["defined"] == 1 << 524287 | 1 << 32767


def test_a_constant_cannot_be_given_another_value(machine):
    machine.write("SIZE", 4)
    with pytest.raises(ValueError, match="SIZE is a constant"):
        machine.write("SIZE", 5)


def test_a_snapshot_can_be_restored_many_times(machine):
    initial = machine.snapshot()
    machine.call("Put", [0, 0, 1])
    saved = machine.snapshot()
    for word in 2, 3:
        machine.call("Put", [0, 0, word])
        assert machine.snapshot() != saved
        machine.restore(saved)
        assert (machine.read("tiles")[0]["words"][0], machine.read("count")) == (1, 6)
    machine.reset()
    assert machine.snapshot() == initial != saved


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("count == old(count) + 1", True),
        ("old(tiles[[t]].words[[7]]) + 1 == tiles[[t]].words[[7]]", True),
        ("old(count) + count", 11),
        ("t < 0 ==> old(tiles[[t + 100]].colour) == Red", True),
        ("unchanged()", False),
        ("unchanged(tiles[[0]], tiles[[t]].colour)", True),
        ("unchanged(tiles[[0]], tiles[[t]])", False),
        ("tiles[[0]] == tiles[[1]] && tiles != old(tiles)", True),
        ("calls(Count) == 2 && !called(Spin)", True),
        ("before(Put, Count)", True),
        ("before(Count, Put)", False),
        ("before(Put, Put)", False),
        ("before(Twice, Spin)", True),
    ],
)
def test_contracts(program, machine, text, expected):
    before, t = machine.snapshot(), Local("t", IntType())
    machine.call("Put", [2, 7, 1])
    expr = contract(program, f"({text}) == {str(expected).upper()}", t)
    assert machine.evaluate(expr, {t: 2}, before=before, calls=["Put", "Count", "Count"]) is True


def test_unchanged_compares_values_and_not_histories(program, machine):
    before = machine.snapshot()
    machine.write("tiles", pickle.loads(pickle.dumps(machine.read("tiles"))))
    assert machine.evaluate(contract(program, "unchanged()"), {}, before=before) is True


def test_a_failure_inside_old_leaves_the_present_state(program, machine):
    before = machine.snapshot()
    machine.call("Count", [])
    with pytest.raises(DynamicError) as raised:
        machine.evaluate(contract(program, "old(tiles[[-count]].colour) == Red"), {}, before=before)
    assert (raised.value.kind, raised.value.span.text) == (ErrorKind.INDEX, "tiles[[-count]]")
    assert machine.read("count") == 6


def test_fuel_counts_calls_and_passes(machine):
    machine.call("Spin", [9], fuel=10)
    for key, arguments in ("Spin", [10]), ("Forever", []), ("Descend", [0]):
        with pytest.raises(OutOfFuel):
            machine.call(key, arguments, fuel=10)
    machine.call("Spin", [1000])


def test_running_out_of_stack_is_no_error_of_the_program(machine):
    with pytest.raises(TooLarge):
        machine.call("Descend", [0])


@pytest.mark.parametrize(
    "huge", ["2 ^ n", "3 ^ n", "1 << n", "RoundUp(0.5 ^ n)", "UInt(Ones{n as integer{0..2^40}})"]
)
def test_one_operation_cannot_outlast_the_fuel(load, huge):
    machine = load(f"func F(n: integer) => integer begin return {huge}; end;")
    assert machine.call("F", [1]) > 0
    with pytest.raises(TooLarge):
        machine.call("F", [10**10], fuel=10)


class Recorder(Hooks):
    def __init__(self):
        self.events, self.choice, self.replaced = [], None, set()
        self.replaceable = {"Twice"}

    def branch(self, span, taken):
        self.events.append((span.text, taken))

    def enter(self, key):
        self.events.append(key)

    def arbitrary(self, node, default, bounds):
        return self.choice or default

    def replaces(self, key, arguments):
        return key in self.replaced

    def stand_in(self, key, arguments):
        self.machine.write("count", arguments[0])
        return 100


def test_hooks_watch_and_steer_each_run_anew(program):
    hooks = Recorder()
    machine = hooks.machine = Machine(program, hooks=hooks)
    assert machine.call("Choose", []) == 0
    assert hooks.events == ["Choose", ("n == 3", True)]
    hooks.choice = 4
    assert machine.call("Choose", []) == 8
    hooks.events, hooks.replaced = [], {"Twice"}
    assert machine.call("Choose", []) == 100
    assert hooks.events == ["Choose", ("n == 3", False), ("n == 4", True), "Twice"]
    assert machine.read("count") == 4


def test_switching_program_drops_only_what_differs(program):
    def extended(value):
        text = f"constant K = {value}; var own: integer = K; func F() => integer begin "
        text += "Count(); return K + own + count; end;"
        return program.extended([Source("test.asl", text)])

    machine = Machine(extended(10))
    assert machine.call("F", []) == 26
    machine.switch_to(extended(20))
    assert machine.call("F", []) == 46
