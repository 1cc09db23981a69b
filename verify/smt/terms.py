"""Hash-consed terms. Build them with `logic`, `integers`, `bitvectors` and `reals`.

Every operator is total, and a term's `low` and `high` hold under every assignment. For an
integer they are its interval. For a bitvector they are the bits known to be set and the bits
that may be set, which bound its unsigned value too.
"""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from math import inf
from typing import Any, NoReturn

Constant = bool | int | Fraction
Bound = int | float  # a float is always an infinity


@dataclass(frozen=True, eq=False)
class Sort:
    text: str
    width: int = 0


BOOL = Sort("Bool")
INT = Sort("Int")
REAL = Sort("Real")
FLOAT = Sort("(_ FloatingPoint 11 53)", 64)  # only `float_theory` makes terms of this sort


@cache
def bits_sort(width: int) -> Sort:
    return Sort(f"(_ BitVec {width})", width)


class Op(Enum):
    """Each value is the SMT-LIB symbol, with `{}` for indices; `#` starts a tag of our own."""

    CONST = "#const"
    SYMBOL = "#symbol"  # a variable or, with arguments, an uninterpreted function's value
    NOT = "not"
    AND = "and"
    OR = "or"
    ITE = "ite"
    EQ = "="
    ADD = "+"
    SUB = "-"
    MUL = "*"
    DIV = "div"
    MOD = "mod"
    LE = "<="
    NARROW = "ite#narrow"
    TO_BITS = "(_ int_to_bv {})"
    UNSIGNED = "ubv_to_int"
    BV_NOT = "bvnot"
    BV_AND = "bvand"
    BV_OR = "bvor"
    BV_XOR = "bvxor"
    BV_ADD = "bvadd"
    BV_SUB = "bvsub"
    BV_MUL = "bvmul"
    BV_UDIV = "bvudiv"
    BV_UREM = "bvurem"
    BV_SHL = "bvshl"
    BV_LSHR = "bvlshr"
    BV_ULE = "bvule"
    BV_SLE = "bvsle"
    CONCAT = "concat"
    EXTRACT = "(_ extract {} {})"
    SIGN_EXTEND = "(_ sign_extend {})"
    REAL_ADD = "+#real"
    REAL_SUB = "-#real"
    REAL_MUL = "*#real"
    REAL_DIV = "/"
    REAL_LE = "<=#real"
    TO_REAL = "to_real"
    FLOOR = "to_int"
    FLOAT_ADD = "fp.add RNE"
    FLOAT_SUB = "fp.sub RNE"
    FLOAT_MUL = "fp.mul RNE"
    FLOAT_DIV = "fp.div RNE"
    TO_FLOAT = "(_ to_fp_unsigned 11 53) RNE"
    FLOAT_OF_BITS = "(_ to_fp 11 53)"

    __hash__ = object.__hash__  # Enum's own hashes the name, in Python


class Term:
    __slots__ = (
        "args", "data", "high", "is_const", "leaves", "low", "op", "serial", "sort", "width"
    )  # fmt: skip

    op: Op
    args: tuple[Term, ...]
    sort: Sort
    data: Any  # a constant's value, a symbol's name or an operator's indices
    low: Any
    high: Any
    is_const: bool
    leaves: int  # of a tree of `ite` over constants; 0 for any other term
    serial: int
    width: int

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value; compare it with TRUE or FALSE by identity")

    def __repr__(self) -> str:
        return f"<{self.op.name} {self.sort.text} {self.data if self.data is not None else ''}>"


_table: dict[Hashable, Term] = {}
_serials = count()
_CONST, _ITE = Op.CONST, Op.ITE  # Looking a member up takes as long as finding a term.


def _new(op: Op, args: tuple[Term, ...], sort: Sort, data: object, low: Bound, high: Bound) -> Term:
    term = Term()
    term.op, term.args, term.sort = op, args, sort
    term.data, term.low, term.high = data, low, high
    term.serial, term.width = next(_serials), sort.width
    term.is_const, term.leaves = False, 0
    return term


def make(
    op: Op,
    args: tuple[Term, ...],
    sort: Sort,
    data: Hashable = None,
    low: Bound = -inf,
    high: Bound = inf,
) -> Term:
    """The one node with these parts, or the constant to which its bounds pin it."""
    if sort is not BOOL:
        if sort is not INT and sort is not REAL and low == -inf:
            low, high = 0, (1 << sort.width) - 1
        if low == high:
            return const(sort, int(low))
    key = (op, args, sort, data, low, high)
    term = _table.get(key)
    if term is None:
        term = _table[key] = _new(op, args, sort, data, low, high)
        if op is _ITE and args[1].leaves and args[2].leaves:
            term.leaves = args[1].leaves + args[2].leaves
    return term


def const(sort: Sort, value: Constant) -> Term:
    term = _table.get((sort, value))
    if term is None:
        if sort is BOOL or sort is REAL:
            plain = bool(value) if sort is BOOL else Fraction(value)
            term = _new(_CONST, (), sort, plain, -inf, inf)
        else:
            term = _new(_CONST, (), sort, whole := int(value), whole, whole)
        term.is_const, term.leaves = True, 1
        term = _table.setdefault((sort, term.data), term)
    return term


TRUE = const(BOOL, True)
FALSE = const(BOOL, False)
_permanent = dict(_table)


def symbol(
    name: Hashable, sort: Sort, args: tuple[Term, ...] = (), low: Bound = -inf, high: Bound = inf
) -> Term:
    """An unknown value, which an integer's bounds constrain. Equal arguments give equal values."""
    return make(Op.SYMBOL, args, sort, name, low, high)


def forget_all() -> None:
    """Free every term. None made before, but for TRUE and FALSE, may be used afterwards."""
    _table.clear()
    _table.update(_permanent)
    subterms.cache_clear()


def term_count() -> int:
    """How many there are, which measures the work done since `forget_all`."""
    return len(_table)


def is_bounded(term: Term) -> bool:
    return isinstance(term.low, int) and isinstance(term.high, int)


_PRODUCTS, _QUOTIENTS = {Op.MUL, Op.REAL_MUL}, {Op.DIV, Op.MOD, Op.REAL_DIV}


def is_nonlinear(term: Term) -> bool:
    if term.op in _PRODUCTS:
        return not any(arg.is_const for arg in term.args)
    return term.op in _QUOTIENTS and not term.args[1].is_const


def is_opaque(sort: Sort) -> bool:
    return sort.text.startswith("Word")


def postorder(roots: Iterable[Term], done: Container[Term] = ()) -> Iterator[Term]:
    """Each term under `roots` once, after its arguments, without entering those in `done`."""
    seen: set[Term] = set()
    pending: list[tuple[Term, Iterator[Term]]] = []
    others = iter(list(roots))
    while True:
        for term in others:
            if term not in seen and term not in done:
                seen.add(term)
                if term.args:
                    pending.append((term, others))
                    others = iter(term.args)
                    break
                yield term
        else:
            if not pending:
                return
            term, others = pending.pop()
            yield term


@lru_cache(maxsize=8)  # A formula is walked again by each tactic that is considered for it.
def subterms(root: Term) -> tuple[Term, ...]:
    return tuple(postorder([root]))


def size(term: Term) -> int:
    return len(subterms(term))
