"""Parquet and JSON lines, whose cells have names and need no header."""

import os
from collections.abc import Iterator
from itertools import chain
from typing import Any

from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.tables.records import Columns
from lsgn_srl.formats.json_values import load_object
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike


def _rows(batch: Any) -> list[Any]:
    """A date past the year 9999 or a broken string costs only its row, and stands in its place."""
    try:
        return batch.to_pylist()
    except (ValueError, OverflowError) as error:
        singles = (batch.slice(number, 1) for number in range(len(batch)))
        return [error] if len(batch) == 1 else [row for one in singles for row in _rows(one)]


def read_parquet(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(os.fspath(path))
        names = Columns(str(path), table.schema_arrow.names, options).used
        columns = Columns(str(path), names, options)
        batches = map(_rows, table.iter_batches(1024, columns=names))
        for number, row in enumerate(chain.from_iterable(batches), 1):
            if isinstance(row, Exception):
                yield SrlError(f"{path}:{number}: a cell cannot be read ({row})")
            else:
                yield columns.document(f"{path}:{number}", [row[name] for name in names])
    except pyarrow.ArrowException as error:
        raise SrlError(f"{path}: not a whole Parquet file ({error})") from None


def read_json_lines(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    for line in files.scan_lines(path, options.encoding):
        if line.fault == files.encoding_fault(options.encoding):
            raise line.error(f"{line.fault}; {files.REST_UNREAD}")
        try:
            if line.fault:
                raise line.error(line.fault)
            if line.text.strip():
                with line.blamed():
                    record = load_object(line.text, allow_nan=True)
                columns = Columns(line.place, list(record), options)
                yield columns.document(line.place, list(record.values()))
        except SrlError as error:
            yield error
