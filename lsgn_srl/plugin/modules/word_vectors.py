"""Frozen word vectors as in He et al. 2018: unit length, and zeros for words that have none."""

from typing import Optional

import numpy
import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from allennlp.modules.token_embedders.embedding import EmbeddingsTextFile
from torch import Tensor, nn

from lsgn_srl.io.errors import SrlError


@TokenEmbedder.register("lsgn_word_vectors")
class WordVectors(TokenEmbedder):
    """Frozen vectors, with zeros for unknown words.

    Args:
        embedding_dim: The size of the file's vectors.
        pretrained_file: In GloVe's text format. Only training reads it: the archive has the table.
        vocab_namespace: That of the indexer.
        vector_length: Every vector is scaled to this.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int,
        pretrained_file: Optional[str] = None,
        vocab_namespace: str = "tokens",
        vector_length: float = 1.0,
    ) -> None:
        super().__init__()
        table = torch.zeros(vocab.get_vocab_size(vocab_namespace), embedding_dim)
        if pretrained_file is not None:
            _fill(table, vocab.get_token_to_index_vocabulary(vocab_namespace), pretrained_file)
        table = vector_length * nn.functional.normalize(table, dim=1)
        self.weight = nn.Parameter(table, requires_grad=False)

    def get_output_dim(self) -> int:
        return self.weight.size(1)

    def forward(self, tokens: Tensor) -> Tensor:
        # `allennlp evaluate --extend-vocab` adds words past the table: they get the zero row.
        return nn.functional.embedding(tokens * (tokens < len(self.weight)), self.weight)


def _fill(table: Tensor, rows: dict[str, int], path: str) -> None:
    dim = table.size(1)
    with EmbeddingsTextFile(path) as lines:
        for number, line in enumerate(lines, 2 if lines.num_tokens else 1):
            word, _, rest = line.removeprefix("\ufeff").rstrip().partition(" ")
            if word not in rows:
                continue
            values = rest.split(" ")
            try:
                vector = numpy.array(values, dtype=numpy.float32)
            except ValueError:
                if len(values) > dim:  # GloVe has a few entries of several words, such as ". . ."
                    continue
                raise SrlError(f"{path}:{number}: expected a word and {dim} numbers") from None
            if len(vector) != dim:
                raise SrlError(
                    f"{path}:{number}: {len(vector)} numbers, but embedding_dim is {dim}"
                )
            if not numpy.isfinite(vector).all():
                raise SrlError(f"{path}:{number}: the vector of {word!r} has nan or inf")
            table[rows[word]] = torch.from_numpy(vector)
    if not table.any():
        raise SrlError(f"{path}: no vector for any word of the corpus")
