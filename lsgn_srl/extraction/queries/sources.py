"""Each kind of saved table, as something that DuckDB can read with nothing to guess."""

import csv
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from lsgn_srl.extraction.documents.folders import input_files
from lsgn_srl.extraction.events.writers import TABLE_FORMATS
from lsgn_srl.extraction.jobs.manifest import PartsManifest
from lsgn_srl.extraction.queries.spreadsheets import (
    SavedRows,
    spreadsheet_rows,
    stale_column,
    with_plain_numbers,
)
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike

Warn = Callable[[str], None]
# DuckDB would also find dates and times in text, and misread them.
_JSON_TYPES = ("BIGINT", "DOUBLE", "BOOLEAN")
_NAMING_AN_EVENT = ("predicate", "lemma", "action")
_SQLITE_TYPES = {"INTEGER": "BIGINT", "REAL": "DOUBLE", "BOOLEAN": "BOOLEAN"}
_PART = re.compile(r"part-(\d{6})\.\w+")


def literal(text: str) -> str:
    """For the names of files and of columns, which cannot be parameters."""
    return "'" + text.replace("'", "''") + "'"


def _exactly(paths: Iterable[PathLike]) -> str:
    """DuckDB would take some signs in a file's name for a pattern."""
    patterns = (re.sub(r"[*?\[]", r"[\g<0>]", os.path.abspath(path)) for path in paths)
    return f"[{', '.join(map(literal, patterns))}]"


def _declared(types: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{literal(name)}: '{kind}'" for name, kind in types.items()) + "}"


def _parts(folder: Path, tables: list[str], warn: Warn) -> list[str]:
    """Those of a folder's manifest. Another table in it, such as one that `find` wrote, is none."""
    if (folder / ".job" / "staged").exists():
        raise SrlError(f"{folder}: its job is not finished; run the same extract again first")
    numbers = {path: _PART.fullmatch(Path(path).relative_to(folder).as_posix()) for path in tables}
    present = {int(match[1]) for match in numbers.values() if match}
    manifest = PartsManifest.read(folder / ".job" / "manifest.json")
    expected = len(manifest.parts) or len([*(folder / ".job").glob("[0-9]*.json")])
    if missing := {*range(expected)} - present:
        raise SrlError(f"{folder}: its part {min(missing)} is missing; run the same extract again")
    if others := [path for path, match in numbers.items() if not match]:
        warn(f"{others[0]}: is no part of its folder, and is left out ({len(others)} such file(s))")
    return [path for path, match in numbers.items() if match]


def table_files(paths: Iterable[PathLike], warn: Warn = lambda _: None) -> list[str]:
    """Each once, however it is named."""
    found: dict[str, str] = {}
    for path in paths:
        if not os.path.exists(path):
            raise SrlError(f"{path}: no such file or folder")
        every = sorted(chain(*input_files([path])))
        own = [file for file in every if files.suffix_of(file)[1:] in TABLE_FORMATS]
        for folder in (job.parent for job in sorted(Path(path).glob("**/.job"))):
            within = [file for file in own if Path(file).is_relative_to(folder)]
            left_out = {*within} - {*_parts(folder, within, warn)}
            own = [file for file in own if file not in left_out]
        if not own:
            raise SrlError(f"{path}: no table that extract wrote")
        for file in own:
            found.setdefault(os.path.realpath(file), file)
    if not found:
        raise SrlError("name a table that extract wrote")
    return list(found.values())


def _as_csv(types: Mapping[str, str], rows: Iterable[Iterable[Any]], target: Path) -> str:
    """Written again in one dialect."""
    with open(target, "w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(range(len(types)))
        longest = max(map(writer.writerow, rows), default=0)
    dialect = "auto_detect=false, header=true, delim=',', quote='\"', escape='\"', new_line='\\n'"
    size = f"max_line_size={max(2**21, 4 * longest)}, parallel=false"
    return f"read_csv({_exactly([target])}, {dialect}, {size}, columns={_declared(types)})"


def _spreadsheet(path: str, encoding: str, target: Path, warn: Warn) -> str:
    rows = spreadsheet_rows(path, encoding, with_header=True)
    if (first := next(rows, None)) is None:
        raise SrlError(f"{path}: has no events that extract wrote")
    header = [name for name in first[1] if name]
    stale: list[str] = []
    others: list[str] = []  # Such as a row of totals.

    def events() -> SavedRows:
        for place, row in (item for item in rows if any(item[1].values())):
            if any(cell for name, cell in row.items() if name.lower() in _NAMING_AN_EVENT):
                yield place, row
            else:
                others.append(place)

    def cells() -> Iterator[list[str]]:
        for place, row in with_plain_numbers(events()):
            if len(stale) < 1000 and (column := stale_column(row)):
                long, short = row[column], row[f"{column}_short"]
                stale.append(f"{place}: {column} is {long!r}, but {short!r} is its short form")
            yield [row.get(name, "") for name in header]

    source = _as_csv(dict.fromkeys(header, "VARCHAR"), cells(), target)
    if others:
        warn(
            f"{others[0]}: has no predicate or action, and is left out ({len(others)} such row(s))"
        )
    if stale:
        warn(f"{stale[0]} ({len(stale)} such row(s)); who, action and whom are what is counted")
    return source


def _sqlite(path: str, target: Path) -> str:
    try:
        with closing(
            sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)
        ) as database:
            listed = database.execute("SELECT name, type FROM pragma_table_info('events')")
            types = {name: _SQLITE_TYPES.get(kind, "VARCHAR") for name, kind in listed}
            return _as_csv(types, database.execute("SELECT * FROM events"), target)
    except sqlite3.Error as error:
        raise SrlError(f"{path}: has no events that extract wrote ({error})") from None


def _unpacked(path: str, target: Path) -> str:
    if files.opener(path) is open:
        return path
    with open(target, "wb") as stream:
        stream.writelines(files.binary_lines(path, 2**20))
    return str(target)


def _json_lines(connection: Any, paths: list[str]) -> str:
    settings = "format='newline_delimited', hive_partitioning=false"
    settings += f", maximum_object_size={min(limits.WHOLE_FILE.value, 2**25)}"
    guessing = "sample_size=-1, map_inference_threshold=-1, field_appearance_threshold=0"
    found = connection.execute(
        f"DESCRIBE FROM read_json({_exactly(paths)}, {settings}, {guessing})"
    )
    types = {
        name: kind if kind in _JSON_TYPES else "VARCHAR" for name, kind, *_ in found.fetchall()
    }
    return f"read_json({_exactly(paths)}, {settings}, columns={_declared(types)})"


def sources(
    connection: Any, paths: list[str], encoding: str, scratch: Path, warn: Warn
) -> Iterator[tuple[str, str]]:
    """Each with the first of its files. The parts of a folder are one source."""

    def kin(path: str) -> tuple[str, str]:
        is_part = os.path.basename(path).startswith("part-")
        return files.suffix_of(path), os.path.dirname(path) if is_part else path

    for number, ((suffix, _), group) in enumerate(groupby(paths, kin)):
        own = [path for path in group if os.path.getsize(path)]
        if own and suffix == ".parquet":
            yield (
                own[0],
                f"read_parquet({_exactly(own)}, union_by_name=true, hive_partitioning=false)",
            )
        elif own and suffix == ".jsonl":
            plain = [_unpacked(path, scratch / f"{number}-{n}") for n, path in enumerate(own)]
            yield own[0], _json_lines(connection, plain)
        else:
            for part, path in enumerate(own):
                target = scratch / f"{number}-{part}.csv"
                if suffix == ".sqlite":
                    yield path, _sqlite(path, target)
                else:
                    yield path, _spreadsheet(path, encoding, target, warn)
