"""What Universal Dependencies say of each word, and whether its event happened, as layers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from lsgn_srl.structures.sentence import Sentence

#: CoNLL-U's UPOS, HEAD and DEPREL, cell for cell. So parents count from 1, and a root has 0.
TAGS, PARENTS, RELATIONS = "upos", "parents", "relations"
#: A rating from -1, did not happen, to 1, did. Words without one have `BLANK`.
RATINGS = "ratings"
#: `YES` for a word that may be a predicate, though the corpus gives it no frame.
UNFRAMED = "unframed"
BLANK, YES = "_", "Yes"

# A model has one output for each of these, so their order is part of its weights.
TAG_NAMES = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB"),
)
RELATION_NAMES = (
    *("dep", "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "compound"),
    *("conj", "cop", "det", "flat", "iobj", "mark", "nmod", "nsubj", "nummod", "obj", "punct"),
    *("root", "xcomp"),
)
_FUNCTION_TAGS = frozenset(["ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"])
# The names of UD's first version, and distinctions that only one of its versions makes.
_MERGED = {
    "CONJ": "CCONJ",
    "auxpass": "aux",
    "compound:prt": "dep",
    "dobj": "obj",
    "name": "flat",
    "neg": "advmod",
    "nsubjpass": "nsubj",
    "obl": "nmod",
}


class WordTree(NamedTuple):
    """What a model says of each word. Parents count from 0, and a root has -1."""

    parents: list[int]
    relations: list[str]
    tags: list[str]


def tree_of(tags: Sequence[str], parents: Sequence[str], relations: Sequence[str]) -> WordTree:
    """From CoNLL-U's cells, in the names that a model uses."""
    return WordTree(
        [int(parent) - 1 for parent in parents],
        [RELATION_NAMES[label_number(relation, RELATION_NAMES)] for relation in relations],
        [TAG_NAMES[label_number(tag, TAG_NAMES)] for tag in tags],
    )


def cycle_in(parents: Sequence[int]) -> list[int]:
    """The words of one cycle, if there is any. A root has -1."""
    walks = [-1] * len(parents)  # The first walk toward the root that met each word.
    for first in range(len(parents)):
        word, path = first, []
        while word >= 0 and walks[word] < 0:
            walks[word] = first
            path.append(word)
            word = parents[word]
        if word >= 0 and walks[word] == first:
            return path[path.index(word) :]
    return []


def layers_of(tree: WordTree) -> dict[str, tuple[str, ...]]:
    parents = tuple(str(parent + 1) for parent in tree.parents)
    return {TAGS: tuple(tree.tags), PARENTS: parents, RELATIONS: tuple(tree.relations)}


@lru_cache(maxsize=1024)
def label_number(cell: str, names: tuple[str, ...]) -> int:
    """The place of a tag or a relation among ``names``. The first name stands for all others."""
    universal = _MERGED.get(cell, cell).partition(":")[0]
    name = _MERGED.get(universal, universal)
    return names.index(name) if name in names else 0


def is_unframed(sentence: Sentence) -> bool:
    """Whether nothing is known of its frames."""
    return not sentence.frames and set(sentence.layers.get(UNFRAMED, ())) == {YES}


def parents_of(sentence: Sentence) -> list[int] | None:
    """Counted from 0, and a root has -1."""
    cells = sentence.layers.get(PARENTS)
    return None if cells is None else [int(cell) - 1 for cell in cells]


def head_of(start: int, end: int, tree: WordTree) -> int:
    """The first content word whose parent lies outside the span.

    A model's tree can give a span several roots, or through a cycle none.
    """
    if end - start == 1:
        return start
    (parents, _, tags), first_root = tree, None
    for word in range(start, end):
        if not start <= parents[word] < end:
            if tags[word] not in _FUNCTION_TAGS:
                return word
            first_root = word if first_root is None else first_root
    if first_root is not None:
        return first_root
    return next((word for word in range(start, end) if tags[word] not in _FUNCTION_TAGS), start)


def chances(sentence: Sentence) -> dict[int, float]:
    """For the words where it is known, the probability that their event happened.

    An auxiliary shares its verb's. Raters judge main verbs only, and a model would otherwise
    never learn to answer for "be" and "have".
    """
    ratings = enumerate(sentence.layers.get(RATINGS, ()))
    known = {i: (min(max(float(cell), -1), 1) + 1) / 2 for i, cell in ratings if cell != BLANK}
    if known and (parents := parents_of(sentence)):
        for word, relation in enumerate(sentence.layers.get(RELATIONS, ())):
            if relation.startswith("aux") and parents[word] in known:
                known.setdefault(word, known[parents[word]])
    return known | {f.predicate: f.happened for f in sentence.frames if f.happened is not None}
