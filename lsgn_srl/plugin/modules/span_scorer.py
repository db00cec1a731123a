"""The three scorers of He et al. 2018, equations 5 to 11.

An MLP's first layer is linear in the concatenation g(a) = [start; end; soft head; width], and the
soft head is linear in its tokens. So each part is projected once a token and the results are
summed. That is exact, and neither g(a) nor [g(a); g(p)] is ever built.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

# Spans are scored for this many start tokens at a time, which keeps the work linear in the length.
_STARTS_A_BLOCK = 32
# Pairs are scored in chunks of about this many, to bound the memory and on a CPU to stay in cache.
_CPU_PAIRS, _GPU_PAIRS = 2**11, 2**18
# Distances to the predicate fall between these bounds, on either side.
_DISTANCE_BOUNDS = (1, 2, 3, 4, 5, 8, 16, 32)


class Tokens(NamedTuple):
    """A batch of encoded sentences."""

    context: Tensor  # (batch, length, context_dim): the encoder's output
    heads: Tensor  # (batch, length, head_dim): what the soft head averages


class Spans(NamedTuple):
    """Inclusive end points. Each has the shape (batch, spans)."""

    first: Tensor
    last: Tensor


def _linear(
    inputs: int, outputs: int, *, fan_in: int | None = None, bias: bool = True
) -> nn.Linear:
    """Glorot's initialisation; ``fan_in`` is that of the whole matrix that this is a part of."""
    linear = nn.Linear(inputs, outputs, bias=bias)
    bound = (6 / ((fan_in or inputs) + outputs)) ** 0.5
    nn.init.uniform_(linear.weight, -bound, bound)
    return linear


def _rest_of_mlp(hidden: int, depth: int, outputs: int, dropout: float) -> nn.Sequential:
    """All that follows an MLP's first linear layer."""
    layers: list[nn.Module] = []
    for size in [hidden] * (depth - 1) + [outputs]:
        layers += [nn.ReLU(inplace=True), nn.Dropout(dropout), _linear(hidden, size)]
    return nn.Sequential(*layers)


class _SpanLayer(nn.Module):
    """A linear layer over g(a)."""

    def __init__(self, context: int, head: int, width: int, outputs: int, *, beside: int) -> None:
        super().__init__()
        fan_in = 2 * context + head + width + beside
        self.ends = _linear(context, 2 * outputs, fan_in=fan_in - outputs, bias=False)
        self.head = _linear(head, outputs, fan_in=fan_in, bias=False)
        self.width = _linear(width, outputs, fan_in=fan_in)

    def project(self, tokens: Tokens) -> Tensor:
        """Each token as a start, an end and a head. Shape: (batch, 3, length, outputs)"""
        start, end = self.ends(tokens.context).chunk(2, dim=2)
        return torch.stack([start, end, self.head(tokens.heads)], dim=1)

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


class SpanScorer(nn.Module):
    """Unary scores for spans and predicates, and role scores for pairs of them.

    Beyond the paper: ``distance_features`` adds an embedding of the signed distance to the pair's
    first layer, ``pair_product`` adds the product of its two sides there, and ``span_classes``
    further outputs follow the span's unary score. ``role_slots`` gives each role's slot in a
    roleset, or ``None``, and ``slot_shape`` the number and the size of the slots' vectors.
    """

    def __init__(
        self,
        *,
        context_dim: int,
        head_dim: int,
        num_roles: int,
        max_width: int,
        width_dim: int,
        hidden_dim: int,
        depth: int,
        dropout: float,
        score_predicates: bool,
        distance_features: bool = False,
        pair_product: bool = False,
        span_classes: int = 0,
        role_slots: Sequence[int | None] = (),
        slot_shape: tuple[int, int] = (0, 0),
    ) -> None:
        super().__init__()
        self.max_width = max_width
        self.head_attention = _linear(context_dim, 1)
        self.width_embedding = nn.Sequential(
            nn.Embedding(max_width, width_dim), nn.Dropout(dropout)
        )
        nn.init.xavier_uniform_(next(self.width_embedding.parameters()))
        self.span_input = _SpanLayer(context_dim, head_dim, width_dim, hidden_dim, beside=0)
        self.span_mlp = _rest_of_mlp(hidden_dim, depth, 1 + span_classes, dropout)
        self.predicate_mlp = None
        if score_predicates:
            rest = _rest_of_mlp(hidden_dim, depth, 1, dropout)
            self.predicate_mlp = nn.Sequential(_linear(context_dim, hidden_dim), *rest)
        self.pair_span = _SpanLayer(
            context_dim, head_dim, width_dim, hidden_dim, beside=context_dim
        )
        fan_in = 3 * context_dim + head_dim + width_dim
        self.pair_predicate = _linear(context_dim, hidden_dim, fan_in=fan_in, bias=False)
        self.pair_gain = _linear(context_dim, hidden_dim, fan_in=fan_in) if pair_product else None
        self.pair_mlp = _rest_of_mlp(hidden_dim, depth, num_roles, dropout)
        self.distance = None
        if distance_features:
            self.distance = nn.Embedding(2 * len(_DISTANCE_BOUNDS) + 1, hidden_dim)
            nn.init.normal_(self.distance.weight, std=0.1)
        distances = torch.arange(_DISTANCE_BOUNDS[-1] + 1)
        bins = torch.bucketize(distances, torch.tensor(_DISTANCE_BOUNDS), right=True)
        self.register_buffer("bins", bins, persistent=False)
        self.slot_reader = None
        if role_slots:
            slots, slot_dim = slot_shape
            self.slot_reader = _linear(slot_dim, hidden_dim, fan_in=8 * hidden_dim, bias=False)
            slot_roles = [[float(own == slot) for own in role_slots] for slot in range(slots)]
            self.register_buffer("slot_roles", torch.tensor(slot_roles), persistent=False)

    def score_predicates(self, tokens: Tokens) -> Tensor:
        """Equation 10, or zeros for a model that is given its predicates. Shape: (batch, length)"""
        if self.predicate_mlp is None:
            return torch.zeros_like(tokens.context[:, :, 0], dtype=torch.float32)
        return self.predicate_mlp(tokens.context).squeeze(2).float()

    def score_all_spans(self, tokens: Tokens) -> tuple[Spans, Tensor]:
        """Equation 9 for every span of up to ``max_width`` tokens that fits in the padded length.

        The scores have the shape (batch, spans, 1 + span_classes).
        """
        batch, length, _ = tokens.context.shape
        last_tokens = torch.arange(length)[:, None] + torch.arange(self.max_width)
        first, extra = (last_tokens < length).nonzero().unbind(1)
        ends = torch.stack([first, first + extra]).to(tokens.context.device)  # (2, spans)
        spans = Spans(*ends[:, None].expand(-1, batch, -1).unbind())
        if torch.jit.is_tracing():  # An exported graph cannot loop.
            return spans, self.score_spans(tokens, spans)

        counts = first.div(_STARTS_A_BLOCK, rounding_mode="floor").bincount().tolist()
        projected, head_logits = self.span_input.project(tokens), self._head_logits(tokens)
        scores = []
        for number, block in enumerate(ends.split(counts, dim=1)):
            low = number * _STARTS_A_BLOCK
            seen = slice(low, low + _STARTS_A_BLOCK + self.max_width - 1)
            first, last = (block - low)[:, None]
            widths = self.width_embedding((last - first).expand(batch if self.training else 1, -1))
            hidden = self.span_input(
                projected[:, :, seen], head_logits[:, seen], first, last, widths
            )
            scores.append(self.span_mlp(hidden))
        return spans, torch.cat(scores, dim=1).float()

    def score_spans(self, tokens: Tokens, spans: Spans) -> Tensor:
        """Equation 9 for spans of any width. Shape: (batch, spans, 1 + span_classes)"""
        return self.span_mlp(self._first_layer(self.span_input, tokens, spans)).float()

    def score_pairs(
        self,
        tokens: Tokens,
        predicates: Tensor,
        predicate_vectors: Tensor,
        spans: Spans,
        expected: Tensor | None = None,
    ) -> Tensor:
        """Equation 11. Shape: (batch, predicates, spans, roles)

        ``predicates`` are positions. ``expected``, (batch, predicates, slots, slot_dim), is what
        each predicate's roleset wants in each slot; a span's fit is added to the slot's roles.
        """
        # Shape: (batch, 1, spans, hidden)
        span_side = self._first_layer(self.pair_span, tokens, spans)[:, None]

        def score(chunk: slice) -> Tensor:
            context = predicate_vectors[:, chunk, None]  # (batch, predicates, 1, context_dim)
            if self.pair_gain is None:
                hidden = self.pair_predicate(context) + span_side
            else:
                gain = 1 + self.pair_gain(context)
                hidden = self.pair_predicate(context).addcmul(span_side, gain)
            if self.distance is not None:
                hidden += self.distance(self._distance_bins(predicates[:, chunk], spans))
            if expected is None or self.slot_reader is None:
                return self.pair_mlp(hidden)
            hidden = self.pair_mlp[:-1](hidden)
            fits = hidden @ self.slot_reader(expected[:, chunk]).transpose(2, 3)
            return self.pair_mlp[-1](hidden) + fits @ self.get_buffer("slot_roles")

        if torch.jit.is_tracing():
            return score(slice(None))
        size = max(1, (_GPU_PAIRS if predicates.is_cuda else _CPU_PAIRS) // spans.first.numel())
        starts = range(0, predicates.size(1), size)
        return torch.cat([score(slice(start, start + size)) for start in starts], dim=1).float()

    def _first_layer(self, layer: _SpanLayer, tokens: Tokens, spans: Spans) -> Tensor:
        """Spans wider than ``max_width`` share the embedding of that width."""
        widths = self.width_embedding((spans.last - spans.first).clamp(max=self.max_width - 1))
        return layer(layer.project(tokens), self._head_logits(tokens), *spans, widths)

    def _head_logits(self, tokens: Tokens) -> Tensor:
        return self.head_attention(tokens.context).squeeze(2)

    def _distance_bins(self, predicates: Tensor, spans: Spans) -> Tensor:
        """Shape: (batch, predicates, spans)"""
        bins, farthest = self.get_buffer("bins"), _DISTANCE_BOUNDS[-1]
        after = (spans.first[:, None] - predicates[:, :, None]).clamp(0, farthest)
        before = (predicates[:, :, None] - spans.last[:, None]).clamp(0, farthest)
        return len(_DISTANCE_BOUNDS) + bins[after] - bins[before]
