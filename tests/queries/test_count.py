"""`count` against pandas and the formula, and its report in Chromium."""

import math
import random

import networkx
import pandas
import pytest

import lsgn_srl
from lsgn_srl.events.event import COLUMNS
from lsgn_srl.events.writers import TableWriter
from tests.support import json_lines

NAMES = ["Congress", "=Ida", "<b>x</b>", "007", None]
KEPT = {"party": str, "date": str}


@pytest.fixture(scope="module")
def events():
    chance = random.Random(0)
    return [
        dict.fromkeys(COLUMNS["events"])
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
    TableWriter(COLUMNS["events"] | KEPT, path.suffix[1:]).write(events, path)
    return path


def by_pandas(events, keys):
    table = pandas.DataFrame(events)
    shifted = table.subject_role == "ARG1"
    table["who"] = table.ARG1_short.where(shifted, table.ARG0_short)
    table["whom"] = table.ARG2_short.where(shifted, table.ARG1_short)
    table["action"], table["date_year"] = table.lemma, table.date.str[:4]
    table["count"] = ~table.negated & ~(table.happened < 0.5)
    groups = table.fillna({"who": "", "whom": ""}).groupby(keys)["count"]
    return {key: (cells.sum(), (~cells).sum()) for key, cells in groups}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_it_equals_pandas(events, suffix, tmp_path):
    keys = ["party", "date_year", "who", "action", "whom"]
    rows = list(
        lsgn_srl.count(written(events, tmp_path / f"a[1].{suffix}"), by=["party", "date:year"])
    )
    assert list(rows[0]) == [*keys, "count", "not_happened"]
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
    edges = networkx.read_graphml(tmp_path / "a.graphml").edges(data=True)
    expected = {
        k: n for k, (n, _) in by_pandas(events, ["who", "action", "whom"]).items() if all(k) and n
    }
    assert {(who, data["action"], whom): data["weight"] for who, whom, data in edges} == expected


def test_the_report_has_examples_behind_its_numbers(events, cli, browser, tmp_path):
    options = ["--by", "party", "--by", "date:year", "-o", tmp_path / "a.html"]
    cli("count", written(events, tmp_path / "a.csv"), *options)
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator("h2").count() == 4 and page.locator("b, i").count() == 0
    for link in page.locator("table a").first, page.locator(".course a").last:
        link.click()
        panel = page.locator("aside:visible")
        assert (
            f"of {link.inner_text()}" in panel.inner_text() and "Sentence <i>" in panel.inner_text()
        )
        panel.get_by_text("Close").click()
