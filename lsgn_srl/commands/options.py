"""Options that several commands share."""

import argparse

from lsgn_srl.formats import FORMATS


def whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def add_from(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source_format",
        choices=FORMATS,
        help="the input's format (default: told from each file's columns)",
    )


def add_model(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--model", metavar="ARCHIVE", help=meaning)
    parser.add_argument("--device", default="cpu", help="cpu (default), cuda or cuda:N")
    parser.add_argument(
        "--encoder", metavar="FOLDER", help="a copy of the model's transformer, for use offline"
    )
