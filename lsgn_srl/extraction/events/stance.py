"""The cells `stance` and `happened`, which never contradict each other."""

from lsgn_srl.io.errors import Notice
from lsgn_srl.structures import Frame
from lsgn_srl.structures.stance import DENIED, HAPPENED, POSSIBLE

_HIGHEST_UNREAL = 0.4999
WITHOUT_CLAIMS = Notice(
    "this model has not learned claims, so stance is only happened, denied or possible, and "
    "according_to is empty; fast and accurate give both in full"
)


def stance_cells(frame: Frame, negated: bool) -> tuple[str | None, float | None]:
    chance = frame.happened
    if frame.claim is not None:
        stance, chance = frame.stance, chance if frame.stance else None
    elif negated:
        stance, chance = DENIED, chance and min(chance, 1 - chance)
    else:
        stance = None if chance is None else HAPPENED if chance >= 0.5 else POSSIBLE
    if chance is None:
        return stance, None
    return stance, round(chance, 4) if stance == HAPPENED else min(
        round(chance, 4), _HIGHEST_UNREAL
    )
