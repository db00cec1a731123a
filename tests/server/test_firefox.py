"""The main path of the report and of the page, in Firefox. Playwright cannot drive Debian's."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.server.test_http import serving

TEXT = "Maria Lopez did not sign the contract. Police said that Maria Lopez paid $3 million."


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox")
    folder = tmp_path_factory.mktemp("firefox")
    # Firefox calls its makers' services as it starts. It gets no DNS, and a proxy that is closed.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = {"network.dns.disabled": True, "network.proxy.type": 1}
        settings |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
        for scheme in "http", "ssl":
            settings[f"network.proxy.{scheme}"] = "127.0.0.1"
            settings[f"network.proxy.{scheme}_port"] = closed.getsockname()[1]
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        log = str(folder / "log")
        browser = Marionette(port=port, bin=program, headless=True, prefs=settings, gecko_log=log)
        browser.start_session()
        browser.timeout.implicit = 30
        yield browser
        browser.quit()
        browser.cleanup()


def find(firefox, selector):
    return firefox.find_element(By.CSS_SELECTOR, selector)


def expect(firefox, selector, *texts):
    script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
    Wait(firefox, 30).until(lambda _: firefox.execute_script(script, [selector]) == list(texts))


def test_an_actor_is_found_in_a_report(firefox, cli, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    cli("extract", tmp_path / "a.txt", "-o", tmp_path / "a.csv")
    cli("count", tmp_path / "a.csv", "-o", tmp_path / "a.html")
    firefox.navigate((tmp_path / "a.html").as_uri())
    find(firefox, "#search").send_keys("lopez", Keys.ENTER)
    expect(firefox, "section:nth-child(2) td", "sign", "contract", "1 denied")
    find(firefox, "section .number").click()
    expect(firefox, ".card mark", "Maria Lopez", "paid", "$3 million")


def test_a_row_is_corrected_and_stays_so(firefox):
    with serving("--model", "fast") as (_, client):
        firefox.navigate(str(client.base_url))
        find(firefox, "textarea").send_keys(TEXT)
        find(firefox, "#label").click()
        find(firefox, ".card button").click()
        find(firefox, "#editor-words mark:nth-child(7)").click()
        find(firefox, "#editor-stance option:nth-child(5)").click()
        find(firefox, "#editor-save").click()
        firefox.refresh()
        find(firefox, "#label").click()
        cells = "contract", "sign", "contract", "asked"
        expect(firefox, ".card:has(.corrected) .fact bdi", *cells)
