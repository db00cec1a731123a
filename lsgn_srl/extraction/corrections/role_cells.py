"""A frame with the roles, the roleset and the stance that a person has put in its rows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsgn_srl.extraction.corrections.cells import Cells, nearest, places, value, word_at
from lsgn_srl.extraction.entities.short_forms import SEPARATOR
from lsgn_srl.extraction.events.event import CIRCUMSTANCES, NUMBERED
from lsgn_srl.extraction.events.participants import column_of
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.corrections import restated, with_claim
from lsgn_srl.language.english.clauses import full_modal
from lsgn_srl.language.english.meanings import MODIFIERS
from lsgn_srl.structures import Argument, Frame, Sentence
from lsgn_srl.structures.sentence import in_reading_order, split_roleset
from lsgn_srl.structures.stance import HAPPENED, STANCES

# "Purpose" has two tags, and the newer comes last.
_ROLES = {name: f"ARGM-{tag}" for tag, name in MODIFIERS.items()}
_OTHER = re.compile(rf"(?i)(?:^|;) *({'|'.join(_ROLES)}|ARG\w+(?:-\w+)?) *: *")
_TRUTHS = {"yes": "1", "true": "1", "no": "0", "false": "0"}


def _texts(rows: Sequence[Cells]) -> dict[str, str]:
    """One frame's rows, of either kind, as a text for each column that the table has."""
    texts: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if "role" in row:
            texts[column_of(row["role"].strip())].append(row.get("text", ""))
            continue
        for name in (*NUMBERED, *CIRCUMSTANCES, "modal"):
            texts[name].append(row.get(name.lower(), ""))
        unnamed, *others = _OTHER.split(row.get("other", ""))
        if unnamed:
            raise SrlError(f"other is {unnamed!r}, which starts with no role such as 'negation:'")
        for name, text in zip(others[::2], others[1::2], strict=True):
            texts[name.lower() if name.lower() in _ROLES else name.upper()].append(text)
    return {
        name: text for name, found in texts.items() if (text := SEPARATOR.join(filter(None, found)))
    }


def _has_column(row: Cells, name: str) -> bool:
    is_own = name in (*NUMBERED, *CIRCUMSTANCES, "modal")
    return "role" in row or (name.lower() if is_own else "other") in row


def _arguments(
    sentence: Sentence, predicate: int, row: Cells, name: str, text: str
) -> Iterator[Argument]:
    found = places(sentence, text, full_modal if name == "modal" else str) or places(sentence, text)
    whole = nearest(found, predicate, word_at(sentence, row, name))
    parts = (nearest(places(sentence, part), predicate) for part in text.split(";"))
    for number, span in enumerate([whole] if whole else parts):
        if span is None:
            raise SrlError(
                f"{name} is {text!r}, but the sentence has no such words beside the predicate"
            )
        is_continued = number and name in NUMBERED
        yield Argument(f"C-{name}" if is_continued else _ROLES.get(name, name), *span)


def _edited_chance(own: Cells, row: Cells) -> float | None:
    """By ``happened`` if that was changed, or else by ``stance``."""
    cell, stance = row.get("happened", "").lower(), row.get("stance", "").lower()
    if cell:
        number = _TRUTHS.get(cell, cell).replace(",", ".")
        if not re.fullmatch(r"0?\.\d+|0|1(\.0*)?|\d(\.\d+)?e-\d+", number):
            raise SrlError(f"happened is a number from 0 to 1, not {cell!r}")
        if not own.get("happened") or (float(number) >= 0.5) != (float(own["happened"]) >= 0.5):
            return float(number)
    if stance and stance not in STANCES:
        raise SrlError(f"stance is one of {', '.join(STANCES)}, not {stance!r}")
    return float(stance == HAPPENED) if stance and stance != own.get("stance") else None


def with_arguments(frame: Frame, dropped: set[str], new: Sequence[Argument]) -> Frame:
    """The frame with new arguments, in place of the ``dropped`` columns and all they overlap."""
    kept = (
        argument
        for argument in frame.arguments
        if column_of(argument.role) not in dropped
        and not any(argument.span.overlaps(other.span) for other in new)
    )
    return replace(frame, arguments=in_reading_order([*new, *kept]))


def with_edited_roles(
    sentence: Sentence, old: Frame, own: Sequence[Cells], rows: Sequence[Cells]
) -> Frame | None:
    """Only the cells that differ from the model's ``own`` change the frame.

    A row whose arguments were all emptied is no event.
    """
    before, after, row = _texts(own), _texts(rows), rows[0]
    names = (name for name in {*before, *after} if _has_column(row, name))
    changed = {name for name in names if value(before.get(name, "")) != value(after.get(name, ""))}
    if changed and not after and changed >= before.keys():
        return None
    new = [
        argument
        for name in sorted(changed & after.keys())
        for argument in _arguments(sentence, old.predicate, row, name, after[name])
    ]
    edited, roleset = with_arguments(old, changed, new), row.get("roleset", "").lower()
    if roleset and roleset != (old.roleset or "").lower():
        edited = replace(edited, **split_roleset(roleset))
    if (chance := _edited_chance(own[0] if own else {}, row)) is not None:
        edited = replace(edited, happened=chance)
    stance = row.get("stance", "").lower()
    is_restated = not own or stance != own[0].get("stance")
    return with_claim(edited, old, restated(old, stance if is_restated else None, chance))
