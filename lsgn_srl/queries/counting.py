"""Counting who did what to whom in the tables that `extract` wrote, on DuckDB.

Which events set two groups apart is told by the log-odds ratio with an informative Dirichlet prior,
as a z-score (Monroe, Colaresi and Quinn 2008, equations 16 to 22).
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from lsgn_srl.events.event import NUMBERED, Columns, Row
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import UTF_8, PathLike
from lsgn_srl.language.english.clauses import has_no_agent
from lsgn_srl.queries.saved import EventTables, opened_tables, quoted

PARTS = ("who", "action", "whom")
_PERIODS = {"year": r"^(\d{4})(-\d\d|$)", "month": r"^(\d{4}-\d\d)(-\d\d|$)"}
# The prior weighs as much as this many events, spread as the events of both groups are.
_PRIOR_EVENTS = 500


class Grouping(NamedTuple):
    """A column to count by, as in ``party`` or ``date:year``."""

    column: str
    period: str | None

    @classmethod
    def of(cls, text: str) -> "Grouping":
        column, _, period = text.rpartition(":")
        return cls(column, period) if column and period in _PERIODS else cls(text, None)

    @property
    def name(self) -> str:
        name = f"{self.column}_{self.period}" if self.period else self.column
        return f"by_{name}" if name in (*PARTS, "count", "not_happened", "log_odds") else name


def _group_value(tables: EventTables, grouping: Grouping) -> str:
    cell = tables.cell(grouping.column, option="--by")
    if grouping.period is None:
        return cell
    value = f"nullif(regexp_extract({cell}, '{_PERIODS[grouping.period]}', 1), '')"
    if odd := tables.fetch(
        f"SELECT {cell} FROM saved WHERE {cell} NOT NULL AND {value} IS NULL LIMIT 1"
    ):
        fault = f"{odd[0][0]!r} has no {grouping.period} that is sure; write dates as 2024-01-31"
        raise SrlError(f"the column {grouping.column!r}: {fault}")
    return value


def _parts(tables: EventTables) -> dict[str, str]:
    """Where a model gave no short form, an argument counts as it was typed."""
    first, second, third = (
        f"coalesce({tables.cell(f'{role}_short')}, {tables.cell(role)})" for role in NUMBERED[:3]
    )
    if tables.has("subject_role"):
        is_subject = f"{tables.cell('subject_role')} = 'ARG1'"
    else:  # An older table says only which rolesets have no agent.
        rolesets = tables.fetch(f"SELECT DISTINCT {tables.cell('roleset')} FROM saved")
        agentless = [name for [name] in rolesets if has_no_agent(name)]
        tables.fetch("CREATE TABLE agentless AS SELECT unnest(?::VARCHAR[])", agentless)
        is_subject = f"{first} IS NULL AND {tables.cell('roleset')} IN (FROM agentless)"
    return {
        "who": f"CASE WHEN {is_subject} THEN {second} ELSE {first} END",
        "action": f"coalesce({tables.cell('lemma')}, lower({tables.cell('predicate')}))",
        "whom": f"CASE WHEN {is_subject} THEN {third} ELSE {second} END",
    }


@dataclass(frozen=True)
class Counter:
    """Its view ``events`` has the groups as ``g0``..., the parts, ``happened``, and where from."""

    tables: EventTables
    groupings: Sequence[Grouping]

    @property
    def groups(self) -> list[str]:
        return [f"g{number}" for number in range(len(self.groupings))]

    def define_events(self) -> None:
        cell = self.tables.cell
        values = (_group_value(self.tables, grouping) for grouping in self.groupings)
        columns = {**dict(zip(self.groups, values, strict=True)), **_parts(self.tables)}
        chance = f"TRY_CAST(replace({cell('happened')}, ',', '.') AS DOUBLE)"
        negated = f"coalesce(lower({cell('negated')}) IN ('true', '1'), false)"
        columns["happened"] = f"coalesce({chance} >= 0.5, true) AND NOT {negated}"
        columns |= {"id": cell("id"), "sentence": cell("sentence")}
        selected = ", ".join(f"{value} AS {quoted(name)}" for name, value in columns.items())
        self.tables.fetch(f"CREATE VIEW events AS SELECT {selected} FROM saved")

    def has_two_groups(self) -> bool:
        groups = ", ".join(self.groups)
        return (
            bool(groups)
            and len(self.tables.fetch(f"SELECT DISTINCT {groups} FROM events LIMIT 3")) == 2
        )

    def counts(self, groups: Sequence[str], of: Sequence[str], log_odds: bool) -> str:
        keys = ", ".join([*groups, *of])
        query = (
            f"SELECT {keys}, count(*) FILTER (happened) AS count, "
            f"count(*) FILTER (NOT happened) AS not_happened FROM events GROUP BY {keys}"
        )
        return _with_log_odds(query, _partition(groups), _partition(of)) if log_odds else query

    def table(self, of: Sequence[str], top: int | None) -> tuple[Columns, Iterator[Row]]:
        """Rows by group, and within one from the commonest down."""
        columns: Columns = dict.fromkeys([*(g.name for g in self.groupings), *of], str)
        columns |= {"count": int, "not_happened": int}
        if log_odds := self.has_two_groups():
            columns["log_odds"] = float
        query = self.counts(self.groups, of, log_odds)
        order = ", ".join(["count DESC", "not_happened DESC", *of])
        if top is not None:
            rank = f"row_number() OVER ({_partition(self.groups)} ORDER BY {order})"
            query = f"FROM ({query}) QUALIFY {rank} <= {top:d}"
        rows = self.tables.stream(f"FROM ({query}) ORDER BY {', '.join([*self.groups, order])}")
        return columns, (dict(zip(columns, row, strict=True)) for row in rows)


def _partition(columns: Sequence[str]) -> str:
    return f"PARTITION BY {', '.join(columns)}" if columns else ""


def _with_log_odds(counts: str, by_group: str, by_event: str) -> str:
    """Above 0, the event is more typical of the row's own group than of the other."""
    return f"""
        SELECT * EXCLUDE (pooled, own_total, total, prior), round(
            (ln((count + prior) / nullif(own_total + {_PRIOR_EVENTS} - count - prior, 0))
             - ln((pooled - count + prior)
                  / nullif(total - own_total + {_PRIOR_EVENTS} - (pooled - count) - prior, 0)))
            / sqrt(1 / (count + prior) + 1 / (pooled - count + prior)), 3) AS log_odds
        FROM (
            SELECT *, {_PRIOR_EVENTS} * nullif(pooled, 0) / total AS prior FROM (
                SELECT *, sum(count) OVER ({by_event}) AS pooled,
                    sum(count) OVER ({by_group}) AS own_total,
                    (SELECT count(*) FILTER (happened) FROM events) AS total
                FROM ({counts})))
    """


def chosen_parts(of: Iterable[str]) -> list[str]:
    wanted = set(of) or set(PARTS)
    if unknown := wanted - set(PARTS):
        raise SrlError(f"of takes {', '.join(PARTS)}, not {unknown.pop()!r}")
    return [part for part in PARTS if part in wanted]


@contextmanager
def counter(paths: Iterable[PathLike], by: Iterable[str], encoding: str) -> Iterator[Counter]:
    with opened_tables(paths, encoding) as tables:
        found = Counter(tables, [Grouping.of(text) for text in dict.fromkeys(by)])
        found.define_events()
        yield found


def count(
    *events: PathLike,
    by: str | Iterable[str] = (),
    of: str | Iterable[str] = PARTS,
    top: int | None = None,
    encoding: str = UTF_8,
) -> Iterator[Row]:
    """The rows of `lsgn-srl count`, for tables or folders of parts that `extract` wrote.

    Args:
        by: Columns to count by. ``"date:year"`` and ``"date:month"`` group a date.
        of: Which of ``"who"``, ``"action"`` and ``"whom"`` to count.
        top: Keep this many rows of each group.
    """
    parts = chosen_parts([of] if isinstance(of, str) else of)
    with counter(events, [by] if isinstance(by, str) else by, encoding) as found:
        yield from found.table(parts, top)[1]
