"""Between labelled spans and CoNLL's bracket cells: ``(A0*``, ``*``, ``*)``.

Argument columns and parse columns share this notation.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures.sentence import Argument, in_reading_order

_LABEL = re.compile(r"[^\s()*]+")
_CELL = re.compile(r"((?:\([^\s()*]+)*)\*((?:[^\s()*]*\))*)")


class BracketError(SrlError):
    """A fault in a column, at the token ``row``."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


def is_cell(text: str) -> bool:
    return _CELL.fullmatch(text) is not None


@lru_cache(maxsize=20_000)
def _brackets(cell: str) -> tuple[list[str], list[str]] | None:
    """The labels that a cell opens, and those that it closes. A corpus has few distinct cells."""
    match = _CELL.fullmatch(cell)
    return None if match is None else (match[1].split("(")[1:], match[2].split(")")[:-1])


def from_cells(cells: Sequence[str]) -> list[Argument]:
    """The spans of a column, in the order in which they open."""
    labels: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    open_spans: list[int] = []
    deepest = limits.NESTING.value
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        if (found := _brackets(cell)) is None:
            raise BracketError(f"{cell!r} is not a bracket cell such as (A0*, * or *)", row)
        opening, closing = found
        for label in opening:
            open_spans.append(len(labels))
            labels.append(label)
            starts.append(row)
            ends.append(row)
        if len(open_spans) > deepest:
            raise BracketError(limits.NESTING.refusal(), row)
        for label in closing:
            if not open_spans:
                raise BracketError(f"{cell!r} closes a bracket that is not open", row)
            slot = open_spans.pop()
            if label and label != labels[slot]:
                raise BracketError(f"{cell!r} closes a bracket opened as {labels[slot]}", row)
            ends[slot] = row + 1
    if open_spans:
        unclosed = open_spans[0]
        raise BracketError(f"the bracket ({labels[unclosed]} is never closed", starts[unclosed])
    return [*map(Argument, labels, starts, ends)]


def to_cells(spans: Iterable[Argument], length: int) -> list[str]:
    cells = ["*"] * length
    enclosing: list[Argument] = []
    for span in in_reading_order(spans):
        if not _LABEL.fullmatch(span.role):
            raise SrlError(f"the role {span.role!r} cannot be written in brackets")
        while enclosing and enclosing[-1].end <= span.start:
            enclosing.pop()
        if enclosing and enclosing[-1].end < span.end:
            raise SrlError(f"{enclosing[-1].role} and {span.role} cross, which brackets cannot")
        enclosing.append(span)
        cells[span.start] = cells[span.start].replace("*", f"({span.role}*")
        cells[span.end - 1] += ")"
    return cells
