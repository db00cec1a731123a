"""The events that a question is about: with their aliases applied, and then filtered."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from lsgn_srl.extraction.entities.aliases import ACTIONS, ACTORS, Aliases, fold, read_aliases
from lsgn_srl.extraction.entities.short_forms import SEPARATOR
from lsgn_srl.extraction.events.parties import NAMING
from lsgn_srl.extraction.events.writers import quoted
from lsgn_srl.extraction.queries.filters import Filter, near_spellings
from lsgn_srl.extraction.queries.sources import Warn
from lsgn_srl.extraction.queries.tables import SavedTables, opened
from lsgn_srl.io.errors import SrlError, SrlWarning
from lsgn_srl.io.files import UTF_8, PathLike

_RENAMED = {ACTORS: NAMING, ACTIONS: ("action",)}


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

    def aliases_by_kind(self) -> dict[str, Aliases]:
        return {kind: read_aliases(self.aliases, self.encoding, kind) for kind in _RENAMED}

    @contextmanager
    def opened(self) -> Iterator[SavedTables]:
        """Defines three views.

        ``renamed`` has all events, ``chosen`` those that pass the filters, and ``of_documents``
        those that pass the filters on whole documents. Rates are shares of the last.
        """
        aliases = self.aliases_by_kind()
        with opened(self.paths, self.encoding, self.warn) as tables:
            if tables.kind != "events" and (any(aliases.values()) or self.actions_only):
                raise SrlError(
                    f"{self.paths[0]}: aliases and actions need rows of events, not of arguments"
                )
            _rename(tables, aliases)
            filters = [Filter.read(tables, text) for text in self.where]
            conditions = [one.sql(tables) for one in filters]
            conditions += ["is_action"] * self.actions_only
            passes = " AND ".join(conditions) or "true"
            tables.fetch(f"CREATE VIEW chosen AS FROM renamed WHERE {passes}")
            of_documents = [
                condition
                for one, condition in zip(filters, conditions, strict=False)
                if one.fields[0].is_of_documents
            ]
            are_kept = " AND ".join(of_documents) or "true"
            tables.fetch(f"CREATE VIEW of_documents AS FROM renamed WHERE {are_kept}")
            for one, condition in zip(filters, conditions, strict=False):
                one.check_undecided(tables, f"({condition}) IS NULL AND ({passes}) IS NULL")
            for one in filters:
                one.warn_of_strangers(tables, "renamed")
                one.warn_of_other_spellings(tables, "renamed")
            yield tables


def _rename(tables: SavedTables, aliases: Mapping[str, Aliases]) -> None:
    if not any(aliases.values()):
        tables.fetch("CREATE VIEW renamed AS FROM saved")
        return
    cells = {quoted(column): kind for kind, columns in _RENAMED.items() for column in columns}
    used, replaced = set(), []
    for cell, kind in cells.items():
        names = {fold(alias): name for alias, name in aliases[kind]}
        changed = {}
        for text in tables.distinct(cell):
            parts = {fold(part): part for part in text.split(SEPARATOR)}
            if own := parts.keys() & names.keys():
                used |= own
                new = (names.get(key, part) for key, part in parts.items())
                changed[text] = SEPARATOR.join(dict.fromkeys(new))
        replaced.append(f"{tables.mapped(cell, changed, cell)} AS {cell}")
    tables.fetch(f"CREATE VIEW renamed AS SELECT * REPLACE ({', '.join(replaced)}) FROM saved")
    given = dict.fromkeys(alias for own in aliases.values() for alias, _ in own)
    strangers = [alias for alias in given if fold(alias) not in used]
    for alias in strangers[:10]:
        tables.warn(
            f"the alias {alias!r} matches nothing{near_spellings(tables, 'saved', [*cells], alias)}"
        )
    if strangers[10:]:
        more = f", and {len(strangers) - 60} more" if strangers[60:] else ""
        listed = ", ".join(map(repr, strangers[10:60]))
        tables.warn(f"these aliases match nothing either: {listed}{more}")
