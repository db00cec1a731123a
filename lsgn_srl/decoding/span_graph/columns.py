"""From the probabilities of the heads' columns to each word's cell, and to trees and claims."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from lsgn_srl.decoding.span_graph.inputs import Arrays
from lsgn_srl.decoding.spanning_tree import best_tree
from lsgn_srl.structures import own_columns, trees
from lsgn_srl.structures.columns import LABEL, PROBABILITY, Cells, Column
from lsgn_srl.structures.stance import HAPPENED, STANCES, Claim

_LEAST_PROBABILITY = 1e-30


def _pointers(column: Column, found: NDArray[Any], best: NDArray[Any], length: int) -> Cells:
    """``found`` is (length, length), and ``best`` has -1 for a word that points to none."""
    targets = best[:length].tolist()
    if column.is_tree and (targets.count(-1) != 1 or trees.cycle_in(targets)):
        targets = best_tree(numpy.log(found[:length, :length].clip(min=_LEAST_PROBABILITY)))
    return [None if target < 0 else target for target in targets]


def _cells(column: Column, found: NDArray[Any], lengths: Sequence[int]) -> list[Cells]:
    if column.kind == PROBABILITY:
        return [row[:length] for row, length in zip(found.tolist(), lengths, strict=True)]
    best = found.argmax(2) if found.ndim == 3 else found  # Up to format 3, a graph chose its tree.
    if column.kind == LABEL:
        labels = numpy.array(column.labels, object)[best].tolist()
        return [row[:length] for row, length in zip(labels, lengths, strict=True)]
    best = numpy.where(best == numpy.arange(best.shape[1]), -1, best)
    return [_pointers(column, found[row], best[row], n) for row, n in enumerate(lengths)]


def decode_columns(
    columns: Sequence[Column], outputs: Arrays, lengths: Sequence[int]
) -> list[dict[Column, Cells]]:
    """For each sentence, the cells of each column that the network gives."""
    found = {c: _cells(c, outputs[c.name], lengths) for c in columns if c.name in outputs}
    return [{c: cells[row] for c, cells in found.items()} for row in range(len(lengths))]


def tree_of(columns: Mapping[Column, Cells]) -> trees.WordTree | None:
    by_name = {column.name: cells for column, cells in columns.items()}
    if (parents := by_name.get(own_columns.PARENTS.name)) is None:
        return None
    relations, tags = by_name[own_columns.RELATIONS.name], by_name[own_columns.TAGS.name]
    return trees.WordTree([-1 if p is None else p for p in parents], [*relations], [*tags])


def _bearer(word: int, tree: trees.WordTree | None) -> int:
    """Claims are learned at main verbs and nouns. An auxiliary has its verb's, and an adjective
    its copula's.
    """
    if tree is None:
        return word
    if tree.tags[word] == "ADJ":
        under = (w for w, parent in enumerate(tree.parents) if parent == word)
        return next((w for w in under if tree.relations[w] == "cop"), word)
    parent = tree.parents[word]
    if tree.relations[word] == "aux" and parent >= 0:
        return _bearer(parent, tree) if tree.tags[parent] == "ADJ" else parent
    return word


def claim_at(
    outputs: Arrays, row: int, word: int, tree: trees.WordTree | None
) -> tuple[Claim, float]:
    """A word's claim, and the probability that its event happened, which agrees with the stance."""
    word = _bearer(word, tree)
    *chances, no_event = outputs[own_columns.STANCE.name][row, word].tolist()
    if no_event > 0.5:
        stance, stance_score, happened = None, no_event, chances[0]
    else:
        shares = {name: p / (1 - no_event) for name, p in zip(STANCES, chances, strict=True)}
        happened = min(1.0, shares.pop(HAPPENED))
        stance = HAPPENED if happened >= 0.5 else max(shares, key=shares.__getitem__)
        stance_score = chances[STANCES.index(stance)]
    doers, sources = (outputs[c.name][row, word] for c in (own_columns.DOER, own_columns.SOURCE))
    doer, source = int(doers.argmax()), int(sources.argmax())
    claim = Claim(
        stance,
        doer=None if doer == word else doer,
        source=None if source == word else source,
        stance_score=stance_score,
        doer_score=float(doers[doer]),
        source_score=float(sources[source]),
    )
    return claim, happened
