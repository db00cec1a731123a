"""What the tests in a browser share."""

import csv
import io

from playwright.sync_api import expect

from lsgn_srl.io.safe_text import unguarded


def downloaded(page, selector):
    page.wait_for_timeout(120)  # Chromium drops a download that is the eleventh in a second.
    with page.expect_download() as download:
        page.click(selector)
    return download.value.path()


def table_in(path):
    found = csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig")))
    return [{name: unguarded(cell) for name, cell in row.items()} for row in found]


def rows(page):
    return table_in(downloaded(page, "#download"))


def go(page, address):
    """Returns once the explorer has drawn what the address says."""
    page.evaluate(
        """(hash) => new Promise((done) => {
          if (location.hash.slice(1) === hash) done();
          addEventListener("hashchange", () => done(), { once: true });
          location.hash = hash;
        })""",
        address,
    )


def click(page, target):
    """Presses a control that changes the address, and waits for the drawing."""
    page.evaluate("window.drawn = false; addEventListener('hashchange', () => { drawn = true; })")
    target.click()
    page.wait_for_function("() => window.drawn")


def tick(page, column, value):
    facet = page.locator(f"[data-column='{column}']")
    click(page, facet.get_by_role("checkbox", name=value, exact=True))


def lines(place):
    """The text of each cell of a table's body."""
    script = "all => all.map((line) => [...line.cells].map((cell) => cell.textContent.trim()))"
    return place.locator("tbody tr").evaluate_all(script)


def label(page, text):
    page.fill("textarea", text)
    page.click("#label")


def expect_actions(page, *actions):
    expect(page.locator(".fact.action bdi")).to_have_text(list(actions))
