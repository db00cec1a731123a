"""PDFs as programs really lay them out."""

import io
import textwrap

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from lsgn_srl.io.errors import Notice
from tests.extraction.documents.conftest import aside, seen
from tests.extraction.documents.making import pdf

PROSE = [
    "Growers picked the last pears in October and sent most of them to the press.",
    "A lorry from the coast fetched the juice twice a week until the frost came.",
    "The cooperative paid its members before the new year and kept a small reserve.",
]
ROWS = textwrap.wrap(" ".join(PROSE), 60)
BODY = [(90, 500 - 12 * n, row) for n, row in enumerate(ROWS)]


def sentences(read, *pages):
    return seen(*read("a.pdf", pdf(pages)))


@pytest.mark.parametrize(("drawn", "turned"), [(90, 90), (0, 90), (0, 180), (0, 270)])
def test_a_page_that_is_stored_or_was_turned_on_its_side(read, drawn, turned):
    def rotate(canvas):
        canvas.translate(590, 0)
        canvas.rotate(drawn)

    file = pypdfium2.PdfDocument(pdf([[rotate, *BODY] if drawn else BODY]))
    file[0].set_rotation(turned)
    file.save(stream := io.BytesIO())
    assert seen(*read("a.pdf", stream.getvalue())) == PROSE


def test_sentences_that_differ_only_in_figures_are_no_running_lines(read):
    firsts = [f"The farm pressed {30 + n} tons in {2011 + n}." for n in range(4)]
    pages = ([(90, 770, first), *BODY, (290, 30, str(n))] for n, first in enumerate(firsts, 1))
    [document] = read("a.pdf", pdf(pages))
    assert seen(document) == [one for first in firsts for one in (first, *PROSE)]
    assert aside(document) == [("running line", str(n)) for n in range(1, 5)]


def test_slides_that_build_up_and_copies_of_a_short_page(read):
    points = [
        (90, 760 - 40 * n, text) for n, text in enumerate(["We grew.", "We hired.", "We won."])
    ]
    assert sentences(read, points[:1], points[:2], points).count("We grew.") == 3
    assert sentences(read, *[[(90, 800, "Ida paid the rent")]] * 3) != []


def test_footnote_marks(read):
    def line(canvas):
        text = canvas.beginText(90, 700)
        for words, rise in ("Ida sold the farm.", 0), ("4", 4), (" Omar paid", 0), ("5", 4):
            text.setFont("Helvetica", 6 if rise else 10)
            text.setRise(rise)
            text.textOut(words)
        text.setFont("Helvetica", 10)
        text.setRise(0)
        text.textOut(" in June.")
        canvas.drawText(text)

    assert sentences(read, [line]) == ["Ida sold the farm.", "Omar paid in June."]


def test_cells_and_items_with_drawn_bullets_are_blocks(read):
    rows = [["Task", "State"], ["the cook bought flour", "done"], ["a boy swept the yard", "late"]]
    cells = [
        (90 + 200 * x, 700 - 14 * y, c) for y, row in enumerate(rows) for x, c in enumerate(row)
    ]
    assert sorted(sentences(read, cells)) == sorted(cell for row in rows for cell in row)
    items = ["The choir rented a hall", "Parents baked the cakes", "Pupils sold the seats"]
    dots = [lambda canvas, n=n: canvas.circle(82, 703 - 12 * n, 1.5, fill=1) for n in range(3)]
    assert sentences(read, [*dots, *((90, 700 - 12 * n, i) for n, i in enumerate(items))]) == items


def test_line_numbers_a_watermark_and_a_drop_capital(read):
    def watermark(canvas):
        canvas.saveState()
        canvas.rotate(40)
        canvas.setFont("Helvetica", 60)
        canvas.drawString(330, 200, "DRAFT")
        canvas.restoreState()

    numbered = [item for n, row in enumerate(BODY, 1) for item in ((50, row[1], str(n)), row)]
    assert sentences(read, numbered) == PROSE
    [document] = read("a.pdf", pdf([[*BODY[:2], watermark, *BODY[2:]]]))
    assert seen(document) == PROSE and [text for _, text in aside(document)] == ["DRAFT"]
    beside = [(116, 500, ROWS[0][1:]), (116, 488, ROWS[1])]
    assert sentences(read, [(90, 488, "G", 30), *beside, *BODY[2:]]) == PROSE


def test_a_scan_with_a_typed_stamp_is_named(read):
    def scan(canvas):
        canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0, 595, 840)

    notice, _ = read("a.pdf", pdf([BODY, [scan, (60, 400, "Received 3 May")]]))
    assert isinstance(notice, Notice) and "the first being 2" in str(notice)


def test_a_filled_field_and_a_property_that_was_cut(read):
    def field(canvas):
        canvas.acroForm.textfield("The dog bit a courier.", x=90, y=660, width=300, height=20)
        canvas.setTitle("XXXX")

    content = pdf([[(90, 700, "Say what happened."), field]])
    assert b"(XXXX)" in content
    found = seen(*read("a.pdf", content.replace(b"(XXXX)", b"(\xfe\xff\xd8\x3d)")))
    assert found == ["Say what happened.", "The dog bit a courier."]
