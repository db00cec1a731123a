"""Export a transformer span graph, so that --model OUT runs it without torch.

The export holds the whole model, its tokenizer and its settings. An int8 export is a quarter of the
size, and can also be run in float32.

Example: lsgn-srl export runs/mine/model.tar.gz -o mine.tar.gz --precision int8
"""

import argparse

from lsgn_srl.commands.options import add_encoder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", metavar="ARCHIVE", help="an archive, or the name of a bundled model")
    add("-o", "--output", metavar="OUT", required=True, help="the new .tar.gz")
    add("--precision", choices=("float32", "int8"), default="float32", help="default: float32")
    add_encoder(parser)


def run(options: argparse.Namespace) -> None:
    from lsgn_srl.plugin.export.exporting import export

    export(options.archive, options.output, precision=options.precision, encoder=options.encoder)
