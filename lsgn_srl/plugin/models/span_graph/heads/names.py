"""BIO tags for names, from each word's vector and capitals and those of its two neighbours."""

from collections.abc import Iterator, Mapping
from typing import Any

from torch import Tensor, nn

from lsgn_srl.decoding.names import SHAPES
from lsgn_srl.plugin.models.span_graph.heads.base import Head, Share
from lsgn_srl.plugin.models.span_graph.tensors import Words
from lsgn_srl.structures import Sentence, names
from lsgn_srl.structures.columns import Cells
from lsgn_srl.structures.own_columns import NAMES
from lsgn_srl.structures.reading import Reading

_DIM = 64


@Head.register("names")
class NameHead(Head):
    """Gives each sentence its `names`. `f1-measure-names` counts exact spans and kinds."""

    columns = (NAMES,)

    def __init__(self, context_dim: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.projection = nn.Linear(context_dim, _DIM)
        self.shape_embedding = nn.Embedding(SHAPES, _DIM)
        nn.init.normal_(self.shape_embedding.weight, std=0.5)
        self.neighbours = nn.Conv1d(_DIM, _DIM, kernel_size=3, padding=1)
        self.labels = nn.Linear(_DIM, len(NAMES.labels))

    def forward(self, words: Words) -> dict[str, Tensor]:
        own = (self.projection(words.context) + self.shape_embedding(words.shapes)).relu()
        own = own * words.mask[:, :, None]  # (batch, length, dim)
        mixed = self.neighbours(own.transpose(1, 2)).transpose(1, 2).relu()
        return {NAMES.name: self.labels(own + mixed)}

    def gold(self, sentence: Sentence) -> Mapping[str, Cells]:
        if sentence.names is None:
            return {}
        return {NAMES.name: names.to_tags(sentence.names, len(sentence))}

    def measure(self, sentence: Sentence, reading: Reading) -> Iterator[Share]:
        if sentence.names is not None:
            wanted, found = set(sentence.names), set(reading.names or ())
            yield Share("f1-measure-names", 2 * len(wanted & found), len(wanted) + len(found))
