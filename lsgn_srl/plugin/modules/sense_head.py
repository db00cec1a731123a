"""Choosing a predicate's roleset, such as ``sell.01``, among those that its word can have."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from lsgn_srl.decoding.lexicon import Lexicon
from lsgn_srl.structures import Frame, Sentence
from lsgn_srl.structures.sentence import split_roleset

_HIDDEN_DIM = 64


class SenseHead(nn.Module):
    def __init__(self, entries: Sequence[str], context_dim: int) -> None:
        super().__init__()
        if not entries:
            raise ConfigurationError("predict_senses needs training data that has rolesets")
        self.lexicon = Lexicon(entries)
        self.projection = nn.Linear(context_dim, _HIDDEN_DIM)
        # The last column is each roleset's bias.
        self.rolesets = nn.Parameter(torch.zeros(len(self.lexicon.rolesets), _HIDDEN_DIM + 1))

    def forward(self, vectors: Tensor, options: Tensor) -> Tensor:
        """Score ``options``, (..., options), which index the lexicon's rolesets or are -1."""
        hidden = self.projection(vectors).float()
        hidden = torch.cat([hidden, torch.ones_like(hidden[..., :1])], dim=-1)
        logits = (self.rolesets[options] * hidden[..., None, :]).sum(-1)
        return logits.masked_fill(options < 0, torch.finfo(logits.dtype).min)

    def _logits(self, vectors: Tensor, candidates: Sequence[Sequence[int]]) -> Tensor:
        """Shape: (predicates, most candidates)"""
        width = max([1, *map(len, candidates)])
        padded = [[*row, *[-1] * (width - len(row))] for row in candidates]
        indices = torch.tensor(padded, dtype=torch.long).view(-1, width).to(vectors.device)
        return self(vectors, indices)

    def sense_loss(self, vectors: Tensor, words: Sequence[str], frames: Sequence[Frame]) -> Tensor:
        """``vectors`` has one row a frame. Frames without a known roleset give no loss."""
        candidates = [self.lexicon.candidates(word) for word in words]
        gold = [self.lexicon.index.get(frame.roleset or "", -1) for frame in frames]
        labels = [c.index(g) if g in c else -100 for c, g in zip(candidates, gold, strict=True)]
        target = torch.tensor(labels, dtype=torch.long, device=vectors.device)
        return nn.functional.cross_entropy(
            self._logits(vectors, candidates), target, reduction="sum"
        )

    def name(
        self, vectors: Tensor, sentences: Sequence[Sentence], batch: Sequence[Sequence[Frame]]
    ) -> list[tuple[Frame, ...]]:
        """Each sentence's frames, with their lemma and sense. ``vectors`` has one row a frame."""
        words = [s.words[f.predicate] for s, fs in zip(sentences, batch, strict=True) for f in fs]
        candidates = [self.lexicon.candidates(word) for word in words]
        choices = self._logits(vectors, candidates).argmax(1).tolist()
        rolesets = (
            self.lexicon.rolesets[row[choice]] if row else self.lexicon.guess(word)
            for word, row, choice in zip(words, candidates, choices, strict=True)
        )
        return [tuple(replace(f, **split_roleset(next(rolesets))) for f in fs) for fs in batch]
