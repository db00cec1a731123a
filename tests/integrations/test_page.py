"""The page in Chromium, as a place to work."""

import base64
import csv

import pytest

import lsgn_srl
from tests.documents import making
from tests.integrations.test_http import TEXT, serving
from tests.support import EXPORT_2

LINES = [(60, 700, TEXT), (60, 600, "Ida gave up in May."), (60, 500, "Whoever else left.")]
DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def url():
    with serving("--model", EXPORT_2) as (_, client):
        yield str(client.base_url)


@pytest.fixture
def page(browser, url):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.route(
        lambda to: not to.startswith(("http://127.0.0.1", "blob:")),
        lambda r: faults.append(r.request.url) or r.abort(),
    )
    page.goto(url)
    yield page
    page.close()
    assert not faults


def label(page, text):
    page.fill("textarea", text)
    page.click("#label")


def column(page, number):
    return page.locator(f"#rows td:nth-child({number})").all_inner_texts()


def downloaded(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return download.value.path()


def test_a_dropped_pdf_is_searched_sorted_traced_and_downloaded(page):
    page.evaluate(DROP, ["<i>a.pdf", base64.b64encode(making.pdf([LINES])).decode()])
    page.wait_for_selector("text=3 of 3 events")
    assert column(page, 2) == ["sell", "give", "leave"] and column(page, 4) == ["yes", "yes", "no"]
    page.click("th >> text=Action")
    page.fill("#search", "ve")
    assert column(page, 2) == ["give", "leave"]
    rows = csv.DictReader(downloaded(page, "#download").read_text("utf-8-sig").splitlines())
    assert [(row["lemma"], row["page"]) for row in rows] == [("give", "1"), ("leave", "1")]
    page.click("td >> text=give")
    assert page.locator("#source mark").all_inner_texts() == ["Ida", "gave", "in May"]
    assert page.inner_text("#source b") == "<i>a.pdf, page 1"


def test_a_correction_by_keyboard_survives_a_reload_and_is_learned(page, cli, tmp_path):
    label(page, f"{TEXT} Whoever else left.")
    page.check("[value=table]")
    page.locator("#rows tbody tr").first.press("Enter")
    page.locator("[aria-label='First word']").last.press("ArrowDown")
    page.press("#editor-save", "Enter")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.click("#editor-remove")
    page.reload()
    label(page, f"{TEXT} Whoever else left.")
    page.wait_for_selector("text=2 sentences, 1 event")
    (tmp_path / "c.jsonl").write_bytes(downloaded(page, "text=Download 2 corrections").read_bytes())

    options = ["--model", EXPORT_2, "--learning-rate", 0.03]
    assert "learned 2 of 2" in cli("finetune", tmp_path / "c.jsonl", tmp_path / "run", *options).err
    rows = lsgn_srl.Extractor(tmp_path / "run").from_texts([f"{TEXT} Whoever else left."])
    assert [row["ARG1"] for row in rows] == ["boat"]


def test_an_event_is_added_by_mouse(page):
    label(page, "What a view!")
    page.click("text=Add an event")
    page.select_option("#editor-predicate", "2")
    page.click("#editor-add")
    for word in "What", "a":
        page.click(f"#editor-words >> text='{word}'")
    page.click("#editor-save")
    assert page.locator(".frame li").all_inner_texts() == ["ARG0\nWhat a", "V\nview"]


def test_one_press_labels_once_and_an_overlong_sentence_costs_only_itself(page):
    sent = []
    page.on("request", lambda request: sent.append(request.method))
    page.fill("textarea", "word " * 2001 + f"\n\n{TEXT}")
    page.press("textarea", "Control+Enter")
    page.wait_for_selector("text=1 sentence, 1 event")
    assert sent.count("POST") == 1
    assert (
        page.inner_text("#problems")
        == "Your text: sentence 1 is too long to label, and was skipped."
    )


def test_long_work_can_be_cancelled(page):
    page.set_input_files(
        "#files",
        {"name": "a.txt", "mimeType": "text/plain", "buffer": f"{TEXT} ".encode() * 99_000},
    )
    page.wait_for_selector("progress[value]")
    page.click("#cancel")
    page.wait_for_selector("text=Cancelled.")


def test_after_the_server_stops_no_earlier_result_is_offered(page):
    with serving() as (_, client):
        page.goto(str(client.base_url))
        label(page, TEXT)
        page.wait_for_selector(".frame")
    label(page, "Ida left.")
    page.wait_for_selector("text=The server cannot be reached")
    assert page.locator(".frame, #rows td").count() == 0 and page.is_disabled("#download")


def test_the_reference_needs_no_network_and_back_keeps_the_view(page):
    page.check("[value=table]")
    page.click("text=The API")
    page.wait_for_selector("text=/extract")
    page.go_back()
    view = "table" if page.is_checked("[value=table]") else "frames"
    page.wait_for_selector(f"#{view}:not([hidden])", state="attached")
    assert page.locator("section:not([hidden])").count() == 1
