"""Counting what a job has done, and passing on what went wrong."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from lsgn_srl.extraction.documents.options import Read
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
    notices: int = 0
    #: How many pieces of text the readers left out, by the reason.
    set_aside: Counter[str] = field(default_factory=Counter)

    def problem(self, error: SrlError) -> None:
        if isinstance(error, Notice):
            self.notices += 1
            self.notify(error)
        else:
            self.problems += 1
            self.report(error)

    def add(self, sentences: int, rows: int) -> None:
        self.sentences += sentences
        self.rows += rows
        self.advance(sentences)

    def documents_among(self, read: Iterable[Read]) -> Iterator[Document]:
        """Count the documents, and report the errors among them."""
        for item in read:
            if isinstance(item, SrlError):
                self.problem(item)
            else:
                self.documents += 1
                self.set_aside.update(reason for reason, _ in item.set_aside)
                yield item

    def __str__(self) -> str:
        counts = {"document": self.documents, "sentence": self.sentences, "row": self.rows}
        counts |= {
            name: n for name, n in (("problem", self.problems), ("notice", self.notices)) if n
        }
        done = ", ".join(f"{count} {name}(s)" for name, count in counts.items())
        left_out = ", ".join(
            f"{reason} ({count})" for reason, count in self.set_aside.most_common()
        )
        return f"{done}; set aside: {left_out}" if left_out else done
