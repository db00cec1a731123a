"""Find the events that pass some filters, in tables or folders of parts that extract wrote.

A filter is COLUMN=A,B (any of these, whatever their case and accents), COLUMN!=A, COLUMN~TEXT
(contains it), or COLUMN>=N with >, < and <= for numbers and dates. The column `actor` stands for
any of who, whom and whom_else, and `object` for the last two.

Example: lsgn-srl find events.csv --where action=buy,acquire --where "money>=1e6" -o deals.xlsx
"""

import argparse

from lsgn_srl.commands.options import add_columns, warn
from lsgn_srl.commands.questions import add_question, question_of, read_files
from lsgn_srl.extraction.events.event import chosen_columns
from lsgn_srl.extraction.events.writers import TABLE_FORMATS, TableWriter, format_of
from lsgn_srl.extraction.queries.finding import found_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_question(parser, TABLE_FORMATS)
    add_columns(parser)


def run(options: argparse.Namespace) -> None:
    format = options.to or format_of(options.output)
    with question_of(options).opened() as tables:
        columns = chosen_columns(tables.columns, options.columns)
        writer = TableWriter(columns, format, options.bom)
        writer.write(found_rows(tables, columns), options.output, warn, read_files(options))
