"""The product of experts (He et al. 2017, section 3.2)."""

from collections.abc import Mapping, Sequence
from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import nn

from lsgn_srl.io.errors import SrlError
from lsgn_srl.plugin.models.base import Frames
from lsgn_srl.plugin.models.bio_tagger import BioTagger
from lsgn_srl.plugin.models.member import Member
from lsgn_srl.plugin.models.tagging import Decoding, TaggingModel, TagScores
from lsgn_srl.plugin.modules.sense_head import SenseHead
from lsgn_srl.structures import roles
from lsgn_srl.structures.example import Example


def shared_roles(taggers: Mapping[str, Model]) -> list[str]:
    """A role that one expert cannot give has the probability 0, and so has the product."""
    for name, model in taggers.items():
        if not isinstance(model, BioTagger):
            raise SrlError(f"{name}: only taggers form an ensemble, not a {type(model).__name__}")
    (first, tagger), *others = taggers.items()
    shared = tagger.decoder.roles
    for name, model in others:
        shared = [role for role in shared if role in model.decoder.roles]
        if all(map(roles.is_verb, shared)):
            raise SrlError(f"{name}: it shares no role with {first}; one corpus must name them all")
    return shared


@Model.register("lsgn_ensemble")
class Ensemble(TaggingModel):
    """The mean of its members' log-probabilities, not renormalised, as in the authors' code.

    Args:
        members: The taggers, by name, as `lsgn-srl bundle` writes them.
        decoding: The method and its constraints. The members' own are not used.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        members: dict[str, Member],
        decoding: Optional[Decoding] = None,
        **kwargs: Any,
    ) -> None:
        taggers = {name: member.model for name, member in members.items()}
        super().__init__(vocab, **kwargs)
        self.decoder = (decoding or Decoding()).decoder(shared_roles(taggers))
        self.members = nn.ModuleDict(members)
        self._columns = [
            [tagger.decoder.tags.index(tag) for tag in self.decoder.tags]
            for tagger in taggers.values()
        ]
        self._first = next(iter(members))

    def score(
        self, tokens: TextFieldTensors, examples: Sequence[Example], **fields: Any
    ) -> TagScores:
        scores = [member(examples) for member in self.members.values()]
        aligned = (s.log_probabilities[:, :, c] for s, c in zip(scores, self._columns, strict=True))
        return TagScores(torch.stack(list(aligned)).mean(0), scores[0].predicate_vectors)

    def decode(self, scored: TagScores, examples: Sequence[Example]) -> list[Frames]:
        """Senses come from the first member, if it has a sense head."""
        batch = super().decode(scored, examples)
        senses = self.members[self._first].get_submodule("model").senses
        if not isinstance(senses, SenseHead):
            return batch
        return senses.name(scored.predicate_vectors, [e.sentence for e in examples], batch)

    def extend_embedder_vocab(self, embedding_sources_mapping: Any = None) -> None:
        """Each member keeps the vocabulary that it was trained with."""
