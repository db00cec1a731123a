"""The tokenizer that programs written for allennlp-models take from their predictor."""

from functools import cached_property
from typing import Any

import spacy
from allennlp.data import Token
from allennlp.data.tokenizers import Tokenizer

from lsgn_srl.labelling.conventions import VERB_TAGS, one_for_each_verb
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example


class TaggingTokenizer(Tokenizer):
    """Splits as the predictor does. The model, and not spaCy, gives each token its ``pos_``."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @cached_property
    def spacy(self) -> Any:
        """A pipeline without components, for programs that build a ``Doc`` from its vocabulary."""
        return spacy.blank("xx")

    def word_classes(self, sentence: Sentence) -> list[str]:
        """Universal tags. VERB and AUX mark just the words that get a frame in OntoNotes' style."""
        [reading] = self._engine.read([Example(sentence)])
        verbs = {frame.predicate for frame in one_for_each_verb(reading.frames, reading.tree)}
        tags = reading.tree.tags if reading.tree else ["X"] * len(sentence)
        return [
            tag if (tag in VERB_TAGS) == (word in verbs) else "VERB" if word in verbs else "X"
            for word, tag in enumerate(tags)
        ]

    def tokenize(self, text: str) -> list[Token]:
        sentence = self._engine.splitter.sentence(text)
        columns = sentence.words, sentence.offsets or (), self.word_classes(sentence)
        return [
            Token(word, idx=start, idx_end=end, pos_=tag)
            for word, (start, end), tag in zip(*columns, strict=True)
        ]
