"""From a PDF file to a document."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from threading import Lock
from typing import Any

from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.pdf import furniture, page_objects
from lsgn_srl.extraction.documents.pdf.layout import paragraphs
from lsgn_srl.extraction.documents.pdf.page_text import Box, PageText
from lsgn_srl.extraction.documents.pdf.placed import Page
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.language.blocks import bounded
from lsgn_srl.structures.document import ITEM, PARAGRAPH, Block, Document, SetAside

_PDFIUM = Lock()  # It takes one thread at a time.
# A page that is mostly a picture, and has fewer words than this, is taken for a stamped scan.
_STAMP_WORDS = 25


def _area(box: Box) -> float:
    return (box.right - box.left) * box.height


def _metadata(pdf: Any) -> dict[str, Any]:
    metadata: dict[str, Any] = {}
    for name in "Title", "Author":
        with suppress(UnicodeError):
            metadata[name.lower()] = pdf.get_metadata_value(name)
    with suppress(ValueError):
        day = pdf.get_metadata_value("CreationDate").removeprefix("D:")[:8]
        metadata["date"] = datetime.strptime(day, "%Y%m%d").date()
    return metadata


class _File:
    def __init__(self, path: PathLike) -> None:
        import pypdfium2

        self.set_aside: list[SetAside] = []
        self.pages: list[Page] = []
        #: The numbers of the pages whose text, if they have any, is a picture.
        self.unread: list[int] = []
        try:
            with _PDFIUM, closing(pypdfium2.PdfDocument(files.read_bytes(path))) as pdf:
                pdf.init_forms()
                if len(pdf) > limits.PAGES.value:
                    raise SrlError(f"{path}: {limits.PAGES.refusal()}")
                for page in pdf:
                    with closing(page):
                        self._add(pdf, page)
                self.metadata = _metadata(pdf)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise SrlError(f"{path}: has a password; save a copy without one") from None
            raise SrlError(f"{path}: not a whole PDF file; it is damaged, or cut short") from None

    def _add(self, pdf: Any, page: Any) -> None:
        text, drawn = PageText(page, self.set_aside), list(page_objects.drawings(page))
        lines = furniture.without_line_numbers(text.lines(), self.set_aside)
        lines = furniture.whole_rows(furniture.mended(lines, self.set_aside))
        lines = page_objects.with_bullets(lines, [box.turned(text.quarters) for _, box in drawn])
        for field in page_objects.typed_in(pdf, page, text.quarters):
            above = [
                n
                for n, line in enumerate(lines, 1)
                if line.bottom > field.bottom - field.height / 2
            ]
            lines.insert(max(above, default=0), field)
        sheet = Box(*page.get_bbox()).turned(text.quarters)
        self.pages.append(Page(lines, sheet.bottom, max(sheet.top, sheet.bottom + 1)))
        is_picture = sum(_area(box) for is_one, box in drawn if is_one) > _area(sheet) / 3
        if not lines or (
            is_picture and sum(len(line.text.split()) for line in lines) < _STAMP_WORDS
        ):
            self.unread.append(len(self.pages))


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    file = _File(path)
    if not any(page.lines for page in file.pages):
        raise SrlError(f"{path}: has no text, and may be a scan; run text recognition (OCR) on it")
    if file.unread:
        fault = (
            f"{len(file.unread)} page(s) are blank or pictures, the first being {file.unread[0]}"
        )
        yield Notice(f"{path}: {fault}; a scan needs text recognition (OCR)")
    pages = furniture.without_running_lines(file.pages, file.set_aside)
    parts, spans, size = [], [], 0
    turns: list[tuple[int, int]] = []
    for paragraph in paragraphs(pages):
        start = size
        for page, line in paragraph:
            if not turns or turns[-1][1] != page:
                turns.append((size, page))
            parts.append(line.text + "\n")
            size += len(parts[-1])
        spans.append(Block(ITEM if paragraph[0][1].opens_an_item else PARAGRAPH, start, size))
        parts.append("\n")
        size += 1
    text = "".join(parts)
    blocks = tuple(block for span in spans for block in bounded(text, span))
    name, left_out = str(path), tuple(file.set_aside)
    yield Document(
        encodable(name), name, text, blocks, file.metadata, tuple(turns), set_aside=left_out
    )
