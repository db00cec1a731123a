"""English lemmas, from a table of word forms."""

from bisect import bisect_left
from collections import Counter
from functools import cache, lru_cache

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
def _backward() -> list[str]:
    """Every form spelled backward, and sorted, so that those of one ending lie together."""
    return sorted(word[::-1] for word in _table())


@lru_cache(maxsize=10_000)
def _rewrites(word_class: str, ending: str) -> Counter[Rewrite]:
    low, high = (bisect_left(_backward(), ending[::-1] + last) for last in ("", "\U0010ffff"))
    words = (backward[::-1] for backward in _backward()[low:high])
    pairs = ((w, lemma) for w in words for lemma, of in sorted(readings(w)) if of == word_class)
    return rewrites_by_ending(pairs, len(ending))[ending]


def _by_analogy(word: str, word_class: str) -> str:
    """Undo the inflection as most of the known words with the same ending do."""
    for size in range(min(_LONGEST_ENDING, len(word)), 0, -1):
        for rewrite, _ in _rewrites(word_class, word[-size:]).most_common():
            if len(word) - rewrite.cut >= _SHORTEST_STEM:
                return rewrite.apply(word)
    return word


@lru_cache(maxsize=50_000)
def lemma_of(word: str, word_class: str) -> str:
    """The lemma of a lower-case word in this class, or else in any class that the table gives."""
    known = readings(word)
    in_class = [lemma for lemma, found in known if found == word_class]
    if known:
        return in_class[0] if in_class else known[0][0]
    return _by_analogy(word, word_class)
