"""Reading a cell that a person has typed, and finding its words in the sentence."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Sentence, Span

#: A row, with its columns' names in lower case. A column that it lacks was not corrected.
Cells = Mapping[str, str]

_NUMBER = re.compile(r"[$€£]?(\d+(?:\.\d+)?)(%?)")


def as_cells(row: Mapping[str, Any]) -> dict[str, str]:
    return {
        name.lower(): "" if value is None else str(value).strip() for name, value in row.items()
    }


def key(text: str) -> str:
    """A spreadsheet changes spaces, capitals and quotation marks as one types."""
    return "".join(map(normalize, text.split())).lower()


def value(text: str) -> str | Decimal:
    """A spreadsheet also saves "5%" as 0.05, and "$1,000" as 1000."""
    if number := _NUMBER.fullmatch(key(text).replace(",", "")):
        return Decimal(number[1]) / (100 if number[2] else 1)
    return key(text)


def word_at(sentence: Sentence, row: Cells, name: str) -> int | None:
    """The word that starts where the row says that one of its cells does."""
    start = row.get(f"{name.lower()}_start", "").removesuffix(".0")
    return next(
        (i for i, word in enumerate(sentence.offsets or ()) if str(word.start) == start), None
    )


def places(sentence: Sentence, text: str, spelling: Callable[[str], str] = str) -> list[Span]:
    """Every run of words that spells this text."""
    wanted, keys, found = key(text), [key(spelling(word)) for word in sentence.words], []
    for start in range(len(keys)):
        end, joined = start, ""
        while end < len(keys) and joined != wanted and wanted.startswith(joined + keys[end]):
            end, joined = end + 1, joined + keys[end]
        if joined == wanted and start < end:
            found.append(Span(start, end))
    return found


def nearest(spans: list[Span], predicate: int, start: int | None = None) -> Span | None:
    """The span that has this ``start``, or else the nearest that lies apart from the predicate."""
    return min(
        (span for span in spans if not span.covers(predicate)),
        key=lambda s: (s.start != start, max(s.start - predicate, predicate + 1 - s.end)),
        default=None,
    )
