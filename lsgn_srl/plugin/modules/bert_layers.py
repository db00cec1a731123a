"""The layers of BERT and RoBERTa, run on real word pieces alone.

All but attention works on one row a piece, so padding costs next to nothing. The weights are those
of the Hugging Face model, and so are the results, but attention has no dropout.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

_FAMILY = ("bert", "roberta", "xlm-roberta", "camembert")
_MASKED_LOGIT = -1e4


def is_bert_like(transformer: Any) -> bool:
    positions = getattr(transformer.config, "position_embedding_type", "absolute")
    return transformer.config.model_type in _FAMILY and positions == "absolute"


class Layout(NamedTuple):
    """Between padded windows and rows."""

    #: Each row's place among the flattened windows. Shape: (rows,)
    places: Tensor
    #: Each place's row; for padding, some other row. Shape: (windows, pieces)
    rows: Tensor
    #: Added to the attention's logits. Shape: (windows, 1, 1, pieces)
    bias: Tensor

    @classmethod
    def of(cls, is_real: Tensor) -> "Layout":
        """From a mask on the host, a GPU need not wait for its own answer."""
        rows = (is_real.flatten().long().cumsum(0) - 1).clamp(min=0).view(is_real.shape)
        return cls(
            is_real.flatten().nonzero()[:, 0], rows, (~is_real)[:, None, None] * _MASKED_LOGIT
        )

    def to(self, device: torch.device) -> "Layout":
        return Layout(*(part.to(device, non_blocking=True) for part in self))

    def pack(self, padded: Tensor) -> Tensor:
        """(windows, pieces, ...) to (rows, ...)."""
        return padded.flatten(0, 1).index_select(0, self.places)

    def unpack(self, rows: Tensor) -> Tensor:
        """(rows, dim) to (windows, pieces, dim)."""
        return functional.embedding(self.rows, rows)


def _attention(attention: Any, states: Tensor, layout: Layout) -> Tensor:
    heads, size = attention.num_attention_heads, attention.attention_head_size
    shape = (*layout.rows.shape, heads, size)
    # Each has the shape (windows, heads, pieces, size).
    query, key, value = (
        layout.unpack(projection(states).float()).view(shape).transpose(1, 2)
        for projection in (attention.query, attention.key, attention.value)
    )
    # A CPU multiplies such small matrices faster in full precision.
    with torch.autocast("cpu", enabled=False):
        # The tracer's opset has no fused attention, and neither has the torch of AllenNLP's pins.
        if torch.jit.is_tracing() or not hasattr(functional, "scaled_dot_product_attention"):
            mixed = (query @ key.transpose(2, 3) * size**-0.5 + layout.bias).softmax(3) @ value
        else:
            mixed = functional.scaled_dot_product_attention(query, key, value, layout.bias)
        return layout.pack(mixed.transpose(1, 2).flatten(2))


def run_layers(layers: Iterable[Any], states: Tensor, layout: Layout) -> Tensor:
    """From (rows, dim) to (rows, dim)."""
    for layer in layers:
        states = layer.attention.output(_attention(layer.attention.self, states, layout), states)
        states = layer.output(layer.intermediate(states), states)
    return states
