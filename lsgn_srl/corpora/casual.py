"""Copies of labelled sentences as people type them in haste."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lsgn_srl.structures import Sentence
from lsgn_srl.structures.spelling import normalize


def casual(sentence: Sentence) -> Sentence:
    """In lower case, and without closing punctuation unless a frame covers it."""
    used = [piece.end for frame in sentence.frames for piece in frame.pieces]
    shortest = max([1, *used, *(predicate + 1 for predicate in sentence.predicates)])
    words = [normalize(word).lower() for word in sentence.words]
    while len(words) > shortest and not words[-1].strip(".!?"):
        words.pop()
    layers = {name: list(cells[: len(words)]) for name, cells in sentence.layers.items()}
    if "parse" in layers:  # The new last word closes the brackets that the dropped ones closed.
        dropped = "".join(sentence.layers["parse"][len(words) :])
        layers["parse"][-1] += ")" * (dropped.count(")") - dropped.count("("))
    cut = {name: tuple(cells) for name, cells in layers.items()}
    return replace(sentence, words=tuple(words), layers=cut, offsets=None, text=None)


def with_casual_copies(sentences: Iterable[Sentence], share: float) -> Iterator[Sentence]:
    """The choice is seeded, so that every rank and every epoch reads the same corpus."""
    chance = random.Random(0)
    for sentence in sentences:
        yield sentence
        if sentence.frames and chance.random() < share:
            yield casual(sentence)
