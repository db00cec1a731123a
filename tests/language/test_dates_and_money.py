from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsgn_srl.language.english.dates import iso_time
from lsgn_srl.language.english.money import sums

WEDNESDAY = date(2021, 3, 3)
PAST, FUTURE = -1, 1


@pytest.mark.parametrize(
    ("text", "written", "direction", "expected"),
    [
        ("on 3 March 2021", None, 0, "2021-03-03"),
        ("March 3rd, 2021", None, 0, "2021-03-03"),
        ("in March 2021", None, 0, "2021-03"),
        ("in 1987", None, 0, "1987"),
        ("on Monday", WEDNESDAY, PAST, "2021-03-01"),
        ("on Monday", WEDNESDAY, FUTURE, "2021-03-08"),
        ("in November", WEDNESDAY, PAST, "2020-11"),
        ("yesterday", WEDNESDAY, PAST, "2021-03-02"),
        ("last year", 1990, PAST, "1989"),
        ("on Monday", None, PAST, None),
        ("on Monday", 1990, PAST, None),
        ("on Wednesday", WEDNESDAY, FUTURE, None),
        ("since 1987", None, PAST, None),
        ("on 30 February 2021", None, 0, None),
        ("at 12", WEDNESDAY, PAST, None),
    ],
)
def test_a_time_is_sure_or_empty(text, written, direction, expected):
    assert iso_time(text, written, direction) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for $5.6 million", {(5_600_000, "USD")}),
        ("a €40m loan", {(40_000_000, "EUR")}),
        ("3 boats for £1,200", {(1200, "GBP")}),
        ("two billion Canadian dollars", {(2e9, "CAD")}),
        ("CHF 80", {(80, "CHF")}),
        ("twenty five dollars", {(25, "USD")}),
        ("one and a half million euros", {(1.5e6, "EUR")}),
        ("US$ 3 bn", {(3e9, "USD")}),
        ("$8 million (Canadian)", {(8e6, "CAD")}),
        ("$2 million in Australian dollars", {(2e6, "AUD")}),
        ("$5 to $7 million", {None}),
        ("between $5 million and $7 million", {None}),
        ("five or six dollars", {None}),
        ("€1.500", {None}),
        ("$4 zillion", {None}),
        ("$12 a share", {None}),
        ("$3 million Mexican pesos", {(3e6, "MXN")}),
        ("$3 million Chilean pesos", {None}),
        ("40 pounds of flour", set()),
    ],
)
def test_a_sum_is_sure_or_empty(text, expected):
    assert {one.money for one in sums(text)} == expected


ONES = "_ one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
ONES = (ONES + "sixteen seventeen eighteen nineteen").split()
TENS = "_ _ twenty thirty forty fifty sixty seventy eighty ninety".split()


def spelt(number):
    for size, name in (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"):
        if number >= size:
            rest = number % size
            link = "" if not rest else " and " if rest < 100 else " "
            return f"{spelt(number // size)} {name}{link}{spelt(rest) if rest else ''}"
    return (
        ONES[number]
        if number < 20
        else TENS[number // 10] + (f"-{ONES[number % 10]}" if number % 10 else "")
    )


@given(st.integers(1, 10**11), st.sampled_from([("$", "dollars", "USD"), ("€", "euros", "EUR")]))
def test_each_spelling_of_a_known_sum(amount, currency):
    sign, name, code = currency
    grouped = [f"{amount:,}".replace(",", mark) for mark in (",", " ", "\u00a0", "'", "")]
    figures = [*grouped, f"{amount:,}.00", f"{amount:,}".replace(",", ".") + ",00"]
    for power, scale in (3, "k"), (6, " mln"), (6, " million"), (7, " crore"), (9, "bn"):
        figures.append(f"{Decimal(amount).scaleb(-power):f}{scale}")
    texts = [
        form
        for n in figures
        for form in (f"{sign}{n}", f"{code} {n}", f"{n} {name}", f"{n} {code}")
    ]
    for text in *texts, f"{spelt(amount)} {name}":
        assert [one.money for one in sums(f"They paid {text} for it.")] == [(amount, code)], text


@given(st.dates(date(1800, 1, 1), date(2099, 1, 1)), st.integers(2, 7))
def test_each_spelling_of_a_known_day(day, back):
    forms = "%d %B %Y|%B %d, %Y|%b. %d,%Y|%d-%b-%Y|%Y/%m/%d|%Y-%m-%d|%A, %d %B %Y".split("|")
    for form in forms:
        assert iso_time(f"on {day:{form}}", None, 0) == day.isoformat()
    is_sure = day.day > 12 or day.day == day.month
    for form in "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y":
        assert iso_time(f"on {day:{form}}", None, 0) == day.isoformat()[: 10 if is_sure else 4]
    for text in f"{back} days ago", f"{spelt(back)} days ago", f"last {day:%A}":
        assert iso_time(text, day + timedelta(back), PAST) == day.isoformat()
