"""Learning from a teacher's word vectors. It says nothing of a word, so an export leaves it out."""

from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.heads.base import Head
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import GraphScores


@Head.register("imitation")
class ImitationHead(nn.Linear, Head):  # type: ignore[misc]
    """Learns to guess the word vectors that `lsgn-srl teach` saves.

    Args:
        teacher_dim: Their size.
    """

    def __init__(self, context_dim: int, teacher_dim: int = 768, weight: float = 1.0) -> None:
        super().__init__(context_dim, teacher_dim)
        self.loss_weight = weight

    def loss(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        """The squared error, as a mean over the dimensions.

        Each dimension is standardised over the batch, since a few would otherwise dwarf the rest.
        """
        is_taught, wanted = targets.teacher_vectors(self.out_features)
        centred = wanted - wanted.mean(0)
        standardised = centred / (centred.square().mean(0) + 1e-8).sqrt()
        guessed = self(scores.words.context[is_taught]).float()
        return (guessed - standardised).square().mean(1).sum()
