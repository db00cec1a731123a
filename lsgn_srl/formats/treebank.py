"""Adding what other files say of a sentence, its tree, ratings or names, to a corpus."""

from collections.abc import Iterator
from dataclasses import replace

from lsgn_srl.formats.corpus import read_sentences
from lsgn_srl.formats.names import read_names
from lsgn_srl.io.files import PathLike
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Sentence, trees

_LAYERS = (trees.TAGS, trees.PARENTS, trees.RELATIONS, trees.RATINGS, trees.UNFRAMED)


def _key(sentence: Sentence) -> tuple[str, ...]:
    return tuple(map(normalize, sentence.words))


class Treebank:
    """Sentences are matched by their words, so it may have more or fewer, in any order."""

    def __init__(self, path: PathLike, encoding: str) -> None:
        self._layers = {
            _key(sentence): {k: cells for k, cells in sentence.layers.items() if k in _LAYERS}
            for sentence in read_sentences(path, "conllu", encoding)
        }
        self.matches = 0

    def joined(self, sentence: Sentence) -> Sentence:
        if (layers := self._layers.get(_key(sentence))) is None:
            return sentence
        self.matches += 1
        return replace(sentence, layers={**sentence.layers, **layers})


class NameBank:
    """Sentences are matched by their words."""

    def __init__(self, path: PathLike, encoding: str) -> None:
        self._sentences = {_key(sentence): sentence for sentence in read_names(path, encoding)}
        self._matched: set[tuple[str, ...]] = set()

    def joined(self, sentence: Sentence) -> Sentence:
        if (named := self._sentences.get(key := _key(sentence))) is None:
            return sentence
        self._matched.add(key)
        return replace(sentence, names=named.names)

    def unmatched(self) -> Iterator[Sentence]:
        """Those that no corpus had so far. They teach names alone."""
        return (s for key, s in self._sentences.items() if s.words and key not in self._matched)
