"""A number as a spreadsheet saves it, read only where it is sure."""

import re
from collections.abc import Iterable

_NUMBER = re.compile(
    r"(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3} )? ?(?P<digits>\d[\d.,]*|\.\d+)(?P<exponent>[eE][-+]?\d+)?"
    r" ?(?:[$€£¥₹]| [A-Z]{3})?"
)
_GROUPING_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3})")
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}")


def _shown_mark(digits: str) -> str | None:
    """The decimal mark that the digits prove. In 1,500 they prove none."""
    if not (marks := re.findall("[.,]", digits)):
        return None
    if marks.count(marks[-1]) > 1:
        return ".,".replace(marks[-1], "")
    whole, _, part = digits.rpartition(marks[-1])
    may_be_grouped = len(marks) == 1 and len(part) == 3 and 0 < len(whole) < 4 and whole[0] != "0"
    return None if may_be_grouped else marks[-1]


def _matched(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(_GROUPING_SPACE.sub("", " ".join(text.split())).lstrip("+-−"))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """That which these cells prove, if they agree."""
    marks = {_shown_mark(match["digits"]) for match in filter(None, map(_matched, cells))} - {None}
    return marks.pop() if len(marks) == 1 else None


def read_number(text: str, usual_mark: str | None) -> float | None:
    """``usual_mark`` decides what the text leaves open, but 250.000 is not how 250 is written."""
    if (match := _matched(text)) is None:
        return None
    digits, mark = match["digits"], _shown_mark(match["digits"])
    if mark is None and match["exponent"]:
        mark = "," if "," in digits else "."
    if mark is None and not digits.isdecimal():
        if usual_mark is None or (usual_mark in digits and digits.endswith("0")):
            return None
        mark = usual_mark
    whole, _, part = digits.partition(mark or ".")
    if not _GROUPED.fullmatch(whole or "0") or not (part or "0").isdecimal():
        return None
    value = float(f"{re.sub('[.,]', '', whole)}.{part}0{match['exponent'] or ''}")
    return -value if text.strip()[0] in "-−" else value
