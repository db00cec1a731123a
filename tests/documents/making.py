"""Writers of the kinds of files that users have."""

import io
import textwrap
from email.message import EmailMessage

import docx
from reportlab.pdfgen.canvas import Canvas

_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def pdf(pages, **settings):
    """A page is a list of (x, y, text) or (x, y, text, size), in the order of drawing."""
    canvas = Canvas(stream := io.BytesIO(), invariant=True, **settings)
    canvas.setTitle("Harbour report")
    canvas.setAuthor("Harbour office")
    for page in pages:
        for x, y, text, *size in page:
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
