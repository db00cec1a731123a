"""Choosing among PropBank's rolesets, and telling the role scorer what the choice expects.

A roleset's vector is the sum of its features' vectors, which it shares with others, and of a vector
of its own if training saw it. Training often hides the own vector, so that the features learn to do
without it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from allennlp.data import Vocabulary
from torch import Tensor, nn

from lsgn_srl.language.english import features
from lsgn_srl.language.english.candidates import PARTICLE_REACH
from lsgn_srl.plugin.dataset_readers.example_field import SENSES
from lsgn_srl.plugin.models.base import labels_of
from lsgn_srl.plugin.models.span_graph.entropies import entropy, mean_of_passes
from lsgn_srl.plugin.models.span_graph.senses import SenseChooser
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import (
    IMPOSSIBLE,
    GraphInputs,
    GraphScores,
    Pairs,
    SenseScores,
    Tokens,
)
from lsgn_srl.plugin.modules.beam import pick
from lsgn_srl.structures.syntax import WORD_CLASSES

DIM = 64
_HIDDEN_SHARE = 0.25
# A predicate has one roleset and several roles, whose loss would otherwise drown it.
_LOSS_WEIGHT = 2.0


class Senses(NamedTuple):
    """Each tensor starts with (batch, predicates)."""

    scores: Tensor  # (..., options)
    options: Tensor  # (..., options, DIM)
    #: The best option, as an addition to the predicate's vector.
    summary: Tensor  # (..., context_dim)
    #: What the best option expects of each numbered role and of the particle.
    slots: Tensor  # (..., features.SLOTS, DIM)


def _embedding(rows: int, dim: int, std: float, padding: int | None = None) -> nn.Embedding:
    embedding = nn.Embedding(rows, dim, padding_idx=padding)
    embedding.weight.data.mul_(std)
    return embedding


@SenseChooser.register("propbank")
class PropBankChooser(SenseChooser):
    """Chooses among all of PropBank's English rolesets, and lets the choice inform the roles.

    Each frame also gets its word class, its gloss and the meanings of its roles.

    Args:
        unseen_bonus: Added at prediction to the score of a roleset that training never saw as
            right, and so learned to underrate.
    """

    is_propbank, sense_dim = True, DIM

    def __init__(self, vocab: Vocabulary, context_dim: int, unseen_bonus: float = 0.0) -> None:
        super().__init__()
        self.entries, self.unseen_bonus = labels_of(vocab, SENSES), unseen_bonus
        trained_rolesets = len({entry.split(" ", 1)[1] for entry in self.entries})
        self.class_embedding = _embedding(features.CLASS_SETS, context_dim, 0.0)
        self.feature_embedding = _embedding(features.BUCKETS, DIM, 0.02, padding=0)
        self.own_embedding = _embedding(1 + trained_rolesets, DIM, 0.0, padding=0)
        self.evidence_embedding = _embedding(features.EVIDENCE_CODES, DIM, 0.02)
        self.distance_embedding = _embedding(1 + PARTICLE_REACH, DIM, 0.02)
        self.particle = nn.Linear(context_dim, DIM, bias=False)
        self.query = nn.Linear(context_dim, DIM)
        # A constant part of the query lets an option have a prior.
        nn.init.constant_(self.query.bias, 0.1)
        self.summary = nn.Linear(DIM, context_dim, bias=False)
        self.word_class = nn.Linear(context_dim, len(WORD_CLASSES))
        self.register_buffer("parts", torch.tensor(features.evidence_parts()), persistent=False)

    def _roleset_vectors(self, rolesets: Tensor) -> Tensor:
        """From (rolesets, 1 + features) to (rolesets, DIM)."""
        own = rolesets[:, 0]
        if self.training:
            own = own * (torch.rand(own.shape, device=own.device) >= _HIDDEN_SHARE)
        shared = self.feature_embedding(rolesets[:, 1 : 1 + features.ROLESET_FEATURES])
        return self.own_embedding(own) + shared.sum(1) / 2

    def forward(
        self, context: Tensor, predicates: Tensor, options: Tensor, rolesets: Tensor
    ) -> Senses:
        """``predicates`` are positions. `PropBankSenses.arrays` makes the last two arguments."""
        # Each has the shape (batch, predicates, options).
        rows, evidence, distances = pick(options, predicates).unbind(3)
        is_real, rows = rows >= 0, rows.clamp(min=0)
        embed = nn.functional.embedding
        roleset_vectors = self._roleset_vectors(rolesets)
        evidence_vectors = self.evidence_embedding(self.get_buffer("parts")).sum(1)
        particles = pick(self.particle(context), predicates[:, :, None] + distances)
        vectors = (
            embed(rows, roleset_vectors)
            + embed(evidence, evidence_vectors)
            + self.distance_embedding(distances)
            + particles * (distances > 0)[..., None] / 4
        )
        query = self.query(pick(context, predicates))
        scores = (vectors @ query[..., None]).squeeze(3).float().masked_fill(~is_real, IMPOSSIBLE)

        best = rows.gather(2, scores.argmax(2, keepdim=True)).squeeze(2)  # (batch, predicates)
        has_options = is_real[:, :, :1]
        slot_features = embed(best, rolesets)[:, :, 1 + features.ROLESET_FEATURES :] * has_options
        slot_features = slot_features.reshape(*best.shape, features.SLOTS, features.SLOT_FEATURES)
        return Senses(
            scores,
            vectors,
            self.summary(embed(best, roleset_vectors) * has_options),
            self.feature_embedding(slot_features).sum(3) / 2,
        )

    def slot_roles(self, roles: Sequence[str]) -> list[list[float]]:
        slots = [features.slot_of(role) for role in roles]
        return [[float(own == slot) for own in slots] for slot in range(features.SLOTS)]

    def hinted(self, tokens: Tokens, inputs: GraphInputs) -> Tokens:
        return tokens._replace(context=tokens.context + self.class_embedding(inputs.word_classes))

    def choose(
        self, context: Tensor, pairs: Pairs, inputs: GraphInputs
    ) -> tuple[Pairs, SenseScores]:
        senses = self(context, pairs.positions, inputs.options, inputs.rolesets)
        word_classes = self.word_class(pairs.predicates).float()
        told = pairs._replace(predicates=pairs.predicates + senses.summary, expected=senses.slots)
        return told, SenseScores([senses.scores], senses.options, word_classes)

    def loss(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        """The roleset and the word class of the gold predicates in the beam."""
        assert scores.senses is not None and scores.senses.word_classes is not None
        indices, _, mask = scores.predicates
        senses, classes = (
            targets.senses().gather(1, indices),
            targets.word_classes().gather(1, indices),
        )
        sense_loss = mean_of_passes(
            [entropy(found, senses, mask) for found in scores.senses.passes]
        )
        return _LOSS_WEIGHT * (sense_loss + entropy(scores.senses.word_classes, classes, mask))
