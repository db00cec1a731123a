"""Turn documents into a table of events: who did what to whom, when and where.

A .txt or .md file is one document. So is each row of a .csv, .tsv, .xlsx, .jsonl or .parquet file.
If OUT is a folder, it is written in parts, and the same command again does only what is missing.
A bad file or row is reported, the rest is done, and the exit status is 1.

Example: lsgn-srl extract reports/ -o events.csv
"""

import argparse
import json
import os
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path

from lsgn_srl.api.opening import open_engine
from lsgn_srl.commands.jobs import run_in_parts, tallying
from lsgn_srl.commands.options import (
    add_encoding,
    add_labelling,
    add_only,
    add_workers,
    settings_of,
    warn,
)
from lsgn_srl.documents.reading import Document, input_files, read_documents
from lsgn_srl.documents.tables import TableReader
from lsgn_srl.events.extractor import Tally, extract_rows
from lsgn_srl.events.parts import PartedJob
from lsgn_srl.events.rows import COLUMNS, Row, RowMaker
from lsgn_srl.events.tasks import Tables
from lsgn_srl.events.writers import TABLE_FORMATS, format_of, write_table
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import SrlError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="+", help="files and folders, or - for standard input")
    add(
        "-o", "--output", metavar="OUT", default="-", help="a file or a folder (default: print CSV)"
    )
    add("--to", choices=TABLE_FORMATS, help="default: OUT's suffix, and parquet for a folder")
    add("--text-column", metavar="NAME", help="a table's column of text (default: text)")
    add("--id-column", metavar="NAME", help="a table's column of ids (default: file and row)")
    add_encoding(parser)
    add("--rows", choices=COLUMNS, default="events", help="what a row is (default: events)")
    add_only(parser)
    add("--min-score", metavar="P", type=float, default=0.0, help="leave out rows that score less")
    add_workers(parser)
    add_labelling(parser)


def _is_folder(path: str) -> bool:
    is_new = path != files.STANDARD_STREAM and not os.path.exists(path)
    return os.path.isdir(path) or path.endswith(("/", os.sep)) or (is_new and not Path(path).suffix)


def _rows(
    options: argparse.Namespace, maker: RowMaker, documents: Iterable[Document], tally: Tally
) -> Generator[Row, None, None]:
    if options.workers or options.ray:
        beside = "table" if options.output == files.STANDARD_STREAM else options.output
        with outputs.scratch_beside(beside) as scratch:
            job = PartedJob(scratch, Tables(maker, "jsonl"))
            for number in range(run_in_parts(job, documents, options, tally)):
                with open(job.output(number), "rb") as part:
                    yield from map(json.loads, part)
    else:
        engine = open_engine(settings_of(options))
        yield from extract_rows(engine, maker, documents, tally)
    if tally.problems and not tally.sentences:
        raise SrlError("nothing could be read, so nothing was written")


def run(options: argparse.Namespace) -> int:
    only = tuple(sorted({kind.removesuffix("s") for kind in options.only or ()}))
    maker = RowMaker(options.rows, only, options.min_score)
    paths, others = input_files(options.inputs, but=options.output)
    if others:
        warn(f"left out {len(others)} file(s) of other kinds, such as {others[0]}")
    if not paths:
        raise SrlError(f"{', '.join(options.inputs)}: no file of text and no table")
    tables = TableReader(options.text_column, options.id_column, options.encoding)
    with tallying() as tally:
        documents = tally.good(read_documents(paths, tables))
        if _is_folder(options.output):
            task = Tables(maker, options.to or "parquet")
            run_in_parts(PartedJob(Path(options.output).resolve(), task), documents, options, tally)
        else:
            format = options.to or format_of(options.output)
            with closing(_rows(options, maker, documents, tally)) as rows:
                write_table(rows, maker.columns, options.output, format, inputs=paths)
    done = f"{tally.documents} document(s), {tally.sentences} sentence(s), {tally.rows} row(s)"
    warn(done + f", {tally.problems} problem(s)" * bool(tally.problems))
    return int(tally.problems > 0)
