"""A labelled sentence with its tree, as the rules of every language read it."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import Any

from numpy.typing import NDArray

from lsgn_srl.language.spelling import lowered
from lsgn_srl.structures import Frame, Sentence, Span
from lsgn_srl.structures.trees import WordTree

NOUNS, VERBS = ("NOUN", "PROPN"), ("VERB", "AUX")
_WITHIN_A_NAME = ("compound", "flat")
# A quotation that is not closed runs to the paragraph's end. After a digit, the mark is an inch.
_QUOTATION = re.compile(
    r"""(?:``|'').{0,2000}?(?:''|$)|(?<!\d)"[^"]*"?|“[^”]*”?|«[^»]*»?|"""
    r"""(?<![\w.,])['‘](?!\d0s|s\b)\w.{0,2000}?['’](?!\w)"""
)


@lru_cache(maxsize=256)
def _quotation_edges(paragraph: str) -> list[int]:
    return [edge for match in _QUOTATION.finditer(paragraph) for edge in match.span()]


def _rooted(tree: WordTree) -> WordTree:
    """Each word chooses its own parent, so the main verb can end up in a cycle."""
    if -1 in tree.parents or "root" not in tree.relations:
        return tree
    roots = [word for word, relation in enumerate(tree.relations) if relation == "root"]
    root = next((word for word in roots if tree.tags[word] != "AUX"), roots[0])
    return tree._replace(parents=[-1 if w == root else p for w, p in enumerate(tree.parents)])


class Parsed:
    """From a model that gives no tree, every word is a root."""

    def __init__(
        self, sentence: Sentence, tree: WordTree | None = None, vectors: NDArray[Any] | None = None
    ) -> None:
        length = len(sentence.words)
        self.sentence, self.words, self.vectors = sentence, sentence.words, vectors
        self.has_tree = tree is not None
        self.tree = (
            _rooted(tree) if tree else WordTree([-1] * length, ["dep"] * length, ["X"] * length)
        )
        self.parents, self.relations, self.tags = self.tree
        #: The words in lower case and in one spelling.
        self.lower = [*map(lowered, self.words)]
        #: Each word's dependents. The last list has the roots.
        self.children: list[list[int]] = [[] for _ in range(length + 1)]
        for word, parent in enumerate(self.parents):
            self.children[parent].append(word)

    @cached_property
    def frames(self) -> dict[int, Frame]:
        return {frame.predicate: frame for frame in self.sentence.frames}

    @cached_property
    def is_in_title_case(self) -> bool:
        """Or in capitals. Then a capital shows no name."""
        return not any(word.islower() and len(word) > 3 for word in self.words)

    def vector(self, word: int) -> NDArray[Any]:
        assert self.vectors is not None
        return self.vectors[word]

    def dependents(self, word: int, *relations: str) -> list[int]:
        found = []
        for child in self.children[word]:  # Most words have none, and a comprehension costs a call.
            if self.relations[child] in relations:
                found.append(child)
        return found

    def words_under(self, word: int, *relations: str) -> list[str]:
        return [self.lower[c] for c in self.children[word] if self.relations[c] in relations]

    def word_at(self, index: int) -> str:
        """In lower case, and empty beyond the sentence."""
        return self.lower[index] if 0 <= index < len(self.lower) else ""

    def phrase(self, head: int) -> Span:
        """From the first to the last of the words that hang on this one."""
        seen, waiting = {head}, [head]
        while waiting:
            new = [child for child in self.children[waiting.pop()] if child not in seen]
            seen.update(new)
            waiting += new
        return Span(min(seen), max(seen) + 1)

    def noun_phrase(self, head: int) -> Span:
        """`phrase`, less the clauses that hang on the head, and a clause that it heads itself."""
        own = self.dependents(
            head, "det", "amod", "nummod", "nmod", "appos", "conj", *_WITHIN_A_NAME
        )
        spans = [self.compound(head), *(self.phrase(w) for w in own if self.tags[w] not in VERBS)]
        return Span(min(span.start for span in spans), max(span.end for span in spans))

    def head_of_compound(self, word: int) -> int:
        """The head of the name that a word is in. The first half of "army-backed" is its own."""
        parent = self.parents[word]
        is_inside = self.relations[word] in _WITHIN_A_NAME and parent >= 0
        return parent if is_inside and self.tags[word] == self.tags[parent] == "PROPN" else word

    def quotation(self, word: int) -> int | None:
        """The number of the quotation that holds a word, among those of its paragraph."""
        text, offsets = self.sentence.text, self.sentence.offsets
        if text is None or offsets is None:
            return None
        number, is_inside = divmod(bisect_right(_quotation_edges(text), offsets[word].start), 2)
        return number if is_inside else None

    @property
    def is_near_quotations(self) -> bool:
        """Whether its paragraph has any."""
        return bool(_quotation_edges(self.sentence.text or ""))

    def heads_a_noun(self, word: int) -> bool:
        return self.tags[word] in NOUNS and self.relations[word] not in _WITHIN_A_NAME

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
