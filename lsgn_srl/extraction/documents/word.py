"""Word files as their author sees them: the body with its tables and text boxes, then its notes."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from typing import Any

from lsgn_srl.extraction.documents.mail.parts import Parts, parse_message
from lsgn_srl.extraction.documents.note_marks import raised
from lsgn_srl.extraction.documents.office import RELATIONSHIP, Package
from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.text import Piece, joined_document
from lsgn_srl.extraction.documents.web.visible import parse, shown_blocks
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.document import CELL, HEADING, ITEM, PARAGRAPH, SetAside

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_DRAWN = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
# A copy of a text box, for old programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_DELETED, _RAISED = "deleted text", "raised"
_AROUND = {_W + "del": _DELETED, _W + "moveFrom": _DELETED, _W + "rt": "reading aid"}
_FORMATS = {"vanish": "hidden text", "strike": _DELETED, "dstrike": _DELETED, "vertAlign": _RAISED}
_OFF = ("0", "false", "off", "baseline", "subscript")
_OTHER_PARTS = {"header": "running line", "footer": "running line", "comments": "comment"}


def _value(node: Any, path: str) -> str | None:
    """That of a property, such as ``pPr/pStyle``. One that is merely there is on."""
    found = node.find(_W + path.replace("/", f"/{_W}"))
    return None if found is None else found.get(_W + "val", "1")


def _run_text(run: Any) -> str:
    names = ((child, child.tag.removeprefix(_W)) for child in run)
    return "".join(c.text or "" if n in ("t", "delText") else _SIGNS.get(n, "") for c, n in names)


class _Reader:
    def __init__(self, path: PathLike, content: bytes, depth: int = 0) -> None:
        self._path, self._depth = path, depth
        self.package = package = Package(path, content, "Word file")
        sheets = map(package.xml, package.linked(package.main, "styles"))
        self._styles = {
            s.get(_W + "styleId"): s for sheet in sheets for s in sheet.iter(_W + "style")
        }
        self.set_aside: list[SetAside] = []
        self.unread: list[str] = []

    def _inherited(self, name: str | None) -> Iterator[Any]:
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = _value(self._styles[name], "basedOn")

    def _state(self, run: Any, paragraph: Any) -> str | None:
        """Why a run is not shown, or that it is raised."""
        for around in run.iterancestors(*_AROUND, _W + "sdt", _W + "tr"):
            if _value(around, "sdtPr/showingPlcHdr") not in (None, *_OFF):
                return "unfilled prompt"
            if around.tag in _AROUND or _value(around, "trPr/del"):
                return _AROUND.get(around.tag, _DELETED)
        styles = _value(run, "rPr/rStyle"), _value(paragraph, "pPr/pStyle")
        holders = (run, *(style for name in styles for style in self._inherited(name)))
        formats = [found for holder in holders if (found := holder.find(_W + "rPr")) is not None]
        for name, state in _FORMATS.items():
            if next(filter(None, (_value(one, name) for one in formats)), "0") not in _OFF:
                return state
        return None

    def _text(self, paragraph: Any) -> str:
        """Without the paragraphs that it holds."""
        runs = (
            r
            for r in paragraph.iter(_W + "r")
            if next(r.iterancestors(_W + "p", _FALLBACK)) is paragraph
        )
        text = ""
        for state, group in groupby(runs, lambda run: self._state(run, paragraph)):
            own = "".join(map(_run_text, group))
            if state is None or not own:
                text += own
            elif state == _RAISED:
                text += raised(text, own, self.set_aside)
            elif own.strip():
                self.set_aside.append(SetAside(state, own.strip()))
        return text

    def _kind(self, paragraph: Any) -> str:
        style = _value(paragraph, "pPr/pStyle")
        name = next((_value(s, "name") for s in self._inherited(style)), None) or style or ""
        if name.lower().startswith(("heading", "title")):
            return HEADING
        if name.startswith("List") or paragraph.find(f"{_W}pPr/{_W}numPr") is not None:
            return ITEM
        return CELL if paragraph.getparent().tag == _W + "tc" else PARAGRAPH

    def _inserted(self, part: str) -> Iterator[Piece]:
        """A report generator can leave a file for Word to convert as it opens the document."""
        content, suffix = self.package.read(part), posixpath.splitext(part)[1].lower()
        if content.startswith(b"PK") and self._depth < limits.ATTACHMENTS.value:
            inner = _Reader(self._path, content, self._depth + 1)
            yield from inner.pieces()
            self.set_aside += inner.set_aside
            self.unread += inner.unread
        elif suffix in (".mht", ".mhtml"):
            found = Parts(parse_message(content), files.UTF_8)
            yield Piece(PARAGRAPH, found.body)
        elif suffix == ".txt":
            yield Piece(PARAGRAPH, content.decode("utf-8-sig"))
        elif (
            suffix in (".html", ".htm", ".xhtml")
            or content.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"<"
        ):
            from trafilatura.utils import decode_file

            blocks = shown_blocks(parse(decode_file(content))[0], self.set_aside)
            yield from (Piece(block.kind, block.text) for block in blocks)
        else:
            self.unread.append(posixpath.basename(part))

    def _part_pieces(self, part: str) -> Iterator[Piece]:
        held = ""
        for node in self.package.xml(part).iter(_W + "p", _W + "altChunk"):
            if next(node.iterancestors(_FALLBACK), None) is not None:
                continue
            if node.tag == _W + "altChunk":
                yield from self._inserted(
                    self.package.links(part)[node.get(RELATIONSHIP + "id")].part
                )
                continue
            held += self._text(node)
            is_joined = any(_value(node, f"pPr/rPr/{name}") for name in ("del", "moveFrom"))
            if not (is_joined and node.getnext() is not None and node.getnext().tag == node.tag):
                yield Piece(self._kind(node), held.strip())
                held = ""

    def pieces(self) -> Iterator[Piece]:
        package, main = self.package, self.package.main
        for part in main, *package.linked(main, "footnotes", "endnotes"):
            yield from self._part_pieces(part)
        for part in package.linked(main, "diagramData"):
            for label in package.xml(part).iter(_DRAWN + "p"):
                yield Piece(ITEM, "".join(run.text or "" for run in label.iter(_DRAWN + "t")))
        for kind, part in package.links(main).values():
            if kind in _OTHER_PARTS:
                texts = [piece.text for piece in self._part_pieces(part) if piece.text]
                self.set_aside += (SetAside(_OTHER_PARTS[kind], text) for text in texts)
            elif kind in ("oleObject", "package"):
                self.unread.append(posixpath.basename(part))


def _metadata(package: Package) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for about in map(package.xml, package.linked("", "core-properties")):
        found = {"title": about.findtext("{*}title"), "author": about.findtext("{*}creator")}
        # A file that began as a copy of a template has the template's date of creation.
        saved = about.findtext("{*}modified") or about.findtext("{*}created", "")
        with suppress(ValueError):
            found["date"] = datetime.fromisoformat(saved.replace("Z", "+00:00"))
    return found


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    try:
        reader = _Reader(path, files.read_bytes(path))
        pieces, metadata = list(reader.pieces()), _metadata(reader.package)
    except SrlError:
        raise
    except Exception as error:  # Whatever zip, zlib and XML raise.
        raise SrlError(f"{path}: not a whole Word file ({error})") from None
    if reader.unread:
        yield Notice(f"{path}: what it embeds was not read: {', '.join(reader.unread)}")
    yield joined_document(path, pieces, metadata=metadata, set_aside=tuple(reader.set_aside))
