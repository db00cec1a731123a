"""Scoring each role for each pair of a predicate and a span."""

from collections.abc import Sequence

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.tensors import Pairs, Spans
from lsgn_srl.plugin.modules.mlp import glorot_linear, rest_of_mlp

# Pairs are scored in chunks of about this many, to bound the memory and on a CPU to stay in cache.
_CPU_PAIRS, _GPU_PAIRS = 2**11, 2**18
# Distances to the predicate fall between these bounds, on either side.
_DISTANCE_BOUNDS = (1, 2, 3, 4, 5, 8, 16, 32)


class PairScorer(nn.Module, Registrable):
    """Scores each role of each pair. The model adds the two unary scores. Write `forward`.

    The model can give the constructor `context_dim`, `hidden_dim`, `num_roles`, `mlp_depth`,
    `dropout` and `vocab`.
    """

    default_implementation = "mlp"

    def forward(self, pairs: Pairs) -> Tensor:
        """Shape: (batch, predicates, spans, roles)"""
        raise NotImplementedError


@PairScorer.register("mlp")
class MlpScorer(PairScorer):
    """Equation 11. Its first layer is applied to each side apart, so [g(a); g(p)] is never built.

    With PropBank's senses, a span's fit to what the roleset wants is added to each numbered role.

    Args:
        distance: Add an embedding of the span's signed distance to the first layer.
        product: Let the predicate's vector scale the span's there.
    """

    def __init__(
        self,
        context_dim: int,
        span_dim: int,
        hidden_dim: int,
        num_roles: int,
        mlp_depth: int,
        dropout: float,
        slot_roles: Sequence[Sequence[float]] = (),
        sense_dim: int = 0,
        distance: bool = False,
        product: bool = False,
    ) -> None:
        super().__init__()
        fan_in = span_dim + context_dim
        self.pair_predicate = glorot_linear(context_dim, hidden_dim, fan_in=fan_in, bias=False)
        self.pair_gain = glorot_linear(context_dim, hidden_dim, fan_in=fan_in) if product else None
        self.pair_mlp = rest_of_mlp(hidden_dim, mlp_depth, num_roles, dropout)
        self.distance = None
        if distance:
            self.distance = nn.Embedding(2 * len(_DISTANCE_BOUNDS) + 1, hidden_dim)
            nn.init.normal_(self.distance.weight, std=0.1)
        distances = torch.arange(_DISTANCE_BOUNDS[-1] + 1)
        bins = torch.bucketize(distances, torch.tensor(_DISTANCE_BOUNDS), right=True)
        self.register_buffer("bins", bins, persistent=False)
        self.slot_reader = None
        if slot_roles:
            self.slot_reader = glorot_linear(
                sense_dim, hidden_dim, fan_in=8 * hidden_dim, bias=False
            )
            self.register_buffer("slot_roles", torch.tensor(slot_roles), persistent=False)

    def _score(self, pairs: Pairs, chunk: slice) -> Tensor:
        context = pairs.predicates[:, chunk, None]  # (batch, predicates, 1, context_dim)
        span_side = pairs.arguments[:, None]  # (batch, 1, spans, hidden_dim)
        if self.pair_gain is None:
            hidden = self.pair_predicate(context) + span_side
        else:
            gain = 1 + self.pair_gain(context)
            hidden = self.pair_predicate(context).addcmul(span_side, gain)
        if self.distance is not None:
            hidden += self.distance(self._distance_bins(pairs.positions[:, chunk], pairs.spans))
        if pairs.expected is None or self.slot_reader is None:
            return self.pair_mlp(hidden)
        hidden = self.pair_mlp[:-1](hidden)
        fits = hidden @ self.slot_reader(pairs.expected[:, chunk]).transpose(2, 3)
        return self.pair_mlp[-1](hidden) + fits @ self.get_buffer("slot_roles")

    def forward(self, pairs: Pairs) -> Tensor:
        if torch.jit.is_tracing():
            return self._score(pairs, slice(None))
        most = _GPU_PAIRS if pairs.positions.is_cuda else _CPU_PAIRS
        size = max(1, most // pairs.spans.first.numel())
        starts = range(0, pairs.positions.size(1), size)
        return torch.cat([self._score(pairs, slice(s, s + size)) for s in starts], dim=1)

    def _distance_bins(self, predicates: Tensor, spans: Spans) -> Tensor:
        """Shape: (batch, predicates, spans)"""
        bins, farthest = self.get_buffer("bins"), _DISTANCE_BOUNDS[-1]
        after = (spans.first[:, None] - predicates[:, :, None]).clamp(0, farthest)
        before = (predicates[:, :, None] - spans.last[:, None]).clamp(0, farthest)
        return len(_DISTANCE_BOUNDS) + bins[after] - bins[before]


@PairScorer.register("biaffine")
class BiaffineScorer(PairScorer):
    """One bilinear form a role, over the two sides and a constant (Dozat and Manning 2017).

    Args:
        dim: The size of each side.
    """

    def __init__(
        self, context_dim: int, hidden_dim: int, num_roles: int, dropout: float, dim: int = 64
    ) -> None:
        super().__init__()
        self.predicate = nn.Sequential(nn.Linear(context_dim, dim), nn.ReLU(), nn.Dropout(dropout))
        self.argument = nn.Sequential(nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden_dim, dim))
        self.forms = nn.Parameter(torch.zeros(1 + dim, 1 + dim, num_roles))

    def forward(self, pairs: Pairs) -> Tensor:
        predicates = nn.functional.pad(self.predicate(pairs.predicates), (0, 1), value=1.0)
        arguments = nn.functional.pad(self.argument(pairs.arguments), (0, 1), value=1.0)
        by_predicate = torch.einsum("bpi,ijr->bpjr", predicates, self.forms)
        return arguments[:, None] @ by_predicate
