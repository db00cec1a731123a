"""Words by spaCy's rules, which need no model. Sentences by ours in English, else by sentencex."""

import logging
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import Any

from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.language.blocks import plain_blocks
from lsgn_srl.language.by_code import rules_for
from lsgn_srl.language.detection import DETECTED, ENGLISH, language_of
from lsgn_srl.language.spelling import CITATION
from lsgn_srl.structures import Sentence, Span
from lsgn_srl.structures.example import Example

# A longer run without a space is one word: spaCy's rules would take quadratic time over it.
_LONGEST_SPLIT = 200
# In characters.
_STRETCH = 50_000
# spaCy remembers every word that it has seen, so it is replaced after this many.
_MOST_STRINGS = 200_000
# spaCy leaves these stuck to their neighbours: "in 1132.[4]", "hotel!The", "in 2019.It".
_OWN_WORD = re.compile(
    rf"(?=[\[!?.])(?:(?<=[.!?\]\"”]){CITATION}|(?<=[a-z]{{2}})[!?]+(?=[A-Z][a-z]*\s)"
    r"|(?<=\w\d)\.(?=[A-Z][a-z]+\s))"
    r"|\b[A-Z](?:\.[a-z]){1,2}\.[A-Za-z]\.(?!\w)"  # A legal form, such as S.p.A.
)
_RUN = re.compile(r"\S+")
# For languages without spaces: what to install, and how spaCy is told to use it.
_WORD_FINDERS: dict[str, tuple[str, dict[str, Any]]] = {
    "zh": ("jieba", {"nlp": {"tokenizer": {"segmenter": "jieba"}}}),
    "ja": ("sudachipy sudachidict-core", {}),
    "th": ("pythainlp", {}),
}
# Detection's names that spaCy spells otherwise, or splits well by its rules for any language.
_SPACY_NAMES = {"no": "nb", "ko": "xx", "vi": "xx"}

# It would report on its dictionary at every start.
logging.getLogger("jieba").addFilter(lambda record: record.levelno > logging.DEBUG)


@cache
def splitter_for(language: str) -> "Splitter":
    """For a language that was detected. One that spaCy lacks gets its rules for any language."""
    return Splitter(language, is_detected=True)


class Splitter:
    """It can be pickled, and shared among threads. The language `DETECTED` follows each text's."""

    def __init__(self, language: str, is_detected: bool = False) -> None:
        self.language, self._is_detected = language, is_detected
        self._lock = Lock()
        if language != DETECTED:
            self._start()

    def __reduce__(self) -> tuple[Any, ...]:
        return Splitter, (self.language, self._is_detected)

    def _blank(self) -> Any:
        import spacy  # It takes a second, which commands that split nothing need not pay.

        packages, config = _WORD_FINDERS.get(self.language, ("", {}))
        name = (
            _SPACY_NAMES.get(self.language, self.language) if self._is_detected else self.language
        )
        try:
            return spacy.blank(name, config=config if self._is_detected else {})
        except ImportError as error:
            if packages:
                advice = f"finding the words of {self.language!r} needs: pip install {packages}"
                raise SrlError(advice) from None
            if self._is_detected:
                return spacy.blank("xx")
            raise SrlError(f"spaCy cannot load the language {self.language!r}: {error}") from None

    def _start(self) -> None:
        self._nlp = self._blank()
        self._nlp.vocab.lex_attr_getters = {}  # Shapes and prefixes of new words are never read.
        tokenizer = self._nlp.tokenizer
        self._has_spaces, self._runs = hasattr(tokenizer, "token_match"), dict[str, list[Span]]()
        if self._has_spaces:
            match = tokenizer.token_match or (lambda _: None)
            tokenizer.token_match = lambda word: len(word) > _LONGEST_SPLIT or match(word)

    def for_language(self, language: str | None) -> "Splitter":
        """The one for a document whose language is known."""
        return splitter_for(language) if self.language == DETECTED and language else self

    def suited_to(self, text: str) -> "Splitter":
        return splitter_for(language_of(text)) if self.language == DETECTED else self

    def examples(self, text: str) -> Iterator[Example]:
        """Each sentence, with the language of the whole text."""
        splitter = self.suited_to(text)
        return (Example(one, language=splitter.language) for one in splitter.each_sentence(text))

    def _tokens(self, text: str) -> list[Span]:
        is_plain = self.language == ENGLISH and text.isalpha() and text.isascii()
        if is_plain and text not in self._nlp.tokenizer.rules:  # Only a listed word is split.
            return [Span(0, len(text))]
        places = self._nlp.tokenizer(text).to_array(["IDX", "LENGTH"]).cumsum(1).tolist()
        return [Span(start, end) for start, end in places if not text[start:end].isspace()]

    def _by_runs(self, text: str) -> list[Span]:
        """spaCy's rules never look past a space, and its own cache stops at the first "don't"."""
        found, known = [], self._runs
        for match in _RUN.finditer(text):
            if (parts := known.get(run := match[0])) is None:
                parts = known[run] = self._tokens(run)
            start = match.start()
            for first, last in parts:
                found.append(Span(start + first, start + last))
        return found

    def words(self, text: str) -> list[Span]:
        """Where each word lies."""
        own = [match.span() for match in _OWN_WORD.finditer(text)]
        rest = encodable(text)
        if own:
            rest = _OWN_WORD.sub(lambda match: " " * len(match[0]), rest)
        with self._lock:
            if len(self._nlp.vocab.strings) + len(self._runs) > _MOST_STRINGS:
                self._start()
            found = self._by_runs(rest) if self._has_spaces else self._tokens(rest)
        return sorted([*found, *map(Span._make, own)]) if own else found

    def sentence(self, text: str) -> Sentence:
        """The whole text as one sentence."""
        return sentence_at(text, self.suited_to(text).words(text))

    def each_sentence(self, text: str) -> Iterator[Sentence]:
        """Sentences end at their punctuation, and with their paragraph, heading or list item."""
        splitter = self.suited_to(text)
        for _, start, end, _ in plain_blocks(text, with_rules=True):
            yield from splitter._in_block(text, start, end)

    def _in_block(self, text: str, start: int, end: int) -> Iterator[Sentence]:
        """A long block is read a stretch at a time, so that a server can turn to others."""
        size = _STRETCH
        while True:
            stop = min(end, start + size)
            offsets = [Span(start + a, start + b) for a, b in self.words(text[start:stop])]
            bounds = _bounds_in_block(text, offsets, self.language)
            # The cut may have changed the last two sentences, so they are read again.
            sure = bounds if stop == end else bounds[:-2]
            for first, last in pairwise(sure):
                yield sentence_at(text, offsets[first:last])
            if stop == end:
                return
            start, size = (offsets[sure[-1]].start, _STRETCH) if sure[1:] else (start, 2 * size)

    def sentences(self, text: str) -> list[Sentence]:
        return list(self.each_sentence(text))


def sentence_starts(text: str, offsets: Sequence[Span], language: str) -> Iterator[int]:
    """Among a text's words that are known already, those after the first that begin a sentence."""
    word_starts = [offset.start for offset in offsets]
    for block in plain_blocks(text, with_rules=True):
        first, last = (bisect_left(word_starts, edge) for edge in (block.start, block.end))
        bounds = _bounds_in_block(text, offsets[first:last], language)
        yield from (first + index for index in bounds[:-1] if first + index)


def _bounds_in_block(text: str, offsets: Sequence[Span], language: str) -> list[int]:
    """Among the words of one block, the index of each sentence's first, and then their number."""
    if not offsets:
        return []
    return sorted({0, *rules_for(language).sentence_starts(text, offsets), len(offsets)})


def sentence_at(text: str, offsets: Sequence[Span]) -> Sentence:
    return Sentence(tuple([text[a:b] for a, b in offsets]), offsets=tuple(offsets), text=text)
