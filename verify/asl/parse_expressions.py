"""Parse expressions, patterns and types, by precedence climbing."""

from __future__ import annotations

from verify.asl import literals, syntax
from verify.asl.hints import slice_hint
from verify.asl.lexer import Tokens, is_name
from verify.asl.limits import CHAIN
from verify.asl.syntax import Node
from verify.errors import InputError

_UNARY, _MATCH, _POSTFIX = 7, 8, 9
_LEVELS = {
    operator: level
    for level, operators in enumerate(
        [
            "|| && ==> <=> as",
            "== !=",
            "< <= > >=",
            "+ - OR XOR AND :: ++",
            "* / DIV DIVRM MOD << >>",
            "^",
            "",
            "IN",
            ". [ [[",
        ],
        start=1,
    )
    for operator in operators.split()
}
_ASSOCIATIVE = frozenset({"+", "*", "&&", "||", "<=>", "AND", "OR", "XOR", "::", "++"})
_AFTER_PATTERN = frozenset({",", "}", "=>", "where"})


class ExpressionParser(Tokens):
    def name(self) -> syntax.Name:
        at = self.at
        if not is_name(self.tokens[at]):
            raise self.unexpected("a name")
        self.at += 1
        return syntax.Name(self.since(at), self.tokens[at])

    def expression(self, lowest: int = 1) -> Node:
        first = self.at
        left = self._operand()
        chained = 0
        while _LEVELS.get(operator := self.tokens[self.at], 0) >= lowest:
            level = _LEVELS[operator]
            if level == _POSTFIX:
                left = self.selection(left, first)
            elif level == _MATCH:
                self.at += 1
                patterns = self.pattern_set()
                left = syntax.Match(self.since(first), left, patterns)
            elif operator == "as":
                self.at += 1
                target = self._constraints(self.at) if self.peek() == "{" else self.type()
                left = syntax.Cast(self.since(first), left, target)
            else:
                left = self._binary(left, operator, level, first)
            chained += 1
            if chained > CHAIN.most:
                raise CHAIN.exceeded(self.since(first))
        return left

    def _binary(self, left: Node, operator: str, level: int, first: int) -> Node:
        if (
            type(left) is syntax.Binary
            and _LEVELS[left.operator] == level
            and (left.operator != operator or operator not in _ASSOCIATIVE)
        ):
            message = f"`{operator}` cannot follow `{left.operator}` without parentheses"
            raise InputError(message, self.here(), self._chain_hint(left, operator))
        self.at += 1
        if operator in ("==", "!=") and (mask := self._mask()):
            patterns = syntax.Patterns(mask.span, [mask], operator == "!=")
            return syntax.Match(self.since(first), left, patterns)
        right = self.expression(level + 1)
        return syntax.Binary(self.since(first), operator, left, right)

    def _chain_hint(self, left: syntax.Binary, operator: str) -> str:
        if hint := slice_hint(self.here()):
            return hint
        if _LEVELS[operator] != _LEVELS["<"]:
            return "ASL gives them no order; add parentheses"
        first, middle = (" ".join(each.span.text.split()) for each in (left, left.right))
        return f"compare two at a time: `{first} && {middle} {operator} ...`"

    def selection(self, subject: Node, first: int) -> Node:
        """The field, index or slice that comes next."""
        self.descend()
        token = self.peek()
        result: Node
        if token == "[":
            parts = self.enclosed("[", self._bits, "]")
            result = syntax.Slice(self.since(first), subject, parts)
        elif self.take() == "[[":
            index = self.expression()
            self.expect("]]")
            result = syntax.Index(self.since(first), subject, index)
        elif self.peek() == "[":
            names = self.enclosed("[", self.name, "]")
            result = syntax.Fields(self.since(first), subject, names)
        else:
            name = self.name()
            result = syntax.Field(self.since(first), subject, name)
        self.depth -= 1
        return result

    def _bits(self) -> syntax.Bits:
        first = self.at
        if self.peek() == ":":
            raise self.unexpected("an expression", "write `[0 +: n]` for the lowest n bits")
        position = self.expression()
        if self.accept(":"):
            low = self.expression()
            return syntax.Bits(self.since(first), low, position, None)
        if self.peek() == "*:":
            raise self.unexpected("`]`", "write `[i * n +: n]` for `[i *: n]`")
        length = self.expression() if self.accept("+:") else None
        return syntax.Bits(self.since(first), position, None, length)

    def _operand(self) -> Node:
        first = self.at
        token = self.tokens[first]
        if is_name(token):
            self.at += 1
            name = syntax.Name(self.since(first), token)
            following = self.tokens[first + 1]
            if following == "{" and self._record_follows():
                return self._record(name, first)
            return self.call(name, first) if following in "({" else name
        if "0" <= token[0] <= "9":
            self.at += 1
            return literals.number(token, self.since(first))
        if token in ("TRUE", "FALSE"):
            self.at += 1
            return syntax.Constant(self.since(first), token == "TRUE")
        if token[0] == "'" and len(token) > 1:
            self.at += 1
            bits = literals.bit_string(token, self.since(first))
            if isinstance(bits, syntax.Mask):
                raise InputError("a mask can only be a pattern, or follow `==` or `!=`", bits.span)
            return bits
        if token[0] == '"':
            self.at += 1
            return literals.string(token, self.since(first))
        self.descend()
        result = self._compound_operand(token, first)
        self.depth -= 1
        return result

    def _compound_operand(self, token: str, first: int) -> Node:
        if token == "(":
            items = self.enclosed("(", self.expression, ")")
            if len(items) == 1:
                return syntax.Parenthesised(self.since(first), items[0])
            return syntax.Tuple(self.since(first), items)
        if token in ("!", "-", "NOT"):
            self.at += 1
            operand = self.expression(_UNARY)
            return syntax.Unary(self.since(first), token, operand)
        if self.accept("if"):
            condition = self.expression()
            self.expect("then")
            then = self.expression()
            if self.peek() == "elsif":
                raise self.unexpected("`else`", "in an expression, write `else if`")
            self.expect("else")
            otherwise = self.expression()
            return syntax.Conditional(self.since(first), condition, then, otherwise)
        if self.accept("ARBITRARY"):
            self.expect(":")
            chosen = self.type()
            return syntax.Arbitrary(self.since(first), chosen)
        raise self.unexpected("an expression")

    def _record_follows(self) -> bool:
        one, two = self.tokens[self.at + 1 : self.at + 3]
        return two == "=" or (one == "-" and two == "}")

    def _record(self, name: syntax.Name, first: int) -> Node:
        def field() -> tuple[syntax.Name, Node]:
            label = self.name()
            self.expect("=")
            return label, self.expression()

        self.descend()
        fields = [] if self._no_fields() else self.enclosed("{", field, "}")
        self.depth -= 1
        return syntax.Record(self.since(first), name, fields)

    def _no_fields(self) -> bool:
        empty = self.tokens[self.at : self.at + 3] == ["{", "-", "}"]
        self.at += 3 * empty
        return empty

    def call(self, name: syntax.Name, first: int) -> syntax.Call:
        if self.peek() == "{" and self.tokens[self.at + 1] in ("}", ","):
            self.at += 1
            raise self.unexpected("a parameter", "write every parameter, as in `Zeros{8}`")
        self.descend()
        parameters = self.enclosed("{", self.expression, "}") if self.peek() == "{" else []
        arguments = self.enclosed("(", self.expression, ")", 0) if self.peek() == "(" else []
        self.depth -= 1
        return syntax.Call(self.since(first), name, parameters, arguments)

    def pattern_set(self, *, braces_optional: bool = False) -> syntax.Patterns:
        first = self.at
        negated = self.tokens[first + 1] == "{" and self.accept("!")
        self.descend()
        if braces_optional and self.peek() != "{":
            choices = self.separated(self._pattern)
        else:
            choices = self.enclosed("{", self._pattern, "}")
        self.depth -= 1
        CHAIN.enforce(len(choices), self.since(first))
        return syntax.Patterns(self.since(first), choices, negated)

    def _pattern(self) -> Node:
        first = self.at
        if self.tokens[first + 1] in _AFTER_PATTERN and self.accept("-"):
            return syntax.Discard(self.since(first))
        if self.peek() in ("<=", ">="):
            at_most = self.take() == "<="
            bound = self.expression()
            return syntax.Range(self.since(first), *((None, bound) if at_most else (bound, None)))
        return self._mask() or self._value_or_range()

    def _mask(self) -> syntax.Mask | None:
        token = self.peek()
        if token[0] == "'" and ("x" in token or "(" in token):
            mask = literals.bit_string(token, self.here())
            if isinstance(mask, syntax.Mask):
                self.at += 1
                return mask
        return None

    def _value_or_range(self) -> Node:
        first = self.at
        low = self.expression()
        if not self.accept(".."):
            return low
        high = self.expression()
        return syntax.Range(self.since(first), low, high)

    def type(self) -> Node:
        if is_name(self.peek()):
            return self.name()
        self.descend()
        result = self._builtin_type(self.at)
        self.depth -= 1
        return result

    def _builtin_type(self, first: int) -> Node:
        token = self.peek()
        if token in ("integer", "real", "boolean", "string"):
            self.at += 1
            if token == "integer" and self.peek() == "{":
                return self._constraints(first)
            return syntax.PlainType(self.since(first), token)
        if self.accept("bit"):
            return syntax.BitsType(self.since(first), syntax.Constant(self.since(first), 1), [])
        if self.accept("bits"):
            self.expect("(")
            width = self.expression()
            self.expect(")")
            bitfields = self.braced(self._bitfield, 0) if self.peek() == "{" else []
            return syntax.BitsType(self.since(first), width, bitfields)
        if self.accept("array"):
            self.expect("[[")
            length = self.expression()
            self.expect("]]")
            self.expect("of")
            element = self.type()
            return syntax.ArrayType(self.since(first), length, element)
        if token == "(":
            items = self.enclosed("(", self.type, ")")
            return items[0] if len(items) == 1 else syntax.Tuple(self.since(first), items)
        if token in ("enumeration", "record", "exception"):
            raise self.unexpected("a type", f"name it first: `type Name of {token} {{...}};`")
        if token == "collection":
            raise self.unexpected("a type", "only a global `var` can be a collection")
        raise self.unexpected("a type")

    def _constraints(self, first: int) -> Node:
        if self._no_fields():
            raise InputError("pending constraints are written `integer{}`", self.since(first))
        self.descend()
        constraints = self.enclosed("{", self._value_or_range, "}", 0)
        self.depth -= 1
        return syntax.ConstrainedType(self.since(first), constraints)

    def _bitfield(self) -> syntax.Bitfield:
        first = self.at
        self.descend()
        parts = self.enclosed("[", self._bits, "]")
        name = self.name()
        declared = self.type() if self.accept(":") else None
        nested = self.braced(self._bitfield, 0) if not declared and self.peek() == "{" else []
        self.depth -= 1
        return syntax.Bitfield(self.since(first), name, parts, nested, declared)

    def typed_name(self) -> tuple[syntax.Name, Node]:
        name = self.name()
        self.expect(":")
        return name, self.type()

    def record_type(self) -> syntax.RecordType:
        first = self.at
        keyword = self.take()
        if self.peek() != "{" or self.tokens[self.at + 1] == "}":
            raise self.unexpected("a list of fields", "write `{-}` for no fields")
        fields = [] if self._no_fields() else self.braced(self.typed_name)
        return syntax.RecordType(self.since(first), keyword, fields)
