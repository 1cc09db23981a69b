import inspect
import random
import sys

import pytest

from models.memory_threading import ir
from models.memory_threading.add_memory import add_memory
from models.memory_threading.checker import check, scope_faults
from models.memory_threading.evaluator import NotLinear, OutOfFuel, evaluate
from models.memory_threading.ir import BOT, TOP, Lambda, Program, call, literal, load, pack, store
from models.memory_threading.irtypes import INTEGER as I
from models.memory_threading.irtypes import MEMORY as M
from models.memory_threading.irtypes import cn, fn, tuple_type
from models.memory_threading.printer import show, show_type
from models.memory_threading.scopes import Scopes

ZERO, ONE = literal(0), literal(1)
RET = cn(tuple_type(M, I))
HEAD = "f(m, p, q, ret): Cn [M, I, I, Cn [M, I]] = "


def root():
    f = Lambda("f", cn(tuple_type(M, I, I, RET)))
    return f, *ir.items(f.var)


def block(name, body, *parameters):
    new = Lambda(name, cn(tuple_type(*parameters)))
    new.body = body
    return new


def after(f):
    assert check(Program((f,))) == []
    return add_memory(Program((f,)))


def test_terms_are_hash_consed_and_lambdas_are_not():
    assert load(BOT, literal(7))[1] is load(BOT, literal(7))[1]
    assert load(BOT, ONE) is not load(TOP, ONE)
    assert Lambda("k", RET).var is not Lambda("k", RET).var
    pair = load(BOT, ONE)
    assert pack(pair[0], pair[1]) is not pair


def test_placeholders_join_the_chain_with_plain_values_first():
    f, _, p, q, ret = root()
    f.body = call(ret, pack(store(BOT, p, ONE), load(TOP, q)[1]))
    assert show(after(f)) == f"t1 = load(m, q)\n{HEAD}ret(store(t1.0, p, 1), t1.1)"


def test_a_program_with_no_token_gains_one_everywhere():
    f, k = Lambda("f", cn(tuple_type(I, cn(I)))), Lambda("k", cn(I))
    f.body = call(k, load(BOT, f.var[0])[1])
    k.body = call(f.var[1], k.var)
    assert show(after(f)).splitlines() == [
        "t1 = load(m, p)",
        "f(m, p, ret): Cn [M, I, Cn [M, I]] = k(t1.0, t1.1)",
        "k(m_k, p_k): Cn [M, I] = ret(m_k, p_k)",
    ]


def test_a_whole_variable_is_spread_when_its_lambda_gains_a_token():
    f, k = Lambda("f", cn(tuple_type(I, cn(I)))), Lambda("k", cn(tuple_type(I, cn(I))))
    f.body = call(k, f.var)
    k.body = call(k.var[1], k.var[0])
    assert check(after(f)) == []
    assert evaluate(after(f), [5]).returned == [5]


def test_fresh_becomes_a_jump():
    f, m, p, _, ret = root()
    k = Lambda("k", cn(M))
    k.body = call(ret, pack(store(k.var, p, ONE), ZERO))
    f.body = ir.fresh(load(m, p)[1], k)
    assert show(after(f)) == f"{HEAD}k load(m, p).0\nk m_k: Cn M = ret(store(m_k, p, 1), 0)"


def test_a_continuation_argument_comes_last_and_restores_the_token():
    f, _, p, _, ret = root()
    shared = load(BOT, p)[1]
    k = Lambda("k", cn(M))
    k.body = call(ret, pack(k.var, shared))
    g = Lambda("g", cn(tuple_type(M, k.type, I)))
    g.body = call(g.var[1], g.var[0])
    f.body = call(g, pack(BOT, k, shared))
    assert check(after(f)) == []
    assert evaluate(after(f), [3, 0], {3: 8}).returned == [8]


def test_grouped_direct_and_pinned_lambdas_keep_their_types():
    f, m, p, _, ret = root()
    grouped = Lambda("grouped", cn(tuple_type(tuple_type(M, I))))
    direct, inner = Lambda("direct", fn(I, I)), Lambda("inner", cn(I))
    inner.body = call(inner, load(BOT, inner.var)[1])
    pinned = block("pinned", call(inner, ZERO))
    direct.body = direct.var
    grouped.body = call(ret, pack(BOT, call(direct, ir.pin(pinned, p))))
    f.body = call(grouped, pack(pack(m, p)))
    output = after(f)
    assert [k.type for k in output.lambdas()] == [k.type for k in Program((f,)).lambdas()]
    assert "ret(group_grouped.0, " in show(output)
    assert "load(bot, p_inner)" in show(output)


def branch_on(condition, first, second):
    return call(ir.select(block("a", first), block("b", second), condition), pack())


def test_a_shared_body_takes_the_other_arms_token():
    f, m, p, _, ret = root()
    f.body = branch_on(p, call(ret, pack(m, ZERO)), call(ret, pack(m, ZERO)))
    assert check(after(f)) == ["var(a) is used outside its lambda"]


def test_a_shared_store_is_lost_in_the_second_arm():
    f, m, p, q, ret = root()
    f.body = branch_on(q, *(call(ret, pack(store(m, p, ONE), n)) for n in (ZERO, ONE)))
    assert evaluate(Program((f,)), [4, 1]).memory == {4: 1}
    assert evaluate(after(f), [4, 0]).memory == {4: 1}
    assert evaluate(after(f), [4, 1]).memory == {}


def test_a_branch_on_a_load_samples_too_early():
    f, m, p, _, ret = root()
    loaded = load(m, p)
    f.body = branch_on(loaded[1], *(call(ret, pack(loaded[0], n)) for n in (ZERO, ONE)))
    assert evaluate(Program((f,)), [4, 0], {4: 9}).returned == [1]
    with pytest.raises(NotLinear):
        evaluate(after(f), [4, 0])


def test_a_shared_load_is_threaded_inside_a_pinned_lambda():
    f, _, _, _, ret = root()
    g = Lambda("g", fn(I, I))
    g.body = load(BOT, ZERO)[1]
    f.body = call(ret, pack(store(BOT, g.body, ir.pin(g, ZERO)), ZERO))
    assert "t1 = load(m, 0)" in show(after(f))
    assert "g p_g: Fn I I = t1.1" in show(after(f))


def test_the_evaluator_runs_loops_and_closures():
    # Walks a linked list, and on the way back clears each cell through a chain of closures.
    f, m, p, _, ret = root()
    walk, back = Lambda("walk", cn(tuple_type(M, I, RET))), Lambda("back", RET)
    token, cell, then = ir.items(walk.var)
    back.body = call(then, pack(store(back.var[0], cell, ZERO), cell))
    walk.body = branch_on(
        cell, call(then, pack(token, ZERO)), call(walk, pack(*ir.items(load(token, cell)), back))
    )
    f.body = call(walk, pack(m, p, ret))
    for program in (Program((f,)), after(f)):
        outcome = evaluate(program, [1, 0], {1: 5, 5: 2})
        assert outcome.loads == [(1, 5), (5, 2), (2, 0)]
        assert (outcome.stores, outcome.returned) == ([(2, 0), (5, 0), (1, 0)], [1])
        with pytest.raises(OutOfFuel):
            evaluate(program, [1, 0], {1: 1}, fuel=100)


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (lambda m, ret: call(ret, m), "Cn [M, I] is called with M"),
        (lambda m, ret: m, "the body of f gives M, not no value"),
        (lambda m, ret: call(ret, pack(m, load(m, ONE)[2])), "[M, I] has no item 2"),
        (lambda m, ret: call(ret, pack(m, ir.pin(ONE, ONE))), "pin is given I, which is no lambda"),
        (lambda m, ret: call(ir.select(ret, ret, ONE), m), "an arm of a branch is no lambda"),
        (lambda m, ret: branch_on(m, m, m), "the condition of a branch is M, not I"),
        (lambda m, ret: call(Lambda("k", cn(M)), m), "lambda k has no body"),
        (lambda m, ret: call(ret, Lambda("k", RET).var), "var(k) is used outside its lambda"),
    ],
)
def test_the_checker_names_each_fault(body, fault):
    f, m, _, _, ret = root()
    f.body = body(m, ret)
    assert fault in check(Program((f,)))


def test_nested_callable_types_are_bracketed():
    assert show_type(fn(cn(tuple_type()), fn(I, tuple_type(M, I)))) == "Fn (Cn []) (Fn I [M, I])"


def test_scopes_agree_with_their_definition_on_random_graphs():
    rng = random.Random(1)
    for _ in range(150):
        lambdas = [Lambda(f"k{n}", cn(I)) for n in range(12)]
        terms = [*lambdas, *(each.var for each in lambdas)]
        for n, each in enumerate(lambdas):
            each.body = pack(lambdas[(n + 1) % 12], *rng.sample(terms, rng.randrange(3)))
        program = Program(tuple(lambdas[: rng.choice([1, 1, 2])]))
        scopes = Scopes(program)
        for each in lambdas:
            body, each.operands = each.body, ()
            outside = set(program.terms())
            each.body = body
            for term in program.terms():
                assert scopes.encloses(each, term) == (term not in outside)


@pytest.fixture
def shallow_stack():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 60)
    yield
    sys.setrecursionlimit(limit)


def test_depth_meets_no_recursion_limit(shallow_stack):
    f, _, p, _, ret = root()
    current = f
    for n in range(500):
        following = Lambda("k", cn(I))
        current.body = call(following, load(store(BOT, p, literal(n)), p)[1])
        current = following
    token = BOT
    for n in range(2000):
        token = store(token, literal(n), current.var)
    current.body = call(ret, pack(token, ZERO))
    output = after(f)
    assert len(output.operations()) == 3000
    assert evaluate(output, [-1, 0]).memory == dict.fromkeys(range(-1, 2000), 499)
    assert show(add_memory(output)) == show(output)


def test_shared_tuples_take_no_exponential_time(shallow_stack):
    f, m, _, _, ret = root()
    nest = pack(m)
    for _ in range(200):
        nest = pack(m, nest, nest)
    f.body = call(ret, pack(nest[0], ZERO))
    output = after(f)
    assert scope_faults(output) == []
    assert len(show(output)) < 10_000
