"""Turn documents into a table of events: who did what to whom, when and where.

A .pdf, .docx, .html, .eml, .md or .txt file is one document. So is each message of an .mbox, and
each row of a .csv, .tsv, .xlsx, .jsonl or .parquet file.
If OUT is a folder, it is written in parts, and the same command again does only what is missing.
A bad file or row is reported, the rest is done, and the exit status is 1.

Example: lsgn-srl extract reports/ -o events.csv
"""

import argparse
import json
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from lsgn_srl.api.opening import open_engine
from lsgn_srl.commands.jobs import model_config, model_language, run_in_parts, tallying
from lsgn_srl.commands.options import (
    add_bom,
    add_columns,
    add_encoding,
    add_labelling,
    add_only,
    add_workers,
    settings_of,
    warn,
)
from lsgn_srl.extraction.documents.folders import input_files
from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.reading import kind_of, read_file, read_files
from lsgn_srl.extraction.documents.saving import saving_texts
from lsgn_srl.extraction.documents.settling import settled
from lsgn_srl.extraction.entities.aliases import read_aliases
from lsgn_srl.extraction.events.event import COLUMNS, Row, chosen_columns
from lsgn_srl.extraction.events.kept import surveyed
from lsgn_srl.extraction.events.pipeline import extract_rows
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.extraction.events.stance import WITHOUT_CLAIMS
from lsgn_srl.extraction.events.writers import TABLE_FORMATS, TableWriter, format_of
from lsgn_srl.extraction.jobs.parts import PartedJob
from lsgn_srl.extraction.jobs.tally import Tally
from lsgn_srl.extraction.jobs.tasks import TableTask
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures.document import Document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="+", help="files and folders, or - for standard input")
    add(
        "-o", "--output", metavar="OUT", default="-", help="a file or a folder (default: print CSV)"
    )
    add("--to", choices=TABLE_FORMATS, help="default: OUT's suffix, and parquet for a folder")
    add("--text-column", metavar="NAME", help="a table's column of text (default: text)")
    add("--id-column", metavar="NAME", help="a table's column of ids (default: file and row)")
    add(
        "--keep",
        metavar="COLUMN",
        action="append",
        default=[],
        help="carry a table's column, or a file's title, author or date, to each row; repeatable",
    )
    add("--keep-all", action="store_true", help="carry all of them")
    add("--speaker-column", metavar="NAME", help='who "I" is in a row\'s text')
    add(
        "--date-column",
        metavar="NAME",
        help="when a row's text was written (default: a file's date)",
    )
    add("--aliases", metavar="TABLE", help="short forms to rename, in the columns alias and name")
    add(
        "--save-text",
        metavar="DIR",
        help="write each file's text as it was read, and what was set aside",
    )
    add_columns(parser)
    add_bom(parser)
    add_encoding(parser)
    add("--rows", choices=COLUMNS, default="events", help="what a row is (default: events)")
    add_only(parser)
    add("--min-score", metavar="P", type=float, default=0.0, help="leave out rows that score less")
    add_workers(parser)
    add_labelling(parser)


def _is_folder(path: str) -> bool:
    is_new = path != files.STANDARD_STREAM and not os.path.exists(path)
    return os.path.isdir(path) or path.endswith(("/", os.sep)) or (is_new and not Path(path).suffix)


def _holds_a_users_data(path: str) -> bool:
    """Whether this is a file that could be read as input, and no earlier output."""
    if not os.path.isfile(path) or not os.path.getsize(path) or kind_of(path) is None:
        return False
    as_output = ReadOptions("predicate", "sentence_index", keep=("sentence",))
    first = next(read_file(path, as_output), None)
    return first is not None and "sentence" not in getattr(first, "metadata", {})


def _paths(options: argparse.Namespace) -> list[str]:
    written = [] if _holds_a_users_data(options.output) else [options.output]
    paths, others = input_files(options.inputs, but=filter(None, [*written, options.save_text]))
    if others:
        warn(f"left out {len(others)} file(s) of other kinds, such as {others[0]}")
    if not paths:
        raise SrlError(f"{', '.join(options.inputs)}: no document and no table")
    # In parts, ./a.csv must give the ids that a.csv gave before.
    return [Path(path).as_posix() for path in paths] if _is_folder(options.output) else paths


def _documents(options: argparse.Namespace, paths: list[str], tally: Tally) -> Iterator[Document]:
    names = ("text_column", "id_column", "encoding", "keep_all", "speaker_column", "date_column")
    settings = {name: getattr(options, name) for name in names}
    read = read_files(paths, ReadOptions(keep=tuple(options.keep), **settings))
    documents = tally.documents_among(settled(read, options.language, model_language(options)))
    yield from saving_texts(documents, options.save_text, paths) if options.save_text else documents
    if tally.problems and not tally.documents:
        raise SrlError("nothing could be read, so nothing was written")


def _rows(
    options: argparse.Namespace, task: TableTask, documents: Iterable[Document], tally: Tally
) -> Generator[Row, None, None]:
    if options.ray:
        beside = "table" if options.output == files.STANDARD_STREAM else options.output
        with outputs.scratch_beside(beside) as scratch:
            job = PartedJob(scratch, TableTask(task.maker, replace(task.writer, format="jsonl")))
            for number in range(run_in_parts(job, documents, options, tally)):
                with open(job.output(number), "rb") as part:
                    yield from map(json.loads, part)
    else:
        engine = open_engine(settings_of(options))
        yield from extract_rows(engine, task.maker, documents, tally, options.workers)
    if tally.problems and not tally.sentences:
        raise SrlError("nothing could be read, so nothing was written")


def run(options: argparse.Namespace) -> int:
    only = tuple(sorted({kind.removesuffix("s") for kind in options.only or ()}))
    maker = RowMaker(
        options.rows, only, options.min_score, read_aliases(options.aliases, options.encoding)
    )
    paths, in_parts = _paths(options), _is_folder(options.output)
    format = options.to or ("parquet" if in_parts else format_of(options.output))
    with tallying() as tally, ExitStack() as stack:
        documents, columns = _documents(options, paths, tally), maker.columns
        if options.keep or options.keep_all:
            kept, documents = stack.enter_context(surveyed(documents, options.keep))
            columns = columns | {maker.kept_name(name): kind for name, kind in kept.items()}
            if renamed := [maker.kept_name(name) for name in kept if maker.kept_name(name) != name]:
                warn(f"extract has columns of those names, so yours are {', '.join(renamed)}")
        columns = chosen_columns(columns, options.columns)
        task = TableTask(maker, TableWriter(columns, format, options.bom))
        if in_parts:
            run_in_parts(PartedJob(Path(options.output).resolve(), task), documents, options, tally)
        else:
            rows = stack.enter_context(closing(_rows(options, task, documents, tally)))
            task.writer.write(rows, options.output, tally.problem, inputs=paths)
    heads = model_config(options)["model"].get("heads") or {}
    if not any(head and head.get("type") == "claims" for head in heads.values()):
        warn(WITHOUT_CLAIMS)
    warn(tally)
    return int(tally.problems > 0)
