"""The main path of the report and of the page, in Firefox."""

import shutil
import socket

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browsing import label, lines
from tests.server.test_http import serving

TEXT = "Maria Lopez did not sign the contract. Police said that Maria Lopez paid $3 million."


@pytest.fixture(scope="module")
def page():
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox")
    # Firefox calls its makers' services as it starts. It gets no DNS, and a proxy that is closed.
    with socket.socket() as closed, sync_playwright() as playwright:
        closed.bind(("127.0.0.1", 0))
        settings = {"network.dns.disabled": True, "network.proxy.type": 1}
        settings |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
        for scheme in "http", "ssl":
            settings[f"network.proxy.{scheme}"] = "127.0.0.1"
            settings[f"network.proxy.{scheme}_port"] = closed.getsockname()[1]
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, firefox_user_prefs=settings
        )
        yield browser.new_page()
        browser.close()


def test_an_actor_is_found_in_a_report(page, cli, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    cli("extract", tmp_path / "a.txt", "-o", tmp_path / "a.csv")
    cli("count", tmp_path / "a.csv", "-o", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    page.fill("#search", "lopez")
    page.keyboard.press("Enter")
    expect(page.locator("#view h2")).to_have_text("Maria Lopez")
    assert lines(page.locator("section").nth(1)) == [["sign", "contract", "1 denied"]]
    page.click("section .number >> nth=0")
    expect(page.locator(".card mark")).to_have_text(["Maria Lopez", "paid", "$3 million"])


def test_a_row_is_corrected_and_stays_so(page):
    with serving("--model", "fast") as (_, client):
        page.goto(str(client.base_url))
        label(page, TEXT)
        page.click(".card >> text='Correct'")
        page.click("#editor-words >> text='contract'")
        page.select_option("#editor-stance", "asked")
        page.click("#editor-save")
        page.reload()
        page.click("#label")
        cells = page.locator(".card:has(.corrected) .fact bdi")
        expect(cells).to_have_text(["contract", "sign", "contract", "asked"])
