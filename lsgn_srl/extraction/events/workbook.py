"""Rows as an Excel workbook, in which no cell changes its meaning."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from lsgn_srl.extraction.events.event import Row
from lsgn_srl.io.errors import OnProblem, SrlError
from lsgn_srl.io.safe_text import FORMULA

_SHEET_ROWS, _CELL_CHARACTERS = 2**20, 32_767
# Excel keeps 15 digits, and has no sound date before March 1900.
_LARGEST_EXACT, _FIRST_DAY = 10**15, "1900-03-01"
_TIME_FORMATS = {date: "yyyy-mm-dd", time: "hh:mm:ss", datetime: "yyyy-mm-dd hh:mm:ss"}


class _Sheets:
    """A sheet that is full goes on in the next."""

    def __init__(self, book: Any, header: Sequence[str]) -> None:
        self._book, self._header = book, header
        self._times = {
            kind: book.add_format({"num_format": f}) for kind, f in _TIME_FORMATS.items()
        }
        self._as_text = book.add_format({"quote_prefix": True})  # Even when the cell is edited.
        self._start_sheet()

    def _start_sheet(self) -> None:
        self._sheet = self._book.add_worksheet(f"events{len(self._book.worksheets()) or ''}")
        self._sheet.freeze_panes(1, 0)
        self._row = 0
        self.append(self._header)

    def _write(self, column: int, value: Any) -> None:
        sheet, row = self._sheet, self._row
        if type(value) in self._times and (isinstance(value, time) or str(value) >= _FIRST_DAY):
            sheet.write_datetime(row, column, value, self._times[type(value)])
        elif isinstance(value, float) or (isinstance(value, int) and abs(value) < _LARGEST_EXACT):
            sheet.write(row, column, value)
        elif (text := str(value)[:_CELL_CHARACTERS]).startswith("<r>"):
            sheet.write_rich_string(row, column, *text[:2], text[2:])  # It would pass as raw XML.
        else:
            sheet.write_string(row, column, text, self._as_text if FORMULA.match(text) else None)

    def append(self, cells: Iterable[Any]) -> None:
        if self._row == _SHEET_ROWS:
            self._start_sheet()
        for column, value in enumerate(cells):
            if value is not None:
                self._write(column, value)
        self._row += 1


def write_workbook(
    rows: Iterable[Row], columns: Sequence[str], path: Path, report: OnProblem
) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # Excel has no time zones. An instant is in UTC by now.
    settings = dict.fromkeys(
        ["constant_memory", "remove_timezone", "nan_inf_to_errors", "use_zip64"], True
    )
    book = Workbook(path, settings | {"tmpdir": str(path.parent)})
    sheets = _Sheets(book, columns)
    for number, row in enumerate(rows, 2):
        sheets.append(map(row.get, columns))
        for name, value in row.items():
            if isinstance(value, str) and len(value) > _CELL_CHARACTERS:
                fault = f"{name!r} is cut to Excel's {_CELL_CHARACTERS} characters"
                report(SrlError(f"row {number} of {path.name}: {fault}"))
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
