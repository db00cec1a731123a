"""Spreading a stream of work over processes, each with a copy of the model.

Threads share one interpreter, and a quarter of the work is Python's, so they can fill only about
four cores. With more cores, the rest of an input that has proved to be large goes to processes.

They are plain subprocesses. Those of `multiprocessing` would run the caller's script again, which
breaks a program that has no guard for ``__main__``.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, NamedTuple, TypeVar

from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.cores import models_that_fit
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.labelling.starting import OBJECTS_BETWEEN_COLLECTIONS, keep_torch_from_spacy

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4
# In characters. The first is a few seconds of work, which is what starting the processes takes.
_BEFORE_PROCESSES, _CHUNK = 300_000, 100_000
_LENGTH_BYTES = 8
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class _Request(NamedTuple):
    reopen: Callable[[Settings], Engine]
    settings: Settings
    work: Callable[[Engine, Any], Iterable[Any]]
    items: list[Any]


def _send(stream: IO[bytes], message: object) -> None:
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    stream.writelines([len(content).to_bytes(_LENGTH_BYTES, "little"), content])
    stream.flush()


def _receive(stream: IO[bytes]) -> bytes:
    length = int.from_bytes(stream.read(_LENGTH_BYTES), "little")
    if not length or len(content := stream.read(length)) < length:
        raise EOFError
    return content


def serve() -> None:
    """A worker's whole life. It ends as soon as its parent does, even within a chunk."""
    replies, requests = os.fdopen(os.dup(1), "wb"), SimpleQueue[bytes]()
    os.dup2(2, 1)  # What a library prints must not get among the replies.

    def listen() -> None:
        with suppress(EOFError):
            while True:
                requests.put(_receive(sys.stdin.buffer))
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    engine = None
    while True:
        results: list[Any] = []
        try:
            request: _Request = pickle.loads(requests.get())
            if engine is None:
                if request.settings.backend == "onnx":
                    keep_torch_from_spacy()
                engine = request.reopen(request.settings)
            results.extend(request.work(engine, request.items))
        except (SrlError, OSError, MemoryError) as error:
            _send(replies, (results, error))
        else:
            _send(replies, (results, None))


class _Worker:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        assert engine.reopen is not None
        self._opening = engine.reopen, settings
        # In a session of its own it misses Ctrl-C, and is stopped by its parent.
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

    def ask(self, work: Callable[[Engine, Any], Iterable[Any]], items: list[Any]) -> bytes:
        assert self.process.stdin and self.process.stdout
        try:
            _send(self.process.stdin, _Request(*self._opening, work, items))
            return _receive(self.process.stdout)
        except (EOFError, BrokenPipeError):
            fault = f"a worker stopped with the status {self.process.wait()}"
            raise SrlError(f"{fault}; if memory ran out, give fewer --workers") from None


def _settings_of_workers(engine: Engine, count: int, threads: int) -> Iterator[Settings]:
    """With the device ``cuda``, the workers take the GPUs in turn."""
    own = replace(engine.settings, threads=threads, backend=engine.backend.name)
    for number in range(count):
        is_any_gpu = own.device == "cuda"
        yield replace(own, device=f"cuda:{number % engine.backend.gpus}") if is_any_gpu else own


def _up_to(
    items: Iterator[Item | None], characters: Callable[[Item], int], most: int
) -> Iterator[Item | None]:
    """The next items, until they have this many characters. The others stay in the iterator."""
    for item in items:
        yield item
        if (most := most - (0 if item is None else 1 + characters(item))) <= 0:
            return


def _chunks(
    items: Iterator[Item | None], characters: Callable[[Item], int]
) -> Iterator[list[Item] | None]:
    """A ``None`` ends a chunk early, and is passed on."""
    chunk: list[Item] = []
    size = 0
    for item in chain(items, [None]):
        if item is not None:
            chunk.append(item)
            size += 1 + characters(item)
        if chunk and (item is None or size >= _CHUNK):
            yield chunk
            chunk, size = [], 0
        if item is None:
            yield None


def _in_processes(
    engine: Engine,
    settings: list[Settings],
    work: Callable[[Engine, Any], Iterable[Result]],
    chunks: Iterable[list[Item] | None],
) -> Iterator[Result]:
    """Each worker starts with its first chunk. At a ``None``, all that was begun is finished."""
    started: list[_Worker] = []
    idle, begun = SimpleQueue[_Worker](), deque[Future[bytes]]()

    def ask(chunk: list[Item]) -> bytes:
        worker = idle.get()
        try:
            return worker.ask(work, chunk)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(len(settings))
    try:
        for chunk in chunks:
            if chunk is not None:
                if len(started) < len(settings):
                    started.append(_Worker(engine, settings[len(started)]))
                    idle.put(started[-1])
                begun.append(pool.submit(ask, chunk))
            while len(begun) > (0 if chunk is None else 2 * len(settings)):
                results, error = pickle.loads(begun.popleft().result())
                yield from results
                if error is not None:
                    raise error
    finally:
        for worker in started:
            worker.process.kill()
        pool.shutdown(cancel_futures=True)
        for worker in started:
            with suppress(BrokenPipeError), worker.process:  # This closes its pipes, and waits.
                pass


def may_spread(engine: Engine, workers: int | None) -> bool:
    """Whether `spread` would give a large input to processes."""
    if workers is not None:
        return workers > 0
    return engine.threads > _MOST_THREADS and engine.reopen is not None and models_that_fit() > 1


def spread(
    engine: Engine,
    work: Callable[[Engine, Any], Iterable[Result]],
    items: Iterable[Item | None],
    characters: Callable[[Item], int],
    workers: int | None = None,
) -> Generator[Result, None, None]:
    """What ``work(engine, items)`` yields, in its order. The work and its results must pickle.

    Without a number of ``workers``, there are as many as the cores and the memory allow, or none
    if threads are enough. With 0, there are none.
    """
    rest, threads = iter(items), engine.settings.threads or 1
    if not may_spread(engine, workers):
        yield from work(engine, rest)
        return
    if workers is None:
        yield from work(engine, _up_to(rest, characters, _BEFORE_PROCESSES))
        workers = max(1, min(engine.threads, models_that_fit()))
        threads = engine.threads // workers
    settings = list(_settings_of_workers(engine, workers, threads))
    yield from _in_processes(engine, settings, work, _chunks(rest, characters))
