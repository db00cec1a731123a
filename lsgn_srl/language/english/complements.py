"""What a predicate says of the clause that it takes. `tables/README.md` gives the source."""

from functools import cache
from typing import NamedTuple

from lsgn_srl.language.english.rolesets import read_table

COMPLEMENTS_NAME = "complements.tsv.gz"
#: What becomes of the clause: it holds, it fails, it is aimed at, or it is left open.
HOLDS, FAILS, WANTED, OPEN = "+", "-", "w", "?"
#: The table's cell for a construction that nothing is known of.
UNKNOWN = "_"


class Complements(NamedTuple):
    """Each construction has two signs: for the predicate as affirmed, and as denied.

    So "manage to" has ``+-``, "fail to" ``-+`` and "know that" ``++`` (Karttunen 1971).
    """

    that: str = UNKNOWN
    to: str = UNKNOWN
    #: "forced him to"
    object_to: str = UNKNOWN
    #: "was forced to"
    passive_to: str = UNKNOWN
    #: "avoided paying", "kept him from paying"
    gerund: str = UNKNOWN
    #: ``says`` or ``thinks``, if its subject is the source of the clause.
    reports: str = UNKNOWN


@cache
def table() -> dict[str, Complements]:
    rows = (row.split("\t") for row in read_table(COMPLEMENTS_NAME))
    return {lemma: Complements(*cells) for lemma, *cells in rows}


def complements_of(lemma: str) -> Complements:
    return table().get(lemma, Complements())
