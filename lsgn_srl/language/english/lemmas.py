"""English lemmas, from a table of word forms."""

from collections import Counter
from functools import cache

from lsgn_srl.language.endings import Rewrite, rewrites_by_ending
from lsgn_srl.language.english.rolesets import read_table

LEMMAS_NAME = "lemmas.tsv.gz"
_SHORTEST_STEM = 3
_LONGEST_ENDING = 4


@cache
def _table() -> dict[str, str]:
    return dict(row.split("\t") for row in read_table(LEMMAS_NAME))


def readings(word: str) -> list[tuple[str, str]]:
    """Each lemma that a lower-case word can have, with its class: ``v``, ``n`` or ``j``."""
    return [(cell[2:] or word, cell[0]) for cell in _table().get(word, "").split()]


@cache
def _rewrites(word_class: str, last_letter: str) -> dict[str, Counter[Rewrite]]:
    """A letter at a time, since the whole table would take a second."""
    words = sorted((w for w in _table() if w[-1] == last_letter), key=lambda word: word[::-1])
    pairs = (
        (w, lemma) for w in words for lemma, found in sorted(readings(w)) if found == word_class
    )
    return rewrites_by_ending(pairs, _LONGEST_ENDING)


def _by_analogy(word: str, word_class: str) -> str:
    """Undo the inflection as most of the known words with the same ending do."""
    for size in range(min(_LONGEST_ENDING, len(word)), 0, -1):
        rewrites = _rewrites(word_class, word[-1]).get(word[-size:], Counter())
        for rewrite, _ in rewrites.most_common():
            if len(word) - rewrite.cut >= _SHORTEST_STEM:
                return rewrite.apply(word)
    return word


def lemma_of(word: str, word_class: str) -> str:
    """The lemma of a lower-case word in this class, or else in any class that the table gives."""
    known = readings(word)
    in_class = [lemma for lemma, found in known if found == word_class]
    if known:
        return in_class[0] if in_class else known[0][0]
    return _by_analogy(word, word_class)
