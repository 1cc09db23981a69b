"""Terms as a self-contained SMT-LIB 2 script."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from verify import tuning
from verify.smt import floats
from verify.smt.float_theory import in_float_theory
from verify.smt.small import has_computed_indices, is_small
from verify.smt.terms import BOOL, FLOAT, INT, REAL, Op, Term, is_nonlinear, is_opaque, postorder


@dataclass(frozen=True)
class Script:
    logic: str
    body: str  # declarations and assertions
    wanted: tuple[str, ...]  # the terms whose values a model must give
    is_small: bool = False  # see `verify.smt.small`
    solver: str = ""  # that has refuted it
    has_real_products: bool = False
    has_computed_indices: bool = False

    @property
    def has_opaque_sorts(self) -> bool:
        return self.body.startswith("(declare-sort")

    @staticmethod
    def from_text(text: str) -> Script:
        head, _, source, body = text.split("\n", 3)
        logic, solver = head.removeprefix("(set-logic ")[:-1], source.split("|")[1].split()[-1]
        return Script(logic, body.removesuffix("(check-sat)\n"), (), solver=solver)

    @property
    def has_floats(self) -> bool:
        return "(_ to_fp" in self.body

    def text(self, status: str = "unknown") -> str:
        head = f"(set-logic {self.logic})\n(set-info :status {status})\n"
        source = f"(set-info :source |pto-verify {self.solver}|)\n"
        return f"{head}{source}{self.body}(check-sat)\n"


def _signed_text(value: int, suffix: str = "") -> str:
    return f"{value}{suffix}" if value >= 0 else f"(- {-value}{suffix})"


def _constant_text(term: Term) -> str:
    if term.sort is BOOL:
        return "true" if term.data else "false"
    if term.sort is INT:
        return _signed_text(term.data)
    if term.sort is REAL:
        return f"(/ {_signed_text(term.data.numerator, '.0')} {term.data.denominator}.0)"
    return f"(_ bv{term.data} {term.width})"


@cache
def _head(op: Op, indices: tuple[int, ...] | None) -> str:
    return str(op.value).partition("#")[0].format(*indices or ())


def _logic(terms: Sequence[Term]) -> str:
    sorts = {term.sort for term in terms} - {BOOL}
    functions = "UF" if any(term.op is Op.SYMBOL and term.args for term in terms) else ""
    if any(map(is_opaque, sorts)):
        return "ALL"
    if not sorts & {INT, REAL}:
        return f"QF_{functions}BV{'FP' if FLOAT in sorts else ''}"
    if len(sorts) > 1:
        return "ALL"
    nonlinear = any(is_nonlinear(term) or term.op in (Op.DIV, Op.MOD) for term in terms)
    return f"QF_{functions}{'N' if nonlinear else 'L'}{'I' if INT in sorts else 'R'}A"


class Printer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.texts: dict[Term, str] = {}
        self._depths: dict[Term, int] = {}
        self._functions: dict[Hashable, tuple[str, str]] = {}

    def add(self, term: Term, shared: bool) -> None:
        text, depth = self._application(term), 0
        if term.args:
            depth = max(map(self._depths.__getitem__, term.args)) + 1
            if shared or depth > tuning.MAX_INLINE_DEPTH or term.op is Op.SYMBOL:
                text, depth = self.define(term, text), 0
        self.texts[term], self._depths[term] = text, depth
        if term.sort is INT and term.op is Op.SYMBOL:
            if isinstance(term.low, int):
                self.constrain(f"(<= {_signed_text(term.low)} {text})")
            if isinstance(term.high, int):
                self.constrain(f"(<= {text} {_signed_text(term.high)})")

    def define(self, term: Term, text: str) -> str:
        name = f"t{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {term.sort.text} {text})")
        return name

    def constrain(self, text: str) -> None:
        self.lines.append(f"(assert {text})")

    def _application(self, term: Term) -> str:
        if term.is_const:
            return _constant_text(term)
        head = self.declare(term) if term.op is Op.SYMBOL else _head(term.op, term.data)
        operands = " ".join(map(self.texts.__getitem__, term.args))
        return f"({head} {operands})" if operands else head

    def declare(self, term: Term) -> str:
        signature = f"({' '.join(arg.sort.text for arg in term.args)}) {term.sort.text}"
        if term.data not in self._functions:
            # The number keeps names apart and clear of SMT-LIB's own; the rest is for readers.
            hint = re.sub(r"[^A-Za-z0-9_.]+", "_", str(term.data))[:80]
            name = f"v{len(self._functions)}_{hint}"
            self._functions[term.data] = name, signature
            self.lines.append(f"(declare-fun {name} {signature})")
        name, declared = self._functions[term.data]
        if declared != signature:
            raise TypeError(f"the symbol {term.data} is both {declared} and {signature}")
        return name


def to_script(formula: Term, wanted: Sequence[Term] = ()) -> Script:
    terms = list(postorder([formula, *wanted]))
    if not {term.op for term in terms}.isdisjoint(floats.ARITHMETIC):
        formula, wanted = in_float_theory(formula, wanted)
        terms = list(postorder([formula, *wanted]))
    uses = Counter(chain.from_iterable([term.args for term in terms]))
    uses.update(wanted)
    printer = Printer()
    sorts = dict.fromkeys(term.sort for term in terms)
    printer.lines += [f"(declare-sort {sort.text} 0)" for sort in sorts if is_opaque(sort)]
    for term in terms:
        printer.add(term, uses[term] > 1)
    printer.lines.append(f"(assert {printer.texts[formula]})\n")
    logic, texts = _logic(terms), tuple(printer.texts[term] for term in wanted)
    body, is_plain = "\n".join(printer.lines), logic.endswith("BV") and is_small(terms)
    has_products = any(term.sort is REAL and is_nonlinear(term) for term in terms)
    is_indexing = logic == "ALL" and has_computed_indices(terms)
    return Script(logic, body, texts, is_plain, "", has_products, is_indexing)
