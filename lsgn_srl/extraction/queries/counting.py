"""Counting who did what to whom.

Which events set two groups apart is told by the log-odds ratio with an informative Dirichlet prior,
as a z-score (Monroe, Colaresi and Quinn 2008, equations 16 to 22).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from lsgn_srl.extraction.events.event import Columns, Row
from lsgn_srl.extraction.queries.fields import Field, listed
from lsgn_srl.extraction.queries.selection import Question, as_list
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import UTF_8, PathLike

PARTS = ("who", "action", "whom")
_RESULTS = (*PARTS, "count", "not_happened", "log_odds", "per_thousand")
# The prior weighs as much as this many events, spread as the events of both groups are.
_PRIOR_EVENTS = 500


def chosen_parts(of: Iterable[str]) -> list[str]:
    wanted = set(of) or set(PARTS)
    if unknown := wanted - set(PARTS):
        raise SrlError(f"of takes {', '.join(PARTS)}, not {unknown.pop()!r}")
    return [part for part in PARTS if part in wanted]


def groupings(tables: SavedTables, by: Iterable[str]) -> dict[str, Field]:
    """By the names that their columns get."""
    if tables.kind != "events":
        raise SrlError("count takes what extract wrote without --rows arguments")
    found = {}
    for text in by:
        if (field := Field.named(tables, text, users_first=True)) is None:
            raise SrlError(
                f"no column {text!r} for --by; extract --keep carries one along; {listed(tables)}"
            )
        name = "_".join(text.rsplit(":", 1)) if field.period else text
        found[f"by_{name}" if name in _RESULTS else name] = field
    return found


def has_happened(tables: SavedTables) -> str:
    """Or it is not known. The other two columns count only where there is no stance."""
    chance, negated = (
        f"{tables.text(name)}::{kind}"
        for name, kind in (("happened", "DOUBLE"), ("negated", "BOOLEAN"))
    )
    without = f"NOT coalesce({negated}, false) AND coalesce({chance} >= 0.5, true)"
    return f"coalesce(lower({tables.text('stance')}) = 'happened', {without})"


def define_counts(tables: SavedTables, groups: Mapping[str, str], of: Sequence[str]) -> None:
    """The table ``counts``. Spellings that differ in case or accents count as the commonest one."""
    tables.fetch("SET preserve_insertion_order = false")
    keys = ", ".join([*groups, *of])
    sources = {**groups, **{part: tables.text(part) for part in of}}
    cells = ", ".join(f"{sql} AS {name}" for name, sql in sources.items())
    tables.fetch(f"""
        CREATE TABLE typed AS SELECT {keys}, count(*) FILTER (is_real) AS count, count(*) AS events
        FROM (SELECT {cells}, {has_happened(tables)} AS is_real FROM chosen) GROUP BY ALL""")
    tables.fetch(f"""
        CREATE TABLE respelled AS
        SELECT cell, first(cell) OVER (PARTITION BY fold(cell) ORDER BY uses DESC, cell) AS usual
        FROM (SELECT cell, sum(events) AS uses
              FROM (SELECT unnest([{", ".join(of)}]) AS cell, events FROM typed) GROUP BY cell)
        QUALIFY cell != usual""")
    usual = [f"coalesce(of_{part}.usual, {part}) AS {part}" for part in of]
    joins = " ".join(f"LEFT JOIN respelled of_{part} ON of_{part}.cell = {part}" for part in of)
    tables.fetch(f"""
        CREATE VIEW counts AS
        SELECT {keys}, sum(count) AS count, sum(events - count) AS not_happened
        FROM (SELECT {", ".join([*groups, *usual])}, count, events FROM typed {joins})
        GROUP BY ALL""")


def _partition(columns: Iterable[str]) -> str:
    return f"PARTITION BY {', '.join(columns)}" if columns else ""


def _with_log_odds(by_group: str, by_event: str) -> str:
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
                    (SELECT sum(count) FROM typed) AS total
                FROM counts))
    """


def counted(
    tables: SavedTables, by: Iterable[str], of: Sequence[str], top: int | None
) -> tuple[Columns, Iterator[Row]]:
    """Rows by group, and within one from the commonest down."""
    fields = groupings(tables, by)
    groups = {f"g{number}": field.grouped(tables) for number, field in enumerate(fields.values())}
    define_counts(tables, groups, of)
    columns: Columns = dict.fromkeys([*fields, *of], str) | {"count": int, "not_happened": int}
    query, order = "FROM counts", ", ".join(["count DESC", "not_happened DESC", *of])
    if groups and len(tables.fetch(f"SELECT DISTINCT {', '.join(groups)} FROM typed LIMIT 3")) == 2:
        columns["log_odds"], query = float, _with_log_odds(_partition(groups), _partition(of))
    if top is not None:
        rank = f"row_number() OVER ({_partition(groups)} ORDER BY {order})"
        query = f"FROM ({query}) QUALIFY {rank} <= {top:d}"
    # A rate is of all the group's events, whatever the filters.
    sizes = ", ".join(
        [*(f"{sql} AS all_{name}" for name, sql in groups.items()), "count(*) AS size"]
    )
    same = " AND ".join(f"{name} IS NOT DISTINCT FROM all_{name}" for name in groups) or "true"
    rows = tables.stream(
        f"SELECT own.*, round(1000 * count / size, 3) FROM ({query}) own "
        f"JOIN (SELECT {sizes} FROM renamed GROUP BY ALL) ON {same} "
        f"ORDER BY {', '.join([*groups, order])}"
    )
    columns["per_thousand"] = float
    return columns, (dict(zip(columns, row, strict=True)) for row in rows)


def count(
    *events: PathLike,
    by: str | Iterable[str] = (),
    of: str | Iterable[str] = PARTS,
    top: int | None = None,
    encoding: str = UTF_8,
    where: str | Iterable[str] = (),
    aliases: PathLike | Mapping[str, str] | None = None,
    actions_only: bool = False,
) -> Iterator[Row]:
    """The rows of `lsgn-srl count`, for tables or folders of parts that `extract` wrote.

    Args:
        by: Columns to count by. A date can be grouped, as in ``"date:year"``, ``"date:month"``
            and ``"date:decade"``.
        of: Which of ``"who"``, ``"action"`` and ``"whom"`` to count.
        top: Keep this many rows of each group.
        where, aliases, actions_only: As for `find`.
    """
    parts = chosen_parts(as_list(of))
    with Question(events, as_list(where), aliases, actions_only, encoding).opened() as tables:
        yield from counted(tables, as_list(by), parts, top)[1]
