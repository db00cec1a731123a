"""PDF files: each page's lines with their places. `page_layout` makes paragraphs of them."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from itertools import pairwise
from threading import Lock
from typing import Any

from lsgn_srl.documents.options import Read, ReadOptions
from lsgn_srl.documents.page_layout import PlacedLine, paragraphs
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.language.blocks import MARKER, bounded
from lsgn_srl.structures.document import ITEM, PARAGRAPH, Block, Document

# PDFium writes this for a hyphen at a line's end, in place of the hyphen and the line break.
_HYPHEN = "\ufffe"
_LINE = re.compile(rf"[^\s{_HYPHEN}][^\r\n{_HYPHEN}]*{_HYPHEN}?")
_WORD = re.compile(r"\S+")
# In heights of a line. A wider gap parts columns or cells.
_COLUMN_GAP = 1.3
_PDFIUM = Lock()  # It takes one thread at a time.


class _PageText:
    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        # PDFium counts in UTF-16, so a pair of surrogates stays two characters for now.
        self._text = re.sub("[\U00010000-\U0010ffff]", _halves, self._page.get_text_range())

    def _character(self, index: int) -> int:
        from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

        return max(0, FPDFText_GetCharIndexFromTextIndex(self._page, index))

    def _box(self, index: int) -> tuple[float, float, float, float]:
        """Left, bottom, right and top, as high as the font and not as the letter."""
        return self._page.get_charbox(self._character(index), loose=True)

    def _line(self, start: int, end: int) -> PlacedLine:
        first, middle, last = map(self._box, (start, (start + end - 1) // 2, end - 1))
        # The tallest is not a footnote's mark or a space.
        _, bottom, _, top = sorted([first, middle, last], key=lambda box: box[3] - box[1])[1]
        text = self._text[start:end].replace(_HYPHEN, "-")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        sides = min(first[0], last[0]), max(first[2], last[2])
        return PlacedLine(text, *sides, bottom, max(top - bottom, 1))

    def _has_gap(self, start: int, end: int) -> bool:
        first = self._character(start)
        count = self._page.count_rects(first, max(1, self._character(end - 1) - first + 1))
        boxes = [self._page.get_rect(number) for number in range(count)] if count > 1 else []
        return any(
            two[0] - one[2] > _COLUMN_GAP * (one[3] - one[1]) for one, two in pairwise(boxes)
        )

    def _cells(self, start: int, end: int) -> Iterator[PlacedLine]:
        """A page that is drawn row by row has lines that run across its columns."""
        if self._has_gap(start, end):
            for one, two in pairwise(_WORD.finditer(self._text, start, end)):
                _, bottom, right, top = self._box(one.end() - 1)
                is_marker = one.start() == start and MARKER.match(self._text, start, end)
                if (
                    self._box(two.start())[0] - right > _COLUMN_GAP * (top - bottom)
                    and not is_marker
                ):
                    yield self._line(start, one.end())
                    start = two.start()
        yield self._line(start, end)

    def lines(self) -> list[PlacedLine]:
        spans = ((m.start(), m.start() + len(m[0].rstrip())) for m in _LINE.finditer(self._text))
        return [line for start, end in spans for line in self._cells(start, end)]


def _halves(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def _metadata(pdf: Any) -> dict[str, Any]:
    metadata = {name.lower(): pdf.get_metadata_value(name) for name in ("Title", "Author")}
    with suppress(ValueError):
        day = pdf.get_metadata_value("CreationDate").removeprefix("D:")[:8]
        metadata["date"] = datetime.strptime(day, "%Y%m%d").date()
    return metadata


def _load(path: PathLike) -> tuple[list[list[PlacedLine]], dict[str, Any]]:
    import pypdfium2

    pages = []
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(files.read_bytes(path))) as pdf:
            if len(pdf) > limits.PAGES.value:
                raise SrlError(f"{path}: {limits.PAGES.refusal()}")
            for page in pdf:
                with closing(page):
                    pages.append(_PageText(page).lines())
            return pages, _metadata(pdf)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise SrlError(f"{path}: has a password; save a copy without one") from None
        raise SrlError(f"{path}: not a whole PDF file ({error})") from None


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    pages, metadata = _load(path)
    if not any(pages):
        raise SrlError(f"{path}: has no text, and may be a scan; run text recognition (OCR) on it")
    if empty := [number for number, lines in enumerate(pages, 1) if not lines]:
        yield Notice(f"{path}: {len(empty)} page(s) have no text, the first being {empty[0]}")
    parts, spans, size = [], [], 0
    turns: list[tuple[int, int]] = []
    for paragraph in paragraphs(pages):
        start = size
        for page, line in paragraph:
            if not turns or turns[-1][1] != page:
                turns.append((size, page))
            parts.append(line.text + "\n")
            size += len(parts[-1])
        spans.append(Block(ITEM if MARKER.match(paragraph[0][1].text) else PARAGRAPH, start, size))
        parts.append("\n")
        size += 1
    text = "".join(parts)
    blocks = tuple(block for span in spans for block in bounded(text, span))
    yield Document(encodable(str(path)), str(path), text, blocks, metadata, tuple(turns))
