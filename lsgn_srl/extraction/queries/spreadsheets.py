"""The rows of a CSV, a TSV or a workbook of events, also after a spreadsheet has saved it again."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from itertools import dropwhile

from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.tables import delimited, workbooks
from lsgn_srl.extraction.documents.tables.records import Numbered, as_text
from lsgn_srl.extraction.events.event import COLUMNS, NUMBERED
from lsgn_srl.extraction.queries.numbers import decimal_mark, read_number
from lsgn_srl.io import files
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.safe_text import unguarded
from lsgn_srl.language.english.words import BODIES, PRONOUNS

_NUMERIC = {name: kind in (int, float) for name, kind in COLUMNS["events"].items()}
# How R, pandas and spreadsheets write an empty number.
_MISSING = ("na", "nan", "n/a", "#n/a", "null", "none", "-")
_WORD = re.compile(r"\w+")
# A pivot table can have a column `predicate` or `action` too, but not these together.
_HEADERS = (
    {"predicate", "sentence"},
    {"predicate", "arg0", "arg1"},
    {"who", "action", "whom", "stance"},
)

#: Rows of a file, each with its place.
SavedRows = Iterator[tuple[str, dict[str, str]]]


def _is_above_header(row: Numbered) -> bool:
    names = set() if isinstance(row[1], SrlError) else {as_text(c).strip().lower() for c in row[1]}
    return not any(names >= header for header in _HEADERS)


def _as_shown(cell: object) -> str:
    """A workbook has a day as its midnight."""
    is_a_day = isinstance(cell, datetime) and cell.time() == time()
    return str(cell)[:10] if is_a_day else unguarded(as_text(cell))


def _named(name: str, rows: Iterator[Numbered], with_header: bool) -> SavedRows:
    header = None
    for number, cells in dropwhile(_is_above_header, rows):
        if isinstance(cells, Notice):
            continue
        if isinstance(cells, SrlError):
            raise cells
        texts = [*map(_as_shown, cells)]
        if header is None:
            header = [text.strip() for text in texts]
            if with_header:
                yield f"{name}:{number}", dict.fromkeys(header, "")
        elif any(texts[len(header) :]):
            raise SrlError(f"{name}:{number}: {len(texts)} cells under {len(header)} columns")
        elif any(map(str.strip, texts)) and texts != header:
            yield f"{name}:{number}", dict(zip(header, texts + [""] * len(header), strict=False))


def spreadsheet_rows(path: PathLike, encoding: str, *, with_header: bool = False) -> SavedRows:
    """``with_header`` puts an empty row first, so that a table without rows shows its columns."""
    if files.suffix_of(path) == ".xlsx":
        with workbooks.refusing_damage(path):
            for name, rows in workbooks.sheets(path):
                yield from _named(name, rows, with_header)
    else:
        rows = delimited.rows(path, ReadOptions("predicate", encoding=encoding))
        yield from _named(str(path), rows, with_header)


def with_plain_numbers(rows: SavedRows) -> SavedRows:
    """Our own columns of numbers, whatever a spreadsheet made of them. Scores show its marks."""
    mark, columns = None, None
    for place, row in rows:
        if columns is None:  # In a table of the first release, a column `money` is the user's.
            is_ours = not {"event_id", "who"}.isdisjoint(map(str.lower, row))
            columns = [
                n for n in row if _NUMERIC.get(n.lower()) and (is_ours or n.lower() != "money")
            ]
        scores = [row.get(name, "") for name in columns if name.lower() in ("score", "happened")]
        mark = decimal_mark(scores) or mark
        for name in columns:
            if (cell := row.get(name, "").strip()) and not cell.isdecimal():
                if (number := read_number(cell, mark)) is not None:
                    row[name] = repr(number)
                elif cell.lower() in _MISSING:
                    row[name] = ""
                elif name.lower() != "happened":  # That may be a person's TRUE or FALSE.
                    fault = (
                        f"{name} is {cell!r}, which is not surely one number; write it as 1234.5"
                    )
                    raise SrlError(f"{place}: {fault}")
        yield place, row


def stale_column(row: Mapping[str, str]) -> str | None:
    """An argument that was plainly changed, and whose short form still names the old one."""
    for column in NUMBERED[:3]:
        text, short = row.get(column), row.get(f"{column}_short", "").lower()
        if text is None or not short or short in (text := text.lower()):
            continue
        own, named = _WORD.findall(text), _WORD.findall(short)
        said = _WORD.findall(row.get("sentence", "").lower())
        # A pronoun, "the bank" and an acronym have other words than their name, as has a clause.
        points_back = any(word in PRONOUNS or word in BODIES or word == "s" for word in own)
        if points_back or not set(own).isdisjoint(named) or row[column].isupper():
            continue
        if not set(said).issuperset(own) or (set(said).issuperset(named) and len(own) < 4):
            return column
    return None
