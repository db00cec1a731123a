import pytest

from lsgn_srl import formats
from tests.support import EXPORT, GOLD, frame, sentence

MARKUP = "<script>alert(1)</script> [bold] $x^$ &amp; {{7*7}}"
SYSTEM = "_<b>[bold]$x^$.jsonl"


@pytest.fixture
def files(tmp_path):
    text = MARKUP + " word" * 69 + " " + "w" * 200
    formats.write([sentence(text, frame(5, "ARG0:0-5 ARG1:6-75"))], tmp_path / "gold", "json")
    formats.write([sentence(text, frame(5, "ARG2:0-5 ARG1:6-75"))], tmp_path / SYSTEM, "json")
    return tmp_path / "gold", tmp_path / SYSTEM


def test_the_terminal_names_every_span(cli):
    out = cli("show", GOLD).out
    assert "[ARG1: The café] , [ARG0: Omar] [V: said] , [C-ARG1: closed early] ." in out
    assert "[ARG0: Whoever else] [V: left]" in out and "[R-ARG0: Whoever] else" in out
    assert cli("show", GOLD, "--first", 3, "--limit", 1).out.strip() == "3. What a view !"


def test_long_runs_outside_a_frame_are_shortened(cli, tmp_path):
    numbers = sentence(" ".join(map(str, range(60))), frame(20, "A1:40-41"))
    formats.write([numbers], tmp_path / "long", "json")
    line = "20  … 16 17 18 19 [V: 20] 21 22 23 24 … 36 37 38 39 [A1: 40] 41 42 43 44 …\n"
    assert line in cli("show", tmp_path / "long").out


def test_a_comparison_marks_errors_in_words(cli, files):
    out = cli("show", files[1], "--gold", files[0], "--errors").out
    assert f"[✗ missed ARG0: {MARKUP}]" in out and f"[✗ excess ARG2: {MARKUP}]" in out
    assert cli("show", GOLD, "--gold", GOLD, "--errors").out == ""


def test_the_terminal_shows_markup_and_escape_codes_as_text(cli, files, tmp_path):
    out = cli("analyze", *files).out
    assert MARKUP in out and SYSTEM in out
    formats.write([sentence("\x1b[2J")], tmp_path / "codes", "json")
    assert "1. \\x1b[2J" in cli("show", tmp_path / "codes").out


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.parametrize("command", ["show", "analyze"])
def test_pages_in_a_browser(cli, files, browser, command, width, tmp_path):
    gold, predicted = files
    inputs = [predicted, "--gold", gold] if command == "show" else [gold, predicted]
    cli(command, *inputs, "--html", tmp_path / "page.html")
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "page.html").as_uri())
    assert len(requests) == 1
    assert MARKUP in page.inner_text("body") and SYSTEM in page.inner_text("body")
    assert page.locator("script, b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".wrong").first.inner_text().startswith("✗ missed ARG0")
    if command == "analyze":
        assert SYSTEM in page.locator("svg").first.text_content()


def test_meanings_are_shown(cli, tmp_path):
    answers = EXPORT.with_name("span_graph.jsonl")
    assert "for money; ARG0 = Seller; ARG1 = Thing Sold" in cli("show", answers).out
    cli("show", answers, "--html", tmp_path / "page")
    assert '<span class="meaning">Seller</span>' in (tmp_path / "page").read_text()
