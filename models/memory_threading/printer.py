"""Programs as text, one lambda a line. A term that is shared or deep gets a line of its own.

Names depend only on the program's structure and its lambdas' names, so two programs print alike
when they differ only in the identity of their lambdas.
"""

from __future__ import annotations

from collections import Counter

from . import ir
from .ir import Kind, Lambda, Program, Term, Var
from .irtypes import Form, Type
from .trampoline import Task, finish

_WIDEST_INLINE = 48
_PARAMETER_NAMES = {
    Form.MEMORY: ("m",),
    Form.INTEGER: ("p", "q"),
    Form.TUPLE: ("group",),
    Form.CONTINUATION: ("ret",),
    Form.FUNCTION: ("fun",),
    Form.NOTHING: ("void",),
}
_ATOMIC_TYPES = {Form.MEMORY: "M", Form.INTEGER: "I", Form.NOTHING: "no value"}
_KEYWORDS = {kind: kind.name.lower() for kind in (Kind.BOT, Kind.TOP, *ir.AXIOMS)}


def show(program: Program) -> str:
    return "\n".join(_Printer(program).lines)


def show_type(type: Type) -> str:
    words: list[str] = []
    stack: list[Type | str] = [type]
    while stack:
        top = stack.pop()
        if isinstance(top, str):
            words.append(top)
        elif top.form is Form.TUPLE:
            separated = [word for part in top.parts for word in (", ", part)][1:]
            stack += ["]", *reversed(separated), "["]
        elif top.is_callable:
            for part in reversed(top.parts):
                stack += [")", part, " ("] if part.is_callable else [part, " "]
            stack.append("Cn" if top.form is Form.CONTINUATION else "Fn")
        else:
            words.append(_ATOMIC_TYPES[top.form])
    return "".join(words)


class _Printer:
    def __init__(self, program: Program) -> None:
        terms = program.terms()
        lambdas = [term for term in terms if isinstance(term, Lambda)]
        binders = [term.binder for term in terms if isinstance(term, Var)]
        self.lines: list[str] = []
        self._uses = Counter(operand for term in terms for operand in term.operands)
        self._taken = {"var", *_KEYWORDS.values()}
        self._numbers: Counter[str] = Counter()
        self._texts: dict[Term, str] = {}
        for each in dict.fromkeys(lambdas + binders):
            self._texts[each] = self._unique(each.name)
        heads = [self._head(each, is_first=each is lambdas[0]) for each in lambdas]
        for head, each in zip(heads, lambdas, strict=True):
            body = finish(self._text(each.body, inline=True)) if each.operands else "?"
            self.lines.append(f"{head} = {body}")

    def _unique(self, stem: str, numbered: bool = False) -> str:
        name = stem
        while numbered or name in self._taken:
            self._numbers[stem] += 1
            name, numbered = f"{stem}{self._numbers[stem]}", False
        self._taken.add(name)
        return name

    def _head(self, binder: Lambda, is_first: bool) -> str:
        name = self._texts[binder]
        seen: Counter[Form] = Counter()
        parameters = ir.items(binder.var)
        for parameter in parameters:
            form = parameter.type.form
            stem = _PARAMETER_NAMES[form][min(seen[form], len(_PARAMETER_NAMES[form]) - 1)]
            seen[form] += 1
            self._texts[parameter] = self._unique(stem if is_first else f"{stem}_{name}")
        names = ", ".join(self._texts[parameter] for parameter in parameters)
        pattern = f"({names})" if binder.var.type.form is Form.TUPLE else f" {names}"
        return f"{name}{pattern}: {show_type(binder.type)}"

    def _text(self, term: Term, inline: bool = False) -> Task[str]:
        if term in self._texts:
            return self._texts[term]
        parts = []
        for operand in term.operands:
            parts.append((yield self._text(operand, inline=operand.kind is Kind.TUPLE)))
        text = self._spell(term, parts)
        is_shared = self._uses[term] > 1
        is_long = len(text) > (2 * _WIDEST_INLINE if inline else _WIDEST_INLINE)
        # Without brackets, `k x` would be ambiguous inside another term.
        is_bare_call = term.kind is Kind.CALL and not parts[1].startswith("(") and not inline
        if (is_shared and term.kind is Kind.CALL) or (is_long and parts) or is_bare_call:
            name = self._unique("t", numbered=True)
            self.lines.append(f"{name} = {text}")
            text = name
        self._texts[term] = text
        return text

    def _spell(self, term: Term, parts: list[str]) -> str:
        if isinstance(term, Var):
            return f"var({self._texts[term.binder]})"
        match term.kind:
            case Kind.LITERAL:
                return str(term.number)
            case Kind.TUPLE:
                return f"({', '.join(parts)})"
            case Kind.EXTRACT:
                return f"{parts[0]}.{term.number}"
            case Kind.SELECT:
                return f"({parts[0]}, {parts[1]})#{parts[2]}"
            case Kind.CALL:
                is_tight = parts[1].startswith("(") and term.operands[0].kind is not Kind.SELECT
                return ("" if is_tight else " ").join(parts)
        return _KEYWORDS[term.kind]
