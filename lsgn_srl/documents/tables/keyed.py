"""Parquet and JSON lines, whose cells have names and need no header."""

import os
from collections.abc import Iterator
from itertools import chain

from lsgn_srl.documents.options import Read, ReadOptions
from lsgn_srl.documents.tables.records import Columns
from lsgn_srl.formats.json_values import load_object
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike


def read_parquet(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(os.fspath(path))
        names = Columns(str(path), table.schema_arrow.names, options).used
        columns = Columns(str(path), names, options)
        batches = (batch.to_pylist() for batch in table.iter_batches(1024, columns=names))
        for number, row in enumerate(chain.from_iterable(batches), 1):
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
