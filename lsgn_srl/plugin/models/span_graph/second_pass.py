"""A second look at each frame, in which its best spans and its predicate see each other.

The paper scores each pair alone, so a span cannot know that a better one has taken its role or
overlaps it. Here one layer of attention runs over the frame, and corrects the scores.
"""

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.tensors import IMPOSSIBLE, GraphScores, Spans
from lsgn_srl.plugin.modules.beam import best_first, pick

_DIM, _HEADS = 128, 4
# Two nodes lie in one of 16 relations: four comparisons of their end points.
_RELATIONS = 16


def _normed(nodes: Tensor) -> Tensor:
    return nn.functional.layer_norm(nodes, (_DIM,))


def _relations(first: Tensor, last: Tensor) -> Tensor:
    """From (..., nodes) to (..., nodes, nodes)."""
    own_first, own_last = first[..., None], last[..., None]
    other_first, other_last = first[..., None, :], last[..., None, :]
    tests = (
        own_first <= other_last,
        own_last >= other_first,
        own_first <= other_first,
        own_last >= other_last,
    )
    return tests[0].long() + 2 * tests[1].long() + 4 * tests[2].long() + 8 * tests[3].long()


class SecondPass(nn.Module, Registrable):
    """The paper's: the first scores stand."""

    default_implementation = "none"

    def __init__(self) -> None:
        super().__init__()

    def refined(self, scores: GraphScores) -> GraphScores:
        return scores


SecondPass.register("none")(SecondPass)


@SecondPass.register("attention")
class FrameAttention(SecondPass):
    """A frame's best spans and its predicate see each other, and their scores are corrected.

    Args:
        spans: How many of them.
    """

    def __init__(self, context_dim: int, num_roles: int, sense_dim: int, spans: int = 8) -> None:
        super().__init__()
        self.spans = spans
        self.ends = nn.Linear(context_dim, 2 * _DIM)
        self.predicate = nn.Linear(context_dim, _DIM)
        self.role_vectors = nn.Parameter(torch.randn(num_roles, _DIM))
        self.relation_bias = nn.Embedding(_RELATIONS, _HEADS)
        self.relation_to_predicate = nn.Embedding(_RELATIONS, _DIM)
        nn.init.normal_(self.relation_to_predicate.weight, std=0.3)
        self.attention_input = nn.Linear(_DIM, 3 * _DIM)
        self.attention_output = nn.Linear(_DIM, _DIM)
        self.feed_forward = nn.Sequential(
            nn.Linear(_DIM, 2 * _DIM), nn.ReLU(), nn.Linear(2 * _DIM, _DIM)
        )
        self.role_change = nn.Linear(_DIM, num_roles)
        self.sense_change = nn.Linear(_DIM, sense_dim) if sense_dim else None
        for layer in filter(None, (self.role_change, self.sense_change)):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)

    def _attend(self, nodes: Tensor, relations: Tensor, is_real: Tensor) -> Tensor:
        """``nodes`` is (frames, nodes, dim), and so is the result."""
        frames, count = nodes.shape[:2]
        projected = self.attention_input(_normed(nodes))
        # Each has the shape (frames, heads, nodes, dim / heads).
        query, key, value = (
            projected.view(frames, count, 3, _HEADS, _DIM // _HEADS).permute(2, 0, 3, 1, 4).unbind()
        )
        logits = query @ key.transpose(2, 3) / (_DIM // _HEADS) ** 0.5
        logits = logits + self.relation_bias(relations).permute(0, 3, 1, 2)
        weights = logits.masked_fill(~is_real[:, None, None], IMPOSSIBLE).softmax(3)
        nodes = nodes + self.attention_output((weights @ value).transpose(1, 2).flatten(2))
        return _normed(nodes + self.feed_forward(_normed(nodes)))

    def forward(
        self,
        context: Tensor,
        predicates: Tensor,
        predicate_vectors: Tensor,
        spans: Spans,
        usable: Tensor,
        role_scores: Tensor,
    ) -> tuple[Tensor, Tensor | None]:
        """The corrected role scores, and an addition to each predicate's query for its sense.

        ``usable`` is (batch, predicates, spans), and ``role_scores`` adds (roles,) to that.
        """
        batch, slots = predicates.shape
        ranks = role_scores.detach().amax(3).masked_fill(~usable, -torch.inf)
        # A slice, which cannot ask for more spans than there are.
        chosen = best_first(ranks, ranks[:, :, : self.spans].size(2))  # (batch, predicates, kept)
        is_real = usable.gather(2, chosen)
        first, last = pick(spans.first, chosen), pick(spans.last, chosen)
        by_role = chosen[..., None].expand(-1, -1, -1, role_scores.size(3))
        scores = role_scores.detach().gather(2, by_role)
        beliefs = torch.cat([torch.zeros_like(scores[..., :1]), scores], dim=3).softmax(3)[..., 1:]

        ends = self.ends(context)
        span_nodes = pick(ends[..., :_DIM], first) + pick(ends[..., _DIM:], last)
        span_nodes = span_nodes + beliefs @ self.role_vectors
        # The predicate is node 0, and is added to every node.
        position = predicates[:, :, None]
        relations = _relations(torch.cat([position, first], 2), torch.cat([position, last], 2))
        nodes = torch.cat([torch.zeros_like(span_nodes[:, :, :1]), span_nodes], dim=2)
        nodes = nodes + self.predicate(predicate_vectors)[:, :, None]
        nodes = nodes + self.relation_to_predicate(relations[..., 0])
        is_node = torch.cat([position >= 0, is_real], dim=2)
        nodes = self._attend(nodes.flatten(0, 1), relations.flatten(0, 1), is_node.flatten(0, 1))
        nodes = nodes.view(batch, slots, -1, _DIM)

        changes = self.role_change(nodes[:, :, 1:]).float() * is_real[..., None]
        corrected = role_scores + torch.zeros_like(role_scores).scatter(2, by_role, changes)
        return corrected, self.sense_change(nodes[:, :, 0]) if self.sense_change else None

    def refined(self, scores: GraphScores) -> GraphScores:
        pairs, senses, first_pass = scores.pairs, scores.senses, scores.role_scores[-1]
        corrected, query = self(
            scores.words.context,
            pairs.positions,
            pairs.predicates,
            pairs.spans,
            scores.usable,
            first_pass,
        )
        if senses is not None and senses.vectors is not None:
            change = (senses.vectors @ query[..., None]).squeeze(3)
            senses = senses._replace(passes=[*senses.passes, senses.passes[-1] + change])
        return scores._replace(role_scores=[*scores.role_scores, corrected], senses=senses)
