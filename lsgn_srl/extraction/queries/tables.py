"""Saved tables as one view in DuckDB. Users' text reaches it only as bound values."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date, datetime, time
from functools import lru_cache
from pathlib import Path
from typing import Any

from lsgn_srl.extraction.entities.aliases import MARKS_MATTER
from lsgn_srl.extraction.events.event import COLUMNS, Columns
from lsgn_srl.extraction.events.kept import Instant
from lsgn_srl.extraction.events.writers import quoted
from lsgn_srl.extraction.queries.completing import completed, kind_of_table
from lsgn_srl.extraction.queries.numbers import decimal_mark, read_number
from lsgn_srl.extraction.queries.sources import Warn, sources, table_files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.dates import read_date

# What does not fit goes to a temporary folder.
_SETTINGS = {"memory_limit": "550MB", "threads": "2", "autoinstall_known_extensions": "false"}
_ROWS_A_FETCH = 2_048
_TYPES: dict[str, type] = {
    **dict.fromkeys(["TINYINT", "SMALLINT", "INTEGER", "BIGINT"], int),
    **{"FLOAT": float, "DOUBLE": float, "BOOLEAN": bool, "DATE": date, "TIME": time},
    **{"TIMESTAMP": datetime, "TIMESTAMP WITH TIME ZONE": Instant},
}
_MACROS = rf"""
    CREATE MACRO fold(t) AS CASE WHEN length(t) = strlen(t) THEN trim(lower(t))
        ELSE trim(translate(if(regexp_matches(t, '{MARKS_MATTER}'), nfc_normalize(lower(t)),
            strip_accents(lower(t))), '’‘ʼς', $$'''σ$$)) END;
"""
_MACROS += r"""
    CREATE MACRO parts(t) AS
        list_distinct([fold(part) FOR part IN string_split(coalesce(t, ''), '; ')]);
    CREATE MACRO iso(t, is_day_first) AS
        CASE WHEN regexp_matches(t, '^[12]\d{3}(-(0\d|1[012])(-[0-3]\d([ T].*)?)?)?$')
            THEN left(t, 10)
        WHEN t NOT NULL THEN nullif(written_date(t, is_day_first), '') END;
"""
_ORDERS = {"": None, "day": True, "month": False}


@lru_cache(maxsize=100_000)
def _written_date(text: str, first: str) -> str:
    return str(read_date(text, _ORDERS[first]) or "")


class SavedTables:
    """The view ``saved`` has all their rows."""

    def __init__(self, connection: Any, found: Iterable[tuple[str, str]], warn: Warn) -> None:
        self._connection, self.warn, self._bound = connection, warn, 0
        connection.create_function("written_date", _written_date, ["VARCHAR"] * 2, "VARCHAR")
        connection.execute(_MACROS)
        queries, kinds = [], set()
        for path, source in found:
            names = [name for name, *_ in self.fetch(f"DESCRIBE FROM {source}")]
            if (kind := kind_of_table(names)) is None:
                raise SrlError(f"{path}: has no events that extract wrote")
            kinds.add(kind)
            if len(kinds) > 1:
                raise SrlError(
                    f"{path}: its rows are {kind}, and those of the tables before it are not"
                )
            queries.append(completed(source, names, kind))
        self.kind = kinds.pop() if kinds else "events"
        nothing = f"(SELECT {', '.join(f'NULL AS {quoted(n)}' for n in COLUMNS['events'])} LIMIT 0)"
        queries = queries or [completed(nothing, list(COLUMNS["events"]), "events")]
        self.fetch("CREATE VIEW saved AS " + " UNION ALL BY NAME ".join(queries))
        self.columns: Columns = {n: _TYPES.get(t, str) for n, t, *_ in self.fetch("DESCRIBE saved")}

    def fetch(self, query: str) -> list[Any]:
        return self._connection.execute(query).fetchall()

    def stream(self, query: str) -> Iterator[Any]:
        result = self._connection.execute(query)
        while rows := result.fetchmany(_ROWS_A_FETCH):
            yield from rows

    def keep_order(self) -> None:
        """On several threads, a view's row groups come in any order."""
        self.fetch("SET threads = 1")

    def bound(self, value: object) -> str:
        """SQL that stands for a value. Unlike a query's own parameter, it can be part of a view."""
        self._bound += 1
        self._connection.execute(f"SET VARIABLE v{self._bound} = ?", [value])
        return f"getvariable('v{self._bound}')"

    def distinct(self, cell: str, view: str = "saved") -> dict[str, int]:
        """The texts of a cell, each with its number of rows."""
        return dict(
            self.fetch(f"SELECT {cell}, count(*) FROM {view} WHERE {cell} NOT NULL GROUP BY 1")
        )

    def mapped(self, cell: str, values: Mapping[str, Any], otherwise: str) -> str:
        """SQL that looks a text up. A join would lose the order, and DuckDB's maps are slow."""
        if not values:
            return otherwise
        self._bound += 1
        name = f"mapped{self._bound}"
        kind = "VARCHAR" if isinstance(next(iter(values.values())), str) else "DOUBLE"
        self._connection.create_function(
            name, lambda text: values.get(text), ["VARCHAR"], kind, null_handling="special"
        )
        return f"coalesce({name}({cell}), {otherwise})"

    def number(self, name: str) -> str:
        """A column as numbers, with null for what is not surely one."""
        if self.columns[name] is not str:
            return f"TRY_CAST({self.text(name)} AS DOUBLE)"
        cells = self.distinct(self.text(name))
        mark = decimal_mark(cells)
        numbers = {cell: n for cell in cells if (n := read_number(cell, mark)) is not None}
        return self.mapped(self.text(name), numbers, "NULL::DOUBLE")

    def named(self, name: str, *, users_first: bool = False) -> str | None:
        """The column that a user means, in any case. Theirs may have got ``kept_`` before it."""
        by_lower = {column.lower(): column for column in self.columns}
        if name in self.columns and not users_first:
            return name
        return by_lower.get(f"kept_{name}".lower()) or by_lower.get(name.lower())

    def text(self, name: str) -> str:
        """A column as text, in which an empty cell is null."""
        return (
            f"nullif(trim({quoted(name)}::VARCHAR), '')"
            if name in self.columns
            else "NULL::VARCHAR"
        )

    def iso(self, name: str) -> str:
        """A column of dates as ISO text. One such as 31/1/2024 shows the order of the others."""
        cell = self.text(name)
        odd = self.fetch(
            rf"SELECT DISTINCT regexp_extract({cell}, '^\d\d?[-/.]\d\d?[-/.]\d+') FROM saved"
        )
        orders = {found.is_day_first for [text] in odd if (found := read_date(text or ""))} - {None}
        return f"iso({cell}, '{'' if len(orders) != 1 else 'day' if orders.pop() else 'month'}')"


@contextmanager
def opened(paths: Iterable[PathLike], encoding: str, warn: Warn) -> Iterator[SavedTables]:
    import duckdb

    found = table_files(paths, warn)
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(duckdb.connect(config={**_SETTINGS, "temp_directory": scratch})) as connection,
    ):
        try:
            connection.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
            yield SavedTables(
                connection, sources(connection, found, encoding, Path(scratch), warn), warn
            )
        except duckdb.Error as error:
            raise SrlError(f"cannot read {found[0]}: {str(error).splitlines()[0]}") from None
