"""CSV and TSV, with whichever delimiter gives the best header.

`csv.Sniffer` gives up on a file that has a title above its header.
"""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.tables import records
from lsgn_srl.extraction.documents.tables.records import HEADER_ROWS, Numbered, header_fit
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike


def _are_whole_rows(lines: Sequence[str]) -> bool:
    """Whether these lines are rows between tabs, which a stray quotation mark has run together."""
    return len({line.count("\t") for line in lines}) == 1 and "\t" in lines[0]


def _rows(name: str, lines: Iterable[str], delimiter: str, encoding: str) -> Iterator[Numbered]:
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
            extent = f", up to line {reader.line_num}" if len(taken) > 1 else ""
            cells = SrlError(f"{name}:{number}: bad quoting{extent} ({error})")
        if any(map(files.is_garbled, taken)):
            raise SrlError(
                f"{name}:{number}: {files.encoding_fault(encoding)}; {files.REST_UNREAD}"
            )
        is_misread = _are_whole_rows(taken) if len(taken) > 1 else isinstance(cells, SrlError)
        if delimiter == "\t" and is_misread:
            yield from enumerate((line.rstrip("\r\n").split("\t") for line in taken), number)
        else:
            yield number, cells
        number = reader.line_num + 1
        taken.clear()


def _best_header(top: Sequence[str], delimiter: str, options: ReadOptions) -> tuple[int, int]:
    lines = (line.lstrip("\ufeff").replace("\0", "") for line in top)
    fits = (header_fit(row, options) for row in csv.reader(lines, delimiter=delimiter))
    return max(fits, default=(0, 0))


def rows(path: PathLike, options: ReadOptions) -> Iterator[Numbered]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.WHOLE_FILE.value))
    with files.reading(path, options.encoding, newline="") as stream:
        top = list(islice(stream, HEADER_ROWS))
        likely_first = "\t,;|" if files.suffix_of(path) == ".tsv" else ",;\t|"
        delimiter = max(likely_first, key=lambda sign: _best_header(top, sign, options))
        yield from _rows(files.shown_name(path), chain(top, stream), delimiter, options.encoding)


def is_table(path: PathLike, options: ReadOptions) -> bool:
    """Whether a text file opens with the text column's name in a header, or with rows of tabs."""
    with files.reading(path, options.encoding) as stream:
        top = [line for line in (stream.readline(10_000) for _ in range(3)) if line.strip()]
    if len(top) > 1 and _are_whole_rows([line.strip() for line in top]):
        return True
    fits = (_best_header(top[:1], delimiter, options) for delimiter in ",;\t|")
    return any(names and width > 1 for names, width in fits)


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    name = files.shown_name(path)
    return records.documents(name, rows(path, options), options, cells_can_shift=True)
