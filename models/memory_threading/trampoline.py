"""Recursion on the heap, so that the depth of a program meets no limit."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

# A recursive function written as a generator: `value = yield f(x)` stands for `value = f(x)`.
Task: TypeAlias = Generator[Any, Any, T]


def finish(task: Task[T]) -> T:
    stack: list[Task[Any]] = [task]
    value: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(value))
            value = None
        except StopIteration as stop:
            stack.pop()
            value = stop.value
    result: T = value
    return result
