"""In Word and Excel, the text is what its author sees."""

import re

import pytest

from lsgn_srl import SrlError
from lsgn_srl.io.errors import Notice
from tests.extraction.documents.conftest import aside, seen
from tests.extraction.documents.making import repacked, run, word, word_of, workbook

RAISED = '<w:vertAlign w:val="superscript"/>'
RUBY = (
    f"<w:r><w:ruby><w:rt>{run('なら')}</w:rt><w:rubyBase>{run('奈良')}</w:rubyBase></w:ruby></w:r>"
)
PROMPT = "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"
JOINED = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
ROWS = [["text"], ["Ida paid."]]


@pytest.mark.parametrize(
    ("runs", "expected", "left_out"),
    [
        (run("Ida did ") + run("not ", "<w:vanish/>") + run("pay."), "Ida did pay.", "not"),
        (f"{run('Ida did ')}<w:del>{run('not ')}</w:del>{run('pay.')}", "Ida did pay.", "not"),
        (run("Ida paid.") + run("7", RAISED) + run(" Omar left."), "Ida paid.|Omar left.", "7"),
        (
            f"{JOINED}{run('The old mill ')}</w:p><w:p>{run('burned.')}",
            "The old mill burned.",
            None,
        ),
        (run("Ida paid.") + PROMPT.format(run("Type here")), "Ida paid.", "Type here"),
        (run("Ida visited ") + RUBY, "Ida visited 奈良", "なら"),
        (f"{run('Ida paid')}<w:r><w:ptab/></w:r>{run('twice')}", "Ida paid twice", None),
    ],
    ids=["hidden", "deleted", "note mark", "deleted paragraph mark", "prompt", "ruby", "tab"],
)
def test_a_paragraph(read, runs, expected, left_out):
    [document] = read("a.docx", word_of(f"<w:p>{runs}</w:p>"))
    assert "|".join(seen(document)) == expected
    assert [text for reason, text in aside(document) if reason != "running line"] == (
        [left_out] if left_out else []
    )


def test_an_inserted_part_is_read_and_a_file_of_pictures_is_named(read):
    body = f'<w:p>{run("Ida came.")}</w:p><w:altChunk r:id="part"/>'
    assert seen(*read("a.docx", word_of(body, "<p>Omar left.</p>"))) == ["Ida came.", "Omar left."]
    notice, _ = read("a.docx", word_of("<w:p><w:r><w:drawing/></w:r></w:p>"))
    assert isinstance(notice, Notice) and "a.docx: has no text" in str(notice)


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_strict_open_xml(read, name):
    usual = rb"http://schemas.openxmlformats.org/(\w+ml|officeDocument)/2006/"
    content = word(["Ida paid."]) if name == "a.docx" else workbook(A=ROWS)
    strict = repacked(
        content, lambda _, xml: re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", xml)
    )
    assert seen(*read(name, strict)) == ["Ida paid."]


def test_a_hidden_sheet_is_left_out_by_name(read):
    found = read("a.xlsx", workbook(A=ROWS, hidden=[["text"], ["A test row."]]))
    [notice] = (item for item in found if isinstance(item, Notice))
    assert "hidden" in str(notice) and seen(*(i for i in found if i is not notice)) == ["Ida paid."]


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [("xl/styles.xml", b"<fills", b'<fills odd="1"'), ("docProps/core.xml", b"</", b"<")],
    ids=["odd styles", "a broken part"],
)
def test_an_odd_workbook_is_read_or_named(read, part, old, new):
    def change(name, xml):
        return xml.replace(old, new) if name == part else xml

    [found] = read("a.xlsx", repacked(workbook(A=ROWS), change))
    assert str(found).startswith("a.xlsx") if isinstance(found, SrlError) else seen(found)
