"""Rows as CSV, XLSX, Parquet or JSON lines."""

import csv
import errno
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from lsgn_srl.events.event import Columns, Row
from lsgn_srl.events.kept import Instant, as_type
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import Report, SrlError, raise_error
from lsgn_srl.io.files import PathLike

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet", "jsonl")
#: A spreadsheet takes a cell that starts so for a formula.
FORMULA = re.compile(r"\s*[=+\-@]")

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SHEET_ROWS, _CELL_CHARACTERS = 2**20, 32_767
_ROW_GROUP = 5_000
_TIMES = (date, time, datetime, Instant)


def write_csv(lines: Iterable[Iterable[Any]], stream: IO[str], delimiter: str = ",") -> None:
    """An apostrophe keeps a spreadsheet from taking a cell for a formula."""
    writer = csv.writer(stream, delimiter=delimiter)
    for cells in lines:
        writer.writerow(f"'{c}" if isinstance(c, str) and FORMULA.match(c) else c for c in cells)


def _typed(rows: Iterable[Row], columns: Columns) -> Iterator[Row]:
    times = {name: kind for name, kind in columns.items() if kind in _TIMES}
    return (row | {name: as_type(row[name], kind) for name, kind in times.items()} for row in rows)


def _cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, datetime):  # Excel has no time zones. An instant is in UTC by now.
        return value.replace(tzinfo=None)
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value[:_CELL_CHARACTERS]))
    cell.data_type = "s"
    if FORMULA.match(value):  # It stays text even when the cell is edited.
        cell.quotePrefix = True
    return cell


def _write_workbook(rows: Iterable[Row], columns: Columns, path: Path, report: Report) -> None:
    """A sheet that is full goes on in the next."""
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook(write_only=True)

    def new_sheet() -> Any:
        sheet = book.create_sheet("events")
        sheet.freeze_panes = "A2"
        sheet.append([_cell(sheet, name) for name in columns])
        return sheet

    try:
        sheet = new_sheet()
        for number, row in enumerate(rows):
            if number and number % (_SHEET_ROWS - 1) == 0:
                sheet = new_sheet()
            sheet.append([_cell(sheet, value) for value in map(row.get, columns)])
            for name in (
                n for n, v in row.items() if isinstance(v, str) and len(v) > _CELL_CHARACTERS
            ):
                place = f"row {number + 2} of {path.name}"
                report(
                    SrlError(f"{place}: {name!r} is cut to Excel's {_CELL_CHARACTERS} characters")
                )
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).write_data()
    except Exception as error:
        # Where lxml is installed it does the writing, and reports a full disk as "IO_ENOSPC".
        if (named := re.fullmatch("IO_(E[A-Z]+)", str(error))) and hasattr(errno, named[1]):
            number = getattr(errno, named[1])
            raise OSError(number, os.strerror(number)) from error
        raise
    finally:  # On a full disk, a sheet left open would fail again as it is collected, and loudly.
        for unfinished in (sheet for sheet in book.worksheets if not sheet.closed):
            for stream in unfinished._rows, unfinished._writer:
                with suppress(Exception):
                    stream.close()


def arrow_schema(columns: Columns) -> Any:
    import pyarrow

    types = {
        str: pyarrow.string(),
        int: pyarrow.int64(),
        float: pyarrow.float64(),
        bool: pyarrow.bool_(),
        date: pyarrow.date32(),
        time: pyarrow.time64("us"),
        datetime: pyarrow.timestamp("us"),
        Instant: pyarrow.timestamp("us", "UTC"),
    }
    return pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])


def _write_parquet(rows: Iterator[Row], columns: Columns, path: Path) -> None:
    import pyarrow.parquet

    schema = arrow_schema(columns)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def format_of(path: PathLike, formats: tuple[str, ...] = TABLE_FORMATS) -> str:
    format = "csv" if path == files.STANDARD_STREAM else files.suffix_of(path)[1:]
    if format not in formats:
        suffixes = ", ".join(f".{name}" for name in formats)
        raise SrlError(f"{path}: name a file that ends in {suffixes}, or give --to")
    return format


@dataclass(frozen=True)
class TableWriter:
    columns: Columns
    format: str
    #: Whether a CSV starts with a byte-order mark, without which Excel misreads UTF-8.
    bom: bool = False

    def write(
        self,
        rows: Iterable[Row],
        path: PathLike,
        report: Report = raise_error,
        inputs: Iterable[PathLike] = (),
    ) -> None:
        if self.format in ("xlsx", "parquet"):
            if path == files.STANDARD_STREAM:
                raise SrlError(f"{self.format} needs a file; name one with -o")
            with outputs.replacing(path, inputs=inputs) as scratch:
                if self.format == "xlsx":
                    _write_workbook(_typed(rows, self.columns), self.columns, scratch, report)
                else:
                    _write_parquet(_typed(rows, self.columns), self.columns, scratch)
            return
        with outputs.writing(path, inputs=inputs) as stream:
            if self.format == "jsonl":
                stream.writelines(dump_line({n: row[n] for n in self.columns}) for row in rows)
            else:
                stream.write("\ufeff" if self.bom else "")
                lines: Any = chain([self.columns], ([row[n] for n in self.columns] for row in rows))
                write_csv(lines, stream, "\t" if self.format == "tsv" else ",")
