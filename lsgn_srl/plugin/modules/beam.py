"""Beam pruning (He et al. 2018, section 2)."""

from typing import NamedTuple

import torch
from torch import Tensor


class Beam(NamedTuple):
    """The kept candidates of each sentence, best first. Each has the shape (batch, slots)."""

    indices: Tensor
    scores: Tensor
    mask: Tensor


def best_first(ranks: Tensor, count: int) -> Tensor:
    """The indices of the highest ranks along the last dimension.

    Ties go to the first, whatever the padding. ONNX's TopK promises that, and torch's does not.
    """
    if torch.jit.is_tracing():
        return ranks.topk(count, dim=-1)[1]
    return ranks.sort(dim=-1, descending=True, stable=True)[1][..., :count]


def prune(scores: Tensor, allowed: Tensor, room: Tensor, forced: Tensor | None = None) -> Beam:
    """Fill the ``room``, (batch, slots), with ``allowed`` candidates, ``forced`` ones first.

    The other arguments have the shape (batch, candidates).
    """
    ranks = scores.detach() if forced is None else scores.detach().masked_fill(forced, torch.inf)
    indices = best_first(ranks.masked_fill(~allowed, -torch.inf), room.size(1))
    return Beam(indices, scores.gather(1, indices), allowed.gather(1, indices) & room)


def trim(beam: Beam, wanted: Tensor) -> Beam:
    """Empty the slots that are not ``wanted``, and drop the last ones if no sentence fills them."""
    mask = beam.mask & wanted
    slots = mask.long().sum(1).max().clamp(min=1)
    return Beam(beam.indices[:, :slots], beam.scores[:, :slots], mask[:, :slots])


def pick(values: Tensor, indices: Tensor) -> Tensor:
    """Rows by sentence: (batch, rows, ...), (batch, *shape) to (batch, *shape, ...)"""
    first_rows = torch.arange(values.size(0), device=values.device) * values.size(1)
    flat = indices + first_rows.view([-1] + [1] * (indices.dim() - 1))
    picked = values.flatten(0, 1).index_select(0, flat.flatten())
    return picked.view([*indices.shape, *values.shape[2:]])
