"""From a document to its sentences, each of which knows where it lies in the document's text."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lsgn_srl.language.cleaning import Cleaner
from lsgn_srl.language.rewriting import Rewritten
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Sentence, Span
from lsgn_srl.structures.document import Document


class Located(NamedTuple):
    """A sentence of clean text, which is that of its whole block."""

    sentence: Sentence
    block: Rewritten

    def source_of(self, words: Span) -> Span:
        """The characters of the document's text that these words were made from."""
        assert self.sentence.offsets is not None
        first, last = (self.sentence.offsets[index] for index in (words.start, words.end - 1))
        return self.block.source_of(Span(first.start, last.end))

    def in_source(self, document: Document, shift: int = 0) -> Sentence:
        """With offsets into the document's text, in which its section starts at ``shift``."""
        found = map(self.block.source_of, self.sentence.offsets or ())
        offsets = tuple(Span(start + shift, end + shift) for start, end in found)
        return replace(self.sentence, offsets=offsets, text=document.text)


def sentences_of(document: Document, splitter: Splitter) -> Iterator[Located]:
    cleaner = Cleaner(document.text, splitter.language)
    for block in map(cleaner.clean, document.blocks):
        yield from (Located(sentence, block) for sentence in splitter.each_sentence(block.text))
