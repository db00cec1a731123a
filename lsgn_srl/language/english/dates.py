"""An English expression of time as an ISO date, where that is sure.

dateparser takes 3 ms for one, and finds a day in "at 12" and in "two weeks".
"""

import re
from datetime import date, timedelta

from lsgn_srl.language.english.numbers import SMALL, any_of
from lsgn_srl.structures.dates import MONTHS, read_date

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|d)?", r"(?P<year>1\d{3}|20\d\d)"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_HOUR = r"(?:,? (?:morning|afternoon|evening|night|at .{1,15}))?"
# "Since", "by", "until" and "before" give a bound, and not the time itself.
_OPENING = (
    r"(?:(?:only|back|early|late|earlier|later|sometime) )?(?:(?:in|on|during) )?"
    r"(?:(?:early|late|mid)[ -])?"
)
_DATES = [
    re.compile(_OPENING + pattern + _HOUR)
    for pattern in (
        rf"(?:{_WEEKDAY},? )?(?:the )?{_DAY}(?: day)?(?: of)?[ -]{MONTH}(?:,?[ -]{_YEAR})?",
        rf"(?:{_WEEKDAY},? )?{MONTH}(?: the)? {_DAY}(?:(?: ?, ?| ){_YEAR})?",
        rf"{MONTH}(?: ?,| of)? {_YEAR}",
        rf"(?:the (?:year|spring of|summer of|autumn of|fall of) )?{_YEAR}",
    )
]
_IN_FIGURES = re.compile(
    rf"{_OPENING}(?P<date>\d\d?([-/.])\d\d?\2\d{{4}}|\d{{4}}([-/.])\d\d?\3\d\d?){_HOUR}"
)
# A year as a time, and not as a count or a sum.
_NAMED_YEAR = re.compile(r"(?<![\w$€£,.])(1[0-9]{3}|20\d\d)(?![\w%]|[.,]\d)")
_RELATIVE = re.compile(
    rf"{_OPENING}(?:(?P<day>yesterday|today|tonight|tomorrow|last night"
    r"|this (?:morning|afternoon|evening))"
    rf"|(?P<step>last|this|next) (?P<unit>year|month)|(?P<last>last )?{_WEEKDAY}|{MONTH}"
    rf"|(?P<count>\d\d?|a|{any_of(SMALL)}) days? ago){_HOUR}"
)
_DAYS_AWAY = {"yesterday": -1, "last night": -1, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}


def _month(name: str) -> int:
    return int(name) if name.isdecimal() else MONTHS.index(name[:3]) + 1


def _year_of(month: int, day: int, today: date, direction: int) -> int:
    """That of the nearest such day before today, or after it."""
    here, there = (today.month, today.day), (month, day or today.day)
    return today.year + direction * (there > here if direction < 0 else there < here)


def _relative(match: re.Match[str], today: date, direction: int) -> str | None:
    if match["day"]:
        return (today + timedelta(_DAYS_AWAY.get(match["day"], 0))).isoformat()
    if match["unit"] == "year":
        return f"{today.year + _STEPS[match['step']]:04}"
    if match["unit"]:
        year, month = divmod(12 * today.year + today.month - 1 + _STEPS[match["step"]], 12)
        return f"{year:04}-{month + 1:02}"
    if count := match["count"]:
        return (
            today - timedelta(int(count) if count.isdecimal() else SMALL.get(count, 1))
        ).isoformat()
    if match["last"]:
        back = (today.weekday() - _WEEKDAYS.index(match["weekday"])) % 7 or 7
        # On a Saturday, "last Friday" is one day back or eight.
        return (today - timedelta(back)).isoformat() if back > 1 else None
    if not direction:
        return None
    if match["month"]:
        month = _month(match["month"])
        return f"{_year_of(month, 0, today, direction):04}-{month:02}"
    days = direction * (_WEEKDAYS.index(match["weekday"]) - today.weekday()) % 7
    # Written on a Monday, "will meet on Monday" can be today or in a week.
    return (today + timedelta(direction * days)).isoformat() if days or direction < 0 else None


def years_in(text: str) -> list[int]:
    return [*map(int, _NAMED_YEAR.findall(text))]


def iso_time(text: str, written: date | int | None, direction: int) -> str | None:
    """``written`` is the document's day, or just its year.

    ``direction`` is -1 for an event in the past, 1 for one to come, and otherwise 0.
    """
    text, today = " ".join(text.lower().split()), written if isinstance(written, date) else None
    if figures := _IN_FIGURES.fullmatch(text):
        read = read_date(figures["date"])  # Of 03/04/2021 it gives the year alone.
        return None if read is None else str(read)
    try:
        if match := next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None):
            found = match.groupdict()
            month, day = _month(found.get("month") or "0"), int(found.get("day") or 0)
            if not (found["year"] or (today and direction)):
                return None
            year = int(found["year"] or _year_of(month, day, today or date.min, direction))
            named, weekday = date(year, month or 1, day or 1), found.get("weekday")
            if weekday and not found["year"] and _WEEKDAYS[named.weekday()] != weekday:
                return None  # Then it is another year's.
            return named.isoformat()[: 10 if day else 7 if month else 4]
        if written and (match := _RELATIVE.fullmatch(text)):
            if isinstance(written, date):
                return _relative(match, written, direction)
            return f"{written + _STEPS[match['step']]:04}" if match["unit"] == "year" else None
    except (ValueError, OverflowError):  # There is no such day.
        pass
    return None
