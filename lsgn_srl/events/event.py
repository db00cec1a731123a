"""What a row of `extract` holds. The fields, in their order, are the columns."""

from dataclasses import dataclass, fields
from typing import Any, get_args

Row = dict[str, Any]
Columns = dict[str, type]


@dataclass(kw_only=True)
class _Shared:
    id: str
    sentence_index: int
    sentence: str
    predicate: str
    lemma: str | None
    roleset: str | None
    pos: str | None
    negated: bool
    modal: str | None
    score: float


@dataclass(kw_only=True)
class Event(_Shared):
    ARG0: str | None = None
    ARG1: str | None = None
    ARG2: str | None = None
    ARG3: str | None = None
    ARG4: str | None = None
    time: str | None = None
    location: str | None = None
    manner: str | None = None
    cause: str | None = None
    purpose: str | None = None
    other: str | None
    gloss: str | None
    ARG0_meaning: str | None = None
    ARG1_meaning: str | None = None
    ARG2_meaning: str | None = None
    ARG3_meaning: str | None = None
    ARG4_meaning: str | None = None
    predicate_start: int
    predicate_end: int
    source_start: int | None
    source_end: int | None
    page: int | None
    happened: float | None
    language: str
    ARG0_short: str | None = None
    ARG1_short: str | None = None
    ARG2_short: str | None = None
    ARG3_short: str | None = None
    ARG4_short: str | None = None
    #: The column of the one who does or undergoes it: ARG0, or ARG1 as in "she returned".
    subject_role: str | None


@dataclass(kw_only=True)
class EventArgument(_Shared):
    role: str
    text: str
    meaning: str | None
    verbnet: str | None
    start: int
    end: int
    predicate_start: int
    predicate_end: int
    source_start: int | None
    source_end: int | None
    page: int | None
    happened: float | None
    language: str
    short: str | None
    subject_role: str | None


def _columns(kind: type[_Shared]) -> Columns:
    """Of ``str | None``, the type is ``str``."""
    types: dict[str, Any] = {field.name: field.type for field in fields(kind)}
    return {name: (get_args(hint) or [hint])[0] for name, hint in types.items()}


#: For each kind of row, its columns with their types.
COLUMNS = {"events": _columns(Event), "arguments": _columns(EventArgument)}
NUMBERED = [f"ARG{number}" for number in range(5)]
CIRCUMSTANCES = ["time", "location", "manner", "cause", "purpose"]
