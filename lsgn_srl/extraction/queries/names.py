"""The actors' names in saved tables, with their spellings and how often each is used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lsgn_srl.extraction.entities.aliases import ACTORS, fold
from lsgn_srl.extraction.entities.short_forms import SEPARATOR
from lsgn_srl.extraction.entities.spellings import Spelling, Spellings, clues_to
from lsgn_srl.extraction.events.event import Columns, Row
from lsgn_srl.extraction.events.parties import NAMING
from lsgn_srl.extraction.queries.tables import SavedTables

PROPOSAL: Columns = {"alias": str, "name": str, "renames": str, "count": int}
# A name has a kind if this share of its uses do. "Washington" is a person and a place.
_CLEAR_MAJORITY = 0.75


class Names:
    """A name is a part of a cell that starts with a capital, or that the model gave a kind."""

    def __init__(self, tables: SavedTables, view: str, near: Sequence[str] = ()) -> None:
        """With ``near``, only the names that could be related to those are read."""
        self._tables, self._view = tables, view
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)  # By column.
        typed: dict[str, Counter[str]] = defaultdict(Counter)
        kinds: dict[str, Counter[str | None]] = defaultdict(Counter)
        clues = [re.escape(clue) for name in near for clue in clues_to(name)]
        pattern = tables.bound("|".join(clues))
        for column in NAMING:
            cell, kind = tables.text(column), tables.text(f"{column}_kind")
            for text, own, uses in tables.stream(
                f"FROM (SELECT {cell} AS cell, {kind} AS kind, count(*) FROM {view} GROUP BY ALL) "
                "WHERE cell NOT NULL AND (kind NOT NULL OR cell != lower(cell)) "
                f"AND regexp_matches(replace(fold(cell), '.', ''), {pattern})"
            ):
                for part in map(str.strip, text.split(SEPARATOR)):
                    if own or not part.islower():
                        self._uses[fold(part)][column] += uses
                        typed[fold(part)][part] += uses
                        if own:
                            kinds[fold(part)][own] += uses
        self.spellings = [
            Spelling(max(sorted(own), key=own.__getitem__), _clear_kind(kinds[key]), own.total())
            for key, own in typed.items()
        ]
        self._known = Spellings(self.spellings)
        self.related = self._known.related

    def uses_in(self, columns: Sequence[str], names: Iterable[str]) -> list[tuple[str, int]]:
        """The names that these columns have, from the commonest down."""
        uses = {name: sum(self._uses[fold(name)][c] for c in columns) for name in sorted(names)}
        return (+Counter(uses)).most_common()

    def proposals(self) -> Iterator[Row]:
        """A table of aliases that joins the spellings of each actor."""
        documents: dict[str, set[int]] = defaultdict(set)
        cells = ", ".join(map(self._tables.text, NAMING))
        for cell, own in self._tables.stream(
            f"SELECT cell, list(DISTINCT document) FROM (SELECT unnest([{cells}]) AS cell, "
            f"hash({self._tables.text('id')}) AS document FROM {self._view}) "
            "WHERE cell != lower(cell) GROUP BY cell"
        ):
            for part in cell.split(SEPARATOR):
                documents[fold(part)].update(own)

        def share_a_document(one: str, two: str) -> bool:
            return not documents[fold(one)].isdisjoint(documents[fold(two)])

        for group in self._known.groups(share_a_document):
            for text, _, uses in group:
                yield {"alias": text, "name": group[0].text, "renames": ACTORS, "count": uses}


def _clear_kind(kinds: Counter[str | None]) -> str | None:
    return next((kind for kind, n in kinds.items() if n >= _CLEAR_MAJORITY * kinds.total()), None)
