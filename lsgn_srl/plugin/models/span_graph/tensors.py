"""What passes between the parts of the span graph, and what of it the decoder reads."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from lsgn_srl.plugin.modules.beam import Beam
from lsgn_srl.structures.columns import PROBABILITY, Column

#: The score of what is only padding. Half precision can hold it.
IMPOSSIBLE = -1e4


class GraphInputs(NamedTuple):
    """`decoding.graph_inputs` makes these. A room marks the slots that a sentence may fill."""

    mask: Tensor  # (batch, length)
    may_be_predicate: Tensor  # (batch, length)
    predicate_room: Tensor  # (batch, predicate slots)
    argument_room: Tensor  # (batch, argument slots)
    #: The score that a pair's best role must beat to be decoded. Shape: (batch, 1, 1)
    least_role: Tensor
    proposal_room: Tensor | None = None  # (batch, spans)
    options: Tensor | None = None  # (batch, length, options, 3)
    rolesets: Tensor | None = None  # (rolesets, 1 + features)
    word_classes: Tensor | None = None  # (batch, length)
    shapes: Tensor | None = None  # (batch, length)
    #: The probability that a predicate must beat to stay in the beam. Shape: (batch, 1)
    least_predicate: Tensor | None = None
    #: The fields that a reader of your own adds to its instances.
    fields: Mapping[str, Any] = {}


class Tokens(NamedTuple):
    """A batch of encoded sentences."""

    context: Tensor  # (batch, length, context_dim): the encoder's output
    attended: Tensor  # (batch, length, attended_dim): what a span's soft head averages


class Spans(NamedTuple):
    """Inclusive end points. Each has the shape (batch, spans)."""

    first: Tensor
    last: Tensor

    def at(self, indices: Tensor) -> "Spans":
        return Spans(self.first.gather(1, indices), self.last.gather(1, indices))


class Forced(NamedTuple):
    """What training puts in the beams whatever its score."""

    predicates: Tensor  # (batch, length)
    #: From end points, (batch or 1, spans), to (batch, spans).
    spans: Callable[[Spans], Tensor]


class ScoredSpans(NamedTuple):
    """The spans that may enter the beam."""

    ends: Spans
    mask: Tensor  # (batch, spans)
    #: Equation 9, and then the score of each syntactic category. Shape: (batch, spans, outputs)
    scores: Tensor
    #: From a proposer that has scores of its own. Shape: (batch, 2, first token, last token)
    proposal_scores: Tensor | None = None


class Pairs(NamedTuple):
    """The two beams, as a pair scorer reads them."""

    #: g(p). Shape: (batch, predicates, context_dim)
    predicates: Tensor
    #: g(a), after one linear layer. Shape: (batch, spans, hidden_dim)
    arguments: Tensor
    #: Where the predicates are. Shape: (batch, predicates)
    positions: Tensor
    spans: Spans
    #: What each predicate's roleset wants in each slot. Shape: (batch, predicates, slots, dim)
    expected: Tensor | None = None


class SenseScores(NamedTuple):
    #: After each pass. Shape: (batch, predicates, options)
    passes: list[Tensor]
    #: The options, if a later pass can score them again. Shape: (batch, predicates, options, dim)
    vectors: Tensor | None = None
    word_classes: Tensor | None = None  # (batch, predicates, word classes)


class Words(NamedTuple):
    """What a head reads."""

    #: Shape: (batch, length, context_dim)
    context: Tensor
    #: Shape: (batch, length)
    mask: Tensor
    #: Each word's capitals, as one of `decoding.names.SHAPES`. Shape: (batch, length)
    shapes: Tensor | None
    #: Those that a reader of your own adds to its instances.
    fields: Mapping[str, Any]


class GraphScores(NamedTuple):
    words: Words
    predicate_scores: Tensor  # (batch, length)
    candidates: ScoredSpans
    predicates: Beam
    arguments: Beam
    pairs: Pairs
    #: Equation 3 after each pass. Shape: (batch, predicates, spans, roles)
    role_scores: list[Tensor]
    senses: SenseScores | None
    #: The scores of the heads' columns, by name.
    columns: dict[str, Tensor]

    @property
    def usable(self) -> Tensor:
        """Real pairs whose span leaves the predicate out. Shape: (batch, predicates, spans)"""
        position, (first, last) = self.pairs.positions[:, :, None], self.pairs.spans
        outside = (position < first[:, None]) | (position > last[:, None])
        return outside & self.predicates.mask[:, :, None] & self.arguments.mask[:, None]


def every_span(mask: Tensor) -> tuple[Spans, Tensor]:
    """All pairs of positions, (1, length²), and which are spans of each sentence."""
    positions = torch.arange(mask.size(1), device=mask.device)
    zeros = torch.zeros_like(positions)
    first, last = (positions[:, None] + zeros).view(1, -1), (zeros[:, None] + positions).view(1, -1)
    return Spans(first, last), (first <= last) & mask.index_select(1, last[0])


def summarise(
    scores: GraphScores, least_role: Tensor, columns: Sequence[Column]
) -> dict[str, Tensor]:
    """What `decode_graph` reads: little enough to bring from a GPU.

    ``pairs``, (pairs, 4), has the sentence, predicate slot, start and end of each pair in which a
    role beats ``least_role``, and ``pair_scores``, (pairs, roles), their scores.
    """
    predicates, spans, role_scores = scores.predicates, scores.pairs.spans, scores.role_scores[-1]
    row, slot, span = (scores.usable & (role_scores.amax(3) > least_role)).nonzero().unbind(1)
    outputs = {
        "predicates": predicates.indices.masked_fill(~predicates.mask, -1),
        "predicate_probabilities": predicates.scores.sigmoid(),
        "pairs": torch.stack([row, slot, spans.first[row, span], spans.last[row, span] + 1], dim=1),
        "pair_scores": role_scores[row, slot, span],
        "word_vectors": scores.words.context.float(),
    }
    if scores.senses is not None:
        outputs["sense_scores"] = scores.senses.passes[-1].float()
        if scores.senses.word_classes is not None:
            outputs["classes"] = scores.senses.word_classes.argmax(2)
    for column in columns:
        logits = scores.columns[column.name]
        outputs[column.name] = logits.sigmoid() if column.kind == PROBABILITY else logits.softmax(2)
    return outputs


#: An export's inputs and outputs have these names, so no column can.
RESERVED_NAMES = frozenset(
    [*GraphInputs._fields, "pieces", "owners", "predicates", "predicate_probabilities", "pairs"]
    + ["pair_scores", "word_vectors", "sense_scores", "classes"]
)
