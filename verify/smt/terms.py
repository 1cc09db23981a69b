"""Hash-consed terms. Build them with `logic`, `integers`, `bitvectors` and `reals`.

Every operator is total, and a term's `low` and `high` hold under every assignment. For an
integer they are its interval. For a bitvector they are the bits known to be set and the bits
that may be set, which bound its unsigned value too.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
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
    __slots__ = ("args", "data", "high", "is_const", "leaves", "low", "op", "serial", "sort")

    op: Op
    args: tuple[Term, ...]
    sort: Sort
    data: Any  # a constant's value, a symbol's name or an operator's indices
    low: Any
    high: Any
    is_const: bool
    leaves: int  # of a tree of `ite` over constants; 0 for any other term
    serial: int

    @property
    def width(self) -> int:
        return self.sort.width

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value; compare it with TRUE or FALSE by identity")

    def __repr__(self) -> str:
        return f"<{self.op.name} {self.sort.text} {self.data if self.data is not None else ''}>"


_table: dict[Hashable, Term] = {}
_serials = count()


def make(
    op: Op,
    args: tuple[Term, ...],
    sort: Sort,
    data: Hashable = None,
    low: Bound = -inf,
    high: Bound = inf,
) -> Term:
    """The one node with these parts, or the constant to which its bounds pin it."""
    if sort is not INT and low == -inf and sort is not BOOL and sort is not REAL:
        low, high = 0, (1 << sort.width) - 1
    if low == high and op is not Op.CONST:
        return const(sort, int(low))
    key = (op, args, sort, data, low, high)
    term = _table.get(key)
    if term is None:
        term = _table[key] = Term()
        term.op, term.args, term.sort, term.data = op, args, sort, data
        term.low, term.high, term.serial = low, high, next(_serials)
        term.is_const = op is Op.CONST
        term.leaves = int(term.is_const)
        if op is Op.ITE and args[1].leaves and args[2].leaves:
            term.leaves = args[1].leaves + args[2].leaves
    return term


def const(sort: Sort, value: Constant) -> Term:
    if sort is BOOL or sort is REAL:
        return make(Op.CONST, (), sort, bool(value) if sort is BOOL else Fraction(value))
    return make(Op.CONST, (), sort, int(value), int(value), int(value))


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


def term_count() -> int:
    """How many there are, which measures the work done since `forget_all`."""
    return len(_table)


def is_bounded(term: Term) -> bool:
    return isinstance(term.low, int) and isinstance(term.high, int)


def is_nonlinear(term: Term) -> bool:
    if term.op in (Op.MUL, Op.REAL_MUL):
        return not any(arg.is_const for arg in term.args)
    return term.op in (Op.DIV, Op.MOD, Op.REAL_DIV) and not term.args[1].is_const


def is_opaque(sort: Sort) -> bool:
    return sort.text.startswith("Word")


def postorder(roots: Iterable[Term], done: Iterable[Term] = ()) -> Iterator[Term]:
    """Each term under `roots` once, after its arguments, without entering those in `done`."""
    known = done if isinstance(done, dict) else set(done)
    seen: set[Term] = set()
    pending = [(root, False) for root in roots][::-1]
    while pending:
        term, expanded = pending.pop()
        if expanded:
            yield term
        elif term not in seen and term not in known:
            seen.add(term)
            pending.append((term, True))
            pending.extend((arg, False) for arg in reversed(term.args))


def size(term: Term) -> int:
    return sum(1 for _ in postorder([term]))
