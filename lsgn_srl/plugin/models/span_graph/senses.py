"""Choosing each predicate's roleset. The choice can change the words and the pairs' scores too."""

from collections.abc import Sequence

from allennlp.common import Registrable
from allennlp.data import Vocabulary
from torch import Tensor, nn

from lsgn_srl.plugin.dataset_readers.example_field import SENSES
from lsgn_srl.plugin.models.base import index_columns, labels_of
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import (
    GraphInputs,
    GraphScores,
    Pairs,
    SenseScores,
    Tokens,
)
from lsgn_srl.plugin.modules.beam import pick
from lsgn_srl.plugin.modules.sense_head import SenseHead


class SenseChooser(nn.Module, Registrable):
    """The paper's: frames have no senses."""

    default_implementation = "none"
    #: The training data's words with their rolesets.
    entries: Sequence[str] = ()
    #: Whether it chooses among all of PropBank's rolesets.
    is_propbank = False
    unseen_bonus = 0.0
    #: The size of the vectors that it hands to the pair scorer and the second pass.
    sense_dim = 0

    def __init__(self) -> None:
        super().__init__()

    def slot_roles(self, roles: Sequence[str]) -> list[list[float]]:
        """For each slot of `Pairs.expected`, 1 for the roles that fill it."""
        return []

    def hinted(self, tokens: Tokens, inputs: GraphInputs) -> Tokens:
        """The words, with whatever the lexicon says of them."""
        return tokens

    def choose(
        self, context: Tensor, pairs: Pairs, inputs: GraphInputs
    ) -> tuple[Pairs, SenseScores | None]:
        """The pairs, told of the choice; and the scores of each predicate's options."""
        return pairs, None

    def loss(self, scores: GraphScores, targets: GraphTargets) -> Tensor | float:
        return 0.0


SenseChooser.register("none")(SenseChooser)


@SenseChooser.register("learned")
class LearnedChooser(SenseHead, SenseChooser):
    """Names each predicate's roleset, among those of the training data."""

    def __init__(self, vocab: Vocabulary, context_dim: int) -> None:
        super().__init__(labels_of(vocab, SENSES), context_dim)
        self.entries = labels_of(vocab, SENSES)

    def choose(
        self, context: Tensor, pairs: Pairs, inputs: GraphInputs
    ) -> tuple[Pairs, SenseScores]:
        assert inputs.options is not None
        options = pick(inputs.options, pairs.positions)[..., 0]
        return pairs, SenseScores([self(pairs.predicates, options)])

    def loss(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        """Over every gold predicate, in the beam or not."""
        context, sentences = scores.words.context, targets.sentences
        frames = [(row, frame) for row, one in enumerate(sentences) for frame in one.frames]
        places = [(row, frame.predicate) for row, frame in frames]
        rows, positions = index_columns(places, 2, context.device)
        words = [sentences[row].words[position] for row, position in places]
        return self.sense_loss(context[rows, positions], words, [frame for _, frame in frames])
