"""The rolesets that each word of a batch can have, as arrays, and their names again."""

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from lsgn_srl.decoding.lexicon import Lexicon, word_key
from lsgn_srl.language.english import features
from lsgn_srl.language.english.candidates import PARTICLE_REACH, Candidates
from lsgn_srl.language.english.lemmas import lemma_of
from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.language.english.typos import respelled

Indices = NDArray[numpy.int64]
#: An option is three numbers: its roleset, its `features.evidence`, the distance to its particle.
OPTION_SIZE = 3
_CACHED_WORDS = 100_000
_LETTERS = {"noun": "n", "adjective": "j"}


def _padded(options: Indices, counts: Sequence[int], is_word: NDArray[numpy.bool_]) -> Indices:
    """From all words' options end to end, (options, 3), to (batch, length, most options, 3).

    Padding has the roleset -1.
    """
    filled = numpy.zeros((*is_word.shape, max(1, *counts)), dtype=bool)
    filled[is_word] = numpy.arange(filled.shape[2]) < numpy.array(counts)[:, None]
    padded = numpy.zeros((*filled.shape, OPTION_SIZE), dtype=numpy.int64)
    padded[..., 0] = -1
    padded[filled] = options
    return padded


def _words_of(batch: Sequence[Sequence[str]]) -> NDArray[numpy.bool_]:
    lengths = numpy.array([len(words) for words in batch])
    return numpy.arange(lengths.max()) < lengths[:, None]


class LearnedSenses:
    """The rolesets of the training data, whatever its inventory or language."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._lexicon = Lexicon(entries)

    def arrays(self, batch: Sequence[Sequence[str]]) -> dict[str, Indices]:
        found = [self._lexicon.candidates(word) for words in batch for word in words]
        options = numpy.zeros((sum(map(len, found)), OPTION_SIZE), dtype=numpy.int64)
        options[:, 0] = list(chain.from_iterable(found))
        return {"options": _padded(options, [*map(len, found)], _words_of(batch))}

    def names(self, words: Sequence[str], index: int) -> list[str]:
        """A word's options, in the order of the array."""
        return [self._lexicon.rolesets[i] for i in self._lexicon.candidates(words[index])]

    def guess(self, word: str, word_class: str | None) -> str:
        return self._lexicon.guess(word)


class _Options(NamedTuple):
    """Those of one word, ready to be joined with the others of a batch."""

    names: list[str]
    #: Three 64-bit numbers an option.
    packed: bytes
    classes: int
    #: The words that give it further options, if they follow.
    particles: frozenset[str]


class PropBankSenses:
    """All of PropBank's English rolesets, and those that the training data adds."""

    def __init__(self, entries: Sequence[str]) -> None:
        pairs = [(word, roleset) for word, roleset in (entry.split(" ", 1) for entry in entries)]
        self._candidates = Candidates(pairs)
        trained = dict.fromkeys(roleset for _, roleset in pairs)
        self._own_row = {roleset: row for row, roleset in enumerate(trained, 1)}
        self._rolesets = list(dict.fromkeys(["", *trained, *inventory()]))
        self._numbers = {roleset: number for number, roleset in enumerate(self._rolesets)}
        self._rows: dict[int, bytes] = {}
        self._by_word: dict[str, _Options] = {}

    @property
    def trained_rolesets(self) -> int:
        return len(self._own_row)

    def _find(self, keys: Sequence[str]) -> _Options:
        """Those of the first word, before the others."""
        found = self._candidates.at(keys, 0)
        numbers = (
            n for o, far in found for n in (self._numbers[o.roleset], features.evidence(o), far)
        )
        return _Options(
            [option.roleset for option, _ in found],
            array("q", numbers).tobytes(),
            features.class_set("".join(option.classes for option, _ in found)),
            frozenset(o.particles[0] for o in self._candidates.options(keys[0]) if o.particles),
        )

    def _alone(self, word: str) -> _Options:
        if len(self._by_word) > _CACHED_WORDS:
            self._by_word = {}  # Another thread may still be reading the old one.
        found = self._by_word[word] = self._find([word_key(word)])
        return found

    def _at(self, words: Sequence[str], index: int) -> _Options:
        found = self._by_word.get(words[index]) or self._alone(words[index])
        if found.particles:
            keys = [*map(word_key, words[index : index + 1 + PARTICLE_REACH])]
            if not found.particles.isdisjoint(keys[1:]):
                return self._find(keys)
        return found

    def _row(self, number: int) -> bytes:
        name = self._rolesets[number]
        row = array("q", [self._own_row.get(name, 0), *features.roleset_features(name)])
        return self._rows.setdefault(number, row.tobytes())

    def arrays(self, batch: Sequence[Sequence[str]]) -> dict[str, Indices]:
        """An option's roleset is a row of ``rolesets``, which holds only those of this batch.

        A row is the roleset's place among the trained ones, or 0, and then its features.
        """
        known = self._by_word.get
        found = [
            own if (own := known(word)) and not own.particles else self._at(words, index)
            for words in batch
            for index, word in enumerate(words)
        ]
        names, packed, class_sets, _ = zip(*found, strict=True)
        options = numpy.frombuffer(bytearray().join(packed), numpy.int64).reshape(-1, OPTION_SIZE)
        numbers, options[:, 0] = numpy.unique(options[:, 0], return_inverse=True)
        rows = [self._rows.get(number) or self._row(number) for number in numbers.tolist() or [0]]
        is_word = _words_of(batch)
        classes = numpy.zeros(is_word.shape, dtype=numpy.int64)
        classes[is_word] = class_sets
        return {
            "options": _padded(options, [*map(len, names)], is_word),
            "rolesets": numpy.frombuffer(bytearray().join(rows), numpy.int64).reshape(
                len(rows), -1
            ),
            "word_classes": classes,
        }

    def names(self, words: Sequence[str], index: int) -> list[str]:
        """A word's options, in the order of the array."""
        return self._at(words, index).names

    def guess(self, word: str, word_class: str | None) -> str:
        """The roleset of a word that has no options: that of the word it misspells, or its own."""
        key, letter = word_key(word), _LETTERS.get(word_class or "", "v")
        if meant := respelled(key, letter):
            options = [option for option, _ in self._candidates.at([meant], 0)]
            if options:
                return max(options, key=lambda o: (letter in o.classes, o.is_namesake)).roleset
        return f"{lemma_of(key, letter) or '_'}.01"
