"""A batch's gold frames as tensors for the span graph's losses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from lsgn_srl.decoding.span_graph.inputs import GraphSettings
from lsgn_srl.plugin.models.base import index_columns
from lsgn_srl.plugin.models.span_graph.tensors import GraphScores, Spans
from lsgn_srl.structures import Argument, Frame, lesson, roles
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.lesson import IGNORED, Lesson


def _particles(frame: Frame) -> Iterator[Argument]:
    """The verb's pieces, less the predicate's own token."""
    for piece in frame.verb:
        before = piece.start, min(piece.end, frame.predicate)
        after = max(piece.start, frame.predicate + 1), piece.end
        yield from (Argument(roles.PARTICLE, a, b) for a, b in (before, after) if a < b)


class _Table:
    """Labels under keys of several indices, looked up many at a time. An absent key gives 0."""

    def __init__(
        self, labels: Mapping[tuple[int, ...], int], base: int, device: torch.device
    ) -> None:
        self._base = base
        # The last key is larger than any that is asked for, so every search lands on a key.
        entries = [*sorted((self._key(k), label) for k, label in labels.items()), (2**62, 0)]
        self._keys, self._labels = index_columns(entries, 2, device).contiguous()

    def _key(self, indices: Sequence[Any]) -> Any:
        key = 0
        for index in indices:
            key = key * self._base + index
        return key

    def __getitem__(self, indices: Sequence[Tensor]) -> Tensor:
        keys = self._key(indices)
        places = torch.searchsorted(self._keys, keys)
        return self._labels[places] * (self._keys[places] == keys)


class GraphTargets:
    """Spans that the model cannot reach and unknown roles give no loss, but count as missed."""

    def __init__(
        self, examples: Sequence[Example], settings: GraphSettings, device: torch.device
    ) -> None:
        self.sentences = [example.sentence for example in examples]
        self._lessons = [example.lesson or Lesson.of(example.sentence) for example in examples]
        self._settings, self._device = settings, device
        self._length = max(map(len, examples))
        self._rows = torch.arange(len(examples), device=device)[:, None]
        self._frames = [(row, f) for row, s in enumerate(self.sentences) for f in s.frames]
        label_of = {role: label for label, role in enumerate(settings.roles, 1)}
        # Of two roles on one span, the inner one is kept.
        edges = {
            (row, frame.predicate, piece.start, piece.end - 1): label_of[piece.role]
            for row, frame in self._frames
            for piece in (*frame.arguments, *_particles(frame))
            if piece.role in label_of
        }
        self._arguments = self._table({(row, first, last): 1 for row, _, first, last in edges})
        self._gold_edges = edges
        edges, shares = self._with_taught_pairs(edges, label_of)
        self._edges = self._table(edges)
        # The probability of no role and of each role, for each label in `_edges`. Its first rows
        # are sure of one label each. Shape: (1 + roles + taught pairs, 1 + roles)
        self._shares = torch.from_numpy(shares).to(device)
        #: Shape: (batch, length)
        self.is_predicate = self._by_predicate([1] * len(self._frames)) > 0
        # Shape: (`lesson.ROWS`, batch, length)
        self._labels = self._padded([one.labels for one in self._lessons]).transpose(0, 1)
        #: Whether the corpus says what frame a word has, if any. Shape: (batch, length)
        self.is_judged = (self._labels[lesson.UNFRAMED] != 1) | self.is_predicate

    def _with_taught_pairs(
        self, edges: Mapping[tuple[int, int, int, int], int], label_of: Mapping[str, int]
    ) -> tuple[dict[tuple[int, int, int, int], int], NDArray[numpy.float32]]:
        taught = [(row, pair) for row, one in enumerate(self._lessons) for pair in one.pairs]
        labels, joined = 1 + len(label_of), dict(edges)
        shares = numpy.eye(labels + len(taught), labels, dtype=numpy.float32)
        for number, (row, (predicate, start, end, probabilities)) in enumerate(taught, labels):
            joined[row, predicate, start, end - 1] = number
            for role in probabilities.keys() & label_of.keys():
                shares[number, label_of[role]] = probabilities[role]
        shares[labels:, 0] = (1 - shares[labels:].sum(1)).clip(min=0)
        return joined, shares

    def _table(self, labels: Mapping[Any, int]) -> _Table:
        return _Table(labels, self._length, self._device)

    def _by_predicate(self, labels: Sequence[int]) -> Tensor:
        """One label a frame, laid out as (batch, length)."""
        table = torch.full((len(self.sentences), self._length), IGNORED)
        places = [(row, frame.predicate) for row, frame in self._frames]
        rows, positions = index_columns(places, 2, table.device)
        table[rows, positions] = torch.tensor(labels, dtype=torch.long)
        return table.to(self._device)

    def is_argument(self, spans: Spans) -> Tensor:
        """Shape: (batch, spans)"""
        return self._arguments[self._rows, spans.first, spans.last] > 0

    def judged_pairs(self, scores: GraphScores) -> Tensor:
        """The pairs in the beams whose right label is known. Shape: (batch, predicates, spans)"""
        is_judged = scores.predicates.mask & self.is_judged.gather(1, scores.predicates.indices)
        return is_judged[:, :, None] & scores.arguments.mask[:, None]

    def _of_pairs(self, table: _Table, scores: GraphScores) -> Tensor:
        positions, (first, last) = scores.pairs.positions, scores.pairs.spans
        return table[self._rows[:, None], positions[:, :, None], first[:, None], last[:, None]]

    def roles(self, scores: GraphScores) -> Tensor:
        """Each pair's role, counted from 1, or 0 for none. Shape: (batch, predicates, spans)"""
        return self._of_pairs(self._table(self._gold_edges), scores)

    def role_shares(self, scores: GraphScores, chosen: Tensor) -> Tensor:
        """`roles` as probabilities, or a teacher's. Shape: (chosen pairs, 1 + roles)"""
        return self._shares[self._of_pairs(self._edges, scores)[chosen]]

    def categories(self, known: Sequence[str], several: Sequence[Spans]) -> list[Tensor]:
        """For each set of spans, their syntactic categories counted from 1: (batch, spans)."""
        label_of = {name: label for label, name in enumerate(known, 1)}
        parses = [one.constituents for one in self._lessons]
        table = self._table(
            {
                (row, start, end - 1): label_of.get(name, 0)
                for row, parse in enumerate(parses)
                for (start, end), name in parse.items()
            }
        )
        unparsed = torch.tensor([[not parse] for parse in parses], device=self._device)
        return [table[self._rows, s.first, s.last].masked_fill(unparsed, IGNORED) for s in several]

    def senses(self) -> Tensor:
        """The place of each predicate's roleset among its options. Shape: (batch, length)"""
        assert self._settings.senses is not None
        labels = []
        for row, frame in self._frames:
            options = self._settings.senses.names(self.sentences[row].words, frame.predicate)
            labels.append(options.index(frame.roleset) if frame.roleset in options else IGNORED)
        return self._by_predicate(labels)

    def _padded(self, arrays: Sequence[NDArray[Any]]) -> Tensor:
        """From (..., words) for each sentence to (batch, ..., length)."""
        shape = len(arrays), *arrays[0].shape[:-1], self._length
        table = numpy.full(shape, IGNORED, arrays[0].dtype)
        for row, array in enumerate(arrays):
            table[row, ..., : array.shape[-1]] = array
        return torch.from_numpy(table).to(self._device)

    def word_classes(self) -> Tensor:
        """Shape: (batch, length)"""
        return self._labels[lesson.WORD_CLASS]

    def teacher_vectors(self, dim: int) -> tuple[Tensor, Tensor]:
        """Which words have a teacher's vector, (batch, length), and its direction, (words, dim)."""
        rows = [numpy.zeros((0, dim), numpy.int8)]
        for sentence, one in zip(self.sentences, self._lessons, strict=True):
            if one.vectors is not None and one.vectors.shape[1] != dim:
                raise sentence.error(f'its "vectors" are not of the teacher_dim, {dim}')
            rows.append(rows[0] if one.vectors is None else one.vectors)
        counts = torch.tensor([len(own) for own in rows[1:]])
        mask = (torch.arange(self._length) < counts[:, None]).to(self._device)
        found = torch.from_numpy(numpy.concatenate(rows)).to(self._device).float()
        return mask, found / found.norm(dim=1, keepdim=True).clamp(min=1)
