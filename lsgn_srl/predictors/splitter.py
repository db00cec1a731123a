"""Raw text into words and sentences, with spaCy's rules and no model to download."""

from collections.abc import Sequence
from itertools import pairwise

import spacy
from spacy.tokenizer import Tokenizer

from lsgn_srl.errors import SrlError
from lsgn_srl.structures import Sentence, Span
from lsgn_srl.structures.spelling import SURROGATE

# A longer run without a space is one word: spaCy's rules would take quadratic time over it.
_LONGEST_SPLIT = 200
# spaCy remembers every word that it has seen, so it is replaced after this many.
_MOST_STRINGS = 500_000


class Splitter:
    def __init__(self, language: str) -> None:
        self._language = language
        self._start()

    def _start(self) -> None:
        try:
            self._nlp = spacy.blank(self._language)
        except ImportError as error:
            raise SrlError(f"spaCy cannot load the language {self._language!r}: {error}") from None
        self._sentencizer = self._nlp.add_pipe("sentencizer")
        tokenizer = self._nlp.tokenizer
        if isinstance(tokenizer, Tokenizer):
            match = tokenizer.token_match or (lambda _: None)
            tokenizer.token_match = lambda word: len(word) > _LONGEST_SPLIT or match(word)

    def _tokens(self, text: str) -> spacy.tokens.Doc:
        if len(self._nlp.vocab.strings) > _MOST_STRINGS:
            self._start()
        return self._nlp.tokenizer(SURROGATE.sub("\ufffd", text))

    def sentence(self, text: str) -> Sentence:
        """The whole text as one sentence."""
        tokens = (token for token in self._tokens(text) if not token.is_space)
        return _sentence(text, [Span(token.idx, token.idx + len(token)) for token in tokens])

    def sentences(self, text: str) -> list[Sentence]:
        """Sentences end at their punctuation, and at blank lines."""
        offsets: list[Span] = []
        starts = {0}
        for token in self._sentencizer(self._tokens(text)):
            if token.is_sent_start or (token.is_space and token.text.count("\n") > 1):
                starts.add(len(offsets))
            if not token.is_space:
                offsets.append(Span(token.idx, token.idx + len(token)))
        bounds = sorted({_before_opening_marks(text, offsets, s) for s in starts} | {len(offsets)})
        return [_sentence(text, offsets[start:end]) for start, end in pairwise(bounds)]


def _before_opening_marks(text: str, offsets: Sequence[Span], start: int) -> int:
    """spaCy leaves a sentence's opening quotation mark or bracket with the sentence before."""
    while (
        1 < start < len(offsets)
        and offsets[start - 1].end == offsets[start].start
        and text[slice(*offsets[start - 1])] in "\"'“‘«([¿¡"
    ):
        start -= 1
    return start


def _sentence(text: str, offsets: Sequence[Span]) -> Sentence:
    return Sentence(tuple(text[a:b] for a, b in offsets), offsets=tuple(offsets), text=text)
