"""What a filter or a grouping names: a column, or the year, month or decade of one."""

from typing import NamedTuple

from lsgn_srl.extraction.events.event import COLUMNS, PLAIN
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.errors import SrlError

_PERIODS = {
    "year": "left({}, 4)",
    "month": "nullif(regexp_extract({}, '^....-..'), '')",
    "decade": "left({}, 3) || '0'",
}


class Field(NamedTuple):
    column: str
    period: str | None = None

    @classmethod
    def named(cls, tables: SavedTables, text: str, *, users_first: bool = False) -> "Field | None":
        if column := tables.named(text, users_first=users_first and text not in PLAIN):
            return cls(column)
        name, _, period = text.rpartition(":")
        column = tables.named(name, users_first=users_first) if period in _PERIODS else None
        return cls(column, period) if column else None

    def __str__(self) -> str:
        return f"{self.column}:{self.period}" if self.period else self.column

    def sql(self, tables: SavedTables) -> str:
        cell = tables.text(self.column)
        if self.period is None:
            return cell
        value = _PERIODS[self.period].format(tables.iso(self.column))
        if odd := tables.fetch(
            f"SELECT {cell} FROM saved WHERE {cell} NOT NULL AND ({value}) IS NULL LIMIT 1"
        ):
            fault = f"{odd[0][0]!r} has no {self.period} that is sure; write dates as 2024-01-31"
            raise SrlError(f"the column {self.column!r}: {fault}")
        return f"({value})"

    @property
    def is_of_documents(self) -> bool:
        """Whether it says something of a whole document, as a user's own columns do."""
        return self.column in ("id", "language") or self.column not in COLUMNS["events"]


def listed(tables: SavedTables) -> str:
    return f"the columns are {', '.join(tables.columns)}"
