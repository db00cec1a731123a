"""From each kind of file to the sentences that a model sees."""

import io
import zipfile
from datetime import datetime

import pytest

from lsgn_srl import SrlError
from lsgn_srl.io.errors import Notice
from lsgn_srl.language.prose import sentences_of
from lsgn_srl.structures import Span
from tests.extraction.documents import making
from tests.extraction.documents.conftest import SPLITTER, seen
from tests.support import ROOT

PARAGRAPHS = [
    [f"The {who} sold boat {n} to a neighbour who had wanted it for years." for n in range(5)]
    for who in ("fisher", "widow", "council")
]
SENTENCES = [sentence for paragraph in PARAGRAPHS for sentence in paragraph]
TEXTS = [" ".join(paragraph) for paragraph in PARAGRAPHS]


@pytest.mark.parametrize(
    ("columns", "order"),
    [
        (1, list),
        (2, list),
        (2, lambda body: sorted(body, key=lambda line: -line[1])),
        (2, lambda body: sorted(body, key=lambda line: -line[0])),
    ],
    ids=["one column", "two", "drawn row by row", "drawn right first"],
)
def test_a_pdf_is_read_in_order_without_its_margins(read, columns, order):
    pages = making.typeset([" ".join(SENTENCES[:12])], columns=columns, rows=5, order=order)
    [document] = read("a.pdf", making.pdf(pages))
    assert seen(document) == SENTENCES[:12]
    last = list(sentences_of(document, SPLITTER))[-1]
    assert (
        document.page_at(0) == 1 < document.page_at(last.source_of(Span(5, 13)).end) == len(pages)
    )


def test_a_pdfs_heading_broken_word_and_footnote(read):
    first = [(60, 790, "Harbour plans", 16), (60, 760, "After a long debate the old council ap-")]
    first += [(60, 748, "proved the well-known plan, and then the"), (60, 700, "1 See the map.", 7)]
    [document] = read(
        "a.pdf", making.pdf([first, [(60, 760, "Mayor of the town signed it at once.")]])
    )
    assert seen(document) == [
        "Harbour plans",
        "After a long debate the old council approved the well-known plan, and then the Mayor of "
        "the town signed it at once.",
        "1 See the map.",
    ]


def test_word_has_its_tables_lists_and_notes_in_order(read):
    content = making.word(
        ["One left", "Five left"], ["Two left", "Three left"], ["Four left"], "Six"
    )
    [document] = read("a.docx", content, keep=("title",))
    assert seen(document) == [f"{n} left" for n in "One Two Three Four Five".split()] + ["Six"]
    assert [block.kind for block in document.blocks[1:4]] == ["cell", "cell", "item"]
    assert document.metadata == {"title": "Council minutes"}


def test_a_page_gives_its_main_text(read):
    short = (ROOT / "fixtures/inbox/news.html").read_text()
    expected = ["The ferry company bought two ships.", "It won't raise its fares."]
    assert seen(*read("a.html", short)) == [*expected, "Passengers welcomed the news."]
    article = "".join(f"<p>{text}</p><img src='http://127.0.0.1:9/x'>" for text in TEXTS)
    long = short.replace("<article>", f"<article>{article}").replace("utf-8", "windows-1252")
    found = seen(*read("a.html", long.replace("ships", "cafés").encode("cp1252")))
    assert found[:16] == [*SENTENCES, "The ferry company bought two cafés."] and len(found) == 18


@pytest.mark.parametrize(
    "content",
    [
        making.mail("Lena sold it.", html="<p>Lena sold it.</p>"),
        making.mail("Lena sold it.\n\nOn 2 May, a@example.org wrote:\n> Ida left.\n>> Omar paid."),
        making.mail("> Ida left.\n\nLena sold it."),
        making.mail("Lena sold it.\n-----Original Message-----\nFrom: Ida\n\nIda left."),
        making.mail("Lena sold it.\n\nFrom: Ida\nSent: Monday\n\nIda left."),
        making.mail(None, html="Lena <b>sold</b> it.<blockquote><p>Ida left.</p></blockquote>"),
    ],
    ids=range(6),
)
def test_a_reply_gives_its_own_body_once(read, content):
    reply = content.replace(b"Subject: ", b"Subject: Re: ")
    [document] = read("a.eml", reply, keep_all=True)
    assert seen(document) == ["Lena sold it."]
    assert document.metadata["date"] == datetime(2020, 3, 3, 9)


def test_attachments_are_documents_and_their_names_are_no_paths(read, tmp_path):
    attached = [("../../a.docx", making.word(["Ida left."])), ("b.png", b"x"), ("c.pdf", b"x")]
    _, inner, other, broken = read("a.eml", making.mail("Hello.", attached))
    assert (inner.id, seen(inner)) == ("a.eml/../../a.docx", ["Ida left."])
    assert isinstance(other, Notice) and "a.eml/c.pdf: not a whole PDF" in str(broken)
    assert [path.name for path in tmp_path.iterdir()] == ["a.eml"]


def _bomb():
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2_000_000)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", making.pdf([[]]), "may be a scan"),
        ("a.pdf", making.pdf([[(9, 9, "Hi")]], encrypt="word"), "has a password"),
        ("a.pdf", making.pdf([[]] * 4), "more than 3 pages; set LSGN_SRL_MAX_PAGES"),
        ("a.docx", making.word(["Hi"])[:900], "not a whole Word file"),
        ("a.docx", b"\xd0\xcf\x11\xe0 and more", "has a password"),
        ("a.docx", _bomb(), "LSGN_SRL_MAX_UNPACKED_BYTES"),
        ("a.xlsx", _bomb(), "LSGN_SRL_MAX_UNPACKED_BYTES"),
        ("a.eml", "Just some text.", "no header"),
        ("a.eml", making.mail("", [("b.eml", making.mail("", [("c.txt", b"")]))]), "1 levels of"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(read, name, content, cause, monkeypatch):
    for limit, value in ("PAGES", 3), ("UNPACKED_BYTES", 10**6), ("ATTACHMENT_DEPTH", 1):
        monkeypatch.setenv(f"LSGN_SRL_MAX_{limit}", str(value))
    error = read(name, content)[-1]
    assert isinstance(error, SrlError) and str(error).startswith(name) and cause in str(error)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.md",
            "Lena sold the boat<br>Omar paid the bill",
            "Lena sold the boat|Omar paid the bill",
        ),
        ("a.md", "|Ida left|Omar<br/>paid|\n|-|-|\n|a \\| b|c|", "Ida left|Omar paid|a | b|c"),
        (
            "a.md",
            "> Ida [left](http://a/left.) *it*.[^1]\n\n[^1]: Omar paid.",
            "Ida left it.|Omar paid.",
        ),
        ("a.txt", "Actions\n- Omar signed it\n- Ida left", "Actions|Omar signed it|Ida left"),
        ("a.txt", "1. Open the valve\n2. Close the\n   door", "Open the valve|Close the door"),
        (
            "a.txt",
            "Results\nThe council met on Monday and agreed.",
            "Results|The council met on Monday and agreed.",
        ),
        (
            "a.txt",
            "It rose by\n12. Then it fell\n- or so we hear.",
            "It rose by 12.|Then it fell - or so we hear.",
        ),
        ("a.txt", "It ap-\nproved a long-\nterm plan.", "It approved a long-term plan."),
        (
            "a.txt",
            "It conﬁrmed, de\u00adliv\u200bered a cafe\u0301.",
            "It confirmed, delivered a café.",
        ),
        (
            "a.txt",
            "It sold in 1914.[1] Omar paid [2].[3]Many left.",
            "It sold in 1914.|Omar paid.|Many left.",
        ),
        ("a.txt", "\x1b[1;32mIda paid.\x1b[0m Omar left.", "Ida paid.|Omar left."),
        ("a.eml", "From: Ida\rSubject: Re: it\r\rIda paid.\r\r> Omar left.\r", "Ida paid."),
        ("a.txt", "I didn&#39;t pay.<br /><br />Ida did", "I didn't pay.|Ida did"),
        (
            "a.txt",
            "See this:\n" + ("Qk+/" * 19 + "\n") * 500 + "QQ==\nIda left.",
            "See this:|Ida left.",
        ),
    ],
    ids=range(14),
)
def test_what_the_model_sees(read, name, text, expected):
    assert "|".join(seen(*read(name, text))) == expected
