"""A loss on each predicate's whole set of arguments (Sarawagi and Cohen 2004).

Equation 4 judges each pair alone, though the decoder takes the best set of spans that do not
overlap. Here the gold set competes with all such sets. With w(a) the log-sum of a span's role
scores, and z[j] the log-sum over the sets within the first j words:

    z[j + 1] = logaddexp(z[j], logsumexp of z[first(a)] + w(a), over the spans a that end at j)

That is the recurrence of `span_dp.py`, with a sum for its maximum.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad

from lsgn_srl.plugin.models.span_graph.entropies import mean_of_passes
from lsgn_srl.plugin.models.span_graph.losses import Loss
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import IMPOSSIBLE, GraphScores, Spans


def log_partition(weights: Tensor, spans: Spans, length: int) -> Tensor:
    """From each span's w(a), (batch, predicates, spans), to z[length], (batch, predicates)."""
    first, last = spans.first[:, None], spans.last[:, None]
    total = weights.new_zeros(weights.shape[:2])
    before = torch.zeros_like(weights)  # z[first(a)], once it is known.
    for word in range(length):
        before = torch.where(first == word, total[..., None], before)
        ending_here = (before + weights).masked_fill(last != word, IMPOSSIBLE)
        total = torch.logaddexp(total, ending_here.logsumexp(2))
    return total


def _is_outdone(is_gold: Tensor, spans: Spans, length: int) -> Tensor:
    """Gold spans that overlap a wider one, or an earlier one as wide. No set could hold both."""
    first, last = spans
    rank = (last - first) * length - first  # (batch, spans)
    overlap = (first[:, :, None] <= last[:, None]) & (first[:, None] <= last[:, :, None])
    outdoes = overlap & (rank[:, :, None] > rank[:, None])  # (batch, winner, loser)
    return is_gold.float() @ outdoes.float() > 0


@Loss.register("semi_markov")
class SemiMarkovLoss(Loss):
    """The gold arguments compete with every set of spans that do not overlap.

    A gold span that was pruned, or that lies inside another, is left out.
    """

    def forward(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        spans, length = scores.pairs.spans, scores.words.mask.size(1)
        usable = scores.usable & targets.judged_pairs(scores)  # (batch, predicates, spans)
        labels = targets.roles(scores) * usable
        labels = labels.masked_fill(_is_outdone(labels > 0, spans, length), 0)
        losses = []
        for role_scores in scores.role_scores:
            gold = pad(role_scores, (1, 0)).gather(3, labels[..., None])
            weights = role_scores.logsumexp(3).masked_fill(~usable, IMPOSSIBLE)
            losses.append(log_partition(weights, spans, length).sum() - gold.sum())
        return mean_of_passes(losses)
