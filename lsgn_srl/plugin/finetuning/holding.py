"""A loss that holds a span graph to its earlier answers on other text, while it learns."""

import copy
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from allennlp.nn.util import move_to_device
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from lsgn_srl.language.english.lemmas import lemma_of
from lsgn_srl.plugin.archives.loading import Loaded
from lsgn_srl.plugin.models.span_graph.tensors import IMPOSSIBLE, GraphScores
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example

_WORDS_A_STEP = 400
# The weight of a word's squared change, as a share of its vector's squared length.
_VECTORS = 30.0
# The hold on frames has half of its strength at this many sentences of the user's.
_HALF_STRENGTH = 100
# This much of the hold on vectors stays, for the scorer of pronouns, which reads them.
_LEAST_ON_VECTORS = 0.03
# The share of longer words that give way to others, so that the hold is on more than one text.
_SWAPPED, _SHORTEST_SWAPPED = 0.3, 4


def _same(own: Tensor, other: Tensor, is_real: Tensor) -> tuple[Tensor, Tensor]:
    """For each slot of one beam, that of the other with the same key, and whether there is one."""
    is_same = (own[:, :, None] == other[:, None]) & is_real[:, None]  # (batch, own, other)
    return is_same.int().argmax(2), is_same.any(2)


def _entropy(now: Tensor, before: Tensor) -> Tensor:
    """Between two sets of logits, (items, labels). A new label had no chance before."""
    before = pad(before, (0, now.size(1) - before.size(1)), value=IMPOSSIBLE)
    return cross_entropy(now.clamp(min=IMPOSSIBLE), before.softmax(1), reduction="sum")


def _binary_entropy(now: Tensor, before: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(now, before.sigmoid(), reduction="sum")


def _on_frames(now: GraphScores, before: GraphScores, is_held: Tensor) -> Tensor:
    """``is_held``, (batch, length), marks the words whose frames must stay."""
    loss = _binary_entropy(now.predicate_scores[is_held], before.predicate_scores[is_held])
    slots, has_slot = _same(now.pairs.positions, before.pairs.positions, before.predicates.mask)
    has_slot &= is_held.gather(1, now.pairs.positions) & now.predicates.mask
    keys = (one.pairs.spans.first * is_held.size(1) + one.pairs.spans.last for one in (now, before))
    spans, has_span = _same(next(keys), next(keys), before.arguments.mask)
    row, slot, span = (now.usable & has_slot[:, :, None]).nonzero().unbind(1)
    earlier = before.role_scores[-1][row, slots[row, slot], spans[row, span]]  # (pairs, roles)
    earlier = earlier.masked_fill(~has_span[row, span, None], IMPOSSIBLE)
    loss += _entropy(pad(now.role_scores[-1][row, slot, span], (1, 0)), pad(earlier, (1, 0)))
    if now.senses is not None and before.senses is not None:
        row, slot = has_slot.nonzero().unbind(1)
        senses = now.senses.passes[-1][row, slot], before.senses.passes[-1][row, slots[row, slot]]
        loss += _entropy(*senses)
    return loss


def _on_columns(now: GraphScores, before: GraphScores) -> Tensor:
    mask, loss = now.words.mask, now.predicate_scores.new_zeros(())
    for name, scores in now.columns.items():
        entropy = _entropy if scores.dim() == 3 else _binary_entropy
        loss = loss + entropy(scores[mask], before.columns[name][mask])
    return loss


def _on_vectors(now: GraphScores, before: GraphScores) -> Tensor:
    one, two = (scores.words.context[now.words.mask] for scores in (now, before))
    return _VECTORS * ((one - two).square().sum(1) / two.square().sum(1)).sum()


class Holding:
    """The heads are always held. The hold on frames fades as the user's data grows, so that a
    corpus can teach new roles, and it spares the predicates that the data has.
    """

    def __init__(self, start: Loaded, held: Iterable[Sentence], taught: Sequence[Sentence]) -> None:
        self._reader, self._before = start.reader, copy.deepcopy(start.model).eval()
        self._held = sorted((sentence.words for sentence in held), key=len)
        self._taught = {
            lemma_of(sentence.words[word].lower(), "v")
            for sentence in taught
            for word in sentence.predicates
        }
        #: From 1 for a few sentences, toward 0 for a corpus.
        self.strength = 1 / (1 + (len(taught) / _HALF_STRENGTH) ** 3)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for word in sorted({word for words in self._held for word in words}):
            if len(word) >= _SHORTEST_SWAPPED:
                self._by_ending[word[-2:]].append(word)

    def ease(self) -> None:
        """For a small model, which has no room both to learn and to stay as it was."""
        self.strength /= 2

    def _drawn(self, chance: random.Random) -> list[Example]:
        def varied(word: str) -> str:
            others = self._by_ending.get(word[-2:]) if len(word) >= _SHORTEST_SWAPPED else None
            return chance.choice(others) if others and chance.random() < _SWAPPED else word

        examples: list[Example] = []
        while sum(map(len, examples)) < _WORDS_A_STEP:
            examples.append(Example(Sentence(tuple(map(varied, chance.choice(self._held))))))
        return examples

    def loss(self, model: Any) -> Tensor:
        """On a batch drawn by torch's generator, whose state a checkpoint keeps."""
        examples = self._drawn(random.Random(int(torch.randint(2**31, ()))))
        batch = move_to_device(self._reader.batch(examples, model.vocab), model.device)
        modes = {module: module.training for module in model.modules()}
        model.eval()  # Dropout would move the answers too.
        with torch.backends.cudnn.flags(enabled=False):  # Its LSTM has no gradient in this mode.
            now = model.score(**batch).scores
        for module, mode in modes.items():
            module.training = mode
        with torch.no_grad():
            before = self._before.score(**batch).scores
        is_held = now.words.mask.clone()
        for row, example in enumerate(examples):
            own = [lemma_of(w.lower(), "v") not in self._taught for w in example.sentence.words]
            is_held[row, : len(own)] = torch.tensor(own)
        return (
            _on_columns(now, before)
            + self.strength * _on_frames(now, before, is_held)
            + max(self.strength, _LEAST_ON_VECTORS) * _on_vectors(now, before)
        )
