"""Files as documents, with each kind's reader found by its suffix."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import NamedTuple

from lsgn_srl.extraction.documents import markdown, text, word
from lsgn_srl.extraction.documents.articles import articles
from lsgn_srl.extraction.documents.mail import messages
from lsgn_srl.extraction.documents.mail.parts import Attachment
from lsgn_srl.extraction.documents.options import FILE_METADATA, Read, ReadOptions
from lsgn_srl.extraction.documents.pdf import reader as pdf
from lsgn_srl.extraction.documents.tables import delimited, keyed, workbooks
from lsgn_srl.extraction.documents.web import pages
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.dates import day_or_year
from lsgn_srl.structures.document import Document

_DOCUMENTS_EXTRA = "pypdfium2 trafilatura"
_SPEAKERS = dict.fromkeys(["author", "from", "sender"], "author")
_NAME_AND_ADDRESS = re.compile(r'^"?(.+?)"? *<[^<>]*>$')


class Kind(NamedTuple):
    read: Callable[[PathLike, ReadOptions], Iterable[Read | Attachment]]
    is_table: bool = False
    #: The module that it needs beyond the light install, and what to install for it.
    needs: tuple[str, str] | None = None


TEXT, _DELIMITED = Kind(text.read), Kind(delimited.read, True)
KINDS = {
    **dict.fromkeys([".txt", ".text"], TEXT),
    **dict.fromkeys([".md", ".markdown"], Kind(markdown.read)),
    ".pdf": Kind(pdf.read, needs=("pypdfium2", _DOCUMENTS_EXTRA)),
    ".docx": Kind(word.read),
    **dict.fromkeys([".html", ".htm"], Kind(pages.read, needs=("trafilatura", _DOCUMENTS_EXTRA))),
    **dict.fromkeys([".eml", ".mbox"], Kind(messages.read)),
    **dict.fromkeys([".csv", ".tsv"], _DELIMITED),
    ".xlsx": Kind(workbooks.read, True, ("openpyxl", "openpyxl")),
    **dict.fromkeys([".jsonl", ".ndjson"], Kind(keyed.read_json_lines, True)),
    ".parquet": Kind(keyed.read_parquet, True, ("pyarrow", "pyarrow")),
}


def kind_of(path: PathLike) -> Kind | None:
    """A name such as LICENSE or GPL-2.0 has no suffix of letters, and is text."""
    suffix = files.suffix_of(path)
    return KINDS.get(suffix) if suffix[1:2].isalpha() else TEXT


def _kind_to_read(path: PathLike, options: ReadOptions) -> Kind:
    if (kind := kind_of(path)) is None:
        raise SrlError(f"{path}: not one of {', '.join(KINDS)}")
    if kind.needs and find_spec(kind.needs[0]) is None:
        raise SrlError(f"{path}: reading this kind of file needs: pip install {kind.needs[1]}")
    if kind is TEXT and options.text_column:  # A pipe cannot be looked into and then read.
        return _DELIMITED if not os.path.isfile(path) or delimited.is_table(path, options) else TEXT
    return kind


def _with_kept_metadata(document: Document, options: ReadOptions) -> Document:
    """``--speaker-column author`` makes a file's author its speaker."""
    known = {name: document.metadata.get(name) or None for name in FILE_METADATA}
    kept = {name: known[name.lower()] for name in options.keep if name.lower() in known}
    if options.keep_all:
        kept |= {name: value for name, value in known.items() if value is not None}
    speaker = _SPEAKERS.get((options.speaker_column or "").strip().lower())
    name = _NAME_AND_ADDRESS.sub(r"\1", known[speaker] or "") if speaker else ""
    return replace(document, metadata=kept, speaker=name or None, date=day_or_year(known["date"]))


def _attached(item: Attachment, options: ReadOptions, depth: int) -> Iterator[Read]:
    if depth >= limits.ATTACHMENTS.value:
        raise SrlError(f"{item.name}: {limits.ATTACHMENTS.refusal()}")
    with files.standing_in(item.name, item.content) as path:
        if files.suffix_of(path) in KINDS:
            own = replace(options, encoding=item.encoding or options.encoding)
            yield from read_file(path, own, depth + 1)
        else:
            yield Notice(f"{item.name}: an attachment of another kind, which is left out")


def _read(path: PathLike, options: ReadOptions, depth: int) -> Iterator[Read]:
    kind = _kind_to_read(path, options)
    speaker = (options.speaker_column or "author").strip().lower()
    if not kind.is_table and speaker not in _SPEAKERS:
        advice = "a file that is no table has only its author"
        yield Notice(f"{path}: no {options.speaker_column!r} for --speaker-column; {advice}")
    is_silent = True
    for item in kind.read(path, options):
        is_silent = False
        if isinstance(item, Attachment):
            yield from _attached(item, options, depth)
        elif isinstance(item, Document) and not kind.is_table:
            if not item.text.strip():
                yield Notice(f"{item.place}: has no text; a picture needs text recognition (OCR)")
            for article in articles(item):
                yield _with_kept_metadata(article, options)
        else:
            yield item
    if is_silent:
        yield Notice(f"{files.shown_name(path)}: has no text")


def read_file(path: PathLike, options: ReadOptions, depth: int = 0) -> Iterator[Read]:
    """A bad file or row is yielded as an error."""
    try:
        yield from _read(path, options, depth)
    except SrlError as error:
        yield error
    except OSError as error:
        yield SrlError(f"{path}: {error.strerror or error}")
    except Exception as error:  # Libraries raise what they like on an odd file.
        reason = " ".join(str(error).split())[:200]
        yield SrlError(f"{path}: cannot be read to its end ({type(error).__name__}: {reason})")


def read_files(paths: Iterable[PathLike], options: ReadOptions) -> Iterator[Read]:
    return (item for path in paths for item in read_file(path, options))
