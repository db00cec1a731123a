"""Telling a file's format from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from lsgn_srl.formats import (
    bio,
    columns,
    conll2005,
    conll2012,
    dependencies,
    offsets,
    other_columns,
)
from lsgn_srl.formats.json_values import first_record
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.structures.brackets import is_cell

#: How many lines a guess looks at. Indented JSON needs a good many for one record's keys.
SAMPLE_LINES = 400
# An object, or an array of them.
JSON_START = re.compile(r'(\[\s*)?\{\s*"|[\[{]\s*\{?$')
_UP_HEADER = re.compile(r"#\s*global\.columns\b")
_ROW_NUMBER = re.compile(r"\d+([-.]\d+)?")


def json_format(record: dict[str, Any]) -> str | None:
    """The format of a corpus with such a record; ``None`` if it holds no frames."""
    members = record.get("sentences")
    inner = members[0] if isinstance(members, list) and members else None
    if "srl" in record or "predicted_srl" in record:
        return "jsonlines"
    if record.keys() & {"srl_frames", "document_id", "part_id"} or (
        isinstance(inner, dict) and "srl_frames" in inner
    ):
        return "huggingface"
    if "text" in record and any(
        isinstance(record.get(k), list) for k in (*offsets.SPAN_KEYS, "arguments")
    ):
        return "offsets"
    return "json" if record.keys() & {"words", "sentences", "error", "answer"} else None


def _numbered_format(text: str) -> str | None:
    """CoNLL-U has the head in column 7, and CoNLL-2009 in column 9 or 10."""
    cells = dependencies.split_row(text)
    if len(cells) < 10 or not _ROW_NUMBER.fullmatch(cells[0]):
        return None
    if len(cells) >= 14 and cells[12] in "Y_" and (cells[8].isdecimal() or cells[9].isdecimal()):
        return "conll2009"
    return "conllu" if cells[6].isdecimal() or cells[6] == dependencies.BLANK else None


def row_format(text: str) -> str | None:
    """The format that one line could belong to."""
    cells = columns.split_cells(text)
    if conll2012.DOCUMENT_MARK.match(text):
        return "conll2012"
    if bio.SEPARATOR in cells[1:] and cells[-1][:2] in ("O", "V", "B-", "I-"):
        return "bio"
    if len(cells) >= 8 and cells[1].isdecimal() and cells[2].isdecimal():
        return "propbank" if all(map(is_cell, cells[8:])) else "conll2012"
    if other_columns.is_brazilian_row(cells):
        return "propbank_br"
    if numbered := _numbered_format(text):
        return numbered
    leading = len(cells)
    while leading > 1 and is_cell(cells[leading - 1]):
        leading -= 1
    if leading == 1 and (len(cells) > 1 or cells[0] == columns.EMPTY):
        return "props"
    if leading == 2 or (leading == conll2005.WIDE_LEMMA_COLUMN + 1 and is_cell(cells[3])):
        return "conll2005"
    return "senna" if other_columns.is_senna_row(cells) else None


def rows_of(sample: Sequence[Line]) -> list[str]:
    """The lines that are neither blank nor comments."""
    texts = (line.text.strip() for line in sample)
    return [
        text
        for text in texts
        if text and (not text.startswith("#") or row_format(text) in ("conll2012", "bio"))
    ]


def column_format(sample: Sequence[Line]) -> tuple[str | None, float]:
    """The format that most lines fit, and their share. Of formats that tie, the first wins."""
    if any(_UP_HEADER.match(line.text) for line in sample[:1]):
        return "conllu", 1.0
    rows = rows_of(sample) or [line.text for line in sample if line.text.strip()]
    votes = Counter(filter(None, map(row_format, rows)))
    return next(((name, count / len(rows)) for name, count in votes.most_common(1)), (None, 0.0))


def detect(sample: Sequence[Line]) -> str:
    """The format of a file that is known to be a corpus. The sample's first line is not blank."""
    if JSON_START.match(sample[0].text.strip()):
        with sample[0].blamed():
            if (format := json_format(first_record(sample))) is None:
                raise SrlError(
                    'no frames here: expected "words" and "verbs", or "sentences" and "srl"'
                )
        return format
    if (format := column_format(sample)[0]) is None:
        raise sample[0].error(
            "cannot tell the format from this line's columns; name it with --from"
        )
    return format
