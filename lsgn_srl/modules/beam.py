"""Beam pruning (He et al. 2018, section 2)."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor


class Beam(NamedTuple):
    """The kept candidates of each sentence, best first. Each has the shape (batch, slots)."""

    indices: Tensor
    scores: Tensor
    mask: Tensor

    def slots_of(self, candidates: int) -> Tensor:
        """Each candidate's slot, or one past the last if pruned. Shape: (batch, candidates)"""
        batch, size = self.indices.shape
        slots = torch.arange(size, device=self.mask.device).masked_fill(~self.mask, size)
        return self.indices.new_full((batch, candidates), size).scatter(1, self.indices, slots)


def prune(scores: Tensor, allowed: Tensor, sizes: Sequence[int], forced: Tensor | None) -> Beam:
    """Keep the best ``sizes`` of the ``allowed`` candidates, ``forced`` ones ahead of the rest."""
    ranks = scores.detach() if forced is None else scores.detach().masked_fill(forced, torch.inf)
    # A stable sort breaks ties by position, whatever the padding.
    order = ranks.masked_fill(~allowed, -torch.inf).sort(dim=1, descending=True, stable=True)[1]
    indices = order[:, : max(1, *sizes)]
    room = torch.arange(indices.size(1)) < torch.tensor(sizes)[:, None]
    mask = allowed.gather(1, indices) & room.to(scores.device)
    return Beam(indices, scores.gather(1, indices), mask)
