"""Choosing the sentences from which a student learns most: long ones, and those with rare verbs."""

import heapq
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from lsgn_srl.language.english.lemmas import readings

_WORD = re.compile(r"[a-z]+")
_USUAL_WORDS = 15


@cache
def _verb(word: str) -> str | None:
    return next((lemma for lemma, word_class in readings(word) if word_class == "v"), None)


def _verbs(text: str) -> set[str]:
    return set(filter(None, map(_verb, _WORD.findall(text.lower()))))


def choose(read: Callable[[], Iterable[str]], count: int, seed: int = 0) -> list[str]:
    """A weighted sample without replacement (Efraimidis and Spirakis 2006), in shuffled order.

    ``read`` gives the sentences, and is called twice.
    """
    frequency: Counter[str] = Counter()
    total = 0
    for text in read():
        frequency.update(_verbs(text))
        total += 1
    rare = max(1, total // 2000)
    chance = random.Random(seed)

    def key(text: str) -> float:
        rarity = sum(min(1.0, rare / frequency[verb]) for verb in _verbs(text))
        length = min(2.0, len(text.split()) / _USUAL_WORDS)
        return chance.expovariate(length**0.5 * (0.5 + min(2.0, rarity)))

    chosen = heapq.nsmallest(count, read(), key)
    chance.shuffle(chosen)
    return chosen
