"""Build the open corpus from its public repositories.

Writes OUT/train.gold_conll, OUT/dev.gold_conll and OUT/test.gold_conll. With --ratings it also
writes OUT/train.conllu and so on, from which a model learns heads and whether events happened.

Example: lsgn-srl prepare-ewt ewt
"""

import argparse

from lsgn_srl.formats import ewt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = "a URL, a tar file or a folder (default: GitHub)"
    parser.add_argument("output", metavar="OUT", help="a folder")
    parser.add_argument("--propbank", metavar="SRC", default=ewt.PROPBANK_URL, help=source)
    parser.add_argument("--ud", metavar="SRC", default=ewt.UD_URL, help=source)
    parser.add_argument("--ratings", metavar="SRC", nargs="?", const=ewt.RATINGS_URL, help=source)
    parser.add_argument("--splits", nargs="+", choices=ewt.SPLITS, default=ewt.SPLITS)


def run(options: argparse.Namespace) -> None:
    written = ewt.prepare(
        options.output,
        propbank=options.propbank,
        ud=options.ud,
        ratings=options.ratings,
        splits=options.splits,
    )
    for path, sentences in written.items():
        print(f"{path}: {sentences} sentences")
    print(f"\n{ewt.CREDITS}")
    if options.ratings:
        print(ewt.RATINGS_CREDITS)
