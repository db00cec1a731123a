"""Writers of the kinds of files that users have."""

import io
import textwrap
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
from reportlab.pdfgen.canvas import Canvas

_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def pdf(pages, **settings):
    """A page lists (x, y, text), (x, y, text, size), or functions of the canvas, in order."""
    canvas = Canvas(stream := io.BytesIO(), invariant=True, **settings)
    canvas.setTitle("Harbour report")
    canvas.setAuthor("Harbour office")
    for page in pages:
        for item in page:
            if callable(item):
                item(canvas)
                continue
            x, y, text, *size = item
            canvas.setFont("Helvetica", *size or [10])
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def typeset(paragraphs, *, columns=2, rows=6, order=list):
    """Pages with a running header and numbers. ``order`` rearranges what each page draws."""
    lines = [line for text in paragraphs for line in [*textwrap.wrap(text, 90 // columns), ""]]
    pages = []
    for first in range(0, len(lines), rows * columns):
        places = ((60 + 250 * (n // rows), 760 - 12 * (n % rows)) for n in range(rows * columns))
        body = [(*place, line) for place, line in zip(places, lines[first:], strict=False) if line]
        margins = [(60, 800, "The office reviews the harbour"), (290, 40, f"Page {len(pages) + 1}")]
        pages.append(order(body) + margins)
    return pages


def word(paragraphs, cells=(), items=(), footnote=None):
    document = docx.Document()
    document.core_properties.title = "Council minutes"
    document.sections[0].header.add_paragraph("The header was printed")
    document.add_paragraph(paragraphs[0])
    for cell, text in zip(document.add_table(1, len(cells)).rows[0].cells, cells, strict=True):
        cell.text = text
    for text in items:
        document.add_paragraph(text, "List Bullet")
    for text in paragraphs[1:]:
        document.add_paragraph(text)
    if footnote:
        note = f"<w:footnote><w:p><w:r><w:t>{footnote}</w:t></w:r></w:p></w:footnote>"
        part = docx.opc.part.Part(
            docx.opc.packuri.PackURI("/word/footnotes.xml"),
            docx.opc.constants.CONTENT_TYPE.WML_FOOTNOTES,
            f"<w:footnotes {_W}>{note}</w:footnotes>".encode(),
        )
        document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def repacked(content, change, added=()):
    """A zip file, with ``change`` applied to each member's name and bytes."""
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
        for name, data in added:
            new.writestr(name, data)
    return out.getvalue()


def run(text, formats=""):
    return f'<w:r><w:rPr>{formats}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_of(body, inserted=None):
    """A Word file with this XML as its body, and an HTML part under the id "part"."""
    relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationship Id="part" Type="{relationships}/aFChunk" Target="part.html"/>'

    def change(name, content):
        if name == "word/document.xml":
            return (
                f'<w:document {_W} xmlns:r="{relationships}"><w:body>{body}</w:body></w:document>'
            )
        if inserted and name == "word/_rels/document.xml.rels":
            return content.replace(b"</Relationships>", f"{link}</Relationships>".encode())
        return content

    return repacked(word([""]), change, [("word/part.html", inserted)] if inserted else [])


def workbook(**sheets):
    """A sheet whose name starts with "hidden" is so."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "veryHidden" if name.startswith("hidden") else "visible"
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def mail(body, attachments=(), html=None, subject="The boat"):
    message = EmailMessage()
    message["From"], message["Subject"] = "desk@example.org", subject
    message["Date"] = "Tue, 03 Mar 2020 09:00:00 +0100"
    if body is None:
        message.set_content(html, subtype="html")
    else:
        message.set_content(body)
        if html:
            message.add_alternative(html, subtype="html")
    for name, content in attachments:
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()
