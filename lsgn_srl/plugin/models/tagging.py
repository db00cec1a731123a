"""What the tagger and the ensemble share: one row of tag scores a predicate, and its decoding."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Optional, Union

from allennlp.common import FromParams
from torch import Tensor

from lsgn_srl.decoding.tags import TagDecoder
from lsgn_srl.plugin.models.base import Frames, SrlModel
from lsgn_srl.structures.example import Example


class Decoding(FromParams):
    """A config's ``decoding`` block: the arguments of `TagDecoder`."""

    def __init__(
        self,
        method: str = "viterbi",
        constraints: Optional[dict[str, Union[float, str]]] = None,
        max_agenda: int = 100_000,
        anchor_verb: bool = True,
    ) -> None:
        self.method = method
        self.constraints = constraints
        self.max_agenda = max_agenda
        self.anchor_verb = anchor_verb

    def decoder(self, roles: Sequence[str]) -> TagDecoder:
        return TagDecoder(roles, **vars(self))


class TagScores(NamedTuple):
    #: One row for each predicate of each sentence, in order. Shape: (predicates, length, tags)
    log_probabilities: Tensor
    #: The encoder's output at each predicate. Shape: (predicates, context_dim)
    predicate_vectors: Tensor


class TaggingModel(SrlModel[TagScores]):
    needs_predicates = True
    decoder: TagDecoder

    def argument_loss(self, scored: TagScores, example: Example) -> Tensor:
        assert example.focus is not None
        predicate, argument = example.focus
        rows = scored.log_probabilities[example.known_predicates.index(predicate)]
        opening, inside = (self.decoder.tags.index(f"{part}-{argument.role}") for part in "BI")
        return (
            -rows[argument.start, opening] - rows[argument.start + 1 : argument.end, inside].sum()
        )

    def raw_scores(self, scored: TagScores, example: Example) -> dict[str, Any]:
        return {
            "predicates": list(example.known_predicates),
            "tags": list(self.decoder.tags),
            "tag_probabilities": scored.log_probabilities.exp().cpu().numpy(),
        }

    def decode(self, scored: TagScores, examples: Sequence[Example]) -> list[Frames]:
        rows = iter(scored.log_probabilities.detach().cpu().numpy())
        return [
            tuple(
                self.decoder(next(rows)[: len(example)], example.sentence, predicate)
                for predicate in example.known_predicates
            )
            for example in examples
        ]
