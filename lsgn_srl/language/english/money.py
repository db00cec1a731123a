"""The sums of money in English text. Each is read whole, or marked as not sure.

price-parser drops the "million" of "$5.6 million", and takes "3 boats for $20" for three dollars.
Babel has the currencies' codes, but would add 30 MB to the light install.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lsgn_srl.language.english.numbers import FIGURES, SMALL, WORDS, any_of, value_of
from lsgn_srl.language.rules import words

# ISO 4217, less the codes that are also common words or abbreviations, such as ALL, TOP and AMD.
_CODES = """AED AFN AOA ARS AUD AZN BDT BGN BHD BRL BWP BYN CAD CDF CHF CLP CNY COP CRC CZK DKK DZD
EGP ETB EUR FJD GBP GHS GTQ HKD HNL HRK HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KHR KRW KWD KZT
LAK LBP LKR LYD MMK MNT MUR MWK MXN MYR MZN NAD NGN NOK NPR NZD OMR PGK PKR PLN PYG QAR RON RSD RUB
RWF SAR SDG SEK SGD SYP THB TND TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND XAF XOF YER ZAR ZMW
""".split()
_DOLLARS = {
    "USD": "US U.S. American",
    "CAD": "C CA Can CAN CDN Cdn Canadian",
    "AUD": "A AU AUS Australian",
    "NZD": "NZ New_Zealand",
    "HKD": "HK Hong_Kong",
    "SGD": "S SG Singapore",
    "TWD": "NT Taiwan",
}
_DOLLAR_OF = {n.replace("_", " "): code for code, names in _DOLLARS.items() for n in names.split()}
_SIGNS = {
    **{code: code for code in _CODES},
    **{
        f"{name}{gap}$": code
        for name, code in _DOLLAR_OF.items()
        for gap in ("", " ")
        if len(name) > len(gap)
    },
    **{f"{code}{gap}$": code for code in _DOLLARS for gap in ("", " ")},
    **{f"${name}": code for name, code in _DOLLAR_OF.items() if name.isupper()},
    **{"R$": "BRL", "$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "₦": "NGN", "₩": "KRW"},
    **{"₱": "PHP", "₽": "RUB", "₪": "ILS", "₫": "VND", "₴": "UAH", "₺": "TRY", "RMB": "CNY"},
}
# "Pounds" can be a weight, and many countries have their pesos, francs, crowns and rupees.
_NAMES = {
    **{f"{name.lower()} dollar": code for name, code in _DOLLAR_OF.items() if len(name) > 1},
    **{"dollar": "USD", "euro": "EUR", "pounds sterling": "GBP", "british pound": "GBP"},
    **{"yen": "JPY", "japanese yen": "JPY", "yuan": "CNY", "renminbi": "CNY", "baht": "THB"},
    **{"swiss franc": "CHF", "indian rupee": "INR", "rouble": "RUB", "ruble": "RUB"},
    **{"naira": "NGN", "rand": "ZAR", "ringgit": "MYR", "zloty": "PLN", "mexican peso": "MXN"},
}
_NUMBER = rf"(?P<number>{FIGURES}|{WORDS})"
_UNIT = rf"(?P<unit>(?i:{any_of(_NAMES)})s?|{any_of(_CODES)}|[€£$](?! ?\d))(?!\w)"
_SUM = re.compile(
    rf"(?<![\w$])(?P<sign>{any_of(_SIGNS)}) ?(?P<figures>{FIGURES})"
    rf"|(?<![\w.,$/'’]){_NUMBER}[ -]?{_UNIT}"
)
# A quick test, which any text with a sum passes.
_MAY_HAVE_A_SUM = re.compile(
    rf"[$€£₹₦₩₱₽₪₫₴₺]|[A-Z]{{3}}|(?i:{any_of({name.split()[-1] for name in _NAMES})})"
)
# What can follow a sum and say which dollars are meant: "CAD", "(Canadian)", "in Canadian dollars".
_LAND = rf"(?P<land>{any_of(name for name in _DOLLAR_OF if len(name) > 1)})(?=[).,;]|$)"
_WHICH = re.compile(rf"(?: in | \(| )(?:{_UNIT}|{_LAND})(?:\)|(?! ?[$€£]? ?\d))")
_CENTS = re.compile(rf",? (?:and )?{_NUMBER} cents?\b")
_NUMBER_WORD = any_of(
    [*SMALL, *"half quarter hundred thousand million billion several few".split()]
)
_UNSURE_BEFORE = re.compile(
    rf"(?i)(?:\d[kmb]?n?|\b(?:{_NUMBER_WORD})s?)(?: (?:to|or|of|point)| ?[-–—/])? ?$"  # A range.
    r"|\bbetween(?: .{1,24} and)? ?$|[-−]$"
)
_MEASURES = "share|barrel|gallon|ton|tonne|ounce|pound|acre|head|person|piece|ticket"
_UNSURE_AFTER = re.compile(
    r"(?i)[\w/½¼¾]| \d"  # The rest of a longer number.
    rf"| ?(?:[-–—]|to|or) ?\S{{0,3}}\d| (?:to|or) (?:{_NUMBER_WORD})\b"  # A range.
    r"| ?(?:\w*illions?|mm|mrd|grand|mill)\b"  # An unknown scale.
    rf"| (?:per|each|apiece)\b|[ -]an?[ -](?:{_MEASURES}|hour|day|night|week|month|year)\b"
    r"| (?:in )?(?:[a-z]+ ){0,2}(?:pesos|dollars)\b"  # Another currency with that sign.
)
#: Nouns whose sum is the payment itself: "a fine of $500", "with a $500 fine".
PAYMENTS = words(
    "amount bail bid bill bonus bribe budget charge contract cost damages deal debt deficit "
    "donation fee fees fine fines fund grant investment loan loss package payment penalty price "
    "prize profit ransom revenue revenues reward salary sales settlement sum surplus total value"
)
_INTRODUCING = PAYMENTS | words(
    "a about additional almost an another approximately around as at by equivalent estimated extra "
    "for from full further in its just least less more much nearly net of on only over record "
    "roughly some than that the their this to under up with worth"
)


class Money(NamedTuple):
    amount: float
    #: Its ISO 4217 code.
    currency: str


class Sum(NamedTuple):
    """Its characters. ``money`` is ``None`` where it is not sure, as in a range."""

    start: int
    end: int
    money: Money | None


def only_introduces(opening: Sequence[str]) -> bool:
    """Whether these words, in lower case, leave the sum after them as what their phrase names."""
    return _INTRODUCING.issuperset(opening)


def _code(unit: str) -> str:
    return _SIGNS.get(unit) or _NAMES.get(unit.lower()) or _NAMES[unit.lower()[:-1]]


def _read(text: str, match: re.Match[str]) -> Sum:
    unit, end = match["sign"] or match["unit"], match.end()
    amount, currency = value_of(match["figures"] or match["number"]), _code(unit)
    if which := _WHICH.match(text, end):
        named, end = (
            _code(which["unit"]) if which["unit"] else _DOLLAR_OF[which["land"]],
            which.end(),
        )
        is_bare_dollar = unit.lower() in ("$", "dollar", "dollars") and named not in ("EUR", "GBP")
        if is_bare_dollar:
            currency = named
        elif named != currency and (which["unit"] or "").lower() != "dollars":
            amount = None
    if cents := _CENTS.match(text, end):
        small, end = value_of(cents["number"]), cents.end()
        amount = amount + small / 100 if amount and small and small < 100 else None
    before = text[max(0, match.start() - 40) : match.start()]
    if amount is None or _UNSURE_BEFORE.search(before) or _UNSURE_AFTER.match(text, end):
        return Sum(match.start(), end, None)
    return Sum(match.start(), end, Money(float(amount), currency))


def sums(text: str) -> list[Sum]:
    if not _MAY_HAVE_A_SUM.search(text):
        return []
    return [_read(text, match) for match in _SUM.finditer(text)]
