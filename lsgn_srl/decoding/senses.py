"""The rolesets that each word of a batch can have, as arrays, and their names again."""

from collections.abc import Sequence
from itertools import chain

import numpy
from numpy.typing import NDArray

from lsgn_srl.decoding.lexicon import Lexicon, word_key
from lsgn_srl.language.english import features
from lsgn_srl.language.english.candidates import PARTICLE_REACH, Candidates
from lsgn_srl.language.english.lemmas import lemma_of
from lsgn_srl.language.english.typos import respelled

Indices = NDArray[numpy.int64]
#: An option is three numbers: its roleset, its `features.evidence`, the distance to its particle.
OPTION_SIZE = 3
_LETTERS = {"noun": "n", "adjective": "j"}


def _padded(options: Sequence[Sequence[Sequence[int]]], lengths: Sequence[int]) -> Indices:
    """From each word's options, all sentences end to end, to (batch, length, options, 3).

    Padding has the roleset -1.
    """
    counts = numpy.array([len(found) for found in options])
    is_word = numpy.arange(max(lengths)) < numpy.array(lengths)[:, None]
    filled = numpy.zeros((*is_word.shape, max(1, counts.max())), dtype=bool)
    filled[is_word] = numpy.arange(filled.shape[2]) < counts[:, None]
    padded = numpy.zeros((*filled.shape, OPTION_SIZE), dtype=numpy.int64)
    padded[..., 0] = -1
    numbers = numpy.fromiter(chain.from_iterable(chain.from_iterable(options)), dtype=numpy.int64)
    padded[filled] = numbers.reshape(-1, OPTION_SIZE)
    return padded


class LearnedSenses:
    """The rolesets of the training data, whatever its inventory or language."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._lexicon = Lexicon(entries)

    def arrays(self, batch: Sequence[Sequence[str]]) -> dict[str, Indices]:
        options = [
            [(index, 0, 0) for index in self._lexicon.candidates(word)]
            for words in batch
            for word in words
        ]
        return {"options": _padded(options, [len(words) for words in batch])}

    def names(self, words: Sequence[str], index: int) -> list[str]:
        """A word's options, in the order of the array."""
        return [self._lexicon.rolesets[i] for i in self._lexicon.candidates(words[index])]

    def guess(self, word: str, word_class: str | None) -> str:
        return self._lexicon.guess(word)


class PropBankSenses:
    """All of PropBank's English rolesets, and those that the training data adds."""

    def __init__(self, entries: Sequence[str]) -> None:
        pairs = [(word, roleset) for word, roleset in (entry.split(" ", 1) for entry in entries)]
        self._candidates = Candidates(pairs)
        trained = dict.fromkeys(roleset for _, roleset in pairs)
        self._own_row = {roleset: row for row, roleset in enumerate(trained, 1)}

    @property
    def trained_rolesets(self) -> int:
        return len(self._own_row)

    def arrays(self, batch: Sequence[Sequence[str]]) -> dict[str, Indices]:
        """An option's roleset is a row of ``rolesets``, which holds only those of this batch.

        A row is the roleset's place among the trained ones, or 0, and then its features.
        """
        rows: dict[str, int] = {}
        options, classes = [], numpy.zeros((len(batch), max(map(len, batch))), dtype=numpy.int64)
        for row, words in enumerate(batch):
            keys = [word_key(word) for word in words]
            for index in range(len(keys)):
                found = self._candidates.at(keys, index)
                options.append(
                    [
                        (rows.setdefault(o.roleset, len(rows)), features.evidence(o), distance)
                        for o, distance in found
                    ]
                )
                classes[row, index] = features.class_set("".join(o.classes for o, _ in found))
        names = list(rows) or [""]
        own = numpy.array([self._own_row.get(name, 0) for name in names])
        shared = numpy.array([features.roleset_features(name) for name in names])
        return {
            "options": _padded(options, [len(words) for words in batch]),
            "rolesets": numpy.column_stack([own, shared]),
            "word_classes": classes,
        }

    def names(self, words: Sequence[str], index: int) -> list[str]:
        """A word's options, in the order of the array."""
        keys = [word_key(word) for word in words[index : index + 1 + PARTICLE_REACH]]
        return [option.roleset for option, _ in self._candidates.at(keys, 0)]

    def guess(self, word: str, word_class: str | None) -> str:
        """The roleset of a word that has no options: that of the word it misspells, or its own."""
        key, letter = word_key(word), _LETTERS.get(word_class or "", "v")
        if meant := respelled(key, letter):
            options = [option for option, _ in self._candidates.at([meant], 0)]
            if options:
                return max(options, key=lambda o: (letter in o.classes, o.is_namesake)).roleset
        return f"{lemma_of(key, letter) or '_'}.01"
