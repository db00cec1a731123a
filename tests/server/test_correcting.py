"""Correcting rows on the page, with the default model."""

import json

import pytest
from playwright.sync_api import expect

import lsgn_srl
from lsgn_srl.bundled import ENGLISH
from tests.browsing import downloaded, expect_actions, go, label, rows
from tests.server.test_http import serving
from tests.server.test_page import drop, page  # noqa: F401
from tests.support import json_lines

POLICE = "Police said $3 million was stolen."


@pytest.fixture(scope="module")
def url():
    with serving("--model", "fast", "--max-upload-bytes", "2000000") as (_, client):
        yield str(client.base_url)


def labelled(page, text):
    label(page, text)
    expect(page.locator("#status")).to_contain_text("event")
    return rows(page)


def correct(page, number, **cells):
    page.locator(".card").nth(number).get_by_text("Correct", exact=True).click()
    for name, value in cells.items():
        if name == "stance":
            page.select_option("#editor-stance", value)
        else:
            page.fill(f"#cell-{name}", value)
    page.click("#editor-save")


def differences(before, after):
    return [
        {
            name: new[name]
            for name in old
            if old[name] != new[name] and name not in ("score", "happened")
        }
        for old, new in zip(before, after, strict=True)
    ]


# Through the editor's own controls, but without a round trip to the test for each row.
EDIT_EVERY_ROW = """([name, count]) => {
  for (let row = 0; row < count; row++) {
    document.querySelectorAll(".card")[row].querySelector("button").click();
    const field = document.getElementById(name === "stance" ? "editor-stance" : `cell-${name}`);
    field.value = name !== "stance" ? "Zed" : field.value === "asked" ? "denied" : "asked";
    field.dispatchEvent(new Event("input"));
    document.getElementById("editor-follow").checked = false;
    document.getElementById("editor-save").click();
  }
}"""


@pytest.mark.parametrize("name", ["who", "action", "whom", "what", "stance", "according_to"])
def test_for_every_row_a_change_to_one_cell_changes_that_cell_alone(name, page):
    sentences = ENGLISH.with_name("other_text.txt").read_text().splitlines()[:50]
    before = labelled(page, "\n\n".join(sentences))
    page.click("#view >> text=Show more")
    assert 50 < len(before) <= 200
    page.evaluate(EDIT_EVERY_ROW, [name, len(before)])
    after = rows(page)
    assert [list(changed) for changed in differences(before, after)] == [[name]] * len(before)
    assert {row["score"] for row in after} == {"1"}


def test_the_stance_of_said_moves_no_sum(page):
    before = labelled(page, POLICE)
    correct(page, 0, stance="denied")
    after = rows(page)
    assert differences(before, after) == [{"stance": "denied"}, {}] and after[0]["happened"] == "0"


def test_the_source_a_name_and_not_known_reach_both_downloads(page):
    before = labelled(page, f"{POLICE} Anna Berg met Eva Roth. Omar thinks so. Then she left.")
    correct(page, 1, according_to="")
    page.locator(".card").nth(2).get_by_text("Correct", exact=True).click()
    page.click("#cell-according_to")
    for word in "Eva", "Roth":
        page.click(f"#editor-words >> text='{word}'")
    page.click("#editor-save")
    page.locator(".card").last.get_by_text("Correct", exact=True).click()
    page.get_by_label("Choose for Who", exact=True).select_option(label="Omar")
    page.select_option("#editor-stance", label="not known")
    page.click("#editor-save")
    changed = [{"according_to": ""}, {"according_to": "Eva Roth"}, {"who": "Omar", "stance": ""}]
    assert [*filter(None, differences(before, rows(page)))] == changed
    page.click("#correction-count")
    saved = json_lines(downloaded(page, "#save-corrections").read_text())
    for line, cells in zip(saved, changed, strict=True):
        assert {name: line[name] or "" for name in cells} == cells


def test_the_roles_are_explained_in_words(page):
    labelled(page, "The man who made a decision sold the boat.")
    page.locator(".card").last.get_by_text("Correct", exact=True).click()
    expect(page.get_by_label("seller")).to_be_hidden()
    page.click("text=Show all roles")
    expect(page.get_by_label("thing sold")).to_have_value("the boat")
    assert "ARG" not in page.inner_text("#editor")


def test_the_rows_that_a_speaker_reported_follow_her(page):
    text = '"We sold the boat. We kept the car," she said. Anna Berg won.'
    before = labelled(page, text)
    assert [row["according_to"] for row in before] == ["she", "she", "", ""]
    correct(page, 2, who="Anna Berg")
    source = {"according_to": "Anna Berg"}
    assert differences(before, rows(page)) == [source, source, {"who": "Anna Berg"}, {}]


def test_corrections_and_the_text_outlast_an_edit_and_a_reload(page):
    labelled(page, "Lena sold the boat. Omar left.")
    correct(page, 1, stance="denied")
    text = "It rained.\n\nLena sold the boat.  Omar  left."
    page.fill("textarea", text)
    page.reload()
    expect(page.locator("textarea")).to_have_value(text)
    page.click("#label")
    expect(page.locator(".card:has(.corrected) .fact.action bdi")).to_have_text("leave")


def test_a_full_storage_is_said_beside_the_row_and_loses_nothing(page):
    labelled(page, "Lena sold the boat. Omar left.")
    page.evaluate("""() => {
      for (let size = 2 ** 22, key = 0; size >= 1; ) {
        try { localStorage.setItem(`filler ${key++}`, "x".repeat(size)); } catch { size /= 2; }
      }
    }""")
    correct(page, 0, stance="denied")
    expect(page.locator(".card").first).to_contain_text("could not keep this correction")
    page.evaluate("localStorage.clear()")
    correct(page, 1, stance="asked")
    page.reload()
    page.click("#label")
    expect(page.locator(".fact.stance bdi")).to_have_text(["denied", "asked"])


def test_undo_goes_one_step_back(page):
    labelled(page, "Lena sold the boat.")
    correct(page, 0, stance="denied")
    page.click(".card >> text='Correct'")
    page.click("#editor-remove")
    page.click("#correction-count")
    page.get_by_text("Undo").first.click()
    expect(page.locator(".fact.stance bdi")).to_have_text("denied")
    correct(page, 0, action="boat")
    expect_actions(page, "boat")
    page.click(".card >> text=Undo")
    expect_actions(page, "sell")
    expect(page.locator(".fact.stance bdi")).to_have_text("denied")


def test_nothing_points_to_a_removed_event_and_the_counts_follow(page):
    said, stolen = labelled(page, POLICE)
    assert stolen["parent_id"] == said["event_id"]
    page.get_by_text("Correct", exact=True).first.click()
    page.click("#editor-remove")
    assert [row["parent_id"] for row in rows(page)] == [""]
    expect(page.locator("#status")).to_have_text("1 sentence, 1 event")


def test_a_second_text_has_none_of_the_firsts_filters_or_groups(page):
    labelled(page, "Lena sold the boat.")
    go(page, "view=sentences&where=who%3DLena&alias=leave&name=quit")
    assert [row["action"] for row in labelled(page, "Omar left.")] == ["leave"]
    go(page, "view=sentences&where=who%3DLena")
    expect(page.locator("#view")).to_contain_text("No events.")


def test_input_that_gives_nothing_gets_a_message_for_a_person(page):
    label(page, "   ")
    expect(page.locator("#status")).to_have_text("No sentence was found to label.")
    label(page, "Lena\0left.")
    expect(page.locator("#problems")).to_contain_text("Your text: ")
    assert "--" not in page.inner_text("#problems")
    drop(page, {"big.txt": b"a " * 1_100_000, "a.pdf": b"%PDF-1.4 damaged"})
    expect(page.locator("#problems li")).to_contain_text(["more than the 2 MB", "a.pdf: "])
    assert "PDFium" not in page.inner_text("#problems")
    page.evaluate("""() => {
      const readEntries = (take) => take([]);
      const folder = { isDirectory: true, createReader: () => ({ readEntries }) };
      const items = [{ kind: "file", webkitGetAsEntry: () => folder, getAsFile: () => null }];
      const dataTransfer = { types: ["Files"], items };
      document.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
    }""")
    expect(page.locator("#status")).to_have_text("There are no files in that folder.")


def test_what_an_earlier_release_kept_in_the_browser_can_still_be_learned(page, cli, tmp_path):
    place = {"id": "text", "digest": "0", "index": 0, "words": "Lena sold the boat .".split()}
    frame = {"index": 1, "arguments": [{"role": "ARG0", "start": 0, "end": 1}]}
    stored = json.dumps([[json.dumps(place), {"1": frame, "3": None}]])
    page.evaluate("text => localStorage.setItem('lsgn_srl corrections', text)", stored)
    page.reload()
    page.click("#correction-count")
    [line] = json_lines(downloaded(page, "#save-earlier").read_text())
    assert line == {"words": place["words"], "verbs": [frame], "removed": [3], "partial": True}


def test_a_doer_a_stance_and_a_source_are_learned(page, cli, tmp_path):
    text = "Omar told Ida that Lena left. The crew fixed the boat with Ben."
    labelled(page, text)
    correct(page, 1, according_to="Ida", stance="possible")
    correct(page, 2, who="Ben")
    wanted = rows(page)
    page.click("#correction-count")
    (tmp_path / "c.jsonl").write_bytes(downloaded(page, "#save-corrections").read_bytes())
    assert "learned 2 of 2" in cli("finetune", tmp_path / "c.jsonl", tmp_path / "run").err
    found = lsgn_srl.Extractor(tmp_path / "run").from_texts([text])
    plain = [
        [[r[n] or "" for n in ("who", "stance", "according_to")] for r in side]
        for side in (found, wanted)
    ]
    assert plain[0] == plain[1]
