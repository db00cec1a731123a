"""One vector a word from any Hugging Face encoder."""

import re
from typing import Any, Optional

import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor
from transformers import AutoModel

from lsgn_srl.modules.hub import from_pretrained


@TokenEmbedder.register("lsgn_transformer")
class TransformerEmbedder(TokenEmbedder):
    """A word is the mean of its pieces in the last layer. Use it with the indexer of the same name.

    Args:
        frozen: Regular expressions for the names of parameters to leave as they are.
        transformer_kwargs: Passed to ``from_pretrained``; they can change the model's config.
    """

    def __init__(
        self,
        model_name: str,
        revision: Optional[str] = None,
        train_parameters: bool = True,
        frozen: Optional[list[str]] = None,
        transformer_kwargs: Optional[dict[str, Any]] = None,
    ) -> None:
        super().__init__()
        settings = transformer_kwargs or {}
        self.transformer = from_pretrained(AutoModel, model_name, revision=revision, **settings)
        # The pooler's output is not used, and distributed training refuses unused parameters.
        patterns = [r"^pooler\.", *(frozen or [])]
        for name, parameter in self.transformer.named_parameters():
            parameter.requires_grad = train_parameters and not any(
                re.search(pattern, name) for pattern in patterns
            )

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def forward(self, pieces: Tensor, owners: Tensor, mask: Tensor) -> Tensor:
        """``pieces`` and ``owners`` are (batch, windows, pieces); ``mask`` is (batch, length)."""
        batch, length = mask.shape
        rows = torch.arange(batch, device=mask.device).repeat_interleave(pieces.size(1))
        pieces, owners = pieces.flatten(0, 1), owners.flatten(0, 1)
        if len(pieces) > batch:  # Shorter sentences have empty windows.
            used = pieces[:, 0] >= 0
            pieces, owners, rows = pieces[used], owners[used], rows[used]
        padding = self.transformer.config.pad_token_id or 0
        states = self.transformer(
            input_ids=pieces.masked_fill(pieces < 0, padding), attention_mask=(pieces >= 0).long()
        )[0].flatten(0, 1)
        # Pieces that no word owns go to one extra row, which is dropped.
        words = (rows[:, None] * length + owners).masked_fill(owners < 0, batch * length).flatten()
        sums = states.new_zeros(batch * length + 1, states.size(1)).index_add(0, words, states)
        counts = states.new_zeros(len(sums)).index_add(0, words, torch.ones_like(states[:, 0]))
        return (sums / counts.clamp(min=1)[:, None])[:-1].view(batch, length, -1)
