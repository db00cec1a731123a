"""The events that a question is about: with their aliases applied, and then filtered."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from lsgn_srl.extraction.entities.aliases import Aliases, fold, read_aliases
from lsgn_srl.extraction.entities.short_forms import SEPARATOR
from lsgn_srl.extraction.events.parties import PARTIES
from lsgn_srl.extraction.events.writers import quoted
from lsgn_srl.extraction.queries.filters import Filter, near_spellings
from lsgn_srl.extraction.queries.sources import Warn
from lsgn_srl.extraction.queries.tables import SavedTables, opened
from lsgn_srl.io.errors import SrlError, SrlWarning
from lsgn_srl.io.files import UTF_8, PathLike

RENAMED = (*PARTIES, "according_to", "action")


def _warn(message: str) -> None:
    warnings.warn(message, SrlWarning, stacklevel=2)


def as_list(value: str | Iterable[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


@dataclass(frozen=True)
class Question:
    """What `find` and `count` share."""

    paths: Sequence[PathLike]
    where: Sequence[str] = ()
    aliases: PathLike | Mapping[str, str] | None = None
    actions_only: bool = False
    encoding: str = UTF_8
    warn: Warn = field(default=_warn)

    @contextmanager
    def opened(self) -> Iterator[SavedTables]:
        """The view ``renamed`` has all events, and ``chosen`` those that pass."""
        aliases = read_aliases(self.aliases, self.encoding)
        with opened(self.paths, self.encoding, self.warn) as tables:
            if tables.kind != "events" and (aliases or self.actions_only):
                raise SrlError(
                    f"{self.paths[0]}: aliases and actions need rows of events, not of arguments"
                )
            _rename(tables, aliases)
            filters = [Filter.read(tables, text) for text in self.where]
            conditions = [one.sql(tables) for one in filters]
            conditions += ["is_action"] * self.actions_only
            passes = " AND ".join(conditions) or "true"
            tables.fetch(f"CREATE VIEW chosen AS FROM renamed WHERE {passes}")
            for one, condition in zip(filters, conditions, strict=False):
                one.check_undecided(tables, f"({condition}) IS NULL AND ({passes}) IS NULL")
            for one in filters:
                one.warn_of_strangers(tables, "renamed")
            yield tables


def _rename(tables: SavedTables, aliases: Aliases) -> None:
    if not aliases:
        tables.fetch("CREATE VIEW renamed AS FROM saved")
        return
    names, cells = {fold(alias): name for alias, name in aliases}, [*map(quoted, RENAMED)]
    used, replaced = set(), []
    for cell in cells:
        changed = {}
        for text in tables.distinct(cell):
            parts = {fold(part): part for part in text.split(SEPARATOR)}
            if own := parts.keys() & names.keys():
                used |= own
                new = (names.get(key, part) for key, part in parts.items())
                changed[text] = SEPARATOR.join(dict.fromkeys(new))
        replaced.append(f"{tables.mapped(cell, changed, cell)} AS {cell}")
    tables.fetch(f"CREATE VIEW renamed AS SELECT * REPLACE ({', '.join(replaced)}) FROM saved")
    strangers = [alias for alias, _ in aliases if fold(alias) not in used]
    for alias in strangers[:10]:
        tables.warn(
            f"the alias {alias!r} matches nothing{near_spellings(tables, 'saved', cells, alias)}"
        )
    if strangers[10:]:
        more = f", and {len(strangers) - 60} more" if strangers[60:] else ""
        listed = ", ".join(map(repr, strangers[10:60]))
        tables.warn(f"these aliases match nothing either: {listed}{more}")
