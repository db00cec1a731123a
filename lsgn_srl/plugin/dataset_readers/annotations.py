"""Files that say more of a corpus's sentences. They join it by its words, in any order."""

from collections.abc import Iterator
from dataclasses import replace

from allennlp.common import Registrable

from lsgn_srl.formats.annotations import read_claims, read_columns
from lsgn_srl.formats.corpus import read_sentences
from lsgn_srl.formats.names import read_names
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Sentence, trees

_TREE_LAYERS = (trees.TAGS, trees.PARENTS, trees.RELATIONS, trees.RATINGS, trees.UNFRAMED)


class Annotations(Registrable):
    """JSON lines with `words`, and under each column's name a list with one cell a word.

    A cell is a label, the index of a word, or a number from 0 to 1, as the head declares it.
    `"_"` is a cell that is not known. A sentence that the corpus lacks teaches the head alone.
    For a format of your own, write `read`.

    Args:
        path: The file.
    """

    default_implementation = "columns"
    #: Whether a sentence that the corpus lacks is learned too.
    stands_alone = True

    def __init__(self, path: str) -> None:
        self.path = path

    def read(self, encoding: str, language: str) -> Iterator[Sentence]:
        """Sentences with `words` and `columns`."""
        return read_columns(self.path, encoding)

    def joined(self, sentence: Sentence, annotated: Sentence) -> Sentence:
        return replace(sentence, columns={**sentence.columns, **annotated.columns})


Annotations.register("columns")(Annotations)


@Annotations.register("trees")
class TreeAnnotations(Annotations):
    """A CoNLL-U file or folder, for the heads `trees` and `happened`."""

    stands_alone = False

    def read(self, encoding: str, language: str) -> Iterator[Sentence]:
        return read_sentences(self.path, "conllu", encoding)

    def joined(self, sentence: Sentence, annotated: Sentence) -> Sentence:
        layers = {name: cells for name, cells in annotated.layers.items() if name in _TREE_LAYERS}
        return replace(sentence, layers={**sentence.layers, **layers})


@Annotations.register("names")
class NameAnnotations(Annotations):
    """BIO tags, for the head `names`."""

    def read(self, encoding: str, language: str) -> Iterator[Sentence]:
        return read_names(self.path, encoding)

    def joined(self, sentence: Sentence, annotated: Sentence) -> Sentence:
        return replace(sentence, names=annotated.names)


@Annotations.register("claims")
class ClaimAnnotations(Annotations):
    """JSON lines with a sentence's `text` and its `claims`, for the head `claims`."""

    def read(self, encoding: str, language: str) -> Iterator[Sentence]:
        return read_claims(self.path, encoding, language)


def _key(sentence: Sentence) -> tuple[str, ...]:
    return tuple(map(normalize, sentence.words))


class Bank:
    """One file's sentences, and which of them a corpus has had."""

    def __init__(self, annotations: Annotations, encoding: str, language: str) -> None:
        self.annotations = annotations
        self._sentences = {_key(one): one for one in annotations.read(encoding, language)}
        self.matched: set[tuple[str, ...]] = set()

    def joined(self, sentence: Sentence) -> Sentence:
        if (annotated := self._sentences.get(key := _key(sentence))) is None:
            return sentence
        self.matched.add(key)
        return self.annotations.joined(sentence, annotated)

    def unmatched(self) -> Iterator[Sentence]:
        """Those that nothing has had so far, as sentences whose frames are not known."""
        for key, one in self._sentences.items():
            if key and key not in self.matched:
                unframed = {trees.UNFRAMED: (trees.YES,) * len(one)}
                yield replace(one, frames=(), layers={**one.layers, **unframed})
