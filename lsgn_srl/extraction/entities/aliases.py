"""A user's own names for short forms."""

import re
import unicodedata
from collections.abc import Mapping

from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.reading import read_file
from lsgn_srl.extraction.documents.tables.records import as_text
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import UTF_8, PathLike
from lsgn_srl.io.safe_text import unguarded

Aliases = tuple[tuple[str, str], ...]
#: What the column ``renames`` of a table of aliases can limit a row to.
ACTORS, ACTIONS = "actors", "actions"

#: In these scripts a mark makes another letter, as in काम and कम. It reads alike in SQL.
MARKS_MATTER = "[\u0400-\u1dff\u3000-\ud7ff]"
_ALIKE = str.maketrans("’‘ʼς", "'''σ")


def fold(text: str) -> str:
    """Without case, accents, or a difference between apostrophes.

    `queries/tables.py` and `explorer/static/values.js` do the same, and tests hold them to it.
    """
    if not (text := text.lower()).isascii() and not re.search(MARKS_MATTER, text):
        letters = unicodedata.normalize("NFD", text)
        text = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    return unicodedata.normalize("NFC", text).translate(_ALIKE).strip()


def read_aliases(
    source: PathLike | Mapping[str, str] | None, encoding: str = UTF_8, of: str = ACTORS
) -> Aliases:
    """The aliases of actors or of actions, from a mapping or a table of ``alias`` and ``name``."""
    if source is None or isinstance(source, Mapping):
        return tuple((alias.strip().lower(), name) for alias, name in (source or {}).items())
    found: dict[str, tuple[str, str]] = {}
    options = ReadOptions("alias", encoding=encoding, keep=("name",), keep_all=True)
    for row in read_file(source, options):
        if isinstance(row, Notice):
            continue
        if isinstance(row, SrlError):
            raise SrlError(str(row).replace("--text-column", "--aliases"))
        alias, name = (
            unguarded(as_text(cell)).strip()
            for cell in (row.text.lower(), row.metadata.get("name"))
        )
        if not (alias and name):
            raise SrlError(f"{row.place}: a table of aliases needs an 'alias' and a 'name'")
        cells = {column.lower(): as_text(cell) for column, cell in row.metadata.items()}
        renames = cells.get("renames", "").strip().lower() or of
        if renames not in (ACTORS, ACTIONS):
            raise SrlError(f"{row.place}: renames is {ACTORS}, {ACTIONS} or empty, not {renames!r}")
        if renames != of:
            continue
        if (earlier := found.setdefault(fold(alias), (alias, name))[1]) != name:
            raise SrlError(f"{row.place}: {alias!r} is an alias of {earlier!r} already")
    return tuple(found.values())
