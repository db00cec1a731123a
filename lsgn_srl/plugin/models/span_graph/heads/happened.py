"""The probability that a verb's event happened, without the other stances of `claims`."""

from collections.abc import Mapping
from typing import Any

from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.heads.base import Head
from lsgn_srl.plugin.models.span_graph.tensors import Words
from lsgn_srl.structures import Sentence, trees
from lsgn_srl.structures.columns import UNKNOWN, Cells
from lsgn_srl.structures.own_columns import HAPPENED

_DIM = 64


@Head.register("happened")
class HappenedHead(Head):
    """Gives each verb its `happened`, from the ratings in a treebank or in a corpus's frames."""

    columns = (HAPPENED,)

    def __init__(self, context_dim: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # Archives know these layers by their numbers.
        self.add_module("0", nn.Linear(context_dim, _DIM))
        self.add_module("2", nn.Linear(_DIM, 1))

    def forward(self, words: Words) -> dict[str, Tensor]:
        hidden, output = self.children()
        return {HAPPENED.name: output(hidden(words.context).relu()).squeeze(2)}

    def gold(self, sentence: Sentence) -> Mapping[str, Cells]:
        known = trees.chances(sentence)
        return {HAPPENED.name: [known.get(word, UNKNOWN) for word in range(len(sentence))]}
