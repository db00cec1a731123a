"""Count who did what to whom, in tables or folders of parts that extract wrote.

OUT is a table, an .html report, or a .graphml graph for Gephi or NetworkX. Events that did not
happen are counted apart.

Example: lsgn-srl count events.csv --by party --by date:year -o report.html
"""

import argparse

from lsgn_srl.commands.options import add_bom, add_encoding, positive, warn
from lsgn_srl.documents.folders import input_files
from lsgn_srl.events.writers import TABLE_FORMATS, TableWriter, format_of
from lsgn_srl.io import outputs
from lsgn_srl.queries.counting import PARTS, chosen_parts, counter
from lsgn_srl.queries.report import graphml, report

_FORMATS = (*TABLE_FORMATS, "html", "graphml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="EVENTS", nargs="+", help="tables, and folders of parts")
    add("-o", "--output", metavar="OUT", default="-", help="default: print CSV")
    add("--to", choices=_FORMATS, help="default: OUT's suffix")
    add(
        "--by",
        metavar="COLUMN",
        action="append",
        default=[],
        help="count for each of its values; COLUMN:year and COLUMN:month group a date; repeatable",
    )
    add("--of", choices=PARTS, action="append", default=[], help="count only these; repeatable")
    add("--top", metavar="N", type=positive, help="keep the N commonest of each group")
    add_bom(parser)
    add_encoding(parser)


def run(options: argparse.Namespace) -> None:
    format, of = options.to or format_of(options.output, _FORMATS), chosen_parts(options.of)
    inputs, _ = input_files(options.inputs)
    with counter(options.inputs, options.by, options.encoding) as found:
        if format in TABLE_FORMATS:
            columns, rows = found.table(of, options.top)
            TableWriter(columns, format, options.bom).write(rows, options.output, warn, inputs)
            return
        text = report(found, of, options.top) if format == "html" else graphml(found, options.top)
        with outputs.writing(options.output, inputs=inputs) as stream:
            stream.writelines(text)
