"""What a role stands for, in plain words."""

from functools import lru_cache

from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.structures import roles

MODIFIERS = {
    "ADJ": "description",
    "ADV": "circumstance",
    "CAU": "cause",
    "COM": "companion",
    "CXN": "construction",
    "DIR": "direction",
    "DIS": "discourse",
    "DSP": "direct speech",
    "EXT": "extent",
    "GOL": "goal",
    "LOC": "location",
    "LVB": "light verb",
    "MNR": "manner",
    "MOD": "modal",
    "NEG": "negation",
    "PNC": "purpose",
    "PRD": "state",
    "PRP": "purpose",
    "PRR": "true predicate",
    "PRX": "true predicate",
    "REC": "reciprocal",
    "TMP": "time",
}


@lru_cache(maxsize=50_000)
def explain(roleset: str | None, role: str) -> tuple[str | None, str | None]:
    """A role's meaning and its VerbNet role. ``C-ARG1`` and ``R-ARG1`` have those of ``ARG1``."""
    if (modifier := roles.modifier(role)) is not None:
        return MODIFIERS.get(modifier), None
    known, number = inventory().get(roleset), roles.number(role)
    if known is None or number is None or number not in known.roles:
        return None, None
    found = known.roles[number]
    return found.meaning or None, next(iter(found.verbnet), None)


@lru_cache(maxsize=50_000)
def permits(roleset: str, role: str) -> bool:
    """False only for a numbered role that PropBank's roleset lacks."""
    known, number = inventory().get(roleset), roles.number(role)
    return known is None or number is None or number in known.roles
