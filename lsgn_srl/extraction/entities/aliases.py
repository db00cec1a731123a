"""A user's own names for short forms."""

from collections.abc import Mapping

from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.reading import read_file
from lsgn_srl.extraction.documents.tables.records import as_text
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import UTF_8, PathLike
from lsgn_srl.io.safe_text import unguarded

Aliases = tuple[tuple[str, str], ...]


def read_aliases(source: PathLike | Mapping[str, str] | None, encoding: str = UTF_8) -> Aliases:
    """From a mapping, or from a table with the columns ``alias`` and ``name``."""
    if source is None or isinstance(source, Mapping):
        return tuple((alias.strip().lower(), name) for alias, name in (source or {}).items())
    found: dict[str, str] = {}
    for row in read_file(source, ReadOptions("alias", encoding=encoding, keep=("name",))):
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
        if found.setdefault(alias, name) != name:
            raise SrlError(f"{row.place}: {alias!r} is an alias of {found[alias]!r} already")
    return tuple(found.items())
