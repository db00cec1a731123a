"""English lemmas, from a table of word forms."""

from bisect import bisect_left
from collections import Counter
from functools import cache
from os.path import commonprefix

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
def _by_ending(word_class: str) -> list[tuple[str, str]]:
    """The forms of one class, spelled backward and sorted, each with its lemma."""
    return sorted(
        (word[::-1], lemma)
        for word in _table()
        for lemma, found in readings(word)
        if found == word_class
    )


def _by_analogy(word: str, word_class: str) -> str:
    """Undo the inflection as most of the known words with the same ending do."""
    forms = _by_ending(word_class)
    for size in range(min(_LONGEST_ENDING, len(word)), 0, -1):
        ending = word[::-1][:size]
        rewrites: Counter[tuple[int, str]] = Counter()
        low, high = bisect_left(forms, (ending,)), bisect_left(forms, (ending + "\U0010ffff",))
        for backward, lemma in forms[low:high]:
            shared = len(commonprefix([backward[::-1], lemma]))
            cut = len(backward) - shared
            if cut <= size and len(word) - cut >= _SHORTEST_STEM:
                rewrites[cut, lemma[shared:]] += 1
        if rewrites:
            [((cut, added), _)] = rewrites.most_common(1)
            return word[: len(word) - cut] + added
    return word


def lemma_of(word: str, word_class: str) -> str:
    """The lemma of a lower-case word in this class, or else in any class that the table gives."""
    known = readings(word)
    in_class = [lemma for lemma, found in known if found == word_class]
    if known:
        return in_class[0] if in_class else known[0][0]
    return _by_analogy(word, word_class)
