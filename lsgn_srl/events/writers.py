"""Rows as CSV, XLSX, Parquet or JSON lines."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import IO, Any

from lsgn_srl.events.rows import Row
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet", "jsonl")
Columns = Mapping[str, type]

_FORMULA = re.compile(r"\s*[=+\-@]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SHEET_ROWS = 2**20
_ROW_GROUP = 5_000


def write_csv(rows: Iterable[Row], columns: Columns, stream: IO[str], delimiter: str = ",") -> None:
    """An apostrophe keeps a spreadsheet from taking a cell for a formula."""
    writer = csv.writer(stream, delimiter=delimiter)
    writer.writerow(columns)
    for row in rows:
        writer.writerow(
            f"'{v}" if isinstance(v, str) and _FORMULA.match(v) else v for v in row.values()
        )


def _write_workbook(rows: Iterable[Row], columns: Columns, path: Path) -> None:
    """A sheet that is full goes on in the next."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)

    def new_sheet() -> Any:
        sheet = book.create_sheet("events")
        sheet.freeze_panes = "A2"
        sheet.append(list(columns))
        return sheet

    def as_cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value))
        cell.data_type = "s"
        if _FORMULA.match(value):  # It stays text even when the cell is edited.
            cell.quotePrefix = True
        return cell

    sheet = new_sheet()
    for number, row in enumerate(rows):
        if number and number % (_SHEET_ROWS - 1) == 0:
            sheet = new_sheet()
        sheet.append([as_cell(value) for value in row.values()])
    book.save(path)


def arrow_schema(columns: Columns) -> Any:
    import pyarrow

    types = {
        str: pyarrow.string(),
        int: pyarrow.int64(),
        float: pyarrow.float64(),
        bool: pyarrow.bool_(),
    }
    return pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])


def _write_parquet(rows: Iterator[Row], columns: Columns, path: Path) -> None:
    import pyarrow.parquet

    schema = arrow_schema(columns)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def format_of(path: PathLike) -> str:
    format = "csv" if path == files.STANDARD_STREAM else files.suffix_of(path)[1:]
    if format not in TABLE_FORMATS:
        suffixes = ", ".join(f".{name}" for name in TABLE_FORMATS)
        raise SrlError(f"{path}: name a file that ends in {suffixes}, or a folder, or give --to")
    return format


def write_table(
    rows: Iterable[Row],
    columns: Columns,
    path: PathLike,
    format: str,
    inputs: Iterable[PathLike] = (),
) -> None:
    if format in ("xlsx", "parquet"):
        if path == files.STANDARD_STREAM:
            raise SrlError(f"{format} needs a file; name one with -o")
        with outputs.replacing(path, inputs=inputs) as scratch:
            (_write_workbook if format == "xlsx" else _write_parquet)(iter(rows), columns, scratch)
        return
    with outputs.writing(path, inputs=inputs) as stream:
        if format == "jsonl":
            stream.writelines(map(dump_line, rows))
        else:
            write_csv(rows, columns, stream, "\t" if format == "tsv" else ",")
