"""A model's probabilities of each role for a predicate and a span, also as a layer of a sentence.

A predicate's cell lists ``start:end:role:probability``, set off by spaces.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

LAYER = "pairs"
# A smaller probability is left to the null label.
_WORTH_SAVING = 0.01


class Pair(NamedTuple):
    predicate: int
    start: int
    end: int
    #: By role. What is left of 1 is the probability that the span is no argument.
    probabilities: Mapping[str, float]


def to_cells(pairs: Iterable[Pair], length: int) -> tuple[str, ...]:
    entries: list[list[str]] = [[] for _ in range(length)]
    for predicate, start, end, probabilities in pairs:
        entries[predicate] += [
            f"{start}:{end}:{role}:{probability:.3f}"
            for role, probability in probabilities.items()
            if probability >= _WORTH_SAVING
        ]
    return tuple(map(" ".join, entries))


def from_cells(cells: Sequence[str]) -> Iterator[Pair]:
    for predicate, cell in enumerate(cells):
        by_span: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
        for start, end, role, probability in (entry.split(":") for entry in cell.split()):
            by_span[int(start), int(end)][role] = float(probability)
        yield from (Pair(predicate, *span, found) for span, found in by_span.items())
