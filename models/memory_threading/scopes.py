"""Which lambdas enclose a term, in an IR where terms belong to no block.

A lambda encloses a term when every way from a root to the term passes through it, so this is
the dominator tree of the graph of operands, found by the method of Lengauer and Tarjan.
"""

from __future__ import annotations

from collections import defaultdict

from .ir import Lambda, Program, Term


class Scopes:
    def __init__(self, program: Program) -> None:
        terms, dominators = _dominators(program)
        self._innermost: dict[Term, Lambda | None] = {}
        self._depth: dict[Lambda | None, int] = {None: 0}
        # Skew-binary shortcuts outwards, which reach any depth in logarithmic time.
        self._shortcut: dict[Lambda | None, Lambda | None] = {None: None}
        for term, dominator in zip(terms, dominators, strict=True):
            if dominator is None or isinstance(dominator, Lambda):
                outer = dominator
            else:
                outer = self._innermost[dominator]
            self._innermost[term] = outer
            if isinstance(term, Lambda):
                self._add_lambda(term, outer)

    def _add_lambda(self, inner: Lambda, outer: Lambda | None) -> None:
        near = self._shortcut[outer]
        far = self._shortcut[near]
        even = self._depth[outer] - self._depth[near] == self._depth[near] - self._depth[far]
        self._depth[inner] = self._depth[outer] + 1
        self._shortcut[inner] = far if even else outer

    def innermost(self, term: Term) -> Lambda | None:
        """The closest lambda around `term`, or None if several roots share it."""
        return self._innermost[term]

    def outwards(self, inner: Lambda, goal: Lambda | None) -> Lambda | None:
        """The next lambda on a short way from `inner` out to the depth of `goal`."""
        shortcut = self._shortcut[inner]
        return shortcut if self._depth[shortcut] >= self._depth[goal] else self._innermost[inner]

    def shortcut(self, inner: Lambda) -> Lambda | None:
        return self._shortcut[inner]

    def encloses(self, outer: Lambda, term: Term) -> bool:
        if outer not in self._depth:
            return False
        around = self._innermost[term]
        while around is not None and self._depth[around] > self._depth[outer]:
            around = self.outwards(around, outer)
        return around is outer


def _number(program: Program) -> tuple[list[Term], list[int], list[list[int]]]:
    """Terms in depth-first order from 1, with their parents and users. 0 is above the roots."""
    numbers: dict[Term, int] = {}
    parents = [0]
    users: list[list[int]] = [[]]
    stack: list[tuple[Term, int]] = [(root, 0) for root in program.roots]
    while stack:
        term, user = stack.pop()
        if term not in numbers:
            number = numbers[term] = len(parents)
            parents.append(user)
            users.append([])
            stack += [(operand, number) for operand in term.operands]
        users[numbers[term]].append(user)
    return list(numbers), parents, users


def _dominators(program: Program) -> tuple[list[Term], list[Term | None]]:
    """Every term, after its immediate dominator; and those dominators."""
    terms, parents, users = _number(program)
    size = len(parents)
    semi, best, dominator = list(range(size)), list(range(size)), [0] * size
    ancestor = [-1] * size
    waiting: defaultdict[int, list[int]] = defaultdict(list)

    def lowest(node: int) -> int:
        path = [node]
        while ancestor[path[-1]] >= 0 and ancestor[ancestor[path[-1]]] >= 0:
            path.append(ancestor[path[-1]])
        for below in reversed(path[:-1]):
            above = ancestor[below]
            best[below] = min(best[below], best[above], key=semi.__getitem__)
            ancestor[below] = ancestor[above]
        return best[node]

    for node in range(size - 1, 0, -1):
        semi[node] = min(semi[lowest(user)] for user in users[node])
        waiting[semi[node]].append(node)
        parent = ancestor[node] = parents[node]
        for waiter in waiting.pop(parent, ()):
            rival = lowest(waiter)
            dominator[waiter] = rival if semi[rival] < semi[waiter] else parent
    for node in range(1, size):
        if dominator[node] != semi[node]:
            dominator[node] = dominator[dominator[node]]
    return terms, [terms[number - 1] if number else None for number in dominator[1:]]
