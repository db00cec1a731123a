"""Raised type, which is a footnote's mark, an exponent, or the end of "1st"."""

import re

from lsgn_srl.structures.document import SetAside

_MARK = re.compile(r"\[?(?:\d{1,3}|[ivx]{1,4}|[a-z])(?: ?[,–-] ?\d{1,3})*[\])]?|[*†‡§]+")
_BASE = re.compile(r"(?:\b(?:\d{1,3}|[a-zA-Z]|[kcm]m|ft|in|mi|yd))$")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def raised(before: str, text: str, set_aside: list[SetAside]) -> str:
    """What stays of raised ``text``. An exponent stays raised, so that 10⁶ does not become 106."""
    if _BASE.search(before[-12:]):
        return text.translate(_RAISED)
    if not _MARK.fullmatch(text.strip()):
        return text
    set_aside.append(SetAside("footnote mark", text.strip()))
    return " " if text[-1].isspace() else ""
