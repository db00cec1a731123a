"""The rows that pass some filters."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import timezone

from lsgn_srl.extraction.events.event import Columns, Row, chosen_columns
from lsgn_srl.extraction.events.kept import Instant
from lsgn_srl.extraction.events.writers import quoted
from lsgn_srl.extraction.queries.selection import Question, as_list
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.files import UTF_8, PathLike


def found_rows(tables: SavedTables, columns: Columns) -> Iterator[Row]:
    """In the order of the tables."""
    tables.keep_order()
    casts = {str: "::VARCHAR", Instant: "::TIMESTAMP"}  # DuckDB would need pytz for a time zone.
    selected = ", ".join(quoted(name) + casts.get(kind, "") for name, kind in columns.items())
    instants = [name for name, kind in columns.items() if kind is Instant]
    for cells in tables.stream(f"SELECT {selected} FROM chosen"):
        row = dict(zip(columns, cells, strict=True))
        for name in instants:
            row[name] = row[name] and row[name].replace(tzinfo=timezone.utc)
        yield row


def find(
    *events: PathLike,
    where: str | Iterable[str] = (),
    aliases: PathLike | Mapping[str, str] | None = None,
    actions_only: bool = False,
    encoding: str = UTF_8,
    columns: str | Iterable[str] | None = None,
) -> Iterator[Row]:
    """The rows of `lsgn-srl find`, for tables or folders of parts that `extract` wrote.

    Args:
        where: Filters such as ``"who=Congress"``, all of which a row must pass.
        aliases: Names and actions with what to call them, or a table of ``alias`` and ``name``.
        actions_only: Keep only verbs that have a ``who``, less copulas, auxiliaries and "have".
        columns: Only these, in this order. ``"plain"`` stands for those that a reader needs.
    """
    with Question(events, as_list(where), aliases, actions_only, encoding).opened() as tables:
        yield from found_rows(tables, chosen_columns(tables.columns, columns))
