"""Have a teacher label plain text, as a corpus for a smaller model to learn from.

The text has one sentence or paragraph a line. OUT is written in parts, and the same command again
does only what is missing.

Example: lsgn-srl teach my_text.txt -o taught --model accurate
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from lsgn_srl.commands.jobs import run_in_parts, tallying
from lsgn_srl.commands.options import add_encoding, add_labelling, add_workers, positive, warn
from lsgn_srl.extraction.documents.text import plain_document
from lsgn_srl.extraction.jobs.parts import PartedJob
from lsgn_srl.extraction.jobs.tasks import TaughtCorpus
from lsgn_srl.io import files
from lsgn_srl.language.english.choosing import choose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="TEXT", nargs="+", help="files of plain text")
    add("-o", "--output", metavar="OUT", required=True, help="a folder")
    add("--lines", metavar="N", type=positive, help="sample N, favouring long lines and rare verbs")
    add_encoding(parser)
    add_workers(parser)
    add_labelling(parser, default="accurate")
    parser.set_defaults(model="accurate")


def run(options: argparse.Namespace) -> int:
    def read() -> Iterator[str]:
        lines = (
            line for path in options.inputs for line in files.read_lines(path, options.encoding)
        )
        return (line.text for line in lines if line.text.strip())

    texts = choose(read, options.lines) if options.lines else read()
    documents = (plain_document("", repr(text[:40]), text) for text in texts)
    with tallying() as tally:
        run_in_parts(
            PartedJob(Path(options.output).resolve(), TaughtCorpus()), documents, options, tally
        )
    warn(f"{tally.sentences} sentence(s) with {tally.rows} frame(s)")
    return int(tally.problems > 0)
