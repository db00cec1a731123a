"""Reading from a pipe, and noticing when nothing more is waiting in it."""

from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")

_PATIENCE_SECONDS = 0.01
_READ_AHEAD = 256


def with_pauses(items: Iterable[Item]) -> Iterator[Item | None]:
    """The items, with ``None`` wherever the next is slow to come."""
    queue: Queue[Item | BaseException] = Queue(_READ_AHEAD)

    def read() -> None:
        try:
            for item in items:
                queue.put(item)
        except Exception as error:
            queue.put(error)
        queue.put(StopIteration())

    Thread(target=read, daemon=True).start()
    while True:
        try:
            item = queue.get(timeout=_PATIENCE_SECONDS)
        except Empty:
            yield None
            item = queue.get()
        if isinstance(item, StopIteration):
            return
        if isinstance(item, BaseException):
            raise item
        yield item
