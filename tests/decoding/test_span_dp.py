from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from lsgn_srl.decoding.span_graph.span_dp import Candidate, best_arguments

candidates = st.builds(
    lambda start, width, role, score: Candidate(start, start + width, role, score),
    st.integers(0, 6),
    st.integers(1, 3),
    st.sampled_from(["ARG0", "ARG1", "ARGM-TMP", "R-ARG0"]),
    st.integers(-3, 9),
)


def is_valid(chosen, unique):
    return not any(
        (a.start < b.end and b.start < a.end)
        or (unique and a.role == b.role and a.role in ("ARG0", "ARG1"))
        for a, b in combinations(chosen, 2)
    )


@given(st.lists(candidates, max_size=9), st.booleans())
def test_equal_to_enumeration(offered, unique):
    subsets = (s for size in range(len(offered) + 1) for s in combinations(offered, size))
    best = max(sum(c.score for c in subset) for subset in subsets if is_valid(subset, unique))
    chosen = best_arguments(offered, unique_core_roles=unique)
    assert is_valid(chosen, unique) and set(chosen) <= set(offered)
    assert sum(c.score for c in chosen) == best
