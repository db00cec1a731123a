"""A news database's export, which has many articles in one file, as a document for each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import islice, pairwise

from lsgn_srl.language.blocks import CLOSED
from lsgn_srl.structures.dates import day_or_year
from lsgn_srl.structures.document import Block, Document, SetAside

# The lines with which Nexis, ProQuest and Factiva open or close an article.
_SEAM = re.compile(
    r"(?m)^[ \t]*(\d+ of \d+ DOCUMENTS|End of Document|Document \d+ of \d+|Document [A-Z0-9]{3,10}"
    r"\d{8}\w{9})[ \t]*\r?$"
)
_FIELD = re.compile(
    r"(?i)[ \t]*(byline|section|length|dateline|load-date|language|publication-type|journal code|"
    r"publication (date|title|year)|author|copyright|graphic|subject)(:| \d{4}| ©)|[ \t]*body\s*$"
)
_LINE = re.compile(r"[^\r\n]*\S[^\r\n]*")
_HEADER_LINES, _DATE_WORDS = 15, 10


def _date_in(line: str) -> date | None:
    text = line.lower().strip().removeprefix("publication date:")
    is_a_label = len(text.split()) <= _DATE_WORDS and not CLOSED.search(text)
    found = day_or_year(text) if is_a_label else None
    return found if isinstance(found, date) else None


def _article(whole: Document, number: int, start: int, end: int) -> Document:
    lines = list(_LINE.finditer(whole.text, start, end))
    fields = [line for line in lines if _FIELD.match(line[0])]
    dated = next(
        (line for line in [*islice(lines, _HEADER_LINES), *fields] if _date_in(line[0])), None
    )
    left_out = sorted({*fields, *filter(None, [dated])}, key=re.Match.start)
    edges = [start, *(edge for line in left_out for edge in line.span()), end]
    blocks = [
        Block(block.kind, max(block.start, low) - start, min(block.end, high) - start)
        for block in whole.blocks
        if start < block.end and block.start < end
        for low, high in zip(edges[::2], edges[1::2], strict=True)
        if whole.text[max(block.start, low) : min(block.end, high)].strip()
    ]
    return replace(
        whole,
        id=f"{whole.id}/{number}",
        place=f"{whole.place}/{number}",
        text=whole.text[start:end],
        blocks=tuple(blocks),
        pages=tuple((offset - start, page) for offset, page in whole.pages),
        metadata={"date": dated and _date_in(dated[0])},
        set_aside=(
            *(whole.set_aside if number == 1 else ()),
            *(SetAside("database field", line[0].strip()) for line in left_out),
        ),
    )


def articles(document: Document) -> Iterator[Document]:
    """Any other document is its own one article."""
    seams = [match.span() for match in _SEAM.finditer(document.text)]
    if len(seams) < 2 or any(block.markup for block in document.blocks):
        yield document
        return
    between = pairwise([(0, 0), *seams, (len(document.text), 0)])
    spans = [(start, end) for (_, start), (end, _) in between if document.text[start:end].strip()]
    for number, span in enumerate(spans, 1):
        yield _article(document, number, *span)
