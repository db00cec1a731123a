"""A small dependency parser, from whose tree an argument's head is read."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.heads.base import Head, Share
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import IMPOSSIBLE, GraphScores, Words
from lsgn_srl.plugin.modules.beam import pick
from lsgn_srl.plugin.modules.pointing import nearness, signed_distances
from lsgn_srl.structures import Sentence, trees
from lsgn_srl.structures.columns import Cells
from lsgn_srl.structures.own_columns import PARENTS, RELATIONS, TAGS
from lsgn_srl.structures.reading import Reading

_DIM, _RELATION_DIM = 96, 64
# Distances have a bias each up to here, on either side.
_REACH = 12


class _RelationToParent(nn.Module):
    """What a word's parent adds to the scores of its relations. It starts as nothing."""

    def __init__(self, context_dim: int) -> None:
        super().__init__()
        self.sides = nn.Linear(context_dim, 2 * _RELATION_DIM)
        self.distance = nn.Embedding(2 * _REACH + 1, _RELATION_DIM)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.output = nn.Linear(_RELATION_DIM, len(trees.RELATION_NAMES), bias=False)
        nn.init.zeros_(self.output.weight)

    def forward(self, context: Tensor, parents: Tensor) -> Tensor:
        """``parents`` is (batch, length). Shape: (batch, length, relations)"""
        as_child, as_parent = self.sides(context).split(_RELATION_DIM, dim=2)
        positions = torch.arange(context.size(1), device=context.device)
        distances = (parents - positions).clamp(-_REACH, _REACH) + _REACH
        return self.output((as_child + pick(as_parent, parents) + self.distance(distances)).relu())


@Head.register("trees")
class TreeHead(Head):
    """Gives each argument its `head`, and each frame its `pos`, from dependency trees and tags.

    A word scores its parents by a product of two vectors (Dozat and Manning 2017) and a bias for
    their distance. The metrics are `uas`, `las` and `accuracy-tags`.

    Args:
        joint: Score a word's relation given its best parent, and make the parents one tree.
    """

    def __init__(self, context_dim: int, joint: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.columns = replace(PARENTS, is_tree=joint), RELATIONS, TAGS
        self._sizes = [_DIM, _DIM, len(trees.RELATION_NAMES), len(trees.TAG_NAMES)]
        self.projection = nn.Linear(context_dim, sum(self._sizes))
        self.distance_bias = nn.Embedding(2 * _REACH + 1, 1)
        self.distance_bias.weight.data.copy_(nearness(_REACH))
        self.to_parent = _RelationToParent(context_dim) if joint else None

    def forward(self, words: Words) -> dict[str, Tensor]:
        context = words.context
        child, parent, relations, tags = self.projection(context).float().split(self._sizes, dim=2)
        products = (child @ parent.transpose(1, 2)).float() / _DIM**0.5
        distances = signed_distances(context.size(1), _REACH, context.device)
        parents = products + self.distance_bias(distances).squeeze(2)  # (batch, child, parent)
        if self.to_parent is not None:
            best = parents.detach().masked_fill(~words.mask[:, None], IMPOSSIBLE).argmax(2)
            relations = relations + self.to_parent(context, best)
        return {PARENTS.name: parents, RELATIONS.name: relations, TAGS.name: tags}

    def gold(self, sentence: Sentence) -> Mapping[str, Cells]:
        found: dict[str, Cells] = {}
        if parents := trees.parents_of(sentence):
            found[PARENTS.name] = [None if parent < 0 else parent for parent in parents]
        for column, layer in (RELATIONS, trees.RELATIONS), (TAGS, trees.TAGS):
            if cells := sentence.layers.get(layer):
                labels: Any = column.labels
                found[column.name] = [labels[trees.label_number(cell, labels)] for cell in cells]
        return found

    def loss(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        """Each word's parent, and at half the weight its relation and its tag."""
        parents, relations, tags = self.column_losses(scores, targets).values()
        return parents + (relations + tags) / 2

    def measure(self, sentence: Sentence, reading: Reading) -> Iterator[Share]:
        gold = self.gold(sentence)
        parents, relations, tags = (
            [a == b for a, b in zip(gold.get(c.name, ()), reading.columns[c], strict=False)]
            for c in self.columns
        )
        labelled = [a and b for a, b in zip(parents, relations, strict=False)]
        for metric, hits in ("uas", parents), ("las", labelled), ("accuracy-tags", tags):
            yield Share(metric, sum(hits), len(hits))
