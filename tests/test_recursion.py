"""Deep recursion does not map and unmap memory over and over."""

import resource

from verify.recursion import on_one_chunk


def depth_of(n):
    return n and 1 + depth_of(n - 1)


def test_going_down_and_up_again_touches_no_new_page():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    assert on_one_chunk(lambda: sum(depth_of(800) for _ in range(500))) == 400_000
    assert resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before < 500
