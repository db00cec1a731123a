"""Text that mail programs, web pages and news databases put where a reader could lose it."""

import base64
import io
import re
from datetime import date

import pytest
import xlsxwriter

from tests.extraction.documents import making
from tests.extraction.documents.conftest import aside

HEAD = b"From: desk@example.org\nSubject: Re: boats\n"
OUTLOOK = "From: Ida <ida@example.org>\nSent: 2 March 2020 10:00\nTo: Desk\nSubject: Boats\n\n"
STORY = "<p>The harbour board met on Tuesday, and approved the timetable after a long debate.</p>"


def prose(document):
    return " ".join(" ".join(document.text[b.start : b.end].split()) for b in document.blocks)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (HEAD + b"\nHere is what ida@example.org wrote to us:\n\nWe paid.", "We paid."),
        (
            HEAD + b"Content-Transfer-Encoding: base64 \n\n" + base64.b64encode(b"We paid."),
            "We paid.",
        ),
        (
            making.mail(
                None, html='<blockquote style="border:none">We paid.</blockquote>', subject="Re: x"
            ),
            "We paid.",
        ),
        (making.mail("Please open this message in a browser.", html="<p>We paid.</p>"), "We paid."),
        (
            HEAD + f"\nMy answers are below.\n\n{OUTLOOK}Who paid?\nWe paid.\n".encode(),
            "Who paid? We paid.",
        ),
        (
            b"From desk Tue Mar  3 09:00:00 2020\n"
            + HEAD
            + b"\nHi.\nFrom Friday 10:30 to 2021 we pay.",
            "From Friday 10:30 to 2021 we pay.",
        ),
        (HEAD + b"Content-Type: text/plain; charset=gbk\n\n" + "€ 𠀀".encode("gb18030"), "€ 𠀀"),
    ],
    ids=range(7),
)
def test_mail(read, content, text):
    [document] = read("a.eml", content)
    assert text in prose(document)


def test_a_reply_that_points_to_nothing_below_still_drops_what_it_quotes(read):
    [document] = read("a.eml", HEAD + f"\nWe paid.\n\n{OUTLOOK}Who paid?\n".encode())
    assert prose(document) == "We paid."


def test_a_flowed_signature_is_no_part_of_its_paragraph(read):
    [document] = read(
        "a.eml", HEAD + b"Content-Type: text/plain; format=flowed\n\nWe paid \n-- \nIda"
    )
    assert "paid --" not in document.text


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        ("Café".encode("latin-1"), "Café"),
        ("Café".encode(), "Café"),
        (b"=?gb2312?B?" + base64.b64encode("朱镕基".encode("gbk")) + b"?=", "朱镕基"),
    ],
)
def test_headers(read, subject, title):
    [document] = read("a.eml", b"Subject: " + subject + b"\n\nWe paid.", keep=("title",))
    assert document.metadata["title"] == title


def test_an_attachments_name(read):
    content = making.mail("Hi.", [("NAME.txt", b"We paid.")]).replace(b"NAME", "Zoë".encode())
    assert read("a.eml", content)[1].id == "a.eml/Zoë.txt"


@pytest.mark.parametrize(
    ("style", "attributes", "is_shown"),
    [
        (".a{display:none}.a.b{display:block}", 'class="a b"', True),
        (".a.b{display:block}.a{display:none}", 'class="a b"', True),
        (".a{display:none}", 'class="a" style="display:block"', True),
        (".a{display:none}.b{display:block}", 'class="b a"', True),
        (".a{display:none}.a.b{display:block}", 'class="a"', False),
        (".a{display:none!important}", 'class="a" style="display:block"', False),
    ],
)
def test_the_style_that_wins(read, style, attributes, is_shown):
    [document] = read("a.html", f"<style>{style}</style>{STORY}<p {attributes}>We paid.</p>")
    assert ("We paid." in document.text) == is_shown


def test_a_lead_above_the_heading_stays(read):
    [document] = read("a.html", f"<p>News</p><p>The clerk hid two invoices</p><h1>More</h1>{STORY}")
    assert document.text.startswith("The clerk hid two invoices")


def test_a_page_without_a_charset_is_not_guessed_at(read):
    [fault] = read("a.html", "<p>Señor Muñoz paid.</p>".encode("cp1252"))
    assert "--encoding" in str(fault)


@pytest.mark.parametrize(
    "box",
    [
        '<div><h3><a href="/ferry">A ferry sank</a></h3><p>Divers found the wreck.</p></div>',
        '<p>Read more: <a href="/ferry">Divers found the wreck</a> of the old ferry.</p>',
        '<p>Like the wreck story? <a href="/join">Subscribe</a> today for more of them.</p>',
        '<div><p>We write of each wreck.</p><form><input type="email"></form></div>',
    ],
)
def test_teasers_and_prompts(read, box):
    [document] = read("a.html", f"<article>{STORY * 3}{box}</article>")
    assert "wreck" not in document.text and "wreck" in str(aside(document))
    assert document.text.count("The harbour board") == 3


@pytest.mark.parametrize(
    "layout",
    [
        "{n} of 2 DOCUMENTS\nThe Courier\nMarch {n}, 2021 Monday\nLENGTH: 9 words\n{text}\n\n",
        "The Courier\n\n{n} March 2021\nBody\n{text}\nLoad-Date: May 9, 2021\nEnd of Document\n\n",
        "The Courier\n{n} March 2021\n\n{text}\n\nDocument COUR00002021030{n}eh3100001\n\n",
    ],
)
@pytest.mark.parametrize("suffix", ["txt", "docx"])
def test_a_news_databases_export(read, layout, suffix):
    text = layout.format(n=1, text="Ida paid.") + layout.format(n=2, text="Omar left.")
    found = read(f"a.{suffix}", text if suffix == "txt" else making.word(text.split("\n")))
    assert [(one.id, one.date, prose(one)) for one in found] == [
        (f"a.{suffix}/1", date(2021, 3, 1), "The Courier Ida paid."),
        (f"a.{suffix}/2", date(2021, 3, 2), "The Courier Omar left."),
    ]


def test_word_parts_in_any_case_and_the_day_of_saving(read):
    def change(name, data):
        if name == "docProps/core.xml":
            return re.sub(rb"(modified[^>]*>)\d{4}-\d\d-\d\d", rb"\g<1>2021-03-04", data)
        return data.replace(b"word/document.xml", b"word/Document.xml")

    [document] = read("a.docx", making.repacked(making.word(["We paid."]), change))
    assert (document.text, document.date) == ("We paid.", date(2021, 3, 4))


def test_a_shared_string_is_unescaped_once(read):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["text", "scan_x0041_a"])
    assert [document.text for document in read("a.xlsx", content.getvalue())] == ["scan_x0041_a"]
