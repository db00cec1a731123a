"""Pairing gold sentences and frames with predicted ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from lsgn_srl.formats.props import has_words
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Frame, Sentence


def _same_words(gold: Sentence, predicted: Sentence) -> bool:
    """Preprocessing may respell a few words, but not most of them."""
    if gold.words == predicted.words or not (has_words(gold) and has_words(predicted)):
        return True
    pairs = zip(gold.words, predicted.words, strict=True)
    differing = sum(normalize(one).lower() != normalize(two).lower() for one, two in pairs)
    return differing <= max(1, len(gold) // 2)


def paired_sentences(
    gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Zip two corpora, and refuse them at the first sentence where they part."""
    for number, (one, two) in enumerate(zip_longest(gold, predicted), 1):
        if two is None:
            raise one.error(f"the predictions end before gold sentence {number}")
        if one is None:
            raise two.error(f"the gold data ends before predicted sentence {number}")
        there = f"the gold data ({one.origin})" if one.origin else "the gold data"
        if len(one) != len(two):
            raise two.error(f"sentence {number} has {len(two)} tokens, but {len(one)} in {there}")
        if not _same_words(one, two):
            raise two.error(f"sentence {number} has other words than in {there}")
        yield one, two


def with_words(sentence: Sentence, other: Sentence) -> Sentence:
    """A sentence from a props file takes the words of its counterpart."""
    return sentence if has_words(sentence) else replace(sentence, words=other.words)


def paired_frames(
    gold: Sequence[Frame], predicted: Sequence[Frame]
) -> Iterator[tuple[Frame | None, Frame | None]]:
    """Match frames by the position of their predicate."""
    one = {frame.predicate: frame for frame in gold}
    two = {frame.predicate: frame for frame in predicted}
    return ((one.get(index), two.get(index)) for index in sorted(one.keys() | two.keys()))
