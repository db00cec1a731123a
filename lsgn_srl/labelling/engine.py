"""Running a model over a stream, in batches of like length, with the order restored."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from typing import Any

import torch
from allennlp.nn.util import move_to_device

from lsgn_srl.dataset_readers.readers import CorpusReader
from lsgn_srl.models.base import SrlModel
from lsgn_srl.modules.grouping import group_by_length
from lsgn_srl.predictors.requests import Job, make_job
from lsgn_srl.predictors.splitter import Splitter
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example

# Padded tokens a batch. On a CPU a small batch stays in the cache; a GPU wants work.
_CPU_TOKENS, _GPU_TOKENS = 1_000, 16_000
_PADDING_SHARE = 0.2
# Sorting sees this many batches' worth of input at a time, which bounds the memory.
_BATCHES_A_WINDOW = 24


class Engine:
    def __init__(
        self,
        model: SrlModel,
        reader: CorpusReader,
        *,
        hide_empty: bool = False,
        language: str | None = None,
    ) -> None:
        self.model, self.reader = model, reader
        self.splitter = Splitter(language or reader.language)
        self.hide_empty = hide_empty
        self.half_precision = False

    @property
    def batch_tokens(self) -> int:
        return _GPU_TOKENS if self.model.device.type == "cuda" else _CPU_TOKENS

    def job(self, request: object) -> Job:
        return make_job(request, self.splitter, needs_predicates=self.model.needs_predicates)

    def batches(self, examples: Sequence[Example]) -> Iterator[list[int]]:
        """The indices of the examples that have words, grouped by length."""
        lengths, budget = [len(example) for example in examples], self.batch_tokens
        return group_by_length(lengths, max_size=budget, max_padding=budget * _PADDING_SHARE)

    @torch.no_grad()
    def score(self, examples: Sequence[Example]) -> Any:
        """The model's own scores for one batch."""
        tokens = self.reader.batch(examples, self.model.vocab).get("tokens", {})
        with torch.autocast("cuda") if self.half_precision else nullcontext():
            return self.model.score(move_to_device(tokens, self.model.device), examples)

    @torch.no_grad()
    def label(self, examples: Sequence[Example]) -> list[Sentence]:
        """Each example's sentence with the predicted frames in place of its own."""
        sentences = [example.sentence for example in examples]
        for indices in self.batches(examples):
            batch = [replace(examples[index], labelled=False) for index in indices]
            decoded = self.model.decode(self.score(batch), batch)
            for index, frames in zip(indices, decoded, strict=True):
                kept = tuple(frame for frame in frames if frame.arguments or not self.hide_empty)
                sentences[index] = replace(sentences[index], frames=kept)
        return sentences

    def run(
        self, jobs: Iterable[Job], *, at_once: bool = False
    ) -> Iterator[tuple[Job, list[Sentence]]]:
        """Answer jobs in order. ``at_once`` answers each before it reads the next."""
        window: list[Job] = []
        room = full = 0 if at_once else _BATCHES_A_WINDOW * self.batch_tokens
        for job in jobs:
            window.append(job)
            room -= 1 + sum(map(len, job.examples))
            if room <= 0:
                yield from self._answer(window)
                window, room = [], full
        yield from self._answer(window)

    def _answer(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, list[Sentence]]]:
        sentences = iter(self.label([example for job in jobs for example in job.examples]))
        return ((job, list(islice(sentences, len(job.examples)))) for job in jobs)
