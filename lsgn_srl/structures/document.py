"""A user's document: its text as the source has it, and where its prose lies."""

import datetime
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lsgn_srl.structures.sentence import Span

PARAGRAPH, HEADING, ITEM, CELL = "paragraph", "heading", "item", "cell"


class Block(NamedTuple):
    """A stretch of a document's text that no sentence leaves."""

    kind: str
    start: int
    end: int
    #: What lies within it and is no prose, such as a link's target.
    markup: tuple[Span, ...] = ()


class SetAside(NamedTuple):
    """Text of a file that is not the author's own prose."""

    #: In a few words, such as "running line".
    reason: str
    text: str


@dataclass(frozen=True)
class Document:
    """Cleaning changes what a model sees, never ``text`` or the offsets into it."""

    id: str
    #: Where it was read, for messages.
    place: str
    text: str
    blocks: tuple[Block, ...]
    #: A row's other cells, or a file's ``title``, ``author`` and ``date``.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    #: From each of these offsets on, the text is on the page beside it.
    pages: tuple[tuple[int, int], ...] = ()
    #: Who "I" is.
    speaker: str | None = None
    #: An ISO 639-1 code, once it is known.
    language: str | None = None
    #: In a section of a long document: how many characters, and sentences, come before it.
    shift: int = 0
    first_sentence: int = 0
    #: When it was written: its day, or just its year.
    date: datetime.date | int | None = None
    #: How many earlier documents of the input have the same id.
    copy: int = 0
    #: What its reader left out of ``text``.
    set_aside: tuple[SetAside, ...] = ()

    def page_at(self, offset: int) -> int | None:
        """Counted from 1, where the source has pages."""
        if not self.pages:
            return None
        index = bisect_right(self.pages, offset, key=lambda turn: turn[0])
        return self.pages[index - 1][1] if index else None
