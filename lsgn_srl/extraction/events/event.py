"""The columns of `extract`, in their order and with their types."""

from collections.abc import Iterable
from typing import Any

from lsgn_srl.io.errors import SrlError

Row = dict[str, Any]
Columns = dict[str, type]

NUMBERED = [f"ARG{number}" for number in range(5)]
CIRCUMSTANCES = ["time", "location", "manner", "cause", "purpose"]


def _typed(kind: type, names: str | list[str]) -> Columns:
    return dict.fromkeys(names.split() if isinstance(names, str) else names, kind)


_PREDICATE = {
    "id": str,
    "sentence_index": int,
    **_typed(str, "sentence predicate lemma roleset pos"),
    "negated": bool,
    "modal": str,
    "score": float,
}
_PLACE = {
    **_typed(int, "predicate_start predicate_end source_start source_end page"),
    "happened": float,
    "language": str,
}
#: What an event means. A table of an earlier release lacks them.
PLAIN = {
    **_typed(str, "event_id parent_id who action whom whom_else who_kind whom_kind"),
    **_typed(str, "stance according_to time_iso"),
    "money": float,
    "currency": str,
}
#: These follow them, and no table of release 0.2 has them.
LATER = {
    "what": str,
    "is_action": bool,
    **_typed(int, "who_start who_end whom_start whom_end"),
}
#: For each kind of row.
COLUMNS = {
    "events": {
        **_PREDICATE,
        **_typed(str, [*NUMBERED, *CIRCUMSTANCES, "other", "gloss"]),
        **_typed(str, [f"{name}_meaning" for name in NUMBERED]),
        **_PLACE,
        **_typed(str, [f"{name}_short" for name in NUMBERED]),
        "subject_role": str,
        **PLAIN,
        **LATER,
    },
    "arguments": {
        **_PREDICATE,
        **_typed(str, "role text meaning verbnet"),
        **_typed(int, "start end"),
        **_PLACE,
        **_typed(str, "short subject_role event_id parent_id kind stance according_to"),
    },
}
#: What ``--columns plain`` stands for.
_FOR_A_READER = "id who action whom whom_else what stance according_to time location sentence"


def chosen_columns(columns: Columns, wanted: str | Iterable[str] | None) -> Columns:
    """Only the wanted columns, in that order. One text can list several, with commas between."""
    if not wanted:
        return columns
    names = wanted.split(",") if isinstance(wanted, str) and wanted not in columns else wanted
    by_lower, chosen = {name.lower(): name for name in columns}, {}
    for given in [names] if isinstance(names, str) else map(str.strip, names):
        is_plain = given.lower() == "plain" and given not in columns
        for name in _FOR_A_READER.split() if is_plain else [given]:
            if (own := name if name in columns else by_lower.get(name.lower())) is None:
                raise SrlError(f"no column {name!r}; the columns are {', '.join(columns)}")
            chosen[own] = columns[own]
    return chosen
