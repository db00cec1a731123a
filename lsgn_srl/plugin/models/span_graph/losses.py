"""The losses on a span graph's frames. Each is summed over the batch, as in the authors' code."""

from collections.abc import Sequence
from typing import Any

from allennlp.common import Registrable
from allennlp.data import Vocabulary
from torch import Tensor, nn
from torch.nn.functional import pad

from lsgn_srl.plugin.dataset_readers.example_field import CATEGORIES
from lsgn_srl.plugin.models.base import labels_of
from lsgn_srl.plugin.models.span_graph.entropies import (
    argument_entropy,
    binary_entropy,
    entropy,
    mean_of_passes,
)
from lsgn_srl.plugin.models.span_graph.proposers import CONSTITUENT
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import GraphScores, every_span
from lsgn_srl.structures.lesson import IGNORED


class Loss(nn.Module, Registrable):
    """One term of a span graph's loss. Write `forward`.

    The model can give the constructor `vocab` and `gold_predicates`.

    Args:
        weight: What the term is multiplied by.
    """

    default_implementation = "pairs"
    #: Those for which it needs a further score of each span.
    categories: Sequence[str] = ()
    #: Whether it makes a predicate's unary score that of a probability.
    scores_predicates = False

    def __init__(self, weight: float = 1.0) -> None:
        super().__init__()
        self.loss_weight = weight

    def forward(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        """A sum over the batch."""
        raise NotImplementedError


@Loss.register("pairs")
class PairLoss(Loss):
    """Equation 4, over the pairs in the beams. The null label scores 0.

    Where a teacher gave its probabilities, they take the place of the one right label.
    """

    def forward(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        in_beams = targets.judged_pairs(scores)
        shares = targets.role_shares(scores, in_beams)  # (pairs, 1 + roles)
        logits = (pad(found[in_beams].float(), (1, 0)) for found in scores.role_scores)
        return mean_of_passes([-(shares * found.log_softmax(1)).sum() for found in logits])


@Loss.register("unary")
class UnaryLoss(Loss):
    """Trains the unary scores directly: is this span an argument, and this word a predicate?

    A predicate's score is then a probability, and predicates without arguments can be found.
    """

    scores_predicates = True

    def __init__(self, gold_predicates: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._finds_predicates = not gold_predicates

    def forward(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        spans, mask, span_scores, _ = scores.candidates
        loss = argument_entropy(span_scores[:, :, 0], spans, mask, targets)
        if not self._finds_predicates:
            return loss
        is_judged = scores.words.mask & targets.is_judged
        return loss + binary_entropy(scores.predicate_scores, targets.is_predicate, is_judged)


@Loss.register("syntax")
class SyntaxLoss(Loss):
    """Learns each scored span's category, from the sentences that have a constituency tree.

    A proposer also learns whether each span is a constituent.
    """

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.categories = labels_of(vocab, CATEGORIES)

    def forward(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        spans, mask, span_scores, proposal_scores = scores.candidates
        if not self.categories:
            return span_scores.new_zeros(())
        if proposal_scores is None:
            [labels] = targets.categories(self.categories, [spans])
            return entropy(span_scores[:, :, 1:], labels, mask)
        every, exists = every_span(scores.words.mask)
        labels, of_every = targets.categories(self.categories, [spans, every])
        logits = proposal_scores[:, CONSTITUENT].flatten(1)
        brackets = binary_entropy(logits, of_every > 0, exists & (of_every != IGNORED))
        return entropy(span_scores[:, :, 1:], labels, mask) + brackets
