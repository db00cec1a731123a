"""Scoring each pronoun against the mentions before it, after Lee et al. 2017.

`entities.pronouns` makes the inputs, from the word vectors that a span graph has made anyway.
"""

from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.training.metrics import Average
from torch import Tensor, nn

from lsgn_srl.structures.mentions import ACTOR_FEATURES, BUCKETS, PAIR_FEATURES, PAIR_VALUES

_HIDDEN = -1e4


@Model.register("lsgn_pronouns")
class PronounScorer(Model):
    """Use it with the reader `lsgn_mentions`, in batches of one document.

    Args:
        vector_dim: The size of the span graph's word vectors.
        actors: Also read what is known of the actor that each candidate stands for.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        vector_dim: int,
        dim: int = 64,
        dropout: float = 0.3,
        actors: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.dropout = nn.Dropout(dropout)
        self.vector = nn.Sequential(
            nn.LayerNorm(vector_dim), self.dropout, nn.Linear(vector_dim, dim)
        )
        self.feature_embedding = nn.Embedding(BUCKETS, dim)
        self.pair_embedding = nn.Embedding(PAIR_FEATURES * PAIR_VALUES, dim)
        self.actor_embedding = nn.Embedding(ACTOR_FEATURES * PAIR_VALUES, dim) if actors else None
        for embedding in filter(
            None, (self.feature_embedding, self.pair_embedding, self.actor_embedding)
        ):
            nn.init.normal_(embedding.weight, std=0.05)
        # Each gives a term of the sum and a factor of the product.
        self.as_pronoun, self.as_candidate = nn.Linear(dim, 2 * dim), nn.Linear(dim, 2 * dim)
        self.pair_mlp = nn.Sequential(nn.ReLU(), nn.Linear(dim, dim), nn.ReLU(), nn.Linear(dim, 1))
        self.none = nn.Linear(dim, 1)
        self.accuracy = Average()

    def log_probabilities(
        self,
        vectors: Tensor,  # (mentions, vector_dim)
        features: Tensor,  # (mentions, features)
        pronouns: Tensor,  # (pronouns,)
        candidates: Tensor,  # (pronouns, reach)
        pair_features: Tensor,  # (pronouns, reach, pair features)
        actor_features: Tensor | None = None,  # (pronouns, reach, actor features)
    ) -> Tensor:
        """The first column is for no antecedent. Shape: (pronouns, 1 + reach)"""
        mentions = self.dropout(self.vector(vectors) + self.feature_embedding(features).sum(1))
        own_term, own_factor = self.as_pronoun(mentions[pronouns])[:, None].chunk(2, dim=2)
        others = nn.functional.embedding(candidates.clamp(min=0), self.as_candidate(mentions))
        term, factor = others.chunk(2, dim=2)
        pairs = own_term + term + own_factor * factor + self.pair_embedding(pair_features).sum(2)
        if self.actor_embedding is not None:
            pairs = pairs + self.actor_embedding(actor_features).sum(2)
        scores = self.pair_mlp(pairs).squeeze(2).masked_fill(candidates < 0, _HIDDEN)
        return torch.cat([self.none(mentions[pronouns]), scores], dim=1).log_softmax(1)

    def forward(self, is_right: Tensor, **inputs: Tensor) -> dict[str, Tensor]:
        """``is_right`` is (1, pronouns, 1 + reach). A row without a right one gives no loss."""
        found = self.log_probabilities(**{name: tensor[0] for name, tensor in inputs.items()})
        is_known = is_right[0].any(1)
        found, is_right = found[is_known], is_right[0, is_known]
        for hit in is_right.gather(1, found.argmax(1, keepdim=True)).flatten().tolist():
            self.accuracy(hit)
        return {"loss": -found.masked_fill(~is_right, _HIDDEN).logsumexp(1).sum()}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return {"accuracy": self.accuracy.get_metric(reset)}
