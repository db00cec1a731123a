"""Columns, sums, the wider `--of`, and the spellings of one actor."""

import pandas
import pytest

import lsgn_srl
from lsgn_srl.extraction.entities.spellings import Spelling, Spellings
from tests.extraction.queries import saved
from tests.support import json_lines

EVENTS = list(saved.random_events(300))
PLAIN = "id,who,action,whom,whom_else,what,stance,according_to,time,location,sentence"


def test_money_is_added_up_in_each_currency_for_what_happened(cli, tmp_path):
    path = saved.written(EVENTS, tmp_path / "a.csv")
    rows = json_lines(cli("count", path, "--of", "action", "--sum", "money", "--to", "jsonl").out)
    assert list(rows[0]) == ["action", "currency", "count", "not_happened", "money", "per_thousand"]
    table = pandas.DataFrame(EVENTS)
    real = table[table.stance.isna() | (table.stance == "happened")]
    expected = real.groupby(["action", "currency"]).money.sum().to_dict()
    assert {(r["action"], r["currency"]): r["money"] for r in rows if r["money"]} == expected


def test_a_list_counts_for_each_in_every_column_that_can_be_counted(tmp_path):
    by, of = ["party", "date:decade"], ["whom_else", "what", "according_to"]
    found = lsgn_srl.count(saved.written(EVENTS, tmp_path / "a.csv"), by=by, of=of)
    expected = saved.counts_by_pandas(EVENTS, [], False, by, of)
    assert [[c or "" for c in [*row.values()][:5]] + [row["count"]] for row in found] == [
        line[:6] for line in expected
    ]


def test_a_clause_with_two_objects_names_its_verb_for_each():
    rows = lsgn_srl.Extractor().from_texts(["The board promised to hire Lena and Omar."])
    assert next(rows)["what"] == "hire Lena; hire Omar"


@pytest.mark.parametrize("output", ["a.csv", "a.sqlite", "parts"])
def test_chosen_columns_can_be_written_again_found_and_counted(output, cli, refusal, tmp_path):
    (tmp_path / "in.csv").write_text("text,Party\nLena did not sell the boat.,red\n")
    command = ["extract", tmp_path / "in.csv", "--keep-all", "-o", tmp_path / output, "--columns"]
    for _ in range(2):
        cli(*command, "party, plain")
    assert (
        cli("find", tmp_path / output, "--columns", "Party,who").out == "Party,who\r\nred,Lena\r\n"
    )
    [row] = lsgn_srl.count(tmp_path / output)
    assert (row["who"], row["count"], row["not_happened"]) == ("Lena", 0, 1)
    assert "no column 'whoo'" in refusal(*command, "whoo")
    if output == "parts":
        assert "other settings" in refusal(*command, "who")


def test_columns_from_python(tmp_path):
    extractor = lsgn_srl.Extractor(columns="plain")
    [row] = extractor.from_texts(["Lena sold the boat."])
    assert ",".join(row) == ",".join(extractor.columns) == PLAIN
    assert extractor({"text": ["Lena sold the boat."]}).column_names == extractor.columns
    found = lsgn_srl.find(saved.written(EVENTS, tmp_path / "a.csv"), columns=["stance", "who"])
    assert list(next(found)) == ["stance", "who"]


def joined(*names, share_a_document=True):
    kinds = {"p": "person", "o": "organisation", "l": "place", "?": None}
    spellings = [Spelling(name[2:], kinds[name[0]], 1) for name in names]
    groups = Spellings(spellings).groups(lambda *_: share_a_document)
    return [{one.text for one in group} for group in groups]


@pytest.mark.parametrize(
    "names",
    [
        ["p Trump", "p Donald Trump", "p Donald J. Trump", "p D. Trump"],
        ["o EU", "o European Union", "o E.U."],
        ["p Lopez", "p María López"],
    ],
)
def test_spellings_of_one_actor_are_joined(names):
    assert joined(*names) == [{name[2:] for name in names}]


@pytest.mark.parametrize(
    "names",
    [
        ["p Clinton", "p Bill Clinton", "p Hillary Clinton"],
        ["p George Bush", "p George W. Bush", "p George H. W. Bush"],
        ["p Donald Trump", "p Donald Trump Jr."],
        ["l Washington", "p George Washington"],
        ["? Ford", "p Gerald Ford"],
        ["o Bank", "o World Bank"],
        ["o ABC", "o American Broadcasting Company", "o Australian Broadcasting Corporation"],
    ],
)
def test_actors_who_could_differ_stay_apart(names):
    assert joined(*names) == []


def test_an_acronym_needs_a_document_that_also_has_its_name():
    assert joined("o AP", "o Australian Parliament", share_a_document=False) == []


def test_a_proposal_joins_the_rows_that_a_filter_says_it_leaves_out(cli, tmp_path):
    names = ["Donald Trump"] * 3 + ["Trump", "Trump; Clinton", "Bill Clinton", "Hillary Clinton"]
    blank = dict.fromkeys(saved.NAMING) | {"who_kind": "person", "action": "trump"}
    path = saved.written([EVENTS[0] | blank | {"who": name} for name in names], tmp_path / "a.csv")
    assert "with 'Trump' (2)" in cli("find", path, "--where", "who=Donald Trump").err
    assert "with 'Clinton' (1)" in cli("count", path, "--where", "actor=Bill Clinton").err
    cli("aliases", path, "-o", tmp_path / "aliases.csv")
    assert pandas.read_csv(tmp_path / "aliases.csv").values.tolist() == [
        ["Donald Trump", "Donald Trump", "actors", 3],
        ["Trump", "Donald Trump", "actors", 2],
    ]
    options = "--where", "who=Donald Trump", "--aliases", tmp_path / "aliases.csv", "--to", "jsonl"
    found = cli("find", path, *options)
    assert [row["action"] for row in json_lines(found.out)] == ["trump"] * 5 and not found.err


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("eu", "European Union"),
        ("european union", "EU"),
        ("O’Neil", "Zoë O'Neil"),
        ("J. Roth", "Roth"),
    ],
)
def test_a_filter_knows_acronyms_and_initials(name, other, cli, tmp_path):
    names = ["EU", "European Union", "O'Neil", "Zoë O'Neil", "J. Roth", "Roth"]
    events = [EVENTS[0] | dict.fromkeys(saved.NAMING) | {"who": name} for name in names]
    messages = cli("find", saved.written(events, tmp_path / "a.csv"), "--where", f"who={name}").err
    assert f"with {other!r} (1);" in messages
