"""Train a model further on your own file, in any format, new roles included.

The same command resumes a run that was cut short. With --partial, only the frames that are given
are learned, and the result is an int8 export. That is implied for corrections from the page, and
for a table that extract wrote.

Example: lsgn-srl finetune my_data.bio runs/mine --epochs 20
"""

import argparse

from lsgn_srl.commands.options import (
    add_from,
    add_model,
    add_role_mapping,
    positive,
    warn,
    whole,
)
from lsgn_srl.extraction.corrections.edited_tables import from_table
from lsgn_srl.extraction.corrections.saved import kind_of_corrections, with_removals
from lsgn_srl.labelling.corrections import Corrected, from_sentences
from lsgn_srl.labelling.engine import Engine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="a corpus file or folder, or corrections")
    parser.add_argument("folder", metavar="OUT", help="a new folder for the run")
    add_model(parser, "where to start (default: fast)")
    parser.add_argument("--dev", help="keep the epoch that is best on this corpus, not the last")
    parser.add_argument("--epochs", type=positive, help="default: 10; with --partial, up to 30")
    parser.add_argument("--learning-rate", type=float, default=5e-4, help="default: 0.0005")
    parser.add_argument("--seed", type=whole, default=0, help="default: 0")
    parser.add_argument(
        "--partial", action="store_true", help="keep the answers for other predicates"
    )
    add_from(parser)
    add_role_mapping(parser)


def run(options: argparse.Namespace) -> None:
    from lsgn_srl.plugin.finetuning.correcting import learn_corrections
    from lsgn_srl.plugin.finetuning.training import Recipe, finetune

    names = ("train", "dev", "epochs", "learning_rate", "seed", "device", "encoder", "encoding")
    settings = {name: getattr(options, name) for name in names}
    recipe = Recipe(
        options.model, role_rules=dict(options.map_roles), format=options.source_format, **settings
    )
    kind = None if recipe.format else kind_of_corrections(recipe.train, recipe.encoding)

    def corrections(engine: Engine) -> list[Corrected]:
        if kind == "table":
            return from_table(engine, recipe.train, recipe.encoding, warn)
        found = from_sentences(engine, recipe.read(recipe.train))
        return with_removals(found, recipe.train, recipe.encoding) if kind else found

    if options.partial or kind:
        print(learn_corrections(recipe, corrections, options.folder, warn))
    else:
        print(finetune(recipe, options.folder, warn))
