"""The report in Chromium, against `find` and plain pandas."""

import csv
import random
import shlex
from collections import Counter
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import lsgn_srl
from lsgn_srl.extraction.explorer import report
from tests.extraction.queries import saved
from tests.support import json_lines

EVENTS = list(saved.random_events(400))
HAPPENED = ("stance", "=", ["happened"])


@pytest.fixture
def opened(browser, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    context, faults = browser.new_context(offline=True), []

    def open_report(width=1200):
        groups = ["--by", "party", "--by", "date:decade", "--by", saved.ODD_COLUMN]
        cli("count", saved.written(EVENTS, tmp_path / "a.parquet"), *groups, "-o", "a.html")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", faults.append)
        page.goto((tmp_path / "a.html").as_uri())
        page.wait_for_selector("#found")
        return page

    yield open_report
    context.close()
    assert not faults


def downloaded(page, text="Download CSV"):
    with page.expect_download() as download:
        page.get_by_role("button", name=text).click()
    return download.value.path()


def shown(page):
    lines = downloaded(page).read_text("utf-8-sig").splitlines()
    return [row["event_id"] for row in csv.DictReader(lines)]


def expect_count(page, filters, actions_only=True):
    count = len(saved.by_pandas(EVENTS, filters, actions_only))
    expect(page.locator("#found")).to_have_text(f"{count} of 400 events")


def tick(page, column, value):
    page.locator(f"[data-column='{column}']").get_by_role("checkbox", name=value).click()


def test_random_filters_give_the_rows_of_find_and_of_pandas(opened, cli):
    page, chance, sizes = opened(), random.Random(1), []
    for number in range(25):
        filters = [saved.random_filter(chance) for _ in range(chance.randint(1, 3))]
        actions_only = chance.random() < 0.3
        state = [("where", saved.as_text(*one)) for one in filters] + [
            ("actions", 1)
        ] * actions_only
        page.evaluate("hash => location.hash = hash", urlencode([("view", "sentences"), *state]))
        expect_count(page, filters, actions_only)
        expected = saved.by_pandas(EVENTS, filters, actions_only)
        command = shlex.split(page.inner_text("#command"))[1:]
        found = json_lines(cli(*command, "--to", "jsonl").out)
        page.wait_for_timeout(1000 * (number % 8 == 7))  # Chromium limits a burst of downloads.
        assert shown(page) == [row["event_id"] for row in found] == expected, filters
        sizes.append(len(expected))
    assert sum(0 < size < 400 for size in sizes) > 15


def test_it_opens_on_actions_that_happened_and_back_works(opened):
    page = opened()
    expect_count(page, [HAPPENED])
    tick(page, "party", "red")
    expect_count(page, [HAPPENED, ("party", "=", ["red"])])
    page.get_by_role("switch").click()
    expect_count(page, [("party", "=", ["red"])], actions_only=False)
    page.go_back()
    page.go_back()
    expect_count(page, [HAPPENED])


@pytest.mark.parametrize("view", ["events", "actor", "time", "compare"])
def test_every_number_opens_as_many_sentences(opened, view):
    page = opened()
    page.evaluate("hash => location.hash = hash", f"view={view}&where=actor%3DLena")
    page.wait_for_selector(f"[data-key='view {view}'][aria-current]")
    links = page.locator(".number").evaluate_all("all => all.map(a => [a.hash, a.dataset.count])")
    for address, count in random.Random(0).sample(links, 8) + links[-4:]:
        page.evaluate("hash => location.hash = hash", address)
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
    for number, verb in enumerate(verbs, 1):
        tick(page, "action", verb)
        expect_count(page, [HAPPENED, ("action", "=", verbs[:number])])
    page.get_by_role("button", name="Group these").click()
    expect(page.locator("#command")).to_contain_text("action=cut --actions-only --aliases")
    (tmp_path / "aliases.csv").write_bytes(downloaded(page, "Download aliases").read_bytes())
    settings = {"where": ["stance=happened", "action=cut"], "actions_only": True}
    found = lsgn_srl.find("a.parquet", aliases="aliases.csv", **settings)
    expected = saved.by_pandas(EVENTS, [HAPPENED, ("action", "=", verbs)], actions_only=True)
    assert shown(page) == [row["event_id"] for row in found] == expected


def test_an_actor_is_found_by_keyboard_on_a_phone(opened):
    page = opened(width=360)
    page.keyboard.press("Tab")
    page.keyboard.type("jose")
    page.keyboard.press("Enter")
    expect(page.locator("#view h3")).to_have_text(
        ["What they do", "What is done to them", "With whom", "Over time"]
    )
    expect_count(page, [HAPPENED, ("actor", "=", ["José"])])
    assert "undated" in page.inner_text(".course")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_above_its_size_counts_stay_exact_and_it_says_so(opened, monkeypatch):
    monkeypatch.setattr(report, "MOST_EVENTS", 200)
    page = opened()
    expect_count(page, [HAPPENED])
    page.get_by_role("switch").click()
    page.click("#found .number")
    expect(page.locator("main")).to_contain_text("50 sampled of 400")


def test_counts_grow_and_keep_keys_beyond_32_bits(opened):
    chance = random.Random(0)
    pool = [chance.randrange(2**bits) for bits in (8, 33, 52) for _ in range(300)]
    keys = chance.choices(pool, k=3000)
    script = """async (keys) => {
        const { Counts } = await import("counts.js");
        const [all, few] = [new Counts(0), new Counts(0)];
        keys.forEach((key, at) => (at < 100 ? few : all).add(key, 2));
        return [all.largest(20), all.size, all.sizeWith(few)];
    }"""
    expected = sorted(Counter(keys[100:] * 2).items(), key=lambda pair: (-pair[1], pair[0]))
    best, size, size_with = opened().evaluate(script, [float(key) for key in keys])
    assert [tuple(pair) for pair in best] == expected[:20]
    assert (size, size_with) == (len(expected), len(set(keys)))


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
