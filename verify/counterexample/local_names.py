"""Names for a test's locals. ASL has no shadowing, so none may be one of the specification's."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import chain, count


class LocalNames:
    def __init__(self, is_global: Callable[[str], bool], inputs: Iterable[str]) -> None:
        """`inputs` are the claim's own names, which keep their spelling if they can."""
        self._is_global = is_global
        self._taken: set[str] = set()
        self._inputs = {name: self.fresh(name) for name in sorted(set(inputs), key=is_global)}

    def fresh(self, wanted: str) -> str:
        names = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
        name = next(x for x in names if x not in self._taken and not self._is_global(x))
        self._taken.add(name)
        return name

    def of_input(self, name: str) -> str:
        return self._inputs.get(name, name)
