"""Whether each event happened, who did it, and who says so.

It works by word and not by slot of the beam, so a sentence without frames can teach it.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.heads.base import Head, Share
from lsgn_srl.plugin.models.span_graph.tensors import Words
from lsgn_srl.plugin.modules.pointing import nearness, signed_distances
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.columns import UNKNOWN, Cells
from lsgn_srl.structures.own_columns import DOER, SOURCE, STANCE
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.stance import HAPPENED

# Distances have a bias each up to here, on either side.
_REACH = 20
_POINTERS = (DOER, SOURCE)


@Head.register("claims")
class ClaimHead(Head):
    """Gives each frame its `stance`, `doer`, `source` and `happened`.

    It learns from the annotations `claims`, and from frames that have a `stance`. Each column's
    accuracy is a metric, and `accuracy-claims` is the share of words that have all three right.

    Args:
        hidden_dim: The size of its one hidden layer.
        pointer_dim: That of the two vectors whose product scores a doer or a source.
    """

    columns = (STANCE, *_POINTERS)

    def __init__(
        self, context_dim: int, hidden_dim: int = 256, pointer_dim: int = 64, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self._pointer_dim = pointer_dim
        self.hidden = nn.Linear(context_dim, hidden_dim)
        self.sides = nn.Linear(hidden_dim, 2 * len(_POINTERS) * pointer_dim)
        # The stances, and then for each pointer the score of nobody.
        self.labels = nn.Linear(hidden_dim, len(STANCE.labels) + len(_POINTERS))
        self.distance_bias = nn.Embedding(2 * _REACH + 1, len(_POINTERS))
        self.distance_bias.weight.data.copy_(nearness(_REACH))

    def forward(self, words: Words) -> dict[str, Tensor]:
        hidden = self.hidden(words.context).relu()
        sides = self.sides(hidden).float().split(self._pointer_dim, dim=2)
        stances, *nobody = self.labels(hidden).float().split([len(STANCE.labels), 1, 1], dim=2)
        distances = signed_distances(hidden.size(1), _REACH, hidden.device)  # (event, target)
        biases, scores = self.distance_bias(distances), {STANCE.name: stances}
        for number, column in enumerate(_POINTERS):
            as_event, as_target = sides[2 * number], sides[2 * number + 1]
            products = (as_event @ as_target.transpose(1, 2)).float() / self._pointer_dim**0.5
            others = products + biases[..., number]  # (batch, event, target)
            scores[column.name] = torch.where(distances == _REACH, nobody[number], others)
        return scores

    def gold(self, sentence: Sentence) -> Mapping[str, Cells]:
        """Annotations win over what the frames say."""
        found: dict[str, list[Any]] = {c.name: [UNKNOWN] * len(sentence) for c in self.columns}
        stances, doers, sources = found.values()
        for frame in sentence.frames:
            word = frame.predicate
            if frame.claim is not None:
                stances[word], doers[word], sources[word] = frame.stance, frame.doer, frame.source
            elif frame.happened is not None and frame.happened >= 0.5:
                stances[word] = HAPPENED
        for name, cells in super().gold(sentence).items():
            found[name] = [
                a if b == UNKNOWN else b for a, b in zip(found[name], cells, strict=True)
            ]
        return found

    def measure(self, sentence: Sentence, reading: Reading) -> Iterator[Share]:
        yield from super().measure(sentence, reading)
        wanted = zip(*self.gold(sentence).values(), strict=True)
        found = zip(*(reading.columns[column] for column in self.columns), strict=True)
        hits = [one == two for one, two in zip(wanted, found, strict=True) if UNKNOWN not in one]
        yield Share("accuracy-claims", sum(hits), len(hits))
