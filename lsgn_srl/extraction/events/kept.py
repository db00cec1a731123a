"""Kept columns, whose names and types a table needs before its first row."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime, time, timezone
from decimal import Decimal
from typing import Any

from lsgn_srl.extraction.documents.tables.records import as_text
from lsgn_srl.extraction.events.event import Columns
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.structures.document import Document


class Instant:
    """As a column's type: a `datetime` that has a time zone."""


def _type_of(value: Any) -> type | None:
    if value is None or value != value:
        return None
    if isinstance(value, datetime):
        return Instant if value.tzinfo else datetime
    if type(value) is int and abs(value) >= 2**63:
        return str
    if isinstance(value, Decimal):  # A float would make one id of two that are long.
        return float if Decimal(repr(float(value))) == value and abs(value) < 2**53 else str
    return type(value)


def _common_type(types: set[type | None]) -> type:
    """Mixed types become text, where `pyarrow.unify_schemas` would refuse them."""
    known = types - {None}
    if known == {int, float}:
        return float
    kinds = (bool, int, float, date, time, datetime, Instant)
    return next((kind for kind in kinds if known == {kind}), str)


def as_type(value: Any, kind: type) -> Any:
    """A cell as its column's type. A date that went through JSON comes back from its text."""
    if _type_of(value) is None:
        return None
    if kind is str:
        return encodable(as_text(value)).replace("\0", "\ufffd")
    if kind is Instant:
        return as_type(value, datetime).astimezone(timezone.utc)
    if kind in (date, time, datetime) and isinstance(value, str):
        return kind.fromisoformat(value)
    return float(value) if kind is float else value


@contextmanager
def surveyed(
    documents: Iterable[Document], wanted: Sequence[str]
) -> Iterator[tuple[Columns, Iterator[Document]]]:
    """Read all documents into a temporary file. Yields the columns, and documents that have all."""
    types: dict[str, set[type | None]] = defaultdict(set)
    count, spellings = 0, {name.lower(): name for name in reversed(wanted)}
    with tempfile.TemporaryFile() as spool:
        for document in documents:
            pickle.dump(document, spool)
            count += 1
            for name, value in document.metadata.items():
                # One table's "party" and another's "Party" are one column.
                types[spellings.setdefault(name.lower(), name)].add(_type_of(value))
        if count and (missing := [name for name in wanted if spellings[name.lower()] not in types]):
            raise SrlError(
                f"no input has a column {missing[0]!r} for --keep; "
                "a file that is no table has title, author and date"
            )
        columns = {
            name: _common_type(types[name])
            for name in (*(spellings[n.lower()] for n in wanted), *types)
        }

        def filled(document: Document) -> Document:
            own = {spellings[name.lower()]: value for name, value in document.metadata.items()}
            cells = {name: as_type(own.get(name), kind) for name, kind in columns.items()}
            return replace(document, metadata=cells)

        spool.seek(0)
        yield columns, (filled(pickle.load(spool)) for _ in range(count))
