"""The most probable valid BIO sequence.

Tag 0 is O, and role r has the tags 2r + 1 (B) and 2r + 2 (I). O and B may follow anything, and I
only its own B or I, so a step costs one pass over the tags and needs no transition matrix:

    best[t, O or B] = log p[t] + max(best[t-1])
    best[t, I_r]    = log p[t] + max(best[t-1, B_r], best[t-1, I_r])
"""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

from lsgn_srl.structures.bio import OUTSIDE

LogProbabilities = NDArray[numpy.floating]  # (length, tags)


def tag_names(roles: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{prefix}-{role}" for role in roles for prefix in "BI")]


def is_inside(tag: int) -> bool:
    return tag > 0 and tag % 2 == 0


def continues(previous: int, tag: int) -> bool:
    """Whether ``tag`` extends the span that ``previous`` is in."""
    return is_inside(tag) and tag - previous in (0, 1)


def viterbi(scores: LogProbabilities) -> list[int]:
    greedy: list[int] = scores.argmax(1).tolist()
    if all(continues(a, b) or not is_inside(b) for a, b in zip([0, *greedy], greedy, strict=False)):
        return greedy
    best = scores.astype(numpy.float64)
    best[0, 2::2] = -numpy.inf
    for previous, row in zip(best, best[1:], strict=False):
        inside = row[2::2] + numpy.maximum(previous[1::2], previous[2::2])
        row += previous.max()
        row[2::2] = inside
    tags = [int(best[-1].argmax())]
    for row in best[-2::-1]:
        tag = tags[-1]
        tags.append(tag - int(row[tag - 1] >= row[tag]) if is_inside(tag) else int(row.argmax()))
    return tags[::-1]
