"""Counting who did what to whom, as docs/counting.md defines it. The report counts in the same way.

Which events set two groups apart is told by the log-odds ratio with an informative Dirichlet prior,
as a z-score (Monroe, Colaresi and Quinn 2008, equations 16 to 22).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from lsgn_srl.extraction.events.event import Columns, Row
from lsgn_srl.extraction.events.parties import NAMING
from lsgn_srl.extraction.queries.fields import Field, listed
from lsgn_srl.extraction.queries.selection import Question, as_list
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import UTF_8, PathLike

PARTS = ("who", "action", "whom")
COUNTABLE = (*PARTS, "whom_else", "what", "according_to")
SUMMABLE = ("money",)
_RESULTS = ("count", "not_happened", "log_odds", "per_thousand")
# The prior weighs as much as this many events, spread as the events of both groups are.
_PRIOR_EVENTS = 500


def chosen_parts(of: Iterable[str], default: Iterable[str] = PARTS) -> list[str]:
    wanted = set(of) or set(default)
    if unknown := wanted - set(COUNTABLE):
        raise SrlError(f"of takes {', '.join(COUNTABLE)}, not {unknown.pop()!r}")
    return [part for part in COUNTABLE if part in wanted]


def groupings(
    tables: SavedTables, by: Iterable[str], taken: Sequence[str] = ()
) -> dict[str, Field]:
    """By the names that their columns get, which differ from those that are ``taken``."""
    if tables.kind != "events":
        raise SrlError("count takes what extract wrote without --rows arguments")
    found = {}
    for text in by:
        if (field := Field.named(tables, text, users_first=True)) is None:
            raise SrlError(
                f"no column {text!r} for --by; extract --keep carries one along; {listed(tables)}"
            )
        name = "_".join(text.rsplit(":", 1)) if field.period else text
        found[f"by_{name}" if name in (*PARTS, *_RESULTS, *taken) else name] = field
    return found


def _define_spellings(tables: SavedTables, name: str, cells: Sequence[str]) -> None:
    """A table from each folded value to its commonest spelling in these cells of all events."""
    if tables.fetch(f"FROM duckdb_tables() WHERE table_name = '{name}'"):
        return
    uses = " UNION ALL ".join(
        f"SELECT {cell} AS cell, count(*) AS uses FROM renamed GROUP BY ALL" for cell in cells
    )
    tables.fetch(f"""
        CREATE TABLE {name} AS
        SELECT fold(part) AS folded, nullif(first(part ORDER BY uses DESC, part), '') AS usual
        FROM (SELECT trim(part) AS part, sum(uses) AS uses
              FROM (SELECT unnest(string_split(cell, '; ')) AS part, uses FROM ({uses}))
              GROUP BY 1)
        GROUP BY 1""")


def _define_tally(
    tables: SavedTables, name: str, view: str, keys: Mapping[str, Field], totals: Mapping[str, str]
) -> None:
    """A table with the ``totals`` of a view's rows, for each combination of the keys' values.

    A cell that lists several values counts for each. Spellings that differ only in case or accents
    count as the commonest, and the columns of actors share their spellings.
    """
    cells = [f"{field.sql(tables)} AS {key}" for key, field in keys.items()]
    cells += (f"{sql} AS {total}" for total, sql in totals.items())
    # Each step is a table of its own, since their hash tables do not fit in memory together.
    tables.fetch(f"CREATE TABLE {name}_cells AS SELECT {', '.join(cells)} FROM {view} GROUP BY ALL")
    rows, usual, joins = f"FROM {name}_cells", [], []
    for key, field in keys.items():
        is_actor = str(field) in NAMING
        spellings = "actors_spelt" if is_actor else f"{key}_spelt"
        sources = [*map(tables.text, NAMING)] if is_actor else [field.sql(tables)]
        _define_spellings(tables, spellings, sources)
        rows = f"SELECT * EXCLUDE ({key}), unnest(parts({key})) AS {key} FROM ({rows})"
        usual.append(f"of_{key}.usual AS {key}")
        joins.append(f"LEFT JOIN {spellings} of_{key} ON of_{key}.folded = own.{key}")
    sums = ", ".join([*keys, *(f"sum({total}) AS {total}" for total in totals)])
    tables.fetch(f"CREATE TABLE {name}_folded AS SELECT {sums} FROM ({rows}) GROUP BY ALL")
    spelt = f"SELECT {', '.join([*usual, *totals])} FROM {name}_folded own {' '.join(joins)}"
    tables.fetch(f"CREATE TABLE {name} AS {spelt}")
    tables.fetch(f"DROP TABLE {name}_cells; DROP TABLE {name}_folded")


def define_counts(
    tables: SavedTables, groups: Mapping[str, Field], of: Sequence[str], with_money: bool = False
) -> None:
    """The table ``counts``. An event whose stance is not known counts with those that happened."""
    tables.fetch("SET preserve_insertion_order = false")
    has_happened = "coalesce(stance = 'happened', true)"
    totals = {
        "count": f"count(*) FILTER ({has_happened})",
        "not_happened": f"count(*) FILTER (NOT {has_happened})",
    }
    if with_money:
        totals["money"] = f"fsum(money) FILTER ({has_happened})"
    _define_tally(tables, "counts", "chosen", {**groups, **{p: Field(p) for p in of}}, totals)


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
                    (SELECT sum(count) FROM counts) AS total
                FROM counts))
    """


def counted(
    tables: SavedTables, by: Iterable[str], of: Sequence[str], top: int | None, sum: str | None
) -> tuple[Columns, Iterator[Row]]:
    """Rows by group, and within one from the commonest down."""
    if sum not in (None, *SUMMABLE):
        raise SrlError(f"sum takes {', '.join(SUMMABLE)}, not {sum!r}")
    of, sums = ([*of, "currency"], {"money": float}) if sum else (of, {})
    fields = groupings(tables, by, [*of, *sums])
    groups = {f"g{number}": field for number, field in enumerate(fields.values())}
    define_counts(tables, groups, of, with_money=bool(sum))
    _define_tally(tables, "sizes", "of_documents", groups, {"size": "count(*)"})
    columns: Columns = dict.fromkeys([*fields, *of], str) | {"count": int, "not_happened": int}
    columns |= sums
    query, order = "FROM counts", ", ".join(["count DESC", "not_happened DESC", *of])
    if (
        groups
        and len(tables.fetch(f"SELECT DISTINCT {', '.join(groups)} FROM counts LIMIT 3")) == 2
    ):
        columns["log_odds"], query = float, _with_log_odds(_partition(groups), _partition(of))
    if top is not None:
        rank = f"row_number() OVER ({_partition(groups)} ORDER BY {order})"
        query = f"FROM ({query}) QUALIFY {rank} <= {top:d}"
    same = " AND ".join(f"own.{name} IS NOT DISTINCT FROM sizes.{name}" for name in groups)
    rows = tables.stream(
        f"SELECT own.*, round(1000 * count / size, 3) FROM ({query}) own "
        f"JOIN sizes ON {same or 'true'} "
        f"ORDER BY {', '.join([*(f'own.{name}' for name in groups), order])}"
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
    sum: str | None = None,
) -> Iterator[Row]:
    """The rows of `lsgn-srl count`, for tables or folders of parts that `extract` wrote.

    Args:
        by: Columns to count by. A date can be grouped, as in ``"date:year"``, ``"date:month"``
            and ``"date:decade"``.
        of: Which to count, of ``"who"``, ``"action"``, ``"whom"``, ``"whom_else"``, ``"what"``
            and ``"according_to"``.
        top: Keep this many rows of each group.
        where, aliases, actions_only: As for `find`.
        sum: With ``"money"``, each currency has its own rows, with the total of what happened.
    """
    parts = chosen_parts(as_list(of))
    with Question(events, as_list(where), aliases, actions_only, encoding).opened() as tables:
        yield from counted(tables, as_list(by), parts, top, sum)[1]
