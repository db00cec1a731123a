"""What a sentence's layers teach, as arrays. It depends on no model, so a worker can make it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from lsgn_srl.structures import pairs, trees, vectors
from lsgn_srl.structures.pairs import Pair
from lsgn_srl.structures.sentence import Sentence, Span
from lsgn_srl.structures.syntax import WORD_CLASSES, constituents, predicate_class

#: The label of what gives no loss.
IGNORED = -100
#: The rows of `Lesson.labels`.
UNFRAMED, WORD_CLASS = ROWS = range(2)


def _labels(sentence: Sentence) -> NDArray[numpy.int64]:
    labels, layers = numpy.full((len(ROWS), len(sentence)), IGNORED), sentence.layers
    if trees.UNFRAMED in layers:
        labels[UNFRAMED] = [cell == trees.YES for cell in layers[trees.UNFRAMED]]
    for frame in sentence.frames:
        if (word_class := predicate_class(sentence, frame)) in WORD_CLASSES:
            labels[WORD_CLASS, frame.predicate] = WORD_CLASSES.index(word_class)
    return labels


def _vectors(sentence: Sentence) -> NDArray[numpy.int8] | None:
    try:
        cells = sentence.layers.get(vectors.LAYER)
        return None if cells is None else vectors.bytes_of(cells)
    except ValueError:
        raise sentence.error(f'its "{vectors.LAYER}" are not of one size, in base 64') from None


class Lesson(NamedTuple):
    #: Shape: (`ROWS`, words)
    labels: NDArray[numpy.int64]
    #: Each constituent's category. It is empty without a tree.
    constituents: Mapping[Span, str]
    #: A teacher's.
    pairs: Sequence[Pair]
    #: A teacher's. Shape: (words, dim)
    vectors: NDArray[numpy.int8] | None

    @classmethod
    def of(cls, sentence: Sentence) -> "Lesson":
        taught = list(pairs.from_cells(sentence.layers.get(pairs.LAYER, ())))
        parse = constituents(sentence) or {}
        return cls(_labels(sentence), parse, taught, _vectors(sentence))
