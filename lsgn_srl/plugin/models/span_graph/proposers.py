"""Choosing the spans that get a unary score."""

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.entropies import argument_entropy
from lsgn_srl.plugin.models.span_graph.spans import SpanScorer
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import (
    Forced,
    GraphInputs,
    GraphScores,
    ScoredSpans,
    Spans,
    Tokens,
    every_span,
)
from lsgn_srl.plugin.modules.beam import prune

_LOSS_WEIGHT = 0.5
_DIM = 64
# Widths have a bias each up to here. Nearly no span is an argument, so the biases start low.
_WIDTHS, _FIRST_BIAS = 64, -4.0
#: The scores of a span: for being an argument, and for being a constituent.
ARGUMENT, CONSTITUENT = 0, 1


class Proposer(nn.Module, Registrable):
    """The paper's: every span of up to `max_span_width` words."""

    default_implementation = "narrow"
    #: Above 0, it proposes spans of any width, and this many a word.
    per_word = 0.0

    def __init__(self, max_span_width: int) -> None:
        super().__init__()
        self._max_width = max_span_width

    def propose(
        self, scorer: SpanScorer, tokens: Tokens, inputs: GraphInputs, forced: Forced | None
    ) -> ScoredSpans:
        spans, scores = scorer.score_narrow_spans(tokens, self._max_width)
        return ScoredSpans(spans, inputs.mask.gather(1, spans.last), scores)

    def loss(self, scores: GraphScores, targets: GraphTargets) -> Tensor | float:
        return 0.0


Proposer.register("narrow")(Proposer)


@Proposer.register("rotary")
class RotaryProposer(Proposer):
    """Finds arguments of any width: a cheap score over all spans picks those that are scored.

    That score is the product of a vector of the first token with one of the last. Both are rotated
    by their position (Su et al. 2021), so that the product also depends on the width.

    Args:
        per_word: How many it picks. That must exceed the model's `arguments_per_word`.
    """

    def __init__(self, context_dim: int, max_span_width: int, per_word: float = 2.0) -> None:
        super().__init__(max_span_width)
        self.per_word = per_word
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

    def propose(
        self, scorer: SpanScorer, tokens: Tokens, inputs: GraphInputs, forced: Forced | None
    ) -> ScoredSpans:
        assert inputs.proposal_room is not None
        proposal_scores = self(tokens.context)
        every, exists = every_span(inputs.mask)
        proposed = prune(
            proposal_scores[:, ARGUMENT].flatten(1),
            exists,
            inputs.proposal_room,
            forced.spans(every) if forced else None,
        )
        last = every.last[0][proposed.indices]
        # A spare slot may hold a pair that is no span, whose soft head would have no tokens.
        spans = Spans(torch.minimum(every.first[0][proposed.indices], last), last)
        scores = scorer.score_spans(tokens, spans)
        unary = scores[:, :, :1] + proposed.scores[:, :, None]
        scores = torch.cat([unary, scores[:, :, 1:]], dim=2)
        return ScoredSpans(spans, proposed.mask, scores, proposal_scores)

    def loss(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        """Whether each span of any width is an argument."""
        assert scores.candidates.proposal_scores is not None
        logits = scores.candidates.proposal_scores[:, ARGUMENT].flatten(1)
        return _LOSS_WEIGHT * argument_entropy(logits, *every_span(scores.words.mask), targets)
