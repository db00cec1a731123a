"""Propose a table for --aliases: the spellings that seem to be one actor, with their counts.

A short name joins a fuller one only where no other fits: a bare "Clinton" stays apart if the events
have two. Read the table before you use it, and delete the rows that are wrong.

Example: lsgn-srl aliases events.csv -o aliases.csv
"""

import argparse

from lsgn_srl.commands.options import warn
from lsgn_srl.commands.questions import add_tables
from lsgn_srl.extraction.events.writers import TableWriter, format_of
from lsgn_srl.extraction.queries.names import PROPOSAL, Names
from lsgn_srl.extraction.queries.sources import table_files
from lsgn_srl.extraction.queries.tables import opened
from lsgn_srl.io.errors import SrlError

_FORMATS = ("csv", "tsv", "xlsx", "parquet", "jsonl")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser, _FORMATS)


def run(options: argparse.Namespace) -> None:
    writer = TableWriter(PROPOSAL, options.to or format_of(options.output, _FORMATS), options.bom)
    with opened(options.inputs, options.encoding, warn) as tables:
        if tables.kind != "events":
            raise SrlError("aliases takes what extract wrote without --rows arguments")
        rows = list(Names(tables, "saved").proposals())
    writer.write(rows, options.output, warn, table_files(options.inputs))
    warn(f"{len({row['name'] for row in rows})} actor(s) with several spellings")
