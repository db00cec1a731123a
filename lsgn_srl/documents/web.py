"""HTML: a page's main text, or all the text of a fragment."""

import re
from collections.abc import Collection, Iterator
from html.parser import HTMLParser
from itertools import dropwhile, pairwise

from lsgn_srl.documents.options import Read, ReadOptions
from lsgn_srl.documents.text import Piece, joined_document
from lsgn_srl.io import files
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.document import CELL, HEADING, ITEM, PARAGRAPH

_INLINE = "a abbr b cite code del em font i ins mark q s small span strong sub sup time u".split()
_NO_PROSE = ("head", "script", "style", "pre", "template", "svg")
_KINDS = {"li": ITEM, "td": CELL, "th": CELL} | {f"h{level}": HEADING for level in range(1, 7)}
# Below this many characters, trafilatura runs a page's blocks together.
_SHORT_PAGE = 500


class _Text(HTMLParser):
    def __init__(self, skipped: Collection[str], as_typed: bool) -> None:
        super().__init__(convert_charrefs=not as_typed)
        self.blocks: list[tuple[str, list[str]]] = [(PARAGRAPH, [])]
        self._skipped = skipped
        self._hiding: list[str] = []
        # Where the words must be found again in the source, a tag parts them.
        self._seam = " " if as_typed else ""

    def _meet(self, tag: str, kind: str) -> None:
        if tag in _INLINE or tag == "br":
            self.handle_data("\n" if tag == "br" else self._seam)
        else:
            self.blocks.append((kind, []))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        names = {tag, *(dict(attrs).get("class") or "").split()}
        if tag == "body":
            self._hiding.clear()  # A head need not be closed.
        elif tag in self._hiding[:1] or (not self._hiding and not names.isdisjoint(self._skipped)):
            self._hiding.append(tag)
        self._meet(tag, _KINDS.get(tag, PARAGRAPH))

    def handle_endtag(self, tag: str) -> None:
        if tag in self._hiding:
            self._hiding.pop()
        if tag != "br":
            self._meet(tag, PARAGRAPH)

    def handle_data(self, data: str) -> None:
        if not self._hiding:
            self.blocks[-1][1].append(data)

    def handle_entityref(self, name: str) -> None:
        self.handle_data(f"&{name};")

    def handle_charref(self, name: str) -> None:
        self.handle_data(f"&#{name};")


def html_pieces(html: str, *, skipped: Collection[str] = (), as_typed: bool = False) -> list[Piece]:
    """``skipped`` has further tags and classes to leave out."""
    parser = _Text({*_NO_PROSE, *skipped}, as_typed)
    parser.feed(html)
    parser.close()
    texts = ((kind, "".join(parts).strip()) for kind, parts in parser.blocks)
    return [Piece(kind, re.sub(r"[ \t]*\r?\n[ \t]*", "\n", text)) for kind, text in texts if text]


def _without_teasers(pieces: list[Piece]) -> list[Piece]:
    """The title is metadata, and a heading with no text under it points to another page."""
    body = dropwhile(lambda piece: piece.kind == HEADING, pieces)
    pairs = pairwise([*body, Piece(HEADING, "")])
    return [piece for piece, following in pairs if not piece.kind == following.kind == HEADING]


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    import trafilatura
    from trafilatura.utils import decode_file

    if options.encoding == files.UTF_8:  # A page names its own.
        page = decode_file(files.read_bytes(path))
    else:
        page = files.read_text(path, options.encoding)
    main = trafilatura.extract(page, output_format="html", include_comments=False) or ""
    pieces = _without_teasers(html_pieces(main))
    if sum(len(piece.text) for piece in pieces) < _SHORT_PAGE:
        pieces = html_pieces(page, skipped=("nav", "header", "footer", "aside", "title", "button"))
    metadata = {}
    if options.keep or options.keep_all:
        found = trafilatura.extract_metadata(page, extensive=False)
        metadata = {"title": found.title, "author": found.author, "date": found.date}
    yield joined_document(path, pieces, metadata=metadata)
