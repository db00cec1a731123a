"""From a table's rows to documents: finding the header, and the columns in it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice, takewhile
from typing import Any

from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.text import plain_document
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.structures.dates import day_or_year

_DEFAULT_COLUMN = "text"
#: The header is looked for among this many rows, below any title.
HEADER_ROWS = 30

Cells = Sequence[Any]
#: A row's number in its file, and its cells or what is to be said of it.
Numbered = tuple[int, Cells | SrlError]


@dataclass(frozen=True)
class Merged:
    """A cell under the one that it was merged with. It shares its value, but a text counts once."""

    value: Any

    def __str__(self) -> str:
        return as_text(self.value)


def _key(name: object) -> str:
    return " ".join(str(name).split()).casefold()


def as_text(cell: Any) -> str:
    if isinstance(cell, float):  # Spreadsheets and pandas hold whole numbers so, and blanks as NaN.
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(cell)
    if isinstance(cell, list | dict):
        return json.dumps(cell, default=str)
    return "" if cell is None else str(cell)


def _filled(cells: Cells | SrlError) -> list[str]:
    return [] if isinstance(cells, SrlError) else [t for t in map(as_text, cells) if t.strip()]


def column_letters(index: int) -> str:
    """As a spreadsheet names the column: A for 0, AA for 26."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


class Columns:
    """Where the wanted columns lie in a header. A fault in it is raised."""

    def __init__(self, place: str, header: Cells, options: ReadOptions) -> None:
        self._place, self._names = place, [as_text(name) for name in header]
        self._text = self._find(options.text_column or _DEFAULT_COLUMN, "--text-column")
        self._id = self._find(options.id_column, "--id-column") if options.id_column else None
        speaker = options.speaker_column
        self._speaker = self._find(speaker, "--speaker-column") if speaker else None
        self._date = (
            self._find(options.date_column, "--date-column") if options.date_column else None
        )
        # Another of the inputs may have a kept column that this lacks.
        self._kept = {name: found[0] for name in options.keep if (found := self._matches(name))}
        if options.keep_all:
            taken = {self._text, self._id, *self._kept.values()}
            for index, name in enumerate(name.strip() for name in self._names):
                if name and index not in taken:
                    self._kept[self._unused(name)] = index

    def _unused(self, name: str) -> str:
        """Of two columns with one name, the second becomes ``name_2``."""
        names = chain([name], (f"{name}_{number}" for number in count(2)))
        return next(one for one in names if _key(one) not in map(_key, self._kept))

    def _matches(self, wanted: str) -> list[int]:
        exact = [index for index, name in enumerate(self._names) if name == wanted]
        return exact or [i for i, name in enumerate(self._names) if _key(name) == _key(wanted)]

    def _find(self, wanted: str, option: str) -> int:
        if len(found := self._matches(wanted)) != 1:
            listed = ", ".join(repr(name[:40]) for name in self._names[:30] if name) or "none"
            fault = "several columns" if found else "no column"
            raise SrlError(
                f"{self._place}: {fault} {wanted!r} for {option}; the columns are {listed}"
            )
        return found[0]

    @property
    def used(self) -> list[str]:
        indices = {self._text, self._id, self._speaker, self._date, *self._kept.values()}
        return [name for index, name in enumerate(self._names) if index in indices]

    def ends_in_text(self) -> bool:
        return not _filled(self._names[self._text + 1 :])

    def document(self, place: str, cells: Cells) -> Read:
        def cell(index: int | None) -> Any:
            value = cells[index] if index is not None and index < len(cells) else None
            if isinstance(value, Merged):
                return None if index == self._text else value.value
            return value

        if isinstance(cell(self._text), list | dict | bytes):
            return SrlError(f"{place}: {self._names[self._text]!r} is not text")
        return plain_document(
            as_text(cell(self._id)).strip() or place,
            place,
            as_text(cell(self._text)),
            metadata={name: cell(index) for name, index in self._kept.items()},
            speaker=as_text(cell(self._speaker)).strip() or None,
            date=day_or_year(cell(self._date)),
        )


def header_fit(cells: Cells | SrlError, options: ReadOptions) -> tuple[int, int]:
    """How likely a row is the header: by the wanted names in it, and then by its width."""
    keys = set(map(_key, _filled(cells)))
    wanted = options.text_column or _DEFAULT_COLUMN, options.id_column
    return sum(_key(name) in keys for name in filter(None, wanted)), len(keys)


def _header_index(top: Sequence[Numbered], options: ReadOptions) -> int:
    """A row of data can hold a column's name too. It shows by the rows of its width above it."""
    best = max(range(len(top)), key=lambda row: header_fit(top[row][1], options))
    names = _filled(top[best][1])
    rows_above = (_filled(cells) for _, cells in reversed(top[:best]))
    above = len(list(takewhile(lambda cells: len(cells) >= len(names), rows_above)))
    is_exact = (options.text_column or _DEFAULT_COLUMN) in names
    is_data = any(name.isdecimal() for name in names) or (above > 1 and not is_exact)
    return best - above if is_data else best


def documents(
    name: str, rows: Iterator[Numbered], options: ReadOptions, *, cells_can_shift: bool = False
) -> Iterator[Read]:
    """``cells_can_shift`` where a delimiter in a text that is not quoted would split it."""
    if not (top := list(islice(rows, HEADER_ROWS))):
        return
    first = _header_index(top, options)
    number, header = top[first]
    if isinstance(header, SrlError):
        raise header
    columns = Columns(f"{name}:{number}", header, options)
    named = max(index + 1 for index, cell in enumerate(header) if as_text(cell).strip())
    for number, cells in chain(top[first + 1 :], rows):
        place = f"{name}:{number}"
        if isinstance(cells, SrlError):
            yield cells
            continue
        if extra := [i for i in range(named, len(cells)) if as_text(cells[i]).strip()]:
            if cells_can_shift and (extra[-1] >= len(header) or columns.ends_in_text()):
                fault = f"{extra[-1] + 1} cells under {named} columns"
                yield SrlError(f"{place}: {fault}; is a quotation mark missing?")
                continue
            cell = f"{column_letters(extra[0])}{number}"
            yield Notice(f"{place}: the cell {cell} is in a column with no name, and is left out")
        if _filled(cells) and cells != header:
            yield columns.document(place, cells)
