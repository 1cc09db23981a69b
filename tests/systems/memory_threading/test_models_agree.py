"""The ASL model against the Python one: the pass, and what the contracts are stated in."""

import copy
import random
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from models.memory_threading.add_memory import add_memory, pinned_lambdas
from models.memory_threading.checker import check, scope_faults
from models.memory_threading.evaluator import NotLinear, evaluate
from models.memory_threading.printer import show
from models.memory_threading.reference import Reference, from_value, to_value
from models.memory_threading.table import LAMBDA_NAMES, to_program
from tests.systems.memory_threading.random_tables import random_tables
from verify.asl import load_program, read_sources
from verify.concrete.machine import Machine
from verify.source import Source

MODEL = Path(__file__).parents[3] / "models/memory_threading/asl"
PATHS = range(4)
OPERATIONS = ("Load", "Store")


@cache
def asl(lambdas=3, operations=4):
    bound = {"MAX_LAMBDAS": lambdas, "MAX_OPERATIONS": operations}
    config = {name: Source(name, str(value)) for name, value in bound.items()}
    program = load_program(read_sources([MODEL]), config=config)
    machine = Machine(program)

    def run(name, table, *others):
        return machine.call(program.function_names()[name][0], [to_value(table), *others])

    return run


@cache
def inputs_and_outputs():
    inputs = list(random_tables(seed=1, count=400))
    return inputs + [from_value(asl()("AddMemory", table)) for table in inputs]


def arms_of(path):
    return {name: path >> row & 1 for row, name in enumerate(LAMBDA_NAMES)}


@pytest.mark.parametrize(("lambdas", "operations", "count"), [(3, 4, 600), (4, 5, 150)])
def test_both_passes_give_the_same_program(lambdas, operations, count):
    run, kinds = asl(lambdas, operations), Counter()
    for table in random_tables(2, count, lambdas, operations):
        assert run("IsInput", table)
        output = run("AddMemory", table)
        assert show(to_program(from_value(output))) == show(add_memory(to_program(table)))
        assert output == Reference({}, {}).call("AddMemory", {"input": to_value(table)})
        kinds.update(node["kind"] for node in from_value(output)["nodes"])
    assert kinds.keys() >= {"Return", "Jump", "Branch", "Yield", "Load", "Store", "Pin", "Apply"}


def test_every_accepted_table_is_a_well_formed_program():
    rng, accepted = random.Random(3), Counter()
    donors = inputs_and_outputs()
    for table in donors[:400] * 3:
        changed, donor = copy.deepcopy(table), rng.choice(donors)
        part = rng.choice(["nodes", "nodes", "signatures"])
        record, source = rng.choice(changed[part]), rng.choice(donor[part])
        field = rng.choice(list(record))
        record[field] = source[field]
        is_input = asl()("IsInput", changed)
        accepted[is_input] += 1
        if is_input:
            program = to_program(changed)
            assert check(program) == []
            assert len(program.operations()) == asl()("MemoryOperations", changed)
    assert min(accepted[True], accepted[False]) > 100


def test_scopes_counts_and_pins_agree():
    ill_scoped = 0
    for table in inputs_and_outputs():
        program = to_program(table)
        ill_scoped += bool(scope_faults(program))
        assert asl()("IsWellScoped", table) == (not scope_faults(program))
        assert asl()("MemoryOperations", table) == len(program.operations())
        pinned = {LAMBDA_NAMES[row] for row in range(3) if asl()("IsPinned", table, row)}
        assert pinned == {each.name for each in pinned_lambdas(program)}
    assert ill_scoped


def run_trace(trace, integers, memory):
    """The loads and the stores that a trace stands for."""
    memory, results, loads, stores = dict(memory), {}, [], []
    events = [trace["events"][row] for row in range(trace["events"].length)]

    def value(operand):
        kind, index = operand["kind"], operand["index"]
        if kind == "Parameter" and index:
            earlier = [each["call"] for each in events[:index] if each["call"]["kind"] != "Empty"]
            return value(earlier[-1]["first"])
        known = {"Parameter": integers[0], "SecondParameter": integers[1]}
        return (known | {"Literal": index, "Result": results.get(index)})[kind]

    following = {e["after"]: row for row, e in enumerate(events) if e["call"]["kind"] in OPERATIONS}
    row = following.get(0)
    while row is not None:
        call = events[row]["call"]
        pointer = value(call["first"])
        if call["kind"] == "Load":
            results[row] = memory[pointer]
            loads.append((pointer, results[row]))
        else:
            memory[pointer] = value(call["second"])
            stores.append((pointer, memory[pointer]))
        row = following.get(1 << row)
    return loads, stores


def test_traces_are_what_the_evaluator_does():
    rng, seen = random.Random(4), Counter()
    for table in inputs_and_outputs():
        program = to_program(table)
        if check(program) or not asl()("IsStraight", table):
            continue
        integers = [rng.randrange(4), rng.randrange(4)]
        memory = {address: rng.randrange(4) for address in range(4)}
        for path in PATHS:
            trace = asl()("Follow", table, path)
            seen[trace["linear"]] += 1
            if trace["linear"]:
                outcome = evaluate(program, integers, memory, arms=arms_of(path))
                assert run_trace(trace, integers, memory) == (outcome.loads, outcome.stores)
            else:
                with pytest.raises(NotLinear):
                    evaluate(program, integers, memory, arms=arms_of(path))
    assert min(seen[True], seen[False]) > 100
