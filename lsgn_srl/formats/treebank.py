"""Adding trees and ratings from a CoNLL-U file to the sentences of a corpus."""

from dataclasses import replace

from lsgn_srl.formats.corpus import read_sentences
from lsgn_srl.io.files import PathLike
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Sentence, trees

_LAYERS = (trees.TAGS, trees.PARENTS, trees.RELATIONS, trees.RATINGS)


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
