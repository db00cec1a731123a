"""The span graph's losses. Each is summed over the batch, as in the authors' code."""

from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from lsgn_srl.plugin.models.span_graph.network import GraphScores, every_span
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.modules.span_proposer import ARGUMENT, CONSTITUENT
from lsgn_srl.plugin.modules.span_scorer import Spans
from lsgn_srl.structures.lesson import IGNORED


def _entropy(logits: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    labels = labels.masked_fill(~mask, IGNORED).flatten()
    return cross_entropy(logits.flatten(0, -2), labels, ignore_index=IGNORED, reduction="sum")


def _binary_entropy(logits: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, gold.float(), mask.float(), reduction="sum")


def _mean(losses: Sequence[Tensor]) -> Tensor:
    """Each pass of the network has an equal share."""
    return sum(losses[1:], losses[0]) / len(losses)


def role_loss(scores: GraphScores, targets: GraphTargets) -> Tensor:
    """Equation 4, over the pairs in the beams. The null label scores 0.

    Where a teacher gave its probabilities, they take the place of the one right label.
    """
    predicates, spans = scores.predicates, scores.argument_spans
    is_judged = predicates.mask & targets.is_judged.gather(1, predicates.indices)
    in_beams = is_judged[:, :, None] & scores.arguments.mask[:, None]
    wanted = targets.roles(predicates.indices, spans)[in_beams]  # (pairs,)
    shares = targets.role_shares[wanted]  # (pairs, 1 + roles)
    logits = (pad(found[in_beams].float(), (1, 0)) for found in scores.role_scores)
    return _mean([-(shares * found.log_softmax(1)).sum() for found in logits])


def _argument_loss(logits: Tensor, spans: Spans, exists: Tensor, targets: GraphTargets) -> Tensor:
    """Beside a word whose frame is unknown, any span may be an argument."""
    gold = targets.is_argument(spans)
    return _binary_entropy(logits, gold, exists & (gold | targets.is_judged.all(1, keepdim=True)))


def span_loss(scores: GraphScores, targets: GraphTargets) -> Tensor:
    """Whether each scored span is an argument of any predicate."""
    return _argument_loss(scores.span_scores[:, :, 0], scores.spans, scores.span_mask, targets)


def predicate_loss(scores: GraphScores, targets: GraphTargets) -> Tensor:
    is_judged = scores.token_mask & targets.is_judged
    return _binary_entropy(scores.predicate_scores, targets.is_predicate, is_judged)


def proposal_loss(scores: GraphScores, targets: GraphTargets) -> Tensor:
    """Whether each span of any width is an argument, by the proposer's score."""
    assert scores.proposal_scores is not None
    logits = scores.proposal_scores[:, ARGUMENT].flatten(1)
    return _argument_loss(logits, *every_span(scores.token_mask), targets)


def syntax_loss(scores: GraphScores, targets: GraphTargets, categories: Sequence[str]) -> Tensor:
    """Each scored span's category, and for the proposer whether each span is a constituent."""
    if scores.proposal_scores is None:
        [labels] = targets.categories(categories, [scores.spans])
        return _entropy(scores.span_scores[:, :, 1:], labels, scores.span_mask)
    every, exists = every_span(scores.token_mask)
    labels, of_every = targets.categories(categories, [scores.spans, every])
    logits = scores.proposal_scores[:, CONSTITUENT].flatten(1)
    brackets = _binary_entropy(logits, of_every > 0, exists & (of_every != IGNORED))
    return _entropy(scores.span_scores[:, :, 1:], labels, scores.span_mask) + brackets


def roleset_loss(scores: GraphScores, targets: GraphTargets) -> Tensor:
    """The roleset and the word class of the gold predicates in the beam."""
    assert scores.class_scores is not None
    indices, mask = scores.predicates.indices, scores.predicates.mask
    senses, classes = targets.senses().gather(1, indices), targets.word_classes().gather(1, indices)
    sense_loss = _mean([_entropy(found, senses, mask) for found in scores.sense_scores])
    return sense_loss + _entropy(scores.class_scores, classes, mask)


def tree_loss(scores: GraphScores, targets: GraphTargets) -> Tensor:
    """Each word's parent, and at half the weight its relation and its tag."""
    assert scores.tree_scores is not None
    parents, relations, tags = (
        _entropy(logits, labels, scores.token_mask)
        for logits, labels in zip(scores.tree_scores, targets.trees(), strict=True)
    )
    return parents + (relations + tags) / 2


def happened_loss(scores: GraphScores, targets: GraphTargets) -> Tensor:
    assert scores.happened_scores is not None
    chances = targets.chances()
    return _binary_entropy(scores.happened_scores, chances.clamp(min=0), chances != IGNORED)


def name_loss(scores: GraphScores, targets: GraphTargets) -> Tensor:
    assert scores.name_scores is not None
    return _entropy(scores.name_scores, targets.names(), scores.token_mask)


def imitation_loss(scores: GraphScores, targets: GraphTargets, projection: nn.Linear) -> Tensor:
    """The squared error in guessing a teacher's word vectors, as a mean over their dimensions.

    Each dimension is standardised over the batch, since a few would otherwise dwarf the rest.
    """
    is_taught, wanted = targets.teacher_vectors(projection.out_features)
    centred = wanted - wanted.mean(0)
    standardised = centred / (centred.square().mean(0) + 1e-8).sqrt()
    return (projection(scores.context[is_taught]).float() - standardised).square().mean(1).sum()
