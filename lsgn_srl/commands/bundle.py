"""Put trained archives into one that stands alone.

Several taggers become an ensemble. A predicate detector with a tagger, several taggers or an
ensemble becomes a pipeline. One archive alone is rewritten without its training paths.

Example: lsgn-srl bundle runs/detector/model.tar.gz runs/tagger/model.tar.gz -o pipeline.tar.gz
"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archives", metavar="ARCHIVE", nargs="+")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the new .tar.gz")
    parser.add_argument(
        "--compact",
        action="store_true",
        help="store half-precision safetensors, without a transformer's frozen weights",
    )


def run(options: argparse.Namespace) -> None:
    from lsgn_srl.plugin.archives.bundling import bundle

    bundle(options.archives, options.output, compact=options.compact)
