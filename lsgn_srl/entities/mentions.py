"""The nouns, names and pronouns of a labelled sentence, as its tree shows them."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any

from numpy.typing import NDArray

from lsgn_srl.structures import Sentence, Span
from lsgn_srl.structures.trees import WordTree

_NOUNS = ("NOUN", "PROPN")
_WITHIN_A_NAME = ("compound", "flat")
# A quotation that is not closed runs to the paragraph's end.
_QUOTATION = re.compile(r""""[^"]*"?|“[^”]*”?|«[^»]*»?|(?<!\w)['‘]\w.{0,2000}?['’](?!\w)""")


@lru_cache(maxsize=4)
def _quotation_edges(paragraph: str) -> list[int]:
    return [edge for match in _QUOTATION.finditer(paragraph) for edge in match.span()]


class Parsed:
    """A sentence with its frames, its tree and its word vectors."""

    def __init__(self, sentence: Sentence, tree: WordTree, vectors: NDArray[Any]) -> None:
        self.sentence, self.words, self.tree, self.vectors = sentence, sentence.words, tree, vectors
        self.parents, self.relations, self.tags = tree

    @cached_property
    def _dependents(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for word, parent in enumerate(self.parents):
            found[parent].append(word)
        return found

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self._dependents[word] if self.relations[child] in relations]

    def is_quoted(self, word: int) -> bool:
        text, offsets = self.sentence.text, self.sentence.offsets
        if text is None or offsets is None:
            return False
        return bisect_right(_quotation_edges(text), offsets[word].start) % 2 == 1

    def heads_a_noun(self, word: int) -> bool:
        return self.tags[word] in _NOUNS and self.relations[word] not in _WITHIN_A_NAME

    def _is_hyphen(self, word: int) -> bool:
        offsets = self.sentence.offsets
        if offsets is None or not 0 < word < len(self.words) - 1 or self.words[word] != "-":
            return False
        return offsets[word + 1].start - offsets[word - 1].end == 1

    def _continues(self, word: int, span: Span, head: int) -> bool:
        """Whether a word next to the span belongs to the same name or compound."""
        if self.tags[head] == self.tags[word] == "PROPN" and self.relations[word] != "conj":
            # A parser often misses which word of a name hangs on which.
            return self.relations[word] in _WITHIN_A_NAME or span.covers(self.parents[word])
        if not span.covers(self.parents[word]) or not self.words[word][0].isalnum():
            return False
        is_named = self.tags[head] == "PROPN" and word > 0 and self.words[word].istitle()
        return self.relations[word] in _WITHIN_A_NAME or (
            is_named and self.relations[word] == "amod"
        )

    def compound(self, head: int) -> Span:
        """The head with the rest of its name or compound."""
        start, end = head, head + 1
        while start > 0:
            if self._is_hyphen(start - 1):
                start -= 2
            elif self._continues(start - 1, Span(start, end), head):
                start -= 1
            else:
                break
        while end < len(self.words):
            if self._is_hyphen(end):
                end += 2
            elif self._continues(end, Span(start, end), head):
                end += 1
            else:
                break
        return Span(start, end)
