"""The character CNN of He et al. 2018."""

from typing import Optional

import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn


@TokenEmbedder.register("lsgn_characters")
class CharacterCnn(TokenEmbedder):
    """Convolutions over a word's UTF-8 bytes, ReLU, then the maximum over positions.

    Unlike in the authors' code, windows that reach into padding are left out, so a word's vector
    does not depend on its batch. A word shorter than a filter has one window, filled with zeros.

    Args:
        embedding_dim: The size of a byte's vector.
        num_filters: For each width.
        widths: Of the filters, in bytes.
    """

    def __init__(
        self, embedding_dim: int = 8, num_filters: int = 50, widths: Optional[list[int]] = None
    ) -> None:
        super().__init__()
        self._widths = widths = widths or [3, 4, 5]
        self._output_dim = num_filters * len(widths)
        self.embedding = nn.Embedding(256, embedding_dim, padding_idx=0)
        nn.init.xavier_uniform_(self.embedding.weight[1:])
        filters = [nn.Linear(width * embedding_dim, num_filters) for width in widths]
        self.filters = nn.ModuleList(filters)
        for linear in filters:
            nn.init.xavier_uniform_(linear.weight)

    def get_output_dim(self) -> int:
        return self._output_dim

    def forward(self, characters: Tensor) -> Tensor:
        # Shape: (batch * length, characters + room for a last window)
        words = nn.functional.pad(characters.flatten(0, 1).long(), (0, max(self._widths)))
        lengths = (words > 0).sum(1)
        word, position = (words > 0).nonzero(as_tuple=True)
        reach = position[:, None] + torch.arange(max(self._widths), device=words.device)
        # One window from each real character. Shape: (windows, widest, embedding)
        windows = self.embedding(words[word[:, None], reach])
        pooled = []
        for width, linear in zip(self._widths, self.filters, strict=True):
            inside = (position == 0) | (position + width <= lengths[word])
            features = linear(windows[:, :width].flatten(1)) * inside[:, None]
            # A maximum that starts from zero is also the ReLU.
            zeros = features.new_zeros(len(words), features.size(1))
            pooled.append(
                zeros.scatter_reduce(0, word[:, None].expand_as(features), features, "amax")
            )
        return torch.cat(pooled, dim=1).unflatten(0, characters.shape[:2])
