"""The explorer and its events as one file, which opens offline and can load nothing."""

import base64
import gzip
import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lsgn_srl.extraction.entities.aliases import read_aliases
from lsgn_srl.extraction.events.event import NUMBERED
from lsgn_srl.extraction.explorer import STATIC
from lsgn_srl.extraction.explorer.marks import marks
from lsgn_srl.extraction.queries.counting import groupings
from lsgn_srl.extraction.queries.fields import Field
from lsgn_srl.extraction.queries.selection import Question
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.files import UTF_8

#: Above this many events, those that no facet tells apart become one row, and examples are sampled.
MOST_EVENTS = 400_000
_FACETS = "who action whom whom_else who_kind whom_kind stance according_to".split()
_DETAILS = """event_id id sentence_index page sentence predicate time location time_iso money
currency""".split()
_ABOUT = ("speaker", "author", "date", "year", "title")
_MARKED = ["sentence", "predicate_start", "predicate_end", "subject_role", *NUMBERED]
_MARKED += ["who", "whom", "who_start", "who_end", "whom_start", "whom_end"]
_TIMES = ("year", "month", "decade")
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
style-src 'unsafe-inline'; script-src data: {digests}">
<title>Who did what to whom</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script type="importmap">{modules}</script>
<script type="module">{start}</script>
</head>
<body>
<main>
<h1>Who did what to whom</h1>
<div id="explorer"><p role="status">Opening the events… This needs JavaScript.</p></div>
</main>
<script id="events" type="text/plain">"""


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


def _columns(
    tables: SavedTables, keys: Mapping[str, str], shown: Sequence[str], total: int
) -> dict[str, Any]:
    """A column is its distinct cells, and each row's place among them."""
    details = {name: tables.text(name) for name in (*shown, *_MARKED) if name not in keys}
    details["sentence"] = "sentence" if "sentence" in tables.columns else "NULL"
    details |= {
        name: f"{details[name]}::INT" for name in _MARKED if name.endswith(("_start", "_end"))
    }
    names = [*keys, "\0weight", *details]
    known: dict[str, dict[Any, int]] = {name: {} for name in (*keys, *shown)}
    codes: dict[str, list[int]] = {name: [] for name in known}
    weights, spans = [], []
    for cells in tables.stream(_rows(tables, keys, details, total)):
        row = dict(zip(names, cells, strict=True))
        for name, own in known.items():
            codes[name].append(own.setdefault(row[name], len(own)))
        weights.append(row["\0weight"])
        spans += marks(row)
    columns = [{"name": name, "cells": list(known[name]), "codes": codes[name]} for name in known]
    return {"columns": columns, "weights": weights, "marks": spans}


def _command(question: Question) -> list[str]:
    """The start of the `find` that gives the report's events."""
    words = ["lsgn-srl", "find", *(os.fspath(path) for path in question.paths)]
    words += (word for text in question.where for word in ("--where", text))
    words += ["--encoding", question.encoding] if question.encoding != UTF_8 else []
    return words + ["--actions-only"] * question.actions_only


def _sizes(tables: SavedTables, field: Field) -> list[Any]:
    """All events of each group, whatever the report's own filters: rates are of these."""
    return tables.fetch(f"SELECT {field.grouped(tables)}, count(*) FROM renamed GROUP BY ALL")


def _data(tables: SavedTables, question: Question, by: Sequence[str]) -> dict[str, Any]:
    fields = [field for field in groupings(tables, by).values() if str(field) not in _FACETS]
    keys = {name: tables.text(name) for name in _FACETS} | {
        str(f): f.grouped(tables) for f in fields
    }
    about = [name for name in map(tables.named, _ABOUT) if name]
    shown = [name for name in dict.fromkeys([*_DETAILS, *about]) if name not in keys]
    [[total]] = tables.fetch("SELECT count(*) FROM chosen")
    times = (str(f) for f in fields if f.period or f.column.lower() in _TIMES)
    return _columns(tables, keys | {"\0action": "is_action"}, shown, total) | {
        "groups": [{"name": str(field), "sizes": _sizes(tables, field)} for field in fields],
        "time": next(times, None),
        "about": about,
        "command": _command(question),
        "aliases": read_aliases(question.aliases, question.encoding),
        "sampledAbove": MOST_EVENTS if total > MOST_EVENTS else None,
    }


def _modules() -> str:
    """An import map, by which the components find each other with no file beside the report."""
    sources = {
        p.name: p.read_bytes().replace(b'from "./', b'from "') for p in sorted(STATIC.glob("*.js"))
    }
    urls = {
        n: f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(s).decode()}"
        for n, s in sources.items()
    }
    return json.dumps({"imports": urls})


def report(
    tables: SavedTables, question: Question, by: Sequence[str], of: Sequence[str], top: int | None
) -> Iterator[str]:
    data = _data(tables, question, by) | {"parts": of, "top": top}
    modules, start = _modules(), 'import "report.js";'
    digests = (
        base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        for text in (modules, start)
    )
    style = (STATIC / "explorer.css").read_text(UTF_8)
    yield _PAGE.format(
        digests=" ".join(f"'sha256-{d}'" for d in digests),
        style=style,
        modules=modules,
        start=start,
    )
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    yield base64.b64encode(packed).decode()
    yield "</script>\n</body>\n</html>\n"
