"""A span's features, g(a), and the unary scores: equations 5 to 10 of He et al. 2018."""

from typing import Any

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.tensors import Spans, Tokens
from lsgn_srl.plugin.modules.mlp import glorot_linear, rest_of_mlp

# Spans are scored for this many start tokens at a time, which keeps the work linear in the length.
_STARTS_A_BLOCK = 32


class SpanFeatures(nn.Module, Registrable):
    """A span's vector, g(a). Write `forward` and `get_output_dim`.

    The model can give the constructor `context_dim`, `attended_dim`, `max_span_width`,
    `width_dim` and `dropout`.
    """

    default_implementation = "paper"

    def get_output_dim(self) -> int:
        raise NotImplementedError

    def forward(self, tokens: Tokens, spans: Spans) -> Tensor:
        """Shape: (batch, spans, output_dim)"""
        raise NotImplementedError

    def new_layer(self, outputs: int, *, beside: int = 0) -> Any:
        """The first layer of an MLP that reads g(a), and ``beside`` more numbers."""
        return glorot_linear(self.get_output_dim(), outputs, fan_in=self.get_output_dim() + beside)

    def through(self, layer: Any, tokens: Tokens, spans: Spans) -> Tensor:
        """g(a) after a `new_layer`. Shape: (batch, spans, outputs)"""
        return layer(self(tokens, spans))

    def score_all(self, layer: Any, mlp: nn.Module, tokens: Tokens, spans: Spans) -> Tensor:
        """For the spans of `narrow_spans`, which are many, and alike in each sentence."""
        return mlp(self.through(layer, tokens, spans))


def narrow_spans(tokens: Tokens, max_width: int) -> Spans:
    """Every span of up to ``max_width`` tokens that fits in the padded length, by its start."""
    batch, length, _ = tokens.context.shape
    last_tokens = torch.arange(length)[:, None] + torch.arange(max_width)
    first, extra = (last_tokens < length).nonzero().unbind(1)
    ends = torch.stack([first, first + extra]).to(tokens.context.device)  # (2, spans)
    return Spans(*ends[:, None].expand(-1, batch, -1).unbind())


class _SpanLayer(nn.Module):
    """A linear layer over g(a)."""

    def __init__(self, context: int, head: int, width: int, outputs: int, *, beside: int) -> None:
        super().__init__()
        fan_in = 2 * context + head + width + beside
        self.ends = glorot_linear(context, 2 * outputs, fan_in=fan_in - outputs, bias=False)
        self.head = glorot_linear(head, outputs, fan_in=fan_in, bias=False)
        self.width = glorot_linear(width, outputs, fan_in=fan_in)

    def project(self, tokens: Tokens) -> Tensor:
        """Each token as a start, an end and a head. Shape: (batch, 3, length, outputs)"""
        start, end = self.ends(tokens.context).chunk(2, dim=2)
        return torch.stack([start, end, self.head(tokens.attended)], dim=1)

    def forward(
        self, projected: Tensor, head_logits: Tensor, first: Tensor, last: Tensor, widths: Tensor
    ) -> Tensor:
        """From inclusive end points, (batch or 1, spans), to (batch, spans, outputs)."""
        positions = torch.arange(projected.size(2), device=first.device)
        first, last = first[:, :, None], last[:, :, None]
        outside = (positions < first) | (positions > last)
        # Equation 8. Shape: (batch, spans, length)
        attention = head_logits[:, None].masked_fill(outside, -torch.inf).softmax(2)
        # Picking the end points by a product is faster than a gather, above all going backward.
        end_points = torch.cat([positions == first, positions == last], dim=2).to(projected.dtype)
        total = torch.baddbmm(self.width(widths), attention.to(projected.dtype), projected[:, 2])
        return total.baddbmm(
            end_points.expand(total.size(0), -1, -1), projected[:, :2].flatten(1, 2)
        )


@SpanFeatures.register("paper")
class PaperFeatures(SpanFeatures):
    """Equations 5 to 8: g(a) = [start; end; soft head; width].

    An MLP's first layer is linear in g(a), and the soft head is linear in its tokens. So each part
    is projected once a token and the results are summed. That is exact, and g(a) is never built.
    """

    def __init__(
        self,
        context_dim: int,
        attended_dim: int,
        max_span_width: int,
        width_dim: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self._sizes, self._max_width = (context_dim, attended_dim, width_dim), max_span_width
        self.head_attention = glorot_linear(context_dim, 1)
        widths = nn.Embedding(max_span_width, width_dim)
        nn.init.xavier_uniform_(widths.weight)
        self.width_embedding = nn.Sequential(widths, nn.Dropout(dropout))

    def get_output_dim(self) -> int:
        context_dim, attended_dim, width_dim = self._sizes
        return 2 * context_dim + attended_dim + width_dim

    def new_layer(self, outputs: int, *, beside: int = 0) -> _SpanLayer:
        return _SpanLayer(*self._sizes, outputs, beside=beside)

    def _head_logits(self, tokens: Tokens) -> Tensor:
        return self.head_attention(tokens.context).squeeze(2)

    def through(self, layer: _SpanLayer, tokens: Tokens, spans: Spans) -> Tensor:
        """Spans wider than ``max_span_width`` share the embedding of that width."""
        widths = self.width_embedding((spans.last - spans.first).clamp(max=self._max_width - 1))
        return layer(layer.project(tokens), self._head_logits(tokens), *spans, widths)

    def score_all(self, layer: _SpanLayer, mlp: nn.Module, tokens: Tokens, spans: Spans) -> Tensor:
        if torch.jit.is_tracing():  # An exported graph cannot loop.
            return super().score_all(layer, mlp, tokens, spans)
        batch, length, _ = tokens.context.shape
        by_start = (length - torch.arange(length)).clamp(max=self._max_width)
        counts = [int(block.sum()) for block in by_start.split(_STARTS_A_BLOCK)]
        ends = torch.stack([spans.first[0], spans.last[0]])  # (2, spans)
        projected, head_logits = layer.project(tokens), self._head_logits(tokens)
        scores = []
        for number, block in enumerate(ends.split(counts, dim=1)):
            low = number * _STARTS_A_BLOCK
            seen = slice(low, low + _STARTS_A_BLOCK + self._max_width - 1)
            first, last = (block - low)[:, None]
            widths = self.width_embedding((last - first).expand(batch if self.training else 1, -1))
            scores.append(
                mlp(layer(projected[:, :, seen], head_logits[:, seen], first, last, widths))
            )
        return torch.cat(scores, dim=1)


@SpanFeatures.register("extractor")
class ExtractedFeatures(SpanFeatures):
    """One of AllenNLP's span extractors, on the encoder's output. It is far slower than `paper`.

    Args:
        extractor: Its `input_dim` is filled in.
    """

    def __init__(self, context_dim: int, extractor: Lazy[SpanExtractor]) -> None:
        super().__init__()
        self.extractor = extractor.construct(input_dim=context_dim)

    def get_output_dim(self) -> int:
        return self.extractor.get_output_dim()

    def forward(self, tokens: Tokens, spans: Spans) -> Tensor:
        return self.extractor(tokens.context, torch.stack(list(spans), dim=2))


class SpanScorer(nn.Module):
    """Unary scores for spans and predicates."""

    def __init__(
        self,
        features: SpanFeatures,
        *,
        context_dim: int,
        hidden_dim: int,
        mlp_depth: int,
        dropout: float,
        score_predicates: bool,
        categories: int = 0,
    ) -> None:
        super().__init__()
        # The unary score; then, with categories, that of being no constituent and one for each.
        span_outputs = 2 + categories if categories else 1
        self.features = features
        self.span_input = features.new_layer(hidden_dim)
        self.span_mlp = rest_of_mlp(hidden_dim, mlp_depth, span_outputs, dropout)
        self.predicate_mlp = None
        if score_predicates:
            rest = rest_of_mlp(hidden_dim, mlp_depth, 1, dropout)
            self.predicate_mlp = nn.Sequential(glorot_linear(context_dim, hidden_dim), *rest)
        self.pair_span = features.new_layer(hidden_dim, beside=context_dim)

    def score_predicates(self, tokens: Tokens) -> Tensor:
        """Equation 10, or zeros for a model that is given its predicates. Shape: (batch, length)"""
        if self.predicate_mlp is None:
            return torch.zeros_like(tokens.context[:, :, 0], dtype=torch.float32)
        return self.predicate_mlp(tokens.context).squeeze(2).float()

    def score_spans(self, tokens: Tokens, spans: Spans) -> Tensor:
        """Equation 9. Shape: (batch, spans, outputs)"""
        return self.span_mlp(self.features.through(self.span_input, tokens, spans)).float()

    def score_narrow_spans(self, tokens: Tokens, max_width: int) -> tuple[Spans, Tensor]:
        """`score_spans` for all `narrow_spans`."""
        spans = narrow_spans(tokens, max_width)
        return spans, self.features.score_all(self.span_input, self.span_mlp, tokens, spans).float()

    def as_arguments(self, tokens: Tokens, spans: Spans) -> Tensor:
        """The span's side of the pair scorer's first layer. Shape: (batch, spans, hidden_dim)"""
        return self.features.through(self.pair_span, tokens, spans)
