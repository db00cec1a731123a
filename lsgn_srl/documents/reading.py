"""Files and folders as documents."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lsgn_srl.documents.tables import TABLE_SUFFIXES, TableReader
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.language.paragraphs import paragraphs, unwrapped

_MARKDOWN = (".md", ".markdown")
# A name such as LICENSE or GPL-2.0 has no suffix of letters, and is text too.
_TEXT = (".txt", ".text", *_MARKDOWN)


class Document(NamedTuple):
    id: str
    #: Where it was read, for messages.
    place: str
    #: No sentence crosses from one to the next.
    passages: list[str]
    #: The index of its first sentence, where a long document has been cut into several.
    first_sentence: int = 0

    @classmethod
    def of(cls, id: str, place: str, *blocks: str) -> "Document":
        found = [unwrapped(text[a:b]) for text in blocks for a, b in paragraphs(text)]
        return cls(encodable(id), place, found)


def _is_readable(path: PathLike) -> bool:
    suffix = files.suffix_of(path)
    return suffix in _TEXT + TABLE_SUFFIXES or not suffix[1:2].isalpha()


def _is_hidden(name: str) -> bool:
    """``~$`` starts the lock file of a workbook that is open."""
    return name.startswith((".", "~$", "__MACOSX"))


def input_files(
    inputs: Iterable[PathLike], *, but: PathLike | None = None
) -> tuple[list[str], list[str]]:
    """The files to read, in order, and those in folders that are of no known kind.

    ``but`` is the output, which a folder may hold from an earlier run.
    """

    def is_output(path: Path) -> bool:
        return but is not None and os.path.realpath(path) == os.path.realpath(but)

    found: list[str] = []
    others: list[str] = []
    for given in inputs:
        if not os.path.isdir(given):
            found.append(os.fspath(given))
        for folder, subfolders, names in os.walk(given):
            subfolders[:] = sorted(
                n for n in subfolders if not (_is_hidden(n) or is_output(Path(folder, n)))
            )
            for path in (Path(folder, name) for name in sorted(names) if not _is_hidden(name)):
                if not is_output(path):
                    (found if _is_readable(path) else others).append(path.as_posix())
    return list(dict.fromkeys(found)), others


def _read_file(path: str, tables: TableReader) -> Iterator[Document | SrlError]:
    suffix = files.suffix_of(path)
    if suffix in TABLE_SUFFIXES:
        for record in tables.read(path):
            yield (
                record
                if isinstance(record, SrlError)
                else Document.of(record.id, record.place, record.text)
            )
    elif suffix in _MARKDOWN:
        from lsgn_srl.documents.markdown import markdown_blocks

        yield Document.of(path, path, *markdown_blocks(files.read_text(path, tables.encoding)))
    elif _is_readable(path):
        name = files.shown_name(path)
        yield Document.of(name, name, files.read_text(path, tables.encoding))
    else:
        raise SrlError(f"{path}: not one of {', '.join(_TEXT + TABLE_SUFFIXES)}")


def read_documents(paths: Iterable[str], tables: TableReader) -> Iterator[Document | SrlError]:
    """A bad file or row is yielded as an error, and the rest is read."""
    for path in paths:
        try:
            yield from _read_file(path, tables)
        except SrlError as error:
            yield error
        except OSError as error:
            yield SrlError(f"{path}: {error.strerror or error}")
