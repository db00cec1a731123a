"""Rows as CSV, XLSX, Parquet, JSON lines or SQLite."""

import csv
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import IO, Any

from lsgn_srl.extraction.events.event import Columns, Row
from lsgn_srl.extraction.events.kept import Instant, as_type
from lsgn_srl.extraction.events.workbook import write_workbook
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import OnProblem, SrlError, raise_error
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.safe_text import FORMULA

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet", "jsonl", "sqlite")
_ROW_GROUP = 5_000
# Every table of events, of arguments or of counts that we write has one of these sets of columns.
_OWN_MARKS = ({"predicate", "sentence"}, {"event_id", "according_to"}, {"count", "not_happened"})
_OWN_NAMES = {"who", "whom", "stance", "predicate", "event_id", "renames"}
_TIMES = (date, time, datetime, Instant)


def write_csv(lines: Iterable[Iterable[Any]], stream: IO[str], delimiter: str = ",") -> None:
    """An apostrophe keeps a spreadsheet from taking a cell for a formula."""
    writer = csv.writer(stream, delimiter=delimiter)
    for cells in lines:
        writer.writerow(f"'{c}" if isinstance(c, str) and FORMULA.match(c) else c for c in cells)


def _typed(rows: Iterable[Row], columns: Columns) -> Iterator[Row]:
    times = {name: kind for name, kind in columns.items() if kind in _TIMES}
    if not times:
        return iter(rows)
    return (row | {name: as_type(row[name], kind) for name, kind in times.items()} for row in rows)


def _as_records(rows: Iterable[Row], columns: Columns) -> Iterator[Row]:
    """With just these columns in their order, and with times as Python spells them."""
    names, times = list(columns), [name for name, kind in columns.items() if kind in _TIMES]
    for row in rows:
        record = row if list(row) == names else {name: row[name] for name in names}
        yield record | {name: row[name] and str(row[name]) for name in times} if times else record


def _write_parquet(rows: Iterator[Row], columns: Columns, path: Path) -> None:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetWriter(path, arrow_schema(columns)) as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(arrow_table(group, writer.schema))


def _write_sqlite(rows: Iterator[Row], columns: Columns, path: Path) -> None:
    """In one transaction, and beside any other tables. Times are ISO text, as SQLite takes them."""
    types = {int: "INTEGER", bool: "BOOLEAN", float: "REAL"}
    declared = ", ".join(
        f"{quoted(name)} {types.get(kind, 'TEXT')}" for name, kind in columns.items()
    )
    cells = (
        [str(c) if isinstance(c, date | time) else c for c in map(row.get, columns)] for row in rows
    )
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("BEGIN")
            listed = database.execute("SELECT lower(name) FROM pragma_table_info('events')")
            names = {name for [name] in listed}
            # A user's own table can have a few of our names, such as `id` and `time`, and no more.
            is_alike = names == {*map(str.lower, columns)} and bool(names & _OWN_NAMES)
            if names and not is_alike and not any(names >= mark for mark in _OWN_MARKS):
                raise SrlError(f"{path.name}: its table events is not one of ours, so it stays")
            database.execute("DROP TABLE IF EXISTS events")
            database.execute(f"CREATE TABLE events ({declared})")
            database.executemany(
                f"INSERT INTO events VALUES ({', '.join('?' * len(columns))})", cells
            )
    except sqlite3.DatabaseError as error:
        raise SrlError(f"{path.name}: cannot write: {error}") from None


def quoted(name: str) -> str:
    """A column's name in SQL."""
    return '"' + name.replace('"', '""') + '"'


def arrow_table(rows: Sequence[Row], schema: Any) -> Any:
    import pyarrow

    columns = (
        zip(*map(itemgetter(*schema.names), rows), strict=True)
        if len(schema) > 1
        else [[row[schema.names[0]] for row in rows]]
    )
    arrays = [
        pyarrow.array(cells, kind) for cells, kind in zip(columns, schema.types, strict=False)
    ]
    return pyarrow.Table.from_arrays(arrays, schema=schema) if rows else schema.empty_table()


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
        report: OnProblem = raise_error,
        inputs: Iterable[PathLike] = (),
    ) -> None:
        if self.format == "sqlite" and outputs.would_replace(path):
            outputs.check_target(path, inputs)
            _write_sqlite(_typed(rows, self.columns), self.columns, Path(path))
            return
        if self.format in ("xlsx", "parquet", "sqlite"):
            if path == files.STANDARD_STREAM:
                raise SrlError(f"{self.format} needs a file; name one with -o")
            with outputs.replacing(path, inputs=inputs) as scratch:
                typed = _typed(rows, self.columns)
                if self.format == "xlsx":
                    write_workbook(typed, list(self.columns), scratch, report)
                else:
                    write = _write_parquet if self.format == "parquet" else _write_sqlite
                    write(typed, self.columns, scratch)
            return
        with outputs.writing(path, inputs=inputs) as stream:
            if self.format == "jsonl":
                stream.writelines(map(dump_line, _as_records(rows, self.columns)))
            else:
                stream.write("\ufeff" if self.bom else "")
                lines: Any = chain([self.columns], ([row[n] for n in self.columns] for row in rows))
                write_csv(lines, stream, "\t" if self.format == "tsv" else ",")
