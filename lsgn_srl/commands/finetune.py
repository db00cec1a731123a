"""Train a model further on your own file, in any format, new roles included.

Example: lsgn-srl finetune my_data.bio runs/mine --epochs 20
"""

import argparse

from lsgn_srl.commands.options import add_model, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="a corpus file or folder")
    parser.add_argument("folder", metavar="OUT", help="a new folder for the run")
    add_model(parser, "where to start (default: the bundled English model)")
    parser.add_argument("--dev", help="keep the epoch that is best on this corpus, not the last")
    parser.add_argument("--epochs", type=positive, default=10, help="default: 10")
    parser.add_argument("--learning-rate", type=float, default=5e-4, help="default: 0.0005")


def run(options: argparse.Namespace) -> None:
    from lsgn_srl.archives.finetuning import finetune

    archive = finetune(
        options.model,
        options.train,
        options.folder,
        dev=options.dev,
        epochs=options.epochs,
        learning_rate=options.learning_rate,
        device=options.device,
        encoder=options.encoder,
    )
    print(archive)
