"""Grouping sequences of like length, so that little work goes into padding."""

import math
from collections.abc import Iterator, Sequence

# The memory of one token in an encoder would hold about this much of the square of the length.
_PAIRS_A_TOKEN = 128


def group_by_length(
    lengths: Sequence[int], *, max_size: float = math.inf, max_padding: float = math.inf
) -> Iterator[list[int]]:
    """The indices of the sequences that are not empty, from short to long.

    A group ends before its padded size, or the padding in it, would pass the bound.
    """
    group: list[int] = []
    filled = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not (length := lengths[index]):
            continue
        size = (len(group) + 1) * length
        if group and (size > max_size or size - filled - length > max_padding):
            yield group
            group, filled = [], 0
        group.append(index)
        filled += length
    if group:
        yield group


def cost(length: int) -> int:
    """A sentence's share of a batch, in tokens. Its pairs of predicates and spans are quadratic."""
    return length + length * length // _PAIRS_A_TOKEN
