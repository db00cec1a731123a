"""Word files: the body in order, with its tables and text boxes, and then its notes."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from lsgn_srl.documents.options import Read, ReadOptions
from lsgn_srl.documents.text import Piece, joined_document
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.document import CELL, HEADING, ITEM, PARAGRAPH

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A copy of a text box for old programs, and text that tracked changes have taken away.
_NOT_SHOWN = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    _W + "del",
    _W + "moveFrom",
)
_SIGNS = {_W + "tab": "\t", _W + "br": "\n", _W + "cr": "\n", _W + "noBreakHyphen": "-"}
# Office keeps an encrypted file, like those of its old formats, in this container.
_OLE = b"\xd0\xcf\x11\xe0"


def check_package(path: PathLike, content: bytes, kind: str) -> None:
    """Refuse a file of Word or Excel that is no zip file, or that would unpack to too much."""
    if content.startswith(_OLE):
        raise SrlError(f"{path}: has a password, or is in an older format; save it again without")
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
    except zipfile.BadZipFile as error:
        raise SrlError(f"{path}: not a whole {kind} ({error})") from None
    if size > limits.UNPACKED.value:
        raise SrlError(f"{path}: {limits.UNPACKED.refusal()}")


def _text(node: Any) -> str:
    """A paragraph's own text, without the paragraphs that it holds."""
    if node.tag == _W + "t":
        return node.text or ""
    inner = (child for child in node if child.tag not in (_W + "p", _W + "pPr", *_NOT_SHOWN))
    return _SIGNS.get(node.tag) or "".join(map(_text, inner))


def _kind(paragraph: Any) -> str:
    style = paragraph.find(f"{_W}pPr/{_W}pStyle")
    name = "" if style is None else style.get(_W + "val", "")
    if name.startswith(("Heading", "Title")):
        return HEADING
    if name.startswith("List") or paragraph.find(f"{_W}pPr/{_W}numPr") is not None:
        return ITEM
    return CELL if paragraph.getparent().tag == _W + "tc" else PARAGRAPH


def _pieces(root: Any) -> Iterator[Piece]:
    for paragraph in root.iter(_W + "p"):
        if next(paragraph.iterancestors(*_NOT_SHOWN), None) is None:
            yield Piece(_kind(paragraph), _text(paragraph).strip())


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    import docx
    from docx.oxml import parse_xml

    content = files.read_bytes(path)
    check_package(path, content, "Word file")
    try:
        document = docx.Document(io.BytesIO(content))
        parts = (link.target_part for link in document.part.rels.values() if not link.is_external)
        notes = [
            p.blob for p in parts if p.content_type.endswith(("footnotes+xml", "endnotes+xml"))
        ]
        roots = [document.element.body, *map(parse_xml, notes)]
        about = document.core_properties
    except Exception as error:  # It passes on whatever zip, zlib and XML raise.
        raise SrlError(f"{path}: not a whole Word file ({error})") from None
    metadata = {"title": about.title, "author": about.author, "date": about.created}
    yield joined_document(path, (p for root in roots for p in _pieces(root)), metadata=metadata)
