"""Convert a corpus to another format.

Example: lsgn-srl convert ewt/dev.gold_conll dev.jsonlines --to jsonlines
"""

import argparse

from lsgn_srl import formats
from lsgn_srl.commands.options import add_from, add_role_mapping, read_corpus
from lsgn_srl.formats.corpus import source_files
from lsgn_srl.structures.renaming import with_roles_renamed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file, a folder, or - for standard input")
    parser.add_argument("output", metavar="OUT", help="a file, or - for standard output")
    parser.add_argument("--to", required=True, choices=formats.FORMATS)
    add_from(parser)
    add_role_mapping(parser)


def run(options: argparse.Namespace) -> None:
    sentences = with_roles_renamed(read_corpus(options.input, options), dict(options.map_roles))
    inputs = source_files(options.input)
    formats.write(sentences, options.output, options.to, inputs=inputs)
