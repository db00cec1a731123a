"""What a head need not write: its targets, its loss and its metric follow from its columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy
import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.entropies import binary_entropy, entropy
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import IMPOSSIBLE, GraphScores, Words
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.columns import (
    LABEL,
    ORIGINS,
    POINTER,
    PROBABILITY,
    UNKNOWN,
    Cells,
    Column,
    followed,
)
from lsgn_srl.structures.lesson import IGNORED
from lsgn_srl.structures.reading import Reading


class Share(NamedTuple):
    """One sentence's part of a metric, which is the sum of ``right`` over that of ``total``."""

    metric: str
    right: float
    total: float


def _numbers(column: Column, cells: Cells, labels: Mapping[Any, int]) -> list[Any]:
    """``None`` for a cell that is not of the column's kind."""
    if column.kind == LABEL:
        return [labels.get(cell) for cell in cells]
    if column.kind == POINTER:
        own = (word if cell is None else cell for word, cell in enumerate(cells))
        length = len(cells)
        return [c if type(c) is int and 0 <= c < length else labels.get(c) for c in own]
    return [c if isinstance(c, int | float) and 0 <= c <= 1 else labels.get(c) for c in cells]


def _refusal(column: Column, cell: object) -> str:
    kinds = {
        LABEL: f"one of {', '.join(map(repr, column.labels))}",
        POINTER: "the index of a word, or null",
        PROBABILITY: "a number from 0 to 1",
    }
    return f'a cell of "{column.name}" is {kinds[column.kind]}, or "{UNKNOWN}"; not {cell!r}'


class Head(nn.Module, Registrable):
    """Says something of each word. Set `columns`, and write `forward`.

    It learns from the annotations of the same names, and each column's accuracy is its metric.
    The model can give the constructor `context_dim` and `vocab`.

    Args:
        weight: What its loss is multiplied by.
    """

    columns: Sequence[Column] = ()

    def __init__(self, weight: float = 1.0) -> None:
        super().__init__()
        self.loss_weight = weight

    def forward(self, words: Words) -> dict[str, Tensor]:
        """The scores of each column, by its name."""
        raise NotImplementedError

    def scores(self, words: Words) -> dict[str, Tensor]:
        """`forward`, in full precision, and with no pointer to padding."""
        found, scores = self(words) if self.columns else {}, {}
        for column in self.columns:
            if column.name not in found:
                raise ConfigurationError(f"{type(self).__name__} gives no {column.name!r}")
            logits = found[column.name].float()
            is_pointer = column.kind == POINTER
            scores[column.name] = (
                logits.masked_fill(~words.mask[:, None], IMPOSSIBLE) if is_pointer else logits
            )
        return scores

    def gold(self, sentence: Sentence) -> Mapping[str, Cells]:
        """The right cells of those columns for which the sentence has any."""
        given, origins = sentence.columns, sentence.columns.get(ORIGINS)
        return {
            c.name: followed(given[c.name], origins) if c.kind == POINTER else given[c.name]
            for c in self.columns
            if c.name in given
        }

    def targets(self, sentences: Sequence[Sentence], device: torch.device) -> dict[str, Tensor]:
        """`gold` as numbers, with `IGNORED` for what is not known. Shape: (batch, length)"""
        golds, found = [*map(self.gold, sentences)], {}
        for column in self.columns:
            labels = {label: n for n, label in enumerate(column.labels)} | {UNKNOWN: IGNORED}
            kind = numpy.float32 if column.kind == PROBABILITY else numpy.int64
            table = numpy.full((len(sentences), max(map(len, sentences))), IGNORED, kind)
            for row, gold in enumerate(golds):
                if (cells := gold.get(column.name)) is not None:
                    numbers = _numbers(column, cells, labels)
                    if None in numbers:
                        raise sentences[row].error(_refusal(column, cells[numbers.index(None)]))
                    table[row, : len(numbers)] = numbers
            found[column.name] = torch.from_numpy(table).to(device, non_blocking=True)
        return found

    def column_losses(self, scores: GraphScores, targets: GraphTargets) -> dict[str, Tensor]:
        mask, losses = scores.words.mask, {}
        gold = self.targets(targets.sentences, mask.device)
        for column in self.columns:
            logits, wanted = scores.columns[column.name], gold[column.name]
            if column.kind == PROBABILITY:
                losses[column.name] = binary_entropy(logits, wanted.clamp(min=0), wanted != IGNORED)
            else:
                losses[column.name] = entropy(logits, wanted, mask)
        return losses

    def loss(self, scores: GraphScores, targets: GraphTargets) -> Tensor:
        """A sum over the batch."""
        return torch.stack([*self.column_losses(scores, targets).values()]).sum()

    def measure(self, sentence: Sentence, reading: Reading) -> Iterator[Share]:
        """A probability is right if it lies on the same side of a half."""
        gold = self.gold(sentence)
        for column in (column for column in self.columns if column.name in gold):
            cells = zip(gold[column.name], reading.columns[column], strict=True)
            known = [(wanted, found) for wanted, found in cells if wanted != UNKNOWN]
            if column.kind == PROBABILITY:
                known = [(wanted >= 0.5, found >= 0.5) for wanted, found in known]
            right = sum(wanted == found for wanted, found in known)
            yield Share(f"accuracy-{column.name}", right, len(known))
