"""The options of the commands that read saved tables."""

import argparse
from collections.abc import Sequence

from lsgn_srl.commands.options import add_bom, add_encoding, warn
from lsgn_srl.extraction.queries.selection import Question
from lsgn_srl.extraction.queries.sources import table_files


def add_tables(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    add = parser.add_argument
    add("inputs", metavar="EVENTS", nargs="+", help="tables, and folders of parts")
    add("-o", "--output", metavar="OUT", default="-", help="default: print CSV")
    add("--to", choices=formats, help="default: OUT's suffix")
    add_bom(parser)
    add_encoding(parser)


def add_question(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    add_tables(parser, formats)
    add = parser.add_argument
    add(
        "--where",
        metavar="FILTER",
        action="append",
        default=[],
        help="such as who=Congress; repeatable",
    )
    add(
        "--aliases",
        metavar="TABLE",
        help="names and actions to rename, in the columns alias and name",
    )
    add("--actions-only", action="store_true", help='verbs that have a who, less "be" and "have"')


def question_of(options: argparse.Namespace) -> Question:
    return Question(
        options.inputs, options.where, options.aliases, options.actions_only, options.encoding, warn
    )


def read_files(options: argparse.Namespace) -> list[str]:
    """Those that the output must not replace."""
    return [*table_files(options.inputs), *filter(None, [options.aliases])]
