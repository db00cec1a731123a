"""Split a corpus into folds for an ensemble, by sentence within each genre.

Writes OUT/N/train.FORMAT and OUT/N/dev.FORMAT for each fold N from 1.

Example: lsgn-srl folds ewt/train.gold_conll folds --folds 5
"""

import argparse
from pathlib import Path

from lsgn_srl import formats
from lsgn_srl.commands.options import add_from, positive, read_corpus
from lsgn_srl.formats.corpus import source_files
from lsgn_srl.formats.folds import assign_folds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a corpus file or folder")
    parser.add_argument("output", metavar="OUT", help="a folder")
    parser.add_argument("--folds", type=positive, default=5, help="default: 5")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "--to", choices=formats.FORMATS, default="conll2012", help="default: conll2012"
    )
    add_from(parser)


def run(options: argparse.Namespace) -> None:
    sentences = list(read_corpus(options.input, options))
    folds = assign_folds(sentences, options.folds, seed=options.seed)
    inputs = source_files(options.input)
    for fold in range(options.folds):
        for name in ("train", "dev"):
            pairs = zip(sentences, folds, strict=True)
            part = [sentence for sentence, own in pairs if (own == fold) == (name == "dev")]
            path = Path(options.output, str(fold + 1), f"{name}.{options.to}")
            formats.write(part, path, options.to, inputs=inputs)
            print(f"{path}: {len(part)} sentences")
