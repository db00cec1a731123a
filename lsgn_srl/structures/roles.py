"""What a role's name says about it, in CoNLL-2005's spelling (A0) or OntoNotes' (ARG0)."""

import re

VERB = "V"
CONTINUATION = "C-"
REFERENCE = "R-"

_CORE = re.compile(r"(A|ARG)[0-5A]")


def is_verb(role: str) -> bool:
    return role in (VERB, CONTINUATION + VERB)


def is_core(role: str) -> bool:
    """Whether a predicate takes this role at most once. C- and R- forms are not core."""
    return _CORE.fullmatch(role) is not None


def continued(role: str) -> str | None:
    """``X`` for ``C-X``, otherwise ``None``."""
    return role.removeprefix(CONTINUATION) if role.startswith(CONTINUATION) else None


def referred(role: str) -> str | None:
    """``X`` for ``R-X``, otherwise ``None``."""
    return role.removeprefix(REFERENCE) if role.startswith(REFERENCE) else None
