"""Parse statements and declarations."""

from __future__ import annotations

from dataclasses import replace

from verify.asl import syntax
from verify.asl.lexer import END_OF_TEXT, is_name
from verify.asl.limits import CHAIN
from verify.asl.parse_expressions import ExpressionParser
from verify.asl.syntax import Node, Qualifier, Role
from verify.errors import InputError, did_you_mean

_BLOCK_ENDS = frozenset(
    {"end", "elsif", "else", "when", "otherwise", "until", "catch", END_OF_TEXT}
)
_DECLARATION_WORDS = ("func", "accessor", "type", "var", "let", "constant", "config", "pragma")


class Parser(ExpressionParser):
    def block(self) -> list[Node]:
        self.descend()
        if self.peek() in _BLOCK_ENDS:
            raise self.unexpected("a statement", "write `pass;` to do nothing")
        statements: list[Node] = []
        while (token := self.tokens[self.at]) not in _BLOCK_ENDS:
            first = self.at
            if token in ("var", "let"):
                statements += self._storage(local=True)
                continue
            statement = _STATEMENTS.get(token, Parser._call_or_assignment)(self, first)
            self.expect(";")
            statement.span = self.since(first)
            statements.append(statement)
        self.depth -= 1
        return statements

    def closed_block(self) -> list[Node]:
        body = self.block()
        self.expect("end")
        self.expect(";")
        return body

    def _simple(self, first: int) -> Node:
        keyword = self.take()
        operands: list[Node] = []
        if keyword == "pragma":
            self.name()
        if keyword in ("assert", "throw") or (keyword == "return" and self.peek() != ";"):
            operands = [self.expression()]
        elif keyword in ("print", "println", "pragma") and self.peek() != ";":
            operands = self.separated(self.expression)
        return syntax.Simple(self.since(first), keyword, operands)

    def _debug(self, first: int) -> Node:
        self.at += 1
        operands = self.enclosed("(", self.expression, ")", 0)
        return syntax.Simple(self.since(first), "debug", operands)

    def _if(self, first: int) -> Node:
        branches: list[syntax.Branch] = []
        while not branches or self.peek() == "elsif":
            start = self.at
            self.at += 1
            condition = self.expression()
            self.expect("then")
            body = self.block()
            branches.append(syntax.Branch(self.since(start), condition, body))
        otherwise = self.block() if self.accept("else") else []
        self.expect("end")
        span = self.since(first)
        CHAIN.enforce(len(branches), span)
        return syntax.If(span, branches, otherwise)

    def _case(self, first: int) -> Node:
        self.at += 1
        subject = self.expression()
        self.expect("of")
        branches: list[syntax.When] = []
        while not branches or self.peek() == "when":
            start = self.at
            self.expect("when")
            patterns = self.pattern_set(braces_optional=True)
            guard = self.expression() if self.accept("where") else None
            self.expect("=>")
            body = self.block()
            branches.append(syntax.When(self.since(start), patterns, guard, body))
        otherwise = self._otherwise()
        CHAIN.enforce(len(branches), self.since(first))
        return syntax.Case(self.since(first), subject, branches, otherwise)

    def _otherwise(self) -> list[Node] | None:
        body = None
        if self.accept("otherwise"):
            self.expect("=>")
            body = self.block()
        self.expect("end")
        return body

    def _loop_limit(self) -> Node | None:
        return self.expression() if self.accept("looplimit") else None

    def _loop_body(self) -> list[Node]:
        self.expect("do")
        body = self.block()
        self.expect("end")
        return body

    def _for(self, first: int) -> Node:
        self.at += 1
        index = self.name()
        self.expect("=")
        start = self.expression()
        if self.peek() not in ("to", "downto"):
            raise self.unexpected("`to` or `downto`")
        descending = self.take() == "downto"
        last, limit, body = self.expression(), self._loop_limit(), self._loop_body()
        return syntax.For(self.since(first), index, start, last, descending, limit, body)

    def _while(self, first: int) -> Node:
        self.at += 1
        condition, limit, body = self.expression(), self._loop_limit(), self._loop_body()
        return syntax.While(self.since(first), condition, False, limit, body)

    def _repeat(self, first: int) -> Node:
        self.at += 1
        body = self.block()
        self.expect("until")
        condition, limit = self.expression(), self._loop_limit()
        return syntax.While(self.since(first), condition, True, limit, body)

    def _try(self, first: int) -> Node:
        self.at += 1
        body = self.block()
        self.expect("catch")
        catchers: list[syntax.Catcher] = []
        while not catchers or self.peek() == "when":
            start = self.at
            self.expect("when")
            named = self.tokens[self.at + 1] == ":"
            name, caught = self.typed_name() if named else (None, self.type())
            self.expect("=>")
            handler = self.block()
            catchers.append(syntax.Catcher(self.since(start), name, caught, handler))
        otherwise = self._otherwise()
        return syntax.Try(self.since(first), body, catchers, otherwise)

    def _call_or_assignment(self, first: int) -> Node:
        token, following = self.tokens[first : first + 2]
        target: Node
        if token == "(":
            items = self.enclosed("(", self._place_or_discard, ")", 2)
            target = syntax.Tuple(self.since(first), items)
        elif token == "-":
            target = self._place_or_discard()
        elif not is_name(token):
            hint = "inside a function, write `let`" if token == "constant" else None
            raise self.unexpected("a statement", hint)
        elif following in ("(", "{"):
            target = self.call(self.name(), first)
            if self.peek() == ";":
                return syntax.Simple(target.span, "call", [target])
            target = self._fields_of(target, first) or self._selections(target, first, (".",))
        elif following == "." and self.tokens[first + 2] == "(":
            target = self._field_tuple(first)
        else:
            name = self.name()
            target = self._fields_of(name, first) or self._selections(name, first, (".", "[["))
        if self.peek() != "=" and isinstance(target, syntax.Name):
            raise self.unexpected("`=` or `(`", did_you_mean(token, [*_STATEMENTS, *_BLOCK_ENDS]))
        self.expect("=")
        value = self.expression()
        return syntax.Assign(value.span, target, value)

    def _fields_of(self, subject: Node, first: int) -> Node | None:
        if self.peek() != "." or self.tokens[self.at + 1] != "[":
            return None
        self.at += 1
        names = self.enclosed("[", self.name, "]", 2)
        return syntax.Fields(self.since(first), subject, names)

    def _selections(self, place: Node, first: int, allowed: tuple[str, ...]) -> Node:
        while self.peek() in allowed and self.tokens[self.at + 1] != "[":
            place = self.selection(place, first)
            CHAIN.enforce((self.at - first) // 3, place.span)
        return self.selection(place, first) if self.peek() == "[" else place

    def _place_or_discard(self) -> Node:
        first = self.at
        item = self._name_or_discard()
        return self._selections(item, first, (".", "[[")) if isinstance(item, syntax.Name) else item

    def _name_or_discard(self) -> Node:
        return syntax.Discard(self.since(self.at - 1)) if self.accept("-") else self.name()

    def _field_tuple(self, first: int) -> Node:
        subject = self.name()
        self.at += 1
        items = self.enclosed("(", self._name_or_discard, ")", 2)
        written = set()
        for position, item in enumerate(items):
            if isinstance(item, syntax.Name):
                if item.text in written:
                    raise InputError(f"the field `{item.text}` is assigned twice", item.span)
                written.add(item.text)
                items[position] = syntax.Field(item.span, subject, item)
        return syntax.Tuple(self.since(first), items)

    def _storage(self, *, local: bool) -> list[Node]:
        first = self.at
        keyword = self.take()
        targets: list[syntax.Name | syntax.Tuple]
        if local and self.peek() == "(":
            items = self.enclosed("(", self._name_or_discard, ")", 2)
            targets = [syntax.Tuple(self.since(first + 1), items)]
            if not any(isinstance(item, syntax.Name) for item in items):
                raise InputError("a declaration must declare a name", targets[0].span)
        else:
            targets = [*self.separated(self.name)] if keyword == "var" else [self.name()]
        declared = value = None
        if self.accept(":"):
            may_collect = not local and keyword == "var" and len(targets) == 1
            is_collection = may_collect and self.peek() == "collection"
            declared = self.record_type() if is_collection else self.type()
        elif keyword == "config" or len(targets) > 1:
            raise self.unexpected("`:` and a type")
        takes_value = len(targets) == 1 and not isinstance(declared, syntax.RecordType)
        if takes_value and (keyword != "var" or declared is None or self.peek() == "="):
            self.expect("=")
            value = self.expression()
        self.expect(";")
        span = self.since(first)
        return [syntax.Storage(span, keyword, target, declared, value) for target in targets]

    def declarations(self) -> list[Node]:
        """All that is left, which holds no function with a body."""
        found: list[Node] = []
        while (token := self.peek()) != END_OF_TEXT:
            first = self.at
            if token in ("var", "let", "constant", "config"):
                found += self._storage(local=False)
                continue
            if token == "pragma":
                found.append(self._simple(first))
            elif self.accept("type"):
                found.append(self._type_declaration(first))
            elif token in ("func", "accessor", "impdef", "implementation", *_QUALIFIERS):
                self.header()
                raise self.unexpected("`begin`")
            else:
                raise self.unexpected("a declaration", did_you_mean(token, _DECLARATION_WORDS))
            self.expect(";")
        return found

    def _type_declaration(self, first: int) -> Node:
        name = self.name()
        self.expect("of")
        declared: Node
        if self.accept("enumeration"):
            labels = self.braced(self.name)
            declared = syntax.EnumType(self.since(first + 3), labels)
        else:
            declared = self.record_type() if self.peek() in ("record", "exception") else self.type()
        return syntax.TypeDeclaration(self.since(first), name, declared)

    def header(self) -> list[syntax.Header]:
        """A function's header, or those of an accessor's getter and setter."""

        def parameter() -> tuple[syntax.Name, Node | None]:
            return self.name(), self.type() if self.accept(":") else None

        first = self.at
        qualifier = Qualifier(self.take()) if self.peek() in _QUALIFIERS else Qualifier.NONE
        if self.peek() in ("impdef", "implementation"):
            self.at += 1
        is_accessor = qualifier is Qualifier.NONE and self.accept("accessor")
        if not is_accessor:
            self.expect("func")
        name = self.name()
        parameters = self.enclosed("{", parameter, "}") if self.peek() == "{" else []
        arguments = self.enclosed("(", self.typed_name, ")", 0)
        if is_accessor:
            self.expect("<=>")
            value = self.typed_name()
            getter = syntax.Header(
                self.since(first),
                name,
                Role.GETTER,
                qualifier,
                parameters,
                arguments,
                value[1],
                None,
            )
            setter = replace(getter, role=Role.SETTER, arguments=[value, *arguments], result=None)
            return [getter, setter]
        result = self.type() if qualifier is not Qualifier.NORETURN and self.accept("=>") else None
        limit = self.expression() if self.accept("recurselimit") else None
        role = Role.FUNCTION if result else Role.PROCEDURE
        span = self.since(first)
        return [syntax.Header(span, name, role, qualifier, parameters, arguments, result, limit)]

    def accessor_bodies(self, getter: syntax.Header) -> list[list[Node]]:
        """The getter's body and the setter's. The getter's qualifier stands among them."""
        setter_body = self.closed_block() if self.accept("setter") else None
        if self.accept("readonly"):
            getter.qualifier = Qualifier.READONLY
        self.expect("getter")
        getter_body = self.closed_block()
        if setter_body is None:
            self.expect("setter")
            setter_body = self.closed_block()
        self.expect("end")
        self.expect(";")
        return [getter_body, setter_body]


_QUALIFIERS = ("pure", "readonly", "noreturn")
_SIMPLE = ("pass", "return", "assert", "print", "println", "unreachable", "throw", "pragma")
_STATEMENTS = {
    **dict.fromkeys(_SIMPLE, Parser._simple),
    **dict.fromkeys(("__debug__", "__DEBUG__"), Parser._debug),
    "if": Parser._if,
    "case": Parser._case,
    "for": Parser._for,
    "while": Parser._while,
    "repeat": Parser._repeat,
    "try": Parser._try,
}
