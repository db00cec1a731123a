"""A sum of money in English text, where that is sure.

price-parser drops the "million" of "$5.6 million", and takes "3 boats for $20" for three dollars.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

_CODES = """USD EUR GBP JPY CNY INR CHF CAD AUD NZD HKD SGD SEK NOK DKK RUB BRL MXN ZAR KRW PLN
NGN""".split()
_SIGNS = {
    **{code: code for code in _CODES},
    **{"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD"},
    **{"HK$": "HKD", "S$": "SGD", "R$": "BRL", "$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"},
}
# "Pounds" can be a weight, and many countries have their pesos, francs, crowns and rupees.
_WORDS = {
    **{"canadian dollar": "CAD", "australian dollar": "AUD", "hong kong dollar": "HKD"},
    **{"new zealand dollar": "NZD", "singapore dollar": "SGD"},
    **{"us dollar": "USD", "u.s. dollar": "USD"},
    **{"dollar": "USD", "euro": "EUR", "pounds sterling": "GBP", "british pound": "GBP"},
    **{"yen": "JPY", "yuan": "CNY", "swiss franc": "CHF", "indian rupee": "INR", "rouble": "RUB"},
}
_SCALES = {"hundred": 2, "k": 3, "thousand": 3, "m": 6, "mn": 6, "mln": 6, "million": 6}
_SCALES |= {"b": 9, "bn": 9, "billion": 9, "tn": 12, "trillion": 12}
_SMALL = "one two three four five six seven eight nine ten eleven twelve".split()
_NUMBERS = {word: number for number, word in enumerate(_SMALL, 1)} | {"a": 1}
_NUMBERS |= zip(
    "twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True
)


def _any_of(options: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(options, key=len, reverse=True)))


_DIGITS = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d\d?|\.\d{3}(?= ?[mbt]))?(?![\d/]|[.,]\d)"
_SCALE = rf"(?:[ -]?(?P<scale>(?i:{_any_of(_SCALES)}))\b)?"
_SUMS = (
    re.compile(rf"(?<![\w$])(?P<unit>{_any_of(_SIGNS)}) ?(?P<number>{_DIGITS}){_SCALE}(?!\w)"),
    re.compile(
        rf"(?<![\w.,$/-])(?P<number>{_DIGITS}|(?i:{_any_of(_NUMBERS)})(?= )){_SCALE} ?"
        rf"(?P<unit>(?i:{_any_of(_WORDS)})|{_any_of(_CODES)}|€)s?(?![\w-])"
    ),
)
#: A quick test, which any text with a sum passes.
MAY_HAVE_A_SUM = re.compile(
    rf"[$€£₹]|dollar|euro|pound|yen|yuan|franc|rupee|rouble|{'|'.join(_CODES)}"
)
# A range, or part of a longer number.
_NUMBER_WORD = _any_of([word for word in ("half", "quarter", *_NUMBERS, *_SCALES) if len(word) > 2])
_NUMBER_BEFORE = re.compile(rf"(?i)(?:\d|\b(?:{_NUMBER_WORD}))(?: (?:to|and|or|of)| ?[-–])? ?$")
_NUMBER_AFTER = re.compile(r" ?(?:[-–]|to|or) ?[$€£₹]?\d| \d")


class Money(NamedTuple):
    amount: float
    #: Its ISO 4217 code.
    currency: str


def sums(text: str) -> set[Money | None]:
    """With ``None`` for one that is not sure, such as a range."""
    found: set[Money | None] = set()
    for match in (match for pattern in _SUMS for match in pattern.finditer(text)):
        if _NUMBER_BEFORE.search(text[: match.start()]) or _NUMBER_AFTER.match(text, match.end()):
            found.add(None)
            continue
        number, unit = match["number"].lower(), match["unit"]
        amount = Decimal(_NUMBERS.get(number) or number.replace(",", ""))
        amount *= 10 ** _SCALES.get((match["scale"] or "").lower(), 0)
        found.add(Money(float(amount), _SIGNS.get(unit) or _WORDS[unit.lower()]))
    return found
