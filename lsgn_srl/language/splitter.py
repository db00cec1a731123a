"""Words by spaCy's rules, which need no model, and sentences by ours."""

import re
from collections.abc import Sequence
from itertools import pairwise
from threading import Lock
from typing import Any

from lsgn_srl.io.errors import SrlError
from lsgn_srl.language.boundaries import sentence_starts
from lsgn_srl.language.spelling import SURROGATE
from lsgn_srl.structures import Sentence, Span

# A longer run without a space is one word: spaCy's rules would take quadratic time over it.
_LONGEST_SPLIT = 200
# spaCy remembers every word that it has seen, so it is replaced after this many.
_MOST_STRINGS = 200_000
_BARE_RETURN = re.compile(r"\r(?!\n)")


class Splitter:
    """It can be pickled, and shared among threads."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._lock = Lock()
        self._start()

    def __reduce__(self) -> tuple[Any, ...]:
        return Splitter, (self.language,)

    def _start(self) -> None:
        import spacy  # It takes a second, which commands that split nothing need not pay.

        try:
            self._nlp = spacy.blank(self.language)
        except ImportError as error:
            raise SrlError(f"spaCy cannot load the language {self.language!r}: {error}") from None
        self._nlp.vocab.lex_attr_getters = {}  # Shapes and prefixes of new words are never read.
        tokenizer = self._nlp.tokenizer
        if isinstance(tokenizer, spacy.tokenizer.Tokenizer):
            match = tokenizer.token_match or (lambda _: None)
            tokenizer.token_match = lambda word: len(word) > _LONGEST_SPLIT or match(word)

    def words(self, text: str) -> list[Span]:
        """Where each word lies."""
        with self._lock:
            if len(self._nlp.vocab.strings) > _MOST_STRINGS:
                self._start()
            tokens = self._nlp.tokenizer(SURROGATE.sub("\ufffd", text))
            places = [(token.idx, token.idx + len(token)) for token in tokens]
        return [Span(start, end) for start, end in places if not text[start:end].isspace()]

    def sentence(self, text: str) -> Sentence:
        """The whole text as one sentence."""
        return sentence_at(text, self.words(text))

    def sentences(self, text: str) -> list[Sentence]:
        """Sentences end at their punctuation, and at blank lines."""
        offsets = self.words(text)
        starts = sentence_starts(_BARE_RETURN.sub("\n", text), offsets)
        bounds = [0, *starts, len(offsets)] if offsets else []
        return [sentence_at(text, offsets[start:end]) for start, end in pairwise(bounds)]


def sentence_at(text: str, offsets: Sequence[Span]) -> Sentence:
    return Sentence(tuple(text[a:b] for a, b in offsets), offsets=tuple(offsets), text=text)
