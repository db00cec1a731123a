"""A batch's gold frames as tensors for the span graph's losses."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from lsgn_srl.decoding.span_graph.inputs import GraphSettings
from lsgn_srl.plugin.models.base import index_columns
from lsgn_srl.plugin.modules.span_scorer import Spans
from lsgn_srl.structures import Argument, Frame, names, pairs, roles, trees, vectors
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.syntax import WORD_CLASSES, constituents, predicate_class

#: The label of what gives no loss.
IGNORED = -100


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
        self._sentences = [example.sentence for example in examples]
        self._settings, self._device = settings, device
        self._length = max(map(len, examples))
        self._rows = torch.arange(len(examples), device=device)[:, None]
        self._frames = [(row, f) for row, s in enumerate(self._sentences) for f in s.frames]
        label_of = {role: label for label, role in enumerate(settings.roles, 1)}
        # Of two roles on one span, the inner one is kept.
        edges = {
            (row, frame.predicate, piece.start, piece.end - 1): label_of[piece.role]
            for row, frame in self._frames
            for piece in (*frame.arguments, *_particles(frame))
            if piece.role in label_of
        }
        self._arguments = self._table({(row, first, last): 1 for row, _, first, last in edges})
        edges, shares = self._with_taught_pairs(edges, label_of)
        self._edges = self._table(edges)
        #: The probability of no role and of each role, for what `roles` gives. Its first rows are
        #: sure of one label each. Shape: (1 + roles + taught pairs, 1 + roles)
        self.role_shares = torch.from_numpy(shares).to(device)
        #: Shape: (batch, length)
        self.is_predicate = self._by_predicate([1] * len(self._frames)) > 0
        unframed = self._by_word(
            [[c == trees.YES for c in s.layers.get(trees.UNFRAMED, ())] for s in self._sentences]
        )
        #: Whether the corpus says what frame a word has, if any. Shape: (batch, length)
        self.is_judged = (unframed != 1) | self.is_predicate

    def _with_taught_pairs(
        self, edges: Mapping[tuple[int, int, int, int], int], label_of: Mapping[str, int]
    ) -> tuple[dict[tuple[int, int, int, int], int], NDArray[numpy.float32]]:
        taught = [
            (row, pair)
            for row, sentence in enumerate(self._sentences)
            for pair in pairs.from_cells(sentence.layers.get(pairs.LAYER, ()))
        ]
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
        table = torch.full((len(self._sentences), self._length), IGNORED)
        places = [(row, frame.predicate) for row, frame in self._frames]
        rows, positions = index_columns(places, 2, table.device)
        table[rows, positions] = torch.tensor(labels, dtype=torch.long)
        return table.to(self._device)

    def is_argument(self, spans: Spans) -> Tensor:
        """Shape: (batch, spans)"""
        return self._arguments[self._rows, spans.first, spans.last] > 0

    def roles(self, predicates: Tensor, spans: Spans) -> Tensor:
        """Each pair's row of ``role_shares``. Shape: (batch, predicates, spans)"""
        first, last = spans.first[:, None], spans.last[:, None]
        return self._edges[self._rows[:, None], predicates[:, :, None], first, last]

    def categories(self, known: Sequence[str], several: Sequence[Spans]) -> list[Tensor]:
        """For each set of spans, their syntactic categories counted from 1: (batch, spans)."""
        label_of = {name: label for label, name in enumerate(known, 1)}
        parses = [constituents(sentence) or {} for sentence in self._sentences]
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
            options = self._settings.senses.names(self._sentences[row].words, frame.predicate)
            labels.append(options.index(frame.roleset) if frame.roleset in options else IGNORED)
        return self._by_predicate(labels)

    def _by_word(self, rows: Sequence[Sequence[float]]) -> Tensor:
        """One label a word, or none for a whole sentence. Shape: (batch, length)"""
        filled = [[*row, *[IGNORED] * (self._length - len(row))] for row in rows]
        return torch.tensor(filled, device=self._device)

    def _numbered(self, layer: str, known: Sequence[str]) -> Tensor:
        layers = (sentence.layers.get(layer, ()) for sentence in self._sentences)
        return self._by_word([[trees.label_number(c, known) for c in cells] for cells in layers])

    def trees(self) -> tuple[Tensor, Tensor, Tensor]:
        """Each word's parent, which for a root is itself, its relation and its tag."""
        parents = [
            [word if parent < 0 else parent for word, parent in enumerate(found or ())]
            for found in map(trees.parents_of, self._sentences)
        ]
        relations = self._numbered(trees.RELATIONS, trees.RELATION_NAMES)
        return self._by_word(parents), relations, self._numbered(trees.TAGS, trees.TAG_NAMES)

    def chances(self) -> Tensor:
        """That each word's event happened. Shape: (batch, length)"""
        known = map(trees.chances, self._sentences)
        rows = [[found.get(word, IGNORED) for word in range(self._length)] for found in known]
        return self._by_word(rows).float()

    def names(self) -> Tensor:
        """Shape: (batch, length)"""
        return self._by_word(
            [[] if s.names is None else names.to_labels(s.names, len(s)) for s in self._sentences]
        )

    def teacher_vectors(self, dim: int) -> tuple[Tensor, Tensor]:
        """Which words have a teacher's vector, (batch, length), and those vectors, (words, dim)."""
        taught = [vectors.LAYER in sentence.layers for sentence in self._sentences]
        rows = [torch.zeros(0, dim)]
        for sentence in compress(self._sentences, taught):
            try:
                found = vectors.from_cells(sentence.layers[vectors.LAYER])
                rows.append(torch.from_numpy(found.reshape(len(sentence), dim)))
            except ValueError:
                message = f'its "{vectors.LAYER}" are not of the teacher_dim, {dim}'
                raise sentence.error(message) from None
        counts = torch.tensor([len(s) for s in self._sentences]) * torch.tensor(taught)
        mask = torch.arange(self._length) < counts[:, None]
        return mask.to(self._device), torch.cat(rows).to(self._device)

    def word_classes(self) -> Tensor:
        """Shape: (batch, length)"""
        classes = [predicate_class(self._sentences[row], frame) for row, frame in self._frames]
        return self._by_predicate(
            [WORD_CLASSES.index(name) if name in WORD_CLASSES else IGNORED for name in classes]
        )
