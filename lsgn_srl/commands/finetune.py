"""Train a model further on your own file, in any format, new roles included.

The same command resumes a run that was cut short.

Example: lsgn-srl finetune my_data.bio runs/mine --epochs 20
"""

import argparse

from lsgn_srl.commands.options import (
    add_encoding,
    add_model,
    add_role_mapping,
    positive,
    warn,
    whole,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="a corpus file or folder")
    parser.add_argument("folder", metavar="OUT", help="a new folder for the run")
    add_model(parser, "where to start (default: fast)")
    parser.add_argument("--dev", help="keep the epoch that is best on this corpus, not the last")
    parser.add_argument("--epochs", type=positive, default=10, help="default: 10")
    parser.add_argument("--learning-rate", type=float, default=5e-4, help="default: 0.0005")
    parser.add_argument("--seed", type=whole, default=0, help="default: 0")
    add_encoding(parser)
    add_role_mapping(parser)


def run(options: argparse.Namespace) -> None:
    from lsgn_srl.plugin.archives.finetuning import Recipe, finetune

    names = ("train", "dev", "epochs", "learning_rate", "seed", "device", "encoder", "encoding")
    settings = {name: getattr(options, name) for name in names}
    recipe = Recipe(options.model, role_rules=dict(options.map_roles), **settings)
    print(finetune(recipe, options.folder, warn))
