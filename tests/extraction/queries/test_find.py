"""`find` and its filters."""

import sqlite3

import pandas
import pytest

import lsgn_srl
from tests.extraction.queries import saved
from tests.support import json_lines

EVENTS = list(saved.random_events(300))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return saved.written(EVENTS, tmp_path_factory.mktemp("saved") / "events.parquet")


def ids(table, *where, **settings):
    return [row["event_id"] for row in lsgn_srl.find(table, where=where, **settings)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl", "sqlite"])
def test_rows_come_back_whole_from_every_format(suffix, tmp_path):
    path = saved.written(EVENTS, tmp_path / f"a.{suffix}")
    assert list(lsgn_srl.find(path, where="party=RED")) == [
        e for e in EVENTS if "red" in (e["party"] or "").lower()
    ]


@pytest.mark.parametrize(
    ("where", "holds"),
    [
        ("page>=8", lambda e: e["page"] >= 8),
        ("page<2", lambda e: e["page"] < 2),
        ("date>1989", lambda e: (e["date"] or "") > "1990"),
        ("date<=1990", lambda e: "0" < (e["date"] or "") < "1991"),
        ("date>=1990-01-02", lambda e: e["date"] == "2004-06-15"),
        ("date:decade=1980", lambda e: e["date"] == "1989-12-31"),
        ("who=lena", lambda e: e["who"] in ("Lena", "Lena; crew", "Crew; José; Lena")),
        ("who=", lambda e: e["who"] is None),
        ("who~%", lambda e: e["who"] == "100%"),
        (f"{saved.ODD_COLUMN}=_", lambda e: e[saved.ODD_COLUMN] == "_"),
    ],
)
def test_one_filter(table, where, holds):
    assert ids(table, where) == [event["event_id"] for event in EVENTS if holds(event)] != []


@pytest.mark.parametrize("where", ["speaker=Ida", "who", "page>many"])
def test_a_filter_that_cannot_be_read_lists_the_columns(table, refusal, where):
    message = refusal("find", table, "--where", where)
    assert where in message and "according_to" in message and "party" in message


def test_a_value_or_an_alias_that_matches_nothing_gets_near_spellings(table, cli, tmp_path):
    (tmp_path / "a.csv").write_bytes("alias,name\nredcue,cut\nJosé,Pepe\n".encode("cp1252"))
    options = ["--aliases", tmp_path / "a.csv", "--encoding", "cp1252", "--to", "jsonl"]
    _, out, messages = cli("find", table, "--where", "who=Congres,Pepe", *options)
    assert "no row has 'Congres'; near it are 'Congress'" in messages.replace("'con", "'Con")
    assert "'redcue' matches nothing; near it are 'reduce'" in messages
    assert len(json_lines(out)) == sum(
        event["who"] in ("José", "Jose", "Crew; José; Lena") for event in EVENTS
    )


def test_aliases_rename_before_the_filters(table):
    aliases = {"reduce": "cut", "LOWER": "cut", "crew": "Lena"}
    rows = list(lsgn_srl.find(table, where=["action=cut", "whom=Lena"], aliases=aliases))
    assert {(row["action"], row["whom"]) for row in rows} == {
        ("cut", "Lena"),
        ("cut", "Lena; José"),
    }
    assert [row["event_id"] for row in rows] == ids(table, "action=cut,reduce,lower", "whom=Lena")


def test_it_writes_sqlite_that_others_can_read(table, cli, tmp_path):
    cli("find", table, "--actions-only", "-o", tmp_path / "a.sqlite")
    found = pandas.read_sql("SELECT * FROM events", sqlite3.connect(tmp_path / "a.sqlite"))
    assert list(found.event_id) == saved.by_pandas(EVENTS, [], actions_only=True)
