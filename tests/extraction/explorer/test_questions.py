"""Asking a report about a few invented articles, as a reader would."""

import pytest
from playwright.sync_api import expect

import lsgn_srl
from lsgn_srl.commands.main import main
from tests.browsing import click, downloaded, go, lines, rows, tick
from tests.support import write_json_lines

TEXTS = [
    "Maria Lopez did not sign the contract. Maria Lopez sold the house. She won.",
    "Maria Lopez met Anna Berg and Eva Roth in Oslo. The boat was stolen.",
    "Prosecutors accused Maria Lopez of taking bribes. Anna Berg denied the report.",
    "Omar gave Ida a book. Sarah flew to Paris. Ben stayed at the Hilton.",
    "Donald Trump signed the bill. Donald Trump left. Donald Trump spoke. Donald Trump won.",
    "Trump attacked the plan. The army attacked the town. Police condemned the attack.",
    "Rebels raided the town. Acme paid $3 million. Acme paid $2 million. Acme will pay $9 million.",
    "She won the race. Maria Lopez left early.",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    texts = write_json_lines(folder / "texts.jsonl", [{"text": text} for text in TEXTS])
    assert main(["extract", str(texts), "-o", str(folder / "events.csv")]) == 0
    assert main(["count", str(folder / "events.csv"), "-o", str(folder / "report.html")]) == 0
    return folder


@pytest.fixture
def page(browser, folder):
    with browser.new_context(offline=True) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.goto((folder / "report.html").as_uri())
        page.wait_for_selector("#found")
        yield page
    assert not faults


def choose(page, text, way):
    page.fill("#search", text)
    click(page, page.get_by_role("link", name=f"{text} {way}", exact=True))


def panel(page, title):
    heading = page.get_by_role("heading", name=title, exact=True)
    return lines(page.locator("section", has=heading))


def test_a_denial_is_never_shown_as_a_deed(page):
    tick(page, "who", "Maria Lopez")
    [line] = [line for line in lines(page.locator("#view")) if line[1] == "sign"]
    assert "0" in line and "1 denied" in line
    choose(page, "Maria Lopez", "actor")
    did = [line[0] for line in panel(page, "What they did")]
    assert "sell" in did and "sign" not in did and "take" not in did
    assert ["sign", "contract", "(none)", "1 denied"] in panel(
        page, "What they did not do, or may not have"
    )


def test_what_is_said_of_someone_and_by_whom(page):
    choose(page, "Maria Lopez", "actor")
    said = ["prosecutors", "Maria Lopez", "take", "bribes", "1 possible"]
    assert panel(page, "What is said of them, and by whom") == [said]
    choose(page, "prosecutors", "actor")
    assert panel(page, "What they said") == [said[1:]]


def test_the_sums_that_were_paid(page):
    choose(page, "Acme", "as who")
    expect(page.locator("#sums")).to_contain_text("come to 5,000,000 USD.")


def test_the_switch_says_that_it_hides_the_stolen_boat(page):
    switch = page.get_by_role("switch", name="verbs with no doer")
    assert "steal" not in [row["action"] for row in rows(page)]
    click(page, switch)
    assert "steal" in [row["action"] for row in rows(page)]


def test_the_one_who_was_given_a_book_is_found(page):
    choose(page, "Ida", "as whom")
    assert "give" in [row["action"] for row in rows(page)]
    choose(page, "Ida", "actor")
    assert panel(page, "What was done to them")[0][:3] == ["Omar", "give", "book"]


def test_search_puts_the_commonest_first_and_offers_the_stance_and_the_verb(page):
    page.fill("#search", "Trump")
    expect(page.locator(".suggestions b")).to_have_text(["Donald Trump", "Trump", "Trump"])
    expect(page.locator(".suggestions li").first).to_contain_text("4 happened")
    page.fill("#search", "denied")
    for offer in "deny action", "denied stance":
        expect(page.get_by_role("link", name=offer, exact=True)).to_be_visible()


def test_suggestions_close_when_the_box_is_left(page):
    page.fill("#search", "Trump")
    page.click("h1")
    expect(page.locator(".suggestions li")).to_have_count(0)


def test_a_name_says_what_it_leaves_out_and_one_click_joins_it(page):
    choose(page, "Donald Trump", "actor")
    expect(page.locator(".spellings")).to_contain_text("leaves out events with Trump (1)")
    click(page, page.get_by_role("link", name="See which can be joined"))
    click(page, page.get_by_role("button", name="Join", exact=True))
    assert len(rows(page)) == 5 and page.locator(".spellings").count() == 0


def test_grouping_the_actor_on_show_leaves_no_stale_filter(page):
    go(page, "view=actor&where=actor%3DTrump&where=who%3DTrump,Donald+Trump")
    page.get_by_label("The group's name").fill("The president")
    click(page, page.get_by_role("button", name="Group these"))
    expect(page.locator("#view h2")).to_have_text("The president")
    assert len(rows(page)) == 5


def test_a_group_of_verbs_spares_the_noun_and_gives_the_commands_numbers(page, folder, tmp_path):
    go(page, "view=events&where=action%3Draid,attack")
    click(page, page.get_by_role("button", name="Group these"))
    click(page, page.locator(".chip", has_text="Action:"))
    assert [row["whom"] for row in rows(page) if row["action"] == "condemn"] == ["attack"]
    (tmp_path / "aliases.csv").write_bytes(downloaded(page, "#download-aliases").read_bytes())
    found = lsgn_srl.find(folder / "events.csv", aliases=tmp_path / "aliases.csv")
    cells = [[(r["action"], r["whom"] or "") for r in side] for side in (found, rows(page))]
    assert cells[0] == cells[1]


def test_unnamed_pronouns_in_her_documents_are_counted_and_open(page, folder):
    [unnamed] = lsgn_srl.find(folder / "events.csv", where="actor=she")
    choose(page, "Maria Lopez", "actor")
    click(page, page.locator(".pronouns").get_by_text("1 event with an unnamed “she”"))
    expect(page.locator(".card")).to_have_attribute("data-event", unnamed["event_id"])


def test_a_place_is_shown_as_a_place(page):
    go(page, "view=sentences&where=who%3DSarah,Ben&where=action%3Dfly,stay")
    expect(page.locator(".fact.where bdi")).to_have_text(["to Paris", "at the Hilton"])
    expect(page.locator(".fact.whom")).to_have_count(0)


def test_it_opens_between_named_actors_where_there_are_enough(browser, cli, tmp_path):
    (tmp_path / "a.txt").write_text("Anna Berg urged Eva Roth to sell the boat. He left. " * 30)
    cli("extract", tmp_path / "a.txt", "-o", tmp_path / "a.csv")
    cli("count", tmp_path / "a.csv", "-o", tmp_path / "a.html")
    with browser.new_page() as page:
        page.goto((tmp_path / "a.html").as_uri())
        page.wait_for_selector("#found")
        assert lines(page.locator("#view")) == [
            ["Anna Berg", "urge", "Eva Roth", "sell boat", "30"]
        ]
