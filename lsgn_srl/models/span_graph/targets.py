"""A batch's gold frames as tensors for the span graph's loss."""

from collections.abc import Sequence

import torch
from torch import Tensor

from lsgn_srl.models.base import index_columns
from lsgn_srl.modules.beam import Beam
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.syntax import constituents


class SpanTargets:
    """Spans wider than ``max_width`` and unknown roles give no loss, but still count as missed."""

    def __init__(
        self, examples: Sequence[Example], span_keys: Tensor, roles: Sequence[str], max_width: int
    ) -> None:
        self._examples, self._span_keys, self._max_width = examples, span_keys, max_width
        device = span_keys.device
        label_of = {role: label for label, role in enumerate(roles, 1)}
        frames = [(row, f) for row, example in enumerate(examples) for f in example.sentence.frames]
        # Of two roles on one span, the inner one is kept.
        edges = {
            (row, frame.predicate, argument.start, argument.end): label_of[argument.role]
            for row, frame in frames
            for argument in frame.arguments
            if argument.end - argument.start <= max_width and argument.role in label_of
        }
        self._row, self._predicate, start, end, self._label = index_columns(
            [(*edge, label) for edge, label in edges.items()], 5, device
        )
        self._span = self._span_index(start, end)

        #: Shape: (batch, spans)
        self.is_argument = span_keys.new_zeros((len(examples), len(span_keys)), dtype=torch.bool)
        self.is_argument[self._row, self._span] = True
        #: Shape: (batch, length)
        self.is_predicate = self.is_argument.new_zeros((len(examples), max(map(len, examples))))
        row, predicate = index_columns([(row, f.predicate) for row, f in frames], 2, device)
        self.is_predicate[row, predicate] = True

    def _span_index(self, start: Tensor, end: Tensor) -> Tensor:
        return torch.searchsorted(self._span_keys, start * self._max_width + end - start - 1)

    def labels(self, predicates: Beam, arguments: Beam) -> Tensor:
        """Each pair's role, counted from 1. Shape: (batch, predicate slots, argument slots)"""
        predicate = predicates.slots_of(self.is_predicate.size(1))[self._row, self._predicate]
        argument = arguments.slots_of(self.is_argument.size(1))[self._row, self._span]
        # The extra slot on each side takes the edges that were pruned.
        batch, slots = predicates.indices.shape
        labels = self._label.new_zeros(batch, slots + 1, arguments.indices.size(1) + 1)
        labels[self._row, predicate, argument] = self._label
        return labels[:, :-1, :-1]

    def categories(self, names: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Each span's syntactic category, counted from 1, and which sentences have a tree."""
        label_of = {name: label for label, name in enumerate(names, 1)}
        trees = [constituents(example.sentence) or {} for example in self._examples]
        found = [
            (row, start, end, label_of.get(name, 0))
            for row, tree in enumerate(trees)
            for (start, end), name in tree.items()
            if end - start <= self._max_width
        ]
        row, start, end, label = index_columns(found, 4, self._label.device)
        labels = torch.zeros_like(self.is_argument, dtype=torch.long)
        labels[row, self._span_index(start, end)] = label
        return labels, torch.tensor([bool(tree) for tree in trees], device=labels.device)
