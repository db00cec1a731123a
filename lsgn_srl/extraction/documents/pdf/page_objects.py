"""What a page has beside its text: drawn bullets, pictures, and the fields of a form."""

import ctypes
from collections.abc import Iterator
from typing import Any

from lsgn_srl.extraction.documents.pdf.page_text import Box
from lsgn_srl.extraction.documents.pdf.placed import PlacedLine

_LARGEST_BULLET = 12


def drawings(page: Any) -> Iterator[tuple[bool, Box]]:
    """For each, whether it is or holds a picture, and where it lies."""
    from pypdfium2 import raw

    def has_a_picture(item: Any) -> bool:
        if (kind := raw.FPDFPageObj_GetType(item)) != raw.FPDF_PAGEOBJ_FORM:
            return bool(kind == raw.FPDF_PAGEOBJ_IMAGE)
        count = raw.FPDFFormObj_CountObjects(item)
        return any(has_a_picture(raw.FPDFFormObj_GetObject(item, n)) for n in range(count))

    edges, handle = [ctypes.c_float() for _ in Box._fields], page.raw
    for number in range(raw.FPDFPage_CountObjects(handle)):
        item = raw.FPDFPage_GetObject(handle, number)
        if raw.FPDFPageObj_GetType(item) != raw.FPDF_PAGEOBJ_TEXT:
            raw.FPDFPageObj_GetBounds(item, *edges)
            yield has_a_picture(item), Box(*(edge.value for edge in edges))


def with_bullets(lines: list[PlacedLine], shapes: list[Box]) -> list[PlacedLine]:
    small = [
        b for b in shapes if 1 < b.height <= _LARGEST_BULLET and b.right - b.left <= _LARGEST_BULLET
    ]

    def has_bullet(line: PlacedLine) -> bool:
        level = (
            b for b in small if line.bottom < (b.bottom + b.top) / 2 < line.bottom + line.height
        )
        return any(0 <= line.left - shape.right < 2.5 * line.height for shape in level)

    return [line._replace(has_bullet=has_bullet(line)) for line in lines] if small else lines


def _string(read: Any, *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(read(*arguments, None, 0))
    read(*arguments, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def typed_in(pdf: Any, page: Any, quarters: int) -> Iterator[PlacedLine]:
    """What was typed into the fields of a form, or onto the page."""
    from pypdfium2 import raw

    kinds = raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note, place, text = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF(), ""
        if pdf.formenv and raw.FPDFAnnot_GetFormFieldType(pdf.formenv, note) in kinds:
            text = _string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, note)
        elif raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT:
            text = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        is_hidden = raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN
        raw.FPDFAnnot_GetRect(note, place)
        raw.FPDFPage_CloseAnnot(note)
        if text.strip() and not is_hidden:
            box = Box(place.left, place.bottom, place.right, place.top).turned(quarters)
            yield PlacedLine(
                "\n".join(text.strip().splitlines()),
                box.left,
                box.right,
                box.top - 12,
                12,
                is_whole=True,
            )
