"""The size of a report, and how long Chromium takes to open it and to answer each kind of click.

A click is timed from the press until the page has been drawn again.
"""

import argparse
import os
import shutil
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

_TAB = ".tabs [data-key='view {}']"
# Both switches go off first, so that the views count all events.
_CLICKS = (
    "[data-key=namedOnly]",
    "[data-key=actionsOnly]",
    *map(_TAB.format, ("sentences", "time", "compare", "events")),
    "[data-column=action] input",
    "[data-column=action] li + li input",
    "[data-column=action] form button",
    ".chip",
    "[data-column=who] li + li input",
    ".chip",
    "#view .value",
    "#view .number",
    ".chip",
    _TAB.format("names"),
    "[data-key='join all']",
)
_TIMED = """(selector) => new Promise((done) => {
  const started = performance.now();
  const stop = () => done(performance.now() - started);
  const drawn = () => requestAnimationFrame(() => setTimeout(stop));
  addEventListener("hashchange", drawn, { once: true });
  document.querySelector(selector).click();
})"""


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed.report", description=__doc__)
    parser.add_argument("report", type=Path, help="made with a --by for a time and one for a group")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        program, is_root = shutil.which("chromium"), os.getuid() == 0
        browser = playwright.chromium.launch(executable_path=program, chromium_sandbox=not is_root)
        page = browser.new_context(offline=True).new_page()
        started = time.perf_counter()
        page.goto(options.report.resolve().as_uri())
        page.wait_for_selector("#found")
        seconds, size = time.perf_counter() - started, options.report.stat().st_size
        print(f"{size / 1e6:.1f} MB, open in {seconds:.1f} s: {page.inner_text('#found')}")
        for selector in _CLICKS:
            page.wait_for_timeout(500)
            print(f"{page.evaluate(_TIMED, selector):4.0f} ms  {selector}")


if __name__ == "__main__":
    main()
