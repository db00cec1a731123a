"""Files as documents, with each kind's reader found by its suffix."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import NamedTuple

from lsgn_srl.documents import mail, markdown, pdf, text, web, word
from lsgn_srl.documents.mail import Attachment
from lsgn_srl.documents.options import FILE_METADATA, Read, ReadOptions
from lsgn_srl.documents.tables import delimited, keyed, workbooks
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.document import Document

_DOCUMENTS_EXTRA = "pypdfium2 python-docx trafilatura"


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
    ".docx": Kind(word.read, needs=("docx", _DOCUMENTS_EXTRA)),
    **dict.fromkeys([".html", ".htm"], Kind(web.read, needs=("trafilatura", _DOCUMENTS_EXTRA))),
    ".eml": Kind(mail.read),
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
    return replace(document, metadata=kept, speaker=known.get(options.speaker_column or ""))


def _attached(
    parent: PathLike, item: Attachment, options: ReadOptions, depth: int
) -> Iterator[Read]:
    name = f"{parent}/{item.name}"
    if depth >= limits.ATTACHMENTS.value:
        raise SrlError(f"{name}: {limits.ATTACHMENTS.refusal()}")
    with files.standing_in(name, item.content) as path:
        if files.suffix_of(path) in KINDS:
            yield from read_file(path, options, depth + 1)
        else:
            yield Notice(f"{name}: an attachment of another kind, which is left out")


def read_file(path: PathLike, options: ReadOptions, depth: int = 0) -> Iterator[Read]:
    """A bad file or row is yielded as an error."""
    try:
        kind = _kind_to_read(path, options)
        for item in kind.read(path, options):
            if isinstance(item, Attachment):
                yield from _attached(path, item, options, depth)
            elif isinstance(item, Document) and not kind.is_table:
                yield _with_kept_metadata(item, options)
            else:
                yield item
    except SrlError as error:
        yield error
    except OSError as error:
        yield SrlError(f"{path}: {error.strerror or error}")


def read_files(paths: Iterable[PathLike], options: ReadOptions) -> Iterator[Read]:
    return (item for path in paths for item in read_file(path, options))
