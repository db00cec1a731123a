"""What a model of names is told of each word's capitals, and the names in its answer."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy
from numpy.typing import NDArray

from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures.names import KINDS
from lsgn_srl.structures.sentence import Name

_NO_LETTERS, _LOWER, _CAPITALISED, _UPPER, _MIXED = range(5)
#: A word's shape is one of five, in a sentence with both cases, or in one without.
SHAPES = 10
# The mean probability of being in a name that a name's words must pass. It was chosen on dev.
_SURE = 0.6


@lru_cache(maxsize=100_000)
def _shape(word: str) -> int:
    word = normalize(word)
    if word.islower():
        return _LOWER
    if word.isupper() and len(word) > 1:
        return _UPPER
    return _CAPITALISED if word[:1].isupper() else _MIXED if word != word.lower() else _NO_LETTERS


def word_shapes(batch: Sequence[Sequence[str]]) -> NDArray[numpy.int64]:
    """An encoder may ignore case. Shape: (batch, length)"""
    shapes = numpy.zeros((len(batch), max(map(len, batch))), dtype=numpy.int64)
    for row, words in enumerate(batch):
        shapes[row, : len(words)] = [*map(_shape, words)]
    has_both_cases = (shapes == _LOWER).any(1) & (shapes > _LOWER).any(1)
    return shapes + SHAPES // 2 * ~has_both_cases[:, None]


def decode_names(probabilities: NDArray[Any], lengths: Sequence[int]) -> list[tuple[Name, ...]]:
    """Edges are chosen whatever the kind, and then each name's kind by all of its words.

    ``probabilities`` is (batch, length, labels), in the order of `own_columns.NAMES`.
    """
    opening, inside = probabilities[..., 1::2], probabilities[..., 2::2]
    is_word = numpy.arange(probabilities.shape[1]) < numpy.array(lengths)[:, None]
    rows, words = ((probabilities[..., 0] < 0.5) & is_word).nonzero()
    continues = (inside.sum(2) > opening.sum(2))[rows, words].tolist()
    spans: list[list[int]] = []
    for row, word, goes_on in zip(rows.tolist(), words.tolist(), continues, strict=True):
        if goes_on and spans and spans[-1][0] == row and spans[-1][2] == word:
            spans[-1][2] += 1
        else:
            spans.append([row, word, word + 1])
    found: list[list[Name]] = [[] for _ in lengths]
    kinds = opening + inside
    for row, start, end in spans:
        totals = kinds[row, start:end].sum(0).tolist()
        if sum(totals) > _SURE * (end - start):
            found[row].append(Name(start, end, KINDS[totals.index(max(totals))]))
    return [tuple(names) for names in found]
