"""What a role's name says about it, in CoNLL-2005's spelling (A0) or OntoNotes' (ARG0)."""

import re
from functools import lru_cache

VERB = "V"
CONTINUATION = "C-"
REFERENCE = "R-"
#: A further piece of the verb, such as "up" in "gave it up".
PARTICLE = CONTINUATION + VERB

_CORE = re.compile(r"(A|ARG)[0-5A]")
_NUMBERED = re.compile(r"(?:[CR]-)?(?:A|ARG)([0-6])(?:-\w+)?")
_MODIFIER = re.compile(r"(?:[CR]-)?(?:AM|ARGM)-(\w+)")


def is_verb(role: str) -> bool:
    return role in (VERB, PARTICLE)


@lru_cache(maxsize=1024)
def is_core(role: str) -> bool:
    """Whether a predicate takes this role at most once. C- and R- forms are not core."""
    return _CORE.fullmatch(role) is not None


def continued(role: str) -> str | None:
    """``X`` for ``C-X``, otherwise ``None``."""
    return role.removeprefix(CONTINUATION) if role.startswith(CONTINUATION) else None


def referred(role: str) -> str | None:
    """``X`` for ``R-X``, otherwise ``None``."""
    return role.removeprefix(REFERENCE) if role.startswith(REFERENCE) else None


@lru_cache(maxsize=1024)
def number(role: str) -> int | None:
    """2 for ``ARG2``, ``C-ARG2`` and ``R-A2``; ``None`` for a role without a number."""
    return int(match[1]) if (match := _NUMBERED.fullmatch(role)) else None


@lru_cache(maxsize=1024)
def modifier(role: str) -> str | None:
    """``TMP`` for ``ARGM-TMP``, ``C-ARGM-TMP`` and ``R-AM-TMP``; otherwise ``None``."""
    return match[1] if (match := _MODIFIER.fullmatch(role)) else None
