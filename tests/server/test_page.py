"""The page in Chromium, as a place to work."""

import base64

import pytest
from playwright.sync_api import expect

import lsgn_srl
from tests.browsing import downloaded, expect_actions, label, rows
from tests.extraction.documents import making
from tests.server.test_http import TEXT, serving
from tests.support import EXPORT_2, json_lines

LINES = [(60, 700, TEXT), (60, 600, "Ida gave up in May."), (60, 500, "Whoever else left.")]
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, content] of files) {
    const bytes = Uint8Array.from(atob(content), (c) => c.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], name));
  }
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def url():
    with serving("--model", EXPORT_2, "--max-upload-bytes", "2500000") as (_, client):
        yield str(client.base_url)


@pytest.fixture
def page(browser, url):
    page, faults = browser.new_context().new_page(), []
    page.on("pageerror", faults.append)
    page.route(
        lambda to: not to.startswith(("http://127.0.0.1", "http://localhost", "blob:")),
        lambda r: faults.append(r.request.url) or r.abort(),
    )
    page.goto(url)
    yield page
    page.context.close()
    assert not faults


def drop(page, files):
    page.evaluate(DROP, [[name, base64.b64encode(data).decode()] for name, data in files.items()])


def remove(page, number):
    page.locator(".card").nth(number).get_by_text("Correct", exact=True).click()
    page.click("#editor-remove")


def test_a_dropped_pdf_is_searched_sorted_traced_and_downloaded(page):
    drop(page, {"<i>a.pdf": making.pdf([LINES])})
    expect_actions(page, "sell", "give", "leave")
    page.get_by_label("Order").select_option("action")
    expect_actions(page, "give", "leave", "sell")
    page.fill("#search", "GIV")
    page.keyboard.press("Enter")
    expect_actions(page, "give")
    assert [(row["lemma"], row["page"]) for row in rows(page)] == [("give", "1")]
    assert page.locator(".card mark").all_inner_texts() == ["Ida", "gave up"]
    assert "<i>a.pdf · page 1" in page.inner_text(".place")
    page.click("text=In the document")
    assert TEXT in page.inner_text(".source")


def test_a_correction_by_keyboard_survives_a_reload_and_is_learned(page, cli, tmp_path):
    label(page, f"{TEXT} Whoever else left.")
    page.get_by_text("Correct", exact=True).first.press("Enter")
    page.press("#editor-switch summary", "Enter")
    page.fill("#cell-ARG1", "boat")
    page.keyboard.press("Enter")
    page.wait_for_selector(".corrected")
    remove(page, 1)
    page.reload()
    page.click("#label")
    page.wait_for_selector("text=2 sentences, 1 event")
    page.click("text=2 corrections")
    (tmp_path / "c.jsonl").write_bytes(downloaded(page, "#save-corrections").read_bytes())
    options = ["--model", EXPORT_2, "--learning-rate", 0.03]
    assert "learned 2 of 2" in cli("finetune", tmp_path / "c.jsonl", tmp_path / "run", *options).err
    found = lsgn_srl.Extractor(tmp_path / "run").from_texts([f"{TEXT} Whoever else left."])
    assert [row["ARG1"] for row in found] == ["boat"]


def test_saving_with_no_change_changes_no_row(page):
    label(page, " ".join(text for _, _, text in LINES))
    expect_actions(page, "sell", "give", "leave")
    before = rows(page)
    for number in range(3):
        page.get_by_text("Correct", exact=True).nth(number).click()
        page.click("#editor-save")
    assert rows(page) == before and page.is_hidden("#corrections")


def test_a_correction_stays_in_its_document_is_shared_by_tabs_and_can_be_undone(page, url):
    older = page.context.new_page()
    older.goto(url)
    drop(page, {"a.txt": TEXT.encode(), "b.txt": TEXT.encode()})
    remove(page, 0)
    expect(page.locator(".place")).to_have_text(["b.txt"])
    older.click("text=1 correction")
    [line] = json_lines(downloaded(older, "#save-corrections").read_text())
    assert line["removed"] is True and line["predicate"] == "sold"
    older.click("text=Undo")
    expect(page.locator(".place")).to_have_text(["a.txt", "b.txt"])


def test_label_during_a_run_labels_the_new_text(page):
    drop(page, {"a.txt": f"{TEXT} ".encode() * 99_000})
    page.wait_for_selector("progress[value]")
    label(page, "Ida gave up in May.")
    expect_actions(page, "give")


def test_every_filter_of_the_download_is_on_show(page):
    label(page, f"{TEXT} Ida gave up in May.")
    page.fill("#search", "Ida")
    assert len(rows_after(page, "Escape")) == 2
    page.fill("#search", "Ida")
    assert len(rows_after(page, "Enter")) == 1
    page.click("text=Frames")
    expect(page.locator(".chip")).to_have_text(["Actor: Ida ×"])


def rows_after(page, key):
    page.keyboard.press(key)
    expect(page.locator(".chip")).to_have_count(int(key == "Enter"))
    return rows(page)


def test_an_oversized_file_costs_only_itself_and_every_problem_is_listed(page):
    broken = {f"{number}.pdf": b"no PDF" for number in range(25)}
    drop(page, {"big.txt": b"a " * 1_300_000, **broken, "good.txt": TEXT.encode()})
    expect_actions(page, "sell")
    assert page.locator("#problems li").count() == 26 and "big.txt" in page.inner_text("#problems")


def test_a_dropped_folder_is_read(page):
    found = page.evaluate("""async () => {
      const file = (path) => ({ isFile: true, name: path.split("/").pop(), fullPath: path,
        file: (take) => take(new File(["text"], path)) });
      const batches = [[file("/f/b.txt"), file("/f/.hidden")], [file("/f/a.txt")], []];
      const readEntries = (take) => take(batches.shift());
      const folder = { isDirectory: true, createReader: () => ({ readEntries }) };
      const item = { kind: "file", webkitGetAsEntry: () => folder, getAsFile: () => null };
      const { droppedFiles } = await import("./files.js");
      return (await droppedFiles({ items: [item] })).map(({ name }) => name);
    }""")
    assert found == ["f/a.txt", "f/b.txt"]


def test_an_added_event_has_its_page_and_its_cells(page):
    drop(page, {"a.pdf": making.pdf([[(60, 700, TEXT)], [(60, 700, "What a view!")]])})
    page.click("text=Frames")
    page.locator(".frames").last.get_by_text("Add an event").click()
    page.click("#editor-words >> text='view'")
    page.click("#cell-who")
    for word in "What", "a":
        page.click(f"#editor-words >> text='{word}'")
    page.click("#editor-save")
    expect(page.locator(".frames").last.locator("li")).to_have_text(["Actionview"])
    assert [rows(page)[-1][name] for name in ("page", "who", "action")] == ["2", "What a", "view"]


def test_a_double_click_and_an_edit_far_down_keep_their_event(page):
    label(page, "\n\n".join([TEXT] * 320))
    for _ in range(2):
        page.click("#view >> text=Show more")
    card = page.locator(".card").nth(310)
    event = card.get_attribute("data-event")
    card.get_by_text("Correct", exact=True).dblclick()
    page.select_option("#editor-stance", "denied")
    page.click("#editor-save")
    expect(page.locator(".card:has(.corrected)")).to_have_attribute("data-event", event)
    expect(card).to_be_in_viewport()
    expect(card.get_by_text("Correct", exact=True)).to_be_focused()


def test_on_a_phone_it_opens_on_the_events_with_their_time(page):
    page.set_viewport_size({"width": 360, "height": 900})
    attack = "<script>document.title='x'</script><img src=x>"
    page.keyboard.insert_text(f"Ida gave up in May.\n\n🐈 {attack}")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".fact.when").first).to_be_in_viewport(ratio=1)
    page.click("text=Frames")
    expect(page.locator(".frames h2").last).to_have_text(f"🐈 {attack}")
    assert page.locator("main script, main img").count() == 0 and page.title() != "x"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_what_a_reader_set_aside_is_shown(page):
    reply = making.mail(f"{TEXT}\n\n> Ida left.", subject="Re: the boat")
    drop(page, {"a.eml": reply})
    page.click("text=Set aside")
    assert "Ida left." in page.inner_text("#set-aside-list")


def test_one_press_labels_once_and_an_overlong_sentence_costs_only_itself(page):
    sent = []
    page.on("request", lambda request: sent.append(request.method))
    page.fill("textarea", "word " * 2001 + f"\n\n{TEXT}")
    page.press("textarea", "Control+Enter")
    page.wait_for_selector("text=1 sentence, 1 event")
    assert sent.count("POST") == 1
    message = "Your text: sentence 1 is too long to label, and was skipped."
    assert page.inner_text("#problems") == message


def test_long_work_can_be_cancelled(page):
    content = f"{TEXT} ".encode() * 99_000
    page.set_input_files("#files", {"name": "a.txt", "mimeType": "text/plain", "buffer": content})
    page.wait_for_selector("progress[value]")
    page.click("#cancel")
    page.wait_for_selector("text=Cancelled.")


def test_under_a_token_the_reference_can_authorize_and_a_stopped_server_leaves_no_rows(page):
    with serving("--token", "secret") as (_, client):
        page.goto(str(client.base_url.join("/docs")))
        expect(page.get_by_role("button", name="Authorize").first).to_be_visible()
        page.goto(str(client.base_url))
        label(page, TEXT)
        page.fill("#token", "secret")
        page.click("#label")
        expect_actions(page, "sell")
    label(page, "Ida left.")
    page.wait_for_selector("text=The server cannot be reached")
    assert page.is_hidden("#explorer")


def test_a_page_of_another_origin_is_refused(page, url):
    page.goto(url.replace("127.0.0.1", "localhost") + "/health")
    with page.expect_response("**/label") as reply:
        page.evaluate(
            "to => fetch(to, { method: 'POST', mode: 'no-cors', body: '{}' })", f"{url}/label"
        )
    assert reply.value.status == 403


def test_back_gives_the_view_before(page):
    label(page, TEXT)
    for view in "Counts", "Frames":
        page.click(f".tabs >> text={view}")
        expect(page.locator("[aria-current]")).to_have_text(view)
    for view in "Counts", "Sentences":
        page.go_back()
        expect(page.locator("[aria-current]")).to_have_text(view)
