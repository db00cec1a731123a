"""Counting what a job has done, and passing on what went wrong."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from lsgn_srl.documents.options import Read
from lsgn_srl.io.errors import Notice, SrlError, SrlWarning
from lsgn_srl.structures.document import Document


@dataclass
class Tally:
    """``report`` is given each problem, ``notify`` each notice, and ``advance`` each step."""

    report: Callable[[SrlError], None]
    notify: Callable[[Notice], None] = lambda notice: warnings.warn(
        str(notice), SrlWarning, stacklevel=2
    )
    advance: Callable[[int], object] = lambda sentences: None
    documents: int = 0
    sentences: int = 0
    rows: int = 0
    problems: int = 0

    def problem(self, error: SrlError) -> None:
        if isinstance(error, Notice):
            self.notify(error)
        else:
            self.problems += 1
            self.report(error)

    def add(self, sentences: int, rows: int) -> None:
        self.sentences += sentences
        self.rows += rows
        self.advance(sentences)

    def good(self, read: Iterable[Read]) -> Iterator[Document]:
        """Count the documents, and report the errors among them."""
        for item in read:
            if isinstance(item, SrlError):
                self.problem(item)
            else:
                self.documents += 1
                yield item
