"""A loader that gives every rank the same number of batches."""

import random
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Optional
from unittest.mock import patch

import torch
from allennlp.common.util import is_distributed
from allennlp.data import BatchSampler, DataLoader, DatasetReader, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.nn.util import dist_reduce, dist_reduce_sum, move_to_device

from lsgn_srl.plugin.training.batch_sampler import SentenceBatchSampler
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example

_QUEUED_BATCHES = 16
_FILLER = Example(Sentence(("-",)), labelled=True, predicates=(0,))


@contextmanager
def _drawing_from(chance: random.Random) -> Iterator[None]:
    """AllenNLP's loader and samplers draw from the module's own generator."""
    outer = random.getstate()
    random.setstate(chance.getstate())
    try:
        yield
    finally:
        chance.setstate(random.getstate())
        random.setstate(outer)


@DataLoader.register("lsgn_loader")
class EvenDataLoader(MultiProcessDataLoader):
    """AllenNLP ends an epoch when the first rank runs out, and drops what the others still hold.

    Here a rank that has run out gets filler batches, which add nothing to the loss or the metric,
    until all have.

    Args:
        batch_size, batch_sampler: Give one. The other settings are those of AllenNLP's loader.
    """

    _shared_length: int | None = None

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        *,
        batch_size: Optional[int] = None,
        batch_sampler: Optional[BatchSampler] = None,
        **kwargs: Any,
    ) -> None:
        # `allennlp evaluate --batch-size` adds its size to a config that has a sampler.
        if batch_size is not None and isinstance(batch_sampler, SentenceBatchSampler):
            batch_sampler.max_sentences, batch_size = batch_size, None
        super().__init__(
            reader, data_path, batch_size=batch_size, batch_sampler=batch_sampler, **kwargs
        )
        self._seed, self._passes = random.getrandbits(64), 0
        if batch_size is None and self.num_workers and self.max_instances_in_memory:
            # AllenNLP takes a sampler's batch for one instance, and would queue as many batches.
            self._max_batch_queue_size = 2 * self.num_workers * _QUEUED_BATCHES

    def _iter_batches(self) -> Iterator[Any]:
        """Each pass shuffles by a generator of its own, so a recovered run has the same batches."""
        self._passes += 1
        chance, batches = random.Random(f"{self._seed}/{self._passes}"), super()._iter_batches()
        while True:
            with _drawing_from(chance):
                batch = next(batches, None)
            if batch is None:
                return
            yield batch

    def _start_instance_workers(self, queue: Any, ctx: Any) -> Any:
        """AllenNLP makes the workers' lock in the default context, so it cannot be spawned."""
        with patch("torch.multiprocessing.RLock", ctx.RLock):
            return super()._start_instance_workers(queue, ctx)

    def _start_batch_workers(self, queue: Any, ctx: Any) -> Any:
        with patch("torch.multiprocessing.RLock", ctx.RLock):
            return super()._start_batch_workers(queue, ctx)

    def _batch_worker(self, *arguments: Any) -> None:
        """A forked worker inherits the command's handler of SIGTERM, and would outlive it.

        One that is still reading when training ends is stopped by that signal.
        """
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        super()._batch_worker(*arguments)

    def index_with(self, vocab: Vocabulary) -> None:
        """Schedules are built from the length: if ranks differed in it, so would their weights."""
        super().index_with(vocab)
        if is_distributed() and self.max_instances_in_memory is None:
            self._shared_length = dist_reduce(super().__len__(), torch.distributed.ReduceOp.MAX)

    def __len__(self) -> int:
        return self._shared_length or super().__len__()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        if not is_distributed():
            yield from super().__iter__()
            return
        batches = super().__iter__()
        while dist_reduce_sum(int((batch := next(batches, None)) is not None)):
            if batch is None:
                batch = {**self.reader.batch([_FILLER], self._vocab), "filler": True}
                batch = move_to_device(batch, self.cuda_device or torch.device("cpu"))
            yield batch
