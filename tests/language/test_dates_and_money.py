from datetime import date

import pytest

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
        ("$5 to $7 million", {None}),
        ("twenty five dollars", {None}),
        ("40 pounds of flour", set()),
    ],
)
def test_a_sum_is_sure_or_empty(text, expected):
    assert sums(text) == expected
