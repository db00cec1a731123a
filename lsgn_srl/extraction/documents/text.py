"""Documents from plain text, and from the pieces of text that other readers find."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.io import files
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.language.blocks import bounded, plain_blocks
from lsgn_srl.structures.document import Block, Document

_BETWEEN_BLOCKS = "\n\n"


class Piece(NamedTuple):
    """A block whose place in the text is not yet known."""

    kind: str
    text: str


def plain_document(id: str, place: str, text: str, **details: Any) -> Document:
    return Document(encodable(id), place, text, tuple(plain_blocks(text)), **details)


def joined_document(path: PathLike, pieces: Iterable[Piece], **details: Any) -> Document:
    """Its text is the pieces with a blank line between them."""
    kept = [piece for piece in pieces if piece.text.strip()]
    text, start = _BETWEEN_BLOCKS.join(piece.text for piece in kept), 0
    blocks: list[Block] = []
    for kind, content in kept:
        blocks += bounded(text, Block(kind, start, start + len(content)))
        start += len(content) + len(_BETWEEN_BLOCKS)
    return Document(encodable(str(path)), str(path), text, tuple(blocks), **details)


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    name = files.shown_name(path)
    yield plain_document(name, name, files.read_text(path, options.encoding))
