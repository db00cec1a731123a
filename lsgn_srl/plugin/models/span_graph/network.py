"""The span graph from token vectors to scores, as a function of tensors alone.

Training, the torch backend and the ONNX export all run this one definition.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from lsgn_srl.plugin.modules.beam import Beam, pick, prune, trim
from lsgn_srl.plugin.modules.name_tagger import NameTagger
from lsgn_srl.plugin.modules.roleset_head import RolesetHead
from lsgn_srl.plugin.modules.second_pass import SecondPass
from lsgn_srl.plugin.modules.sense_head import SenseHead
from lsgn_srl.plugin.modules.span_proposer import ARGUMENT, SpanProposer
from lsgn_srl.plugin.modules.span_scorer import Spans, SpanScorer, Tokens
from lsgn_srl.plugin.modules.tree_scorer import TreeScorer, TreeScores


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


class Forced(NamedTuple):
    """What training puts in the beams whatever its score."""

    predicates: Tensor  # (batch, length)
    #: From end points, (batch or 1, spans), to (batch, spans).
    spans: Callable[[Spans], Tensor]


class GraphScores(NamedTuple):
    context: Tensor  # (batch, length, context_dim)
    token_mask: Tensor  # (batch, length)
    predicate_scores: Tensor  # (batch, length)
    proposal_scores: Tensor | None  # (batch, 2, first token, last token)
    spans: Spans  # (batch, spans)
    span_mask: Tensor  # (batch, spans)
    span_scores: Tensor  # (batch, spans, 1 + categories)
    predicates: Beam
    arguments: Beam
    argument_spans: Spans  # (batch, argument slots)
    #: Equation 3 after each pass. Shape: (batch, predicate slots, argument slots, roles)
    role_scores: list[Tensor]
    #: After each pass. Shape: (batch, predicate slots, options)
    sense_scores: list[Tensor]
    class_scores: Tensor | None  # (batch, predicate slots, word classes)
    tree_scores: TreeScores | None
    happened_scores: Tensor | None  # (batch, length)
    name_scores: Tensor | None  # (batch, length, labels)
    least_role: Tensor  # (batch, 1, 1)


def every_span(mask: Tensor) -> tuple[Spans, Tensor]:
    """All pairs of positions, (1, length²), and which are spans of each sentence."""
    positions = torch.arange(mask.size(1), device=mask.device)
    zeros = torch.zeros_like(positions)
    first, last = (positions[:, None] + zeros).view(1, -1), (zeros[:, None] + positions).view(1, -1)
    return Spans(first, last), (first <= last) & mask.index_select(1, last[0])


def _usable(predicates: Beam, arguments: Beam, spans: Spans) -> Tensor:
    """Real pairs whose span leaves the predicate out. Shape: (batch, predicate slots, spans)"""
    position = predicates.indices[:, :, None]
    outside = (position < spans.first[:, None]) | (position > spans.last[:, None])
    return outside & predicates.mask[:, :, None] & arguments.mask[:, None]


class Network(NamedTuple):
    """The model owns these modules, and gives them their names in an archive."""

    scorer: SpanScorer
    proposer: SpanProposer | None
    senses: SenseHead | RolesetHead | None
    second_pass: SecondPass | None
    trees: TreeScorer | None
    happened: nn.Module | None
    names: NameTagger | None

    def _score_spans(
        self, tokens: Tokens, inputs: GraphInputs, forced: Forced | None
    ) -> tuple[Tensor | None, Spans, Tensor, Tensor]:
        """The proposer's scores, and the spans that may enter the beam with mask and scores."""
        if self.proposer is None or inputs.proposal_room is None:
            spans, scores = self.scorer.score_all_spans(tokens)
            return None, spans, inputs.mask.gather(1, spans.last), scores
        proposal_scores = self.proposer(tokens.context)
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
        scores = self.scorer.score_spans(tokens, spans)
        unary = scores[:, :, :1] + proposed.scores[:, :, None]
        return proposal_scores, spans, proposed.mask, torch.cat([unary, scores[:, :, 1:]], dim=2)

    def score(
        self, tokens: Tokens, inputs: GraphInputs, forced: Forced | None = None
    ) -> GraphScores:
        if isinstance(self.senses, RolesetHead):
            hints = self.senses.class_embedding(inputs.word_classes)
            tokens = Tokens(tokens.context + hints, tokens.heads)
        context = tokens.context

        predicate_scores = self.scorer.score_predicates(tokens)
        predicates = prune(
            predicate_scores,
            inputs.may_be_predicate,
            inputs.predicate_room,
            forced.predicates if forced else None,
        )
        if inputs.least_predicate is not None:
            predicates = trim(predicates, predicates.scores.sigmoid() > inputs.least_predicate)
        proposal_scores, spans, span_mask, span_scores = self._score_spans(tokens, inputs, forced)
        arguments = prune(
            span_scores[:, :, 0],
            span_mask,
            inputs.argument_room,
            forced.spans(spans) if forced else None,
        )
        kept = Spans(*(ends.gather(1, arguments.indices) for ends in spans))

        vectors = pick(context, predicates.indices)  # (batch, predicate slots, context_dim)
        sense_scores, senses, class_scores = [], None, None
        if isinstance(self.senses, RolesetHead):
            senses = self.senses(context, predicates.indices, inputs.options, inputs.rolesets)
            sense_scores.append(senses.scores)
            class_scores = self.senses.word_class(vectors).float()
            vectors = vectors + senses.summary
        elif self.senses is not None and inputs.options is not None:
            options = pick(inputs.options, predicates.indices)[..., 0]
            sense_scores.append(self.senses(vectors, options))

        expected = senses.slots if senses else None
        pairs = self.scorer.score_pairs(tokens, predicates.indices, vectors, kept, expected)
        unary = predicates.scores[:, :, None] + arguments.scores[:, None]
        role_scores = [pairs + unary[..., None]]
        if self.second_pass is not None:
            usable = _usable(predicates, arguments, kept)
            corrected, query = self.second_pass(
                context, predicates.indices, vectors, kept, usable, role_scores[0]
            )
            role_scores.append(corrected)
            if senses is not None:
                sense_scores.append(senses.scores + (senses.options @ query[..., None]).squeeze(3))

        return GraphScores(
            context,
            inputs.mask,
            predicate_scores,
            proposal_scores,
            spans,
            span_mask,
            span_scores,
            predicates,
            arguments,
            kept,
            role_scores,
            sense_scores,
            class_scores,
            self.trees(context, inputs.mask) if self.trees else None,
            self.happened(context).squeeze(2).float() if self.happened else None,
            self.names(context, inputs.shapes, inputs.mask) if self.names else None,
            inputs.least_role,
        )


def summarise(scores: GraphScores) -> dict[str, Tensor]:
    """What `decode_graph` reads: little enough to bring from a GPU.

    ``pairs``, (pairs, 4), has the sentence, predicate slot, start and end of each pair in which a
    role beats ``least_role``, and ``pair_scores``, (pairs, roles), their scores.
    """
    predicates, spans = scores.predicates, scores.argument_spans
    role_scores = scores.role_scores[-1]
    offered = _usable(predicates, scores.arguments, spans) & (
        role_scores.amax(3) > scores.least_role
    )
    row, slot, span = offered.nonzero().unbind(1)
    outputs = {
        "predicates": predicates.indices.masked_fill(~predicates.mask, -1),
        "predicate_probabilities": predicates.scores.sigmoid(),
        "pairs": torch.stack([row, slot, spans.first[row, span], spans.last[row, span] + 1], dim=1),
        "pair_scores": role_scores[row, slot, span],
        "word_vectors": scores.context.float(),
    }
    if scores.sense_scores:
        outputs["sense_scores"] = scores.sense_scores[-1].float()
    if scores.class_scores is not None:
        outputs["classes"] = scores.class_scores.argmax(2)
    if scores.tree_scores is not None:
        outputs |= {name: found.argmax(2) for name, found in scores.tree_scores._asdict().items()}
    if scores.happened_scores is not None:
        outputs["happened"] = scores.happened_scores.sigmoid()
    if scores.name_scores is not None:
        outputs["names"] = scores.name_scores.softmax(2)
    return outputs
