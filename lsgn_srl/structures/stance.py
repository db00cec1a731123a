"""How an event is put, who does it, and who says so."""

from collections.abc import Callable
from typing import NamedTuple

HAPPENED, DENIED, INTENDED, POSSIBLE, ASKED = STANCES = (
    "happened",
    "denied",
    "intended",
    "possible",
    "asked",
)


class Claim(NamedTuple):
    """What a sentence says of one event. A person's claim is sure, so its scores are 1."""

    #: One of `STANCES`, or ``None`` for a word that names no event.
    stance: str | None
    #: The head word of the one who does it, also where that is only understood.
    doer: int | None = None
    #: The head word of the nearest one who is said to say, write or believe it.
    source: int | None = None
    stance_score: float = 1.0
    doer_score: float = 1.0
    source_score: float = 1.0

    def moved(self, place: Callable[[int], int | None]) -> "Claim":
        """``place`` gives a word's new index."""
        doer, source = (None if word is None else place(word) for word in (self.doer, self.source))
        return self._replace(doer=doer, source=source)
