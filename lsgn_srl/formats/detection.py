"""Telling a file's format from its first line that is not blank."""

import re

from lsgn_srl.errors import SrlError
from lsgn_srl.files import Line
from lsgn_srl.formats import bio, columns, conll2005, conll2012
from lsgn_srl.formats.json_values import load_object
from lsgn_srl.structures.brackets import is_cell

# An object, or the start of an array of them, which is then refused as such.
JSON_START = re.compile(r'(\[\s*)?\{\s*"|\[\s*\{?$')


def detect(line: Line) -> str:
    text = line.text.strip()
    cells = columns.split_cells(text)
    if conll2012.DOCUMENT_MARK.match(text):
        return "conll2012"
    if JSON_START.match(text):
        with line.blamed():
            return _detect_json(text)
    if bio.SEPARATOR in cells[1:] and cells[-1][:2] in ("O", "V", "B-", "I-"):
        return "bio"
    if len(cells) >= 8 and cells[1].isdecimal() and cells[2].isdecimal():
        return "propbank" if all(map(is_cell, cells[8:])) else "conll2012"
    leading = len(cells)
    while leading > 1 and is_cell(cells[leading - 1]):
        leading -= 1
    if leading == 1 and (len(cells) > 1 or cells[0] == columns.EMPTY):
        return "props"
    if leading == 2 or (leading == conll2005.WIDE_LEMMA_COLUMN + 1 and is_cell(cells[3])):
        return "conll2005"
    raise line.error("cannot tell the format from this line's columns; name it with --from")


def _detect_json(text: str) -> str:
    record = load_object(text)
    if "srl" in record or "predicted_srl" in record:
        return "jsonlines"
    if record.keys() & {"words", "sentences", "error"}:
        return "json"
    raise SrlError('no frames here: expected "words" and "verbs", or "sentences" and "srl"')
