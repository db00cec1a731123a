"""Whether an event happened, by the model, and in which way not, by its language's rules."""

from lsgn_srl.structures.stance import DENIED, HAPPENED, POSSIBLE, RuledClaim

_HIGHEST_UNREAL = 0.4999
# Below this, the model is trusted against rules that see nothing unreal: the tree may be wrong.
_SURE_DOUBT = 0.2


def settled(
    claim: RuledClaim | None, chance: float | None, negated: bool
) -> tuple[str | None, float | None]:
    """The cells ``stance`` and ``happened``, which never contradict each other."""
    stance: str | None
    if claim is None:
        stance = DENIED if negated else HAPPENED if chance is not None and chance >= 0.5 else None
    elif chance is None:
        stance = claim.stance if claim.is_sure else None
    elif not claim.is_sure:
        is_real = chance >= 0.5 and not negated
        stance = HAPPENED if is_real else claim.stance if claim.stance != HAPPENED else POSSIBLE
    else:
        is_doubted = claim.stance == HAPPENED and chance < _SURE_DOUBT and not claim.is_reversed
        stance = POSSIBLE if is_doubted else claim.stance
    if chance is None:
        return stance, None
    if stance == HAPPENED:
        return stance, round(max(chance, 0.5), 4)
    return stance, min(round(min(chance, 1 - chance), 4), _HIGHEST_UNREAL)
