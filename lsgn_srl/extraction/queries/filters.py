"""A filter such as ``who=Congress,Senate``, as a condition on the view of events."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from lsgn_srl.extraction.entities.aliases import fold
from lsgn_srl.extraction.events.parties import NAMING, PARTIES
from lsgn_srl.extraction.queries.fields import Field, listed
from lsgn_srl.extraction.queries.names import Names
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures.dates import read_date

_OPERATOR = re.compile("(?=(!=|>=|<=|[=~<>]))")
_VALUE = re.compile(r"((?:\\[,\\]|[^,])*),", re.S)
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_NAMES_A_DATE = re.compile(r"(?i)(?<![a-z])(date|datum|day)(?![a-z])")
_FORMS = "COLUMN=A,B, COLUMN!=A, COLUMN~TEXT or COLUMN>=N"
# A filter on one of these holds if it does for any of its columns.
_SEVERAL = {"actor": PARTIES, "object": PARTIES[1:]}
_NEAR_SPELLINGS, _OTHER_SPELLINGS = 3, 5


def _number(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None


class Filter(NamedTuple):
    text: str
    #: It holds if it does for any of these.
    fields: Sequence[Field]
    operator: str
    operand: str

    @classmethod
    def read(cls, tables: SavedTables, text: str) -> "Filter":
        """A column's own name may hold an operator, so each one is tried."""
        for match in _OPERATOR.finditer(text):
            name, operand = text[: match.start()].strip(), text[match.end(1) :].strip()
            if field := Field.named(tables, name):
                return cls(text, [field], match[1], operand)
            if name.lower() in _SEVERAL and tables.kind == "events":
                return cls(text, [*map(Field, _SEVERAL[name.lower()])], match[1], operand)
        fault = "names no column" if _OPERATOR.search(text) else f"is not {_FORMS}"
        raise SrlError(f"the filter {text!r} {fault}; {listed(tables)}")

    @property
    def values(self) -> list[str]:
        """A backslash keeps a comma within its value."""
        if self.operator == "~":
            return [self.operand]
        found = _VALUE.findall(self.operand + ",")
        return [re.sub(r"\\([,\\])", r"\1", value.strip()) for value in found]

    def _matches(self, tables: SavedTables, field: Field, values: Sequence[str]) -> str:
        cell = field.sql(tables)
        if self.operator == "~":
            return f"contains(coalesce(fold({cell}), ''), fold({tables.bound(values[0])}))"
        [[folded]] = tables.fetch(f"SELECT [fold(value) FOR value IN {tables.bound(list(values))}]")
        if tables.columns[field.column] is float and not field.period:
            folded += [str(number) for number in map(_number, values) if number is not None]
        wanted = tables.bound(folded)
        among_parts = f"contains({cell}, '; ') AND list_has_any(parts({cell}), {wanted})"
        return (
            f"list_contains({wanted}, coalesce(fold({cell}), '')) OR coalesce({among_parts}, false)"
        )

    def _compares(self, tables: SavedTables, field: Field) -> str:
        """Null for a cell that it cannot decide.

        A date is compared as far as the filter gives it: all of 2021 is ``<=2021``.
        """
        cell, number, cases = field.sql(tables), _number(self.operand), []
        is_date = bool(_DATE.fullmatch(self.operand) and read_date(self.operand))
        # A spreadsheet's date can be a number of days, which no year is to be compared with.
        if number is not None and not (is_date and _NAMES_A_DATE.search(field.column)):
            own = f"TRY_CAST({cell} AS DOUBLE)" if field.period else tables.number(field.column)
            cases.append(f"{own} {self.operator} {tables.bound(number)}")
        if is_date:
            iso = cell if field.period else tables.iso(field.column)
            bound = tables.bound(self.operand)
            is_unsure = f"length({iso}) < length({bound}) AND starts_with({bound}, {iso})"
            cases.append(
                f"if({is_unsure}, NULL, left({iso}, length({bound})) {self.operator} {bound})"
            )
        if not cases:
            fault = "compares with neither a number nor a date such as 2024-01-31"
            raise SrlError(f"the filter {self.text!r} {fault}; {listed(tables)}")
        return f"if({cell} IS NULL, false, coalesce({', '.join(cases)}))"

    def check_undecided(self, tables: SavedTables, is_undecided: str) -> None:
        """A row that the other filters keep is never dropped for a cell that was not understood."""
        if self.operator[0] not in "<>":
            return
        cell = f"coalesce({', '.join(field.sql(tables) for field in self.fields)})"
        cells = tables.distinct(cell, f"(FROM renamed WHERE {is_undecided})")
        if unread := sorted(text for text in cells if not self.operand.startswith(text)):
            fault = f"cannot be sure of {unread[0]!r}; write cells as 1234.5 or 2024-01-31"
            raise SrlError(f"the filter {self.text!r} {fault}, or leave it out with !=")
        if cells:
            fault = f"{sum(cells.values())} row(s) whose date is only {' or '.join(sorted(cells))}"
            tables.warn(f"the filter {self.text!r} leaves out {fault}")

    def _any(self, tables: SavedTables, values: Sequence[str]) -> str:
        return " OR ".join(f"({self._matches(tables, field, values)})" for field in self.fields)

    def sql(self, tables: SavedTables) -> str:
        if self.operator[0] in "<>":
            return f"({' OR '.join(self._compares(tables, field) for field in self.fields)})"
        return f"{'NOT ' if self.operator == '!=' else ''}({self._any(tables, self.values)})"

    def warn_of_strangers(self, tables: SavedTables, view: str) -> None:
        for value in self.values if self.operator[0] not in "<>" else ():
            if value and not tables.fetch(
                f"SELECT 1 FROM {view} WHERE {self._any(tables, [value])} LIMIT 1"
            ):
                cells = [field.sql(tables) for field in self.fields]
                hint = near_spellings(tables, view, cells, value) if self.operator != "~" else ""
                tables.warn(f"the filter {self.text!r}: no row has {value!r}{hint}")

    def warn_of_other_spellings(self, tables: SavedTables, view: str) -> None:
        """A filter on an actor's name misses the rows that call them something else."""
        columns = [field.column for field in self.fields]
        if self.operator != "=" or tables.kind != "events" or not set(columns) <= set(NAMING):
            return
        names, wanted = Names(tables, view, self.values), {*map(fold, self.values)}
        others = {one for value in self.values for one in names.related(value)}
        missed = names.uses_in(columns, (one for one in others if fold(one) not in wanted))
        if missed:
            listed = ", ".join(f"{name!r} ({uses})" for name, uses in missed[:_OTHER_SPELLINGS])
            tables.warn(
                f"the filter {self.text!r} leaves out rows with {listed}; "
                "lsgn-srl aliases proposes which spellings to join"
            )


def near_spellings(tables: SavedTables, view: str, cells: Sequence[str], value: str) -> str:
    """As the end of a warning."""
    known = f"SELECT unnest([{', '.join(cells)}]) AS cell FROM {view}"
    wanted = f"fold({tables.bound(value)})"
    found = tables.fetch(f"""
        SELECT cell FROM (
            SELECT cell, count(*) AS uses, greatest(
                jaro_winkler_similarity(fold(cell), {wanted}),
                0.9 * contains(fold(cell), {wanted})::INT) AS likeness
            FROM ({known}) WHERE length(cell) < 60 GROUP BY cell)
        WHERE likeness > 0.8 ORDER BY likeness DESC, uses DESC, cell LIMIT {_NEAR_SPELLINGS}""")
    return f"; near it are {', '.join(repr(cell) for [cell] in found)}" if found else ""
