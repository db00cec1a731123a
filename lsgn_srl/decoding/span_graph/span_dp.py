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
from operator import itemgetter
from typing import NamedTuple

from lsgn_srl.structures import roles


class Candidate(NamedTuple):
    """A span with one role, and its score over the null label."""

    start: int
    end: int
    role: str
    score: float
    probability: float = 1.0


_END_AND_START, _SCORE = itemgetter(1, 0), itemgetter(3)


def _have_a_conflict(ordered: list[Candidate], unique_core_roles: bool) -> bool:
    reached, used = 0, []
    for start, end, role, _, _ in ordered:
        if start < reached or (role in used and unique_core_roles and roles.is_core(role)):
            return True
        reached = end
        used.append(role)
    return False


def best_arguments(
    candidates: Iterable[Candidate], *, unique_core_roles: bool = False
) -> list[Candidate]:
    ordered = sorted([c for c in candidates if c.score > 0], key=_END_AND_START)
    if not _have_a_conflict(ordered, unique_core_roles):
        return ordered  # Most frames have nothing to choose between.
    # Most others have only two roles on one span, and the better one fits.
    by_score = sorted(ordered, key=_SCORE)
    favourites = sorted({c[:2]: c for c in by_score}.values(), key=_END_AND_START)
    if not _have_a_conflict(favourites, unique_core_roles):
        return favourites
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
