"""Excel's workbooks. Every sheet that has the columns is read."""

import re
import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import BadZipFile

from lsgn_srl.extraction.documents.office import RELATIONSHIP, Package
from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.tables import records
from lsgn_srl.extraction.documents.tables.records import Numbered
from lsgn_srl.io import files
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike


def _shown_value(cell: Any) -> Any:
    """A spreadsheet shows the id 007 as the number 7 in the format 000."""
    from openpyxl.utils.escape import unescape

    if isinstance(cell.value, str):  # The format spells a carriage return _x000D_.
        return unescape(cell.value)
    padding = (cell.number_format or "") if type(cell.value) is int else ""
    return str(cell.value).zfill(len(padding)) if set(padding) == {"0"} else cell.value


def _merged_downward(sheet: bytes) -> dict[int, list[tuple[int, int]]]:
    """By its first row, each such range's column from 0 and its last row."""
    from openpyxl.utils import range_boundaries

    found = defaultdict(list)
    for match in re.finditer(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', sheet):
        column, first, _, last = range_boundaries(match[1].decode())
        found[first].append((column - 1, last))
    return found


def _sheet_rows(name: str, values: Any, formulas: Any, xml: bytes) -> Iterator[Numbered]:
    for sheet in values, formulas:
        sheet.reset_dimensions()  # Some writers state a size that is too small.
    ranges, spreading = _merged_downward(xml), dict[int, tuple[int, Any]]()
    for number, (row, sources) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        cells = [*map(_shown_value, row)]
        for column, (last, value) in spreading.items():
            if number <= last and any(cell is not None for cell in cells):
                cells += [None] * (column + 1 - len(cells))
                cells[column] = records.Merged(value)
        spreading |= {c: (last, cells[c]) for c, last in ranges.get(number, ()) if c < len(cells)}
        yield number, cells
        for cell, source in zip(row, sources, strict=True):
            # A formula whose value is empty text has the type of a string.
            if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                fault = "is a formula with no saved value; open the workbook and save it again"
                yield number, Notice(f"{name}:{number}: the cell {source.coordinate} {fault}")


def sheets(path: PathLike) -> Iterator[tuple[str, Iterator[Numbered]]]:
    """Each sheet's name for messages, and its rows."""
    import openpyxl

    package = Package(path, files.read_bytes(path), "Excel workbook")
    links, listed = package.links(package.main), package.xml(package.main).iter("{*}sheet")
    parts = {sheet.get("name"): links[sheet.get(RELATIONSHIP + "id")].part for sheet in listed}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They concern styles.
        values, formulas = (
            openpyxl.load_workbook(package.usual_form(), read_only=True, data_only=only).worksheets
            for only in (True, False)
        )
    for sheet, sources in zip(values, formulas, strict=True):
        name = f"{path}[{sheet.title}]" if len(values) > 1 else str(path)
        if sheet.sheet_state == "visible":
            yield name, _sheet_rows(name, sheet, sources, package.read(parts[sheet.title]))
        else:
            yield name, iter([(0, Notice(f"{name}: it is hidden"))])


@contextmanager
def refusing_damage(path: PathLike) -> Iterator[None]:
    try:
        yield
    except SrlError:
        raise
    except (BadZipFile, KeyError, SyntaxError, ValueError, OSError, zlib.error) as error:
        raise SrlError(f"{path}: not a whole Excel workbook ({error})") from None


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    faults, found = [], False
    with refusing_damage(path):
        for name, rows in sheets(path):
            try:
                for item in records.documents(name, rows, options):
                    found = True
                    yield item
            except SrlError as error:
                faults.append(error)
    if faults and not found:
        raise faults[0]
    yield from (Notice(f"{fault}, so this sheet is left out") for fault in faults)
