"""The events that a question is about: with their aliases applied, and then filtered."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from lsgn_srl.extraction.entities.aliases import Aliases, read_aliases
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
            if self.actions_only:
                conditions.append("is_action")
            tables.fetch(
                f"CREATE VIEW chosen AS FROM renamed WHERE {' AND '.join(conditions) or 'true'}"
            )
            for one in filters:
                one.warn_of_strangers(tables, "renamed")
            yield tables


def _rename(tables: SavedTables, aliases: Aliases) -> None:
    if not aliases:
        tables.fetch("CREATE VIEW renamed AS FROM saved")
        return
    [[folded]] = tables.fetch(
        f"SELECT [fold(a) FOR a IN {tables.bound([alias for alias, _ in aliases])}]"
    )
    keys, names = tables.bound(folded), tables.bound([name for _, name in aliases])

    def renamed(cell: str) -> str:
        name = f"coalesce({names}[list_position({keys}, fold(p))], p)"
        new = f"[{name} FOR p IN string_split({cell}, '; ')]"
        once = f"[p FOR p, n IN {new} IF list_position({new}, p) = n]"
        return f"if(list_has_any(parts({cell}), {keys}), array_to_string({once}, '; '), {cell})"

    cells = [*map(quoted, RENAMED)]
    replaced = ", ".join(f"{renamed(cell)} AS {cell}" for cell in cells)
    tables.fetch(f"CREATE VIEW renamed AS SELECT * REPLACE ({replaced}) FROM saved")
    every = (
        f"SELECT unnest(flatten([{', '.join(f'parts({cell})' for cell in cells)}])) AS p FROM saved"
    )
    used = {
        part
        for [part] in tables.fetch(
            f"SELECT DISTINCT p FROM ({every}) WHERE p IN (SELECT unnest({keys}))"
        )
    }
    strangers = [alias for (alias, _), key in zip(aliases, folded, strict=True) if key not in used]
    for alias in strangers[:10]:
        tables.warn(
            f"the alias {alias!r} matches nothing{near_spellings(tables, 'saved', cells, alias)}"
        )
    if strangers[10:]:
        tables.warn(f"these aliases match nothing either: {', '.join(map(repr, strangers[10:]))}")
