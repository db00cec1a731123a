"""Names, descriptions, sums and dates, from text, with the default model."""

import pytest

import lsgn_srl


@pytest.fixture(scope="module")
def last():
    extractor = lsgn_srl.Extractor(only="verbs", date_column="day")

    def find(text, action, name):
        rows = extractor({"text": [text], "day": ["2021-03-03"]}).to_pylist()
        return [row[name] for row in rows if row["action"] == action][-1]

    return find


@pytest.mark.parametrize(
    ("before", "subject", "who"),
    [
        ("Senator Ada Okafor spoke on Monday.", "The senator", "Ada Okafor"),
        ("Nils Berg, the coach of the team, arrived.", "The coach", "Nils Berg"),
        ("Senator Ada Okafor met Senator Nils Berg.", "The senator", "senator"),
        ("Vice President Nils Berg arrived.", "The president", "president"),
        ("Judge Ada Okafor retired. A judge in Leeds took the case.", "The judge", "judge"),
        ('Orvik Shipping Ltd (the "Buyer") signed the lease.', "The Buyer", "Orvik Shipping"),
        ("Orvik Ltd sold the land to a firm.", "The firm", "firm"),
        ("Pieter van der Berg chairs the board.", "Van der Berg", "Pieter van der Berg"),
        ("Harold Finch III owns the farm.", "Finch", "Harold Finch III"),
        ("", "Jane Moss QC", "Jane Moss"),
        ("", "Kestrel Trading Pte. Ltd.", "Kestrel Trading"),
        ("", "Bertolini S.r.l.", "Bertolini"),
        ("", "Nordvik Energy (Norway) ASA", "Nordvik Energy"),
        ("", "Ada Okafor, not Nils Berg,", "Ada Okafor"),
        ("The tax angered many Americans.", "Americans", "Americans"),
    ],
)
def test_who(last, before, subject, who):
    assert last(f"{before} {subject} rejected the plan.", "reject", "who") == who


def test_i_is_whoever_has_the_turn(last):
    text = "Ada Okafor: What did you do?\n\nNils Berg: I left early. Then I called the police."
    assert last(text, "call", "who") == "Nils Berg"


def test_a_bare_month_takes_no_year_once_the_text_has_moved(last):
    assert last("The mill closed in September.", "close", "time_iso") == "2020-09"
    assert last("The war began in 1939. The mill closed in September.", "close", "time_iso") is None


@pytest.mark.parametrize(
    ("text", "action", "money"),
    [
        ("The town paid a fine of $300.", "pay", 300),
        ("The town won a $2 million grant.", "win", 2e6),
        ("The band played in a $9 million hall.", "play", None),
        ("Ida paid $20 on Monday and $30 on Friday.", "pay", None),
    ],
)
def test_a_sum_is_the_events_own(last, text, action, money):
    assert last(text, action, "money") == money
