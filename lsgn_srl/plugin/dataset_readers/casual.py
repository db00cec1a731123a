"""Copies of labelled sentences as people type them in haste, or in a headline."""

import random
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, compress

from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Argument, Sentence, brackets, pairs, trees
from lsgn_srl.structures.columns import ORIGINS
from lsgn_srl.structures.sentence import Name
from lsgn_srl.structures.syntax import constituents

_ARTICLES = ("a", "an", "the")


def _without(sentence: Sentence, unwanted: Collection[int]) -> Sentence:
    """Drop these words, but for those that are a predicate, a parent or a whole argument."""
    parents = trees.parents_of(sentence) or []
    pointed_at = (word for frame in sentence.frames for word in (frame.doer, frame.source))
    needed = {*sentence.predicates, *parents, *pointed_at}
    for piece in (piece for frame in sentence.frames for piece in frame.pieces):
        if all(word in unwanted for word in range(piece.start, piece.end)):
            needed.update(range(piece.start, piece.end))
    kept = [word in needed or word not in unwanted for word in range(len(sentence))]
    kept_before = [0, *accumulate(map(int, kept))]

    def moved(pieces: Iterable[Argument]) -> tuple[Argument, ...]:
        spans = ((p.role, kept_before[p.start], kept_before[p.end]) for p in pieces)
        return tuple(Argument(role, start, end) for role, start, end in spans if start < end)

    layers = {name: tuple(compress(cells, kept)) for name, cells in sentence.layers.items()}
    layers.pop(pairs.LAYER, None)  # Its cells count words.
    if constituents(sentence):
        phrases = moved(brackets.from_cells(sentence.layers["parse"]))
        layers["parse"] = tuple(brackets.to_cells(phrases, kept_before[-1]))
    if parents:
        layers[trees.PARENTS] = tuple(str(kept_before[p + 1]) for p in compress(parents, kept))
    frames = tuple(
        replace(
            frame,
            predicate=kept_before[frame.predicate],
            arguments=moved(frame.arguments),
            verb=moved(frame.verb),
            claim=frame.claim and frame.claim.moved(kept_before.__getitem__),
        )
        for frame in sentence.frames
    )
    words = tuple(compress(map(normalize, sentence.words), kept))
    spans = (Name(kept_before[a], kept_before[b], kind) for a, b, kind in sentence.names or ())
    names = sentence.names and tuple(name for name in spans if name.start < name.end)
    # Only a head knows which of its columns are pointers. It renumbers them by the origins.
    whole = sentence.columns and {ORIGINS: range(len(sentence)), **sentence.columns}
    columns = {name: tuple(compress(cells, kept)) for name, cells in whole.items()}
    return replace(
        sentence,
        words=words,
        frames=frames,
        layers=layers,
        names=names,
        columns=columns,
        offsets=None,
        text=None,
    )


def _closing_punctuation(sentence: Sentence) -> range:
    """That which no frame covers."""
    used = [piece.end for frame in sentence.frames for piece in frame.pieces]
    shortest, length = max([1, *used]), len(sentence)
    while length > shortest and not normalize(sentence.words[length - 1]).strip(".!?"):
        length -= 1
    return range(length, len(sentence))


def casual(sentence: Sentence) -> Sentence:
    """In lower case, and without closing punctuation."""
    cut = _without(sentence, _closing_punctuation(sentence))
    return replace(cut, words=tuple(word.lower() for word in cut.words))


def headline(sentence: Sentence, *, capitals: bool, articles: bool) -> Sentence:
    """In capitals or in lower case, without closing punctuation, and perhaps without articles."""
    dropped = [i for i, w in enumerate(sentence.words) if w.lower() in _ARTICLES and not articles]
    cut = _without(sentence, {*dropped, *_closing_punctuation(sentence)})
    return replace(cut, words=tuple(w.upper() if capitals else w.lower() for w in cut.words))


def with_casual_copies(
    sentences: Iterable[Sentence], share: float, headline_share: float = 0.0
) -> Iterator[Sentence]:
    """The choice is seeded, so that every rank and every epoch reads the same corpus."""
    chance, headline_chance = random.Random(0), random.Random(1)
    for sentence in sentences:
        yield sentence
        if sentence.frames and chance.random() < share:
            yield casual(sentence)
        if sentence.frames and headline_chance.random() < headline_share:
            kinds = [(True, True), (True, False), (False, False)]
            capitals, articles = headline_chance.choice(kinds)
            yield headline(sentence, capitals=capitals, articles=articles)
