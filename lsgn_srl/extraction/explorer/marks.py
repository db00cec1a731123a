"""Where an event's who and whom lie in its sentence, as a saved row shows it."""

from collections.abc import Mapping
from typing import Any

from lsgn_srl.extraction.events.event import NUMBERED
from lsgn_srl.extraction.events.parties import parties


def _nearest(sentence: str, text: str, verb: int) -> tuple[int, int]:
    """An argument of several pieces is found by its first words."""
    while text:
        before, after = sentence.rfind(text, 0, verb), sentence.find(text, verb)
        starts = [start for start in (before, after) if start >= 0]
        if starts:
            return min(starts, key=lambda s: max(s - verb, verb - s - len(text))), len(text)
        text = text[:200].rpartition(" ")[0].rstrip(";")
    return 0, 0


def marks(row: Mapping[str, Any]) -> list[int]:
    """The start and the length of the action, of the who and of the whom, in code points."""
    sentence, verb = row.get("sentence") or "", row.get("predicate_start") or 0
    found = [verb, (row.get("predicate_end") or verb) - verb]
    columns = parties(row.get("subject_role"), [name for name in NUMBERED if row.get(name)])
    for party, column in zip(("who", "whom"), columns, strict=False):
        if (start := row.get(f"{party}_start")) is not None:
            found += start, row[f"{party}_end"] - start
        else:  # A table of an earlier release has no offsets.
            found += _nearest(sentence, row.get(party) and row.get(column or "") or "", verb)
    return found
