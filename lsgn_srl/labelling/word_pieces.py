"""Words as windows of word pieces, for training and for both backends."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Span

_CACHED_WORDS = 100_000
# Tokenizing a longer word costs time and gives nothing that `max_word_pieces` would keep.
_LONGEST_WORD = 256


@dataclass(frozen=True)
class PieceSettings:
    #: The control pieces around each window.
    opening: list[int]
    closing: list[int]
    #: How many pieces of words fit between them.
    room: int
    max_word_pieces: int
    unknown: int
    #: How control pieces are spelled, such as ``[SEP]``.
    control_words: list[str]


class Windows(NamedTuple):
    pieces: list[list[int]]
    #: The word that each piece is read for, or -1. A row can be shorter than its window.
    owners: list[list[int]]


def overlapping(length: int, room: int) -> Iterator[tuple[Span, Span]]:
    """Windows of at most ``room`` that overlap by half, each with the part that is read from it."""
    margin, done = room // 4, 0
    while done < length:
        start = max(0, min(done - margin, length - room))
        end = min(length, start + room)
        stop = end if end == length else end - margin
        yield Span(start, end), Span(done, stop)
        done = stop


class WordPieces:
    """Every word gets from 1 to ``max_word_pieces`` pieces: the unknown piece if it has none.

    A sentence that does not fit is cut into windows that overlap by half, and each piece is read
    from the window in which it has the most context.
    """

    def __init__(
        self, encode: Callable[[list[str]], list[list[int]]], settings: PieceSettings
    ) -> None:
        self._encode, self.settings = encode, settings
        self._control = re.compile("|".join(map(re.escape, settings.control_words)) or "(?!)")
        self._cache: dict[str, list[int]] = {}

    def _as_text(self, word: str) -> str:
        """A space inside ``[SEP]`` keeps the tokenizer from taking it for the control piece."""
        return self._control.sub(lambda m: f"{m[0][0]} {m[0][1:]}", word[:_LONGEST_WORD])

    def _split(self, words: Sequence[str]) -> list[list[int]]:
        if len(self._cache) > _CACHED_WORDS:
            self._cache = {}  # Another thread may still be reading the old one.
        cache, settings = self._cache, self.settings
        with suppress(KeyError):
            return [cache[word] for word in words]
        if new := [word for word in words if word not in cache]:
            for word, pieces in zip(new, self._encode([*map(self._as_text, new)]), strict=True):
                cache[word] = pieces[: settings.max_word_pieces] or [settings.unknown]
        return [cache[word] for word in words]

    def count(self, words: Sequence[str]) -> int:
        return sum(map(len, self._split(words)))

    def windows(self, words: Sequence[str]) -> Windows:
        split = self._split(words)
        pieces = list(chain.from_iterable(split))
        owners = [index for index, word in enumerate(split) for _ in word]
        opening, closing, found = self.settings.opening, self.settings.closing, Windows([], [])
        for seen, read in overlapping(len(pieces), self.settings.room):
            found.pieces.append(opening + pieces[seen.start : seen.end] + closing)
            unread = len(opening) + read.start - seen.start
            found.owners.append([-1] * unread + owners[read.start : read.end])
        return found

    def arrays(self, batch: Sequence[Sequence[str]]) -> dict[str, NDArray[Any]]:
        """``pieces`` and ``owners``, (batch, windows, pieces), and the ``mask`` of the words."""
        found = [self.windows([*map(normalize, words)]) for words in batch]
        shape = max(len(w.pieces) for w in found), max(len(row) for w in found for row in w.pieces)
        lengths = numpy.array([len(words) for words in batch])
        return {
            "pieces": padded([w.pieces for w in found], *shape),
            "owners": padded([w.owners for w in found], *shape),
            "mask": numpy.arange(lengths.max()) < lengths[:, None],
        }


def padded(batch: Sequence[Sequence[list[int]]], windows: int, pieces: int) -> NDArray[numpy.int64]:
    """Each sentence's pieces or owners, filled up with -1. Shape: (batch, windows, pieces)"""
    array = numpy.full((len(batch), windows, pieces), -1, dtype=numpy.int64)
    for number, rows in enumerate(batch):
        for window, row in enumerate(rows):
            array[number, window, : len(row)] = row
    return array
