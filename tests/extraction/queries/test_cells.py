"""A cell is read rightly or refused, and each event is counted once."""

import shutil
import unicodedata
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsgn_srl
from lsgn_srl import SrlError
from lsgn_srl.extraction.entities.aliases import fold
from lsgn_srl.extraction.events.writers import TableWriter
from lsgn_srl.extraction.queries.numbers import read_number
from lsgn_srl.extraction.queries.tables import opened
from lsgn_srl.io.errors import SrlWarning
from tests.extraction.documents import making
from tests.extraction.queries import saved
from tests.support import EXPORT, ROOT

PLAIN = dict.fromkeys(["who", "action", "whom", "stance"], str)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(name="e.csv", **columns):
    """One event for each cell of the columns."""
    event = {"who": "Ida", "action": "pay", "whom": "Omar", "stance": "happened"}
    cells = zip(*columns.values(), strict=True)
    rows = [event | dict(zip(columns, own, strict=True)) for own in cells]
    kinds = {name: type(cells[0]) for name, cells in columns.items()}
    TableWriter(PLAIN | kinds, name.split(".")[1]).write(rows, name)
    return name


def found(path, column, *where):
    return [row[column] for row in lsgn_srl.find(path, where=where)]


@given(
    st.integers(-(10**12), 10**12),
    st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]),
    st.sampled_from([0, 2]),
    st.booleans(),
)
def test_a_number_in_any_style_is_right_or_refused(cents, marks, places, knows_the_mark):
    value = round(cents / 100, places)
    text = f"{value:,.{places}f}".translate(str.maketrans(",.", marks))
    number = read_number(text, marks[1] if knows_the_mark else None)
    assert number == value or (number is None and not knows_the_mark and not places)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("250,000", 250_000),
        ("1,500.00", 1500),
        ("$1,500.00", 1500),
        ("1.125", 1.125),
        ("1.500E+03", 1500),
        ("NA", None),
    ],
)
def test_money_that_was_saved_again(cell, value):
    assert found(table(score=["0.98"], money=[cell]), "money") == [value]


@pytest.mark.parametrize("cell", ["250.000", "a lot", "1,5,0"])
def test_money_that_is_not_sure(cell):
    with pytest.raises(SrlError, match="e.csv:2: money is"):
        found(table(score=["0.98"], money=[cell]), "money")


def test_comparisons():
    assert found(table(price=["1234,5", "9,5", ""]), "price", "price>=10") == ["1234,5"]
    dates = ["04.03.2021", "31.12.2020"]
    assert found(table(date=dates), "date", "date>=2021-01") == dates[:1]
    assert found(table(price=["12", "n/a"]), "price", "price>=10", "price!=n/a") == ["12"]
    with pytest.warns(SrlWarning, match="1 row.* only 2021"):
        assert found(table(date=["2021", "2021-06-01"]), "date", "date>=2021-03") == ["2021-06-01"]


@pytest.mark.parametrize(
    ("cell", "where"),
    [
        ("3/4/2021", "date>=2021-04"),
        ("44259", "date>=2021-01"),
        ("44259", "date<2030"),
        ("2021-03-04", "date>=2021-13"),
        ("2021-03-04", "who>5"),
    ],
)
def test_what_cannot_be_compared_is_refused(cell, where):
    with pytest.raises(SrlError, match="the filter"):
        found(table(date=[cell]), "date", where)


def test_an_edited_stance_and_a_header_in_capitals():
    path = Path(table(stance=["Happened."], negated=[True], happened=[0.01]))
    [expected] = lsgn_srl.count(path)
    header, _, rest = path.read_text().partition("\n")
    path.write_text(f"{header.upper()}\n{rest}")
    assert expected["count"] == 1 and [*lsgn_srl.count(path)] == [expected]


def test_each_event_once(cli, refusal):
    shutil.copytree(ROOT / "fixtures" / "parts_2", "parts")
    expected = cli("count", "parts").out
    cli("find", "parts", "-o", "parts/all.csv")
    assert cli("count", "parts").out == expected
    assert cli("count", "parts/all.csv", "./parts/all.csv").out == expected
    min(Path("parts").glob("part-*")).unlink()
    assert "part 0 is missing" in refusal("count", "parts")


def test_rows_keep_their_order():
    events = list(saved.random_events(12_000))
    path = saved.written(events, Path("e.parquet"))
    filters = [("actor", "=", ["Lena", "José"]), ("party", "!=", ["red"])]
    where = [saved.as_text(*one) for one in filters]
    assert found(path, "event_id", *where) == saved.by_pandas(events, filters)


def test_one_table_of_aliases_for_both_commands(cli):
    Path("a.txt").write_text("Zoë sold the boat. O’Neil sold the farm.", "utf-8")
    Path("aliases.csv").write_text("alias,name\nzoe,Z\nO'Neil,O\n")
    cli("extract", "a.txt", "--aliases", "aliases.csv", "-o", "early.csv")
    cli("extract", "a.txt", "-o", "late.csv")
    late = [row["who"] for row in lsgn_srl.find("late.csv", aliases="aliases.csv")]
    assert found("early.csv", "who") == late == ["Z", "O"]


def test_groups_and_folding():
    counts = lsgn_srl.count(table(party=["Hill", "hill", "Hill"]), by="party")
    assert [(row["party"], row["count"]) for row in counts] == [("Hill", 3)]
    words = ["काम", "कम", "Zoë", "O’Neil", "ΟΔΌΣ", "мой", "мои", "が", "か", "한국"]
    words += [unicodedata.normalize("NFD", word) for word in words]
    with opened([table(who=words)], "utf-8", print) as tables:
        assert [cell for [cell] in tables.fetch("SELECT fold(who) FROM saved")] == [
            *map(fold, words)
        ]
    assert len({*map(fold, words)}) == 10


@pytest.mark.parametrize("name", ["e.xlsx", "e.sqlite", "e.jsonl.bz2", "e.jsonl.xz"])
def test_days_and_truths_in_what_we_write(name):
    table(name, day=[date(2020, 1, 2), date(2020, 1, 3)], flag=[True, False], n=["a", "b"])
    assert found(name, "n", "day=2020-01-02") == found(name, "n", "flag=true") == ["a"]


def test_a_damaged_workbook(refusal):
    content = Path(table("e.xlsx", n=["a"])).read_bytes()
    Path("e.xlsx").write_bytes(
        making.repacked(content, lambda name, data: data[:-40] if "sheet1" in name else data)
    )
    assert "not a whole Excel workbook" in refusal("find", "e.xlsx")


def test_kept_cells_come_back(cli):
    keys = [Decimal("1234567890123456789"), Decimal("1234567890123456790")]
    columns = {"text": ["Lena sold the boat."] * 2, "key": keys, "note": ["a\0b", ""]}
    pyarrow.parquet.write_table(pyarrow.table(columns), "in.parquet")
    cli("extract", "in.parquet", "--keep-all", "--model", EXPORT, "-o", "e.csv")
    assert found("e.csv", "key") == [*map(str, keys)]
