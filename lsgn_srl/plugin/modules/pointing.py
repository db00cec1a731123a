"""Scores for each word as the target of each other word."""

import torch
from torch import Tensor


def signed_distances(length: int, reach: int, device: torch.device) -> Tensor:
    """From 0, for ``reach`` or more words back, to twice ``reach``. Shape: (from, to)"""
    positions = torch.arange(length, device=device)
    return (positions - positions[:, None]).clamp(-reach, reach) + reach


def nearness(reach: int) -> Tensor:
    """A first bias for each of the `signed_distances`. Shape: (2 * reach + 1, 1)"""
    return -torch.arange(-reach, reach + 1).abs().float().log1p()[:, None]
