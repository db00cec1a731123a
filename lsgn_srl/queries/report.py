"""Counts as one page that opens offline, and who acts on whom as a graph for other programs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from lsgn_srl.io.safe_text import visible
from lsgn_srl.queries.counting import PARTS, Counter

_TOP, _TIMELINES, _ARROWS, _MOST_GROUPS = 25, 10, 18, 12
_EXAMPLES = 4
_NOT_A_CHARACTER = re.compile("[\ufffe\uffff]")

Key = tuple[str | None, ...]


class Number(NamedTuple):
    """A count, and the panel of examples that it leads to."""

    value: int
    panel: int


class Line(NamedTuple):
    key: Key
    numbers: list[Number]
    note: str = ""


def _title(key: Key) -> str:
    return " · ".join(part or "–" for part in key)


@dataclass
class _Page:
    counter: Counter
    of: Sequence[str]
    #: Each one's title, count and examples.
    panels: list[tuple[str, int, list[Any]]] = field(default_factory=list)

    def fetch(self, query: str) -> list[Any]:
        return self.counter.tables.fetch(query)

    def numbers(self, columns: Sequence[str], keys: Sequence[Key]) -> list[tuple[Number, Number]]:
        """For each key, its events that happened and those that did not, in one pass over them."""
        self.fetch(
            f"CREATE OR REPLACE TABLE wanted (n INT, {', '.join(f'{c} VARCHAR' for c in columns)})"
        )
        for number, key in enumerate(keys):
            self.counter.tables.fetch(
                f"INSERT INTO wanted VALUES (?{', ?' * len(key)})", number, *key
            )
        same = " AND ".join(f"events.{c} IS NOT DISTINCT FROM wanted.{c}" for c in columns)
        rows = self.fetch(
            "SELECT n, happened, count(*), "
            f"min_by([id, sentence], hash(id, sentence), {_EXAMPLES}) "
            f"FROM events JOIN wanted ON {same} GROUP BY ALL"
        )
        found = {(number, happened): rest for number, happened, *rest in rows}

        def panel(number: int, happened: bool) -> Number:
            count, examples = found.get((number, happened), (0, []))
            title = _title(keys[number]) + ("" if happened else " (did not happen)")
            self.panels.append((title, count, examples))
            return Number(count, len(self.panels) - 1)

        return [(panel(number, True), panel(number, False)) for number in range(len(keys))]

    def commonest(self, columns: Sequence[str], limit: int, where: str = "true") -> list[Key]:
        keys = ", ".join(columns)
        order = f"count(*) FILTER (happened) DESC, count(*) DESC, {keys}"
        return self.fetch(
            f"SELECT {keys} FROM events WHERE {where} GROUP BY ALL ORDER BY {order} LIMIT {limit}"
        )

    def lines(self, columns: Sequence[str], keys: Sequence[Key]) -> list[Line]:
        return [
            Line(key, list(pair))
            for key, pair in zip(keys, self.numbers(columns, keys), strict=True)
        ]

    @property
    def _has_someone(self) -> str:
        """An action with neither says little, unless actions alone are counted."""
        return " OR ".join(f"{p} NOT NULL" for p in self.of if p != "action") or "true"

    def top(self, limit: int) -> list[Line]:
        return self.lines(self.of, self.commonest(self.of, limit, self._has_someone))

    def course(self, time: str, events: Sequence[Line]) -> tuple[list[str], list[Line]]:
        """The periods, and each event's count in each."""
        periods = [
            p
            for [p] in self.fetch(
                f"SELECT DISTINCT {time} FROM events WHERE {time} NOT NULL ORDER BY 1"
            )
        ]
        keys = [(*line.key, period) for line in events for period in periods]
        counts = iter(self.numbers([*self.of, time], keys))
        return periods, [Line(line.key, [next(counts)[0] for _ in periods]) for line in events]

    def by_group(self, groups: Sequence[str], limit: int) -> tuple[bool, dict[str, list[Line]]]:
        """Whether there are two groups, and for each its most typical events or its commonest."""
        largest = self.commonest(groups, _MOST_GROUPS)
        is_pair, keys = len(largest) == 2, ", ".join([*groups, *self.of])
        measure = "log_odds" if is_pair else "count"
        rows = self.fetch(
            f"SELECT {keys}, {measure} FROM ({self.counter.counts(groups, self.of, is_pair)}) "
            f"WHERE {measure} > 0 AND ({self._has_someone}) QUALIFY row_number() OVER "
            f"(PARTITION BY {', '.join(groups)} ORDER BY {measure} DESC, {keys}) <= {limit} "
            f"ORDER BY {measure} DESC, {keys}"
        )
        rows = [row for row in rows if row[: len(groups)] in largest]
        found: dict[str, list[Line]] = {_title(group): [] for group in largest}
        for line, row in zip(
            self.lines([*groups, *self.of], [r[:-1] for r in rows]), rows, strict=True
        ):
            group, event = line.key[: len(groups)], line.key[len(groups) :]
            found[_title(group)].append(
                Line(event, line.numbers, f"{row[-1]:.1f}" if is_pair else "")
            )
        return is_pair, found

    def arrows(self) -> list[Line]:
        ends = ["who", "whom"]
        return self.lines(
            ends, self.commonest(ends, _ARROWS, "happened AND who NOT NULL AND whom NOT NULL")
        )


def report(counter: Counter, of: Sequence[str], top: int | None) -> Iterator[str]:
    from jinja2 import Environment, PackageLoader

    page, limit = _Page(counter, of), top or _TOP
    named = dict(zip(counter.groups, counter.groupings, strict=True))
    time = next(
        (n for n, g in named.items() if g.period or g.column.lower() in ("year", "month")), None
    )
    groups = [name for name in named if name != time]
    events, arrows = page.top(limit), page.arrows()
    [totals] = page.fetch("SELECT count(*), count(*) FILTER (NOT happened) FROM events")
    settings: Any = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    templates = Environment(
        loader=PackageLoader("lsgn_srl.queries"),
        finalize=lambda value: visible(value) if type(value) is str else value,
        **settings,
    )
    return templates.get_template("counts.html").generate(
        of=of,
        totals=totals,
        events=events,
        course=page.course(time, events[:_TIMELINES]) if time else None,
        grouped_by=", ".join(named[name].name for name in groups),
        groups=page.by_group(groups, min(limit, _TIMELINES)) if groups else None,
        arrows=arrows,
        sides=[list(dict.fromkeys(line.key[side] for line in arrows)) for side in (0, 1)],
        panels=page.panels,
    )


def _xml(text: str) -> str:
    return escape(_NOT_A_CHARACTER.sub("", visible(text)), {'"': "&quot;"})


def graphml(counter: Counter, top: int | None) -> Iterator[str]:
    """An edge for each who, action and whom that happened, with its count as its weight."""
    fetch, parts = counter.tables.fetch, ", ".join(PARTS)
    fetch(
        f"CREATE TABLE edges AS SELECT {parts}, count(*) AS weight FROM events "
        f"WHERE happened AND who NOT NULL AND whom NOT NULL GROUP BY ALL "
        f"ORDER BY weight DESC, {parts} {f'LIMIT {top:d}' if top else ''}"
    )
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield '<key id="action" for="edge" attr.name="action" attr.type="string"/>\n'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="int"/>\n'
    yield '<graph edgedefault="directed">\n'
    for [name] in counter.tables.stream("SELECT who FROM edges UNION SELECT whom FROM edges"):
        yield f'<node id="{_xml(name)}"/>\n'
    for who, action, whom, weight in counter.tables.stream("FROM edges"):
        data = f'<data key="action">{_xml(action or "")}</data><data key="weight">{weight}</data>'
        yield f'<edge source="{_xml(who)}" target="{_xml(whom)}">{data}</edge>\n'
    yield "</graph>\n</graphml>\n"
