"""The best set of non-overlapping arguments for one predicate (He et al. 2018, appendix A.1).

The null label scores 0, so the most probable assignment is the set of spans with the largest sum
of scores. Among candidates sorted by their end, with ``before(i)`` the number that end by the start
of candidate i:

    best[i + 1] = max(best[i], best[before(i)] + score(i))

For unique core roles each ``best`` is a table over the sets of core roles used so far
(Täckström et al. 2015).
"""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from lsgn_srl.structures import roles


class Candidate(NamedTuple):
    """A span with one role, and its score over the null label."""

    start: int
    end: int
    role: str
    score: float
    probability: float = 1.0


def best_arguments(
    candidates: Iterable[Candidate], *, unique_core_roles: bool = False
) -> list[Candidate]:
    ordered = sorted((c for c in candidates if c.score > 0), key=lambda c: (c.end, c.start))
    claimed = [c.role for c in ordered if unique_core_roles and roles.is_core(c.role)]
    if len({*claimed}) == len(claimed) and all(a.end <= b.start for a, b in pairwise(ordered)):
        return ordered  # Most frames have nothing to choose between.
    ends = [candidate.end for candidate in ordered]
    # Core roles used -> (total score, chosen candidates).
    best: list[dict[frozenset[str], tuple[float, tuple[Candidate, ...]]]] = [
        {frozenset(): (0.0, ())}
    ]
    for candidate in ordered:
        table = dict(best[-1])
        claims = unique_core_roles and roles.is_core(candidate.role)
        for used, (total, chosen) in best[bisect_right(ends, candidate.start)].items():
            if claims and candidate.role in used:
                continue
            state = used | {candidate.role} if claims else used
            if state not in table or total + candidate.score > table[state][0]:
                table[state] = (total + candidate.score, (*chosen, candidate))
        best.append(table)
    return list(max(best[-1].values(), key=lambda entry: entry[0])[1])
