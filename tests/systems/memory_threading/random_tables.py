"""Seeded random inputs of the ASL pass."""

import random

from models.memory_threading.checker import check
from models.memory_threading.table import node, operand, signature, to_program


def random_tables(seed, count, lambdas=3, operations=4):
    rng = random.Random(seed)
    while count:
        table = _Draft(rng, lambdas, operations).table
        # Small programs are the likeliest to be valid, so most of them are passed over.
        fullness = (1 + len(_rows_below(table["nodes"], 0))) / (lambdas + operations)
        if rng.random() < fullness**2 and _is_input(table, lambdas):
            count -= 1
            yield table


def _successors(fields):
    operands = [fields[place] for place in ("token", "first", "second")]
    results = [each["index"] for each in operands if each["kind"] == "Result"]
    return results + [row for row in (fields["target"], fields["other"]) if row]


def _rows_below(nodes, start):
    rows = _successors(nodes[start])
    for row in rows:
        rows += [each for each in set(_successors(nodes[row])) if each not in rows]
    return set(rows)


def _is_input(table, lambdas):
    nodes = table["nodes"]
    live = [row for row in _rows_below(nodes, 0) if row >= lambdas]
    if any(row in _rows_below(nodes, row) for row in live):
        return False
    if len({repr(nodes[row]) for row in live}) < len(live):
        return False
    return not check(to_program(table))


class _Draft:
    """Well typed by construction. Scope, distinctness and recursion are left to chance."""

    def __init__(self, rng, lambdas, operations):
        self.rng = rng
        self.is_plain = rng.random() < 0.5
        self.is_tidy = rng.random() < 0.5  # no placeholder and no loop, so often linear
        self.signatures = [self._signature(is_root=True)]
        for row in range(1, lambdas):
            repeats = row > 1 and rng.random() < 0.5
            self.signatures.append(self.signatures[-1] if repeats else self._signature())
        self.ret = self._signature() | {"direct": False, "gives_token": False}
        self.nodes = [node()] * lambdas
        for _ in range(rng.choice([operations, rng.randint(0, operations)])):
            self.nodes.append(self._operation())
        for row in reversed(range(lambdas)):
            self.nodes[row] = self._body(row)
        nodes = self.nodes + [node()] * (lambdas + operations - len(self.nodes))
        self.table = {"nodes": nodes, "signatures": self.signatures, "ret": self.ret}

    def _signature(self, is_root=False):
        direct = not is_root and not self.is_plain and self.rng.random() < 0.5
        token = self.rng.choice(["leading", "leading", "grouped", None])
        return signature(
            direct=direct,
            leading=token == "leading",
            grouped=token == "grouped",
            takes_value=is_root or token == "grouped" or self.rng.random() < 0.5,
            gives_token=direct and self.rng.random() < 0.5,
        )

    def _pick(self, parameters, results, others):
        """Later results are likelier, so that most operations are live."""
        if results and self.rng.random() < 0.6:
            return operand("Result", max(self.rng.choice(results), self.rng.choice(results)))
        return self.rng.choice([operand("Parameter", row) for row in parameters] + others)

    def _token(self):
        parameters = [row for row, s in enumerate(self.signatures) if s["leading"] or s["grouped"]]
        results = [
            row
            for row, each in enumerate(self.nodes)
            if each["kind"] in ("Load", "Store")
            or (each["kind"] == "Apply" and self.signatures[each["target"]]["gives_token"])
        ]
        placeholders = [] if self.is_tidy and parameters else [operand("Bot"), operand("Top")]
        return self._pick(parameters, results, placeholders)

    def _value(self):
        parameters = [row for row, s in enumerate(self.signatures) if s["takes_value"]]
        kinds = ("Load", "Pin", "Apply")
        results = [row for row, each in enumerate(self.nodes) if each["kind"] in kinds]
        others = [operand("Literal", self.rng.randrange(3)), operand("SecondParameter")]
        return self._pick(parameters, results, others)

    def _call(self, kind, callee, **fields):
        if callee["leading"] or callee["grouped"]:
            fields["token"] = self._token()
        if callee["takes_value"]:
            fields["first"] = self._value()
        return node(kind, **fields)

    def _operation(self):
        target = self.rng.randrange(len(self.signatures))
        callee = self.signatures[target]
        if target and not self.is_plain and self.rng.random() < 0.5:
            if callee["direct"] and self.rng.random() < 0.6:
                return self._call("Apply", callee, target=target)
            return node("Pin", first=self._value(), target=target)
        if self.rng.random() < 0.5:
            return node("Load", token=self._token(), first=self._value())
        return node("Store", token=self._token(), first=self._value(), second=self._value())

    def _body(self, row):
        own = self.signatures[row]
        if own["direct"]:
            return self._call("Yield", signature(leading=own["gives_token"], takes_value=True))
        later = self.nodes[row + 1 : len(self.signatures)]
        calls = [body for body in later if body["kind"] != "Yield"]
        if row and calls and self.rng.random() < 0.2:
            return self.rng.choice(calls)
        rows = range(row + 1 if self.is_tidy else 1, len(self.signatures))
        targets = [each for each in rows if not self.signatures[each]["direct"]]
        if not targets or self.rng.random() < (0.6 if row else 0.15):
            return self._call("Return", self.ret)
        target = self.rng.choice(targets)
        callee = self.signatures[target]
        if callee == signature(leading=True) and self.rng.random() < 0.5:
            return node("Fresh", first=self._value(), target=target)
        if self.rng.random() < 0.5:
            return self._call("Jump", callee, target=target)
        alike = [each for each in targets if self.signatures[each] == callee]
        other = self.rng.choice(alike + [each for each in alike if each != target] * 3)
        return self._call("Branch", callee, target=target, other=other, second=self._value())
