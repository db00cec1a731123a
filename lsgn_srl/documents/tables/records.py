"""The text and the id of each row of a table, as people save tables."""

import csv
import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from lsgn_srl.formats.json_values import load_object
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import SrlError

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")
_DEFAULT_COLUMN = "text"
# The header is looked for among this many rows, below any title.
_HEADER_ROWS = 30

#: A row's number in its file, and its cells or why it could not be read.
Numbered = tuple[int, Sequence[Any] | SrlError]


class Record(NamedTuple):
    place: str
    id: str
    text: str


def _key(name: object) -> str:
    return " ".join(str(name).split()).casefold()


def as_text(cell: Any) -> str:
    if isinstance(cell, float):  # Spreadsheets and pandas hold whole numbers so, and blanks as NaN.
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(cell)
    return "" if cell is None else json.dumps(cell) if isinstance(cell, list | dict) else str(cell)


def _is_blank(cells: Sequence[Any]) -> bool:
    return not any(as_text(cell).strip() for cell in cells)


@dataclass(frozen=True)
class TableReader:
    """Without an ``id_column``, a row's id is its file and number."""

    text_column: str | None = None
    id_column: str | None = None
    encoding: str = files.UTF_8

    @property
    def _wanted(self) -> list[str]:
        return [self.text_column or _DEFAULT_COLUMN, *filter(None, [self.id_column])]

    def read(self, path: str) -> Iterator[Record | SrlError]:
        """A bad row is yielded as an error. A fault of the whole file is raised."""
        kind = files.suffix_of(path)
        if kind == ".xlsx":
            return self._read_workbook(path)
        if kind == ".parquet":
            return self._records(path, self._parquet_rows(path))
        return self._read_csv(path) if kind in (".csv", ".tsv") else self._read_json_lines(path)

    def _positions(self, place: str, header: Sequence[Any]) -> list[int]:
        names, positions = [as_text(name) for name in header], []
        for wanted, option in zip(self._wanted, ("--text-column", "--id-column"), strict=False):
            exact = [index for index, name in enumerate(names) if name == wanted]
            found = exact or [
                index for index, name in enumerate(names) if _key(name) == _key(wanted)
            ]
            if len(found) != 1:
                listed = ", ".join(repr(name[:40]) for name in names[:30] if name) or "none"
                fault = "several columns" if found else "no column"
                raise SrlError(
                    f"{place}: {fault} {wanted!r} for {option}; the columns are {listed}"
                )
            positions += found
        return positions

    def _fit(self, cells: Sequence[Any] | SrlError) -> tuple[int, int]:
        """How likely a row is the header: by the wanted names in it, and then by its width."""
        keys = set() if isinstance(cells, SrlError) else {_key(c) for c in cells if as_text(c)}
        return sum(_key(name) in keys for name in self._wanted), len(keys)

    def _record(self, place: str, cells: Sequence[Any]) -> Record | SrlError:
        if isinstance(cells[0], list | dict | bytes):
            return SrlError(f"{place}: {self._wanted[0]!r} is not text")
        text, *ids = map(as_text, cells)
        return Record(place, ids[0].strip() if ids and ids[0].strip() else place, text)

    def _records(self, name: str, rows: Iterator[Numbered]) -> Iterator[Record | SrlError]:
        if not (top := list(islice(rows, _HEADER_ROWS))):
            return
        first = max(range(len(top)), key=lambda row: self._fit(top[row][1]))
        number, header = top[first]
        if isinstance(header, SrlError):
            raise header
        positions = self._positions(f"{name}:{number}", header)
        for number, cells in chain(top[first + 1 :], rows):
            if isinstance(cells, SrlError):
                yield cells
            elif not _is_blank(cells[len(header) :]):
                fault = (
                    f"{len(cells)} cells under {len(header)} columns; is a quotation mark missing?"
                )
                yield SrlError(f"{name}:{number}: {fault}")
            elif not _is_blank(cells) and cells != header:
                wanted = [cells[index] if index < len(cells) else None for index in positions]
                yield self._record(f"{name}:{number}", wanted)

    def _csv_rows(self, path: str, lines: Iterable[str], delimiter: str) -> Iterator[Numbered]:
        """Between tabs, a quotation mark that does not fit the rules is taken as text."""
        taken: list[str] = []

        def remembered() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line.removeprefix("\ufeff")

        settings: Any = {"delimiter": delimiter, "skipinitialspace": True, "strict": True}
        reader, number = csv.reader(remembered(), **settings), 1
        while True:
            cells: list[str] | SrlError
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                if delimiter == "\t" and len(taken) == 1:
                    cells = taken[0].rstrip("\r\n").split("\t")
                else:
                    extent = f", up to line {reader.line_num}" * (len(taken) > 1)
                    cells = SrlError(f"{path}:{number}: bad quoting{extent} ({error})")
            if any(map(files.is_garbled, taken)):
                raise SrlError(f"{path}:{number}: {files.encoding_fault(self.encoding)}")
            yield number, cells
            number = reader.line_num + 1
            taken.clear()

    def _read_csv(self, path: str) -> Iterator[Record | SrlError]:
        csv.field_size_limit(max(csv.field_size_limit(), limits.WHOLE_FILE.value))
        with files.reading(path, self.encoding, newline="") as stream:
            top = list(islice(stream, _HEADER_ROWS))

            def best_header(delimiter: str) -> tuple[int, int]:
                rows = csv.reader(
                    (line.lstrip("\ufeff").replace("\0", "") for line in top), delimiter=delimiter
                )
                return max(map(self._fit, rows), default=(0, 0))

            likely_first = "\t,;|" if files.suffix_of(path) == ".tsv" else ",;\t|"
            delimiter = max(likely_first, key=best_header)
            yield from self._records(path, self._csv_rows(path, chain(top, stream), delimiter))

    def _read_workbook(self, path: str) -> Iterator[Record | SrlError]:
        """Every sheet that has the columns is read."""
        import openpyxl

        faults, found = [], False
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # They concern styles.
                book = openpyxl.load_workbook(path, read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some writers state a size that is too small.
                rows = enumerate(([*map(_shown_value, row)] for row in sheet.iter_rows()), 1)
                name = f"{path}[{sheet.title}]" if len(book.worksheets) > 1 else path
                try:
                    for record in self._records(name, rows):
                        found = True
                        yield record
                except SrlError as error:
                    faults.append(error)
            book.close()
        except (BadZipFile, KeyError, ParseError, ValueError) as error:
            raise SrlError(f"{path}: not a whole Excel workbook ({error})") from None
        if faults and not found:
            raise faults[0]

    def _parquet_rows(self, path: str) -> Iterator[Numbered]:
        import pyarrow
        import pyarrow.parquet

        try:
            table = pyarrow.parquet.ParquetFile(path)
            every = table.schema_arrow.names
            names = list(dict.fromkeys(every[index] for index in self._positions(path, every)))
            yield 0, names
            batches = (batch.to_pylist() for batch in table.iter_batches(1024, columns=names))
            for number, row in enumerate(chain.from_iterable(batches), 1):
                yield number, [row[name] for name in names]
        except pyarrow.ArrowException as error:
            raise SrlError(f"{path}: not a whole Parquet file ({error})") from None

    def _read_json_lines(self, path: str) -> Iterator[Record | SrlError]:
        for line in files.scan_lines(path, self.encoding):
            if line.fault == files.encoding_fault(self.encoding):
                raise line.error(line.fault)
            try:
                with line.blamed():
                    if line.fault:
                        raise SrlError(line.fault)
                    record = load_object(line.text) if line.text.strip() else None
                if record is not None:
                    cells = list(record.values())
                    positions = self._positions(line.place, list(record))
                    yield self._record(line.place, [cells[index] for index in positions])
            except SrlError as error:
                yield error


def _shown_value(cell: Any) -> Any:
    """A spreadsheet shows the id 007 as the number 7 in the format 000."""
    padding = (cell.number_format or "") if type(cell.value) is int else ""
    return str(cell.value).zfill(len(padding)) if set(padding) == {"0"} else cell.value
