"""A number in figures or in English words, read whole or not at all.

text2num and number-parser read neither "3.1 bln" nor "half a million".
"""

import re
from collections.abc import Iterable
from decimal import Decimal

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
SMALL = {word: n for n, word in enumerate(_UNITS, 1)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
#: Each scale's power of ten.
_SCALES = {
    "hundred": 2,
    "thousand": 3,
    "lakh": 5,
    "million": 6,
    "crore": 7,
    "billion": 9,
    "trillion": 12,
}
_SHORT_SCALES = {"k": 3, "m": 6, "mn": 6, "mln": 6, "mil": 6, "mio": 6, "cr": 7, "b": 9, "bn": 9}
_SHORT_SCALES |= {"bln": 9, "bil": 9, "tn": 12, "trn": 12, "tln": 12}
_FRACTIONS = {
    "half a": "0.5",
    "a half": "0.5",
    "a quarter of a": "0.25",
    "a quarter": "0.25",
    "three quarters of a": "0.75",
}


def any_of(options: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(options, key=len, reverse=True)))


_GAP = "[ \u00a0\u202f\u2009]"
_SCALE = rf"(?i:(?:{any_of(_SCALES)})s?\b)"
_WORD = rf"(?i:(?:{any_of([*SMALL, *_SCALES])})\b)"
#: All that could belong to one number, whether or not it makes sense.
FIGURES = (
    rf"\d(?:[\d,.'’]*\d)?(?:{_GAP}\d{{3}}(?!\d))*(?:(?<={_GAP}\d{{3}})[.,]\d+)?"
    rf"(?:[ -]?(?:{_SCALE}|(?i:{any_of(_SHORT_SCALES)})\b))?(?: {_SCALE})?"
)
WORDS = (
    rf"(?i:(?:(?:{any_of(_FRACTIONS)}|a)[ -](?={_SCALE}))?{_WORD}"
    rf"(?:(?:,? and a half|,? and|,)?[ -]{_WORD})*)"
)
# Digits with one kind of separator for thousands, and the other for decimals.
_NOTATIONS = (
    (re.compile(r"(\d+|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?"), ",", "."),
    (re.compile(r"(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d\d?)?"), ".", ","),
    (re.compile(r"[1-9]\d{0,2}( \d{3})+(\.\d\d?)?"), " ", "."),
    (re.compile(r"[1-9]\d{0,2}( \d{3})+(,\d\d?)?"), " ", ","),
)


def _in_figures(text: str) -> Decimal | None:
    parts = re.fullmatch(r"(.*\d)[ -]?(.*)", re.sub(rf"{_GAP}|['’]", " ", text.lower()))
    assert parts is not None
    digits, scales = parts[1], parts[2].split()
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits) and not scales:
        return None  # "1.500" is one and a half, or fifteen hundred.
    power = sum(_SHORT_SCALES.get(scale) or _SCALES[scale.removesuffix("s")] for scale in scales)
    for notation, thousands, point in _NOTATIONS:
        if notation.fullmatch(digits):
            return Decimal(digits.replace(thousands, "").replace(point, ".")).scaleb(power)
    return None


def _in_words(text: str) -> Decimal | None:
    """Small numbers add up to a group, which a scale multiplies. Scales must fall as they go."""
    text = re.sub("[-,]", " ", text.lower())
    total = group = Decimal(0)
    if opening := re.match(rf"({any_of(_FRACTIONS)}|a) ", text):
        group, text = Decimal(_FRACTIONS.get(opening[1], 1)), text[opening.end() :]
    room, last_power, previous = 100, 99, ""
    for word in text.replace("and a half", "half").split():
        if word == "half":
            group += Decimal("0.5")
        elif word == "and":
            if previous not in _SCALES:  # "between two and three"
                return None
        elif word in SMALL:
            if SMALL[word] >= room:
                return None
            group, room = group + SMALL[word], 10 if word in _TENS else 0
        elif not group or _SCALES[word] >= last_power or (word == "hundred" and group >= 100):
            return None
        elif word == "hundred":
            group, room = group * 100, 100
        else:
            last_power = _SCALES[word]
            total, group, room = total + group.scaleb(last_power), Decimal(0), 100
        previous = word
    return total + group


def value_of(text: str) -> Decimal | None:
    """That of a match of `FIGURES` or of `WORDS`, if it is sure."""
    return _in_figures(text) if text[0].isdecimal() else _in_words(text)
