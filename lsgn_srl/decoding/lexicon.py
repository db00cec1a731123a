"""Which rolesets a word can have, learned from the training data alone.

A word that was seen as a predicate can take its own rolesets and all others of their lemmas. An
unseen word is rewritten by the endings seen in training (``-ied`` to ``-y``), the longest match and
the commonest rewrite first. If a rewrite gives a known lemma, the word can take that lemma's
rolesets. Otherwise its roleset is the first rewrite, with the sense ``01``.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from lsgn_srl.language.endings import rewrites_by_ending
from lsgn_srl.language.spelling import normalize

_LONGEST_ENDING = 5


@lru_cache(maxsize=100_000)
@lru_cache(maxsize=50_000)
def word_key(word: str) -> str:
    """A word as the lexicons spell it."""
    return "_".join(normalize(word).lower().split())


def _stem(roleset: str) -> str:
    """``pick`` for ``pick_up.04``."""
    return roleset.rpartition(".")[0].partition("_")[0]


def lexicon_entry(word: str, roleset: str) -> str:
    return f"{word_key(word)} {' '.join(roleset.split())}"


class Lexicon:
    """Built from the strings of `lexicon_entry`."""

    def __init__(self, entries: Iterable[str]) -> None:
        pairs = [entry.split(" ", 1) for entry in entries]
        #: In the order of their first entries, so that a longer list of entries only appends.
        self.rolesets = list(dict.fromkeys(roleset for _, roleset in pairs))
        self.index = {roleset: index for index, roleset in enumerate(self.rolesets)}

        self._of_stem: dict[str, list[int]] = defaultdict(list)
        for roleset, index in self.index.items():
            self._of_stem[_stem(roleset)].append(index)

        words_and_stems = dict.fromkeys((word, _stem(roleset)) for word, roleset in pairs)
        self._stems: dict[str, list[str]] = defaultdict(list)
        for word, stem in words_and_stems:
            self._stems[word].append(stem)
        # "went" and "go" say nothing about other words.
        regular = ((word, stem) for word, stem in words_and_stems if word and word[0] == stem[:1])
        self._rewrites = rewrites_by_ending(regular, _LONGEST_ENDING)

    def _guesses(self, word: str) -> list[str]:
        endings = (word[-size:] for size in range(min(_LONGEST_ENDING, len(word) - 2), 0, -1))
        return [
            rewrite.apply(word)
            for ending in endings
            for rewrite, _ in self._rewrites.get(ending, Counter()).most_common(4)
        ] + [word]

    def candidates(self, word: str) -> list[int]:
        """Indices into `rolesets`; none if the word's lemma is unknown."""
        key = word_key(word)
        stems = self._stems.get(key) or [g for g in self._guesses(key) if g in self._of_stem][:1]
        return [index for stem in stems for index in self._of_stem[stem]]

    def guess(self, word: str) -> str:
        """The roleset of a word that has no candidates."""
        return f"{self._guesses(word_key(word))[0] or '_'}.01"
