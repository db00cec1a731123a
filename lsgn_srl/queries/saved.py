"""Tables that `extract` wrote, read again: row by row, or as one view in DuckDB."""

import csv
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import dropwhile
from pathlib import Path
from typing import Any

from lsgn_srl.documents.folders import input_files
from lsgn_srl.documents.options import ReadOptions
from lsgn_srl.documents.tables import delimited, workbooks
from lsgn_srl.documents.tables.records import Numbered, as_text
from lsgn_srl.events.writers import FORMULA, TABLE_FORMATS
from lsgn_srl.io import files
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike

# What does not fit goes to a temporary folder.
_SETTINGS = {
    "memory_limit": "550MB",
    "threads": "2",
    "preserve_insertion_order": "false",
    "autoinstall_known_extensions": "false",
}
_ROWS_A_FETCH = 10_000
_NEEDED = ("predicate", "ARG0", "ARG1")
_GUARDED = re.compile("'" + FORMULA.pattern)
#: Rows of a spreadsheet's file, each with its place.
SavedRows = Iterator[tuple[str, dict[str, str]]]


def _named(name: str, rows: Iterator[Numbered]) -> SavedRows:
    def is_above_header(row: Numbered) -> bool:
        return isinstance(row[1], SrlError) or "predicate" not in (
            as_text(c).strip().lower() for c in row[1]
        )

    header = None
    for number, cells in dropwhile(is_above_header, rows):
        if isinstance(cells, Notice):
            continue
        if isinstance(cells, SrlError):
            raise cells
        texts = [text[1:] if _GUARDED.match(text) else text for text in map(as_text, cells)]
        if header is None:
            header = [text.strip() for text in texts]
        elif any(texts[len(header) :]):
            raise SrlError(f"{name}:{number}: {len(texts)} cells under {len(header)} columns")
        elif any(map(str.strip, texts)) and texts != header:
            yield f"{name}:{number}", dict(zip(header, texts + [""] * len(header), strict=False))


def spreadsheet_rows(path: PathLike, encoding: str) -> SavedRows:
    """Of a CSV, a TSV or a workbook, also after a spreadsheet has saved it again."""
    if files.suffix_of(path) == ".xlsx":
        for name, rows in workbooks.sheets(path):
            yield from _named(name, rows)
    else:
        yield from _named(
            str(path), delimited.rows(path, ReadOptions("predicate", encoding=encoding))
        )


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _literals(texts: Iterable[str]) -> str:
    return "[" + ", ".join("'" + text.replace("'", "''") + "'" for text in texts) + "]"


def _exactly(paths: Iterable[PathLike]) -> str:
    """DuckDB would take some signs in a file's name for a pattern."""
    return _literals(re.sub(r"[*?\[]", r"[\g<0>]", os.path.abspath(path)) for path in paths)


def _as_plain_csv(path: str, encoding: str, target: Path) -> str:
    """Written again in one dialect, so that DuckDB has nothing to guess."""
    header: list[str] = []
    with open(target, "w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        for _, row in spreadsheet_rows(path, encoding):
            header = header or [name for name in row if name]
            writer.writerow([row.get(name, "") for name in header])
    if not header:
        raise SrlError(f"{path}: has no events that extract wrote")
    columns = ", ".join(f"{_literals([name])[1:-1]}: 'VARCHAR'" for name in header)
    dialect = "auto_detect=false, header=false, delim=',', quote='\"', escape='\"'"
    return f"read_csv({_exactly([target])}, {dialect}, columns={{{columns}}})"


class EventTables:
    """The view ``saved`` has all their rows."""

    def __init__(self, connection: Any, sources: Iterable[str]) -> None:
        self.connection = connection
        self.fetch(
            "CREATE VIEW saved AS " + " UNION ALL BY NAME ".join(f"FROM {s}" for s in sources)
        )
        self._names = {name.lower(): name for name, *_ in self.fetch("DESCRIBE saved")}

    def fetch(self, query: str, *values: Any) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    def stream(self, query: str) -> Iterator[Any]:
        result = self.connection.execute(query)
        while rows := result.fetchmany(_ROWS_A_FETCH):
            yield from rows

    def has(self, name: str) -> bool:
        return name.lower() in self._names

    def cell(self, name: str, option: str | None = None) -> str:
        """A column as text, in which an empty cell is null. An ``option`` must find its own."""
        if self.has(name):
            return f"nullif(trim({quoted(self._names[name.lower()])}::VARCHAR), '')"
        if option:
            raise SrlError(f"no column {name!r} for {option}; extract --keep carries one along")
        return "NULL::VARCHAR"


def _table_files(paths: Iterable[PathLike]) -> list[str]:
    found = []
    for path in paths:
        own = [p for p in input_files([path])[0] if files.suffix_of(p)[1:] in TABLE_FORMATS]
        if not os.path.exists(path):
            raise SrlError(f"{path}: no such file or folder")
        if not own:
            raise SrlError(f"{path}: no table that extract wrote")
        if Path(path, ".job", "staged").exists():
            raise SrlError(f"{path}: its job is not finished; run the same extract again first")
        found += own
    if not found:
        raise SrlError("count needs a table that extract wrote")
    return list(dict.fromkeys(found))


def _sources(paths: list[str], encoding: str, scratch: Path) -> Iterator[str]:
    if parquet := [path for path in paths if files.suffix_of(path) == ".parquet"]:
        yield f"read_parquet({_exactly(parquet)}, union_by_name=true, hive_partitioning=false)"
    if lines := [path for path in paths if files.suffix_of(path) == ".jsonl"]:
        settings = "format='newline_delimited', union_by_name=true, hive_partitioning=false"
        yield f"read_json({_exactly(lines)}, {settings}, sample_size=-1)"
    for number, path in enumerate(p for p in paths if p not in {*parquet, *lines}):
        yield _as_plain_csv(path, encoding, scratch / f"{number}.csv")


@contextmanager
def opened_tables(paths: Iterable[PathLike], encoding: str) -> Iterator[EventTables]:
    import duckdb

    found = _table_files(paths)
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(duckdb.connect(config={**_SETTINGS, "temp_directory": scratch})) as connection,
    ):
        try:
            connection.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
            tables = EventTables(connection, _sources(found, encoding, Path(scratch)))
            if not all(map(tables.has, _NEEDED)):
                advice = "count takes what extract wrote without --rows arguments"
                raise SrlError(f"{found[0]}: lacks the columns {', '.join(_NEEDED)}; {advice}")
            yield tables
        except duckdb.Error as error:
            raise SrlError(f"cannot count {found[0]}: {str(error).splitlines()[0]}") from None
