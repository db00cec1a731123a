"""A date as people write it in a cell or a header, read only as far as it is sure."""

import datetime
import re
from typing import NamedTuple

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_YEAR, _NAME = r"(?P<year>[12]\d{3})", rf"(?P<name>{'|'.join(MONTHS)})[a-z]*\.?"
_WEEKDAY, _DAY = r"(?:[a-z]+\.?,? )?", r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_WRITTEN = [
    re.compile(pattern + r"(?:$|[ ,t])")
    for pattern in (
        rf"{_YEAR}(?:\.0|[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?)?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{_YEAR}",
        rf"{_WEEKDAY}{_DAY}[ -]{_NAME},?[ -]{_YEAR}",
        rf"{_WEEKDAY}{_NAME},?[ -](?:{_DAY},? )?{_YEAR}",
    )
]


class WrittenDate(NamedTuple):
    year: int
    month: int | None = None
    day: int | None = None
    #: For a date such as 31/1/2024 or 1/31/2024, which shows its own order.
    is_day_first: bool | None = None

    def __str__(self) -> str:
        return "-".join(f"{part:02}" for part in self[:3] if part)


def read_date(text: str, is_day_first: bool | None = None) -> WrittenDate | None:
    """Of 03/04/2021 only the year is sure, unless the order is given."""
    cleaned = " ".join(text.lower().split())
    if (
        match := next(filter(None, (pattern.match(cleaned) for pattern in _WRITTEN)), None)
    ) is None:
        return None
    parts = match.groupdict()
    year, month, day, first, second = (
        int(parts.get(name) or 0) for name in ("year", "month", "day", "first", "second")
    )
    shown = None
    if parts.get("name"):
        month = MONTHS.index(parts["name"]) + 1
    elif first:
        shown = True if first > 12 else False if second > 12 else None
        if (order := is_day_first if shown is None else shown) is not None or first == second:
            day, month = (first, second) if order else (second, first)
    try:
        datetime.date(year, month or 1, day or 1)
    except ValueError:
        return None
    return WrittenDate(year, month or None, day or None, shown)


def day_or_year(value: object) -> datetime.date | int | None:
    if (found := None if value is None else read_date(str(value))) is None:
        return None
    return (
        datetime.date(found.year, found.month, found.day)
        if found.month and found.day
        else found.year
    )
