"""A cheap score for spans of every width, which picks the few that the span scorer reads.

A span's score is the product of a vector of its first token with one of its last. Both are rotated
by their position (Su et al. 2021), so that the product also depends on the width.
"""

import torch
from torch import Tensor, nn

_DIM = 64
# Widths have a bias each up to here. Nearly no span is an argument, so the biases start low.
_WIDTHS, _FIRST_BIAS = 64, -4.0
#: The scores of a span: for being an argument, and for being a constituent.
ARGUMENT, CONSTITUENT = 0, 1


class SpanProposer(nn.Module):
    def __init__(self, context_dim: int) -> None:
        super().__init__()
        self.ends = nn.Linear(context_dim, 2 * 2 * _DIM)
        self.width_bias = nn.Embedding(_WIDTHS, 2)
        nn.init.constant_(self.width_bias.weight, _FIRST_BIAS)
        frequencies = 1000.0 ** -torch.linspace(0, 1, _DIM // 2)
        self.register_buffer("frequencies", frequencies, persistent=False)

    def forward(self, context: Tensor) -> Tensor:
        """From (batch, length, context_dim) to (batch, 2, first token, last token)."""
        batch, length = context.shape[:2]
        positions = torch.arange(length, device=context.device)
        angles = positions[:, None] * self.get_buffer("frequencies")  # (length, dim / 2)
        # Shape: (batch, 2 ends * 2 scores, length, dim)
        vectors = self.ends(context).float().view(batch, length, 4, _DIM).transpose(1, 2)
        x, y = vectors[..., : _DIM // 2], vectors[..., _DIM // 2 :]
        cos, sin = angles.cos(), angles.sin()
        rotated = torch.cat([x * cos - y * sin, x * sin + y * cos], dim=3)
        products = rotated[:, :2] @ rotated[:, 2:].transpose(2, 3) / _DIM**0.5
        widths = (positions - positions[:, None]).clamp(0, _WIDTHS - 1)
        return products.float() + self.width_bias(widths).permute(2, 0, 1)
