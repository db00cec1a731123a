"""`count` against pandas and the formula, on tables of the second release and of today."""

import math
import random

import networkx
import openpyxl
import pandas
import pytest

import lsgn_srl
from lsgn_srl.extraction.events.event import COLUMNS, PLAIN
from lsgn_srl.extraction.events.writers import TableWriter
from tests.support import EXPORT, json_lines

NAMES = ["Congress", "=Ida", "<b>x</b>", "007", None]
RELEASED = {name: kind for name, kind in COLUMNS["events"].items() if name not in PLAIN}
KEPT = {"party": str, "date": str}


@pytest.fixture(scope="module")
def events():
    chance = random.Random(0)
    return [
        dict.fromkeys(RELEASED)
        | {
            "id": str(number),
            "sentence": f'Sentence <i>{number}</i>, "quoted"',
            "predicate": "did",
            "lemma": chance.choice(["raise", "cut"]),
            "negated": chance.random() < 0.1,
            "happened": chance.choice([0.2, 0.9, 0.9, None]),
            **{f"ARG{n}_short": chance.choice(NAMES) for n in range(3)},
            "subject_role": chance.choice(["ARG0", "ARG0", "ARG1"]),
            "party": chance.choice(["red", "red", "blue"]),
            "date": f"{chance.choice([1999, 2000])}-0{chance.randint(1, 3)}-15",
        }
        for number in range(600)
    ]


def written(events, path):
    TableWriter(RELEASED | KEPT, path.suffix[1:]).write(events, path)
    return path


def by_pandas(events, keys):
    table = pandas.DataFrame(events)
    shifted = table.subject_role == "ARG1"
    table["who"] = table.ARG1_short.where(shifted, table.ARG0_short)
    table["whom"] = table.ARG2_short.where(shifted | table.ARG1_short.isna(), table.ARG1_short)
    table["action"], table["date_year"] = table.lemma, table.date.str[:4]
    table["count"] = ~table.negated & ~(table.happened < 0.5)
    groups = table.fillna({"who": "", "whom": ""}).groupby(keys)["count"]
    return {key: (cells.sum(), (~cells).sum()) for key, cells in groups}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl", "sqlite"])
def test_it_equals_pandas(events, suffix, tmp_path):
    keys = ["party", "date_year", "who", "action", "whom"]
    rows = list(
        lsgn_srl.count(written(events, tmp_path / f"a[1].{suffix}"), by=["party", "date:year"])
    )
    assert list(rows[0]) == [*keys, "count", "not_happened", "per_thousand"]
    found = {tuple(r[key] or "" for key in keys): (r["count"], r["not_happened"]) for r in rows}
    assert found == by_pandas(events, keys)


def test_the_top_of_one_part_and_what_sets_two_groups_apart(events, cli, tmp_path):
    options = ["--of", "who", "--by", "party", "--top", 2, "--to", "jsonl"]
    rows = json_lines(cli("count", written(events, tmp_path / "a.csv"), *options).out)
    counts = {key: count for key, (count, _) in by_pandas(events, ["party", "who"]).items()}
    totals = {
        party: sum(n for key, n in counts.items() if key[0] == party) for party in ("red", "blue")
    }
    assert [row["party"] for row in rows] == ["blue", "blue", "red", "red"]
    assert rows[0]["count"] == max(n for key, n in counts.items() if key[0] == "blue")
    for row in rows:
        parties = sorted(totals, key=lambda party: party != row["party"])
        own, other = (counts[party, row["who"] or ""] for party in parties)
        prior = 500 * (own + other) / sum(totals.values())
        one, two = (
            math.log((count + prior) / (totals[party] + 500 - count - prior))
            for count, party in zip((own, other), parties, strict=True)
        )
        z = (one - two) / math.sqrt(1 / (own + prior) + 1 / (other + prior))
        assert row["log_odds"] == pytest.approx(z, abs=1e-3)


def test_refusals(events, refusal, tmp_path):
    path = written([events[0] | {"date": "01/02/2024"}], tmp_path / "a.csv")
    assert "'01/02/2024' has no month that is sure" in refusal("count", path, "--by", "date:month")
    assert "extract --keep" in refusal("count", path, "--by", "speaker")
    assert "its own input" in refusal("count", path, "-o", path)
    path.write_text("id,text\n1,Hello\n")
    assert "no events that extract wrote" in refusal("count", path)


def test_the_graph_opens_in_networkx(events, cli, tmp_path):
    cli("count", written(events, tmp_path / "a.parquet"), "-o", tmp_path / "a.graphml")
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    edges = networkx.relabel_nodes(graph, dict(graph.nodes(data="label"))).edges(data=True)
    expected = {
        k: n for k, (n, _) in by_pandas(events, ["who", "action", "whom"]).items() if all(k) and n
    }
    assert {(who, data["action"], whom): data["weight"] for who, whom, data in edges} == expected


def counts(path, **settings):
    return [tuple(row.values())[:-1] for row in lsgn_srl.count(path, **settings)]


def test_a_rate_is_of_all_the_groups_events(events, tmp_path):
    path = written(events, tmp_path / "a.csv")
    rows = list(lsgn_srl.count(path, by="date:decade", of="action", where="action=cut"))
    assert [row["date_decade"] for row in rows] == ["1990", "2000"]
    for row in rows:
        size = sum(event["date"][:3] == row["date_decade"][:3] for event in events)
        assert row["per_thousand"] == pytest.approx(1000 * row["count"] / size, abs=1e-3)


@pytest.mark.parametrize(("true", "false"), [("WAHR", "FALSCH"), ("VRAI", "FAUX")])
def test_saved_again_by_another_languages_excel(events, tmp_path, true, false):
    path = written(events, tmp_path / "a.csv")
    table = pandas.read_csv(path, dtype=str)
    table["negated"] = table.negated.map({"True": true, "False": false})
    table["happened"] = table.happened.str.replace(".", ",")
    table.to_csv(tmp_path / "b.csv", sep=";", index=False)
    assert counts(tmp_path / "b.csv") == counts(path)


def test_a_row_of_totals_is_no_event(events, tmp_path):
    expected = counts(written(events, tmp_path / "a.csv"))
    total = dict.fromkeys(events[0]) | {"id": "Total", "score": 9.0}
    with pytest.warns(UserWarning, match="a.csv:602: has no predicate or action"):
        assert counts(written([*events, total], tmp_path / "a.csv")) == expected


def test_a_pivot_sheet_and_a_line_break_in_the_first_row(events, tmp_path):
    broken = [events[0] | {"party": "red\nand green"}, *events[1:]]
    expected = counts(written(broken, tmp_path / "a.csv"))
    book = openpyxl.load_workbook(written(events, tmp_path / "a.xlsx"))
    for row in ["lemma", "Count of id"], ["cut", 3], ["Grand Total", 3]:
        (book["Pivot"] if "Pivot" in book else book.create_sheet("Pivot", 0)).append(row)
    book.save(tmp_path / "a.xlsx")
    assert counts(tmp_path / "a.xlsx") == expected != []


@pytest.mark.parametrize(
    ("day", "year"),
    [("1/31/2024", 2024), ("2024/01/31", 2024), ("31 Jan 2024", 2024), ("03/04/2021", 2021)]
    + [("26-FEB-1987 15:10:44", 1987)],
)
def test_a_year_is_sure_in_any_order(events, tmp_path, day, year):
    path = written([events[0] | {"date": day}], tmp_path / "a.csv")
    assert [row["date_year"] for row in lsgn_srl.count(path, by="date:year")] == [str(year)]


def test_a_column_can_show_its_order_of_day_and_month(events, tmp_path):
    days = [events[0] | {"date": day} for day in ("03/04/2021", "25/12/2021")]
    rows = lsgn_srl.count(written(days, tmp_path / "a.csv"), by="date:month")
    assert [row["date_month"] for row in rows] == ["2021-04", "2021-12"]


def test_spellings_count_as_the_commonest(events, tmp_path):
    names = ["Americans", "americans", "Americans", "Américans"]
    done = events[0] | {"negated": False, "happened": 0.9, "subject_role": "ARG0"}
    path = written([done | {"ARG0_short": name} for name in names], tmp_path / "a.csv")
    assert counts(path, of="who") == [("Americans", 4, 0)]


def test_a_corrected_argument_with_a_stale_short_form_is_named(events, cli, tmp_path):
    edited = events[0] | {"ARG0": "Omar Haddad", "ARG0_short": "Lena"}
    assert "a.csv:2: ARG0" in cli("count", written([edited], tmp_path / "a.csv")).err


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_the_users_columns_are_theirs(cli, tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("text,Location,party,n,n\nLena sold the boat.,Oslo,red,1,2\n")
    (tmp_path / "b.csv").write_text("text,Party\nLena sold the boat.,blue\n")
    out = f"events.{suffix}"
    messages = cli("extract", "a.csv", "b.csv", "--model", EXPORT, "--keep-all", "-o", out).err
    assert "kept_Location" in messages
    found = counts(out, by=["party", "Location"], of="action")
    assert [row[:3] for row in found] == [("blue", None, "sell"), ("red", "Oslo", "sell")]
    assert [*next(lsgn_srl.find(out)).values()][-2:] == ["1", "2"]
