"""A small dependency parser, from whose tree an argument's head is read.

Each word chooses its parent alone, by a product of two vectors (Dozat and Manning 2017) and a bias
for their distance. A root chooses itself.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from lsgn_srl.structures.trees import RELATION_NAMES, TAG_NAMES

_DIM = 96
# Distances have a bias each up to here, on either side.
_REACH = 12
_HIDDEN = -1e4


class TreeScores(NamedTuple):
    parents: Tensor  # (batch, length, length): the last dimension is the parent
    relations: Tensor  # (batch, length, relations)
    tags: Tensor  # (batch, length, tags)


class TreeScorer(nn.Module):
    def __init__(self, context_dim: int) -> None:
        super().__init__()
        self._sizes = [_DIM, _DIM, len(RELATION_NAMES), len(TAG_NAMES)]
        self.projection = nn.Linear(context_dim, sum(self._sizes))
        self.distance_bias = nn.Embedding(2 * _REACH + 1, 1)
        nearness = -torch.arange(-_REACH, _REACH + 1).abs().float().log1p()
        self.distance_bias.weight.data.copy_(nearness[:, None])

    def forward(self, context: Tensor, mask: Tensor) -> TreeScores:
        """``context`` is (batch, length, context_dim), and ``mask`` (batch, length)."""
        child, parent, relations, tags = self.projection(context).float().split(self._sizes, dim=2)
        positions = torch.arange(context.size(1), device=context.device)
        distances = (positions - positions[:, None]).clamp(-_REACH, _REACH) + _REACH
        products = (child @ parent.transpose(1, 2)).float() / _DIM**0.5
        parents = products + self.distance_bias(distances).squeeze(2)
        return TreeScores(parents.masked_fill(~mask[:, None], _HIDDEN), relations, tags)
