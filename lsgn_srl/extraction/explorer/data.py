"""The events of a report, and all else that its script needs, as plain values."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lsgn_srl.extraction.entities.aliases import fold
from lsgn_srl.extraction.explorer import places
from lsgn_srl.extraction.queries.counting import COUNTABLE, PARTS, chosen_parts, groupings
from lsgn_srl.extraction.queries.fields import Field
from lsgn_srl.extraction.queries.names import Names
from lsgn_srl.extraction.queries.selection import Question
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.files import UTF_8

#: Above this many events, those that no facet tells apart become one row, and examples are sampled.
MOST_EVENTS = 400_000
_FACETS = (*COUNTABLE, "who_kind", "whom_kind", "stance", "money", "currency")
_DETAILS = "event_id id sentence_index page sentence predicate time location time_iso".split()
_ABOUT = ("speaker", "author", "date", "year", "title")
_MARKED = ("predicate", "who", "whom")
_TIMES = ("year", "month", "decade")
# The script keeps these columns to itself. No table's own column has such a name.
_IS_ACTION, _PLACES, _WEIGHT = "\0action", "\0places", "\0weight"


class _Packed:
    """Each column as its distinct cells and a code for each row.

    The code -1 stands for the next cell that no row has had yet, which compresses well.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._cells: dict[str, dict[Any, int]] = {name: {} for name in names}
        self._codes: dict[str, list[int]] = {name: [] for name in self._cells}
        self._weights: list[int] = []

    def add(self, row: Mapping[str, Any]) -> None:
        for name, known in self._cells.items():
            self._codes[name].append(known.get(row[name], -1))
            known.setdefault(row[name], len(known))
        self._weights.append(row[_WEIGHT])

    def to_json(self) -> dict[str, Any]:
        columns = [
            {"name": name, "cells": list(known), "codes": self._codes[name]}
            for name, known in self._cells.items()
        ]
        return {"columns": columns, "weights": self._weights}


def _rows(
    tables: SavedTables, keys: Mapping[str, str], details: Mapping[str, str], total: int
) -> str:
    """A query for the keys, the weight and then the details."""
    named = [f"{sql} AS c{number}" for number, sql in enumerate(keys.values())]
    if total <= MOST_EVENTS:
        tables.keep_order()
        return f"SELECT {', '.join([*named, '1', *details.values()])} FROM chosen"
    tables.fetch("SET preserve_insertion_order = false")
    own = ", ".join(f"c{number}" for number in range(len(keys)))
    mark = "hash(event_id, who, action, whom)"
    tables.fetch(
        f"CREATE TABLE alike AS SELECT {own}, count(*) AS weight, min(mark) AS mark "
        f"FROM (SELECT {', '.join(named)}, {mark} AS mark FROM chosen) GROUP BY ALL"
    )
    sampled = f"SELECT mark FROM alike ORDER BY weight DESC, mark LIMIT {MOST_EVENTS // 4}"
    cells = ", ".join(f"{sql} AS d{number}" for number, sql in enumerate(details.values()))
    examples = (
        f"SELECT DISTINCT ON (mark) {mark} AS mark, {cells} FROM chosen WHERE {mark} IN ({sampled})"
    )
    joined = f"alike LEFT JOIN ({examples}) examples USING (mark)"
    return f"SELECT {own}, weight, examples.* EXCLUDE (mark) FROM {joined}"


def marks_of(row: Mapping[str, Any]) -> list[int]:
    """The start and the length of the action, the who and the whom, as the row has them."""
    found: list[int] = []
    for name in _MARKED:
        start, end = row.get(f"{name}_start") or 0, row.get(f"{name}_end") or 0
        found += start, max(0, end - start)
    return found


def _events(
    tables: SavedTables, keys: Mapping[str, str], shown: Sequence[str], total: int
) -> dict[str, Any]:
    details = {name: tables.text(name) for name in (*shown, *places.READ) if name not in keys}
    details["sentence"] = "sentence" if "sentence" in tables.columns else "NULL"
    for name in (f"{name}_{edge}" for name in _MARKED for edge in ("start", "end")):
        details[name] = f"{tables.text(name)}::INT"
    names, packed, marks = [*keys, _WEIGHT, *details], _Packed([*keys, *shown, _PLACES]), []
    for cells in tables.stream(_rows(tables, keys, details, total)):
        row = dict(zip(names, cells, strict=True))
        row[_PLACES] = places.places_of(row)
        packed.add(row)
        marks += marks_of(row)
    return packed.to_json() | {"marks": marks}


def _totals(tables: SavedTables, cells: Mapping[str, str]) -> dict[str, Any]:
    """How many events each document or group has in all. Rates are shares of these."""
    packed, listed = _Packed(cells), ", ".join([*cells.values(), "count(*)"])
    for row in tables.stream(f"SELECT {listed} FROM of_documents GROUP BY ALL ORDER BY ALL"):
        packed.add(dict(zip([*cells, _WEIGHT], row, strict=True)))
    return packed.to_json()


def _arguments(question: Question) -> list[str]:
    """What a `find` or a `count` of the report's events starts with."""
    words = [os.fspath(path) for path in question.paths]
    words += (word for text in question.where for word in ("--where", text))
    words += ["--encoding", question.encoding] if question.encoding != UTF_8 else []
    return words + ["--actions-only"] * question.actions_only


def _names(tables: SavedTables) -> dict[str, Any]:
    names = Names(tables, "renamed")
    related = {fold(one.text): names.related(one.text) for one in names.spellings}
    return {
        "proposals": [[row["alias"], row["name"], row["count"]] for row in names.proposals()],
        "related": [[key, others] for key, others in sorted(related.items()) if others],
    }


def report_data(
    tables: SavedTables, question: Question, by: Sequence[str], of: Sequence[str]
) -> dict[str, Any]:
    fields = [field for field in groupings(tables, by).values() if str(field) not in _FACETS]
    groups = {str(field): field.sql(tables) for field in fields}
    keys = {name: tables.text(name) for name in _FACETS} | groups | {_IS_ACTION: "is_action"}
    about = [name for name in map(tables.named, _ABOUT) if name]
    shown = [name for name in dict.fromkeys([*_DETAILS, *about]) if name not in keys]
    [[total]] = tables.fetch("SELECT count(*) FROM chosen")
    further = [Field(name) for name in ("id", *about) if total <= MOST_EVENTS]
    times = (str(f) for f in fields if f.period or f.column.lower() in _TIMES)
    aliases = question.aliases_by_kind()
    return _names(tables) | {
        "totals": _totals(tables, groups | {f.column: f.sql(tables) for f in further}),
        "ofDocuments": [str(field) for field in (*fields, *further) if field.is_of_documents],
        "events": _events(tables, keys, shown, total),
        "groups": list(groups),
        "time": next(times, None),
        "about": about,
        "parts": chosen_parts(of, (*PARTS, "what")),
        "tables": _arguments(question),
        "aliases": [[*pair, kind] for kind, pairs in aliases.items() for pair in pairs],
        "sampledAbove": MOST_EVENTS if total > MOST_EVENTS else None,
    }
