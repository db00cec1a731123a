"""How a clause is put: as something that happened, or in which way not."""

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


class RuledClaim(NamedTuple):
    """``mode`` is any stance but `DENIED`: "will not" is a negative intention."""

    mode: str = HAPPENED
    is_negative: bool = False
    #: If the construction does not settle it, ``mode`` is only the way in which it may be unreal.
    is_sure: bool = True
    #: It holds because another is denied, as in "did not fail to". A model often misses that.
    is_reversed: bool = False

    @property
    def stance(self) -> str:
        """A guess or a question stays one, whether or not it has a "not"."""
        return DENIED if self.is_negative and self.mode in (HAPPENED, INTENDED) else self.mode
