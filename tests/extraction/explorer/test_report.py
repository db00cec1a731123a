"""The report in Chromium, against `find` and plain pandas."""

import random
import re
import shlex
from collections import Counter
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import lsgn_srl
from lsgn_srl.extraction.events import writers
from lsgn_srl.extraction.explorer import data
from tests.browsing import click, downloaded, go, lines, rows, table_in, tick
from tests.extraction.queries import saved
from tests.support import json_lines

EVENTS = list(saved.random_events(400))
BY, OF = ["party", "date:decade"], ["who", "action", "whom", "what"]


@pytest.fixture
def opened(browser, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    context, faults = browser.new_context(offline=True), []

    def open_report(width=1200, events=EVENTS):
        monkeypatch.setattr(writers, "_ROW_GROUP", 70)
        groups = [word for name in (*BY, saved.ODD_COLUMN) for word in ("--by", name)]
        cli("count", saved.written(events, tmp_path / "a.parquet"), *groups, "-o", "a.html")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", faults.append)
        page.goto((tmp_path / "a.html").as_uri())
        page.wait_for_selector("#found")
        return page

    yield open_report
    context.close()
    assert not faults


def shown(page):
    return [row["event_id"] for row in rows(page)]


def expect_count(page, filters, actions_only=True):
    count = len(saved.by_pandas(EVENTS, filters, actions_only))
    expect(page.locator("#found")).to_have_text(f"{count} of 400 events")


def random_aliases(chance):
    kinds = {"actors": ["congress", "jose", "Lena", "crew", "100%"], "actions": ["cut", "lower"]}
    return [
        (alias, chance.choice(["Lena", "Éric", "reduce"]), kind)
        for kind, known in kinds.items()
        for alias in chance.sample(known, chance.randint(0, 2))
    ]


def assert_same_counts(found, expected):
    assert [[cell or "" for cell in line[:-3]] for line in found] == [e[:-3] for e in expected]
    numbers = [[float(cell) for line in side for cell in line[-3:]] for side in (found, expected)]
    assert numbers[0] == pytest.approx(numbers[1], abs=1e-3)


def test_the_browser_the_commands_and_pandas_give_the_same_rows_and_counts(opened, cli, tmp_path):
    page, chance, sizes = opened(), random.Random(1), []
    for _ in range(25):
        filters = [saved.random_filter(chance) for _ in range(chance.randint(1, 3))]
        actions_only, aliases = chance.random() < 0.3, random_aliases(chance)
        state = [("view", "events"), *(("where", saved.as_text(*one)) for one in filters)]
        state += [("actions", 1)] * actions_only
        state += [p for one in aliases for p in zip(("alias", "name", "renames"), one, strict=True)]
        go(page, urlencode(state))
        if aliases:
            (tmp_path / "aliases.csv").write_bytes(
                downloaded(page, "#download-aliases").read_bytes()
            )
        found, counted = (
            json_lines(
                cli(*shlex.split(page.inner_text(f"#{name}-command"))[1:], "--to", "jsonl").out
            )
            for name in ("find", "count")
        )
        events = saved.renamed(EVENTS, aliases)
        expected = saved.by_pandas(events, filters, actions_only)
        assert shown(page) == [row["event_id"] for row in found] == expected, filters
        counts = saved.counts_by_pandas(events, filters, actions_only, [*BY, saved.ODD_COLUMN], OF)
        for table in counted, table_in(downloaded(page, "#download-counts")):
            cells = [[c for name, c in row.items() if name != "log_odds"] for row in table]
            assert_same_counts(cells, counts)
        sizes.append(len(expected))
    assert sum(0 < size < 400 for size in sizes) > 15


def test_the_counts_on_show_are_those_of_the_command(opened):
    page = opened()
    go(page, "view=events&where=who%3DLena")
    counted = lsgn_srl.count("a.parquet", of=OF, where="who=Lena", top=25)
    for line, row in zip(lines(page.locator("#view")), counted, strict=True):
        assert line[:4] == [row[name] or "(none)" for name in OF]
        others = sum(map(int, re.findall(r"\d+", line[5])))
        assert (int(line[4]), others) == (row["count"], row["not_happened"])


def test_rates_heed_a_ticked_group_as_the_command_does(opened):
    page = opened()
    counted = list(lsgn_srl.count("a.parquet", by=BY, of="action", where="action=cut"))
    rates = {(row["party"], row["date_decade"]): row["per_thousand"] for row in counted}
    go(page, "view=time&where=action%3Dcut")
    tick(page, "party", "Blue")
    for period, happened, *_ in lines(page.locator("#view")):
        rate = rates["Blue", None if period == "undated" else period]
        assert float(happened.split()[0]) == pytest.approx(rate, rel=0.01)
    go(page, "view=compare&where=action%3Dcut&compare=party&compare=Blue&compare=red")
    tick(page, "date:decade", "1990")
    [*names, blue, _] = lines(page.locator("#view"))[0][:6]
    where = [
        f"{c}={saved.as_text('', '', [v.replace('(none)', '')])}"
        for c, v in zip(OF, names, strict=True)
    ]
    rows = lsgn_srl.count("a.parquet", by=BY, of="action", where=where)
    [rate] = [r["per_thousand"] for r in rows if (r["party"], r["date_decade"]) == ("Blue", "1990")]
    assert float(blue.split()[0]) == pytest.approx(rate, rel=0.05)


def test_it_opens_on_actions_and_back_works(opened):
    page = opened()
    expect_count(page, [])
    tick(page, "party", "Blue")
    expect_count(page, [("party", "=", ["Blue"])])
    page.get_by_role("switch", name="Only actions").click()
    expect_count(page, [("party", "=", ["Blue"])], actions_only=False)
    page.go_back()
    page.go_back()
    expect_count(page, [])


@pytest.mark.parametrize("view", ["events", "actor", "time", "compare"])
def test_every_number_opens_as_many_sentences(opened, view):
    page = opened()
    page.evaluate("hash => location.hash = hash", f"view={view}&where=actor%3DLena")
    page.wait_for_selector(f"[data-key='view {view}'][aria-current]")
    links = page.locator(".number").evaluate_all("all => all.map(a => [a.hash, a.dataset.count])")
    for address, count in random.Random(0).sample(links, 8) + links[-4:]:
        go(page, address[1:])
        expect(page.locator("#found")).to_have_text(f"{count} of 400 events")
        expect(page.locator(".card")).to_have_count(min(50, int(count)))


def test_a_sentence_is_marked_and_placed_and_stays_text(opened):
    page = opened()
    for party in "who", "whom":
        tick(page, party, "Lena")
    page.click("#view .number >> nth=0")
    card = page.locator(".card").first
    expect(card.locator("mark")).to_have_text(["Ida", "cut", "tax"])
    assert "<i>" in card.inner_text() and "speech" in card.inner_text()
    assert "page" in card.inner_text() and page.locator("main i").count() == 0


def test_verbs_are_grouped_on_the_spot(opened, tmp_path):
    page, verbs = opened(), ["cut", "reduce", "lower"]
    for verb in verbs:
        tick(page, "action", verb)
    page.get_by_role("button", name="Group these").click()
    expect(page.locator("#find-command")).to_contain_text("action=cut --actions-only --aliases")
    expect(page.locator("[data-column='action']")).to_be_focused()
    (tmp_path / "aliases.csv").write_bytes(downloaded(page, "#download-aliases").read_bytes())
    found = lsgn_srl.find("a.parquet", aliases="aliases.csv", where="action=cut", actions_only=True)
    expected = saved.by_pandas(EVENTS, [("action", "=", verbs)], actions_only=True)
    assert shown(page) == [row["event_id"] for row in found] == expected
    click(page, page.locator(".chip", has_text="groups"))
    expect(page.locator(".chip")).to_have_text(["Action: cut or reduce or lower ×"])
    assert shown(page) == expected


def test_the_last_show_more_keeps_the_place_and_the_focus(opened):
    page = opened()
    go(page, "view=sentences&where=action%3Dcut")
    more = page.locator("#view").get_by_role("button", name="Show more")
    more.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    more.click()
    expect(more).to_have_count(0)
    assert page.evaluate("scrollY") == place > 1000
    assert page.evaluate("document.activeElement.querySelector(':scope > .cards') !== null")


def test_no_word_of_a_comparison_breaks_on_a_phone(opened):
    page = opened(390, [event | {"who": "Telecommunications"} for event in EVENTS])
    go(page, "view=compare")
    script = """all => all.filter((name) => {
      const range = document.createRange();
      range.selectNodeContents(name);
      return !/[\\s;]/.test(name.textContent) && range.getClientRects().length > 1;
    }).length"""
    assert page.locator("td bdi").count() > 50 and page.locator("td bdi").evaluate_all(script) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_actor_is_found_by_keyboard_on_a_phone(opened):
    page = opened(width=360)
    page.keyboard.press("Tab")
    page.keyboard.type("jose")
    page.keyboard.press("Enter")
    expect(page.locator("#view h2")).to_have_text(re.compile("Jos"))
    expect_count(page, [("actor", "=", ["José"])], actions_only=False)
    assert "undated" in page.inner_text(".course")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_above_its_size_counts_stay_exact_and_it_says_so(opened, monkeypatch):
    monkeypatch.setattr(data, "MOST_EVENTS", 200)
    page = opened()
    expect_count(page, [])
    click(page, page.get_by_role("switch", name="Only actions"))
    page.click("#found .number")
    expect(page.locator("main")).to_contain_text("50 sampled of 400")


def test_counts_grow_and_keep_their_order(opened):
    chance = random.Random(0)
    pool = [(chance.randrange(2**31), chance.randrange(3)) for _ in range(900)]
    keys = chance.choices(pool, k=3000)
    script = """async (keys) => {
        const { Counts } = await import("counts.js");
        const all = new Counts(2, 0);
        for (const key of keys) all.add(key, 0, 2);
        return [all.first(20).map((key) => [[...key], all.byStance(key)[0]]), all.size];
    }"""
    expected = sorted(Counter(keys * 2).items(), key=lambda pair: (-pair[1], pair[0]))
    best, size = opened().evaluate(script, [list(key) for key in keys])
    assert ([(tuple(key), count) for key, count in best], size) == (expected[:20], len(expected))


def test_marks_follow_the_offsets_of_extract(browser, cli, tmp_path):
    (tmp_path / "a.txt").write_text("Then he lashes the other boat.")
    cli("extract", tmp_path / "a.txt", "-o", tmp_path / "a.csv")
    cli("count", tmp_path / "a.csv", "-o", tmp_path / "a.html")
    with browser.new_page() as page:
        page.goto((tmp_path / "a.html").as_uri())
        page.click("#view .number >> nth=0")
        expect(page.locator(".card mark")).to_have_text(["he", "lashes", "the other boat"])
        page.add_init_script("delete Map.groupBy")
        page.reload()
        expect(page.locator("#explorer")).to_contain_text("too old")
