"""The control flow of a formula, with each comparison of data as a free Boolean.

Many claims about a large function, such as that it faults whenever it fails, follow from its
branches alone. Only tests of flags and of labels keep their meaning.
"""

from __future__ import annotations

from functools import cache

from verify import tuning
from verify.smt.rewrite import rebuild
from verify.smt.terms import BOOL, INT, Op, Term, symbol

_CONNECTIVES = (Op.AND, Op.OR, Op.NOT, Op.ITE)


def skeleton(root: Term) -> Term:
    results: dict[Term, Term] = {}

    @cache
    def is_label(term: Term) -> bool:
        """A choice among small constants and variables."""
        if term.op is Op.ITE:
            return is_label(term.args[1]) and is_label(term.args[2])
        is_small = term.sort is INT and term.high - term.low < tuning.MAX_SKELETON_LABELS
        return is_small and not term.args

    def visit(term: Term) -> Term:
        if term not in results:
            is_test = term.op is Op.EQ and (
                term.args[0].sort is BOOL or all(map(is_label, term.args))
            )
            if not term.args:
                results[term] = term
            elif is_test or term.op in _CONNECTIVES:
                results[term] = rebuild(term, tuple([visit(arg) for arg in term.args]))
            else:
                results[term] = symbol(f"$atom{len(results)}", BOOL)
        return results[term]

    return visit(root)
