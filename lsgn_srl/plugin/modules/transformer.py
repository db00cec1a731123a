"""One vector a word from any Hugging Face encoder."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import takewhile
from math import inf
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import TokenEmbedder
from torch import Tensor
from transformers import AutoConfig, AutoModel

from lsgn_srl.labelling.batching import group_by_length
from lsgn_srl.plugin.modules.adapters import add_adapters
from lsgn_srl.plugin.modules.bert_layers import Layout, is_bert_like, run_layers
from lsgn_srl.plugin.modules.hub import IN_ARCHIVE, from_pretrained, located

# Sentences of as many words differ in pieces. On a CPU, this much padding costs about as much as
# one more call of the transformer.
_CPU_PADDING = 24


def _is_trained(module: torch.nn.Module) -> bool:
    return any(parameter.requires_grad for parameter in module.parameters())


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """cuDNN makes a plan for each shape that it meets, and nearly every batch has its own."""
    if not getattr(torch.backends.cuda, "cudnn_sdp_enabled", bool)():
        yield
        return
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(True)


@TokenEmbedder.register("lsgn_transformer")
class TransformerEmbedder(TokenEmbedder):
    """A word is the mean of its pieces in the last layer. Use it with the indexer of the same name.

    Args:
        model_name: A name on the Hugging Face hub, or a folder; ``revision`` is the hub's commit.
        train_parameters: False freezes the whole transformer.
        frozen: Regular expressions for the names of parameters to leave as they are.
        transformer_kwargs: Passed to ``from_pretrained``; they can change the model's config.
        train_in_bfloat16: Mixed precision on a CPU, where ``use_amp`` is refused. It is faster
            only if the CPU has bfloat16 instructions.
        adapter_rank: Train low-rank adapters in place of the matrices that are not ``frozen``.
        skip_padding: Spend no work on padding. For BERT and RoBERTa; attention loses its dropout.
        cache_frozen_layers: With ``skip_padding``, remember in training what the frozen lower
            layers make of each sentence. That takes two bytes a piece and hidden unit.
    """

    def __init__(
        self,
        model_name: str,
        revision: Optional[str] = None,
        train_parameters: bool = True,
        frozen: Optional[list[str]] = None,
        transformer_kwargs: Optional[dict[str, Any]] = None,
        train_in_bfloat16: bool = False,
        adapter_rank: int = 0,
        skip_padding: bool = False,
        cache_frozen_layers: bool = False,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__()
        self.train_in_bfloat16 = train_in_bfloat16
        settings = transformer_kwargs or {}
        self.lies_in_archive = model_name == IN_ARCHIVE
        if self.lies_in_archive:  # Its weights come with the rest of the archive's.
            folder = located(model_name, serialization_dir)
            self.transformer = AutoModel.from_config(
                from_pretrained(AutoConfig, folder, **settings)
            )
        else:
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
        if adapter_rank:
            add_adapters(self.transformer, adapter_rank)
        self.skip_padding = skip_padding
        if skip_padding and not is_bert_like(self.transformer):
            raise ConfigurationError(f"skip_padding needs a BERT or a RoBERTa, not {model_name}")
        self._cache: dict[bytes, Tensor] | None = None
        if cache_frozen_layers:
            if not skip_padding or _is_trained(self.transformer.embeddings):
                raise ConfigurationError(
                    "cache_frozen_layers needs skip_padding and frozen embeddings"
                )
            self._cache = {}

    def train(self, mode: bool = True) -> "TransformerEmbedder":
        """A wholly frozen part has no dropout, which costs a CPU almost as much as its matmuls."""
        super().train(mode)
        for module in self.transformer.modules():
            if {parameter.requires_grad for parameter in module.parameters()} == {False}:
                module.eval()
        return self

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def filled(self, pieces: Tensor) -> Tensor:
        filled = pieces.masked_fill(pieces < 0, self.transformer.config.pad_token_id or 0)
        return filled.to(self.transformer.device, non_blocking=True)

    def _layout(self, pieces: Tensor) -> Layout:
        """``pieces`` may lie on the host."""
        return Layout.of(pieces >= 0).to(self.transformer.device)

    def _lowest_layers(self, pieces: Tensor, count: int) -> Tensor:
        """From (windows, pieces) to (real pieces, dim)."""
        layout = self._layout(pieces)
        states = layout.pack(self.transformer.embeddings(input_ids=self.filled(pieces)))
        return run_layers(self.transformer.encoder.layer[:count], states, layout)

    def _remembered(self, cache: dict[bytes, Tensor], pieces: Tensor, count: int) -> Tensor:
        """`_lowest_layers`, run only on the windows that are new."""
        windows = [window[window >= 0] for window in pieces.cpu().numpy()]
        # A short sentence beside a long one has windows without a piece.
        cache.setdefault(b"", torch.zeros(0, self.get_output_dim(), dtype=torch.bfloat16))
        if new := [row for row, window in enumerate(windows) if window.tobytes() not in cache]:
            states = self._lowest_layers(pieces[new], count).bfloat16().cpu()
            for row, part in zip(
                new, states.split([len(windows[row]) for row in new]), strict=True
            ):
                cache[windows[row].tobytes()] = part
        return (
            torch.cat([cache[window.tobytes()] for window in windows])
            .to(self.transformer.device)
            .float()
        )

    def encode(self, pieces: Tensor) -> Tensor:
        """From (windows, pieces), padded with -1, to (windows, pieces, dim)."""
        mixed = self.training and self.train_in_bfloat16
        precision = torch.autocast("cpu", torch.bfloat16) if mixed else nullcontext()
        with precision, without_cudnn_attention():
            if not self.skip_padding:
                is_real = (pieces >= 0).long().to(self.transformer.device)
                return self.transformer(input_ids=self.filled(pieces), attention_mask=is_real)[0]
            layers, layout = self.transformer.encoder.layer, self._layout(pieces)
            if self._cache is None or not self.training:
                return layout.unpack(self._lowest_layers(pieces, len(layers)))
            frozen = sum(1 for _ in takewhile(lambda layer: not _is_trained(layer), layers))
            states = self._remembered(self._cache, pieces, frozen)
            return layout.unpack(run_layers(layers[frozen:], states, layout))

    def _by_length(self, pieces: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        """Encode windows in groups of like length: states, (rows, dim), and their owners."""
        if self.skip_padding:
            return self.encode(pieces).flatten(0, 1), owners.flatten()
        sizes = (pieces >= 0).sum(1).tolist()
        groups = [
            (torch.tensor(group, device=pieces.device), slice(sizes[group[-1]]))
            for group in group_by_length(sizes, max_padding=inf if owners.is_cuda else _CPU_PADDING)
        ]
        states = torch.cat([self.encode(pieces[group]).flatten(0, 1) for group in groups])
        return states, torch.cat([owners[group].flatten() for group in groups])

    def forward(self, pieces: Tensor, owners: Tensor, mask: Tensor) -> Tensor:
        """``pieces`` and ``owners`` are (batch, windows, pieces); ``mask`` is (batch, length)."""
        batch, length = mask.shape
        if torch.jit.is_tracing():  # ONNX Runtime multiplies much faster than it scatters.
            states = self.encode(pieces.flatten(0, 1)).view(batch, -1, self.get_output_dim())
            owned = (owners.flatten(1)[:, None] == torch.arange(length)[:, None]).float()
            return (owned / owned.sum(2, keepdim=True).clamp(min=1)) @ states
        first_words = length * torch.arange(batch, device=mask.device)[:, None, None]
        # Pieces that no word owns go to one extra row, which is dropped.
        owners = (first_words + owners).masked_fill(owners < 0, batch * length)
        states, words = self._by_length(pieces.flatten(0, 1), owners.flatten(0, 1))
        sums = states.new_zeros(batch * length + 1, states.size(1))
        sums = sums.scatter_add(0, words[:, None].expand_as(states), states)
        counts = torch.zeros_like(sums[:, 0]).scatter_add(0, words, torch.ones_like(states[:, 0]))
        return (sums / counts.clamp(min=1)[:, None])[:-1].view(batch, length, self.get_output_dim())
