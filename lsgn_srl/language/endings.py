"""Guessing an unknown word's lemma from known words that end alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from os.path import commonprefix
from typing import NamedTuple


class Rewrite(NamedTuple):
    """How many letters to cut from a word's end, and what to put there."""

    cut: int
    added: str

    def apply(self, word: str) -> str:
        return word[: len(word) - self.cut] + self.added


def rewrites_by_ending(
    pairs: Iterable[tuple[str, str]], longest: int
) -> dict[str, Counter[Rewrite]]:
    """For each ending, how often each rewrite turned a word that has it into its lemma."""
    counts: dict[str, Counter[Rewrite]] = defaultdict(Counter)
    for word, lemma in pairs:
        shared = len(commonprefix([word, lemma]))
        rewrite = Rewrite(len(word) - shared, lemma[shared:])
        # An ending must hold all the letters that the rewrite cuts.
        for size in range(max(rewrite.cut, 1), min(longest, len(word)) + 1):
            counts[word[-size:]][rewrite] += 1
    return counts
