"""Count who did what to whom, in tables or folders of parts that extract wrote.

OUT is a table, an .html report to explore, or a .graphml graph for Gephi or NetworkX. Events that
did not happen are counted apart. Filters are those of find.

Example: lsgn-srl count events.csv --by party --by date:decade -o report.html
"""

import argparse

from lsgn_srl.commands.options import positive, warn
from lsgn_srl.commands.questions import add_question, question_of, read_files
from lsgn_srl.extraction.events.writers import TABLE_FORMATS, TableWriter, format_of
from lsgn_srl.extraction.explorer.report import report
from lsgn_srl.extraction.queries.counting import COUNTABLE, SUMMABLE, chosen_parts, counted
from lsgn_srl.extraction.queries.graph import graphml
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError

_FORMATS = (*TABLE_FORMATS, "html", "graphml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_question(parser, _FORMATS)
    add = parser.add_argument
    add(
        "--by",
        metavar="COLUMN",
        action="append",
        default=[],
        help="count for each value; COLUMN:year, :month and :decade group dates; repeatable",
    )
    add("--of", choices=COUNTABLE, action="append", default=[], help="count only these; repeatable")
    add("--sum", choices=SUMMABLE, help="add up the sums of what happened, in each currency")
    add("--top", metavar="N", type=positive, help="keep the N commonest of each group")


def run(options: argparse.Namespace) -> None:
    format, of = options.to or format_of(options.output, _FORMATS), chosen_parts(options.of)
    if options.sum and format == "graphml":
        raise SrlError("a graph has no sums; write a table or a report")
    question, inputs = question_of(options), read_files(options)
    with question.opened() as tables:
        if format in TABLE_FORMATS:
            columns, rows = counted(tables, options.by, of, options.top, options.sum)
            TableWriter(columns, format, options.bom).write(rows, options.output, warn, inputs)
            return
        if format == "html":
            text = report(tables, question, options.by, options.of, options.top)
        else:
            text = graphml(tables, options.top)
        with outputs.writing(options.output, inputs=inputs) as stream:
            stream.writelines(text)
