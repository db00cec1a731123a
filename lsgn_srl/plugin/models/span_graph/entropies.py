"""The sums that the parts' losses are made of."""

from collections.abc import Sequence

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import Spans
from lsgn_srl.structures.lesson import IGNORED


def entropy(logits: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    labels = labels.masked_fill(~mask, IGNORED).flatten()
    return cross_entropy(logits.flatten(0, -2), labels, ignore_index=IGNORED, reduction="sum")


def binary_entropy(logits: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, gold.float(), mask.float(), reduction="sum")


def mean_of_passes(losses: Sequence[Tensor]) -> Tensor:
    """Each pass of the network has an equal share."""
    return sum(losses[1:], losses[0]) / len(losses)


def argument_entropy(logits: Tensor, spans: Spans, exists: Tensor, targets: GraphTargets) -> Tensor:
    """Beside a word whose frame is unknown, any span may be an argument."""
    gold = targets.is_argument(spans)
    return binary_entropy(logits, gold, exists & (gold | targets.is_judged.all(1, keepdim=True)))
