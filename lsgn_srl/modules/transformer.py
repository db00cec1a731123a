"""One vector a word from any Hugging Face encoder."""

import re
from contextlib import nullcontext
from math import inf
from typing import Any, Optional

import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor
from transformers import AutoModel

from lsgn_srl.modules.grouping import group_by_length
from lsgn_srl.modules.hub import from_pretrained

# Sentences of as many words differ in pieces. On a CPU, this much padding costs about as much as
# one more call of the transformer.
_CPU_PADDING = 24


@TokenEmbedder.register("lsgn_transformer")
class TransformerEmbedder(TokenEmbedder):
    """A word is the mean of its pieces in the last layer. Use it with the indexer of the same name.

    Args:
        frozen: Regular expressions for the names of parameters to leave as they are.
        transformer_kwargs: Passed to ``from_pretrained``; they can change the model's config.
        train_in_bfloat16: Mixed precision on a CPU, where ``use_amp`` does nothing. It is faster
            only if the CPU has bfloat16 instructions.
    """

    def __init__(
        self,
        model_name: str,
        revision: Optional[str] = None,
        train_parameters: bool = True,
        frozen: Optional[list[str]] = None,
        transformer_kwargs: Optional[dict[str, Any]] = None,
        train_in_bfloat16: bool = False,
    ) -> None:
        super().__init__()
        self.train_in_bfloat16 = train_in_bfloat16
        settings = transformer_kwargs or {}
        self.transformer = from_pretrained(AutoModel, model_name, revision=revision, **settings)
        # Old transformers saves this constant and new does not. Archives must open in both.
        for module in self.transformer.modules():
            if (positions := getattr(module, "position_ids", None)) is not None:
                module.register_buffer("position_ids", positions, persistent=False)
        # The pooler's output is not used, and distributed training refuses unused parameters.
        patterns = [r"^pooler\.", *(frozen or [])]
        for name, parameter in self.transformer.named_parameters():
            parameter.requires_grad = train_parameters and not any(
                re.search(pattern, name) for pattern in patterns
            )

    def train(self, mode: bool = True) -> "TransformerEmbedder":
        """A wholly frozen part has no dropout, which costs a CPU almost as much as its matmuls."""
        super().train(mode)
        for module in self.transformer.modules():
            if {parameter.requires_grad for parameter in module.parameters()} == {False}:
                module.eval()
        return self

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def _encode(self, pieces: Tensor) -> Tensor:
        filled = pieces.masked_fill(pieces < 0, self.transformer.config.pad_token_id or 0)
        mixed = self.training and self.train_in_bfloat16
        with torch.autocast("cpu", torch.bfloat16) if mixed else nullcontext():
            return self.transformer(input_ids=filled, attention_mask=(pieces >= 0).long())[0]

    def forward(self, pieces: Tensor, owners: Tensor, mask: Tensor) -> Tensor:
        """``pieces`` and ``owners`` are (batch, windows, pieces); ``mask`` is (batch, length)."""
        batch, length = mask.shape
        first_words = length * torch.arange(batch, device=mask.device)[:, None, None]
        # Pieces that no word owns go to one extra row, which is dropped.
        owners = (first_words + owners).masked_fill(owners < 0, batch * length).flatten(0, 1)
        pieces = pieces.flatten(0, 1)
        sizes = (pieces >= 0).sum(1).tolist()
        groups = [
            (torch.tensor(group, device=mask.device), slice(sizes[group[-1]]))
            for group in group_by_length(sizes, max_padding=inf if mask.is_cuda else _CPU_PADDING)
        ]
        states = torch.cat([self._encode(pieces[group]).flatten(0, 1) for group in groups])
        words = torch.cat([owners[group].flatten() for group in groups])
        sums = states.new_zeros(batch * length + 1, states.size(1)).index_add(0, words, states)
        counts = states.new_zeros(len(sums)).index_add(0, words, torch.ones_like(states[:, 0]))
        return (sums / counts.clamp(min=1)[:, None])[:-1].view(batch, length, -1)
