"""Batches limited in both sentences and tokens."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Optional

from allennlp.data import BatchSampler, Instance

from lsgn_srl.plugin.dataset_readers.example_field import example_of


def fill_batches(
    order: Iterable[int],
    lengths: Sequence[int],
    *,
    max_tokens: int,
    max_sentences: int | None = None,
) -> Iterator[list[int]]:
    """Cut ``order`` into batches. A sentence of more than ``max_tokens`` is a batch by itself."""
    batch: list[int] = []
    tokens = 0
    for index in order:
        if batch and (len(batch) == max_sentences or tokens + lengths[index] > max_tokens):
            yield batch
            batch, tokens = [], 0
        batch.append(index)
        tokens += lengths[index]
    if batch:
        yield batch


@BatchSampler.register("lsgn_batches")
class SentenceBatchSampler(BatchSampler):
    """By default as in He et al. 2018: documents shuffled, their sentences in order.

    Args:
        max_tokens: In one batch, not counting padding; ``max_sentences`` likewise.
        by_length: Batch sentences of like length, which is faster.
        shuffle: With ``by_length`` it blurs the lengths a little, so that epochs differ in batches.
    """

    def __init__(
        self,
        max_tokens: int = 700,
        max_sentences: Optional[int] = None,
        by_length: bool = False,
        shuffle: bool = True,
    ) -> None:
        self.max_tokens = max_tokens
        self.max_sentences = max_sentences
        self.by_length = by_length
        self.shuffle = shuffle

    def get_batch_indices(self, instances: Sequence[Instance]) -> list[list[int]]:
        sentences = [example_of(instance).sentence for instance in instances]
        lengths = [len(sentence) for sentence in sentences]
        indices = range(len(sentences))
        if self.by_length:
            blur = 0.15 if self.shuffle else 0.0
            order = sorted(indices, key=lambda i: (lengths[i] + 3) * random.uniform(1, 1 + blur))
        else:
            runs = groupby(indices, lambda i: (sentences[i].document or i, sentences[i].part))
            documents = [list(run) for _, run in runs]
            if self.shuffle:
                random.shuffle(documents)
            order = [index for document in documents for index in document]
        batches = list(
            fill_batches(
                order, lengths, max_tokens=self.max_tokens, max_sentences=self.max_sentences
            )
        )
        if self.by_length and self.shuffle:
            random.shuffle(batches)
        return batches

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        return len(self.get_batch_indices(instances))

    def get_batch_size(self) -> int | None:
        return self.max_sentences
