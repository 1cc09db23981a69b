"""Wide bitvectors as opaque values, which can only be told apart.

A search through a table compares one key with many. Congruence settles that at once, where
bit-blasting pays for every bit. The opaque formula has every model of the exact one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations

from verify import tuning
from verify.smt.logic import all_of, and_, eq, ite, not_
from verify.smt.rewrite import rebuild, transform
from verify.smt.small import has_computed_indices
from verify.smt.terms import INT, Op, Sort, Term, subterms, symbol


@cache
def _opaque_sort(width: int) -> Sort:
    return Sort(f"Word{width}", width)


def searched_sorts(terms: Sequence[Term]) -> set[Sort]:
    """The wide sorts in which one value is compared with many, or that loops move about."""
    if has_computed_indices(terms):
        return {term.sort for term in terms if term.width >= tuning.MIN_OPAQUE_WIDTH}
    comparisons = Counter(
        side
        for term in terms
        if term.op is Op.EQ
        and term.args[0].width >= tuning.MIN_OPAQUE_WIDTH
        and not term.args[1].is_const
        for side in term.args
    )
    return {
        side.sort for side, count in comparisons.items() if count >= tuning.MIN_OPAQUE_COMPARISONS
    }


def with_opaque_words(root: Term, results: dict[Term, Term]) -> Term:
    """`results` receives what became of each term."""
    hidden = searched_sorts(subterms(root))
    constants: dict[Sort, list[Term]] = {sort: [] for sort in hidden}

    def visit(term: Term, args: tuple[Term, ...]) -> Term:
        has_word = any(arg.sort in hidden for arg in term.args)
        if not has_word and term.sort not in hidden:
            return rebuild(term, args)
        if term.op in (Op.EQ, Op.ITE):
            return eq(*args) if term.op is Op.EQ else ite(*args)
        sort = _opaque_sort(term.width) if term.sort in hidden else term.sort
        bounds = (term.low, term.high) if sort is INT else ()
        if term.op is Op.SYMBOL:
            return symbol(term.data, sort, args, *bounds)
        if args:
            name = f"${term.op.name}{term.data}{[arg.sort.text for arg in args]}{sort.text}"
            return symbol(name, sort, args, *bounds)
        word = symbol(f"$word{len(results)}", sort)
        constants[term.sort].append(word)
        return word

    formula = transform(root, visit, results)
    by_width = (constants[sort] for sort in sorted(hidden, key=lambda sort: sort.width))
    pairs = (
        pair
        for words in by_width
        for pair in combinations(words[: tuning.MAX_DISTINCT_CONSTANTS], 2)
    )
    return and_(all_of(not_(eq(*pair)) for pair in pairs), formula)
