"""The table of rolesets. `tables/README.md` gives its source, its licence and its layout."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).with_name("tables")
ROLESETS_NAME = "rolesets.tsv.gz"
#: The frame files' letters for the classes of words.
CLASSES = {"v": "verb", "n": "noun", "j": "adjective"}


class Role(NamedTuple):
    meaning: str
    #: PropBank's function tag, such as ``pag`` for an agent-like role.
    function: str
    #: VerbNet's thematic roles, in the order of the frame file.
    verbnet: tuple[str, ...]


class Alias(NamedTuple):
    """A lemma that evokes a roleset, with the words that must follow it: ``give`` and ``up``."""

    lemma: str
    particles: tuple[str, ...]
    word_class: str
    roleset: str


class Roleset(NamedTuple):
    name: str
    gloss: str
    #: The numbered roles, by their number.
    roles: Mapping[int, Role]
    verbnet_classes: tuple[str, ...]


class Inventory:
    """A roleset's details are parsed when they are first asked for, which keeps the start short."""

    def __init__(self, rows: Iterable[str]) -> None:
        self._details: dict[str, str] = {}
        self._parsed: dict[str, Roleset] = {}
        self._aliases: dict[str, list[Alias]] = defaultdict(list)
        for row in rows:
            name, aliases, self._details[name] = row.split("\t")
            for alias in aliases.split():
                words, _, word_class = alias.rpartition("/")
                lemma, *particles = words.split("_")
                self._aliases[lemma].append(Alias(lemma, tuple(particles), word_class, name))

    def __contains__(self, name: object) -> bool:
        return name in self._details

    def __iter__(self) -> Iterator[str]:
        return iter(self._details)

    def __len__(self) -> int:
        return len(self._details)

    def get(self, name: str | None) -> Roleset | None:
        if name is None or name not in self._details:
            return None
        if name not in self._parsed:
            gloss, classes, rows = json.loads(self._details[name])
            roles = {n: Role(meaning, tag, tuple(verbnet)) for n, meaning, tag, verbnet in rows}
            self._parsed[name] = Roleset(name, gloss, roles, tuple(classes))
        return self._parsed[name]

    def aliases(self, lemma: str) -> list[Alias]:
        """The aliases that start with this lemma, in the order of the frame files."""
        return self._aliases.get(lemma, [])


def read_table(name: str) -> list[str]:
    return gzip.decompress((TABLES / name).read_bytes()).decode().splitlines()


@cache
def inventory() -> Inventory:
    return Inventory(read_table(ROLESETS_NAME))


@lru_cache(maxsize=20_000)
def has_class(roleset: str | None, classes: tuple[str, ...]) -> bool:
    """Whether VerbNet puts it in one of these classes, or in a subclass of one."""
    known, prefixes = inventory().get(roleset), tuple(f"{name}." for name in classes)
    return known is not None and any(
        f"{own}.".startswith(prefixes) for own in known.verbnet_classes
    )
