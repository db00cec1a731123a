"""Split a corpus into folds for an ensemble, by sentence within each genre.

Writes OUT/N/train.FORMAT and OUT/N/dev.FORMAT for each fold N from 1.

Example: lsgn-srl folds ewt/train.gold_conll folds --folds 5
"""

import argparse
from pathlib import Path

from lsgn_srl import formats
from lsgn_srl.commands.options import add_from, positive, read_corpus
from lsgn_srl.formats.corpus import is_conll2005, source_files
from lsgn_srl.formats.folds import assign_folds
from lsgn_srl.io.errors import SrlError

_SPLITS = ("train", "dev")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a corpus file or folder")
    parser.add_argument("output", metavar="OUT", help="a folder")
    parser.add_argument("--folds", type=positive, default=5, help="default: 5")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "--to", choices=formats.FORMATS, help="default: conll2005 for such a corpus, else conll2012"
    )
    add_from(parser)


def _path(options: argparse.Namespace, fold: int, name: str) -> Path:
    return Path(options.output, str(fold + 1), f"{name}.{options.to}")


def _check_folder(options: argparse.Namespace) -> None:
    folder = Path(options.output)
    if folder.resolve().is_relative_to(Path(options.input).resolve()):
        raise SrlError(f"{folder}: lies within the corpus, which its folds would join")
    own = {_path(options, fold, name) for fold in range(options.folds) for name in _SPLITS}
    earlier = {path for name in _SPLITS for path in folder.glob(f"[0-9]*/{name}.*")}
    if others := sorted(earlier - own):
        raise SrlError(f"{others[0]}: is of another split; name a new folder")


def run(options: argparse.Namespace) -> None:
    sentences = list(read_corpus(options.input, options))
    if options.to is None:  # The configs for CoNLL-2005 read no other format.
        given = options.source_format
        is_2005 = given == "conll2005" if given else is_conll2005(options.input, options.encoding)
        options.to = "conll2005" if is_2005 else "conll2012"
    _check_folder(options)
    folds = assign_folds(sentences, options.folds, seed=options.seed)
    inputs = source_files(options.input)
    for fold in range(options.folds):
        for name in _SPLITS:
            pairs = zip(sentences, folds, strict=True)
            part = [sentence for sentence, own in pairs if (own == fold) == (name == "dev")]
            path = _path(options, fold, name)
            formats.write(part, path, options.to, inputs=inputs)
            print(f"{path}: {len(part)} sentences")
