"""Print where the bundled models or the training configs are installed.

Example: lsgn-srl predict "$(lsgn-srl path model)" requests.jsonl
"""

import argparse

from lsgn_srl import bundled

_PATHS = {"model": bundled.ENGLISH, **bundled.NAMED, "configs": bundled.CONFIGS}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=_PATHS)


def run(options: argparse.Namespace) -> None:
    print(_PATHS[options.name])
