"""How a clause is put: as something that happened, or in which way not."""

from typing import NamedTuple

HAPPENED, DENIED, INTENDED, POSSIBLE, ASKED = STANCES = (
    "happened",
    "denied",
    "intended",
    "possible",
    "asked",
)


class Claim(NamedTuple):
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
