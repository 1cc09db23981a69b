"""The IR's types. They are hash-consed, so equal types are one object."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from weakref import WeakValueDictionary


class Form(Enum):
    MEMORY = auto()
    INTEGER = auto()
    TUPLE = auto()
    CONTINUATION = auto()
    FUNCTION = auto()
    NOTHING = auto()


@dataclass(frozen=True, eq=False, repr=False, slots=True, weakref_slot=True)
class Type:
    form: Form
    parts: tuple[Type, ...] = ()  # a tuple's items, or a domain and then any codomain

    @property
    def is_callable(self) -> bool:
        return self.form in (Form.CONTINUATION, Form.FUNCTION)

    @property
    def domain(self) -> Type:
        return self.parts[0]

    @property
    def codomain(self) -> Type:
        return self.parts[1] if self.form is Form.FUNCTION else NOTHING

    @property
    def items(self) -> tuple[Type, ...]:
        """A tuple's items. Any other type is its own only item."""
        return self.parts if self.form is Form.TUPLE else (self,)

    @property
    def carries_token(self) -> bool:
        """M, or a group: a tuple that starts with M."""
        return self.items[:1] == (MEMORY,)

    @property
    def lacks_token(self) -> bool:
        """A continuation whose first parameter is neither M nor a group."""
        if self.form is not Form.CONTINUATION:
            return False
        parameters = self.domain.items
        return not (parameters and parameters[0].carries_token)


MEMORY = Type(Form.MEMORY)
INTEGER = Type(Form.INTEGER)
NOTHING = Type(Form.NOTHING)  # of a continuation's call, which does not return

_TYPES: WeakValueDictionary[tuple[Form, tuple[Type, ...]], Type] = WeakValueDictionary()


def compound(form: Form, parts: tuple[Type, ...]) -> Type:
    return _TYPES.get((form, parts)) or _TYPES.setdefault((form, parts), Type(form, parts))


def tuple_type(*items: Type) -> Type:
    return compound(Form.TUPLE, items)


def cn(domain: Type) -> Type:
    return compound(Form.CONTINUATION, (domain,))


def fn(domain: Type, codomain: Type) -> Type:
    return compound(Form.FUNCTION, (domain, codomain))
