"""Telling whether the input of `label` is requests, a corpus or prose."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, pairwise

from lsgn_srl.formats import columns, detection
from lsgn_srl.formats.json_values import first_record
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.structures.brackets import is_cell

# An object as people mistype it, with single quotes or bare keys. "{Draft} Lena left." is none.
_MISTYPED_OBJECT = re.compile(r"""\{\s*('\w+'\s*:|\w+\s*:.*\}$|\}$)""")
_TAG = re.compile(r"[_O-]|[BIES]-\S+|\S*\*\S*")
_FEWEST_ROWS = 3
# Prose that was wrapped has lines of about this length that stop in mid-sentence.
_WRAPPED = range(40, 121)


def _json_kind(sample: Sequence[Line]) -> str:
    with suppress(SrlError):
        record = first_record(sample)
        format = detection.json_format(record)
        # A request's own keys win: a "text" with "spans" is a request with more on it.
        if format and (format == "jsonlines" or not record.keys() & {"sentence", "tokens", "text"}):
            return format
    return "requests"


def _corpus_format(sample: Sequence[Line]) -> str | None:
    """Prose can look like one row of a corpus, but not like most rows and their marks too."""
    format, share = detection.column_format(sample)
    rows = [columns.split_cells(row) for row in detection.rows_of(sample)]
    has_brackets = any(is_cell(cell) and "(" in cell for row in rows for cell in row)
    if format in ("propbank", "conll2012"):
        is_marked = has_brackets or [row[2:3] for row in rows[:2]] == [["0"], ["1"]]
    elif format in ("props", "conll2005"):
        is_marked = has_brackets or len(rows) >= _FEWEST_ROWS and all(r[-1] == "-" for r in rows)
    else:
        is_marked = True
    return format if share > 0.5 and is_marked else None


def _is_unknown_columns(sample: Sequence[Line]) -> bool:
    """One token a line: a sentence's rows have as many cells, set off by tabs or ending in tags."""
    widths = []
    for is_blank, group in groupby(sample, lambda line: not line.text.strip()):
        rows = [] if is_blank else detection.rows_of(list(group))
        for row in rows:
            cells = columns.split_cells(row)
            if len(cells) < 2 or not ("\t" in row or "  " in row or _TAG.fullmatch(cells[-1])):
                return False
        if len({len(columns.split_cells(row)) for row in rows}) > 1:
            return False
        widths.append(len(rows))
    return max(widths, default=0) >= _FEWEST_ROWS


def kind_of(path: str, sample: Sequence[Line]) -> str:
    """``requests``, ``text`` or a corpus format. The sample's first line is not blank."""
    texts = [line.text.strip() for line in sample if line.text.strip()]
    objects = [bool(detection.JSON_START.match(t) or _MISTYPED_OBJECT.match(t)) for t in texts]
    is_named_json = files.suffix_of(path) in (".jsonl", ".json", ".ndjson")
    if is_named_json or any(objects[:1]) or 2 * sum(objects) > len(objects):
        return _json_kind(sample)
    if format := _corpus_format(sample):
        return format
    if _is_unknown_columns(sample):
        raise sample[0].error(
            "this looks like one token a line, in a format that is not known; "
            "name a format with --from, or say --from text if it is prose"
        )
    return "text"


def _looks_like_a_table(path: str, texts: Sequence[str]) -> bool:
    if files.suffix_of(path) in (".csv", ".tsv"):
        return True
    for delimiter in ",;\t":
        with suppress(csv.Error):
            rows = list(csv.reader(filter(None, texts), delimiter=delimiter))[:20]
            is_even = len(rows) >= _FEWEST_ROWS and len({*map(len, rows)}) == 1 < len(rows[0])
            if is_even and all(len(name.split()) <= 2 for name in rows[0]):
                return True
    return False


def advice_on_text(path: str, sample: Sequence[Line]) -> str | None:
    """Plain text is read line by line. This says when that is probably not what is wanted."""
    texts = [line.text.strip() for line in sample]
    if _looks_like_a_table(path, texts):
        return "this looks like a table, and is read as prose; lsgn-srl extract reads one column"
    broken = sum(
        len(one) in _WRAPPED and one[-1] not in '.!?"”' and two[:1].islower()
        for one, two in pairwise(texts)
    )
    if broken and 4 * broken >= sum(map(bool, texts)):
        return "the lines look wrapped, and each is labelled alone; --from document joins them"
    return None
