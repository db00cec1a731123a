"""BIO tags for names, from each word's vector and capitals and those of its two neighbours."""

from torch import Tensor, nn

from lsgn_srl.decoding.names import SHAPES
from lsgn_srl.structures.names import KINDS

_DIM = 64


class NameTagger(nn.Module):
    def __init__(self, context_dim: int) -> None:
        super().__init__()
        self.projection = nn.Linear(context_dim, _DIM)
        self.shape_embedding = nn.Embedding(SHAPES, _DIM)
        nn.init.normal_(self.shape_embedding.weight, std=0.5)
        self.neighbours = nn.Conv1d(_DIM, _DIM, kernel_size=3, padding=1)
        self.labels = nn.Linear(_DIM, 1 + 2 * len(KINDS))

    def forward(self, context: Tensor, shapes: Tensor, mask: Tensor) -> Tensor:
        """From (batch, length, dim) and two of (batch, length) to (batch, length, labels)."""
        words = (self.projection(context) + self.shape_embedding(shapes)).relu() * mask[:, :, None]
        mixed = self.neighbours(words.transpose(1, 2)).transpose(1, 2).relu()
        return self.labels(words + mixed).float()
